"""Playing a policy in a vector environment."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from phalanx._arrays import Floats, Mask, floats, whole
from phalanx._envs import VectorEnv
from phalanx._pickles import Versioned

Policy = Callable[[NDArray[np.float64], range, int], ArrayLike]
"""Gives actions for observations. It is also told which worlds they are of, and how many steps
those have taken, from which it can seed any noise."""


class Trajectories(NamedTuple):
    """Each is (steps, worlds, ...), and `observations` has one more step, at its end."""

    observations: NDArray[np.float64]
    actions: Floats
    rewards: NDArray[np.float64]
    terminated: Mask
    truncated: Mask


class Collector(Versioned):
    """An environment that goes on from one rollout to the next."""

    def __init__(self, env: VectorEnv, *, seed: int, first_world: int = 0) -> None:
        """`first_world` is where its worlds start in a larger set, all of which share the seed."""
        self.env, self.worlds, self.steps = env, range(first_world, first_world + env.num_envs), 0
        self.observation, _ = env.reset(seed=seed + first_world)

    def rollout(self, policy: Policy, steps: int) -> Trajectories:
        """Play so many steps in every world."""
        observations, others = [self.observation], []
        for _ in range(whole("steps", steps, 1)):
            action = floats(
                "the action", policy(self.observation.copy(), self.worlds, self.steps)
            ).copy()
            self.observation, reward, terminated, truncated, _ = self.env.step(action)
            self.steps += 1
            observations.append(self.observation)
            others.append((action, reward, terminated, truncated))
        return Trajectories(np.stack(observations), *map(np.stack, zip(*others, strict=True)))
