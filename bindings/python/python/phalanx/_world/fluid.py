"""Liquids made of particles."""

from collections.abc import Mapping
from typing import Any, TypedDict, Unpack, cast

from numpy.typing import ArrayLike

from phalanx import _native
from phalanx._arguments import ZERO, as_pair, as_real, as_vector, require_known
from phalanx._arrays import Floats, column, floats, rows, shaped, side_by_side, whole
from phalanx._world.particles import Particles


class FluidSettings(TypedDict, total=False):
    """What a fluid is made of. The defaults are water's. A box is its least and greatest corners."""

    spacing: float
    """How far apart particles rest. It sets `smoothing_radius` and `particle_mass` to suit."""
    rest_density: float
    """In kg/m³."""
    gas_constant: float
    """The square of the speed of sound, in m²/s²."""
    exponent: int
    """Tait's, from 1 to 16."""
    viscosity: float
    """Dynamic, in Pa·s."""
    artificial_viscosity: float
    """Damps the particles' jitter, and vanishes as they are made smaller."""
    smoothing_radius: float
    """How far a particle reaches. It must be from 1.5 to 8 times the spacing."""
    particle_mass: float
    """In kg."""
    gravity: ArrayLike | None
    """An acceleration that takes the place of the world's."""
    tank: ArrayLike | None
    """A box of six walls, which nothing else feels."""
    wall_stiffness: float
    """In 1/s²."""
    wall_damping: float
    """In 1/s."""
    friction: float
    """Against walls: 0 slips freely and 1 does not slip."""
    groups: tuple[int, int]
    """The bits of the groups that it is in, and of those that it collides with."""
    courant_number: float
    """The share of the smoothing radius that sound may cross in a substep, up to 1."""
    most_particles: int
    """Emitters pause at this count, and a block that would pass it is refused."""


class FluidRef(Particles[_native.Fluid]):
    """A fluid in a `World`. Its oldest particles come first. A call that raises changes nothing."""

    _native_type = _native.Fluid

    @property
    def spacing(self) -> float:
        """How far apart its particles rest."""
        return self._native.spacing()

    def settings(self) -> FluidSettings:
        """A copy of every setting but the spacing, which follows from them."""
        return cast(FluidSettings, self._native.settings())

    def set_settings(self, **settings: Unpack[FluidSettings]) -> None:
        """Change some settings. Its particles stay where they are."""
        self._native.set_settings(checked_fluid_settings(settings))

    def densities(self) -> Floats:
        """(particles,), in kg/m³. At a free surface they read less than the rest density."""
        return self._read("densities")

    def pressures(self) -> Floats:
        """(particles,), in Pa."""
        return self._read("pressures")

    def fill(self, block: ArrayLike, *, velocity: ArrayLike = ZERO) -> int:
        """Fill a box with particles, where there is room, and return how many that took."""
        return self._native.fill(_box("block", block), as_vector("velocity", velocity))

    def set_emitters(self, positions: ArrayLike, velocities: ArrayLike, radii: ArrayLike) -> None:
        """Replace its round jets with one for each row, or one if there are no rows."""
        widths = column("radii", radii)
        jets = side_by_side(positions=(positions, 3), velocities=(velocities, 3), radii=(widths, 1))
        self._native.set_emitters(jets.reshape(-1))

    def clear_emitters(self) -> None:
        """Stop all its jets."""
        self._native.set_emitters(floats("emitters", []))

    def set_drains(self, drains: ArrayLike) -> None:
        """Replace its drains: a list of boxes, in which a particle is removed if a step ends there."""
        self._native.set_drains(rows("drains", floats("drains", drains), 2, 3).tolist())


def checked_fluid_settings(settings: Mapping[str, Any]) -> dict[str, object]:
    """As the engine takes them."""
    require_known("a fluid has no setting", settings, FluidSettings.__optional_keys__)
    if "spacing" in settings and settings.keys() & {"smoothing_radius", "particle_mass"}:
        raise ValueError("spacing sets smoothing_radius and particle_mass: give either it or them")
    return {name: _setting(name, value) for name, value in settings.items()}


def _setting(name: str, value: Any) -> object:
    match name:
        case "gravity" | "tank" if value is None:
            return None
        case "gravity":
            return as_vector(name, value)
        case "tank":
            return _box(name, value)
        case "groups":
            return as_pair(name, value)
        case "exponent" | "most_particles":
            return whole(name, value)
        case _:
            return as_real(name, value)


def _box(name: str, corners: ArrayLike) -> list[list[float]]:
    return [as_vector(name, corner) for corner in shaped(name, corners, (2, 3))]
