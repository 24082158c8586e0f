//! The description of an actuator.

use super::Widen;
use crate::model::ActivationDynamics;
use crate::model::error::Label;

/// Describes an [`Actuator`](crate::Actuator).
#[derive(Clone, Debug)]
#[must_use]
pub struct ActuatorSpec {
    pub(crate) label: Label,
    pub(crate) target: String,
    pub(crate) target_kind: Target,
    pub(crate) gain: [f64; 3],
    pub(crate) bias: [f64; 3],
    pub(crate) dynamics: Option<ActivationDynamics>,
    pub(crate) activation_range: Option<[f64; 2]>,
    pub(crate) is_early: bool,
    /// Zero inherits nothing.
    pub(crate) inherited_range: f64,
    pub(crate) gear: [f64; 6],
    pub(crate) control_range: Option<[f64; 2]>,
    pub(crate) force_range: Option<[f64; 2]>,
}

#[derive(Clone, Copy, Debug)]
pub(crate) enum Target {
    Joint,
    Tendon,
    Site,
}

impl ActuatorSpec {
    /// An actuator on the named joint, whose control is its force.
    pub fn motor(target: impl Into<String>) -> Self {
        Self::new("motor", target.into(), [1.0, 0.0, 0.0], [0.0; 3])
    }

    /// A servo on the named joint, whose control is the position to hold: MJCF's `kp` and `kv`.
    pub fn position(target: impl Into<String>, stiffness: f32, damping: f32) -> Self {
        // With the wrong sign it would pass for a ratio. The compiler refuses NaN.
        let damping = if damping >= 0.0 { damping } else { f32::NAN };
        Self::new("position", target.into(), [stiffness, 0.0, 0.0], [0.0, -stiffness, -damping])
    }

    /// A servo on the named joint, whose control is the speed to hold: MJCF's `kv`.
    pub fn velocity(target: impl Into<String>, damping: f32) -> Self {
        Self::new("velocity", target.into(), [damping, 0.0, 0.0], [0.0, 0.0, -damping])
    }

    /// An actuator on the named joint, with the terms of [any affine law](crate::Actuator).
    pub fn general(target: impl Into<String>, gain: [f32; 3], bias: [f32; 3]) -> Self {
        Self::new("general", target.into(), gain, bias)
    }

    fn new(tag: &str, target: String, gain: [f32; 3], bias: [f32; 3]) -> Self {
        Self {
            label: Label::new(tag),
            target,
            target_kind: Target::Joint,
            gain: gain.widen(),
            bias: bias.widen(),
            dynamics: None,
            activation_range: None,
            is_early: false,
            inherited_range: 0.0,
            gear: [1.0, 0.0, 0.0, 0.0, 0.0, 0.0],
            control_range: None,
            force_range: None,
        }
    }

    /// Gives a position servo this share of critical damping, in place of its `kv`.
    pub fn damping_ratio(mut self, ratio: f32) -> Self {
        self.bias[2] = if ratio >= 0.0 { ratio.widen() } else { f64::NAN };
        self
    }

    /// Clamps a position servo's target to the range of its joint or tendon, scaled about its middle.
    pub fn inherit_range(self, scale: f32) -> Self {
        Self { inherited_range: scale.widen(), ..self }
    }

    /// Gives it an activation, which follows the control and takes its place in the law.
    pub fn dynamics(self, dynamics: ActivationDynamics) -> Self {
        Self { dynamics: Some(dynamics), ..self }
    }

    /// Clamps its activation.
    pub fn activation_range(self, lower: f32, upper: f32) -> Self {
        Self { activation_range: Some([lower, upper].widen()), ..self }
    }

    /// Has its force come from the activation at the end of each step.
    pub fn early(self) -> Self {
        Self { is_early: true, ..self }
    }

    /// Takes the target's name as a site's. The [gears](Self::gears) are then a force and a torque.
    pub fn on_site(self) -> Self {
        Self { target_kind: Target::Site, ..self }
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
