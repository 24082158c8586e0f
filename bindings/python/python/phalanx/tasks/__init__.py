"""Gymnasium's eleven MuJoCo tasks, version 5, on the installed Gymnasium's model files.

As there, derived fields come from the last evaluation of the dynamics, and not from the new state.
"""

import gymnasium

from phalanx._task import Task
from phalanx.tasks._arms import Pusher, Reacher
from phalanx.tasks._humanoids import Humanoid, HumanoidStandup
from phalanx.tasks._pendulums import InvertedDoublePendulum, InvertedPendulum
from phalanx.tasks._runners import Ant, HalfCheetah, Hopper, Swimmer, Walker2d

__all__ = [
    "Ant",
    "HalfCheetah",
    "Hopper",
    "Humanoid",
    "HumanoidStandup",
    "InvertedDoublePendulum",
    "InvertedPendulum",
    "Pusher",
    "Reacher",
    "Swimmer",
    "Walker2d",
]

TASKS: dict[str, type[Task]] = {name: globals()[name] for name in __all__}


def register() -> None:
    """Register each with the time limit and the threshold that Gymnasium's own has."""
    for name in TASKS:
        theirs = gymnasium.spec(f"{name}-v5")
        gymnasium.register(
            f"phalanx/{name}-v5",
            entry_point="phalanx:Env",
            vector_entry_point="phalanx:VectorEnv",
            max_episode_steps=theirs.max_episode_steps,
            reward_threshold=theirs.reward_threshold,
            kwargs={"task": name},
        )
