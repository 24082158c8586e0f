//! The description of an equality.

use glam::{DVec3, Vec3};

use super::{Compliance, Widen};
use crate::model::Softness;
use crate::model::error::Label;
use crate::pose::{Pose, PrecisePose};

/// Describes an [`Equality`](crate::Equality). The world's name is `"world"`.
#[derive(Clone, Debug)]
#[must_use]
pub struct EqualitySpec {
    pub(crate) label: Label,
    pub(crate) kind: EqualityKind,
    pub(crate) first: String,
    /// With none, a body is held to the world, and a joint or a tendon to a constant.
    pub(crate) second: Option<String>,
    /// In the first body's frame for a connect, and in the second's for a weld.
    pub(crate) anchor: DVec3,
    /// A weld's frame on its first body, unless that follows from the reference positions.
    pub(crate) first_frame: Option<PrecisePose>,
    pub(crate) torque_scale: f64,
    pub(crate) polynomial: [f64; 5],
    pub(crate) compliance: Compliance,
    pub(crate) is_active: bool,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum EqualityKind {
    Connect(Ends),
    Weld(Ends),
    Joints,
    Tendons,
}

/// What the two names stand for.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Ends {
    Bodies,
    Sites,
}

impl EqualitySpec {
    /// Joins two bodies, as they stand, at a point that is given in the first one's frame.
    pub fn connect(first: impl Into<String>, second: impl Into<String>, anchor: Vec3) -> Self {
        Self::new(EqualityKind::Connect(Ends::Bodies), first).to(second).anchor(anchor)
    }

    /// Pulls two sites together.
    pub fn connect_sites(first: impl Into<String>, second: impl Into<String>) -> Self {
        Self::new(EqualityKind::Connect(Ends::Sites), first).to(second)
    }

    /// Holds two bodies to each other as they stand, at the second one's origin.
    pub fn weld(first: impl Into<String>, second: impl Into<String>) -> Self {
        Self::new(EqualityKind::Weld(Ends::Bodies), first).to(second)
    }

    /// Pulls two sites together, and turns them alike.
    pub fn weld_sites(first: impl Into<String>, second: impl Into<String>) -> Self {
        Self::new(EqualityKind::Weld(Ends::Sites), first).to(second)
    }

    /// Holds a hinge or slide at its reference position, or with [`to`](Self::to) to another.
    pub fn joint(first: impl Into<String>) -> Self {
        Self::new(EqualityKind::Joints, first)
    }

    /// Holds a tendon at its reference length, or with [`to`](Self::to) to another.
    pub fn tendon(first: impl Into<String>) -> Self {
        Self::new(EqualityKind::Tendons, first)
    }

    fn new(kind: EqualityKind, first: impl Into<String>) -> Self {
        Self {
            label: Label::new("equality"),
            kind,
            first: first.into(),
            second: None,
            anchor: DVec3::ZERO,
            first_frame: None,
            torque_scale: 1.0,
            polynomial: [0.0, 1.0, 0.0, 0.0, 0.0],
            compliance: Compliance::default(),
            is_active: true,
        }
    }

    /// Names the joint or tendon that the first one follows.
    pub fn to(self, second: impl Into<String>) -> Self {
        Self { second: Some(second.into()), ..self }
    }

    /// Sets [how it follows](crate::Coupling), from the constant term up. The default is `y = x`.
    pub fn polynomial(self, coefficients: [f32; 5]) -> Self {
        Self { polynomial: coefficients.widen(), ..self }
    }

    /// Sets where two bodies are welded, in the second one's frame.
    pub fn anchor(self, anchor: Vec3) -> Self {
        Self { anchor: anchor.widen(), ..self }
    }

    /// Has a weld hold its anchor, with the second body's axes, at this pose in the first body.
    pub fn relative_pose(self, pose: Pose) -> Self {
        let (position, rotation) = (pose.position.widen(), pose.rotation.widen());
        Self { first_frame: Some(PrecisePose { position, rotation }), ..self }
    }

    /// Sets the length by which a weld weighs rotation against position. The default is 1 m.
    pub fn torque_scale(self, length: f32) -> Self {
        Self { torque_scale: length.widen(), ..self }
    }

    /// Names it.
    pub fn name(mut self, name: impl Into<String>) -> Self {
        self.label.name = Some(name.into());
        self
    }

    /// Sets how it yields.
    pub fn softness(self, softness: Softness) -> Self {
        Self { compliance: softness.into(), ..self }
    }

    /// Has it start switched off.
    pub fn inactive(self) -> Self {
        Self { is_active: false, ..self }
    }
}
