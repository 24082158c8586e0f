"""What soft bodies and fluids have in common."""

from typing import Generic, TypeVar

from phalanx import _native
from phalanx._arrays import Floats, empty

Native = TypeVar("Native", _native.SoftBody, _native.Fluid)


class Particles(Generic[Native]):
    """Particles in a `World`. Each read gives a new array. Once removed, any call is a `ValueError`."""

    handle: int
    """The number by which events name it."""

    def __init__(self, world: _native.World, handle: int, native: Native) -> None:
        self._world, self.handle = world, handle
        self._native: Native = native

    def __eq__(self, other: object) -> bool:
        """Two are equal if they name the same thing in the same world."""
        if not isinstance(other, Particles):
            return NotImplemented
        return self._world is other._world and self.handle == other.handle

    def __hash__(self) -> int:
        return hash(self.handle)

    def __reduce__(self) -> tuple[object, ...]:
        return type(self), (self._world, self.handle)

    @property
    def particle_count(self) -> int:
        """How many particles it has."""
        return self._native.particle_count()

    def positions(self) -> Floats:
        """(particles, 3)."""
        return self._read("positions", 3)

    def velocities(self) -> Floats:
        """(particles, 3)."""
        return self._read("velocities", 3)

    def remove(self) -> None:
        """Take it out of its world."""
        self._native.remove()

    def _read(self, name: str, *width: int) -> Floats:
        out = empty(self.particle_count, *width)
        self._native.read(name, out.reshape(-1))
        return out
