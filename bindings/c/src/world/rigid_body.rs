//! The description of a body that is to be added.

use std::ffi::c_char;
use std::mem::MaybeUninit;

use phalanx::glam::Vec3;
use phalanx::{Inertial, RigidBody};

use crate::PhalanxCollider;
use crate::boundary::{PhalanxStatus, array, given, guard, text};
use crate::settings::{flag, pose, rounded, unknown};

/// A body that is yet to be added. The values are checked when it is given to a world, which copies them.
pub struct PhalanxRigidBody(pub(crate) RigidBody);

/// Describes a "dynamic", "kinematic" or "static" body at rest, with no colliders.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn phalanx_rigid_body_new(
    kind: *const c_char,
    out: Option<&mut MaybeUninit<Box<PhalanxRigidBody>>>,
) -> PhalanxStatus {
    guard(|| {
        // SAFETY: the header requires this of the caller.
        let kind = unsafe { text(kind, "kind") }?.parse()?;
        given(out, "out")?.write(Box::new(PhalanxRigidBody(RigidBody::new(kind))));
        Ok(())
    })
}

/// Gives it a copy of a collider.
#[unsafe(no_mangle)]
pub extern "C" fn phalanx_rigid_body_add_collider(
    body: Option<&mut PhalanxRigidBody>,
    collider: Option<&PhalanxCollider>,
) -> PhalanxStatus {
    guard(|| {
        let (PhalanxRigidBody(body), collider) =
            (given(body, "body")?, given(collider, "collider")?);
        *body = std::mem::replace(body, RigidBody::fixed()).collider(collider.0.clone());
        Ok(())
    })
}

/// Changes one setting.
///
/// | `name`             | `values`                                                             |
/// |--------------------|----------------------------------------------------------------------|
/// | "linear_velocity"  | Three, of its centre of mass                                         |
/// | "angular_velocity" | Three, in the world's axes                                           |
/// | "inertial"         | In place of its colliders': the mass, the position and quaternion of |
/// |                    | its centre and principal axes, and the three moments about those     |
/// | "damping"          | The rates at which its linear and angular velocities decay, in 1/s   |
/// | "gravity_scale"    | A factor on gravity, for this body alone                             |
/// | "can_sleep"        | 1 or 0                                                               |
#[unsafe(no_mangle)]
pub unsafe extern "C" fn phalanx_rigid_body_set(
    body: Option<&mut PhalanxRigidBody>,
    name: *const c_char,
    values: *const f64,
    length: usize,
) -> PhalanxStatus {
    guard(|| {
        // SAFETY: the header requires this of the caller.
        let (name, values) = unsafe { (text(name, "name")?, array(values, length, "values")?) };
        let PhalanxRigidBody(body) = given(body, "body")?;
        let old = body.clone();
        *body = match (name, rounded(values).as_slice()) {
            ("linear_velocity", &[x, y, z]) => old.linear_velocity(Vec3::new(x, y, z)),
            ("angular_velocity", &[x, y, z]) => old.angular_velocity(Vec3::new(x, y, z)),
            ("inertial", &[mass, ref frame @ .., x, y, z]) if frame.len() == 7 => {
                old.inertial(Inertial { mass, frame: pose(frame), moments: Vec3::new(x, y, z) })
            }
            ("damping", &[linear, angular]) => old.damping(linear, angular),
            ("gravity_scale", &[value]) => old.gravity_scale(value),
            ("can_sleep", [_]) => old.can_sleep(flag(name, values[0])?),
            _ => return Err(unknown("a body", name, values)),
        };
        Ok(())
    })
}

/// Frees a description, which may be null.
#[unsafe(no_mangle)]
pub extern "C" fn phalanx_rigid_body_free(body: Option<Box<PhalanxRigidBody>>) {
    drop(body);
}
