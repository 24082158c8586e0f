"""A Stable-Baselines3 `VecEnv` whose worlds are one batch."""

from collections.abc import Iterable
from typing import Any, cast

import gymnasium
import numpy as np
from gymnasium.vector import AutoresetMode
from stable_baselines3.common import vec_env

from phalanx._envs import VectorEnv
from phalanx._render import Picture
from phalanx._task import Array, Task
from phalanx.tasks import TASKS

__all__ = ["VecEnv"]

Indices = int | Iterable[int] | None


class VecEnv(vec_env.VecEnv):  # type: ignore[misc, unused-ignore]
    """Stands in for `make_vec_env`. Wrap it in `VecMonitor` to log the episodes' returns."""

    def __init__(
        self,
        task: Task | str,
        n_envs: int = 1,
        seed: int | None = None,
        env_kwargs: dict[str, Any] | None = None,
        **settings: Any,
    ) -> None:
        """`task` is one of your own, an id such as "phalanx/Ant-v5", or a name such as "Ant"."""
        settings = {**(env_kwargs or {}), **settings, "autoreset_mode": AutoresetMode.SAME_STEP}
        if isinstance(task, str):
            spec = gymnasium.spec(f"phalanx/{task}-v5" if task in TASKS else task)
            if spec.vector_entry_point not in ("phalanx:VectorEnv", VectorEnv):
                raise ValueError(f"{task!r} is not one of Phalanx's environments")
            self.env = env = cast(VectorEnv, gymnasium.make_vec(spec, n_envs, **settings))
        else:
            self.env = env = VectorEnv(task, n_envs, **settings)
        super().__init__(n_envs, env.single_observation_space, env.single_action_space)
        if seed is not None:
            self.seed(seed)

    def reset(self) -> Array:
        observation, info = self.env.reset(seed=self._seeds)
        self.reset_infos = self._by_world(info)
        self._reset_seeds()
        return observation

    def step_async(self, actions: Array) -> None:
        self._actions = actions

    def step_wait(self) -> tuple[Array, Array, Array, list[dict[str, Any]]]:
        observation, reward, terminated, truncated, info = self.env.step(self._actions)
        last, final = info.pop("final_obs", []), self._by_world(info.pop("final_info", {}))
        infos, ended = self._by_world(info), terminated | truncated
        for world in np.flatnonzero(ended):
            self.reset_infos[world] = infos[world]
            infos[world] = final[world] | {"terminal_observation": last[world]}
        for own, is_cut in zip(infos, (truncated & ~terminated).tolist(), strict=True):
            own["TimeLimit.truncated"] = is_cut
        return observation, reward.astype(np.float32), ended, infos

    def get_images(self) -> list[Picture | None]:
        return list(self.env.render() or [None] * self.num_envs)

    def close(self) -> None:
        self.env.close()

    def get_attr(self, attr_name: str, indices: Indices = None) -> list[Any]:
        """The worlds share one environment, and so its attributes."""
        return [getattr(self.env, attr_name) for _ in self._get_indices(indices)]

    def set_attr(self, attr_name: str, value: Any, indices: Indices = None) -> None:
        self._require_all(indices)
        setattr(self.env, attr_name, value)

    def env_method(
        self, method_name: str, *method_args: Any, indices: Indices = None, **method_kwargs: Any
    ) -> list[Any]:
        self._require_all(indices)
        return [getattr(self.env, method_name)(*method_args, **method_kwargs)] * int(self.num_envs)

    def env_is_wrapped(self, wrapper_class: type, indices: Indices = None) -> list[bool]:
        return [False for _ in self._get_indices(indices)]

    def _require_all(self, indices: Indices) -> None:
        if set(self._get_indices(indices)) != set(range(self.num_envs)):
            raise ValueError(
                "the worlds share one environment, so this cannot be done to only some"
            )

    def _by_world(self, info: dict[str, Any]) -> list[dict[str, Any]]:
        infos: list[dict[str, Any]] = [{} for _ in range(self.num_envs)]
        for key in (key for key in info if not key.startswith("_")):
            values = info[key].tolist() if info[key].ndim == 1 else info[key]
            for world in np.flatnonzero(info[f"_{key}"]).tolist():
                infos[world][key] = values[world]
        return infos
