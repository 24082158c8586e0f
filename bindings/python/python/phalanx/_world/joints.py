"""Joints between rigid bodies."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Self, TypedDict, Unpack

import numpy as np
from numpy.typing import ArrayLike

from phalanx import _native
from phalanx._arguments import (
    ZERO,
    Handle,
    Handles,
    as_handle,
    as_real,
    as_vector,
    require,
    require_known,
)
from phalanx._arrays import Floats, shaped, with_arrays
from phalanx._pickles import Versioned
from phalanx._world.drives import JointDrive

X, Y, Z = (1, 0, 0), (0, 1, 0), (0, 0, 1)


class RigidJointOptions(TypedDict, total=False):
    """What any joint may be given."""

    compliance: float
    """Makes what it holds a spring, in m/N and rad/(N·m). By default it is rigid."""
    damping: float
    """The damper beside that spring, in N·s/m and N·m·s/rad."""
    collides: bool
    """Whether its bodies collide with each other. By default they do not."""
    local_frames: ArrayLike | None
    """(2, 7): its position and quaternion in each body's frame, in place of its anchor and axes.
    Its axis is then z. A universal joint's are the first frame's x and the second's y."""


class RigidJoint(Versioned):
    """A joint for `World.add_joint`, which checks its values.

    Anchors and axes are in the world's frame, with the bodies as they stand when it is added. That
    stance is its zero. Each kind also takes `RigidJointOptions`.
    """

    def __init__(
        self,
        *,
        _kind: str,
        _vectors: Mapping[str, ArrayLike],
        _more: RigidJointOptions,
        _limits: ArrayLike | None = None,
        _cone: tuple[list[float], float] | None = None,
        _drive: JointDrive | None = None,
    ) -> None:
        """Use the class method for a kind of joint."""
        require_known(f"a {_kind} joint has no option", _more, RigidJointOptions.__optional_keys__)
        frames = _more.get("local_frames")
        self._options = {
            "kind": _kind,
            "vectors": [as_vector(name, vector) for name, vector in _vectors.items()],
            "limits": None if _limits is None else as_vector("limits", _limits, 2),
            "cone": _cone,
            "drive": None if _drive is None else _drive_options(_drive),
            "local_frames": None if frames is None else _places(frames),
            "compliance": as_real("compliance", _more.get("compliance", 0)),
            "damping": as_real("damping", _more.get("damping", 0)),
            "collides": bool(_more.get("collides")),
        }

    @classmethod
    def free(cls, **options: Unpack[RigidJointOptions]) -> Self:
        """Holds nothing. It keeps the bodies from colliding, and has them sleep together."""
        return cls(_kind="free", _vectors={}, _more=options)

    @classmethod
    def fixed(cls, **options: Unpack[RigidJointOptions]) -> Self:
        """Allows no motion. Its anchor is the second body's origin."""
        return cls(_kind="fixed", _vectors={}, _more=options)

    @classmethod
    def revolute(
        cls,
        *,
        anchor: ArrayLike = ZERO,
        axis: ArrayLike = Z,
        limits: ArrayLike | None = None,
        drive: JointDrive | None = None,
        **options: Unpack[RigidJointOptions],
    ) -> Self:
        """Allows turning about an axis. `limits` is (low, high), and may be beyond half a turn."""
        vectors = {"anchor": anchor, "axis": axis}
        return cls(_kind="revolute", _vectors=vectors, _more=options, _limits=limits, _drive=drive)

    @classmethod
    def prismatic(
        cls,
        *,
        axis: ArrayLike = Z,
        limits: ArrayLike | None = None,
        drive: JointDrive | None = None,
        **options: Unpack[RigidJointOptions],
    ) -> Self:
        """Allows sliding along an axis. `limits` is (low, high)."""
        vectors = {"axis": axis}
        return cls(_kind="prismatic", _vectors=vectors, _more=options, _limits=limits, _drive=drive)

    @classmethod
    def ball(
        cls,
        *,
        anchor: ArrayLike = ZERO,
        cone: tuple[ArrayLike, float] | None = None,
        **options: Unpack[RigidJointOptions],
    ) -> Self:
        """Allows any turning. `cone` is an axis, and the most that the second body may tip it."""
        limit = None if cone is None else _cone(cone)
        return cls(_kind="ball", _vectors={"anchor": anchor}, _more=options, _cone=limit)

    @classmethod
    def distance(
        cls,
        first_anchor: ArrayLike,
        second_anchor: ArrayLike,
        *,
        limits: ArrayLike | None = None,
        **options: Unpack[RigidJointOptions],
    ) -> Self:
        """Keeps a point of each body as far apart as they now are, as a rod would.

        With `limits` the length is free between those, so (0, length) makes a rope.
        """
        vectors = {"first_anchor": first_anchor, "second_anchor": second_anchor}
        return cls(_kind="distance", _vectors=vectors, _more=options, _limits=limits)

    @classmethod
    def universal(
        cls,
        *,
        anchor: ArrayLike = ZERO,
        first_axis: ArrayLike = X,
        second_axis: ArrayLike = Y,
        **options: Unpack[RigidJointOptions],
    ) -> Self:
        """Allows turning about an axis of the first body and, square to it, one of the second."""
        vectors = {"anchor": anchor, "first_axis": first_axis, "second_axis": second_axis}
        return cls(_kind="universal", _vectors=vectors, _more=options)

    @classmethod
    def socket(
        cls,
        *,
        anchor: ArrayLike = ZERO,
        axis: ArrayLike = Z,
        across: ArrayLike = X,
        limits: ArrayLike,
        drive: JointDrive | None = None,
        **options: Unpack[RigidJointOptions],
    ) -> Self:
        """A ball joint with three angles, as a shoulder has. `limits` has three lows and three highs.

        They are a swing about `across`, one about `axis` × `across`, and a twist about `axis`.
        """
        low, high = shaped("limits", limits, (2, 3))
        vectors = {"anchor": anchor, "axis": axis, "across": across, "low": low, "high": high}
        return cls(_kind="socket", _vectors=vectors, _more=options, _drive=drive)


@dataclass(frozen=True, eq=False, kw_only=True)
class JointState:
    """A joint at one moment."""

    bodies: tuple[int | None, int]
    """The first is `None` if it is the world itself."""
    position: float
    """A revolute joint's angle with its turns, a prismatic one's travel, a distance, or zero."""
    velocity: float
    """The rate of that."""
    limits: tuple[float, float] | None
    """The bounds on that position, if its kind of joint has one."""
    quaternion: Floats
    """How its frame on the second body is turned, in its frame on the first."""
    angles: Floats
    """That rotation as a socket's two swings and its twist."""
    gap: float
    """How far its anchor is from where it should be held, in metres."""
    reaction_force: Floats
    """On the second body at the end of the last step, with its limit's and its drive's."""
    reaction_torque: Floats
    """What goes with that force, about the anchor."""


class Joints:
    """A `World`'s calls on joints."""

    _native: _native.World

    @property
    def joints(self) -> Handles:
        """Every joint."""
        return np.array(self._native.joints(), np.uint64)

    def add_joint(self, first: Handle | None, second: Handle, joint: RigidJoint) -> int:
        """Join two bodies as they stand, or with `None` a body to the world."""
        options = require("joint", joint, RigidJoint)._options
        pair = None if first is None else as_handle(first), as_handle(second)
        return _native.add_joint(self._native, *pair, options)

    def remove_joint(self, joint: Handle) -> None:
        """Remove a joint, and wake its bodies."""
        _native.remove_joint(self._native, as_handle(joint))

    def joint_state(self, joint: Handle) -> JointState:
        """A joint's coordinates, and the load that it bears."""
        return JointState(**with_arrays(_native.joint_state(self._native, as_handle(joint))))

    def set_control(self, joint: Handle, control: float) -> None:
        """Set the control of a revolute or prismatic joint. It holds until it is set again."""
        _native.set_control(self._native, as_handle(joint), as_real("control", control))

    def set_controls(self, joint: Handle, controls: ArrayLike) -> None:
        """The same for a socket, which has a control for each of its three angles."""
        _native.set_controls(self._native, as_handle(joint), as_vector("controls", controls))

    def set_target(self, joint: Handle, quaternion: ArrayLike) -> None:
        """Set a socket's controls to the angles of a rotation, whose x is `across` and z `axis`."""
        _native.set_target(self._native, as_handle(joint), as_vector("quaternion", quaternion, 4))

    def set_drive(self, joint: Handle, drive: JointDrive) -> None:
        """Give a joint another drive, and keep its controls."""
        _native.set_drive(self._native, as_handle(joint), _drive_options(drive))


def _drive_options(drive: JointDrive) -> Mapping[str, object]:
    return require("drive", drive, JointDrive)._options


def _places(frames: ArrayLike) -> list[tuple[list[float], list[float]]]:
    return [(row[:3], row[3:]) for row in shaped("local_frames", frames, (2, 7)).tolist()]


def _cone(cone: tuple[ArrayLike, float]) -> tuple[list[float], float]:
    try:
        axis, angle = cone
    except (TypeError, ValueError):
        raise TypeError(f"cone must be an axis and an angle, not {cone!r}") from None
    return as_vector("the cone's axis", axis), as_real("the cone's angle", angle)
