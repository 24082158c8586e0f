"""The poses of a crowd."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from phalanx import _native
from phalanx._arguments import UNTURNED, ZERO, require
from phalanx._arrays import (
    Floats,
    Indices,
    destination,
    empty,
    floats,
    for_each,
    indices,
    seconds,
    shaped,
    thread_count,
    whole,
)
from phalanx._clip import Clip
from phalanx._skeleton import Skeleton, Skin


class Layer(NamedTuple):
    """Poses that are to be blended in: of as many characters, or of one that serves them all."""

    poses: "Poses"
    weight: ArrayLike = 1.0
    """From 0 to 1: one for all, or one for each character."""
    mask: ArrayLike | None = None
    """(bones,): a factor from 0 to 1 on the weight, such as `Skeleton.branch` gives."""


class Poses:
    """A pose for each of many characters that share a skeleton, and where each stands.

    Poses and matrices are laid out as `Skeleton` says. `characters` is one index, several, or
    `None` for all. A call that raises has changed nothing. Other Python threads run during a call.
    """

    def __init__(self, skeleton: Skeleton, count: int = 1, *, threads: int | None = None) -> None:
        """So many characters, at rest at the origin."""
        self._skeleton, self._count = require("skeleton", skeleton, Skeleton), whole("count", count)
        self._native = _native.Poses(skeleton._native, self._count, thread_count(threads))

    @property
    def skeleton(self) -> Skeleton:
        """The one that they share."""
        return self._skeleton

    @property
    def character_count(self) -> int:
        """How many characters there are."""
        return self._count

    def sample(
        self, clip: Clip | Iterable[Clip], time: ArrayLike = 0.0, *, loop: ArrayLike = False
    ) -> None:
        """Pose them all. Each argument is one for all, or one for each character.

        The time is clamped to the clip, or with `loop` wraps.
        """
        if isinstance(clip, Iterable) and not isinstance(clip, str):
            clips = [require("each clip", each, Clip)._native for each in clip]
            if len(clips) != self._count:
                raise ValueError(f"there are {len(clips)} clips for {self._count} characters")
        else:
            clips = [require("clip", clip, Clip)._native]
        times = for_each("time", seconds("time", time), (self._count,))
        self._native.sample(
            clips, times, for_each("loop", floats("loop", loop) != 0, (self._count,))
        )

    def reset(self) -> None:
        """Put them all in the rest pose. Their placements stay."""
        self._native.reset()

    def blend(self, other: "Poses", weight: ArrayLike, *, mask: ArrayLike | None = None) -> None:
        """Move each bone towards the other's by the weight. The arguments are a `Layer`'s."""
        self._native.blend(self._layer(Layer(other, weight, mask)))

    def mix(self, layers: Iterable[Layer]) -> None:
        """Replace each bone by the layers' weighted mean. One with no weight in any stays."""
        given = [Layer(layer) if isinstance(layer, Poses) else Layer(*layer) for layer in layers]
        self._native.mix([self._layer(layer) for layer in given])

    def add(
        self,
        other: "Poses",
        weight: ArrayLike = 1.0,
        *,
        reference: "Poses",
        mask: ArrayLike | None = None,
    ) -> None:
        """Add the way in which `other` differs from `reference`, usually its clip's first frame."""
        layer = self._layer(Layer(other, weight, mask))
        self._native.add(layer, self._other("reference", reference))

    def get(self, characters: ArrayLike | None = None) -> Floats:
        """(characters, bones, 10): each bone's pose in its parent's frame."""
        picked = self._picked(characters)
        out = empty(*picked.shape, self._skeleton.bone_count, 10)
        self._native.get(picked.reshape(-1), out.reshape(-1))
        return out

    def set(self, poses: ArrayLike, characters: ArrayLike | None = None) -> None:
        """Replace poses by one (bones, 10), or by one for each. Quaternions are normalised."""
        picked, one = self._picked(characters), (self._skeleton.bone_count, 10)
        values = shaped("poses", poses, (*picked.shape, *one), one)
        self._native.set(picked.reshape(-1), values.reshape(-1))

    def placements(self, characters: ArrayLike | None = None) -> Floats:
        """(characters, 4, 3): where each one's model frame is. Its matrices include this."""
        picked = self._picked(characters)
        out = empty(*picked.shape, 4, 3)
        self._native.placements(picked.reshape(-1), out.reshape(-1))
        return out

    def set_placements(self, matrices: ArrayLike, characters: ArrayLike | None = None) -> None:
        """Replace placements by one matrix (4, 3), or by one for each."""
        picked = self._picked(characters)
        values = for_each("matrices", floats("matrices", matrices), picked.shape, 4, 3)
        self._native.set_placements(picked.reshape(-1), values.reshape(-1))

    def place(
        self,
        positions: ArrayLike = ZERO,
        quaternions: ArrayLike = UNTURNED,
        *,
        scales: ArrayLike = 1.0,
        characters: ArrayLike | None = None,
    ) -> None:
        """Replace placements by their parts, each of which is one for all or one for each."""
        self._place(positions, quaternions, scales, characters, is_relative=False)

    def move(
        self,
        positions: ArrayLike = ZERO,
        quaternions: ArrayLike = UNTURNED,
        *,
        characters: ArrayLike | None = None,
    ) -> None:
        """Move placements in their own frames, as by what `Clip.travel` gives."""
        self._place(positions, quaternions, 1.0, characters, is_relative=True)

    def model_matrices(self, *, out: Floats | None = None) -> Floats:
        """(characters, bones, 4, 3): each bone's frame, in that which they are placed in."""
        out = destination(out, self._count, self._skeleton.bone_count, 4, 3)
        self._native.compose(None, out.reshape(-1))
        return out

    def palettes(self, skin: Skin, *, out: Floats | None = None) -> Floats:
        """(characters, joints, 4, 3): what moves vertices, for `SkinnedMesh.skin` or a GPU."""
        out = destination(out, self._count, require("skin", skin, Skin).joint_count, 4, 3)
        self._native.compose(skin._native, out.reshape(-1))
        return out

    def _place(
        self,
        positions: ArrayLike,
        quaternions: ArrayLike,
        scales: ArrayLike,
        characters: ArrayLike | None,
        is_relative: bool,
    ) -> None:
        picked = self._picked(characters)
        rows = empty(*picked.shape, 10)
        rows[..., :3] = for_each("positions", floats("positions", positions), picked.shape, 3)
        rows[..., 3:7] = for_each(
            "quaternions", floats("quaternions", quaternions), picked.shape, 4
        )
        rows[..., 7:] = for_each("scales", floats("scales", scales), picked.shape)[..., None]
        self._native.place(picked.reshape(-1), rows.reshape(-1), is_relative)

    def _picked(self, characters: ArrayLike | None) -> Indices:
        picked = indices("characters", np.arange(self._count) if characters is None else characters)
        if (picked >= self._count).any():
            raise ValueError(f"character {picked.max()} is out of range: there are {self._count}")
        return picked

    def _layer(self, layer: Layer) -> tuple[_native.Poses, Floats, Floats | None]:
        poses = self._other("a layer's poses", layer.poses)
        weights = shaped("weight", layer.weight, (), (self._count,)).reshape(-1)
        bones = (self._skeleton.bone_count,)
        return poses, weights, None if layer.mask is None else shaped("mask", layer.mask, bones)

    def _other(self, name: str, poses: "Poses") -> _native.Poses:
        if poses is self:
            raise ValueError(f"{name} must be other than the poses that are being changed")
        return require(name, poses, Poses)._native

    def __repr__(self) -> str:
        return f"<phalanx.Poses of {self._count} characters on {self._skeleton.bone_count} bones>"
