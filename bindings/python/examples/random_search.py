"""Train a linear policy by augmented random search, then score it here and in MuJoCo.

    pip install matplotlib tqdm "gymnasium[mujoco]"
    python random_search.py HalfCheetah

The method is that of Mania, Guy and Recht (2018). Each world of a batch tries one perturbation.
"""

import argparse
import time
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, Self

import gymnasium
import numpy as np
from matplotlib.figure import Figure
from numpy.typing import NDArray
from tqdm import tqdm

import phalanx

Array = NDArray[np.float64]
Envs = gymnasium.vector.VectorEnv[Any, Any, Any]

EPISODE_STEPS = 1000
JUDGED_EPISODES = 64
ROUNDS_BETWEEN_JUDGING = 10


@dataclass(frozen=True)
class Recipe:
    goal: float
    """The search ends once nine episodes in ten have this return."""
    directions: int
    elite: int
    noise: float
    rate: float
    steps: int = EPISODE_STEPS
    """Of a trial. A gait shows in fewer than a whole episode's."""
    alive_bonus: float = 0.0
    """Taken off each step of a trial, or standing still would be hard to beat."""
    inputs: int | None = None
    """How many of the observations the policy looks at."""
    patience: int = 60
    """Rounds with no better policy, after which the search starts again."""


RECIPES = {
    "HalfCheetah": Recipe(goal=3500, directions=64, elite=16, noise=0.03, rate=0.02, steps=300),
    "Hopper": Recipe(goal=2500, directions=64, elite=24, noise=0.025, rate=0.02, alive_bonus=1),
    "Ant": Recipe(
        goal=2500,
        directions=64,
        elite=24,
        noise=0.025,
        rate=0.015,
        steps=200,
        alive_bonus=1,
        inputs=27,
    ),
}


@dataclass(frozen=True)
class Policy:
    weights: Array
    """(inputs, actions), or one such matrix for each world."""
    mean: Array
    deviation: Array

    @classmethod
    def idle(cls, inputs: int, actions: int) -> Self:
        return cls(np.zeros((inputs, actions)), np.zeros(inputs), np.ones(inputs))

    def __call__(self, observations: Array) -> Array:
        inputs = (observations[:, np.newaxis, : len(self.mean)] - self.mean) / self.deviation
        return np.asarray((inputs @ self.weights)[:, 0].clip(-1, 1))


def play(envs: Envs, policy: Policy, seeds: list[int], steps: int) -> tuple[Array, Array, Array]:
    """Each world's return and length in its first episode, and some of what was observed in those."""
    observations, _ = envs.reset(seed=list(seeds))  # type: ignore[arg-type]
    returns, lengths = np.zeros((2, envs.num_envs))
    is_alive, seen = np.ones(envs.num_envs, bool), []
    for step in range(steps):
        if step % 5 == 0:
            seen.append(observations[is_alive, : len(policy.mean)])
        observations, rewards, terminated, truncated, _ = envs.step(policy(observations))
        returns += rewards * is_alive
        lengths += is_alive
        is_alive &= ~(terminated | truncated)
        if not is_alive.any():
            break
    return returns, lengths, np.concatenate(seen)


class Search:
    """One run from a policy that does nothing."""

    def __init__(self, envs: Envs, recipe: Recipe, random: np.random.Generator) -> None:
        self.envs, self.recipe, self.random = envs, recipe, random
        assert envs.single_observation_space.shape and envs.single_action_space.shape
        inputs = recipe.inputs or envs.single_observation_space.shape[0]
        self.policy = Policy.idle(inputs, envs.single_action_space.shape[0])
        self.moments = np.zeros((3, inputs))
        """The count, the sum and the sum of squares of all that has been seen."""

    def improve(self) -> None:
        recipe, weights = self.recipe, self.policy.weights
        directions = self.random.standard_normal((recipe.directions, *weights.shape))
        trials = replace(
            self.policy, weights=weights + recipe.noise * np.concatenate([directions, -directions])
        )
        # A direction and its opposite start alike, so that only the direction tells them apart.
        seeds = self.random.integers(2**31, size=recipe.directions).tolist() * 2
        returns, lengths, seen = play(self.envs, trials, seeds, recipe.steps)

        pairs = (returns - recipe.alive_bonus * lengths).reshape(2, -1)
        elite = np.argsort(-pairs.max(axis=0))[: recipe.elite]
        gains = (pairs[0, elite] - pairs[1, elite]) / (pairs[:, elite].std() + 1e-9)
        weights = weights + recipe.rate / recipe.elite * np.tensordot(gains, directions[elite], 1)
        self.moments += [(seen**power).sum(axis=0) for power in range(3)]
        mean, square = self.moments[1:] / self.moments[0]
        self.policy = Policy(weights, mean, np.sqrt(np.maximum(square - mean**2, 1e-6)))


def train(task: str, seconds: float, seed: int) -> tuple[Policy, list[tuple[float, float]]]:
    """The best policy of all the runs, and the time and the median return of each that was judged."""
    recipe, random, start = RECIPES[task], np.random.default_rng(seed), time.monotonic()
    envs, judges = (
        phalanx.VectorEnv(task, count) for count in (2 * recipe.directions, JUDGED_EPISODES)
    )
    search, best_of_run, stale_rounds = Search(envs, recipe, random), -np.inf, 0
    best, best_score, curve = search.policy, -np.inf, []
    with tqdm(
        total=seconds, bar_format="{bar} {n:.0f}/{total:.0f} s{postfix}", disable=None
    ) as bar:
        while best_score < recipe.goal and bar.n < seconds and time.monotonic() - start < seconds:
            for _ in range(ROUNDS_BETWEEN_JUDGING):
                search.improve()
            seeds = random.integers(2**31, size=JUDGED_EPISODES).tolist()
            returns, *_ = play(judges, search.policy, seeds, EPISODE_STEPS)
            # A gait that often trips has a median that is a matter of luck.
            score = float(np.percentile(returns, 10))
            curve.append((time.monotonic() - start, float(np.median(returns))))
            if score > best_score:
                best, best_score = search.policy, score
            stale_rounds = (
                0 if returns.mean() > 1.02 * best_of_run else stale_rounds + ROUNDS_BETWEEN_JUDGING
            )
            best_of_run = max(best_of_run, returns.mean())
            if stale_rounds >= recipe.patience:
                search, best_of_run, stale_rounds = Search(envs, recipe, random), -np.inf, 0
            bar.set_postfix_str(f"median return {curve[-1][1]:.0f}", refresh=False)
            bar.update(min(curve[-1][0], seconds) - bar.n)
    return best, curve


def draw(task: str, curve: list[tuple[float, float]], path: Path) -> None:
    figure = Figure(figsize=(6, 3.5), layout="constrained")
    axes = figure.subplots()
    axes.plot(*zip(*curve, strict=True), marker=".")
    axes.set(title=f"{task}-v5", xlabel="Seconds of training", ylabel="Median return")
    axes.grid(alpha=0.3)
    figure.savefig(path, dpi=120)


def main() -> None:
    parser = argparse.ArgumentParser(description="Train a linear policy, and score it in MuJoCo.")
    parser.add_argument("task", choices=RECIPES)
    parser.add_argument(
        "--seconds", type=float, default=270, help="start no more rounds after so long"
    )
    parser.add_argument("--episodes", type=int, default=100, help="to score the policy on")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--folder", type=Path, default=Path(), help="for TASK.npz and TASK.png")
    arguments = parser.parse_args()
    if arguments.seconds <= 0 or arguments.episodes < 1:
        parser.error("--seconds and --episodes must be positive")
    task, folder = arguments.task, arguments.folder
    folder.mkdir(parents=True, exist_ok=True)

    policy, curve = train(task, arguments.seconds, arguments.seed)
    np.savez(folder / f"{task}.npz", **vars(policy))
    draw(task, curve, folder / f"{task}.png")
    print(f"Trained for {curve[-1][0]:.0f} s.")
    for engine, prefix in ("Phalanx", "phalanx/"), ("MuJoCo", ""):
        envs = gymnasium.make_vec(f"{prefix}{task}-v5", arguments.episodes)
        returns, *_ = play(envs, policy, list(range(arguments.episodes)), EPISODE_STEPS)
        print(f"{engine}: median {np.median(returns):.0f}, mean {returns.mean():.0f}")


if __name__ == "__main__":
    main()
