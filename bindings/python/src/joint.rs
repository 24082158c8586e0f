//! Joints, as Python describes them.

use phalanx::glam::Vec3;
use phalanx::{JointDrive, RigidJoint};
use pyo3::prelude::*;

use crate::refused;

/// What `World.add_joint` was given, apart from the bodies.
#[derive(FromPyObject)]
#[pyo3(from_item_all)]
pub struct JointOptions {
    kind: String,
    anchor: [f32; 3],
    axis: [f32; 3],
    across: [f32; 3],
    /// The lows, and then the highs.
    limits: Vec<f32>,
    drive: Option<[f32; 2]>,
}

impl JointOptions {
    pub fn joint(&self) -> PyResult<RigidJoint> {
        let [anchor, axis, across] = [self.anchor, self.axis, self.across].map(Vec3::from);
        let mut joint = match (&*self.kind, self.limits.as_chunks::<3>().0) {
            ("fixed", _) => RigidJoint::fixed(),
            ("revolute", _) => RigidJoint::revolute(anchor, axis),
            ("prismatic", _) => RigidJoint::prismatic(axis),
            ("ball", _) => RigidJoint::ball(anchor),
            ("socket", &[low, high]) => {
                RigidJoint::socket(anchor, axis, across, [low.into(), high.into()])
            }
            ("socket", _) => return Err(refused("a socket needs limits for its three angles")),
            (other, _) => {
                return Err(refused(format_args!(
                    "the kind must be fixed, revolute, prismatic, ball or socket, not {other:?}"
                )));
            }
        };
        if let [low, high] = self.limits[..] {
            joint = joint.limits(low, high);
        }
        Ok(self.drive.map_or(joint, |[kp, kv]| joint.drive(JointDrive::with_gains(kp, kv))))
    }
}
