"""The tasks of reaching and pushing."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from phalanx._arrays import Floats
from phalanx._render import Camera
from phalanx._task import Array, Data, Outcome, Streams
from phalanx.tasks._common import GymnasiumTask, Terms, joined, squares, total


@dataclass(kw_only=True)
class Arm(GymnasiumTask):
    reward_dist_weight: float = 1.0

    fields = ("qpos", "qvel", "xpos")

    def offset(self, data: Data, of: str, to: str) -> Array:
        return np.asarray(self.position_of(of, data) - self.position_of(to, data))

    def distance(self, data: Data, of: str, to: str) -> Array:
        return np.asarray(np.sqrt(squares(self.offset(data, of, to))))

    def _slight_velocities(self, random: Streams, resting: int) -> Array:
        """The last so many stay at rest."""
        qvel = random.uniform(-0.005, 0.005, self.model.nv)
        qvel[:, -resting:] = 0
        return qvel


def draw_point(
    random: Streams, low: ArrayLike, high: ArrayLike, will_do: Callable[[Array], Array]
) -> Array:
    """A point of a rectangle for each world, drawn again until its distance from zero will do."""
    points, is_wanted = np.empty((len(random), 2)), np.ones(len(random), bool)
    while is_wanted.any():
        points[is_wanted] = random.where(is_wanted).uniform(low, high, 2)
        is_wanted = ~will_do(np.hypot(*points.T))
    return points


@dataclass(kw_only=True)
class Reacher(Arm):
    xml_file: str = "reacher.xml"
    frame_skip: int = 2
    reward_control_weight: float = 1.0

    camera = Camera(elevation=1.0, target=(0, 0, 0), distance=1.2)

    def start(self, random: Streams) -> Terms:
        qpos = self.model.qpos0 + random.uniform(-0.1, 0.1, self.model.nq)
        qpos[:, -2:] = draw_point(random, -0.2, 0.2, lambda distance: distance < 0.2)
        return {"qpos": qpos, "qvel": self._slight_velocities(random, 2)}

    def observe(self, data: Data) -> Array:
        angles, miss = data.qpos[:, :2], self.offset(data, "fingertip", "target")
        return joined(
            np.cos(angles), np.sin(angles), data.qpos[:, 2:], data.qvel[:, :2], miss[:, :2]
        )

    def evaluate(self, before: Data, action: Floats, after: Data) -> Outcome:
        terms = {
            "reward_dist": -self.reward_dist_weight * self.distance(after, "fingertip", "target"),
            "reward_ctrl": -self.reward_control_weight * squares(action),
        }
        return Outcome(total(terms), False, terms)


@dataclass(kw_only=True)
class Pusher(Arm):
    xml_file: str = "pusher_v5.xml"
    reward_near_weight: float = 0.5
    reward_control_weight: float = 0.1

    def start(self, random: Streams) -> Terms:
        qpos = np.tile(self.model.qpos0, (len(random), 1))
        qpos[:, -4:-2] = draw_point(
            random, (-0.3, -0.2), (0, 0.2), lambda distance: distance > 0.17
        )
        qpos[:, -2:] = 0
        return {"qpos": qpos, "qvel": self._slight_velocities(random, 4)}

    def observe(self, data: Data) -> Array:
        places = [self.position_of(body, data) for body in ("tips_arm", "object", "goal")]
        return joined(data.qpos[:, :7], data.qvel[:, :7], *places)

    def evaluate(self, before: Data, action: Floats, after: Data) -> Outcome:
        terms = {
            "reward_dist": -self.reward_dist_weight * self.distance(after, "object", "goal"),
            "reward_ctrl": -self.reward_control_weight * squares(action),
            "reward_near": -self.reward_near_weight * self.distance(after, "object", "tips_arm"),
        }
        return Outcome(total(terms), False, terms)
