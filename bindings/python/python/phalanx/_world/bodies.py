"""Rigid bodies."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Literal

import numpy as np
from numpy.typing import ArrayLike

from phalanx import _native
from phalanx._arguments import (
    UNTURNED,
    ZERO,
    Handle,
    Handles,
    as_handle,
    as_handles,
    as_place,
    as_real,
    as_vector,
    require,
)
from phalanx._arrays import Floats, empty, side_by_side, with_arrays
from phalanx._native import Shape
from phalanx._world.colliders import Collider, collider_options

BodyKind = Literal["dynamic", "kinematic", "static"]


@dataclass(frozen=True, eq=False, kw_only=True)
class Inertial:
    """A body's mass, in place of what its colliders' densities would give."""

    mass: float
    moments: ArrayLike
    """About its three principal axes, in kg·m²."""
    position: ArrayLike = ZERO
    """Its centre of mass, in its own frame."""
    quaternion: ArrayLike = UNTURNED
    """Its principal axes, in its own frame."""


@dataclass(frozen=True, eq=False, kw_only=True)
class BodyState:
    """A body at one moment. Unless it is dynamic, its mass and inertia are zero."""

    kind: BodyKind
    position: Floats
    quaternion: Floats
    linear_velocity: Floats
    """Of its centre of mass."""
    angular_velocity: Floats
    mass: float
    center_of_mass: Floats
    inertia: Floats
    """(3, 3), about its centre of mass, in the world's axes."""
    is_sleeping: bool
    colliders: Handles
    """In the order that they were added."""


class Bodies:
    """A `World`'s calls on rigid bodies."""

    _native: _native.World

    @property
    def bodies(self) -> Handles:
        """Every body."""
        return np.array(self._native.bodies(), np.uint64)

    def add_bodies(
        self,
        colliders: Collider | Shape | Iterable[Collider | Shape],
        positions: ArrayLike = ZERO,
        quaternions: ArrayLike = UNTURNED,
        *,
        kind: BodyKind = "dynamic",
        linear_velocities: ArrayLike = ZERO,
        angular_velocities: ArrayLike = ZERO,
        inertial: Inertial | None = None,
        linear_damping: float = 0.0,
        angular_damping: float = 0.0,
        gravity_scale: float = 1.0,
        can_sleep: bool = True,
    ) -> Handles:
        """Add a body with all these colliders for each row, or one if there are no rows.

        A shape stands for a `Collider` with its defaults. Damping is a rate of decay, in 1/s.
        """
        parts = colliders if isinstance(colliders, Iterable) else [colliders]
        options = {
            "kind": str(kind),
            "colliders": [collider_options(part) for part in parts],
            "inertial": None if inertial is None else _inertial(inertial),
            "linear_damping": as_real("linear_damping", linear_damping),
            "angular_damping": as_real("angular_damping", angular_damping),
            "gravity_scale": as_real("gravity_scale", gravity_scale),
            "can_sleep": bool(can_sleep),
        }
        rows = side_by_side(
            positions=(positions, 3),
            quaternions=(quaternions, 4),
            linear_velocities=(linear_velocities, 3),
            angular_velocities=(angular_velocities, 3),
        )
        return np.array(_native.add_bodies(self._native, options, rows.reshape(-1)), np.uint64)

    def remove_body(self, body: Handle) -> None:
        """Remove a body with its joints."""
        _native.remove_body(self._native, as_handle(body))

    def states(self, bodies: ArrayLike | None = None, *, interpolated: bool = False) -> Floats:
        """(bodies, 13): each position, quaternion, linear velocity and angular velocity.

        `interpolated` poses are for drawing: they lie between the last two steps, as far along as
        the time that `advance` has left over.
        """
        handles = self.bodies if bodies is None else as_handles(bodies)
        out = empty(*handles.shape, 13)
        _native.states(self._native, handles.ravel(), bool(interpolated), out.reshape(-1))
        return out

    def body_state(self, body: Handle) -> BodyState:
        """All about one body. For the motion of many, `states` is much quicker."""
        fields, colliders = _native.body_state(self._native, as_handle(body))
        return BodyState(**with_arrays(fields), colliders=np.array(colliders, np.uint64))

    def set_kind(self, body: Handle, kind: BodyKind) -> None:
        """Change what moves a body. To become dynamic it needs mass, and only solid shapes."""
        _native.set_kind(self._native, as_handle(body), str(kind))

    def set_pose(self, body: Handle, position: ArrayLike, quaternion: ArrayLike = UNTURNED) -> None:
        """Move a body at once."""
        _native.set_pose(self._native, as_handle(body), as_place(position, quaternion))

    def set_velocity(self, body: Handle, linear: ArrayLike, angular: ArrayLike = ZERO) -> None:
        """Set the velocity of a body's centre of mass, and its spin."""
        rates = as_vector("linear", linear), as_vector("angular", angular)
        _native.set_velocity(self._native, as_handle(body), *rates)

    def apply_force(self, body: Handle, force: ArrayLike, *, at: ArrayLike | None = None) -> None:
        """Push a body during the next step, at a point or at its centre of mass."""
        self._load(body, "force", force, at)

    def apply_torque(self, body: Handle, torque: ArrayLike) -> None:
        """Twist a body during the next step."""
        self._load(body, "torque", torque)

    def apply_impulse(
        self, body: Handle, impulse: ArrayLike, *, at: ArrayLike | None = None
    ) -> None:
        """Strike a body, at a point or at its centre of mass."""
        self._load(body, "impulse", impulse, at)

    def apply_angular_impulse(self, body: Handle, impulse: ArrayLike) -> None:
        """Add to a body's angular momentum."""
        self._load(body, "angular impulse", impulse)

    def wake(self, body: Handle) -> None:
        """Wake a body, and all that it touches."""
        _native.wake(self._native, as_handle(body))

    def _load(
        self, body: Handle, kind: str, amount: ArrayLike, at: ArrayLike | None = None
    ) -> None:
        point = None if at is None else as_vector("at", at)
        _native.load_body(self._native, as_handle(body), kind, as_vector(kind, amount), point)


def _inertial(given: Inertial) -> tuple[object, ...]:
    own = require("inertial", given, Inertial)
    frame = as_place(own.position, own.quaternion)
    return as_real("mass", own.mass), frame, as_vector("moments", own.moments)
