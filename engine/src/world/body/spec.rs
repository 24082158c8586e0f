//! The description of a body that is to be added.

use std::fmt;
use std::str::FromStr;

use glam::{Quat, Vec3};

use super::Collider;
use crate::model::Inertial;
use crate::pose::Pose;
use crate::world::error::WorldError;

/// What moves a body.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum BodyKind {
    /// Forces, contacts and joints.
    Dynamic,
    /// The velocity that it is given, whatever is in its way.
    Kinematic,
    /// Nothing.
    Static,
}

impl BodyKind {
    /// "dynamic", "kinematic" or "static", which [`str::parse`] reads.
    pub fn name(self) -> &'static str {
        match self {
            Self::Dynamic => "dynamic",
            Self::Kinematic => "kinematic",
            Self::Static => "static",
        }
    }
}

impl fmt::Display for BodyKind {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.pad(self.name())
    }
}

impl FromStr for BodyKind {
    type Err = WorldError;

    fn from_str(name: &str) -> Result<Self, WorldError> {
        let kinds = [Self::Dynamic, Self::Kinematic, Self::Static];
        kinds.into_iter().find(|kind| kind.name() == name).ok_or_else(|| WorldError::Invalid {
            what: "a body's kind",
            rule: "dynamic, kinematic or static",
            value: format!("{name:?}"),
        })
    }
}

/// A body for [`World::add_body`](crate::World::add_body), which checks its values.
#[derive(Clone, Debug)]
#[must_use]
pub struct RigidBody {
    pub(super) kind: BodyKind,
    pub(super) pose: Pose,
    pub(super) linear_velocity: Vec3,
    pub(super) angular_velocity: Vec3,
    pub(super) colliders: Vec<Collider>,
    pub(super) inertial: Option<Inertial>,
    pub(super) linear_damping: f32,
    pub(super) angular_damping: f32,
    pub(super) gravity_scale: f32,
    pub(super) can_sleep: bool,
    pub(super) user_data: u64,
}

impl RigidBody {
    /// A body at rest at the origin, with no colliders.
    pub fn new(kind: BodyKind) -> Self {
        Self {
            kind,
            pose: Pose::IDENTITY,
            linear_velocity: Vec3::ZERO,
            angular_velocity: Vec3::ZERO,
            colliders: Vec::new(),
            inertial: None,
            linear_damping: 0.0,
            angular_damping: 0.0,
            gravity_scale: 1.0,
            can_sleep: true,
            user_data: 0,
        }
    }

    /// A [dynamic](BodyKind::Dynamic) body.
    pub fn dynamic() -> Self {
        Self::new(BodyKind::Dynamic)
    }

    /// A [kinematic](BodyKind::Kinematic) body.
    pub fn kinematic() -> Self {
        Self::new(BodyKind::Kinematic)
    }

    /// A [static](BodyKind::Static) body.
    pub fn fixed() -> Self {
        Self::new(BodyKind::Static)
    }

    /// Where its frame's origin is.
    pub fn position(self, position: Vec3) -> Self {
        Self { pose: Pose { position, ..self.pose }, ..self }
    }

    /// How its frame is turned.
    pub fn rotation(self, rotation: Quat) -> Self {
        Self { pose: Pose { rotation, ..self.pose }, ..self }
    }

    /// The velocity of its centre of mass.
    pub fn linear_velocity(self, linear_velocity: Vec3) -> Self {
        Self { linear_velocity, ..self }
    }

    /// Its angular velocity, in the world's axes.
    pub fn angular_velocity(self, angular_velocity: Vec3) -> Self {
        Self { angular_velocity, ..self }
    }

    /// Adds a collider, or a shape with a collider's defaults.
    pub fn collider(mut self, collider: impl Into<Collider>) -> Self {
        self.colliders.push(collider.into());
        self
    }

    /// Its mass properties, in place of those that its colliders' densities would give.
    pub fn inertial(self, inertial: Inertial) -> Self {
        Self { inertial: Some(inertial), ..self }
    }

    /// The rates, in 1/s, at which its linear and angular velocities decay.
    pub fn damping(self, linear: f32, angular: f32) -> Self {
        Self { linear_damping: linear, angular_damping: angular, ..self }
    }

    /// A factor on gravity, for this body alone.
    pub fn gravity_scale(self, gravity_scale: f32) -> Self {
        Self { gravity_scale, ..self }
    }

    /// Whether it may sleep. One that may not keeps awake all that it touches.
    pub fn can_sleep(self, can_sleep: bool) -> Self {
        Self { can_sleep, ..self }
    }

    /// A number of your own, to be read back from the body.
    pub fn user_data(self, user_data: u64) -> Self {
        Self { user_data, ..self }
    }
}
