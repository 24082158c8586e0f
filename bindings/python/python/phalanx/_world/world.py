"""The world itself: stepping it, what is in it, and saving it."""

import copyreg
from collections.abc import Iterable
from typing import Self, Unpack, cast

from numpy.typing import ArrayLike

from phalanx import _native
from phalanx._arguments import UNTURNED, ZERO, as_place, as_real, require
from phalanx._arrays import thread_count, whole
from phalanx._character import Character
from phalanx._model import Model, require_model
from phalanx._pickles import Versioned
from phalanx._poses import Poses
from phalanx._ragdoll import Ragdoll, RagdollSpec, seat
from phalanx._world.bodies import Bodies
from phalanx._world.colliders import Colliders
from phalanx._world.events import Event, event
from phalanx._world.fluid import FluidRef, FluidSettings, checked_fluid_settings
from phalanx._world.instance import InstanceRef
from phalanx._world.joints import Joints
from phalanx._world.queries import Queries
from phalanx._world.sensors import Sensors
from phalanx._world.settings import Preset, WorldSettings, checked_settings
from phalanx._world.soft import SoftBody, SoftBodyRef


class World(Bodies, Colliders, Joints, Sensors, Queries, Versioned):
    """Bodies and joints that come and go. A handle is a number; a stale one is a `ValueError`.

    Quaternions have w first, and vectors are in the world's axes.
    """

    def __init__(
        self,
        preset: Preset = "default",
        *,
        threads: int | None = None,
        **settings: Unpack[WorldSettings],
    ) -> None:
        """The `WorldSettings` that are not given are the preset's."""
        self._native = _native.World(str(preset), checked_settings(settings), thread_count(threads))

    @classmethod
    def for_model(
        cls, model: Model, *, threads: int | None = None, **settings: Unpack[WorldSettings]
    ) -> Self:
        """An empty world that suits a model: its time step and gravity, and short substeps."""
        own = cast(WorldSettings, _native.World.settings_for(require_model(model)._native))
        return cls(threads=threads, **own | settings)

    def settings(self) -> WorldSettings:
        """A copy of every setting."""
        return cast(WorldSettings, self._native.settings())

    def set_settings(self, **settings: Unpack[WorldSettings]) -> None:
        """Change some settings, from the next step on."""
        self._native.set_settings(checked_settings(settings))

    def step(self, steps: int = 1) -> None:
        """Advance the world. Other Python threads run meanwhile."""
        self._native.step(whole("steps", steps))

    def advance(self, seconds: float) -> int:
        """Take as many steps as fit, keep the time that is left, and return how many they were.

        One call catches up on at most a quarter of a second, or one step if that is longer.
        """
        return self._native.advance(as_real("seconds", seconds))

    @property
    def time(self) -> float:
        """Simulated seconds so far."""
        return self._native.time()

    @property
    def soft_bodies(self) -> list[SoftBodyRef]:
        """Every soft body."""
        return [SoftBodyRef(self._native, handle) for handle in self._native.soft_bodies()]

    @property
    def fluids(self) -> list[FluidRef]:
        """Every fluid."""
        return [FluidRef(self._native, handle) for handle in self._native.fluids()]

    @property
    def instances(self) -> list[InstanceRef]:
        """Every spawned model."""
        return [
            InstanceRef(self._native, handle, require_model(model))
            for handle, model in self._native.instances()
        ]

    def add_ragdoll(
        self,
        spec: RagdollSpec | Character,
        position: ArrayLike = ZERO,
        quaternion: ArrayLike = UNTURNED,
        *,
        poses: Poses | None = None,
        character: int = 0,
    ) -> Ragdoll:
        """Add a ragdoll with its model's frame there, at rest or in the pose of one of a crowd.

        `phalanx.Y_UP` stands a glTF character upright. One that is given in place of a spec is
        fitted afresh, so for many ragdolls call `RagdollSpec.from_character` once.
        """
        fitted = RagdollSpec.from_character(spec) if isinstance(spec, Character) else spec
        options = require("spec", fitted, RagdollSpec)._options()
        start = None if poses is None else seat(poses, character)
        place = as_place(position, quaternion)
        return Ragdoll(_added=_native.Ragdoll(self._native, options, place, start))

    def add_soft_body(
        self, body: SoftBody, position: ArrayLike = ZERO, quaternion: ArrayLike = UNTURNED
    ) -> SoftBodyRef:
        """Add cloth, a rope or a solid, with the frame of its description there."""
        body, place = require("body", body, SoftBody), as_place(position, quaternion)
        handle = _native.SoftBody.add(self._native, body._geometry, body._options, place)
        return SoftBodyRef(self._native, handle)

    def add_fluid(self, **settings: Unpack[FluidSettings]) -> FluidRef:
        """Add a fluid that has no particles yet. Most need only a `spacing`, and perhaps a `tank`."""
        handle = _native.Fluid.add(self._native, checked_fluid_settings(settings))
        return FluidRef(self._native, handle)

    def spawn(
        self, model: Model, position: ArrayLike = ZERO, quaternion: ArrayLike = UNTURNED
    ) -> InstanceRef:
        """Add a model, with its own world's frame there. `for_model` makes a world that suits it."""
        handle = self._native.spawn(_owned(model), as_place(position, quaternion))
        return InstanceRef(self._native, handle, model)

    def drain_events(self) -> list[Event]:
        """Take the events since the last call, oldest first."""
        return [event(self._native, *row) for row in self._native.drain_events()]

    def state_hash(self) -> int:
        """A hash of all poses and velocities, which is the same on every machine."""
        return self._native.state_hash()

    def snapshot(self) -> bytes:
        """Everything in it but its spawned models' descriptions, which a pickle also holds."""
        return self._native.snapshot()[0]

    def restore(self, snapshot: bytes, models: Iterable[Model] = ()) -> None:
        """Become the world of a snapshot, with its handles, and go on from there bit for bit.

        `models` must have any that were spawned in it, and are not spawned here now.
        """
        self._native.restore(snapshot, [_owned(model) for model in models])


def _owned(model: Model) -> tuple[_native.Model, Model]:
    return require_model(model)._native, model


def _unpickled(snapshot: bytes, models: list[Model], threads: int) -> _native.World:
    """Pickles name this function, so it must stay where it is."""
    world = _native.World("default", {}, threads)
    world.restore(snapshot, [_owned(model) for model in models])
    return world


# Whatever is in a world refers to its native half, so that is what a pickle holds once for them all.
copyreg.pickle(_native.World, lambda world: (_unpickled, (*world.snapshot(), world.threads())))
