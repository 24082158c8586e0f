//! Joints between bodies, their drives, and sensors.

mod access;
mod compound;
mod drive;
mod lifetime;
mod record;
mod sensors;
mod spec;
mod stored;

use std::sync::{Mutex, MutexGuard};

pub(crate) use access::socket_angles;
pub use access::{JointMut, JointRef};
pub(super) use compound::{Compound, Reach};
pub use drive::JointDrive;
pub(super) use record::{JointRecord, Layout, MOST_FREEDOMS};
pub(super) use sensors::Reading;
pub use sensors::RigidSensor;
pub use spec::RigidJoint;
pub(crate) use spec::WIDEST_ANGLE;

use super::slots::Slots;
use crate::pose::Pose;

/// What is kept for a joint beside its [`JointRecord`].
pub(super) struct JointInfo {
    pub bodies: [u32; 2],
    /// Its frame in each body's own, which does not move when the centre of mass does.
    pub frames: [Pose; 2],
    /// `None` holds nothing, and is never seated.
    pub layout: Option<Layout>,
    pub drive: Option<JointDrive>,
    /// The drive's, for each coordinate.
    pub controls: [f32; MOST_FREEDOMS],
    /// Only the one task that solves it takes the lock.
    pub compound: Option<Box<Mutex<Compound>>>,
    pub collides: bool,
    pub color: u8,
}

impl JointInfo {
    pub fn compound(&self) -> Option<MutexGuard<'_, Compound>> {
        self.compound.as_ref()?.lock().ok()
    }

    pub fn other(&self, body: u32) -> u32 {
        self.bodies[usize::from(self.bodies[0] == body)]
    }
}

/// Every joint. Its index is the same in each list.
#[derive(Default)]
pub(super) struct Joints {
    pub infos: Slots<JointInfo>,
    pub records: Vec<JointRecord>,
    /// Whether any has come or gone since the schedule last looked.
    pub changed: bool,
}

impl Joints {
    /// Whether it is driven by a force that does not end at some position.
    pub fn is_running(&self, joint: u32) -> bool {
        let mut efforts = self.records[joint as usize].freedoms.iter().map(|own| own.effort);
        efforts.any(|effort| effort.force != 0.0 && effort.stiffness == 0.0)
    }

    /// The bodies at the far ends of a body's joints.
    pub fn neighbours(&self, body: u32, joints: &[u32]) -> impl Iterator<Item = u32> {
        joints.iter().map(move |&joint| self.infos[joint].other(body))
    }
}
