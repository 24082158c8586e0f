"""Bones, and the skins that bind meshes to them."""

import operator
from collections.abc import Iterable, Sequence
from functools import cached_property
from typing import Self

import numpy as np
from numpy.typing import ArrayLike

from phalanx import _native
from phalanx._arguments import hint, require
from phalanx._arrays import Floats, Indices, constant, empty, read_only, shaped, whole

Bone = int | str
"""An index, or a name."""

UNMOVED = (0, 0, 0, 1, 0, 0, 0, 1, 1, 1)


class Skeleton:
    """Bones in one tree or several. It never changes.

    A bone's pose is ten numbers in its parent's frame: a translation, a quaternion with w first and
    a scale. A matrix is (4, 3): the x, y and z axes and the origin, so it takes `p` to
    `p @ matrix[:3] + matrix[3]`.
    """

    def __init__(
        self,
        parents: Iterable[int | None],
        rest_pose: ArrayLike = UNMOVED,
        names: Sequence[str] | None = None,
    ) -> None:
        """A root's parent is `None` or -1, and any other may come before or after its child."""
        above = [-1 if parent is None else whole("a parent", parent, -1) for parent in parents]
        count = len(above)
        labels = [""] * count if names is None else [require("a name", n, str) for n in names]
        if len(labels) != count:
            raise ValueError(f"there are {len(labels)} names for {count} bones")
        rest = np.broadcast_to(shaped("rest_pose", rest_pose, (count, 10), (10,)), (count, 10))
        bones = [(name, None if up < 0 else up) for name, up in zip(labels, above, strict=True)]
        self._native = _native.Skeleton(bones, rest.flatten())

    @classmethod
    def _of(cls, native: _native.Skeleton) -> Self:
        self = cls.__new__(cls)
        self._native = native
        return self

    @property
    def bone_count(self) -> int:
        """How many bones it has."""
        return len(self.names)

    @cached_property
    def names(self) -> tuple[str, ...]:
        """Each bone's. They may be empty, and need not differ."""
        return tuple(name for name, _ in self._native.bones())

    @cached_property
    def parents(self) -> tuple[int | None, ...]:
        """Each bone's, or `None` for a root."""
        return tuple(parent for _, parent in self._native.bones())

    @cached_property
    def rest_pose(self) -> Floats:
        """(bones, 10): each one's pose when no clip moves it."""
        return constant(self._native.rest_pose(), -1, 10)

    @cached_property
    def rest_matrices(self) -> Floats:
        """(bones, 4, 3): each one's frame in the model's, at rest."""
        return constant(self._native.rest_matrices(), -1, 4, 3)

    def index(self, bone: Bone) -> int:
        """The first bone of a name. A number is checked and given back."""
        return find("bone", bone, self.names)

    def branch(self, bone: Bone) -> Floats:
        """(bones,): a mask that is 1 for a bone and all that hang from it, and 0 for the rest."""
        children: dict[int | None, list[int]] = {}
        for child, parent in enumerate(self.parents):
            children.setdefault(parent, []).append(child)
        mask, waiting = empty(self.bone_count), [self.index(bone)]
        mask[:] = 0
        while waiting:
            reached = waiting.pop()
            mask[reached] = 1
            waiting += children.get(reached, [])
        return mask

    def __repr__(self) -> str:
        return f"<phalanx.Skeleton of {self.bone_count} bones>"


class Skin:
    """The joints that a mesh's vertices name: for each, a bone and its inverse bind matrix."""

    skeleton: Skeleton

    def __init__(
        self,
        skeleton: Skeleton,
        bones: Iterable[Bone] | None = None,
        inverse_binds: ArrayLike | None = None,
        *,
        name: str = "",
    ) -> None:
        """Unless they are given, the joints are all the bones, and are bound at rest."""
        self.skeleton = require("skeleton", skeleton, Skeleton)
        joints = [
            skeleton.index(b) for b in (range(skeleton.bone_count) if bones is None else bones)
        ]
        binds = None
        if inverse_binds is not None:
            binds = shaped("inverse_binds", inverse_binds, (len(joints), 4, 3)).reshape(-1)
        self._native = _native.Skin(name, skeleton._native, joints, binds)

    @classmethod
    def _of(cls, native: _native.Skin, skeleton: Skeleton) -> Self:
        self = cls.__new__(cls)
        self._native, self.skeleton = native, skeleton
        return self

    @property
    def name(self) -> str:
        """It may be empty."""
        return self._native.name()

    @property
    def joint_count(self) -> int:
        """The length of a palette."""
        return self._native.joint_count()

    @cached_property
    def bones(self) -> Indices:
        """(joints,): each one's bone."""
        return read_only(np.array(self._native.bones(), np.uint32))

    @cached_property
    def inverse_binds(self) -> Floats:
        """(joints, 4, 3): what takes the mesh into each one's frame."""
        return constant(self._native.inverse_binds(), -1, 4, 3)

    def __repr__(self) -> str:
        return f"<phalanx.Skin {self.name!r} of {self.joint_count} joints>"


def find(what: str, wanted: int | str, names: Sequence[str]) -> int:
    """The place of a name among some, or a place that is checked."""
    if isinstance(wanted, str):
        if wanted not in names:
            raise ValueError(f"no {what} is named {wanted!r}{hint(wanted, names)}")
        return names.index(wanted)
    try:
        index = operator.index(wanted)
    except TypeError:
        raise TypeError(f"a {what} is an index or a name, not {wanted!r}") from None
    if not 0 <= index < len(names):
        raise ValueError(f"{what} {index} is out of range: there are {len(names)}")
    return index
