"""What spawned models, soft bodies and fluids have in common."""

from phalanx import _native
from phalanx._pickles import Versioned


class Member(Versioned):
    """Something in a `World`. Once it is removed, any call is a `ValueError`."""

    def __init__(self, world: _native.World, handle: int) -> None:
        self._world, self._handle = world, handle

    @property
    def handle(self) -> int:
        """The number that stands for it, as in Rust and C."""
        return self._handle

    def __eq__(self, other: object) -> bool:
        """Two are equal if they name the same thing in the same world."""
        if not isinstance(other, Member):
            return NotImplemented
        return self._world is other._world and self._handle == other._handle

    def __hash__(self) -> int:
        return hash(self._handle)

    def __repr__(self) -> str:
        return f"<phalanx.{type(self).__name__} {self._handle}>"
