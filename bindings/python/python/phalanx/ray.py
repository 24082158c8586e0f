"""A vector environment in shards, each on a Ray actor with the policy beside it."""

import io
import pickle
import warnings
from collections.abc import Callable
from itertools import pairwise
from typing import Any, Self

import numpy as np
import ray
from ray import cloudpickle

from phalanx._arrays import whole
from phalanx._collect import Collector, Policy, Trajectories
from phalanx._envs import VectorEnv
from phalanx._model import Model

__all__ = ["ShardedCollector"]


class ShardedCollector:
    """Gives the rollouts of one `Collector` of all the worlds, bit for bit, from several actors.

    That holds if a world's action does not depend on which others it is computed with. The driver
    keeps each shard's state as of its last rollout, so an actor that dies is restarted and plays
    that rollout again.
    """

    def __init__(
        self,
        make_env: Callable[[int], VectorEnv],
        worlds: int,
        *,
        shards: int,
        seed: int,
        restarts: int = 3,
        **options: Any,
    ) -> None:
        """`make_env` makes an environment of so many worlds. `options` are Ray's for each actor."""
        if whole("shards", shards, 1) > worlds:
            raise ValueError(f"there are {shards} shards for only {worlds} worlds")
        options = {"num_cpus": 1, "max_restarts": -1, "max_task_retries": restarts} | options
        remote = ray.remote(_Shard).options(**options)
        edges = [worlds * shard // shards for shard in range(shards + 1)]
        self.actors: list[Any] = [
            remote.remote(make_env, range(*span), seed) for span in pairwise(edges)
        ]
        # Not an error, since a cluster can grow to meet the demand.
        needed, cores = shards * options["num_cpus"], ray.cluster_resources().get("CPU", 0)
        if needed > cores:
            warnings.warn(
                f"{shards} shards ask for {needed:g} cores, and the cluster has {cores:g}: "
                "a rollout will wait until it has them all",
                stacklevel=2,
            )
        self._steps = 0
        self._states: list[bytes | None] = [None] * shards

    def rollout(self, policy: Policy, steps: int) -> Trajectories:
        """Play so many steps in every world. If this raises, no world has moved."""
        if not self.actors:
            raise ValueError("the collector is closed")
        shared, steps = ray.put(policy), whole("steps", steps, 1)
        calls = [
            actor.rollout.remote(shared, steps, self._steps, state)
            for actor, state in zip(self.actors, self._states, strict=True)
        ]
        parts, states = zip(*ray.get(calls), strict=True)
        self._steps, self._states = self._steps + steps, list(states)
        return Trajectories(
            *(np.concatenate(arrays, axis=1) for arrays in zip(*parts, strict=True))
        )

    def close(self) -> None:
        """End the actors."""
        while self.actors:
            ray.kill(self.actors.pop())

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_exception: object) -> None:
        self.close()


class _Shard:
    def __init__(self, make_env: Callable[[int], VectorEnv], worlds: range, seed: int) -> None:
        self.collector = Collector(make_env(len(worlds)), seed=seed, first_world=worlds.start)
        self.model = self.collector.env.model
        self.first_state = self.save()
        self.steps: int | None = 0

    def rollout(
        self, policy: Policy, steps: int, start: int, state: bytes | None
    ) -> tuple[Trajectories, bytes]:
        """`state` is the one after `start` steps. It is needed only after a fault."""
        if self.steps != start:
            self.load(state or self.first_state)
        self.steps = None
        trajectories = self.collector.rollout(policy, steps)
        self.steps = start + steps
        return trajectories, self.save()

    def save(self) -> bytes:
        """The model is left out, since its meshes can be most of the bytes."""
        model, file = self.model, io.BytesIO()

        class Saver(cloudpickle.CloudPickler):
            def persistent_id(self, value: object) -> str | None:
                return "model" if value is model else None

        Saver(file).dump(self.collector)  # type: ignore[no-untyped-call]
        return file.getvalue()

    def load(self, state: bytes) -> None:
        model = self.model

        class Loader(pickle.Unpickler):
            def persistent_load(self, _name: str) -> Model:
                return model

        self.collector = Loader(io.BytesIO(state)).load()
