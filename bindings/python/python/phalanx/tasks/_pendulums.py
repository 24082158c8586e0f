"""The tasks of balancing on a cart."""

from dataclasses import dataclass

import numpy as np

from phalanx._arrays import Floats
from phalanx._task import Array, Data, Outcome
from phalanx.tasks._common import Jostled, joined, total


@dataclass(kw_only=True)
class InvertedPendulum(Jostled):
    xml_file: str = "inverted_pendulum.xml"
    frame_skip: int = 2
    reset_noise_scale: float = 0.01

    def evaluate(self, before: Data, action: Floats, after: Data) -> Outcome:
        is_up = np.abs(after.qpos[:, 1]) <= 0.2
        return Outcome(is_up, ~is_up, {"reward_survive": is_up.astype(int)})


@dataclass(kw_only=True)
class InvertedDoublePendulum(Jostled):
    xml_file: str = "inverted_double_pendulum.xml"
    healthy_reward: float = 10.0
    reset_noise_scale: float = 0.1

    _has_normal_velocities = True
    fields = ("qpos", "qvel", "site_xpos", "qfrc_constraint")

    def observe(self, data: Data) -> Array:
        angles, push = data.qpos[:, 1:], data.qfrc_constraint[:, :1]
        return joined(
            data.qpos[:, :1],
            np.sin(angles),
            np.cos(angles),
            data.qvel.clip(-10, 10),
            push.clip(-10, 10),
        )

    def evaluate(self, before: Data, action: Floats, after: Data) -> Outcome:
        x, _, height = after.site_xpos[:, 0].T
        terms = {
            "reward_survive": (height > 1) * float(self.healthy_reward),
            "distance_penalty": -(0.01 * x**2 + (height - 2) ** 2),
            "velocity_penalty": -(1e-3 * after.qvel[:, 1] ** 2 + 5e-3 * after.qvel[:, 2] ** 2),
        }
        return Outcome(total(terms), height <= 1, terms)
