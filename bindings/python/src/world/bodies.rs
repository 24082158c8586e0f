//! A world's rigid bodies.

use numpy::{PyReadonlyArray1, PyReadwriteArray1};
use phalanx::glam::Vec3;
use phalanx::{BodyHandle, BodyKind, BodyMut, BodyRef, ColliderHandle, Inertial, RigidBody};
use pyo3::prelude::*;

use super::World;
use super::colliders::ColliderOptions;
use crate::refused;
use crate::values::{Floats, Place, place, pose, rotation};

/// A position, a quaternion, a linear velocity and an angular velocity.
type Row = [f32; 13];

/// What the bodies of one `World.add_bodies` have in common.
#[derive(FromPyObject)]
#[pyo3(from_item_all)]
pub struct BodyOptions {
    kind: String,
    colliders: Vec<ColliderOptions>,
    /// A mass, a frame and three moments.
    inertial: Option<(f32, Place, [f32; 3])>,
    linear_damping: f32,
    angular_damping: f32,
    gravity_scale: f32,
    can_sleep: bool,
}

impl BodyOptions {
    fn body(self) -> PyResult<RigidBody> {
        let mut body = RigidBody::new(self.kind.parse::<BodyKind>().map_err(refused)?)
            .damping(self.linear_damping, self.angular_damping)
            .gravity_scale(self.gravity_scale)
            .can_sleep(self.can_sleep);
        if let Some((mass, frame, moments)) = self.inertial {
            body = body.inertial(Inertial { mass, frame: pose(frame), moments: moments.into() });
        }
        Ok(self.colliders.iter().map(ColliderOptions::collider).fold(body, RigidBody::collider))
    }
}

/// A `phalanx.BodyState`'s fields.
#[derive(IntoPyObject)]
pub struct BodyState {
    kind: &'static str,
    position: [f32; 3],
    quaternion: [f32; 4],
    linear_velocity: [f32; 3],
    angular_velocity: [f32; 3],
    mass: f32,
    center_of_mass: [f32; 3],
    inertia: [[f32; 3]; 3],
    is_sleeping: bool,
}

/// If one is refused, those before it are taken out again.
#[pyfunction]
pub fn add_bodies(world: &mut World, options: BodyOptions, rows: Floats) -> PyResult<Vec<u64>> {
    let (world, body, mut added) = (&mut world.world, options.body()?, Vec::new());
    for &row in rows.as_slice()?.as_chunks().0 {
        match world.add_body(started(body.clone(), row)) {
            Ok(handle) => added.push(handle),
            Err(error) => {
                added
                    .into_iter()
                    .rev()
                    .try_for_each(|own| world.remove_body(own))
                    .map_err(refused)?;
                return Err(refused(error));
            }
        }
    }
    Ok(added.into_iter().map(BodyHandle::to_bits).collect())
}

fn started(body: RigidBody, [x, y, z, w, i, j, k, rates @ ..]: Row) -> RigidBody {
    body.position(Vec3::new(x, y, z))
        .rotation(rotation([w, i, j, k]))
        .linear_velocity(Vec3::from_slice(&rates))
        .angular_velocity(Vec3::from_slice(&rates[3..]))
}

#[pyfunction]
pub fn remove_body(world: &mut World, body: u64) -> PyResult<()> {
    world.world.remove_body(BodyHandle::from_bits(body)).map_err(refused)
}

#[pyfunction]
pub fn states(
    world: &World,
    bodies: PyReadonlyArray1<u64>,
    is_interpolated: bool,
    mut out: PyReadwriteArray1<f32>,
) -> PyResult<()> {
    let rows: &mut [Row] = out.as_slice_mut()?.as_chunks_mut().0;
    for (&body, row) in bodies.as_slice()?.iter().zip(rows) {
        let body = world.body(body)?;
        let frame = if is_interpolated { body.interpolated_pose() } else { body.pose() };
        let (position, quaternion) = place(frame);
        row[..3].copy_from_slice(&position);
        row[3..7].copy_from_slice(&quaternion);
        body.linear_velocity().write_to_slice(&mut row[7..]);
        body.angular_velocity().write_to_slice(&mut row[10..]);
    }
    Ok(())
}

/// With its colliders.
#[pyfunction]
pub fn body_state(world: &World, body: u64) -> PyResult<(BodyState, Vec<u64>)> {
    let body = world.body(body)?;
    let (position, quaternion) = place(body.pose());
    let state = BodyState {
        kind: body.kind().name(),
        position,
        quaternion,
        linear_velocity: body.linear_velocity().into(),
        angular_velocity: body.angular_velocity().into(),
        mass: body.mass(),
        center_of_mass: body.center_of_mass().into(),
        inertia: body.inertia().to_cols_array_2d(),
        is_sleeping: body.is_sleeping(),
    };
    Ok((state, body.colliders().map(ColliderHandle::to_bits).collect()))
}

#[pyfunction]
pub fn set_kind(world: &mut World, body: u64, kind: &str) -> PyResult<()> {
    world.body_mut(body)?.set_kind(kind.parse().map_err(refused)?).map_err(refused)
}

#[pyfunction]
pub fn set_pose(world: &mut World, body: u64, place: Place) -> PyResult<()> {
    world.body_mut(body)?.set_pose(pose(place)).map_err(refused)
}

#[pyfunction]
pub fn set_velocity(
    world: &mut World,
    body: u64,
    linear: [f32; 3],
    angular: [f32; 3],
) -> PyResult<()> {
    world.body_mut(body)?.set_velocity(linear.into(), angular.into()).map_err(refused)
}

#[pyfunction]
pub fn load_body(
    world: &mut World,
    body: u64,
    kind: &str,
    amount: [f32; 3],
    point: Option<[f32; 3]>,
) -> PyResult<()> {
    let (mut body, amount) = (world.body_mut(body)?, amount.into());
    match (kind, point.map(Vec3::from)) {
        ("force", None) => body.apply_force(amount),
        ("force", Some(point)) => body.apply_force_at(amount, point),
        ("torque", None) => body.apply_torque(amount),
        ("impulse", None) => body.apply_impulse(amount),
        ("impulse", Some(point)) => body.apply_impulse_at(amount, point),
        ("angular impulse", None) => body.apply_angular_impulse(amount),
        _ => return Err(refused(format_args!("a body cannot be given such a {kind}"))),
    }
    .map_err(refused)
}

#[pyfunction]
pub fn wake(world: &mut World, body: u64) -> PyResult<()> {
    world.body_mut(body).map(|mut body| body.wake())
}

impl World {
    pub(super) fn body(&self, body: u64) -> PyResult<BodyRef<'_>> {
        self.world.body(BodyHandle::from_bits(body)).map_err(refused)
    }

    fn body_mut(&mut self, body: u64) -> PyResult<BodyMut<'_>> {
        self.world.body_mut(BodyHandle::from_bits(body)).map_err(refused)
    }
}
