"""The movements as keyframes. Each clip ends as it begins, but for the hips' travel."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from . import poses
from .rig import Array, quaternion

Movement = Callable[[float], poses.Pose]
Channels = dict[tuple[str, str], Array]
"""Keys by joint and glTF path."""


@dataclass(frozen=True)
class Clip:
    name: str
    interpolation: str
    times: Array
    channels: Channels


def _sample(movement: Movement, phases: Array) -> Channels:
    frames = [movement(phase) for phase in phases]
    channels = {}
    if frames[0].hips is not None:
        channels["hips", "translation"] = np.array([frame.hips for frame in frames])
    for joint in frames[0].rotations:
        keys = [quaternion(frame.rotations[joint]) for frame in frames]
        channels[joint, "rotation"] = np.array(keys)
    return channels


def _linear(name: str, movement: Movement, duration: float) -> Clip:
    phases = np.linspace(0, 1, round(30 * duration) + 1)
    return Clip(name, "LINEAR", duration * phases, _sample(movement, phases))


def _cubic(name: str, movement: Movement, duration: float, spans: int) -> Clip:
    phases, step = np.linspace(0, 1, spans + 1), 1e-4
    before, values, after = (_sample(movement, phases + shift) for shift in (-step, 0, step))
    channels = {}
    for target, value in values.items():
        slope = (after[target] - before[target]) / (2 * step * duration)
        channels[target] = np.hstack([slope, value, slope]).reshape(-1, value.shape[1])
    return Clip(name, "CUBICSPLINE", duration * phases, channels)


def clips() -> list[Clip]:
    return [
        _linear("walk", poses.WALK.pose, poses.WALK.period),
        _linear("run", poses.RUN.pose, poses.RUN.period),
        _cubic("idle", poses.idle, duration=6, spans=8),
        _linear("wave", poses.wave, duration=0.8),
    ]
