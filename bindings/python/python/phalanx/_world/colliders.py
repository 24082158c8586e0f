"""Shapes on bodies, and where they touch."""

from dataclasses import KW_ONLY, dataclass

from numpy.typing import ArrayLike

from phalanx import _native
from phalanx._arguments import (
    ALL_GROUPS,
    UNTURNED,
    ZERO,
    Handle,
    as_handle,
    as_pair,
    as_place,
    as_real,
    require,
)
from phalanx._arrays import Floats, with_arrays
from phalanx._native import Shape


@dataclass(frozen=True, eq=False)
class Collider:
    """A shape in a body's frame, with its surface. It is checked when it is added to a world."""

    shape: Shape
    position: ArrayLike = ZERO
    quaternion: ArrayLike = UNTURNED
    _: KW_ONLY
    density: float = 1000.0
    """In kg/m³."""
    friction: float = 0.5
    """Coulomb's coefficient. A contact has the geometric mean of its two."""
    restitution: float = 0.0
    """From 0 to 1. A contact has the larger of its two."""
    groups: tuple[int, int] = ALL_GROUPS
    """The bits of those that it is in, and of those that it collides with."""
    trigger: bool = False
    """Whether it only reports what enters and leaves it, and has no mass or contacts."""
    report_contacts: bool = False
    """Whether there is an event when one of its contacts begins or ends."""


@dataclass(frozen=True, eq=False, kw_only=True)
class Contact:
    """Where a body's collider touches another, or is about to, as of its last step awake."""

    collider: int
    """The body's own."""
    other: int
    """The collider that it touches."""
    normal: Floats
    """A unit vector from the other towards this one."""
    force: Floats
    """The mean force on this body over the step, with friction."""
    distance: float
    """The least gap, which is negative for an overlap."""
    friction: float
    restitution: float
    """Both are the two colliders' together."""
    point_positions: Floats
    """(points, 3), for one to four points."""
    point_normal_forces: Floats
    """(points,)."""


class Colliders:
    """A `World`'s calls on colliders."""

    _native: _native.World

    def add_collider(self, body: Handle, collider: Collider | Shape) -> int:
        """Add a collider to a body, whose mass then includes it unless that was given."""
        return _native.add_collider(self._native, as_handle(body), collider_options(collider))

    def remove_collider(self, collider: Handle) -> None:
        """Remove a collider from its body. A dynamic body must be left with some mass."""
        _native.remove_collider(self._native, as_handle(collider))

    def collider_body(self, collider: Handle) -> int:
        """The body that carries a collider."""
        return _native.collider_body(self._native, as_handle(collider))

    def contacts(self, body: Handle) -> list[Contact]:
        """A body's contacts. One that is only about to touch has no force."""
        found = _native.contacts(self._native, as_handle(body))
        return [Contact(**with_arrays(fields)) for fields in found]


def collider_options(given: Collider | Shape) -> dict[str, object]:
    """As the engine takes them. A shape has a collider's defaults."""
    own = Collider(given) if isinstance(given, Shape) else require("a collider", given, Collider)
    return {
        "shape": require("a collider's shape", own.shape, Shape),
        "place": as_place(own.position, own.quaternion),
        "density": as_real("density", own.density),
        "friction": as_real("friction", own.friction),
        "restitution": as_real("restitution", own.restitution),
        "groups": as_pair("groups", own.groups),
        "trigger": bool(own.trigger),
        "report_contacts": bool(own.report_contacts),
    }
