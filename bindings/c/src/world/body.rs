//! The bodies that are in a world.

use std::ffi::c_char;
use std::mem::MaybeUninit;

use phalanx::{BodyHandle, BodyMut, Pose};

use super::scene;
use crate::boundary::{Outcome, PhalanxStatus, array, buffer, copy_out, given, guard, text};
use crate::{PhalanxPose, PhalanxRigidBody, PhalanxVector, PhalanxWorld};

/// Where a body is, and how it moves.
#[repr(C)]
pub struct PhalanxBodyState {
    /// Of its own frame.
    pub pose: PhalanxPose,
    /// Of its centre of mass.
    pub linear_velocity: PhalanxVector,
    /// In rad/s.
    pub angular_velocity: PhalanxVector,
}

fn body_of(world: Option<&mut PhalanxWorld>, body: u64) -> Outcome<BodyMut<'_>> {
    Ok(scene(world)?.body_mut(BodyHandle::from_bits(body))?)
}

/// Adds a body, with its own frame at `pose`.
#[unsafe(no_mangle)]
pub extern "C" fn phalanx_world_add_body(
    world: Option<&mut PhalanxWorld>,
    body: Option<&PhalanxRigidBody>,
    pose: Option<&PhalanxPose>,
    out: Option<&mut MaybeUninit<u64>>,
) -> PhalanxStatus {
    guard(|| {
        let Pose { position, rotation } = given(pose, "pose")?.into();
        let body = given(body, "body")?.0.clone().position(position).rotation(rotation);
        given(out, "out")?.write(scene(world)?.add_body(body)?.to_bits());
        Ok(())
    })
}

/// Removes a body with its joints.
#[unsafe(no_mangle)]
pub extern "C" fn phalanx_world_remove_body(
    world: Option<&mut PhalanxWorld>,
    body: u64,
) -> PhalanxStatus {
    guard(|| Ok(scene(world)?.remove_body(BodyHandle::from_bits(body))?))
}

/// Writes the state of each of `length` bodies.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn phalanx_world_get_bodies(
    world: Option<&PhalanxWorld>,
    bodies: *const u64,
    out: *mut MaybeUninit<PhalanxBodyState>,
    length: usize,
) -> PhalanxStatus {
    guard(|| {
        // SAFETY: the header requires this of the caller.
        let (bodies, out) =
            unsafe { (array(bodies, length, "bodies")?, buffer(out, length, "out")?) };
        let world = &given(world, "world")?.world;
        let bodies = bodies.iter().map(|&body| world.body(BodyHandle::from_bits(body)));
        for (body, out) in bodies.collect::<Result<Vec<_>, _>>()?.into_iter().zip(out) {
            let (linear_velocity, angular_velocity) =
                (body.linear_velocity().into(), body.angular_velocity().into());
            out.write(PhalanxBodyState {
                pose: body.pose().into(),
                linear_velocity,
                angular_velocity,
            });
        }
        Ok(())
    })
}

/// Writes something more about one body.
///
/// | `name`           | `out`                       |
/// |------------------|-----------------------------|
/// | "mass"           | One, in kg                  |
/// | "center_of_mass" | Three, in the world's frame |
/// | "is_sleeping"    | 1 or 0                      |
#[unsafe(no_mangle)]
pub unsafe extern "C" fn phalanx_world_get_body(
    world: Option<&PhalanxWorld>,
    body: u64,
    name: *const c_char,
    out: *mut f32,
    length: usize,
) -> PhalanxStatus {
    guard(|| {
        // SAFETY: the header requires this of the caller.
        let (name, out) = unsafe { (text(name, "name")?, buffer(out, length, "out")?) };
        let body = given(world, "world")?.world.body(BodyHandle::from_bits(body))?;
        let values: &[f32] = match name {
            "mass" => &[body.mass()],
            "center_of_mass" => &body.center_of_mass().to_array(),
            "is_sleeping" => &[body.is_sleeping().into()],
            _ => return Err(format!("a body has no {name:?}").into()),
        };
        copy_out(out, values, name)
    })
}

/// Makes a body "dynamic", "kinematic" or "static".
#[unsafe(no_mangle)]
pub unsafe extern "C" fn phalanx_world_set_kind(
    world: Option<&mut PhalanxWorld>,
    body: u64,
    kind: *const c_char,
) -> PhalanxStatus {
    guard(|| {
        // SAFETY: the header requires this of the caller.
        let kind = unsafe { text(kind, "kind") }?.parse()?;
        Ok(body_of(world, body)?.set_kind(kind)?)
    })
}

/// Moves a body at once.
#[unsafe(no_mangle)]
pub extern "C" fn phalanx_world_set_pose(
    world: Option<&mut PhalanxWorld>,
    body: u64,
    pose: Option<&PhalanxPose>,
) -> PhalanxStatus {
    guard(|| Ok(body_of(world, body)?.set_pose(given(pose, "pose")?.into())?))
}

/// Sets the velocity of a body's centre of mass, and its spin.
#[unsafe(no_mangle)]
pub extern "C" fn phalanx_world_set_velocity(
    world: Option<&mut PhalanxWorld>,
    body: u64,
    linear: PhalanxVector,
    angular: PhalanxVector,
) -> PhalanxStatus {
    guard(|| Ok(body_of(world, body)?.set_velocity(linear.into(), angular.into())?))
}

/// Pushes a body at its centre of mass, during the next step.
#[unsafe(no_mangle)]
pub extern "C" fn phalanx_world_apply_force(
    world: Option<&mut PhalanxWorld>,
    body: u64,
    force: PhalanxVector,
) -> PhalanxStatus {
    guard(|| Ok(body_of(world, body)?.apply_force(force.into())?))
}

/// Pushes a body at a point of the world, during the next step.
#[unsafe(no_mangle)]
pub extern "C" fn phalanx_world_apply_force_at(
    world: Option<&mut PhalanxWorld>,
    body: u64,
    force: PhalanxVector,
    point: PhalanxVector,
) -> PhalanxStatus {
    guard(|| Ok(body_of(world, body)?.apply_force_at(force.into(), point.into())?))
}

/// Twists a body during the next step.
#[unsafe(no_mangle)]
pub extern "C" fn phalanx_world_apply_torque(
    world: Option<&mut PhalanxWorld>,
    body: u64,
    torque: PhalanxVector,
) -> PhalanxStatus {
    guard(|| Ok(body_of(world, body)?.apply_torque(torque.into())?))
}

/// Strikes a body at its centre of mass.
#[unsafe(no_mangle)]
pub extern "C" fn phalanx_world_apply_impulse(
    world: Option<&mut PhalanxWorld>,
    body: u64,
    impulse: PhalanxVector,
) -> PhalanxStatus {
    guard(|| Ok(body_of(world, body)?.apply_impulse(impulse.into())?))
}

/// Strikes a body at a point of the world.
#[unsafe(no_mangle)]
pub extern "C" fn phalanx_world_apply_impulse_at(
    world: Option<&mut PhalanxWorld>,
    body: u64,
    impulse: PhalanxVector,
    point: PhalanxVector,
) -> PhalanxStatus {
    guard(|| Ok(body_of(world, body)?.apply_impulse_at(impulse.into(), point.into())?))
}

/// Adds to a body's angular momentum.
#[unsafe(no_mangle)]
pub extern "C" fn phalanx_world_apply_angular_impulse(
    world: Option<&mut PhalanxWorld>,
    body: u64,
    impulse: PhalanxVector,
) -> PhalanxStatus {
    guard(|| Ok(body_of(world, body)?.apply_angular_impulse(impulse.into())?))
}
