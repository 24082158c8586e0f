"""What soft bodies and fluids have in common."""

from typing import Generic, TypeVar

from phalanx import _native
from phalanx._arrays import Floats, empty
from phalanx._world.member import Member

Native = TypeVar("Native", _native.SoftBody, _native.Fluid)


class Particles(Member, Generic[Native]):
    """Particles in a `World`. Each read gives a new array."""

    _native_type: type[Native]

    @property
    def _native(self) -> Native:
        return self._native_type(self._world, self._handle)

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
