//! The five ways to write an orientation, and the unit of angles.

use std::f64::consts::PI;

use glam::{DMat3, DQuat, DVec3};

use super::element::Attributes;
use crate::model::error::Result;
use crate::pose::{SHORTEST_DIRECTION, rotation_about, rotation_from_z};

/// How a model writes angles.
pub struct Angles {
    in_degrees: bool,
    /// One letter an axis: lower case turns with the frame, and upper case stays with the parent.
    euler_sequence: [u8; 3],
}

impl Default for Angles {
    fn default() -> Self {
        Self { in_degrees: true, euler_sequence: *b"xyz" }
    }
}

impl Angles {
    /// Reads the attributes of a `<compiler>`.
    pub fn update(&mut self, attributes: &mut Attributes) -> Result<()> {
        attributes.choose("angle", [("degree", true), ("radian", false)], &mut self.in_degrees)?;
        if let Some(text) = attributes.text("eulerseq") {
            let letters = <[u8; 3]>::try_from(text.as_bytes()).ok();
            self.euler_sequence = letters
                .filter(|letters| letters.iter().all(|letter| b"xyzXYZ".contains(letter)))
                .ok_or_else(|| {
                    attributes.malformed("eulerseq", text, "three letters from xyzXYZ are needed")
                })?;
        }
        Ok(())
    }

    pub fn radians(&self, angle: f64) -> f64 {
        if self.in_degrees { angle / 180.0 * PI } else { angle }
    }

    /// The rotation that an element gives, in whichever spelling. A `quat` is not yet normalised.
    pub fn read_rotation(&self, attributes: &mut Attributes) -> Result<Option<DQuat>> {
        let label = &attributes.element.label;
        let unit = |vector: DVec3, cause| {
            label.require(vector.length() >= SHORTEST_DIRECTION, cause).map(|()| vector.normalize())
        };

        let mut rotations = Vec::new();
        if let Some([w, x, y, z]) = attributes.get::<[f64; 4]>("quat")? {
            rotations.push(DQuat::from_xyzw(x, y, z, w));
        }
        if let Some([x, y, z, angle]) = attributes.get::<[f64; 4]>("axisangle")? {
            let axis = unit(DVec3::new(x, y, z), "the axis of axisangle is zero")?;
            rotations.push(rotation_about(axis, self.radians(angle)));
        }
        if let Some(angles) = attributes.get("euler")? {
            rotations.push(self.euler_rotation(angles));
        }
        if let Some(axes) = attributes.get::<[f64; 6]>("xyaxes")? {
            let cause = "the axes of xyaxes are zero or parallel";
            let x = unit(DVec3::from_slice(&axes[..3]), cause)?;
            let y = unit(DVec3::from_slice(&axes[3..]).reject_from_normalized(x), cause)?;
            rotations.push(rotation_to_axes(DMat3::from_cols(x, y, x.cross(y))));
        }
        if let Some(axis) = attributes.get("zaxis")? {
            rotations.push(rotation_from_z(unit(axis, "zaxis is zero")?));
        }
        let cause = "only one of quat, axisangle, euler, xyaxes and zaxis may be given";
        label.require(rotations.len() <= 1, cause)?;
        Ok(rotations.pop())
    }

    fn euler_rotation(&self, angles: [f64; 3]) -> DQuat {
        let turns = self.euler_sequence.into_iter().zip(angles);
        turns.fold(DQuat::IDENTITY, |rotation, (letter, angle)| {
            let axis = DVec3::AXES[usize::from(letter.to_ascii_lowercase() - b'x')];
            let turn = rotation_about(axis, self.radians(angle));
            if letter.is_ascii_lowercase() { rotation * turn } else { turn * rotation }
        })
    }
}

/// Of the two quaternions for these axes, the one that MuJoCo picks; it shows in a free body's
/// `qpos0`. The positive part is w if that exceeds a half, and otherwise the largest of the rest.
fn rotation_to_axes(axes: DMat3) -> DQuat {
    let rotation = DQuat::from_mat3(&axes);
    let leading = if axes.x_axis.x + axes.y_axis.y + axes.z_axis.z > 0.0 {
        rotation.w
    } else if axes.x_axis.x > axes.y_axis.y.max(axes.z_axis.z) {
        rotation.x
    } else if axes.y_axis.y > axes.z_axis.z {
        rotation.y
    } else {
        rotation.z
    };
    if leading < 0.0 { -rotation } else { rotation }
}
