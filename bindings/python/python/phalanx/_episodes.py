"""A task that is under way in a batch. Both kinds of environment are built on this."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from gymnasium.spaces import Box
from numpy.typing import ArrayLike, NDArray

from phalanx._arrays import Mask, shaped, whole
from phalanx._batch import Batch
from phalanx._task import Array, Data, Streams, Task

Info = dict[str, Array]


class Episodes:
    def __init__(self, task: Task, worlds: int, threads: int | None) -> None:
        whole("frame_skip", task.frame_skip, 1)
        self.task, self.batch = task, Batch(task.model, worlds, threads=threads)
        self.batch.reset(keyframe=task.keyframe)
        self.data = Data(self.batch, self.batch.read(task.fields))
        self.batch._moved[:] = False
        self._diverged = np.zeros(worlds, bool)
        low, high = (np.asarray(bound, np.float32) for bound in task.action_bounds())
        self.action_space = Box(low, high, dtype=np.float32)
        self.observation_space = Box(-np.inf, np.inf, self.observe().shape[1:], np.float64)

    def reset(self, mask: Mask, random: Streams) -> Info:
        """Start new episodes where `mask` is true. The info means something only there."""
        values = self.task.start(random)
        with self.batch._all_or_nothing(mask):
            self.batch.reset(mask, keyframe=self.task.keyframe)
            for field, rows in values.items():
                self.batch.set(field, rows, mask)
        self._refresh()
        return self._own(self.task.reset_info(self.data))

    def _refresh(self) -> None:
        """Read the fields again in the worlds whose state has been set, by a reset or by the user."""
        fields, zeroed, mask = self.data._fields, self.task.zero_at_reset, self.batch._moved
        if not mask.any():
            return
        self.batch._read_into(
            {name: array for name, array in fields.items() if name not in zeroed}, mask
        )
        for name in fields.keys() & zeroed:
            fields[name][mask] = 0
        self._diverged[mask] = False
        mask[:] = False

    def step(self, actions: ArrayLike) -> tuple[NDArray[np.float64], Mask, Info]:
        task, worlds, before = self.task, self.batch.worlds, self.data
        action = shaped("the action", actions, (worlds, *self.action_space.shape))
        if not np.isfinite(action).all():
            raise ValueError(
                f"the action of world {np.argwhere(~np.isfinite(action))[0, 0]} is not finite"
            )
        self._refresh()
        control = np.asarray(task.control(action))[:, np.newaxis]
        record = self.batch.rollout(
            control, task.fields, hold=task.frame_skip, lagging=task.lagging
        )
        self.data = Data(self.batch, {name: array[:, 0] for name, array in record.items()})
        self.batch._moved[:] = False

        # A world that has diverged ends its episode where it last was, or NaN would reach a learner.
        self._diverged = diverged = self.batch.diverged()
        if has_diverged := diverged.any():
            for name, array in self.data._fields.items():
                array[diverged] = before._fields[name][diverged]
        reward, terminated, info = task.evaluate(before, action, self.data)
        for name, value in ("the reward", reward), ("terminated", terminated):
            if np.shape(value) not in ((), (worlds,)):
                raise ValueError(f"{name} has shape {np.shape(value)}, but must have ({worlds},)")
        if has_diverged:
            reward, info = np.where(diverged, 0, reward), {**info, "diverged": diverged}
        return (
            np.full(worlds, reward, np.float64),
            diverged | np.asarray(terminated, bool),
            self._own(info),
        )

    def observe(self) -> NDArray[np.float64]:
        # A copy, since the task may have given something that it goes on to change.
        observation = np.array(self.task.observe(self.data), np.float64)
        if observation.shape[:1] != (self.batch.worlds,):
            raise ValueError(
                f"the observation has shape {observation.shape}, but must have a row for each "
                f"of {self.batch.worlds} worlds"
            )
        self._mend(observation)
        return observation

    def _own(self, info: Mapping[str, Any]) -> Info:
        """Copies that later steps leave alone, in float64 as Gymnasium's are."""
        own: Info = {}
        for key, value in info.items():
            array = np.asarray(value)
            dtype = np.float64 if array.dtype.kind == "f" else None
            own[key] = np.full((self.batch.worlds, *array.shape[1:]), array, dtype)
        self._mend(*own.values())
        return own

    def _mend(self, *arrays: Array) -> None:
        """Zero the NaN that a task has read from a diverged world of the batch itself."""
        for array in arrays if self._diverged.any() else ():
            array[self._diverged] = np.nan_to_num(array[self._diverged], posinf=0, neginf=0)
