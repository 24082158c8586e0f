//! Actuators.

use crate::model::{JointId, SiteId, TendonId};

/// What an actuator pulls on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Transmission {
    /// A joint of any kind.
    Joint(JointId),
    /// A tendon.
    Tendon(TendonId),
    /// A site, as a thruster: the gear is a force and a torque in its axes. The length is zero.
    Site(SiteId),
}

/// A source of force. With its transmission's length `l` and speed `v`, both times the gear:
///
/// ```text
/// force = (gain₀ + gain₁ l + gain₂ v) · input + bias₀ + bias₁ l + bias₂ v
/// ```
///
/// The input is the control, or the activation if it has one. A position servo has `gain₀ = kp`,
/// `bias₁ = −kp` and `bias₂ = −kv`. As in MJCF, a positive `bias₂` on such a servo is a damping ratio,
/// and `kv` follows from that and the inertia at the reference positions.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Actuator {
    /// Unique among actuators.
    pub name: Option<String>,
    /// What it pulls on.
    pub transmission: Transmission,
    /// One factor for each degree of freedom of the joint; a tendon uses the first.
    pub gear: [f32; 6],
    /// The terms that multiply the input.
    pub gain: [f32; 3],
    /// The terms that do not.
    pub bias: [f32; 3],
    /// The state between its control and its force, if it has any.
    pub activation: Option<Activation>,
    /// Bounds that the control is clamped to.
    pub control_range: Option<[f32; 2]>,
    /// Bounds that the force is clamped to, before the gear.
    pub force_range: Option<[f32; 2]>,
}

/// An actuator's own state.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Activation {
    /// Where it stands in `act`.
    pub index: usize,
    /// How it follows the control.
    pub dynamics: ActivationDynamics,
    /// Bounds that it is kept within.
    pub range: Option<[f32; 2]>,
    /// Whether the force comes from its value at the end of the step, which saves a step's delay.
    pub is_early: bool,
}

/// How an activation follows its control.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum ActivationDynamics {
    /// The control is its rate.
    Integrator,
    /// It nears the control with this time constant, which should be longer than a step.
    Filter(f32),
    /// The same, integrated exactly, so that any time constant is stable.
    ExactFilter(f32),
}
