"""What makes an environment of a model: how episodes start, what is seen, and what is rewarded."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from phalanx._arrays import Floats
from phalanx._batch import Batch
from phalanx._model import Model
from phalanx._render import Camera

Array = NDArray[Any]


class Streams:
    """Random numbers with a row for each of some worlds, each from that world's own generator."""

    def __init__(self, generators: Sequence[np.random.Generator]) -> None:
        self.generators = generators

    def __len__(self) -> int:
        return len(self.generators)

    def uniform(self, low: ArrayLike, high: ArrayLike, size: int) -> NDArray[np.float64]:
        """(worlds, size), between bounds that may be arrays of that size."""
        out = np.empty((len(self), size))
        for generator, row in zip(self.generators, out, strict=True):
            generator.random(out=row)
        return np.asarray(np.add(low, np.subtract(high, low) * out))

    def normal(self, deviation: ArrayLike, size: int) -> NDArray[np.float64]:
        """(worlds, size), about zero."""
        out = np.empty((len(self), size))
        for generator, row in zip(self.generators, out, strict=True):
            generator.standard_normal(out=row)
        return np.asarray(np.multiply(out, deviation))

    def where(self, mask: NDArray[np.bool_]) -> "Streams":
        """The streams of only some of these worlds."""
        return Streams([self.generators[index] for index in np.flatnonzero(mask).tolist()])


class Data:
    """A task's fields at one moment, as attributes with worlds first, and the batch itself."""

    def __init__(self, batch: Batch, fields: dict[str, Floats]) -> None:
        self.batch, self._fields = batch, fields

    def __getattr__(self, name: str) -> Floats:
        if name.startswith("_") or name not in self._fields:
            raise AttributeError(f"{name!r} is not among the task's fields")
        return self._fields[name]


class Outcome(NamedTuple):
    """What a step has led to. Each array has a row for each world."""

    reward: ArrayLike
    terminated: ArrayLike = False
    info: Mapping[str, ArrayLike] = {}


class Task:
    """Subclass this, and give an instance to `VectorEnv` or `Env`. Each method serves all worlds."""

    model: Model
    frame_skip: int = 1
    """The steps for which an action is held."""
    fields: Sequence[str] = ("qpos", "qvel")
    """Those that are read into each `Data`."""
    lagging: bool = True
    """Whether derived fields are as MuJoCo's `mj_step` leaves them. See `Batch.rollout`."""
    zero_at_reset: Sequence[str] = ()
    """Fields that read zero until an episode's first step."""
    keyframe: str | int | None = None
    """What a world is reset to, before `start`."""
    camera: Camera = Camera()
    """Where its pictures are taken from."""

    def start(self, random: Streams) -> Mapping[str, ArrayLike]:
        """The fields to set in the worlds that start an episode: their state, and any parameters."""
        return {}

    def observe(self, data: Data) -> Array:
        """(worlds, size). By default it is all the fields, side by side."""
        return np.concatenate([rows(getattr(data, name)) for name in self.fields], axis=1)

    def evaluate(self, before: Data, action: Floats, after: Data) -> Outcome:
        """The reward for a step, and whether the episode has ended."""
        raise NotImplementedError

    def reset_info(self, data: Data) -> Mapping[str, ArrayLike]:
        """The `info` of a world that has just been reset."""
        return {}

    def action_bounds(self) -> tuple[ArrayLike, ArrayLike]:
        """By default the controls' ranges, and ±1 for a control that has none."""
        low, high = self.model.actuator_ctrlrange.T
        return np.where(low < high, low, -1), np.where(low < high, high, 1)

    def control(self, action: Floats) -> ArrayLike:
        """The controls for some actions. By default they are the same."""
        return action

    @property
    def dt(self) -> float:
        """The seconds in one step of the environment."""
        return self.model.timestep * self.frame_skip


def rows(array: Array) -> Array:
    """One flat row for each world."""
    return array.reshape(len(array), -1)
