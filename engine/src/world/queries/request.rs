//! What a query is asked, and what it answers.

use glam::Vec3;

use crate::world::body::CollisionGroups;
use crate::world::error::{Result, finite, require};
use crate::world::handles::{BodyHandle, ColliderHandle};

/// A straight path, in the world's frame. Its values are checked when it is cast.
#[derive(Clone, Copy, Debug, PartialEq)]
#[must_use]
pub struct Ray {
    pub(super) origin: Vec3,
    pub(super) direction: Vec3,
    pub(super) range: f32,
}

impl Ray {
    /// A ray with no end. The direction may have any length but zero.
    pub const fn new(origin: Vec3, direction: Vec3) -> Self {
        Self { origin, direction, range: f32::INFINITY }
    }

    /// How far it goes, in metres.
    pub const fn range(self, range: f32) -> Self {
        Self { range, ..self }
    }

    /// With a unit direction and a finite range.
    pub(super) fn validated(self) -> Result<Self> {
        let origin = finite("a ray's origin", self.origin)?;
        let direction = self.direction.as_dvec3().normalize_or_zero().as_vec3();
        let points = direction != Vec3::ZERO;
        require(points, "a ray's direction", "finite and not zero", self.direction)?;
        require(self.range >= 0.0, "a ray's range", "zero or more", self.range)?;
        Ok(Self { origin, direction, range: self.range.min(f32::MAX) })
    }
}

/// Which colliders a query sees. The default sees all but triggers.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[must_use]
pub struct QueryFilter {
    pub(super) groups: Option<CollisionGroups>,
    pub(super) excluded: Option<BodyHandle>,
    pub(super) sees_triggers: bool,
}

impl QueryFilter {
    /// Sees only what a collider with these groups would meet.
    pub const fn groups(self, groups: CollisionGroups) -> Self {
        Self { groups: Some(groups), ..self }
    }

    /// Passes through one body, such as the one that is looking.
    pub const fn excluding(self, body: BodyHandle) -> Self {
        Self { excluded: Some(body), ..self }
    }

    /// Sees trigger volumes too.
    pub const fn with_triggers(self) -> Self {
        Self { sees_triggers: true, ..self }
    }
}

/// The first thing that a cast met. Vectors are in the world's frame.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Hit {
    /// What it met.
    pub collider: ColliderHandle,
    /// The body that carries that collider.
    pub body: BodyHandle,
    /// How far it had gone, in metres. This is zero if it started inside.
    pub distance: f32,
    /// Where they touch.
    pub point: Vec3,
    /// A unit vector out of the collider.
    pub normal: Vec3,
}
