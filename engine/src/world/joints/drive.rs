//! Actuators on revolute, prismatic and socket joints.

use super::record::{Effort, Layout, UNBOUNDED};
use crate::world::error::{Result, not_negative, require, valid_range};
use crate::world::records::DriveRecord;

/// An actuator, for [`RigidJoint::drive`](crate::RigidJoint::drive).
///
/// Its law is an [`Actuator`](crate::Actuator)'s. With the gear `g`, the joint feels
/// `g · (gain · control − kp · g · q − kv · g · q̇)`. That is integrated implicitly, so it is stable
/// with any gains.
#[derive(Clone, Copy, Debug, PartialEq)]
#[must_use]
pub struct JointDrive {
    gear: f32,
    gain: f32,
    stiffness: f32,
    damping: f32,
    control_range: [f32; 2],
    force_range: [f32; 2],
}

impl JointDrive {
    /// The control is a force or a torque.
    pub fn motor() -> Self {
        Self {
            gear: 1.0,
            gain: 1.0,
            stiffness: 0.0,
            damping: 0.0,
            control_range: UNBOUNDED,
            force_range: UNBOUNDED,
        }
    }

    /// The control is a position to reach. An angle counts whole turns.
    pub fn position(kp: f32, kv: f32) -> Self {
        Self { gain: kp, stiffness: kp, damping: kv, ..Self::motor() }
    }

    /// The control is a speed to keep.
    pub fn velocity(kv: f32) -> Self {
        Self { gain: kv, damping: kv, ..Self::motor() }
    }

    /// A position servo, or a velocity servo if `kp` is zero, or a motor if both are.
    pub fn with_gains(kp: f32, kv: f32) -> Self {
        match [kp, kv] {
            [0.0, 0.0] => Self::motor(),
            [0.0, _] => Self::velocity(kv),
            _ => Self::position(kp, kv),
        }
    }

    /// How far the actuator moves for each unit that the joint does.
    pub fn gear(self, gear: f32) -> Self {
        Self { gear, ..self }
    }

    /// Bounds that the control is clamped to.
    pub fn control_range(self, low: f32, high: f32) -> Self {
        Self { control_range: [low, high], ..self }
    }

    /// Bounds that the force is clamped to, before the gear.
    pub fn force_range(self, low: f32, high: f32) -> Self {
        Self { force_range: [low, high], ..self }
    }

    pub(super) fn stored(self) -> DriveRecord {
        let Self { gear, gain, stiffness, damping, control_range, force_range } = self;
        DriveRecord { gear, gain, stiffness, damping, control_range, force_range }
    }

    /// It is still to be validated.
    pub(super) fn restored(record: &DriveRecord) -> Self {
        let &DriveRecord { gear, gain, stiffness, damping, control_range, force_range } = record;
        Self { gear, gain, stiffness, damping, control_range, force_range }
    }

    pub(super) fn validate(&self, layout: Option<Layout>) -> Result<()> {
        let fits = matches!(layout, Some(Layout::Revolute | Layout::Prismatic | Layout::Socket));
        require(fits, "a joint with a drive", "revolute, prismatic or a socket", "another kind")?;
        require(self.gear.is_normal(), "a gear", "finite and not zero", self.gear)?;
        not_negative("kp", self.stiffness)?;
        not_negative("kv", self.damping)?;
        not_negative("a drive's gain", self.gain)?;
        valid_range("a control range", self.control_range)?;
        valid_range("a force range", self.force_range)
    }

    pub(super) fn effort(&self, control: f32) -> Effort {
        let ([low, high], gear) = (self.control_range, self.gear);
        let [one, other] = self.force_range.map(|bound| bound * gear);
        Effort {
            force: gear * self.gain * control.clamp(low, high),
            stiffness: gear * gear * self.stiffness,
            damping: gear * gear * self.damping,
            range: [one.min(other), one.max(other)],
            padding: 0.0,
        }
    }
}
