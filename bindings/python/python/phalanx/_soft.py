"""Cloth, ropes and solids that deform."""

from collections.abc import Mapping
from typing import Literal, NamedTuple, Self

import numpy as np
from numpy.typing import ArrayLike

from phalanx import _native
from phalanx._arguments import Handle, as_handle, as_pair, as_real, as_vector
from phalanx._arrays import Floats, Indices, floats, indices, rows, shaped, whole
from phalanx._particles import Particles

Elasticity = Mapping[Literal["structural", "shear", "bend", "volume"], tuple[float, float]]
"""The compliance and the damping of some kinds of constraint."""


class SoftShape(NamedTuple):
    """A soft body at rest, made by a class method. It is checked when it is added to a world."""

    kind: str
    numbers: Floats
    counts: Indices
    """The resolution, or the corners of the elements."""

    @classmethod
    def cloth(cls, corner: ArrayLike, size: ArrayLike, resolution: ArrayLike) -> Self:
        """A level sheet along x and y, with so many particles each way, numbered along x first."""
        counts = as_pair("resolution", resolution)
        return cls._of("cloth", as_vector("corner", corner) + as_vector("size", size, 2), counts)

    @classmethod
    def cube(cls, center: ArrayLike, size: float, resolution: int) -> Self:
        """A solid with so many particles along each edge, numbered along x, then y, then z."""
        numbers = [*as_vector("center", center), as_real("size", size)]
        return cls._of("cube", numbers, [whole("resolution", resolution)])

    @classmethod
    def rope(cls, points: ArrayLike) -> Self:
        """A chain of particles, each joined to the next."""
        return cls._of("rope", rows("points", floats("points", points), 3), [])

    @classmethod
    def triangles(cls, vertices: ArrayLike, triangles: ArrayLike) -> Self:
        """Cloth of any shape. Vertices at one position keep their numbers, but move as one."""
        return cls._mesh("triangles", vertices, triangles, 3)

    @classmethod
    def tetrahedra(cls, vertices: ArrayLike, tetrahedra: ArrayLike) -> Self:
        """A solid of any shape. A tetrahedron's corners may come in any order."""
        return cls._mesh("tetrahedra", vertices, tetrahedra, 4)

    @classmethod
    def _mesh(cls, kind: str, vertices: ArrayLike, elements: ArrayLike, corners: int) -> Self:
        points = rows("vertices", floats("vertices", vertices), 3)
        return cls._of(kind, points, rows(kind, indices(kind, elements), corners))

    @classmethod
    def _of(cls, kind: str, numbers: ArrayLike, counts: ArrayLike) -> Self:
        """It copies, so that the caller may go on to change its arrays."""
        return cls(kind, np.array(numbers, np.float32).ravel(), np.array(counts, np.uint32).ravel())


class SoftBody(Particles[_native.SoftBody]):
    """A soft body in a `World`. Its particles are in the order of its shape's vertices.

    `particles` is one index or several. A call that raises has changed nothing.
    """

    def __init__(self, world: _native.World, handle: int) -> None:
        """Use `World.add_soft_body`."""
        super().__init__(world, handle, _native.SoftBody(world, handle))

    def masses(self) -> Floats:
        """(particles,). Of vertices at one position, the first has all the mass."""
        return self._read("masses")

    def triangles(self) -> Indices:
        """(triangles, 3): its surface, anticlockwise from outside a solid. A rope has none."""
        return self._native.triangles().reshape(-1, 3)

    def normals(self) -> Floats:
        """(particles, 3): unit normals of that surface, or zero for a particle that is not on it."""
        return self._read("normals", 3)

    def volume(self) -> float:
        """The volume within its surface, if that is closed."""
        return self._native.volume()

    def pin(self, particles: ArrayLike) -> None:
        """Stop particles where they are. They then move only at the velocities that you set."""
        self._native.pin(self._picked(particles))

    def attach(self, particle: int, body: Handle) -> None:
        """Tie one particle to the point of a rigid body at which it now is."""
        self._native.attach(whole("particle", particle), as_handle(body))

    def release(self, particles: ArrayLike) -> None:
        """Free particles that are pinned or attached."""
        self._native.release(self._picked(particles))

    def set_positions(self, positions: ArrayLike, particles: ArrayLike | None = None) -> None:
        """Move some particles, or all, at once and through anything that is in the way."""
        self._set("positions", positions, particles)

    def set_velocities(self, velocities: ArrayLike, particles: ArrayLike | None = None) -> None:
        """Set the velocities of some particles, or all, from one vector or a row for each."""
        self._set("velocities", velocities, particles)

    def set_wind(self, wind: ArrayLike | None) -> None:
        """Set the velocity of the air around it, or with `None` take the air away."""
        self._native.set_wind(None if wind is None else as_vector("wind", wind))

    def _picked(self, particles: ArrayLike) -> Indices:
        picked, count = particle_indices("particles", particles), self.particle_count
        if (picked >= count).any():
            raise ValueError(f"particle {picked.max()} is out of range: the soft body has {count}")
        return picked

    def _set(self, name: str, values: ArrayLike, particles: ArrayLike | None) -> None:
        picked = self._picked(np.arange(self.particle_count) if particles is None else particles)
        vectors = shaped(name, values, (len(picked), 3), (3,))
        if not np.isfinite(vectors).all():
            raise ValueError(f"{name} must be finite, not {vectors[~np.isfinite(vectors)][0]}")
        self._native.set(name, picked, np.broadcast_to(vectors, (len(picked), 3)).flatten())


def particle_indices(name: str, particles: ArrayLike) -> Indices:
    """One index or a list of them, as a list."""
    picked = indices(name, particles)
    if picked.ndim > 1:
        raise ValueError(f"{name} has shape {picked.shape}, but must be an index or a list of them")
    return picked.reshape(-1)
