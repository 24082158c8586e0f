"""Sensors on bodies and joints."""

from typing import Literal

from numpy.typing import ArrayLike

from phalanx import _native
from phalanx._arguments import UNTURNED, ZERO, Handle, as_handle, as_place
from phalanx._arrays import Floats, copied

SensorKind = Literal[
    "jointpos",
    "jointvel",
    "accelerometer",
    "gyro",
    "framepos",
    "framequat",
    "framelinvel",
    "frameangvel",
]


class Sensors:
    """A `World`'s calls on sensors."""

    _native: _native.World

    def add_sensor(
        self,
        kind: SensorKind,
        target: Handle,
        position: ArrayLike = ZERO,
        quaternion: ArrayLike = UNTURNED,
    ) -> int:
        """Add a sensor to a joint, or at a site in a body's frame. The kinds are named as in MJCF.

        An accelerometer and a gyro read in the site's axes, and the frame sensors in the world's.
        """
        site = as_place(position, quaternion)
        return _native.add_sensor(self._native, str(kind), as_handle(target), site)

    def remove_sensor(self, sensor: Handle) -> None:
        """Remove a sensor. One whose body or joint is removed goes by itself, in the next step."""
        _native.remove_sensor(self._native, as_handle(sensor))

    def sensor(self, sensor: Handle) -> Floats:
        """The one, three or four values that a sensor read at the end of the last step."""
        return copied(_native.sensor(self._native, as_handle(sensor)))
