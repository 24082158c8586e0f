//! The joints that are in a world.

use std::ffi::c_char;
use std::mem::MaybeUninit;

use phalanx::glam::{Quat, Vec3};
use phalanx::{BodyHandle, JointHandle, JointMut};

use super::scene;
use crate::boundary::{Outcome, PhalanxStatus, array, buffer, copy_out, given, guard, text};
use crate::settings::{rounded, unknown};
use crate::{PhalanxJointDrive, PhalanxRigidJoint, PhalanxWorld};

fn change(world: Option<&mut PhalanxWorld>, joint: u64) -> Outcome<JointMut<'_>> {
    Ok(scene(world)?.joint_mut(JointHandle::from_bits(joint))?)
}

/// Joins two bodies as they stand. A `first` of zero is the world itself.
#[unsafe(no_mangle)]
pub extern "C" fn phalanx_world_add_joint(
    world: Option<&mut PhalanxWorld>,
    first: u64,
    second: u64,
    joint: Option<&PhalanxRigidJoint>,
    out: Option<&mut MaybeUninit<u64>>,
) -> PhalanxStatus {
    guard(|| {
        let (out, joint) = (given(out, "out")?, given(joint, "joint")?.0);
        let first = (first != 0).then(|| BodyHandle::from_bits(first));
        out.write(scene(world)?.add_joint(first, BodyHandle::from_bits(second), joint)?.to_bits());
        Ok(())
    })
}

/// Removes a joint.
#[unsafe(no_mangle)]
pub extern "C" fn phalanx_world_remove_joint(
    world: Option<&mut PhalanxWorld>,
    joint: u64,
) -> PhalanxStatus {
    guard(|| Ok(scene(world)?.remove_joint(JointHandle::from_bits(joint))?))
}

/// Sets what a joint's drive is to do, which holds until it is set again.
///
/// | `name`     | `values`                                              |
/// |------------|-------------------------------------------------------|
/// | "control"  | One, for a revolute or prismatic joint                |
/// | "controls" | Three, for a socket's angles                          |
/// | "target"   | A quaternion, whose angles become a socket's controls |
#[unsafe(no_mangle)]
pub unsafe extern "C" fn phalanx_world_set_joint(
    world: Option<&mut PhalanxWorld>,
    joint: u64,
    name: *const c_char,
    values: *const f64,
    length: usize,
) -> PhalanxStatus {
    guard(|| {
        // SAFETY: the header requires this of the caller.
        let (name, values) = unsafe { (text(name, "name")?, array(values, length, "values")?) };
        let mut joint = change(world, joint)?;
        match (name, rounded(values).as_slice()) {
            ("control", &[value]) => joint.set_control(value)?,
            ("controls", &[x, y, z]) => joint.set_controls(Vec3::new(x, y, z))?,
            ("target", &[w, x, y, z]) => joint.set_target(Quat::from_xyzw(x, y, z, w))?,
            _ => return Err(unknown("a joint in a world", name, values)),
        }
        Ok(())
    })
}

/// Gives a joint another drive, and keeps its controls.
#[unsafe(no_mangle)]
pub extern "C" fn phalanx_world_set_drive(
    world: Option<&mut PhalanxWorld>,
    joint: u64,
    drive: Option<&PhalanxJointDrive>,
) -> PhalanxStatus {
    guard(|| Ok(change(world, joint)?.set_drive(given(drive, "drive")?.0)?))
}

/// Writes something about a joint.
///
/// | `name`            | `out`                                                                 |
/// |-------------------|-----------------------------------------------------------------------|
/// | "position"        | A revolute joint's angle with its turns, a prismatic one's travel, or |
/// |                   | a distance joint's length                                             |
/// | "velocity"        | The rate of that                                                      |
/// | "rotation"        | The quaternion of its frame on the second body, in that on the first  |
/// | "angles"          | That rotation as a socket's three angles                              |
/// | "gap"             | How far its anchor is from where it should be held, in metres         |
/// | "reaction_force"  | Three: its force on the second body, with its limit's and its drive's |
/// | "reaction_torque" | Three: the torque that goes with that, about the anchor               |
#[unsafe(no_mangle)]
pub unsafe extern "C" fn phalanx_world_get_joint(
    world: Option<&PhalanxWorld>,
    joint: u64,
    name: *const c_char,
    out: *mut f32,
    length: usize,
) -> PhalanxStatus {
    guard(|| {
        // SAFETY: the header requires this of the caller.
        let (name, out) = unsafe { (text(name, "name")?, buffer(out, length, "out")?) };
        let joint = given(world, "world")?.world.joint(JointHandle::from_bits(joint))?;
        let values: &[f32] = match name {
            "position" => &[joint.position()],
            "velocity" => &[joint.velocity()],
            "rotation" => {
                let [x, y, z, w] = joint.rotation().to_array();
                &[w, x, y, z]
            }
            "angles" => &joint.angles().to_array(),
            "gap" => &[joint.gap()],
            "reaction_force" => &joint.reaction_force().to_array(),
            "reaction_torque" => &joint.reaction_torque().to_array(),
            _ => return Err(format!("a joint has no {name:?}").into()),
        };
        copy_out(out, values, name)
    })
}
