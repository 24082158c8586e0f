"""Casts and overlaps."""

import math
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from phalanx import _native
from phalanx._arguments import (
    UNTURNED,
    ZERO,
    Handle,
    Handles,
    as_handle,
    as_pair,
    as_place,
    as_vector,
    require,
)
from phalanx._arrays import Floats, column, copied, side_by_side
from phalanx._native import Shape


@dataclass(frozen=True, eq=False, kw_only=True)
class QueryFilter:
    """Which colliders a query sees. By default that is all but triggers."""

    groups: tuple[int, int] | None = None
    """It sees only what a collider with these would meet."""
    excluding: Handle | None = None
    """A body that it passes through, such as the one that is looking."""
    with_triggers: bool = False


@dataclass(frozen=True, eq=False, kw_only=True)
class Hits:
    """What each cast first met. For a miss the handles are 0 and the rest is NaN."""

    colliders: Handles
    bodies: Handles
    distances: Floats
    """In metres. It is zero for a cast that started inside."""
    points: Floats
    normals: Floats
    """Unit vectors out of the colliders."""


class Queries:
    """A `World`'s questions about its colliders."""

    _native: _native.World

    def cast_rays(
        self,
        origins: ArrayLike,
        directions: ArrayLike,
        *,
        range: ArrayLike = math.inf,
        filter: QueryFilter | None = None,
    ) -> Hits:
        """The first thing that each ray meets. Each argument is one for all, or one for each."""
        return self._cast(None, _rays(origins, directions, range), filter)

    def cast_shape(
        self,
        shape: Shape,
        origins: ArrayLike,
        directions: ArrayLike,
        *,
        quaternion: ArrayLike = UNTURNED,
        range: ArrayLike = math.inf,
        filter: QueryFilter | None = None,
    ) -> Hits:
        """The same for a solid whose origin moves along each ray, without turning."""
        probe = require("shape", shape, Shape), as_vector("quaternion", quaternion, 4)
        return self._cast(probe, _rays(origins, directions, range), filter)

    def overlaps(
        self,
        shape: Shape,
        position: ArrayLike = ZERO,
        quaternion: ArrayLike = UNTURNED,
        *,
        filter: QueryFilter | None = None,
    ) -> Handles:
        """Every collider that shares a point with a solid."""
        probe = require("shape", shape, Shape), as_place(position, quaternion)
        return np.array(_native.overlaps(self._native, *probe, _options(filter)), np.uint64)

    def _cast(
        self, probe: tuple[Shape, ArrayLike] | None, rays: Floats, filter: QueryFilter | None
    ) -> Hits:
        handles = np.zeros((len(rays), 2), np.uint64)
        rows = np.full((len(rays), 7), np.nan, np.float32)
        outs = handles.reshape(-1), rows.reshape(-1)
        _native.cast(self._native, probe, rays.reshape(-1), _options(filter), *outs)
        return Hits(
            colliders=handles[:, 0].copy(),
            bodies=handles[:, 1].copy(),
            distances=copied(rows[:, 0]),
            points=copied(rows[:, 1:4]),
            normals=copied(rows[:, 4:]),
        )


def _rays(origins: ArrayLike, directions: ArrayLike, range: ArrayLike) -> Floats:
    ranges = column("range", range)
    return side_by_side(origins=(origins, 3), directions=(directions, 3), range=(ranges, 1))


def _options(given: QueryFilter | None) -> dict[str, object]:
    own = QueryFilter() if given is None else require("filter", given, QueryFilter)
    return {
        "groups": None if own.groups is None else as_pair("groups", own.groups),
        "excluding": None if own.excluding is None else as_handle(own.excluding),
        "with_triggers": bool(own.with_triggers),
    }
