"""Gymnasium's two interfaces, for any task."""

import math
from collections.abc import Iterable, Sequence
from typing import Any

import gymnasium
import numpy as np
from gymnasium.error import ResetNeeded
from gymnasium.utils import seeding
from gymnasium.vector import AutoresetMode
from gymnasium.vector.utils import batch_space
from numpy.typing import ArrayLike, NDArray

from phalanx._arrays import Mask, shaped, whole
from phalanx._episodes import Episodes, Info
from phalanx._pickles import Versioned
from phalanx._render import Picture, Renderer, configured
from phalanx._task import Array, Streams, Task
from phalanx.tasks import TASKS

Observation = NDArray[np.float64]

UNUSED_SETTINGS = ("camera_id", "camera_name", "max_geom", "visual_options")
"""Gymnasium's tasks take these. They change only MuJoCo's pictures."""


class _Simulated(Versioned):
    """What the two kinds of environment share."""

    metadata: dict[str, Any] = {"render_modes": ["rgb_array"]}  # noqa: RUF012

    def _simulate(
        self, task: Task | str, worlds: int, threads: int | None, settings: dict[str, Any]
    ) -> None:
        self.render_mode: str | None = settings.pop("render_mode", None)
        if self.render_mode not in (None, "rgb_array"):
            raise ValueError(f"render_mode must be 'rgb_array' or None, not {self.render_mode!r}")
        size = [settings.pop(side, 480) for side in ("width", "height")]
        aim = settings.pop("default_camera_config", None) or {}
        settings = {key: value for key, value in settings.items() if key not in UNUSED_SETTINGS}
        if isinstance(task, str):
            if task not in TASKS:
                hint = ". An id goes to gymnasium.make or make_vec" if "/" in task else ""
                raise ValueError(f"no task is named {task!r}; they are {', '.join(TASKS)}{hint}")
            task = TASKS[task](**settings)
        elif settings:
            raise TypeError(f"unexpected keyword arguments: {', '.join(settings)}")
        self._episodes = Episodes(task, worlds, threads)
        self.task, self.model, self.batch = task, task.model, self._episodes.batch
        self.renderer = Renderer(size[0], size[1], configured(task.camera, aim))
        self.metadata = self.metadata | {"render_fps": round(1 / task.dt)}

    def _is_drawn(self) -> bool:
        if self.render_mode is None:
            gymnasium.logger.warn("render gives nothing unless render_mode is 'rgb_array'")
        return self.render_mode is not None

    @property
    def dt(self) -> float:
        """The seconds in one step."""
        return self.task.dt

    @property
    def frame_skip(self) -> int:
        """The physics steps for which an action is held."""
        return self.task.frame_skip

    def set_state(self, qpos: ArrayLike, qvel: ArrayLike) -> None:
        """Go on from this state, or with rows, have each world go on from its own."""
        with self.batch._all_or_nothing(self.batch._all):
            self.batch.set("qpos", qpos)
            self.batch.set("qvel", qvel)


class Env(_Simulated, gymnasium.Env[Observation, Array]):
    """One world of a task, or of one of Gymnasium's by its name."""

    def __init__(self, task: Task | str, **settings: Any) -> None:
        self._simulate(task, 1, 1, settings)
        self.action_space = self._episodes.action_space
        self.observation_space = self._episodes.observation_space

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Observation, dict[str, Any]]:
        super().reset(seed=seed)
        info = self._episodes.reset(np.ones(1, bool), Streams([self.np_random]))
        return self._episodes.observe()[0], {key: value[0] for key, value in info.items()}

    def step(self, action: ArrayLike) -> tuple[Observation, float, bool, bool, dict[str, Any]]:
        own = shaped("the action", action, self._episodes.action_space.shape)
        reward, terminated, info = self._episodes.step(own[np.newaxis])
        first = {key: value[0] for key, value in info.items()}
        return self._episodes.observe()[0], float(reward[0]), bool(terminated[0]), False, first

    def render(self) -> Picture | None:
        return self.renderer.draw(self.batch) if self._is_drawn() else None

    def close(self) -> None:
        self.renderer.close()


class VectorEnv(_Simulated, gymnasium.vector.VectorEnv[Observation, Array, Array]):
    """Many worlds of a task in one batch. World i plays as a single one with the seed `seed + i`."""

    def __init__(
        self,
        task: Task | str,
        num_envs: int,
        *,
        max_episode_steps: int | None = None,
        autoreset_mode: AutoresetMode | str = AutoresetMode.NEXT_STEP,
        threads: int | None = None,
        **settings: Any,
    ) -> None:
        self._simulate(task, whole("num_envs", num_envs, 1), threads, settings)
        self.num_envs, self.autoreset_mode = num_envs, AutoresetMode(autoreset_mode)
        self.metadata["autoreset_mode"] = self.autoreset_mode
        self.max_episode_steps = (
            None
            if max_episode_steps in (None, -1)
            else whole("max_episode_steps", max_episode_steps or 0, 1)
        )
        self.single_action_space = self._episodes.action_space
        self.single_observation_space = self._episodes.observation_space
        self.action_space = batch_space(self.single_action_space, num_envs)
        self.observation_space = batch_space(self.single_observation_space, num_envs)
        seeded = [seeding.np_random() for _ in range(num_envs)]
        self._generators, self._seeds = map(list, zip(*seeded, strict=True))
        self._has_started = False
        self._ages = np.zeros(num_envs, np.int64)
        self._has_ended = np.zeros(num_envs, bool)

    def reset(
        self,
        *,
        seed: int | Sequence[int | None] | None = None,
        options: dict[str, Any] | None = None,
    ) -> tuple[Observation, dict[str, Any]]:
        """`seed` may list one for each world, and `options["reset_mask"]` may pick the worlds."""
        mask = np.asarray((options or {}).get("reset_mask", np.ones(self.num_envs, bool)))
        if mask.dtype != bool or mask.shape != (self.num_envs,):
            raise ValueError(f"reset_mask must be {self.num_envs} booleans")
        self._seed(seed, mask)
        info = _masked(self._restart(mask), mask)
        self._has_started = True
        return self._episodes.observe(), info

    def step(
        self, actions: ArrayLike
    ) -> tuple[Observation, NDArray[np.float64], Mask, Mask, dict[str, Any]]:
        if not self._has_started:
            raise ResetNeeded("call reset before step")
        if self.autoreset_mode == AutoresetMode.DISABLED and self._has_ended.any():
            raise ResetNeeded(
                f"the episode of world {self._has_ended.argmax()} has ended; reset it first"
            )
        reward, terminated, stepped = self._episodes.step(actions)
        self._ages += 1
        truncated = self._ages >= (self.max_episode_steps or np.inf)

        restarts, final = self._has_ended.copy(), {}
        reward[restarts], terminated[restarts], truncated[restarts] = 0, False, False
        self._has_ended = terminated | truncated
        if self.autoreset_mode == AutoresetMode.SAME_STEP:
            restarts = self._has_ended.copy()
            final = self._final(stepped, restarts) if restarts.any() else {}
        info = _masked(stepped, ~restarts)
        if restarts.any():
            _merge(info, self._restart(restarts), restarts)
        return self._episodes.observe(), reward, terminated, truncated, info | final

    def render(self) -> tuple[Picture, ...] | None:
        """A picture of each world. For many in one, call `renderer.draw(batch)`."""
        return self.renderer.draw_each(self.batch) if self._is_drawn() else None

    def close_extras(self, **_: Any) -> None:
        self.renderer.close()

    @property  # type: ignore[misc]
    def np_random(self) -> tuple[np.random.Generator, ...]:  # type: ignore[override]
        """Each world's generator."""
        return tuple(self._generators)

    @property
    def np_random_seed(self) -> tuple[int, ...]:  # type: ignore[override]
        """The seed of each world's generator."""
        return tuple(self._seeds)

    def _seed(self, seed: int | Sequence[int | None] | None, mask: Mask) -> None:
        if seed is None:
            return
        if not isinstance(seed, Iterable):
            first = whole("seed", seed, most=math.inf)
            seed = range(first, first + self.num_envs)
        seeds = [one if one is None else whole("seed", one, most=math.inf) for one in seed]
        if len(seeds) != self.num_envs:
            raise ValueError(f"there are {len(seeds)} seeds for {self.num_envs} worlds")
        for world in np.flatnonzero(mask).tolist():
            if seeds[world] is not None:
                self._generators[world], self._seeds[world] = seeding.np_random(seeds[world])

    def _restart(self, mask: Mask) -> Info:
        info = self._episodes.reset(mask, Streams(self._generators).where(mask))
        self._ages[mask], self._has_ended[mask] = 0, False
        return info

    def _final(self, info: Info, mask: Mask) -> dict[str, Any]:
        observations = np.full(self.num_envs, None, object)
        for world, row in zip(np.flatnonzero(mask), self._episodes.observe()[mask], strict=True):
            observations[world] = row
        return {
            "final_obs": observations,
            "_final_obs": mask.copy(),
            "final_info": _masked(info, mask),
            "_final_info": mask.copy(),
        }


def _masked(info: Info, mask: Mask) -> dict[str, Any]:
    """Gymnasium's form: each array is zero outside the mask, which stands under "_" and its key."""
    out: dict[str, Any] = {}
    others = np.flatnonzero(~mask)
    for key, array in info.items() if len(others) < len(mask) else ():
        out[key], out[f"_{key}"] = array.copy(), mask.copy()
        out[key][others] = 0
    return out


def _merge(into: dict[str, Any], info: Info, mask: Mask) -> None:
    for key, array in info.items():
        into.setdefault(key, np.zeros_like(array))[mask] = array[mask]
        into.setdefault(f"_{key}", np.zeros_like(mask))[mask] = True
