"""Arrays on their way to and from the engine, which takes only flat float32 and uint32."""

import math
import operator
from collections.abc import Mapping
from typing import Any, TypeVar

import numpy as np
from numpy.typing import ArrayLike, NDArray

Floats = NDArray[np.float32]
Indices = NDArray[np.uint32]
Mask = NDArray[np.bool_]
Scalar = TypeVar("Scalar", bound=np.generic)

ALIGNMENT = 64
"""In bytes. JAX copies an array that is not aligned so."""


def empty(*shape: int) -> Floats:
    """A contiguous array that PyTorch and JAX can take as it is."""
    size = math.prod(shape)
    room = np.empty(size + ALIGNMENT // 4, np.float32)
    start = -room.__array_interface__["data"][0] % ALIGNMENT // 4
    return room[start : start + size].reshape(shape)


def destination(out: Floats | None, *shape: int) -> Floats:
    """The caller's array for a result, if the engine can write straight into it, or a new one."""
    if out is None:
        return empty(*shape)
    if not isinstance(out, np.ndarray) or out.dtype != np.float32:
        kind = out.dtype if isinstance(out, np.ndarray) else type(out).__name__
        raise TypeError(f"out must be a NumPy array of float32, not {kind}")
    if out.shape != shape:
        raise ValueError(f"out has shape {out.shape}, but must have {shape}")
    if not (out.flags.c_contiguous and out.flags.aligned and out.flags.writeable):
        raise ValueError("out must be contiguous, aligned and writeable")
    return out


def read_only(array: NDArray[Scalar]) -> NDArray[Scalar]:
    """The same array, which will now refuse a change that the engine would never see."""
    array.flags.writeable = False
    return array


def copied(values: ArrayLike) -> Floats:
    """A copy that is laid out as `empty` does it."""
    out = empty(*np.shape(values))
    out[...] = values
    return out


def constant(values: Floats, *shape: int) -> Floats:
    """A read-only copy in this shape."""
    return read_only(copied(values).reshape(shape))


def with_arrays(fields: Mapping[str, Any]) -> dict[str, Any]:
    """The fields of a record from the engine, with each list as a read-only array."""
    return {
        name: read_only(copied(value)) if isinstance(value, list) else value
        for name, value in fields.items()
    }


def _array(name: str, values: ArrayLike) -> NDArray[Any]:
    try:
        return np.asarray(values)
    except ValueError as error:
        raise ValueError(f"{name} is not an array: {error}") from None


def floats(name: str, values: ArrayLike) -> Floats:
    """Real numbers of any type and layout, as contiguous float32."""
    array = _array(name, values)
    if array.dtype.kind not in "biuf":
        raise TypeError(f"{name} must hold real numbers, not {array.dtype}")
    if array.dtype == np.float32 and array.flags.c_contiguous and array.flags.aligned:
        return array
    # What overflows is then refused for not being finite.
    with np.errstate(over="ignore"):
        return array.astype(np.float32, order="C")


def seconds(name: str, values: ArrayLike) -> NDArray[np.float64]:
    """Finite times. They stay in float64, so that a clip still loops smoothly after days."""
    array = _array(name, values)
    if array.dtype.kind not in "iuf":
        raise TypeError(f"{name} must hold real numbers, not {array.dtype}")
    if not np.isfinite(array).all():
        raise ValueError(f"{name} must be finite, not {array[~np.isfinite(array)][0]}")
    return array.astype(np.float64)


def indices(name: str, values: ArrayLike) -> Indices:
    """Whole numbers of any type and layout, as contiguous uint32."""
    array = _array(name, values)
    if array.size:
        if array.dtype.kind not in "iu":
            raise TypeError(f"{name} must hold whole numbers, not {array.dtype}")
        for extreme in array.min(), array.max():
            whole(f"each of {name}", extreme)
    return array.astype(np.uint32, order="C")


def rows(name: str, array: NDArray[Scalar], *shape: int) -> NDArray[Scalar]:
    """An array that must have any number of rows of this shape. An empty list has none."""
    if array.shape[1:] != shape and array.shape != (0,):
        wanted = ", ".join(map(str, shape))
        raise ValueError(f"{name} has shape {array.shape}, but must have (n, {wanted})")
    return array.reshape(-1, *shape)


def shaped(name: str, values: ArrayLike, *shapes: tuple[int, ...]) -> Floats:
    """Like `floats`, for an array that must have one of some shapes."""
    array = floats(name, values)
    if array.shape not in shapes:
        wanted = " or ".join(map(str, dict.fromkeys(shapes)))
        raise ValueError(f"{name} has shape {array.shape}, but must have {wanted}")
    return array


def for_each(
    name: str, array: NDArray[Scalar], many: tuple[int, ...], *one: int
) -> NDArray[Scalar]:
    """A value of the shape `one` for each of `many`, from that or from one for all."""
    if array.shape not in (one, many + one):
        wanted = " or ".join(map(str, dict.fromkeys([many + one, one])))
        raise ValueError(f"{name} has shape {array.shape}, but must have {wanted}")
    return np.broadcast_to(array, many + one).copy()


def column(name: str, values: ArrayLike) -> Floats:
    """One number or a list of them, as vectors of width 1 for `side_by_side`."""
    if (array := floats(name, values)).ndim > 1:
        raise ValueError(f"{name} has shape {array.shape}, but must be one number or a list")
    return array[..., None]


def side_by_side(**columns: tuple[ArrayLike, int]) -> Floats:
    """Rows of vectors of these widths. A lone vector is repeated in every row."""
    arrays = [floats(name, values) for name, (values, _) in columns.items()]
    count = next((len(array) for array in arrays if array.ndim > 1), 1)
    parts = [
        np.broadcast_to(shaped(name, array, (count, width), (width,)), (count, width))
        for array, (name, (_, width)) in zip(arrays, columns.items(), strict=True)
    ]
    return np.concatenate(parts, axis=1)


def whole(name: str, value: int, least: int = 0, most: float = 2**32 - 1) -> int:
    """A count, checked here so that the message names it."""
    try:
        number = operator.index(value)
    except TypeError:
        raise TypeError(f"{name} must be a whole number, not {value!r}") from None
    if number < least:
        raise ValueError(f"{name} must be at least {least}, not {number}")
    if number > most:
        raise ValueError(f"{name} must be at most {most}, not {number}")
    return number


def thread_count(threads: int | None) -> int:
    """As the engine takes it: zero is one for each core."""
    return 0 if threads is None else whole("threads", threads, 1, 1024)
