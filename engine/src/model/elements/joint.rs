//! Joints, and the limits and dry friction that tendons have too.

use glam::Vec3;

use crate::model::{BodyId, Softness};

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
    /// A time constant and a damping ratio. The stiffness and the damping then follow from these
    /// and the inertia at the reference positions, in place of the values above.
    pub spring_damper: Option<[f32; 2]>,
    /// The dry friction on each degree of freedom.
    pub friction_loss: FrictionLoss,
    /// Whether gravity compensation counts as an actuator's force here, and so is bounded with them.
    pub actuates_compensation: bool,
}

/// How a range is enforced.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Limit {
    /// How far inside the range the limit starts to push.
    pub margin: f32,
    /// How it yields.
    pub softness: Softness,
}

/// Friction that does not depend on load.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct FrictionLoss {
    /// The most force that it holds against.
    pub force: f32,
    /// How it creeps below that.
    pub softness: Softness,
}
