"""Closed, rounded tubes: the one shape that the whole character is made of."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import Enum
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from .rig import Array, X, unit


class Colour(Enum):
    """The texture's horizontal stripes from the top, in sRGB."""

    SHELL = (232, 234, 238)
    JOINT = (52, 58, 72)
    ACCENT = (240, 122, 40)
    VISOR = (24, 150, 200)


@dataclass(frozen=True)
class Surface:
    positions: Array
    normals: Array
    tangents: Array
    texture_coordinates: Array
    triangles: NDArray[np.int64]


@dataclass(frozen=True)
class Tube:
    """Ellipses along a line, with a dome beyond each end.

    A *station* is 0 at `start` and 1 at `end`. The domes' poles are at -1 and 2.
    """

    start: Array
    end: Array
    widths: Sequence[float]
    """Radii towards X, at evenly spaced stations."""
    depths: Sequence[float]
    """The other radii, likewise."""
    stripes: dict[float, Colour]
    """Each colour by the station at which it begins; the first at -1."""
    sides: int = 12
    segments: int = 1
    dome_segments: int = 3
    dome_heights: tuple[float, float] | None = None
    """The depths at the ends unless given."""

    def surface(self) -> Surface:
        stations, rows = np.array(self._rings()).T
        # The seam's vertices come twice, since u is 0 on one side of it and 1 on the other.
        around = np.linspace(0, 1, self.sides + 1)
        station, u = np.meshgrid(stations, around, indexing="ij")
        v = np.broadcast_to(rows[:, None], u.shape)
        normals, tangents = self._frames(station, u)
        # Normal x tangent is the way in which v grows, and glTF's bitangent is the opposite.
        tangents = np.dstack([tangents, -np.ones_like(u)])

        # A pole is a single vertex, so that no triangle is degenerate.
        keep = np.ones(u.shape, bool)
        keep[[0, -1], 1:] = False
        index = (np.cumsum(keep) - 1).reshape(u.shape)
        a, b, c, d = index[:-1, :-1], index[:-1, 1:], index[1:, 1:], index[1:, :-1]
        apart = np.diff(stations) > 0
        triangles = np.stack([a, b, c, a, c, d], axis=-1)[apart].reshape(-1, 3)
        triangles = triangles[(triangles != np.roll(triangles, 1, axis=1)).all(axis=1)]
        positions, coordinates = self._points(station, u), np.dstack([u, v])
        return Surface(positions[keep], normals[keep], tangents[keep], coordinates[keep], triangles)

    def _rings(self) -> list[tuple[float, float]]:
        """Each ring's station and v. Where colours meet there are two rings, for a sharp edge."""
        dome = np.linspace(0, 1, self.dome_segments + 1)[1:]
        regular = [*-dome[::-1], *np.linspace(0, 1, self.segments + 1), *1 + dome]
        gap = 0.3 / max(self.segments, self.dome_segments)
        rings = []
        for low, high in pairwise([*self.stripes, 2]):
            stripe = list(Colour).index(self.stripes[low])
            for station in [low, *(s for s in regular if low + gap < s < high - gap), high]:
                # Only the middle of a stripe is used, so that filtering mixes in no other.
                within = 0.4 + 0.2 * (station - low) / (high - low)
                rings.append((station, (stripe + within) / len(Colour)))
        return rings

    def _points(self, station: Array, u: Array) -> Array:
        axis = unit(self.end - self.start)
        across = unit(X - (X @ axis) * axis)
        along = np.clip(station, 0, 1)[..., None]
        latitude = np.pi / 2 * (station[..., None] - along)
        longitude = 2 * np.pi * u[..., None]
        heights = self.dome_heights or (self.depths[0], self.depths[-1])
        rise = np.where(latitude < 0, *heights) * np.sin(latitude)
        ellipse = _spline(self.widths, along) * np.cos(longitude) * across
        ellipse += _spline(self.depths, along) * np.sin(longitude) * np.cross(axis, across)
        centre = self.start + along * (self.end - self.start) + rise * axis
        return np.asarray(centre + np.cos(latitude) * ellipse)

    def _frames(self, station: Array, u: Array) -> tuple[Array, Array]:
        """Normals and tangents by central differences, taken just short of the poles."""
        step = 1e-4
        station = np.clip(station, -1 + 2 * step, 2 - 2 * step)
        tangents = unit(self._points(station, u + step) - self._points(station, u - step))
        along = self._points(station + step, u) - self._points(station - step, u)
        return unit(np.cross(tangents, along)), tangents


def _spline(values: Sequence[float], at: Array) -> Array:
    """A Catmull-Rom curve through values spaced evenly over [0, 1], level at both ends."""
    padded = np.pad(np.array(values, float), (1, 2), mode="reflect")
    span, t = np.divmod(at * (len(values) - 1), 1)
    a, b, c, d = (padded[span.astype(int) + shift] for shift in range(4))
    cubic = (c - a) + t * ((2 * a - 5 * b + 4 * c - d) + t * (3 * (b - c) + d - a))
    return np.asarray(b + t * cubic / 2)
