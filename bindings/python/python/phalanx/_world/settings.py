"""How a world steps."""

from collections.abc import Callable, Mapping
from typing import Any, Literal, TypedDict

from numpy.typing import ArrayLike

from phalanx._arguments import Backend, as_real, as_vector, require_known
from phalanx._arrays import whole

Preset = Literal["default", "fast", "accurate", "game"]


class WorldSettings(TypedDict, total=False):
    """The time step, the solver's effort and the surroundings."""

    timestep: float
    """The length of a step, in seconds. Collisions are found once in each."""
    contact_iterations: int
    """How many times a substep goes over the joints and contacts."""
    substeps: int
    """How many equal parts a step is integrated in. These help more than iterations do."""
    soft_timestep: float
    """The longest substep that soft bodies take, in seconds."""
    soft_refinement: int
    """Into how many parts a soft body that bears a load may cut that."""
    baumgarte: float
    """The share of an overlap that one substep removes."""
    gravity: ArrayLike
    """In m/s²."""
    push_out_speed: float
    """Overlapping bodies part no faster than this, in m/s."""
    bounce_speed: float
    """Slower impacts than this, in m/s, do not bounce."""
    sleeping: bool
    """Whether bodies at rest stop being simulated until something disturbs them."""
    sleep_speed: float
    """A body is at rest while no part of it is faster than this, in m/s."""
    sleep_delay: float
    """Touching bodies sleep once all of them have been at rest for so many seconds."""
    backend: Backend | None
    """With `None`, the one that `PHALANX_SIMD` names, or else the fastest."""


_CHECKS: dict[str, Callable[[str, Any], object]] = {
    "contact_iterations": whole,
    "substeps": whole,
    "soft_refinement": whole,
    "gravity": as_vector,
    "sleeping": lambda name, value: bool(as_real(name, value)),
    "backend": lambda _, value: None if value is None else str(value),
}


def checked_settings(settings: Mapping[str, Any]) -> dict[str, object]:
    """As the engine takes them."""
    require_known("a world has no setting", settings, WorldSettings.__optional_keys__)
    return {name: _CHECKS.get(name, as_real)(name, value) for name, value in settings.items()}
