"""Spawned models."""

from dataclasses import dataclass

from numpy.typing import ArrayLike

from phalanx import _native
from phalanx._arrays import Floats, copied, shaped
from phalanx._model import Model
from phalanx._world.member import Member


@dataclass(frozen=True, eq=False, kw_only=True)
class InstanceBody:
    """Where one of a model's bodies is in a world. Those that are welded share a body there."""

    handle: int
    """The world's body that it is part of."""
    position: Floats
    """In that body's frame."""
    quaternion: Floats
    """In that body's frame."""


class InstanceRef(Member):
    """A model in a `World`. Its fields are those of one world of a `Batch`."""

    def __init__(self, world: _native.World, handle: int, model: Model) -> None:
        """Use `World.spawn`."""
        super().__init__(world, handle)
        self._model = model

    @property
    def model(self) -> Model:
        """What it was spawned from."""
        return self._model

    def get(self, field: str) -> Floats:
        """Any field."""
        shape = self.model.shape(field)
        return copied(self._world.get(self._handle, field)).reshape(shape)

    def set(self, field: str, values: ArrayLike) -> None:
        """Set qpos, qvel, ctrl, act, mocap_pos, mocap_quat or eq_active."""
        array = shaped(field, values, self.model.shape(field))
        self._world.set(self._handle, field, array.reshape(-1))

    def body(self, body: str | int) -> InstanceBody:
        """What one of the model's bodies has become, to be pushed, joined or asked for contacts."""
        index = self.model.index("body", body)
        handle, (position, quaternion) = self._world.instance_body(self._handle, index)
        return InstanceBody(handle=handle, position=copied(position), quaternion=copied(quaternion))

    def despawn(self) -> None:
        """Remove it, with its bodies."""
        self._world.despawn(self._handle)
