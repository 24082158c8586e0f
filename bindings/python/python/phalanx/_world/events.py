"""What has happened in a world."""

from dataclasses import dataclass

from phalanx import _native
from phalanx._world.fluid import FluidRef
from phalanx._world.soft import SoftBodyRef


@dataclass(frozen=True, kw_only=True)
class Event:
    """Something that happened. A later release may add kinds, so pass over any that you do not know.

    - "contact_began", "contact_ended": two `colliders`, of which one reports its contacts.
    - "trigger_entered", "trigger_left": two `colliders`, of which the first is the trigger.
    - "diverged", "soft_body_diverged", "fluid_diverged": the motion of the one in `bodies`, of the
      `soft_body` or of the `fluid` has overflowed.
    """

    kind: str
    colliders: tuple[int, ...] = ()
    """One is stale if its removal caused the event."""
    bodies: tuple[int, ...] = ()
    """Each collider's, or 0 if that has been removed."""
    soft_body: SoftBodyRef | None = None
    fluid: FluidRef | None = None


def event(world: _native.World, kind: str, colliders: list[int], handles: list[int]) -> Event:
    """From the engine's account of it."""
    match kind:
        case "soft_body_diverged":
            return Event(kind=kind, soft_body=SoftBodyRef(world, handles[0]))
        case "fluid_diverged":
            return Event(kind=kind, fluid=FluidRef(world, handles[0]))
        case _:
            return Event(kind=kind, colliders=tuple(colliders), bodies=tuple(handles))
