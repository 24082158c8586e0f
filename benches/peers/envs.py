"""Gymnasium's tasks under random actions, through Python, against EnvPool."""

from collections.abc import Iterator
from importlib import import_module
from typing import Any

import gymnasium
import numpy as np

from peers import harness
from peers.report import Figure, Result

TASKS = ["Ant", "Humanoid", "HalfCheetah", "Hopper"]
ENVIRONMENTS = 1024

LEAD_IN_STEPS = 30
"""After these, episodes that end early no longer do so in step with each other."""


def compare(quick: bool) -> Iterator[Result]:
    harness.install("envpool==1.2.5", str(harness.ROOT / "bindings/python"))
    rounds, cores = 1 if quick else 5, harness.core_count()
    for task in TASKS:
        ours, theirs = step_rates(task, 1, rounds)
        ours_on_all, theirs_on_all = step_rates(task, cores, rounds)
        figures = [
            Figure("steps_per_second", "Our steps/s", "{:,.0f}", ours),
            Figure("peer_steps_per_second", "Peer steps/s", "{:,.0f}", theirs),
            Figure("ratio_on_all", "Ratio on all", "{:.1f}x", ours_on_all / theirs_on_all),
            Figure("steps_per_second_on_all", "Our steps/s on all", "{:,.0f}", ours_on_all),
        ]
        yield Result(task, "EnvPool 1.2.5", ours / theirs, figures)


def step_rates(task: str, threads: int, rounds: int) -> list[float]:
    """Environment steps a second for Phalanx and for EnvPool, which take the same actions in turn."""
    ours = gymnasium.make_vec(f"phalanx:phalanx/{task}-v5", ENVIRONMENTS, threads=threads)
    theirs = import_module("envpool").make_gymnasium(
        f"{task}-v5", num_envs=ENVIRONMENTS, num_threads=threads
    )
    ours.reset(seed=0)
    theirs.reset()
    ours.action_space.seed(0)
    actions = [ours.action_space.sample() for _ in range(LEAD_IN_STEPS // 3)]

    def play(envs: Any) -> float:
        return harness.seconds_for(lambda: [len(envs.step(action)) for action in actions])

    trials = [lambda: play(ours), lambda: play(theirs)]
    harness.best_of(LEAD_IN_STEPS // len(actions), trials)
    return list(ENVIRONMENTS * len(actions) / np.array(harness.best_of(rounds, trials)))
