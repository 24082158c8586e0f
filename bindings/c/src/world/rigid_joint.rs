//! The description of a joint that is to be added.

use std::ffi::c_char;
use std::mem::MaybeUninit;

use phalanx::RigidJoint;
use phalanx::glam::Vec3;

use crate::PhalanxJointDrive;
use crate::boundary::{PhalanxStatus, array, given, guard, text};
use crate::settings::{flag, pose, rounded, unknown};
use crate::shape::points;

/// A joint that is yet to be added. The values are checked when it is given to a world, which copies them.
pub struct PhalanxRigidJoint(pub(crate) RigidJoint);

/// Describes a joint of a kind from x, y and z of each of its vectors. They are in the world's frame, with
/// the bodies as they stand when it is added, and that stance is its zero.
///
/// | `kind`      | `numbers`                                                                 |
/// |-------------|---------------------------------------------------------------------------|
/// | "free"      | None. It only keeps the bodies from colliding                             |
/// | "fixed"     | None                                                                      |
/// | "revolute"  | An anchor and an axis                                                     |
/// | "prismatic" | An axis                                                                   |
/// | "ball"      | An anchor                                                                 |
/// | "universal" | An anchor, an axis of the first body and, square to it, one of the second |
/// | "distance"  | An anchor on the first body, and one on the second                        |
/// | "socket"    | An anchor, the axis of twist (z), one across it (x), and the least and    |
/// |             | the greatest angles about x, y and z                                      |
#[unsafe(no_mangle)]
pub unsafe extern "C" fn phalanx_rigid_joint_new(
    kind: *const c_char,
    numbers: *const f32,
    length: usize,
    out: Option<&mut MaybeUninit<Box<PhalanxRigidJoint>>>,
) -> PhalanxStatus {
    guard(|| {
        // SAFETY: the header requires this of the caller.
        let (kind, numbers) = unsafe { (text(kind, "kind")?, array(numbers, length, "numbers")?) };
        let joint = match (kind, points(numbers)?.as_slice()) {
            ("free", []) => RigidJoint::free(),
            ("fixed", []) => RigidJoint::fixed(),
            ("revolute", &[anchor, axis]) => RigidJoint::revolute(anchor, axis),
            ("prismatic", &[axis]) => RigidJoint::prismatic(axis),
            ("ball", &[anchor]) => RigidJoint::ball(anchor),
            ("universal", &[anchor, first, second]) => RigidJoint::universal(anchor, first, second),
            ("distance", &[first, second]) => RigidJoint::distance(first, second),
            ("socket", &[anchor, axis, across, low, high]) => {
                RigidJoint::socket(anchor, axis, across, [low, high])
            }
            _ => return Err(format!("no joint is a {kind:?} with {length} numbers").into()),
        };
        given(out, "out")?.write(Box::new(PhalanxRigidJoint(joint)));
        Ok(())
    })
}

/// Changes one setting.
///
/// | `name`         | `values`                                                                  |
/// |----------------|---------------------------------------------------------------------------|
/// | "limits"       | Two bounds on a revolute or prismatic joint's position, or on a distance  |
/// |                | joint's length. Without them that stays as it is; from zero, it is a rope |
/// | "cone"         | An axis, and the most that a ball joint may tip it, in radians            |
/// | "compliance"   | Makes what it holds a spring, in m/N and rad/(N·m). Zero is rigid         |
/// | "damping"      | The damper beside that spring, in N·s/m and N·m·s/rad                     |
/// | "collides"     | 1 if its bodies collide with each other, or 0, as at first                |
/// | "local_frames" | In place of its anchor and axes: its position and quaternion in the first |
/// |                | body, and then in the second. Its axis is z; a universal's are x and y    |
#[unsafe(no_mangle)]
pub unsafe extern "C" fn phalanx_rigid_joint_set(
    joint: Option<&mut PhalanxRigidJoint>,
    name: *const c_char,
    values: *const f64,
    length: usize,
) -> PhalanxStatus {
    guard(|| {
        // SAFETY: the header requires this of the caller.
        let (name, values) = unsafe { (text(name, "name")?, array(values, length, "values")?) };
        let PhalanxRigidJoint(joint) = given(joint, "joint")?;
        *joint = match (name, rounded(values).as_slice()) {
            ("limits", &[low, high]) => joint.limits(low, high),
            ("cone", &[x, y, z, angle]) => joint.cone(Vec3::new(x, y, z), angle),
            ("compliance", &[value]) => joint.compliance(value),
            ("damping", &[value]) => joint.damping(value),
            ("collides", [_]) => joint.collides(flag(name, values[0])?),
            ("local_frames", both) if both.len() == 14 => {
                joint.local_frames(pose(&both[..7]), pose(&both[7..]))
            }
            _ => return Err(unknown("a joint", name, values)),
        };
        Ok(())
    })
}

/// Gives it a copy of a drive, whose controls start at zero.
#[unsafe(no_mangle)]
pub extern "C" fn phalanx_rigid_joint_set_drive(
    joint: Option<&mut PhalanxRigidJoint>,
    drive: Option<&PhalanxJointDrive>,
) -> PhalanxStatus {
    guard(|| {
        let PhalanxRigidJoint(joint) = given(joint, "joint")?;
        *joint = joint.drive(given(drive, "drive")?.0);
        Ok(())
    })
}

/// Frees a description, which may be null.
#[unsafe(no_mangle)]
pub extern "C" fn phalanx_rigid_joint_free(joint: Option<Box<PhalanxRigidJoint>>) {
    drop(joint);
}
