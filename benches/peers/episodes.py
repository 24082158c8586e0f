"""Random-control episodes, and their playing by MuJoCo and by Phalanx."""

import json
import subprocess
import tempfile
from dataclasses import dataclass
from pathlib import Path
from typing import Self

import mujoco  # type: ignore[import-untyped]
import mujoco.batch  # type: ignore[import-untyped]
import numpy as np
from numpy.typing import NDArray

from peers.harness import seconds_for

Floats = NDArray[np.float32]

HOLD = 5
"""The steps in a tick, for which one control is held."""


@dataclass(frozen=True)
class Episodes:
    """Starting states and controls. They are f32, so both engines get the very same numbers."""

    qpos: Floats
    qvel: Floats
    ctrl: Floats
    """(worlds, ticks, actuators)"""

    @classmethod
    def draw(cls, model: mujoco.MjModel, worlds: int, ticks: int, seed: int) -> Self:
        """Start from the reference pose with a small push, under uniformly random controls.

        A robot with a keyframe starts there, and its controls span a quarter of their ranges
        about the keyframe's.
        """
        random = np.random.default_rng(seed)
        limited = model.actuator_ctrllimited[:, np.newaxis]
        low, high = np.where(limited, model.actuator_ctrlrange, [-1, 1]).T
        start = model.qpos0
        if model.nkey and model.key_ctrl[0].any():
            start, reach = model.key_qpos[0], (high - low) / 8
            low, high = model.key_ctrl[0] - reach, model.key_ctrl[0] + reach
        return cls(
            qpos=np.tile(start, (worlds, 1)).astype(np.float32),
            qvel=random.uniform(-0.2, 0.2, (worlds, model.nv)).astype(np.float32),
            ctrl=random.uniform(low, high, (worlds, ticks, model.nu)).astype(np.float32),
        )

    @property
    def steps(self) -> int:
        """Summed over the worlds."""
        return int(self.ctrl.shape[0] * self.ctrl.shape[1]) * HOLD

    def repeated(self, times: int) -> Self:
        """The whole set, end to end, so that the worlds that share a pack still differ."""
        arrays = self.qpos, self.qvel, self.ctrl
        return type(self)(*(np.concatenate([array] * times) for array in arrays))


@dataclass(frozen=True)
class Outcome:
    """The final states, and the seconds that it took to reach them."""

    qpos: NDArray[np.floating]
    qvel: NDArray[np.floating]
    seconds: float


def play_in_mujoco(model: mujoco.MjModel, episodes: Episodes, threads: int) -> Outcome:
    """Time one call that records nothing, which keeps Python out of MuJoCo's figure."""
    batch = mujoco.batch.Batch(model, len(episodes.qpos), threads)
    batch.qpos, batch.qvel = episodes.qpos, episodes.qvel
    controls = episodes.ctrl.repeat(HOLD, axis=1).astype(np.float64)
    seconds = seconds_for(lambda: batch.rollout(controls.shape[1], controls, record=()))
    if batch.warning.any():
        raise RuntimeError("MuJoCo gave up on an episode, so its time means nothing")
    return Outcome(batch.qpos.copy(), batch.qvel.copy(), seconds)


def play_in_phalanx(binary: Path, model: Path, episodes: Episodes, threads: int) -> Outcome:
    """The time is the command's own, for its one call that records nothing."""
    with tempfile.TemporaryDirectory() as folder:
        start, end = Path(folder, "start.npz"), Path(folder, "end.npz")
        np.savez(start, qpos=episodes.qpos, qvel=episodes.qvel, ctrl=episodes.ctrl)
        command = [binary, "rollout", model, "--input", start, "--output", end, "--last"]
        command += ["--hold", HOLD, "--threads", threads, "--json"]
        seconds = json.loads(subprocess.check_output(list(map(str, command))))["seconds"]
        with np.load(end) as arrays:
            outcome = Outcome(arrays["qpos"], arrays["qvel"], seconds)
    if not np.isfinite(outcome.qvel).all():
        raise RuntimeError(f"{model.name} diverged in Phalanx, so its time means nothing")
    return outcome
