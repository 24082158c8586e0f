"""The humanoid's two tasks."""

import math
from dataclasses import dataclass

import numpy as np

from phalanx._arrays import Floats
from phalanx._task import Array, Data, Outcome
from phalanx.tasks._common import Jostled, Range, Terms, joined, squares, total, whereabouts
from phalanx.tasks._runners import Faller

FIELDS = (
    "qpos",
    "qvel",
    "cinert",
    "cvel",
    "qfrc_actuator",
    "cfrc_ext",
    "ten_length",
    "ten_velocity",
)


@dataclass(kw_only=True)
class Senses:
    """What a humanoid observes beyond its state."""

    include_cinert_in_observation: bool = True
    include_cvel_in_observation: bool = True
    include_qfrc_actuator_in_observation: bool = True
    include_cfrc_ext_in_observation: bool = True

    def senses(self, data: Data) -> list[Array]:
        parts = [
            (self.include_cinert_in_observation, data.cinert[:, 1:]),
            (self.include_cvel_in_observation, data.cvel[:, 1:]),
            (self.include_qfrc_actuator_in_observation, data.qfrc_actuator[:, 6:]),
            (self.include_cfrc_ext_in_observation, data.cfrc_ext[:, 1:]),
        ]
        return [part for is_included, part in parts if is_included]


def tendons(data: Data) -> Terms:
    return {"tendon_length": data.ten_length, "tendon_velocity": data.ten_velocity}


@dataclass(kw_only=True)
class Humanoid(Faller, Senses):
    xml_file: str = "humanoid.xml"
    forward_reward_weight: float = 1.25
    ctrl_cost_weight: float = 0.1
    reset_noise_scale: float = 1e-2
    healthy_reward: float = 5.0
    healthy_z_range: Range = (1.0, 2.0)
    contact_cost_weight: float = 5e-7
    contact_cost_range: Range = (-math.inf, 10.0)

    axes = "xy"
    fields = (*FIELDS, "subtree_com")

    def parts(self, data: Data) -> list[Array]:
        return super().parts(data) + self.senses(data)

    def place(self, data: Data) -> Array:
        return data.subtree_com[:, 0, :2]

    def costs(self, data: Data) -> Terms:
        return {
            "reward_contact": -np.clip(
                self.contact_cost_weight * squares(data.cfrc_ext), *self.contact_cost_range
            )
        }

    def reset_info(self, data: Data) -> Terms:
        return {**whereabouts(data), **tendons(data)}


@dataclass(kw_only=True)
class HumanoidStandup(Jostled, Senses):
    xml_file: str = "humanoidstandup.xml"
    uph_cost_weight: float = 1.0
    """Gymnasium takes this and does not use it."""
    ctrl_cost_weight: float = 0.1
    impact_cost_weight: float = 5e-7
    impact_cost_range: Range = (-math.inf, 10.0)
    reset_noise_scale: float = 1e-2
    exclude_current_positions_from_observation: bool = True

    fields = FIELDS

    def observe(self, data: Data) -> Array:
        return joined(
            data.qpos[:, 2 * self.exclude_current_positions_from_observation :],
            data.qvel,
            *self.senses(data),
        )

    def evaluate(self, before: Data, action: Floats, after: Data) -> Outcome:
        terms = {
            "reward_linup": after.qpos[:, 2] / self.model.timestep,
            "reward_quadctrl": -self.ctrl_cost_weight * squares(action),
            "reward_impact": -np.clip(
                self.impact_cost_weight * squares(after.cfrc_ext), *self.impact_cost_range
            ),
        }
        return Outcome(total(terms) + 1, False, {**self.reset_info(after), **terms})

    def reset_info(self, data: Data) -> Terms:
        x, y, z = data.qpos[:, :3].T
        return {
            "x_position": x,
            "y_position": y,
            "z_distance_from_origin": z - self.model.qpos0[2],
            **tendons(data),
        }
