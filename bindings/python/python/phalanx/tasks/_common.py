"""What Gymnasium's tasks have in common."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import ClassVar

import gymnasium
import numpy as np
from numpy.typing import ArrayLike

from phalanx._model import Model
from phalanx._task import Array, Data, Streams, Task, rows

Range = tuple[float, float]
Terms = Mapping[str, ArrayLike]


@dataclass(kw_only=True)
class GymnasiumTask(Task):
    xml_file: str
    frame_skip: int = 5

    zero_at_reset = ("cfrc_ext",)

    def __post_init__(self) -> None:
        """As in Gymnasium, a bare name is one of its own files."""
        path = str(self.xml_file)
        folder = Path(gymnasium.__file__).parent / "envs/mujoco/assets"
        self.model = Model.from_file(
            Path(path).expanduser() if path.startswith((".", "~")) else folder / path
        )

    def position_of(self, body: str | int, data: Data) -> Array:
        return data.xpos[:, self.model.index("body", body)]


@dataclass(kw_only=True)
class Jostled(GymnasiumTask):
    """A task that starts near the reference pose."""

    reset_noise_scale: float
    _has_normal_velocities: ClassVar[bool] = False

    def start(self, random: Streams) -> Terms:
        scale, nq, nv = self.reset_noise_scale, self.model.nq, self.model.nv
        if self._has_normal_velocities:
            return {
                "qpos": self.model.qpos0 + random.uniform(-scale, scale, nq),
                "qvel": random.normal(scale, nv),
            }
        noise = random.uniform(-scale, scale, nq + nv)
        return {"qpos": self.model.qpos0 + noise[:, :nq], "qvel": noise[:, nq:]}


def joined(*parts: Array) -> Array:
    """Side by side."""
    return np.concatenate([rows(part) for part in parts], axis=1)


def squares(array: Array) -> Array:
    """Each world's sum of squares."""
    flat = rows(array).astype(np.float64)
    return np.asarray(np.einsum("ij,ij->i", flat, flat))


def inside(values: Array, bounds: Range) -> Array:
    return (bounds[0] < values) & (values < bounds[1])


def total(terms: Terms) -> Array:
    return np.asarray(sum(np.asarray(term, np.float64) for term in terms.values()))


def whereabouts(data: Data) -> dict[str, Array]:
    x, y = data.qpos[:, 0], data.qpos[:, 1]
    return {"x_position": x, "y_position": y, "distance_from_origin": np.hypot(x, y)}
