"""Many worlds of one model."""

import math
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from phalanx import _native
from phalanx._arguments import Backend, as_real
from phalanx._arrays import (
    Floats,
    Mask,
    empty,
    floats,
    shaped,
    side_by_side,
    thread_count,
    whole,
    with_arrays,
)
from phalanx._model import Kind, Model, require_model
from phalanx._pickles import Versioned

STATE = {"qpos", "qvel", "act", "mocap_pos", "mocap_quat"}


@dataclass(frozen=True, eq=False, kw_only=True)
class BatchContact:
    """A contact that pushes, in one of a batch's worlds."""

    bodies: tuple[int, int]
    """The indices of the body that `force` is on, and of the one that it is from."""
    geoms: tuple[int, int]
    """Those of their geoms that touch."""
    distance: float
    """The gap between those, which is negative for an overlap."""
    position: Floats
    """Midway between the two surfaces."""
    normal: Floats
    """A unit vector into the first body."""
    force: Floats
    """With friction."""


class Batch(Versioned):
    """Independent worlds of one model, stepped eight at a time on SIMD lanes.

    Arrays have worlds first, and MuJoCo's names. `batch.qpos` is a read-only copy, and
    `batch.qpos = values` sets it. A `where` is a boolean mask of the worlds, or their indices.
    A call that raises has changed nothing.
    """

    model: Model
    worlds: int
    _native: _native.Batch
    _settings: dict[str, Any]
    _all: Mask
    _moved: Mask
    """The worlds whose state has changed since an environment last cleared this."""

    def __init__(
        self,
        model: Model,
        worlds: int,
        *,
        threads: int | None = None,
        integrator: str | None = None,
        iterations: int | None = None,
        tolerance: float | None = None,
        backend: Backend | None = None,
    ) -> None:
        """By default there is a thread for each core. No result depends on them or the `backend`.

        The solver does at most 50 `iterations`, to a `tolerance` of 0.02. If only `iterations` is
        given it has no tolerance, and stops sooner only at the solution.
        """
        most = None if iterations is None else whole("iterations", iterations, 1)
        error = None if tolerance is None else as_real("tolerance", tolerance)
        native = _native.Batch(
            require_model(model)._native,
            whole("worlds", worlds, 1),
            thread_count(threads),
            integrator,
            most,
            error,
            backend,
        )
        # The back end is left out, so that a pickle opens on any processor.
        settings = {
            "threads": threads,
            "integrator": integrator,
            "iterations": iterations,
            "tolerance": tolerance,
        }
        vars(self).update(
            model=model,
            worlds=int(worlds),
            _native=native,
            _settings=settings,
            _all=np.ones(worlds, bool),
            _moved=np.zeros(worlds, bool),
        )

    def step(self, steps: int = 1) -> None:
        """Advance every world, with the controls held. Other Python threads run meanwhile."""
        self._native.step(whole("steps", steps))
        self._moved[:] = True

    def rollout(
        self,
        ctrl: ArrayLike,
        fields: Sequence[str] = ("qpos", "qvel"),
        *,
        hold: int = 1,
        lagging: bool = False,
    ) -> dict[str, Floats]:
        """Hold each of `ctrl` (worlds, ticks, nu) for some steps, and record the fields after each.

        With `lagging`, derived fields are as MuJoCo's `mj_step` leaves them: from its last
        evaluation, not the new state. That saves an evaluation in each tick.
        """
        controls = floats("ctrl", ctrl)
        if controls.ndim != 3 or controls.shape[::2] != (self.worlds, self.model.nu):
            wanted = f"({self.worlds}, ticks, {self.model.nu})"
            raise ValueError(f"ctrl has shape {controls.shape}, but must have {wanted}")
        ticks = controls.shape[1]
        out = {name: empty(self.worlds, ticks, *self.model.shape(name)) for name in _listed(fields)}
        flat = [array.reshape(-1) for array in out.values()]
        self._native.rollout(
            controls.reshape(-1), (ticks, whole("hold", hold), lagging), list(out), flat
        )
        self._moved[:] = True
        return out

    def get(self, field: str) -> Floats:
        """A field of the present state, in a new array."""
        return self.read([field])[field]

    def read(self, fields: Sequence[str]) -> dict[str, Floats]:
        """Several fields, for the cost of the dearest one."""
        out = {name: empty(self.worlds, *self.model.shape(name)) for name in _listed(fields)}
        self._read_into(out, self._all)
        return out

    def set(self, field: str, values: ArrayLike, where: ArrayLike | None = None) -> None:
        """Set the state, an input or a parameter.

        `values` is one world's, or has a row for each world, or for each that `where` picks.
        If `where` lists as many as there are worlds, the rows go in its order.
        """
        own, picked = self.model.shape(field), None if where is None else self._indices(where)
        full = (self.worlds, *own)
        array = shaped(field, values, full, own, full if picked is None else (len(picked), *own))
        if picked is not None and array.shape == (len(picked), *own) or array.shape != full:
            rows, array = array, np.zeros(full, np.float32)
            array[slice(None) if picked is None else picked] = rows
        self._native.set(field, array.reshape(-1), mask := self._mask(picked))
        if field in STATE:
            self._moved[mask] = True

    def reset(self, where: ArrayLike | None = None, *, keyframe: str | int | None = None) -> None:
        """Start worlds afresh, at rest or in a keyframe. Their parameters stay as they were set."""
        key = None if keyframe is None else self.model.index("keyframe", keyframe)
        mask = self._mask(None if where is None else self._indices(where))
        self._native.reset(mask, key)
        self._moved[mask] = True

    def jacobian(self, body: str | int, point: ArrayLike = (0, 0, 0)) -> Floats:
        """(worlds, 6, nv): MuJoCo's `jacp` over `jacr`, for a point in a body's frame."""
        out, place = empty(self.worlds, 6, self.model.nv), shaped("point", point, (3,))
        self._native.jacobian(self.model.index("body", body), place.tolist(), out.reshape(-1))
        return out

    def scan(
        self,
        origins: ArrayLike,
        directions: ArrayLike,
        *,
        body: str | int | None = None,
        geom: str | int | None = None,
        site: str | int | None = None,
        level: bool = False,
        only_ground: bool = False,
        range: float = math.inf,
        only_groups: Sequence[int] | None = None,
    ) -> Floats:
        """(worlds, rays): how far each ray goes, or -1. They are in a body's, geom's or site's frame.

        `level` rays turn only with its heading. With `only_ground` they pass through all that a
        joint moves, which together make a scan of heights. They end after `range` metres.
        """
        carriers: dict[Kind, str | int | None] = {"body": body, "geom": geom, "site": site}
        frames = [
            (kind, self.model.index(kind, own)) for kind, own in carriers.items() if own is not None
        ]
        if len(frames) > 1:
            raise ValueError(f"rays are on a {frames[0][0]} or on a {frames[1][0]}, not on both")
        frame = frames[0] if frames else ("body", 0)
        rays = side_by_side(origins=(origins, 3), directions=(directions, 3))
        out = empty(self.worlds, len(rays))
        sight = level, only_ground, as_real("range", range), only_groups
        self._native.scan(frame, rays.reshape(-1), sight, out.reshape(-1))
        return out

    def contacts(self, world: int) -> list[BatchContact]:
        """One world's, from its present state. For all worlds, `contact_force` is much quicker."""
        found = self._native.contacts(self._index("world", world))
        return [BatchContact(**with_arrays(fields)) for fields in found]

    def copy_world(self, source: int, where: ArrayLike | None = None) -> None:
        """Make some worlds, or all, copies of one. They then go on bit for bit as it does."""
        picked = self._indices(self._all if where is None else where)
        self._native.copy_world(self._index("source", source), picked.tolist())
        self._moved[picked] = True

    def snapshot(self, where: ArrayLike | None = None) -> bytes:
        """All that there is to some worlds. Once restored, they go on bit for bit."""
        return self._native.snapshot(self._indices(self._all if where is None else where).tolist())

    def restore(self, snapshot: bytes, where: ArrayLike | None = None) -> None:
        """Make some worlds those of a snapshot, in order. A snapshot of one fills them all."""
        picked = self._indices(self._all if where is None else where)
        self._native.restore(snapshot, picked.tolist())
        self._moved[picked] = True

    def diverged(self) -> Mask:
        """Which worlds are no longer finite. They read NaN until they are reset."""
        return self._mask(np.array(self._native.diverged(), np.intp))

    def state_hash(self) -> int:
        """A hash of all positions and velocities, which is the same on every machine."""
        return self._native.state_hash()

    @contextmanager
    def _all_or_nothing(self, mask: Mask) -> Iterator[None]:
        """Undo what was done to these worlds, if the block raises."""
        saved, moved = self.snapshot(mask), self._moved.copy()
        try:
            yield
        except BaseException:
            self.restore(saved, mask)
            self._moved[:] = moved
            raise

    def _read_into(self, out: Mapping[str, Floats], mask: Mask) -> None:
        self._native.read(list(out), [array.reshape(-1) for array in out.values()], mask)

    def _index(self, name: str, world: int) -> int:
        return int(self._indices(whole(name, world))[0])

    def _indices(self, where: ArrayLike) -> np.ndarray[Any, np.dtype[np.intp]]:
        array = np.asarray(where)
        if array.dtype == bool:
            if array.shape != (self.worlds,):
                raise ValueError(
                    f"the mask has shape {array.shape}, but must have ({self.worlds},)"
                )
            return np.flatnonzero(array)
        if array.ndim > 1 or array.size and array.dtype.kind not in "iu":
            raise TypeError("where must be a boolean mask, or a list of whole numbers")
        if (outside := array[(array < 0) | (array >= self.worlds)]).size:
            raise IndexError(f"the batch has no world {outside[0]}")
        return array.astype(np.intp).reshape(-1)

    def _mask(self, picked: np.ndarray[Any, np.dtype[np.intp]] | None) -> Mask:
        if picked is None:
            return self._all
        mask = np.zeros(self.worlds, bool)
        mask[picked] = True
        return mask

    def __getattr__(self, name: str) -> Floats:
        if name.startswith("_") or name not in self.model._shapes:
            raise AttributeError(f"a batch has no field or attribute {name!r}")
        array = self.get(name)
        # Writing to the copy would do nothing, in silence.
        array.flags.writeable = False
        return array

    def __setattr__(self, name: str, values: ArrayLike) -> None:
        self.set(name, values)

    def __len__(self) -> int:
        return self.worlds

    def __getstate__(self) -> dict[str, Any]:
        return {
            "model": self.model,
            "worlds": self.worlds,
            "settings": self._settings,
            "snapshot": self.snapshot(),
            "moved": np.flatnonzero(self._moved).tolist(),
        }

    def __setstate__(self, state: dict[str, Any]) -> None:
        Batch.__init__(self, state["model"], state["worlds"], **state["settings"])
        self.restore(state["snapshot"])
        self._moved[:] = self._mask(state["moved"])

    def __repr__(self) -> str:
        return f"<phalanx.Batch of {self.worlds} worlds of {self.model.name!r}>"


def _listed(fields: Sequence[str]) -> Sequence[str]:
    return [fields] if isinstance(fields, str) else fields
