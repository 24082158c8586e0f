"""Actuators on joints."""

import math
from typing import Self, TypedDict, Unpack

from numpy.typing import ArrayLike

from phalanx._arguments import as_real, as_vector, require_known
from phalanx._pickles import Versioned

UNBOUNDED = (-math.inf, math.inf)


class JointDriveOptions(TypedDict, total=False):
    """What any drive may be given."""

    gear: float
    """How far the actuator moves for each unit that the joint does. By default 1."""
    control_range: ArrayLike
    """The two bounds that the control is clamped to."""
    force_range: ArrayLike
    """The two bounds that the force is clamped to, before the gear."""


class JointDrive(Versioned):
    """An actuator for a revolute or prismatic joint, or for each angle of a socket.

    It is implicit, so any gain is stable. Each kind also takes `JointDriveOptions`.
    """

    def __init__(self, *, _kind: str, _gains: list[float], _more: JointDriveOptions) -> None:
        """Use `motor`, `position` or `velocity`."""
        require_known("a drive has no option", _more, JointDriveOptions.__optional_keys__)
        self._options = {
            "kind": _kind,
            "gains": _gains,
            "gear": as_real("gear", _more.get("gear", 1)),
            "control_range": as_vector("control_range", _more.get("control_range", UNBOUNDED), 2),
            "force_range": as_vector("force_range", _more.get("force_range", UNBOUNDED), 2),
        }

    @classmethod
    def motor(cls, **options: Unpack[JointDriveOptions]) -> Self:
        """The control is a force or a torque."""
        return cls(_kind="motor", _gains=[], _more=options)

    @classmethod
    def position(cls, *, kp: float, kv: float, **options: Unpack[JointDriveOptions]) -> Self:
        """The control is a position to reach. An angle counts whole turns."""
        return cls(_kind="position", _gains=[as_real("kp", kp), as_real("kv", kv)], _more=options)

    @classmethod
    def velocity(cls, *, kv: float, **options: Unpack[JointDriveOptions]) -> Self:
        """The control is a velocity to keep."""
        return cls(_kind="velocity", _gains=[as_real("kv", kv)], _more=options)
