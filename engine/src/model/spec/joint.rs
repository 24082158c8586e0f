//! The description of a joint.

use glam::{DVec3, Vec3};

use super::{Compliance, Widen};
use crate::model::error::Label;
use crate::model::{JointKind, Softness};

/// Describes a [`Joint`](crate::Joint). Its positions are in radians or metres.
#[derive(Clone, Debug)]
#[must_use]
pub struct JointSpec {
    pub(crate) label: Label,
    pub(crate) kind: JointKind,
    pub(crate) anchor: DVec3,
    pub(crate) axis: DVec3,
    pub(crate) reference: f64,
    pub(crate) spring_reference: f64,
    pub(crate) armature: f64,
    pub(crate) restraints: Restraints,
    /// Acts only if both are positive.
    pub(crate) spring_damper: [f64; 2],
    pub(crate) actuates_compensation: bool,
}

/// What joints and tendons have alike.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Restraints {
    pub range: [f64; 2],
    pub is_limited: bool,
    pub margin: f64,
    pub compliance: Compliance,
    pub damping: f64,
    pub stiffness: f64,
    pub friction_loss: f64,
    pub friction_compliance: Compliance,
    pub actuator_force_range: Option<[f64; 2]>,
}

/// The methods that set a spec's [`Restraints`].
macro_rules! restraint_setters {
    () => {
        /// Limits it to a range. A ball joint's angle is limited from 0 to `upper`.
        pub fn range(mut self, lower: f32, upper: f32) -> Self {
            self.restraints.range = [lower, upper].widen();
            self.restraints.is_limited = true;
            self
        }

        /// Makes its limit push from this far inside the range.
        pub fn margin(mut self, margin: f32) -> Self {
            self.restraints.margin = margin.widen();
            self
        }

        /// Sets how its limit yields.
        pub fn softness(mut self, softness: Softness) -> Self {
            self.restraints.compliance = softness.into();
            self
        }

        /// Sets the force per unit of velocity that opposes its motion.
        pub fn damping(mut self, damping: f32) -> Self {
            self.restraints.damping = damping.widen();
            self
        }

        /// Gives it a spring of this force per unit of distance.
        pub fn stiffness(mut self, stiffness: f32) -> Self {
            self.restraints.stiffness = stiffness.widen();
            self
        }

        /// Gives it dry friction that holds against up to this force.
        pub fn friction_loss(mut self, force: f32) -> Self {
            self.restraints.friction_loss = force.widen();
            self
        }

        /// Bounds the sum of the actuators' forces on it, unless it is a ball or free joint.
        pub fn actuator_force_range(mut self, lower: f32, upper: f32) -> Self {
            self.restraints.actuator_force_range = Some([lower, upper].widen());
            self
        }
    };
}
pub(super) use restraint_setters;

impl JointSpec {
    /// Any motion. It must be the only joint of a child of the world.
    pub fn free() -> Self {
        Self::new(JointKind::Free)
    }

    /// Any rotation about the anchor. Only slides may follow it in one body.
    pub fn ball() -> Self {
        Self::new(JointKind::Ball)
    }

    /// Rotation about an axis in the body's frame.
    pub fn hinge(axis: Vec3) -> Self {
        Self { axis: axis.widen(), ..Self::new(JointKind::Hinge) }
    }

    /// Translation along an axis in the body's frame.
    pub fn slide(axis: Vec3) -> Self {
        Self { axis: axis.widen(), ..Self::new(JointKind::Slide) }
    }

    pub(crate) fn new(kind: JointKind) -> Self {
        Self {
            label: Label::new("joint"),
            kind,
            anchor: DVec3::ZERO,
            axis: DVec3::Z,
            reference: 0.0,
            spring_reference: 0.0,
            armature: 0.0,
            restraints: Restraints::default(),
            spring_damper: [0.0; 2],
            actuates_compensation: false,
        }
    }

    /// Names it.
    pub fn name(mut self, name: impl Into<String>) -> Self {
        self.label.name = Some(name.into());
        self
    }

    /// Sets the point that it turns about, in the body's frame.
    pub fn anchor(mut self, anchor: Vec3) -> Self {
        self.anchor = anchor.widen();
        self
    }

    /// Sets the position that a hinge or slide has when the body stands as described.
    pub fn reference(mut self, position: f32) -> Self {
        self.reference = position.widen();
        self
    }

    /// Adds rotor inertia to each degree of freedom.
    pub fn armature(mut self, armature: f32) -> Self {
        self.armature = armature.widen();
        self
    }

    /// Sets the position at which the spring of a hinge or slide is slack.
    pub fn spring_reference(mut self, position: f32) -> Self {
        self.spring_reference = position.widen();
        self
    }

    /// Gives it the stiffness and the damping that make it settle with this time constant and
    /// damping ratio, whatever its inertia.
    pub fn spring_damper(self, time_constant: f32, damping_ratio: f32) -> Self {
        Self { spring_damper: [time_constant, damping_ratio].widen(), ..self }
    }

    restraint_setters!();
}
