"""Pictures of batches and worlds, with no display."""

import math
import os
import threading
from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any
from weakref import WeakKeyDictionary

import numpy as np
from numpy.typing import ArrayLike, NDArray

from phalanx import _native
from phalanx._arguments import as_real, as_vector, require
from phalanx._arrays import Floats, whole
from phalanx._batch import Batch
from phalanx._pickles import Versioned
from phalanx._world.world import World

Picture = NDArray[np.uint8]
"""(height, width, 3), in sRGB."""

LONGEST_SIDE = 8192

MUJOCO_LENS = math.tan(math.radians(45 / 2)) / math.tan(math.radians(35 / 2))
"""How many times further a camera stands than MuJoCo's, whose lens is wider, to see as much."""


@dataclass(frozen=True, kw_only=True)
class Camera:
    """An eye that orbits a target. With no `target` or `distance`, it keeps its subject in view."""

    azimuth: float = math.radians(-55)
    """Where the eye is around the target, in radians anticlockwise from x."""
    elevation: float = math.radians(22)
    """How far the eye is above the target's level, in radians."""
    target: ArrayLike | None = None
    distance: float | None = None


def configured(camera: Camera, settings: Mapping[str, Any]) -> Camera:
    """With Gymnasium's `default_camera_config`, whose angles are those of the gaze, in degrees."""
    changes: dict[str, Any] = {}
    if "azimuth" in settings:
        changes["azimuth"] = math.radians(as_real("azimuth", settings["azimuth"]) + 180)
    if "elevation" in settings:
        changes["elevation"] = -math.radians(as_real("elevation", settings["elevation"]))
    if "distance" in settings:
        changes["distance"] = as_real("distance", settings["distance"]) * MUJOCO_LENS
    if "lookat" in settings and settings.get("trackbodyid", -1) < 0:
        changes["target"] = as_vector("lookat", settings["lookat"])
    return replace(camera, **changes)


class Renderer(Versioned):
    """Draws on a GPU or, with Mesa's software Vulkan driver, without one.

    Keep one for all the frames of a film: its camera then follows smoothly. The driver is opened by
    the first picture, which raises a `RuntimeError` that says what to install if there is none.
    """

    def __init__(self, width: int = 480, height: int = 480, camera: Camera | None = None) -> None:
        self.width = whole("width", width, 1, LONGEST_SIDE)
        self.height = whole("height", height, 1, LONGEST_SIDE)
        self.camera = require("camera", camera or Camera(), Camera)
        self._opened: dict[int, _native.Renderer] = {}
        """By process: a forked child cannot use its parent's, nor close it."""
        self._followers: WeakKeyDictionary[Batch | World, dict[int | None, _native.Follower]] = (
            WeakKeyDictionary()
        )
        """For each subject: one for each world that is drawn alone, and one for the rest."""
        self._lock = threading.Lock()

    def draw(self, subject: Batch | World, where: ArrayLike | None = None) -> Picture:
        """A world, or a grid of a batch's worlds: those in `where`, or else the first 16."""
        if isinstance(subject, World):
            if where is not None:
                raise TypeError("`where` picks a batch's worlds, but this is a World")
            with self._lock:
                self._native().set_world(subject._native)
                return self._shoot(subject, None)
        batch = require("subject", subject, Batch)
        picked = np.arange(min(len(batch), 16)) if where is None else batch._indices(where)
        return self._grid(batch, picked, _poses(batch))

    def draw_each(self, batch: Batch) -> tuple[Picture, ...]:
        """A picture of each of a batch's worlds by itself."""
        poses = _poses(require("batch", batch, Batch))
        return tuple(self._grid(batch, np.array([world]), poses) for world in range(len(batch)))

    def close(self) -> None:
        """Let go of the driver, until the next picture."""
        self._opened.pop(os.getpid(), None)

    def _grid(self, batch: Batch, picked: NDArray[np.intp], poses: Floats) -> Picture:
        with self._lock:
            self._native().set_worlds(batch.model._native, poses[picked].ravel())
            return self._shoot(batch, int(picked[0]) if len(picked) == 1 else None)

    def _native(self) -> _native.Renderer:
        if os.getpid() not in self._opened:
            self._opened[os.getpid()] = _native.Renderer()
        return self._opened[os.getpid()]

    def _shoot(self, subject: Batch | World, world: int | None) -> Picture:
        followers, camera = self._followers.setdefault(subject, {}), self.camera
        follower = followers.setdefault(world, _native.Follower())
        aim = (
            as_real("azimuth", camera.azimuth),
            as_real("elevation", camera.elevation),
            None if camera.target is None else as_vector("target", camera.target),
            None if camera.distance is None else as_real("distance", camera.distance),
        )
        colors = self._native().picture((self.width, self.height), follower, aim)
        return colors.reshape(self.height, self.width, 3)

    def __getstate__(self) -> dict[str, Any]:
        return {"width": self.width, "height": self.height, "camera": self.camera}

    def __setstate__(self, state: dict[str, Any]) -> None:
        Renderer.__init__(self, **state)


def _poses(batch: Batch) -> Floats:
    fields = batch.read(["xpos", "xquat"]).values()
    return np.concatenate([array.reshape(len(batch), -1) for array in fields], axis=1)
