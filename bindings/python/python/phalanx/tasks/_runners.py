"""The tasks of going along x."""

import math
from dataclasses import dataclass
from typing import ClassVar

import numpy as np

from phalanx._arrays import Floats
from phalanx._render import Camera
from phalanx._task import Array, Data, Outcome
from phalanx.tasks._common import Jostled, Range, Terms, inside, joined, squares, total, whereabouts


@dataclass(kw_only=True)
class Runner(Jostled):
    forward_reward_weight: float = 1.0
    ctrl_cost_weight: float
    exclude_current_positions_from_observation: bool = True

    axes: ClassVar[str] = "x"
    """Those along the ground."""

    def observe(self, data: Data) -> Array:
        return joined(*self.parts(data))

    def parts(self, data: Data) -> list[Array]:
        return [
            data.qpos[:, len(self.axes) * self.exclude_current_positions_from_observation :],
            data.qvel,
        ]

    def place(self, data: Data) -> Array:
        """Its velocity is measured by this."""
        return data.qpos[:, : len(self.axes)]

    def other_terms(self, data: Data) -> tuple[Terms, Array | bool]:
        """The rest of the reward, and whether the episode has ended."""
        return {}, False

    def evaluate(self, before: Data, action: Floats, after: Data) -> Outcome:
        velocity = (self.place(after) - self.place(before)).T / self.dt
        others, terminated = self.other_terms(after)
        terms = {
            "reward_forward": self.forward_reward_weight * velocity[0],
            "reward_ctrl": -self.ctrl_cost_weight * squares(action),
            **others,
        }
        velocities = {
            f"{axis}_velocity": along for axis, along in zip(self.axes, velocity, strict=True)
        }
        return Outcome(total(terms), terminated, {**self.reset_info(after), **velocities, **terms})

    def reset_info(self, data: Data) -> Terms:
        return whereabouts(data) if "y" in self.axes else {"x_position": data.qpos[:, 0]}


@dataclass(kw_only=True)
class Faller(Runner):
    """A runner that is rewarded for staying up."""

    healthy_reward: float = 1.0
    terminate_when_unhealthy: bool = True
    healthy_z_range: Range

    def is_healthy(self, data: Data) -> Array:
        return inside(data.qpos[:, len(self.axes)], self.healthy_z_range)

    def costs(self, data: Data) -> Terms:
        return {}

    def other_terms(self, data: Data) -> tuple[Terms, Array]:
        healthy = self.is_healthy(data)
        terms = {"reward_survive": healthy * float(self.healthy_reward), **self.costs(data)}
        return terms, ~healthy & bool(self.terminate_when_unhealthy)


@dataclass(kw_only=True)
class HalfCheetah(Runner):
    xml_file: str = "half_cheetah.xml"
    ctrl_cost_weight: float = 0.1
    reset_noise_scale: float = 0.1

    _has_normal_velocities = True


@dataclass(kw_only=True)
class Swimmer(Runner):
    xml_file: str = "swimmer.xml"
    frame_skip: int = 4
    ctrl_cost_weight: float = 1e-4
    reset_noise_scale: float = 0.1

    axes = "xy"
    camera = Camera(elevation=0.9)


@dataclass(kw_only=True)
class Walker2d(Faller):
    xml_file: str = "walker2d_v5.xml"
    frame_skip: int = 4
    ctrl_cost_weight: float = 1e-3
    reset_noise_scale: float = 5e-3
    healthy_z_range: Range = (0.8, 2.0)
    healthy_angle_range: Range = (-1.0, 1.0)

    def parts(self, data: Data) -> list[Array]:
        return [super().parts(data)[0], data.qvel.clip(-10, 10)]

    def is_healthy(self, data: Data) -> Array:
        return np.asarray(
            super().is_healthy(data) & inside(data.qpos[:, 2], self.healthy_angle_range)
        )

    def reset_info(self, data: Data) -> Terms:
        return {
            **super().reset_info(data),
            "z_distance_from_origin": data.qpos[:, 1] - self.model.qpos0[1],
        }


@dataclass(kw_only=True)
class Hopper(Walker2d):
    xml_file: str = "hopper.xml"
    healthy_z_range: Range = (0.7, math.inf)
    healthy_angle_range: Range = (-0.2, 0.2)
    healthy_state_range: Range = (-100.0, 100.0)

    def is_healthy(self, data: Data) -> Array:
        state = np.concatenate([data.qpos[:, 2:].T, data.qvel.T])
        return np.asarray(
            super().is_healthy(data) & inside(state, self.healthy_state_range).all(axis=0)
        )


@dataclass(kw_only=True)
class Ant(Faller):
    xml_file: str = "ant.xml"
    ctrl_cost_weight: float = 0.5
    reset_noise_scale: float = 0.1
    healthy_z_range: Range = (0.2, 1.0)
    contact_cost_weight: float = 5e-4
    contact_force_range: Range = (-1.0, 1.0)
    main_body: int | str = 1
    include_cfrc_ext_in_observation: bool = True

    axes = "xy"
    _has_normal_velocities = True
    fields = ("qpos", "qvel", "xpos", "cfrc_ext")

    def __post_init__(self) -> None:
        super().__post_init__()
        self.model.index("body", self.main_body)

    def parts(self, data: Data) -> list[Array]:
        forces = data.cfrc_ext[:, 1:].clip(*self.contact_force_range)
        return super().parts(data) + [forces] * self.include_cfrc_ext_in_observation

    def place(self, data: Data) -> Array:
        return self.position_of(self.main_body, data)[:, :2]

    def is_healthy(self, data: Data) -> Array:
        low, high = self.healthy_z_range
        return (low <= data.qpos[:, 2]) & (data.qpos[:, 2] <= high)

    def costs(self, data: Data) -> Terms:
        return {
            "reward_contact": -self.contact_cost_weight
            * squares(data.cfrc_ext.clip(*self.contact_force_range))
        }
