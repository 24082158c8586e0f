"""Small arguments, checked here so that the message names them."""

import difflib
from collections.abc import Collection, Iterable, Sequence
from typing import Literal, TypeVar

import numpy as np
from numpy.typing import ArrayLike, NDArray

from phalanx._arrays import indices, shaped

Handles = NDArray[np.uint64]
Handle = int | np.uint64 | Handles
Backend = Literal["avx512", "avx2", "portable", "scalar"]
Wanted = TypeVar("Wanted")

ZERO = (0.0, 0.0, 0.0)
UNTURNED = (1.0, 0.0, 0.0, 0.0)
ALL_GROUPS = (2**32 - 1, 2**32 - 1)


def require(name: str, value: object, kind: type[Wanted]) -> Wanted:
    """An argument that must be of a class."""
    if not isinstance(value, kind):
        package = "phalanx." if kind.__module__.startswith("phalanx") else ""
        raise TypeError(f"{name} must be a {package}{kind.__name__}, not {type(value).__name__}")
    return value


def require_known(complaint: str, given: Iterable[str], known: Collection[str]) -> None:
    """Keyword arguments that must each have one of some names."""
    for name in given:
        if name not in known:
            raise TypeError(f"{complaint} {name!r}, only {', '.join(sorted(known))}")


def hint(name: str, known: Sequence[str]) -> str:
    """The end of a message about an unknown name, if one is like it."""
    return "".join(
        f"; did you mean {near!r}?" for near in difflib.get_close_matches(name, known, 1)
    )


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
