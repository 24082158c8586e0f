"""Clips, and the tracks that they are made of."""

from collections.abc import Iterable
from functools import cached_property
from typing import Literal, NamedTuple, Self

import numpy as np
from numpy.typing import ArrayLike

from phalanx import _native
from phalanx._arguments import as_vector, require
from phalanx._arrays import Floats, constant, empty, floats, seconds, shaped
from phalanx._skeleton import Bone, Skeleton

WIDTHS = {"translation": 3, "rotation": 4, "scale": 3}


class Track(NamedTuple):
    """The keys of one property of one bone. Before the first and after the last, it holds still."""

    bone: Bone
    property: Literal["translation", "rotation", "scale", "morph_weights"]
    times: ArrayLike
    """(keys,): in seconds, and in order."""
    values: ArrayLike
    """(keys, width), with w first in a rotation. A cubic track's are (keys, 3, width): for each
    key, its rate of arrival, its value and its rate of departure."""
    interpolation: Literal["step", "linear", "cubic"] = "linear"


class Clip:
    """An animation of one skeleton. It never changes. What no track moves stays at rest."""

    skeleton: Skeleton

    def __init__(self, skeleton: Skeleton, tracks: Iterable[Track], *, name: str = "") -> None:
        """It runs from time zero to the last key of any track."""
        self.skeleton = require("skeleton", skeleton, Skeleton)
        keys = [_flat(skeleton, index, Track(*track)) for index, track in enumerate(tracks)]
        self._native = _native.Clip(name, skeleton._native, keys)

    @classmethod
    def _of(cls, native: _native.Clip, skeleton: Skeleton) -> Self:
        self = cls.__new__(cls)
        self._native, self.skeleton = native, skeleton
        return self

    @property
    def name(self) -> str:
        """It may be empty."""
        return self._native.name()

    @property
    def duration(self) -> float:
        """In seconds."""
        return self._native.duration()

    @cached_property
    def tracks(self) -> tuple[Track, ...]:
        """What it was made from, with any root motion still in them."""
        return tuple(
            Track(bone, kind, constant(times, -1), constant(values, *_axes(times, how), -1), how)
            for bone, kind, times, values, how in self._native.tracks()
        )

    def for_skeleton(self, skeleton: Skeleton) -> Self:
        """The same tracks on the bones of the same names in another skeleton.

        Tracks of bones that it lacks are left out, as is root motion.
        """
        native = require("skeleton", skeleton, Skeleton)._native
        return self._of(self._native.for_skeleton(native), skeleton)

    def with_root_motion(
        self, bone: Bone, *, up: ArrayLike = (0, 1, 0), turns: bool = False
    ) -> Self:
        """The clip as it plays on the spot. `travel` gives the motion that was taken out.

        That is the bone's travel at right angles to `up`, which is in the model's axes, and with
        `turns` its turning about `up` too.
        """
        motion = self.skeleton.index(bone), as_vector("up", up), bool(turns)
        return self._of(self._native.with_root_motion(*motion), self.skeleton)

    def travel(self, start: ArrayLike, end: ArrayLike) -> tuple[Floats, Floats]:
        """How a character moves between two times as the clip repeats, in its frame at the first.

        It gives positions (..., 3) and quaternions (..., 4), as `Poses.move` takes them.
        """
        spans = np.stack(np.broadcast_arrays(seconds("start", start), seconds("end", end)), -1)
        leading = spans.shape[:-1]
        rows, positions, quaternions = (empty(*leading, width) for width in (7, 3, 4))
        self._native.travel(spans.reshape(-1), rows.reshape(-1))
        positions[:], quaternions[:] = rows[..., :3], rows[..., 3:]
        return positions, quaternions

    def __repr__(self) -> str:
        return f"<phalanx.Clip {self.name!r} of {self.duration:.4g} s>"


def _axes(times: Floats, interpolation: str) -> tuple[int, ...]:
    """Those of a track's values, but for the last."""
    return (len(times), 3) if interpolation == "cubic" else (len(times),)


def _flat(skeleton: Skeleton, index: int, track: Track) -> tuple[int, str, Floats, Floats, str]:
    times, name = floats(f"track {index}'s times", track.times), f"track {index}'s values"
    if times.ndim != 1:
        raise ValueError(f"track {index}'s times has shape {times.shape}, but must have (keys,)")
    values = floats(name, track.values)
    width = WIDTHS.get(track.property, values.shape[-1] if values.ndim > 1 else 1)
    values = shaped(name, values, (*_axes(times, track.interpolation), width))
    bone = skeleton.index(track.bone)
    return bone, track.property, times, values.reshape(-1), track.interpolation
