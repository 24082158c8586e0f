"""A world's small arguments, checked here so that the message names them."""

import numpy as np
from numpy.typing import ArrayLike, NDArray

from phalanx._arrays import indices, shaped

Handles = NDArray[np.uint64]
Handle = int | np.uint64 | Handles

ZERO = (0.0, 0.0, 0.0)
UNTURNED = (1.0, 0.0, 0.0, 0.0)


def as_handles(values: ArrayLike) -> Handles:
    """Any number of handles."""
    array = np.asarray(values)
    if array.size and array.dtype.kind not in "iu":
        raise TypeError(f"a handle is a whole number, not {array.dtype}")
    if (array < 0).any():
        raise ValueError(f"{array.min()} is not a handle")
    return array.astype(np.uint64)


def as_handle(value: ArrayLike) -> int:
    """An array of one will do, as `add_bodies` gives for one body."""
    if (array := as_handles(value)).size != 1:
        raise ValueError(f"one handle is needed, not {array.size}")
    return int(array.item())


def as_vector(name: str, values: ArrayLike, width: int = 3) -> list[float]:
    """One vector."""
    return [float(value) for value in shaped(name, values, (width,))]


def as_place(
    position: ArrayLike = ZERO, quaternion: ArrayLike = UNTURNED
) -> tuple[list[float], list[float]]:
    """A position and a quaternion."""
    return as_vector("position", position), as_vector("quaternion", quaternion, 4)


def as_real(name: str, value: ArrayLike) -> float:
    """One number."""
    return float(shaped(name, value, ()))


def as_pair(name: str, values: ArrayLike) -> list[int]:
    """Two whole numbers."""
    if (pair := indices(name, values)).shape != (2,):
        raise ValueError(f"{name} has shape {pair.shape}, but must have (2,)")
    return [int(value) for value in pair]
