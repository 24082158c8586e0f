"""A character's bodies in a world."""

from dataclasses import KW_ONLY, dataclass
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import ArrayLike

from phalanx import _native
from phalanx._arguments import ALL_GROUPS, Handles, as_pair, as_place, as_real, require
from phalanx._arrays import Floats, Indices, constant, shaped, whole
from phalanx._character import Character
from phalanx._clip import Clip
from phalanx._pickles import Versioned
from phalanx._poses import Poses
from phalanx._skeleton import Bone, Skeleton

Y_UP = (0.5**0.5, 0.5**0.5, 0.0, 0.0)
"""The quaternion that stands a glTF character upright in a world, facing -y."""


class Limb(NamedTuple):
    """A capsule on a bone, and the socket at the bone's origin that holds it to the limb above.

    Places and lengths are in the model's frame and units, at rest.
    """

    bone: Bone
    ends: ArrayLike
    """(2, 3): the centres of the capsule's caps."""
    radius: float
    limits: ArrayLike = ((-0.6, -0.6, -0.4), (0.6, 0.6, 0.4))
    """(2, 3): the least and the greatest of the socket's two swings and its twist."""
    parent: Bone | None = None
    """The bone of the limb that it hangs from, if not the nearest limb above its own."""


@dataclass(slots=True)
class RagdollSpec:
    """What `World.add_ragdoll` builds, and checks. Changing it changes no ragdoll that exists."""

    skeleton: Skeleton
    limbs: list[Limb]
    """The first that has no parent is the root, and any others that have none hang from that."""
    _: KW_ONLY
    scale: float = 1.0
    """The metres in one of the model's units."""
    density: float = 1000.0
    joint_friction: float = 0.1
    """A limp joint's, as a share of the torque that would hold its branch level."""
    friction: float = 0.8
    restitution: float = 0.0
    groups: tuple[int, int] = ALL_GROUPS
    """The bits of those that it is in, and of those that it collides with."""

    @classmethod
    def from_character(cls, character: Character) -> Self:
        """Limbs that fill a character's skin, with limits that allow all its clips."""
        rows = _native.Ragdoll.limbs_of_character(
            require("character", character, Character)._native
        )
        return cls(character.skeleton, [Limb(*row) for row in rows])

    @classmethod
    def from_skeleton(cls, skeleton: Skeleton, root: Bone) -> Self:
        """Limbs that run from each bone of a branch to its children."""
        bone = require("skeleton", skeleton, Skeleton).index(root)
        rows = _native.Ragdoll.limbs_of_skeleton(skeleton._native, bone)
        return cls(skeleton, [Limb(*row) for row in rows])

    def allow(self, clip: Clip) -> None:
        """Widen the limits to take in a clip's poses, as far as a socket can go."""
        rows = _native.Ragdoll.limbs_allowing(self._options(), require("clip", clip, Clip)._native)
        self.limbs = [Limb(*row) for row in rows]

    def _options(self) -> dict[str, object]:
        skeleton = require("skeleton", self.skeleton, Skeleton)
        limbs = [
            (
                skeleton.index(bone),
                shaped(f"limb {index}'s ends", ends, (2, 3)).tolist(),
                as_real(f"limb {index}'s radius", radius),
                shaped(f"limb {index}'s limits", limits, (2, 3)).tolist(),
                None if parent is None else skeleton.index(parent),
            )
            for index, (bone, ends, radius, limits, parent) in enumerate(self.limbs)
        ]
        numbers = "scale", "density", "joint_friction", "friction", "restitution"
        return {
            "skeleton": skeleton._native,
            "limbs": limbs,
            "groups": as_pair("groups", self.groups),
            **{name: as_real(name, getattr(self, name)) for name in numbers},
        }


class Ragdoll(Versioned):
    """Ordinary bodies and sockets in a `World`, which pose a character or are driven to its pose.

    It starts limp. `poses` and `character` pick one of a crowd. Once it is removed, any call is a
    `ValueError`.
    """

    def __init__(self, *, _added: _native.Ragdoll) -> None:
        """Use `World.add_ragdoll`."""
        self._native = _added

    def __getstate__(self) -> tuple[_native.World, bytes | None]:
        return self._native.stored()

    def __setstate__(self, state: tuple[_native.World, bytes | None]) -> None:
        self._native = _native.Ragdoll.restored(*state)

    @property
    def bodies(self) -> Handles:
        """Each limb's, the root first."""
        return np.array([body for _, body in self._native.bodies()], np.uint64)

    @property
    def bones(self) -> Indices:
        """The bone of each of those."""
        return np.array([bone for bone, _ in self._native.bodies()], np.uint32)

    @property
    def joints(self) -> Handles:
        """The socket of each of those but the root."""
        return np.array(self._native.joints(), np.uint64)

    @property
    def placement(self) -> Floats:
        """(4, 3): the last that it was given, with its scale."""
        return constant(self._native.placement(), 4, 3)

    def read(self, poses: Poses, character: int = 0, *, blend: float = 1.0) -> None:
        """Move a character's pose towards the bodies', and give it the ragdoll's placement.

        With a `blend` of 0 the pose stays as it was animated, and with 1 it is theirs. Bones that
        are not limbs keep their own pose either way.
        """
        self._native.read(*seat(poses, character), as_real("blend", blend))

    def follow(self, poses: Poses, character: int = 0, *, strength: float = 1.0) -> None:
        """Have its motors turn each joint to a pose. Before each step, they match its velocity.

        With a `strength` of 0 it is limp, and at 1 it follows a run. The motors do not balance it.
        """
        self._native.follow(seat(poses, character), as_real("strength", strength))

    def carry(
        self,
        poses: Poses,
        character: int = 0,
        *,
        position: ArrayLike,
        quaternion: ArrayLike,
        seconds: float | None = None,
    ) -> None:
        """Move its root, whatever is in the way, to where a pose has it in the model frame given.

        It gets there in one step, or in `seconds`, and keeps that velocity until it is released.
        """
        time = None if seconds is None else as_real("seconds", seconds)
        self._native.carry(seat(poses, character), as_place(position, quaternion), time)

    def release(self) -> None:
        """Let its root go, with the velocity that it has."""
        self._native.release()

    def remove(self) -> None:
        """Take whatever is left of it out of its world."""
        self._native.remove()


def seat(poses: Poses, character: int) -> tuple[_native.Poses, int]:
    """One character of a crowd, as the engine takes it."""
    return require("poses", poses, Poses)._native, whole("character", character)
