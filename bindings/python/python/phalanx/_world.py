"""One large scene of rigid bodies, soft bodies and fluids."""

import copyreg
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Literal, Unpack

import numpy as np
from numpy.typing import ArrayLike

from phalanx import _native
from phalanx._arguments import (
    ALL_GROUPS,
    UNTURNED,
    ZERO,
    Handle,
    Handles,
    as_handle,
    as_handles,
    as_pair,
    as_place,
    as_real,
    as_vector,
    require,
)
from phalanx._arrays import Floats, empty, shaped, side_by_side, thread_count, whole
from phalanx._character import Character
from phalanx._fluid import Fluid, FluidSettings, checked_settings
from phalanx._model import Model, require_model
from phalanx._native import Shape
from phalanx._poses import Poses
from phalanx._ragdoll import Ragdoll, RagdollSpec, seat
from phalanx._soft import Elasticity, SoftBody, SoftShape, particle_indices

Part = Shape | tuple[Shape, ArrayLike] | tuple[Shape, ArrayLike, ArrayLike]
"""A shape, or one with its position and quaternion in the body's frame."""


@dataclass(frozen=True, eq=False)
class Hits:
    """What each ray met. For a miss the body is 0 and the rest is NaN."""

    bodies: Handles
    distances: Floats
    points: Floats
    normals: Floats


class World:
    """Bodies and joints that come and go. A handle is a number; a stale one is a `ValueError`.

    Quaternions have w first, and vectors are in the world's axes.
    """

    def __init__(
        self,
        preset: Literal["default", "fast", "accurate", "game"] = "game",
        *,
        timestep: float | None = None,
        substeps: int | None = None,
        soft_timestep: float | None = None,
        soft_refinement: int | None = None,
        gravity: ArrayLike | None = None,
        sleeping: bool | None = None,
        threads: int | None = None,
    ) -> None:
        """What is not given is the preset's.

        `soft_timestep` is a soft body's longest substep. One that may have to carry something
        heavier cuts that into at most `soft_refinement` parts.
        """
        down = None if gravity is None else as_vector("gravity", gravity)
        count = None if substeps is None else whole("substeps", substeps, 1)
        parts = None if soft_refinement is None else whole("soft_refinement", soft_refinement, 1)
        self._native = _native.World(
            preset, timestep, count, (soft_timestep, parts), down, sleeping, thread_count(threads)
        )

    def step(self, steps: int = 1) -> None:
        """Advance the world. Other Python threads run meanwhile."""
        self._native.step(whole("steps", steps))

    @property
    def time(self) -> float:
        """Simulated seconds so far."""
        return self._native.time()

    @property
    def bodies(self) -> Handles:
        """Every body."""
        return np.array(self._native.bodies(), np.uint64)

    @property
    def soft_bodies(self) -> list[SoftBody]:
        """Every soft body."""
        return [SoftBody(self._native, handle) for handle in self._native.soft_bodies()]

    @property
    def fluids(self) -> list[Fluid]:
        """Every fluid."""
        return [Fluid(self._native, handle) for handle in self._native.fluids()]

    def add_bodies(
        self,
        shapes: Shape | Sequence[Part],
        positions: ArrayLike = ZERO,
        quaternions: ArrayLike = UNTURNED,
        *,
        kind: Literal["dynamic", "kinematic", "static"] = "dynamic",
        velocities: ArrayLike = ZERO,
        angular_velocities: ArrayLike = ZERO,
        density: float = 1000.0,
        friction: float = 0.5,
        restitution: float = 0.0,
        report_contacts: bool = False,
    ) -> Handles:
        """Add a body of these shapes for each row, or one if there are no rows."""
        parts = [shapes] if isinstance(shapes, Shape) else shapes
        placed = [
            (part, as_place()) if isinstance(part, Shape) else (part[0], as_place(*part[1:]))
            for part in parts
        ]
        states = side_by_side(
            positions=(positions, 3),
            quaternions=(quaternions, 4),
            velocities=(velocities, 3),
            angular_velocities=(angular_velocities, 3),
        )
        surface = (density, friction, restitution), report_contacts
        return np.array(
            self._native.add_bodies(kind, placed, surface, states.reshape(-1)), np.uint64
        )

    def remove_body(self, body: Handle) -> None:
        """Remove a body with its joints."""
        self._native.remove_body(as_handle(body))

    def states(self, bodies: ArrayLike | None = None) -> Floats:
        """(bodies, 13): each position, quaternion, velocity and angular velocity."""
        handles = self.bodies if bodies is None else as_handles(bodies)
        out = empty(*handles.shape, 13)
        self._native.states(np.ascontiguousarray(handles).reshape(-1), out.reshape(-1))
        return out

    def set_pose(self, body: Handle, position: ArrayLike, quaternion: ArrayLike = UNTURNED) -> None:
        """Move a body at once."""
        self._native.set_pose(as_handle(body), as_place(position, quaternion))

    def set_velocity(self, body: Handle, linear: ArrayLike, angular: ArrayLike = ZERO) -> None:
        """Set the velocity of a body's centre of mass, and its spin."""
        self._native.set_velocity(
            as_handle(body), as_vector("linear", linear), as_vector("angular", angular)
        )

    def apply_force(self, body: Handle, force: ArrayLike, at: ArrayLike | None = None) -> None:
        """Push a body during the next step, at a point or at its centre of mass."""
        self._native.push(
            as_handle(body),
            as_vector("force", force),
            None if at is None else as_vector("at", at),
            False,
        )

    def apply_impulse(self, body: Handle, impulse: ArrayLike, at: ArrayLike | None = None) -> None:
        """Strike a body, at a point or at its centre of mass."""
        self._native.push(
            as_handle(body),
            as_vector("impulse", impulse),
            None if at is None else as_vector("at", at),
            True,
        )

    def add_joint(
        self,
        kind: Literal["fixed", "revolute", "prismatic", "ball", "socket"],
        first: Handle | None,
        second: Handle,
        *,
        anchor: ArrayLike = ZERO,
        axis: ArrayLike = (0, 0, 1),
        across: ArrayLike = (1, 0, 0),
        limits: ArrayLike | None = None,
        drive: tuple[float, float] | None = None,
    ) -> int:
        """Join two bodies as they stand, or with `None` a body to the world.

        `drive` is (kp, kv). The control is then a position, or a speed if kp is zero, or a force
        if both are. `limits` is (low, high).

        A socket has three angles: a swing about `across`, one about `axis` × `across`, and a twist
        about `axis`. It needs `limits`, with three lows and three highs, and a drive acts on each.
        """
        shape = (2, 3) if kind == "socket" else (2,)
        options = {
            "kind": kind,
            "anchor": as_vector("anchor", anchor),
            "axis": as_vector("axis", axis),
            "across": as_vector("across", across),
            "limits": [] if limits is None else shaped("limits", limits, shape).ravel().tolist(),
            "drive": None if drive is None else as_vector("drive", drive, 2),
        }
        pair = None if first is None else as_handle(first), as_handle(second)
        return self._native.add_joint(*pair, options)

    def remove_joint(self, joint: int) -> None:
        """Remove a joint, and wake its bodies."""
        self._native.remove_joint(as_handle(joint))

    def set_control(self, joint: int, control: ArrayLike) -> None:
        """Set the control of a joint's drive, or a socket's three. It holds until it is set again."""
        if (values := shaped("control", control, (), (3,))).ndim:
            self._native.set_controls(as_handle(joint), values.tolist())
        else:
            self._native.set_control(as_handle(joint), float(values))

    def set_target(self, joint: int, quaternion: ArrayLike) -> None:
        """Set a socket's controls to the angles of a rotation, whose x is `across` and z `axis`."""
        self._native.set_target(as_handle(joint), as_vector("quaternion", quaternion, 4))

    def set_drive(self, joint: int, drive: tuple[float, float]) -> None:
        """Give a joint another (kp, kv), and keep its controls."""
        self._native.set_drive(as_handle(joint), as_vector("drive", drive, 2))

    def joint_state(self, joint: int) -> tuple[float, float]:
        """A revolute or prismatic joint's position and speed."""
        return self._native.joint_state(as_handle(joint))

    def joint_angles(self, joint: int) -> Floats:
        """(3,): a socket's two swings and its twist."""
        out = empty(3)
        out[:] = self._native.joint_angles(as_handle(joint))
        return out

    def add_ragdoll(
        self,
        spec: RagdollSpec | Character,
        position: ArrayLike = ZERO,
        quaternion: ArrayLike = UNTURNED,
        *,
        poses: Poses | None = None,
        character: int = 0,
    ) -> Ragdoll:
        """Add a ragdoll with its model's frame there, at rest or in the pose of one of a crowd.

        `phalanx.Y_UP` stands a glTF character upright. One that is given in place of a spec is
        fitted afresh, so for many ragdolls call `RagdollSpec.from_character` once.
        """
        fitted = RagdollSpec.from_character(spec) if isinstance(spec, Character) else spec
        options = require("spec", fitted, RagdollSpec)._options()
        start = None if poses is None else seat(poses, character)
        place = as_place(position, quaternion)
        return Ragdoll(_added=_native.Ragdoll(self._native, options, place, start))

    def add_soft_body(
        self,
        shape: SoftShape,
        position: ArrayLike = ZERO,
        quaternion: ArrayLike = UNTURNED,
        *,
        mass: float,
        stiffness: float,
        elasticity: Elasticity | None = None,
        pins: ArrayLike = (),
        velocity: ArrayLike = ZERO,
        thickness: float | None = None,
        friction: float = 0.5,
        groups: tuple[int, int] = ALL_GROUPS,
        self_collision: bool = False,
        wind: ArrayLike | None = None,
        linear_damping: float = 0.0,
    ) -> SoftBody:
        """Add cloth, a rope or a solid, of this whole mass, whose edges are so stiff in N/m.

        Shear is as stiff, volume is kept and bending is free, unless `elasticity` gives that kind
        a compliance (m/N, or 1/Pa for volume) and a damping (s). `thickness` is how far it keeps
        from colliders. `groups` has the bits of those that it is in, and of those that it
        collides with. With no `wind`, it is in a vacuum.
        """
        if not isinstance(shape, SoftShape):
            raise TypeError(f"shape must be a phalanx.SoftShape, not {type(shape).__name__}")
        options = {
            "mass": as_real("mass", mass),
            "stiffness": as_real("stiffness", stiffness),
            "elasticity": [
                (kind, as_vector(f"the {kind} elasticity", pair, 2))
                for kind, pair in (elasticity or {}).items()
            ],
            "pins": particle_indices("pins", pins).tolist(),
            "place": as_place(position, quaternion),
            "velocity": as_vector("velocity", velocity),
            "thickness": None if thickness is None else as_real("thickness", thickness),
            "friction": as_real("friction", friction),
            "groups": as_pair("groups", groups),
            "self_collision": bool(self_collision),
            "wind": None if wind is None else as_vector("wind", wind),
            "linear_damping": as_real("linear_damping", linear_damping),
        }
        return SoftBody(self._native, _native.SoftBody.add(self._native, shape, options))

    def add_fluid(self, **settings: Unpack[FluidSettings]) -> Fluid:
        """Add a fluid that has no particles yet. Most need only a `spacing`, and perhaps a `tank`."""
        return Fluid(self._native, _native.Fluid.add(self._native, checked_settings(settings)))

    def cast_rays(self, origins: ArrayLike, directions: ArrayLike) -> Hits:
        """The first thing that each ray meets."""
        rays = side_by_side(origins=(origins, 3), directions=(directions, 3))
        bodies, rows = np.zeros(len(rays), np.uint64), np.full((len(rays), 7), np.nan, np.float32)
        self._native.cast_rays(rays.reshape(-1), bodies, rows.reshape(-1))
        return Hits(bodies, rows[:, 0].copy(), rows[:, 1:4].copy(), rows[:, 4:].copy())

    def drain_events(self) -> list[tuple[str, int, int]]:
        """Each "contact_began", "contact_ended" or "diverged" since the last call, with its bodies.

        A "soft_body_diverged" or a "fluid_diverged" comes with that one's `handle`.
        """
        return self._native.drain_events()

    def spawn(
        self, model: Model, position: ArrayLike = ZERO, quaternion: ArrayLike = UNTURNED
    ) -> "Instance":
        """Add a model, with its own world's frame there. It needs substeps of about 0.5 ms."""
        return Instance(
            self._native,
            model,
            self._native.spawn(_owned(model), as_place(position, quaternion)),
        )

    def state_hash(self) -> int:
        """A hash of all poses and velocities, which is the same on every machine."""
        return self._native.state_hash()

    def snapshot(self) -> bytes:
        """Everything in it but its spawned models' descriptions, which a pickle also holds."""
        return self._native.snapshot()[0]

    def restore(self, snapshot: bytes, models: Iterable[Model] = ()) -> None:
        """Become the world of a snapshot, with its handles, and go on from there bit for bit.

        `models` must have any that were spawned in it, and are not spawned here now.
        """
        self._native.restore(snapshot, [_owned(model) for model in models])


def _owned(model: Model) -> tuple[_native.Model, Model]:
    return require_model(model)._native, model


def _unpickled(snapshot: bytes, models: list[Model], threads: int) -> _native.World:
    """Pickles name this function, so it must stay where it is."""
    world = _native.World("default", None, None, (None, None), None, None, threads)
    world.restore(snapshot, [_owned(model) for model in models])
    return world


# Whatever is in a world refers to its native half, so that is what a pickle holds once for them all.
copyreg.pickle(_native.World, lambda world: (_unpickled, (*world.snapshot(), world.threads())))


class Instance:
    """A model in a `World`. Its fields are those of one world of a `Batch`."""

    def __init__(self, world: _native.World, model: Model, handle: int) -> None:
        """Use `World.spawn`."""
        self._world, self.model, self._handle = world, model, handle

    def get(self, field: str) -> Floats:
        """Any field."""
        return np.array(self._world.get(self._handle, field), np.float32).reshape(
            self.model.shape(field)
        )

    def set(self, field: str, values: ArrayLike) -> None:
        """Set qpos, qvel, ctrl, act, mocap_pos, mocap_quat or eq_active."""
        self._world.set(
            self._handle, field, shaped(field, values, self.model.shape(field)).reshape(-1)
        )

    def despawn(self) -> None:
        """Remove it, with its bodies."""
        self._world.despawn(self._handle)
