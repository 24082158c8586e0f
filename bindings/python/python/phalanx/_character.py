"""Characters from glTF files."""

import os
import warnings
from dataclasses import dataclass
from typing import Self

from phalanx import _native
from phalanx._arguments import require
from phalanx._arrays import Floats, empty, seconds
from phalanx._clip import Clip
from phalanx._mesh import SkinnedMesh
from phalanx._skeleton import Skeleton, Skin, find


@dataclass(frozen=True, eq=False)
class Part:
    """One primitive of the mesh on a node."""

    bone: int
    """The node. It moves the part only if that is not skinned."""
    mesh: SkinnedMesh
    """With the node's morph weights."""
    skin: Skin
    """A part that is not skinned has one whose only joint is its node."""
    is_skinned: bool

    def mesh_at(self, clip: Clip, time: float = 0.0, *, loop: bool = False) -> SkinnedMesh:
        """Its mesh, with the morph weights that a clip gives it."""
        native, moment = require("clip", clip, Clip)._native, _moment(time, loop)
        if not (weights := self.mesh.morph_weights.tolist()):
            return self.mesh
        return self.mesh.morphed(native.morph_weights(self.bone, moment, weights))


class Character:
    """All that a glTF file animates, in the file's own axes and units. It never changes."""

    skeleton: Skeleton
    """Each node is the bone of the same index."""
    skins: tuple[Skin, ...]
    parts: tuple[Part, ...]
    """In the order of their nodes, and then of their primitives."""
    clips: tuple[Clip, ...]
    warnings: tuple[str, ...]
    """What in the file was left out or approximated. Loading issues each as a Python warning."""

    def __init__(self, *, _loaded: _native.Character) -> None:
        """Use `from_file`, `from_bytes` or `bundled`."""
        self._native = _loaded
        self.skeleton = skeleton = Skeleton._of(_loaded.skeleton())
        self.skins = tuple(Skin._of(skin, skeleton) for skin in _loaded.skins())
        self.parts = tuple(
            Part(bone, SkinnedMesh._of(mesh), Skin._of(skin, skeleton), is_skinned)
            for bone, mesh, skin, is_skinned in _loaded.parts()
        )
        self.clips = tuple(Clip._of(clip, skeleton) for clip in _loaded.clips())
        self.warnings = tuple(_loaded.warnings())
        for warning in self.warnings:
            warnings.warn(warning, stacklevel=3)

    @classmethod
    def from_file(cls, path: str | os.PathLike[str]) -> Self:
        """Load a .gltf or .glb file. A fault is a `ModelError` that names the element and cause."""
        return cls(_loaded=_native.Character.from_file(os.fspath(path)))

    @classmethod
    def from_bytes(cls, data: bytes | bytearray | memoryview) -> Self:
        """Load the contents of a .gltf or .glb file that holds its own buffers."""
        return cls(_loaded=_native.Character.from_bytes(bytes(memoryview(data))))

    @classmethod
    def bundled(cls) -> Self:
        """Phalanx's own figure, with the clips walk, run, idle and wave. Its y is up."""
        return cls(_loaded=_native.Character.bundled())

    def clip(self, clip: int | str) -> Clip:
        """The clip at an index, or the first of a name."""
        return self.clips[find("clip", clip, [each.name for each in self.clips])]

    def skin(
        self, clip: Clip | int | str | None = None, time: float = 0.0, *, loop: bool = False
    ) -> tuple[Floats, Floats]:
        """The positions and normals (vertices, 3) of all its skinned parts in turn, with morphs.

        The time is clamped to the clip, or with `loop` wraps. With no clip, the pose is at rest.
        This is for one pose; `Poses` and `SkinnedMesh.skin` are for crowds and for each frame.
        """
        moment = _moment(time, loop)
        if clip is None and moment != (0, False):
            raise ValueError("a time or a loop needs a clip")
        played = clip if clip is None or isinstance(clip, Clip) else self.clip(clip)
        count = sum(part.mesh.vertex_count for part in self.parts if part.is_skinned)
        positions, normals = empty(count, 3), empty(count, 3)
        native = None if played is None else played._native
        self._native.surface(native, moment, positions.reshape(-1), normals.reshape(-1))
        return positions, normals

    def __repr__(self) -> str:
        counts = f"{len(self.parts)} parts, {len(self.clips)} clips"
        return f"<phalanx.Character: {self.skeleton.bone_count} bones, {counts}>"


def _moment(time: float, loop: bool) -> tuple[float, bool]:
    if (given := seconds("time", time)).ndim:
        raise ValueError(f"time has shape {given.shape}, but must be one number")
    return float(given), bool(loop)
