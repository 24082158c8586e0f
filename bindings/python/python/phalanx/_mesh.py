"""Meshes whose vertices follow joints."""

from collections.abc import Iterable
from functools import cached_property
from typing import Literal, NamedTuple, Self

import numpy as np
from numpy.typing import ArrayLike

from phalanx import _native
from phalanx._arrays import (
    Floats,
    Indices,
    constant,
    destination,
    floats,
    indices,
    read_only,
    rows,
    shaped,
    thread_count,
    whole,
)

STRIDES = {"positions": 3, "normals": 6, "tangents": 10}
MOST_JOINTS = 2**16 - 1


class MorphTarget(NamedTuple):
    """What a weight of 1 adds to each vertex. Each array is (vertices, 3)."""

    positions: ArrayLike | None = None
    normals: ArrayLike | None = None
    tangents: ArrayLike | None = None


class SkinnedMesh:
    """A mesh whose vertices follow the joints of a palette. It never changes.

    Its arrays are of the bind pose, without morphs.
    """

    def __init__(
        self,
        positions: ArrayLike,
        triangles: ArrayLike,
        joints: ArrayLike,
        weights: ArrayLike,
        *,
        joint_count: int,
        normals: ArrayLike | None = None,
        tangents: ArrayLike | None = None,
        uvs: ArrayLike | None = None,
        colors: ArrayLike | None = None,
        morph_targets: Iterable[MorphTarget] = (),
    ) -> None:
        """`joints` and `weights` are (vertices, n), for any n, and `joint_count` is the skin's.

        A vertex's weights are scaled to sum to 1, and if all are zero it follows its first joint.
        With no `normals`, it gets the mean of its triangles', weighted by area.
        """
        points = rows("positions", floats("positions", positions), 3)
        count = len(points)

        def optional(name: str, values: ArrayLike | None, width: int) -> Floats:
            given = floats(name, ()) if values is None else shaped(name, values, (count, width))
            return given.reshape(-1)

        def offsets(index: int, target: MorphTarget) -> list[Floats]:
            if not isinstance(target, MorphTarget):
                raise TypeError(f"morph target {index} must be a phalanx.MorphTarget")
            lists = target._asdict().items()
            return [optional(f"morph target {index}'s {name}", each, 3) for name, each in lists]

        lists = {
            "positions": points.reshape(-1),
            "triangles": rows("triangles", indices("triangles", triangles), 3).reshape(-1),
            "normals": optional("normals", normals, 3),
            "tangents": optional("tangents", tangents, 4),
            "uvs": optional("uvs", uvs, 2),
            "colors": optional("colors", colors, 4),
            "morph_targets": [offsets(*numbered) for numbered in enumerate(morph_targets)],
        }
        lists |= _in_fours(count, joints, weights)
        self._native = _native.SkinnedMesh(lists, whole("joint_count", joint_count))

    @classmethod
    def _of(cls, native: _native.SkinnedMesh) -> Self:
        self = cls.__new__(cls)
        self._native = native
        return self

    @property
    def vertex_count(self) -> int:
        """How many vertices it has."""
        return self._native.vertex_count()

    @property
    def joint_count(self) -> int:
        """The length of a palette."""
        return self._native.joint_count()

    @cached_property
    def positions(self) -> Floats:
        """(vertices, 3)."""
        return self._read("positions")

    @cached_property
    def normals(self) -> Floats:
        """(vertices, 3)."""
        return self._read("normals")

    @cached_property
    def tangents(self) -> Floats | None:
        """(vertices, 4), with the bitangent's sign last."""
        return self._optional("tangents")

    @cached_property
    def uvs(self) -> Floats | None:
        """(vertices, 2)."""
        return self._optional("uvs")

    @cached_property
    def colors(self) -> Floats | None:
        """(vertices, 4): linear red, green, blue and alpha."""
        return self._optional("colors")

    @cached_property
    def triangles(self) -> Indices:
        """(triangles, 3): anticlockwise, seen from the front."""
        return read_only(self._native.triangles().reshape(-1, 3))

    @cached_property
    def joints(self) -> Indices:
        """(vertices, n), where n is a multiple of 4. A joint that has no weight is 0."""
        return read_only(self._native.joints().reshape(self.vertex_count, -1))

    @cached_property
    def weights(self) -> Floats:
        """(vertices, n). Each row sums to 1."""
        return self._read("weights")

    @cached_property
    def morph_weights(self) -> Floats:
        """(morph targets,)."""
        return constant(self._native.read("morph_weights"), -1)

    def morphed(self, weights: ArrayLike) -> Self:
        """The same mesh with other morph weights, which hold for every instance of it."""
        given = shaped("weights", weights, self.morph_weights.shape)
        return self._of(self._native.morphed(given.tolist()))

    def skin(
        self,
        palettes: ArrayLike,
        layout: Literal["positions", "normals", "tangents"] = "normals",
        *,
        out: Floats | None = None,
        threads: int | None = None,
    ) -> Floats:
        """An instance for each of `palettes` (..., joints, 4, 3), as (..., vertices, width).

        A vertex is its position; or that and its normal; or those and its tangent with its sign.
        So the width is 3, 6 or 10. Other Python threads run meanwhile.
        """
        if layout not in STRIDES:
            raise ValueError(f"the layout must be one of {', '.join(STRIDES)}, not {layout!r}")
        matrices, stride = floats("palettes", palettes), STRIDES[layout]
        if matrices.shape[-3:] != (self.joint_count, 4, 3):
            wanted = f"(..., {self.joint_count}, 4, 3)"
            raise ValueError(f"palettes has shape {matrices.shape}, but must have {wanted}")
        out = destination(out, *matrices.shape[:-3], self.vertex_count, stride)
        # The engine reads the palettes while it writes.
        if np.may_share_memory(out, matrices):
            matrices = matrices.copy()
        self._native.skin(matrices.reshape(-1), stride, thread_count(threads), out.reshape(-1))
        return out

    def _read(self, name: str) -> Floats:
        return constant(self._native.read(name), self.vertex_count, -1)

    def _optional(self, name: str) -> Floats | None:
        return values if (values := self._read(name)).size else None

    def __repr__(self) -> str:
        return f"<phalanx.SkinnedMesh of {self.vertex_count} vertices on {self.joint_count} joints>"


def _in_fours(count: int, joints: ArrayLike, weights: ArrayLike) -> dict[str, object]:
    """Each vertex's joints and weights, padded to whole sets of four."""
    picked = indices("joints", joints)
    if picked.ndim != 2 or len(picked) != count or not picked.shape[1]:
        raise ValueError(f"joints has shape {picked.shape}, but must have ({count}, n)")
    shares = shaped("weights", weights, picked.shape)
    whole("each of joints", picked.max(initial=0), most=MOST_JOINTS)
    padding = (0, 0), (0, -picked.shape[1] % 4)
    return {
        "joints": np.pad(picked.astype(np.uint16), padding).reshape(-1),
        "weights": np.pad(shares, padding).reshape(-1),
    }
