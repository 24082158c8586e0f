//! The description of a collider that is to be added.

use glam::{Quat, Vec3};

use super::surface::{CollisionGroups, ContactMaterial};
use crate::pose::Pose;
use crate::shape::Shape;
use crate::world::error::{Result, not_negative, share, valid_pose};

/// A shape for a body. Its values are checked when it is added to a world.
#[derive(Clone, Debug)]
#[must_use]
pub struct Collider {
    pub(crate) shape: Shape,
    pub(crate) pose: Pose,
    pub(crate) density: f32,
    pub(crate) material: ContactMaterial,
    pub(crate) groups: CollisionGroups,
    pub(crate) is_trigger: bool,
    pub(crate) reports_contacts: bool,
    pub(crate) user_data: u64,
}

impl Collider {
    /// The shape at its body's origin, as dense as water, with the default material and groups.
    pub fn new(shape: Shape) -> Self {
        Self {
            shape,
            pose: Pose::IDENTITY,
            density: 1000.0,
            material: ContactMaterial::default(),
            groups: CollisionGroups::ALL,
            is_trigger: false,
            reports_contacts: false,
            user_data: 0,
        }
    }

    /// Where its origin is, in the body's frame.
    pub fn position(self, position: Vec3) -> Self {
        Self { pose: Pose { position, ..self.pose }, ..self }
    }

    /// How it is turned, in the body's frame.
    pub fn rotation(self, rotation: Quat) -> Self {
        Self { pose: Pose { rotation, ..self.pose }, ..self }
    }

    /// In kg/m³.
    pub fn density(self, density: f32) -> Self {
        Self { density, ..self }
    }

    /// Its friction and restitution.
    pub fn material(self, material: ContactMaterial) -> Self {
        Self { material, ..self }
    }

    /// What it collides with.
    pub fn groups(self, groups: CollisionGroups) -> Self {
        Self { groups, ..self }
    }

    /// Makes it a volume that reports what enters and leaves it, and has no mass and no contacts.
    pub fn trigger(self) -> Self {
        Self { is_trigger: true, ..self }
    }

    /// Has it report an [`Event`](crate::Event) when one of its contacts begins or ends.
    pub fn report_contacts(self) -> Self {
        Self { reports_contacts: true, ..self }
    }

    /// A number of your own, to be read back from the collider.
    pub fn user_data(self, user_data: u64) -> Self {
        Self { user_data, ..self }
    }

    pub(super) fn validated(self) -> Result<Self> {
        self.shape.validate()?;
        not_negative("a collider's density", self.density)?;
        not_negative("friction", self.material.friction)?;
        share("restitution", self.material.restitution)?;
        Ok(Self { pose: valid_pose("a collider's pose", self.pose)?, ..self })
    }
}

impl From<Shape> for Collider {
    fn from(shape: Shape) -> Self {
        Self::new(shape)
    }
}
