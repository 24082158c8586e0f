//! The description of a joint's actuator.

use std::ffi::c_char;
use std::mem::MaybeUninit;

use phalanx::JointDrive;

use crate::boundary::{PhalanxStatus, array, given, guard, text};
use crate::settings::{rounded, unknown};

/// An actuator for a revolute or prismatic joint, or for each angle of a socket. Joints copy it.
pub struct PhalanxJointDrive(pub(crate) JointDrive);

/// Describes a drive of a kind from its gains.
///
/// | `kind`     | `numbers` | Its control         |
/// |------------|-----------|---------------------|
/// | "motor"    | None      | A force or a torque |
/// | "position" | kp and kv | A position to reach |
/// | "velocity" | kv        | A velocity to keep  |
#[unsafe(no_mangle)]
pub unsafe extern "C" fn phalanx_joint_drive_new(
    kind: *const c_char,
    numbers: *const f32,
    length: usize,
    out: Option<&mut MaybeUninit<Box<PhalanxJointDrive>>>,
) -> PhalanxStatus {
    guard(|| {
        // SAFETY: the header requires this of the caller.
        let (kind, numbers) = unsafe { (text(kind, "kind")?, array(numbers, length, "numbers")?) };
        let drive = match (kind, numbers) {
            ("motor", []) => JointDrive::motor(),
            ("position", &[kp, kv]) => JointDrive::position(kp, kv),
            ("velocity", &[kv]) => JointDrive::velocity(kv),
            _ => return Err(format!("no drive is a {kind:?} with {length} numbers").into()),
        };
        given(out, "out")?.write(Box::new(PhalanxJointDrive(drive)));
        Ok(())
    })
}

/// Changes one setting.
///
/// | `name`          | `values`                                                     |
/// |-----------------|--------------------------------------------------------------|
/// | "gear"          | How far the actuator moves for each unit that the joint does |
/// | "control_range" | Two bounds that the control is clamped to                    |
/// | "force_range"   | Two bounds that the force is clamped to, before the gear     |
#[unsafe(no_mangle)]
pub unsafe extern "C" fn phalanx_joint_drive_set(
    drive: Option<&mut PhalanxJointDrive>,
    name: *const c_char,
    values: *const f64,
    length: usize,
) -> PhalanxStatus {
    guard(|| {
        // SAFETY: the header requires this of the caller.
        let (name, values) = unsafe { (text(name, "name")?, array(values, length, "values")?) };
        let PhalanxJointDrive(drive) = given(drive, "drive")?;
        *drive = match (name, rounded(values).as_slice()) {
            ("gear", &[value]) => drive.gear(value),
            ("control_range", &[low, high]) => drive.control_range(low, high),
            ("force_range", &[low, high]) => drive.force_range(low, high),
            _ => return Err(unknown("a drive", name, values)),
        };
        Ok(())
    })
}

/// Frees a drive, which may be null.
#[unsafe(no_mangle)]
pub extern "C" fn phalanx_joint_drive_free(drive: Option<Box<PhalanxJointDrive>>) {
    drop(drive);
}
