"""Skeletons that follow robots."""

from collections.abc import Mapping

from numpy.typing import ArrayLike

from phalanx import _native
from phalanx._arguments import UNTURNED, ZERO, as_place, as_real, require
from phalanx._arrays import Floats, constant, floats, for_each
from phalanx._model import Model, require_model
from phalanx._poses import Poses
from phalanx._skeleton import Bone, Skeleton


class Puppet:
    """Poses a skeleton from a robot's `xpos` and `xquat`, so that a skinned mesh can dress it."""

    def __init__(
        self,
        skeleton: Skeleton,
        model: Model,
        bodies: Mapping[Bone, int | str] | None = None,
        *,
        position: ArrayLike = ZERO,
        quaternion: ArrayLike = UNTURNED,
        scale: float = 1.0,
    ) -> None:
        """Fix bones to `bodies`, or else to the bodies that have their names.

        They are fixed as they stand with the robot at `qpos0`, and the skeleton at rest in the
        place given. Other bones go with the nearest of them above.
        """
        self.skeleton, self.model = require("skeleton", skeleton, Skeleton), require_model(model)
        pairs = None
        if bodies is not None:
            pairs = [(skeleton.index(k), model.index("body", v)) for k, v in bodies.items()]
        place = as_place(position, quaternion), as_real("scale", scale)
        self._native = _native.Puppet(skeleton._native, model._native, pairs, *place)

    @staticmethod
    def skeleton_of(model: Model) -> Skeleton:
        """A skeleton whose bones are a model's bodies, for a mesh that is weighted to those."""
        return Skeleton._of(_native.Puppet.skeleton_of(require_model(model)._native))

    @property
    def placement(self) -> Floats:
        """(4, 3): the one that its poses go with."""
        return constant(self._native.placement(), 4, 3)

    def read(
        self, poses: Poses, xpos: ArrayLike, xquat: ArrayLike, characters: ArrayLike | None = None
    ) -> None:
        """Pose and place some characters, or all, by one world's arrays or by a world for each."""
        picked, count = require("poses", poses, Poses)._picked(characters), self.model.nbody
        places = for_each("xpos", floats("xpos", xpos), picked.shape, count, 3).reshape(-1)
        turns = for_each("xquat", floats("xquat", xquat), picked.shape, count, 4).reshape(-1)
        self._native.read(poses._native, picked.reshape(-1), places, turns)
