"""Cloth, ropes and solids that deform."""

from collections.abc import Mapping
from typing import Literal, Self, TypedDict, Unpack

import numpy as np
from numpy.typing import ArrayLike

from phalanx import _native
from phalanx._arguments import (
    ALL_GROUPS,
    ZERO,
    Handle,
    as_handle,
    as_pair,
    as_real,
    as_vector,
    require_known,
)
from phalanx._arrays import Floats, Indices, floats, indices, rows, shaped, whole
from phalanx._pickles import Versioned
from phalanx._world.particles import Particles


class SoftBodyOptions(TypedDict, total=False):
    """What any soft body may be given."""

    elasticity: Mapping[Literal["structural", "shear", "bend", "volume"], tuple[float, float]]
    """A compliance (m/N, or 1/Pa for volume) and a damping (s) for some kinds of constraint. By
    default shear is as stiff as the edges, volume is kept and bending is free."""
    pins: ArrayLike
    """The particles that stay where they are."""
    velocity: ArrayLike
    """Of all the others."""
    thickness: float | None
    """How far its particles keep from colliders."""
    friction: float
    """Coulomb's coefficient, by default 0.5."""
    groups: tuple[int, int]
    """The bits of those that it is in, and of those that it collides with."""
    self_collision: bool
    wind: ArrayLike | None
    """The velocity of the air. By default it is in a vacuum."""
    linear_damping: float
    """The rate at which its velocities decay, in 1/s."""


class SoftBody(Versioned):
    """Cloth, a rope or a solid for `World.add_soft_body`, which checks its values.

    `mass` is its whole mass, and `stiffness` that of each edge, in N/m. Each kind also takes
    `SoftBodyOptions`.
    """

    def __init__(
        self,
        *,
        _geometry: tuple[str, ArrayLike, ArrayLike],
        _mass: float,
        _stiffness: float,
        _more: SoftBodyOptions,
    ) -> None:
        """Use the class method for a kind of soft body."""
        require_known("a soft body has no option", _more, SoftBodyOptions.__optional_keys__)
        kind, numbers, counts = _geometry
        # These are copies, so the caller may go on to change its arrays.
        flat = np.array(numbers, np.float32).ravel(), np.array(counts, np.uint32).ravel()
        thickness, wind = _more.get("thickness"), _more.get("wind")
        self._geometry = kind, *flat
        self._options = {
            "mass": as_real("mass", _mass),
            "stiffness": as_real("stiffness", _stiffness),
            "elasticity": [
                (name, as_vector(f"the {name} elasticity", pair, 2))
                for name, pair in _more.get("elasticity", {}).items()
            ],
            "pins": _particle_indices("pins", _more.get("pins", ())).tolist(),
            "velocity": as_vector("velocity", _more.get("velocity", ZERO)),
            "thickness": None if thickness is None else as_real("thickness", thickness),
            "friction": as_real("friction", _more.get("friction", 0.5)),
            "groups": as_pair("groups", _more.get("groups", ALL_GROUPS)),
            "self_collision": bool(_more.get("self_collision")),
            "wind": None if wind is None else as_vector("wind", wind),
            "linear_damping": as_real("linear_damping", _more.get("linear_damping", 0)),
        }

    @classmethod
    def cloth(
        cls,
        *,
        corner: ArrayLike = ZERO,
        size: ArrayLike,
        resolution: ArrayLike,
        mass: float,
        stiffness: float,
        **options: Unpack[SoftBodyOptions],
    ) -> Self:
        """A level sheet along x and y, with so many particles each way, numbered along x first."""
        numbers = as_vector("corner", corner) + as_vector("size", size, 2)
        geometry = "cloth", numbers, as_pair("resolution", resolution)
        return cls(_geometry=geometry, _mass=mass, _stiffness=stiffness, _more=options)

    @classmethod
    def cube(
        cls,
        *,
        center: ArrayLike = ZERO,
        size: float,
        resolution: int,
        mass: float,
        stiffness: float,
        **options: Unpack[SoftBodyOptions],
    ) -> Self:
        """A solid with so many particles along each edge, numbered along x, then y, then z."""
        numbers = [*as_vector("center", center), as_real("size", size)]
        geometry = "cube", numbers, [whole("resolution", resolution)]
        return cls(_geometry=geometry, _mass=mass, _stiffness=stiffness, _more=options)

    @classmethod
    def rope(
        cls, points: ArrayLike, *, mass: float, stiffness: float, **options: Unpack[SoftBodyOptions]
    ) -> Self:
        """A chain of particles, each joined to the next."""
        geometry = "rope", rows("points", floats("points", points), 3), ()
        return cls(_geometry=geometry, _mass=mass, _stiffness=stiffness, _more=options)

    @classmethod
    def from_triangles(
        cls,
        vertices: ArrayLike,
        triangles: ArrayLike,
        *,
        mass: float,
        stiffness: float,
        **options: Unpack[SoftBodyOptions],
    ) -> Self:
        """Cloth of any shape. Vertices at one position keep their numbers, but move as one."""
        geometry = _mesh("triangles", vertices, triangles, 3)
        return cls(_geometry=geometry, _mass=mass, _stiffness=stiffness, _more=options)

    @classmethod
    def from_tetrahedra(
        cls,
        vertices: ArrayLike,
        tetrahedra: ArrayLike,
        *,
        mass: float,
        stiffness: float,
        **options: Unpack[SoftBodyOptions],
    ) -> Self:
        """A solid of any shape. A tetrahedron's corners may come in any order."""
        geometry = _mesh("tetrahedra", vertices, tetrahedra, 4)
        return cls(_geometry=geometry, _mass=mass, _stiffness=stiffness, _more=options)


class SoftBodyRef(Particles[_native.SoftBody]):
    """A soft body in a `World`. Its particles are in the order of its description's vertices.

    `particles` is one index or several. A call that raises has changed nothing.
    """

    _native_type = _native.SoftBody

    def interpolated_positions(self) -> Floats:
        """(particles, 3), for drawing: as far between the last two steps as `advance` has got."""
        return self._read("interpolated_positions", 3)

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
        picked, count = _particle_indices("particles", particles), self.particle_count
        if (picked >= count).any():
            raise ValueError(f"particle {picked.max()} is out of range: the soft body has {count}")
        return picked

    def _set(self, name: str, values: ArrayLike, particles: ArrayLike | None) -> None:
        picked = self._picked(np.arange(self.particle_count) if particles is None else particles)
        vectors = shaped(name, values, (len(picked), 3), (3,))
        if not np.isfinite(vectors).all():
            raise ValueError(f"{name} must be finite, not {vectors[~np.isfinite(vectors)][0]}")
        self._native.set(name, picked, np.broadcast_to(vectors, (len(picked), 3)).flatten())


def _mesh(
    kind: str, vertices: ArrayLike, elements: ArrayLike, corners: int
) -> tuple[str, Floats, Indices]:
    points = rows("vertices", floats("vertices", vertices), 3)
    return kind, points, rows(kind, indices(kind, elements), corners)


def _particle_indices(name: str, particles: ArrayLike) -> Indices:
    """One index or a list of them, as a list."""
    picked = indices(name, particles)
    if picked.ndim > 1:
        raise ValueError(f"{name} has shape {picked.shape}, but must be an index or a list of them")
    return picked.reshape(-1)
