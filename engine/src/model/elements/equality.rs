//! Constraints that close loops and couple coordinates.

use glam::Vec3;

use crate::model::{BodyId, JointId, Softness, TendonId};
use crate::pose::Pose;

/// A constraint that both pushes and pulls.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Equality {
    /// Unique among equalities.
    pub name: Option<String>,
    /// What it holds.
    pub coupling: Coupling,
    /// How it yields.
    pub softness: Softness,
    /// Whether it is switched on at the start.
    pub is_active: bool,
}

/// What an [`Equality`] holds.
///
/// In a polynomial, `y = p₀ + p₁ x + … + p₄ x⁴`, `y` is how far the first is from its value at the
/// reference positions, and `x` how far the second is, or zero if there is none.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
#[allow(missing_docs)]
pub enum Coupling {
    /// A point of each body, in its own frame, at one place.
    #[non_exhaustive]
    Connect { bodies: [BodyId; 2], anchors: [Vec3; 2] },
    /// A frame on each body at one place, and turned alike. The scale is a length by which an error
    /// of rotation is weighed against one of position.
    #[non_exhaustive]
    Weld { bodies: [BodyId; 2], frames: [Pose; 2], torque_scale: f32 },
    /// The position of a hinge or slide, to a polynomial in another's.
    #[non_exhaustive]
    Joints { first: JointId, second: Option<JointId>, polynomial: [f32; 5] },
    /// The length of a tendon, to a polynomial in another's.
    #[non_exhaustive]
    Tendons { first: TendonId, second: Option<TendonId>, polynomial: [f32; 5] },
}
