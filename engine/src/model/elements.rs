//! The elements of a compiled model. Units are SI, angles are radians, and every value is finite.

use glam::Vec3;

use super::{BodyId, GeomId, JointId, Softness, TendonId};
use crate::pose::Pose;
use crate::shape::Shape;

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

/// The motion that a joint allows.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum JointKind {
    /// Any motion. Its coordinates are a world position and a quaternion, w first; its velocities
    /// are linear in the world's axes, then angular in the body's.
    Free,
    /// Any rotation about the anchor. Its coordinates are a quaternion, w first; its velocities
    /// are angular, in the body's axes.
    Ball,
    /// Translation along the axis.
    Slide,
    /// Rotation about the axis.
    Hinge,
}

impl JointKind {
    /// How many entries the joint has in `qpos`.
    pub const fn coordinate_count(self) -> usize {
        match self {
            Self::Free => 7,
            Self::Ball => 4,
            Self::Slide | Self::Hinge => 1,
        }
    }

    /// How many entries the joint has in `qvel`.
    pub const fn dof_count(self) -> usize {
        match self {
            Self::Free => 6,
            Self::Ball => 3,
            Self::Slide | Self::Hinge => 1,
        }
    }
}

/// A freedom of a body against its parent. The joints of one body apply in order.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Joint {
    /// Unique among joints.
    pub name: Option<String>,
    /// The body that it moves.
    pub body: BodyId,
    /// The motion that it allows.
    pub kind: JointKind,
    /// The point that it turns about, in the body's frame. Zero for a free joint.
    pub anchor: Vec3,
    /// A unit vector in the body's frame. It is z for free and ball joints.
    pub axis: Vec3,
    /// Where its entries start in `qpos`.
    pub first_coordinate: usize,
    /// Where its entries start in `qvel`.
    pub first_dof: usize,
    /// The range as given, which binds only with a `limit`. A ball's angle is held to the upper end.
    pub range: [f32; 2],
    /// How the range is enforced, if it is.
    pub limit: Option<Limit>,
    /// Rotor inertia added to each degree of freedom.
    pub armature: f32,
    /// Force per unit of velocity.
    pub damping: f32,
    /// Force per unit of distance from [`Model::spring_positions`](crate::Model::spring_positions).
    pub stiffness: f32,
    /// Bounds on the sum of the actuators' forces on a hinge or slide.
    pub actuator_force_range: Option<[f32; 2]>,
}

/// How a joint's range is enforced.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Limit {
    /// How far inside the range the limit starts to push.
    pub margin: f32,
    /// How it yields.
    pub softness: Softness,
}

/// A shape fixed to a body.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Geom {
    /// Unique among geoms.
    pub name: Option<String>,
    /// The body that carries it.
    pub body: BodyId,
    /// Its frame in the body's.
    pub pose: Pose,
    /// Its shape.
    pub shape: Shape,
}

/// Two geoms that may touch, with their contact parameters mixed.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct ContactPair {
    /// The two geoms. A contact's normal points from the first to the second.
    pub geoms: [GeomId; 2],
    /// The distance below which they push each other.
    pub margin: f32,
    /// The coefficient of sliding friction, or `None` for a frictionless contact.
    pub friction: Option<f32>,
    /// How the contact yields.
    pub softness: Softness,
}

/// A named frame on a body.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Site {
    /// Unique among sites.
    pub name: Option<String>,
    /// The body that carries it.
    pub body: BodyId,
    /// Its frame in the body's.
    pub pose: Pose,
}

/// A fixed tendon, whose length is a weighted sum of joint positions.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Tendon {
    /// Unique among tendons.
    pub name: Option<String>,
    /// Hinges and slides, each with its coefficient.
    pub joints: Vec<(JointId, f32)>,
}

/// What an actuator pulls on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Transmission {
    /// A joint of any kind.
    Joint(JointId),
    /// A tendon.
    Tendon(TendonId),
}

/// A source of force: `gain · control − stiffness · length − damping · speed`.
///
/// Length and speed are the transmission's, times the gear. A motor has only a gain of 1, a
/// position servo has `gain = stiffness = kp` and `damping = kv`, and a velocity servo has
/// `gain = damping = kv`.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Actuator {
    /// Unique among actuators.
    pub name: Option<String>,
    /// What it pulls on.
    pub transmission: Transmission,
    /// One factor for each degree of freedom of the joint; a tendon uses the first.
    pub gear: [f32; 6],
    /// Force per unit of control.
    pub gain: f32,
    /// Force per unit of length.
    pub stiffness: f32,
    /// Force per unit of speed.
    pub damping: f32,
    /// Bounds that the control is clamped to.
    pub control_range: Option<[f32; 2]>,
    /// Bounds that the force is clamped to, before the gear.
    pub force_range: Option<[f32; 2]>,
}
