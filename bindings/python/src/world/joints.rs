//! A world's joints, and their drives.

use phalanx::{BodyHandle, JointDrive, JointHandle, JointMut, RigidJoint};
use pyo3::prelude::*;

use super::World;
use crate::refused;
use crate::values::{Place, pose, quaternion, rotation, vectors};

/// A `phalanx.RigidJoint`.
#[derive(FromPyObject)]
#[pyo3(from_item_all)]
pub struct JointOptions {
    kind: String,
    /// The arguments of that kind's constructor.
    vectors: Vec<[f32; 3]>,
    limits: Option<[f32; 2]>,
    cone: Option<([f32; 3], f32)>,
    drive: Option<DriveOptions>,
    local_frames: Option<[Place; 2]>,
    compliance: f32,
    damping: f32,
    collides: bool,
}

impl JointOptions {
    fn joint(&self) -> PyResult<RigidJoint> {
        let mut joint = match (&*self.kind, &*vectors(&self.vectors)) {
            ("free", []) => RigidJoint::free(),
            ("fixed", []) => RigidJoint::fixed(),
            ("revolute", &[anchor, axis]) => RigidJoint::revolute(anchor, axis),
            ("prismatic", &[axis]) => RigidJoint::prismatic(axis),
            ("ball", &[anchor]) => RigidJoint::ball(anchor),
            ("distance", &[first, second]) => RigidJoint::distance(first, second),
            ("universal", &[anchor, first, second]) => RigidJoint::universal(anchor, first, second),
            ("socket", &[anchor, axis, across, low, high]) => {
                RigidJoint::socket(anchor, axis, across, [low, high])
            }
            (kind, _) => {
                return Err(refused(format_args!("no joint is a {kind:?} of those vectors")));
            }
        };
        if let Some([low, high]) = self.limits {
            joint = joint.limits(low, high);
        }
        if let Some((axis, angle)) = self.cone {
            joint = joint.cone(axis.into(), angle);
        }
        if let Some(options) = &self.drive {
            joint = joint.drive(options.drive()?);
        }
        if let Some([first, second]) = self.local_frames {
            joint = joint.local_frames(pose(first), pose(second));
        }
        Ok(joint.compliance(self.compliance).damping(self.damping).collides(self.collides))
    }
}

/// A `phalanx.JointDrive`.
#[derive(FromPyObject)]
#[pyo3(from_item_all)]
pub struct DriveOptions {
    kind: String,
    gains: Vec<f32>,
    gear: f32,
    control_range: [f32; 2],
    force_range: [f32; 2],
}

impl DriveOptions {
    fn drive(&self) -> PyResult<JointDrive> {
        let drive = match (&*self.kind, &*self.gains) {
            ("motor", []) => JointDrive::motor(),
            ("position", &[kp, kv]) => JointDrive::position(kp, kv),
            ("velocity", &[kv]) => JointDrive::velocity(kv),
            (kind, _) => {
                return Err(refused(format_args!("no drive is a {kind:?} of those gains")));
            }
        };
        let ([low, high], [least, most]) = (self.control_range, self.force_range);
        Ok(drive.gear(self.gear).control_range(low, high).force_range(least, most))
    }
}

/// A `phalanx.JointState`'s fields.
#[derive(IntoPyObject)]
pub struct JointState {
    bodies: (Option<u64>, u64),
    position: f32,
    velocity: f32,
    limits: Option<(f32, f32)>,
    quaternion: [f32; 4],
    angles: [f32; 3],
    gap: f32,
    reaction_force: [f32; 3],
    reaction_torque: [f32; 3],
}

#[pyfunction]
pub fn add_joint(
    world: &mut World,
    first: Option<u64>,
    second: u64,
    options: JointOptions,
) -> PyResult<u64> {
    let (first, second) = (first.map(BodyHandle::from_bits), BodyHandle::from_bits(second));
    Ok(world.world.add_joint(first, second, options.joint()?).map_err(refused)?.to_bits())
}

#[pyfunction]
pub fn remove_joint(world: &mut World, joint: u64) -> PyResult<()> {
    world.world.remove_joint(JointHandle::from_bits(joint)).map_err(refused)
}

#[pyfunction]
pub fn set_control(world: &mut World, joint: u64, control: f32) -> PyResult<()> {
    world.joint_mut(joint)?.set_control(control).map_err(refused)
}

#[pyfunction]
pub fn set_controls(world: &mut World, joint: u64, controls: [f32; 3]) -> PyResult<()> {
    world.joint_mut(joint)?.set_controls(controls.into()).map_err(refused)
}

#[pyfunction]
pub fn set_target(world: &mut World, joint: u64, quaternion: [f32; 4]) -> PyResult<()> {
    world.joint_mut(joint)?.set_target(rotation(quaternion)).map_err(refused)
}

#[pyfunction]
pub fn set_drive(world: &mut World, joint: u64, options: DriveOptions) -> PyResult<()> {
    world.joint_mut(joint)?.set_drive(options.drive()?).map_err(refused)
}

#[pyfunction]
pub fn joint_state(world: &World, joint: u64) -> PyResult<JointState> {
    let joint = world.world.joint(JointHandle::from_bits(joint)).map_err(refused)?;
    let (first, second) = joint.bodies();
    Ok(JointState {
        bodies: (first.map(BodyHandle::to_bits), second.to_bits()),
        position: joint.position(),
        velocity: joint.velocity(),
        limits: joint.limits().map(Into::into),
        quaternion: quaternion(joint.rotation()),
        angles: joint.angles().into(),
        gap: joint.gap(),
        reaction_force: joint.reaction_force().into(),
        reaction_torque: joint.reaction_torque().into(),
    })
}

impl World {
    fn joint_mut(&mut self, joint: u64) -> PyResult<JointMut<'_>> {
        self.world.joint_mut(JointHandle::from_bits(joint)).map_err(refused)
    }
}
