//! Bodies, and stored states of them.

use glam::Vec3;

use crate::model::BodyId;
use crate::pose::Pose;

/// A rigid body.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Body {
    /// Unique among bodies.
    pub name: Option<String>,
    /// The body that it hangs from. The world is its own parent.
    pub parent: BodyId,
    /// Its frame in its parent's, with every joint at its reference position.
    pub pose: Pose,
    /// Its mass and how that is spread.
    pub inertial: Inertial,
    /// Its place among the mocap bodies, if it is one: a body that is put where the user says.
    pub mocap: Option<usize>,
    /// The share of its weight that an upward force takes off.
    pub gravity_compensation: f32,
}

/// Mass properties.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Inertial {
    /// In kilograms.
    pub mass: f32,
    /// The centre of mass and the principal axes, in the body's frame.
    pub frame: Pose,
    /// The moments of inertia about the principal axes, in kg·m².
    pub moments: Vec3,
}

/// A state to start from. Each array is complete, and laid out as its [`Field`](crate::Field) is.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Keyframe {
    /// Unique among keyframes.
    pub name: Option<String>,
    /// `qpos`.
    pub positions: Vec<f32>,
    /// `qvel`.
    pub velocities: Vec<f32>,
    /// `act`.
    pub activations: Vec<f32>,
    /// `ctrl`.
    pub controls: Vec<f32>,
    /// `mocap_pos`.
    pub mocap_positions: Vec<f32>,
    /// `mocap_quat`.
    pub mocap_rotations: Vec<f32>,
}
