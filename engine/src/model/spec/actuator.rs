//! Descriptions of actuators, and of the tendons that they may pull on.

use super::Widen;
use crate::model::error::Label;

/// Describes a fixed [`Tendon`](crate::Tendon).
#[derive(Clone, Debug)]
#[must_use]
pub struct TendonSpec {
    pub(crate) label: Label,
    pub(crate) terms: Vec<Term>,
}

/// One joint's share of a tendon's length.
#[derive(Clone, Debug)]
pub(crate) struct Term {
    pub label: Label,
    pub joint: String,
    pub coefficient: f64,
}

impl TendonSpec {
    /// A tendon whose length is a weighted sum of joint positions. It needs at least one joint.
    pub fn fixed(name: impl Into<String>) -> Self {
        let label = Label { name: Some(name.into()), ..Label::new("tendon") };
        Self { label, terms: Vec::new() }
    }

    /// Adds the position of a hinge or slide, times a coefficient, to its length.
    pub fn joint(mut self, name: impl Into<String>, coefficient: f32) -> Self {
        let label = self.label.clone();
        self.terms.push(Term { label, joint: name.into(), coefficient: coefficient.widen() });
        self
    }
}

/// Describes an [`Actuator`](crate::Actuator).
#[derive(Clone, Debug)]
#[must_use]
pub struct ActuatorSpec {
    pub(crate) label: Label,
    pub(crate) target: String,
    pub(crate) target_kind: Target,
    pub(crate) law: Law,
    pub(crate) gear: [f64; 6],
    pub(crate) control_range: Option<[f64; 2]>,
    pub(crate) force_range: Option<[f64; 2]>,
}

#[derive(Clone, Copy, Debug)]
pub(crate) enum Target {
    Joint,
    Tendon,
}

/// How a control becomes a force.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Law {
    Motor,
    Position { stiffness: f64, damping: f64 },
    Velocity { damping: f64 },
}

impl ActuatorSpec {
    pub(crate) const UNIT_GEAR: [f64; 6] = [1.0, 0.0, 0.0, 0.0, 0.0, 0.0];

    /// An actuator on the named joint, whose control is its force.
    pub fn motor(target: impl Into<String>) -> Self {
        Self::new("motor", target.into(), Law::Motor)
    }

    /// A servo on the named joint, whose control is the position to hold: MJCF's `kp` and `kv`.
    pub fn position(target: impl Into<String>, stiffness: f32, damping: f32) -> Self {
        let law = Law::Position { stiffness: stiffness.widen(), damping: damping.widen() };
        Self::new("position", target.into(), law)
    }

    /// A servo on the named joint, whose control is the speed to hold: MJCF's `kv`.
    pub fn velocity(target: impl Into<String>, damping: f32) -> Self {
        Self::new("velocity", target.into(), Law::Velocity { damping: damping.widen() })
    }

    fn new(tag: &str, target: String, law: Law) -> Self {
        Self {
            label: Label::new(tag),
            target,
            target_kind: Target::Joint,
            law,
            gear: Self::UNIT_GEAR,
            control_range: None,
            force_range: None,
        }
    }

    /// Names it.
    pub fn name(mut self, name: impl Into<String>) -> Self {
        self.label.name = Some(name.into());
        self
    }

    /// Takes the target's name as a tendon's, not a joint's.
    pub fn on_tendon(mut self) -> Self {
        self.target_kind = Target::Tendon;
        self
    }

    /// Sets the gear ratio on a hinge, slide or tendon.
    pub fn gear(mut self, ratio: f32) -> Self {
        self.gear = [ratio, 0.0, 0.0, 0.0, 0.0, 0.0].widen();
        self
    }

    /// Sets one gear ratio for each degree of freedom of a ball (the first three) or free joint.
    pub fn gears(mut self, ratios: [f32; 6]) -> Self {
        self.gear = ratios.widen();
        self
    }

    /// Clamps its control.
    pub fn control_range(mut self, lower: f32, upper: f32) -> Self {
        self.control_range = Some([lower, upper].widen());
        self
    }

    /// Clamps its force, before the gear.
    pub fn force_range(mut self, lower: f32, upper: f32) -> Self {
        self.force_range = Some([lower, upper].widen());
        self
    }
}
