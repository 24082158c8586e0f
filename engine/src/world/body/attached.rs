//! A collider that is on a body in a world.

use glam::Vec3;

use super::collider::Collider;
use super::surface::{CollisionGroups, ContactMaterial};
use crate::model::BodyId;
use crate::pose::Pose;
use crate::shape::Shape;
use crate::world::World;
use crate::world::handles::{BodyHandle, InstanceHandle};

/// Which geom of which instance a collider is.
#[derive(Clone, Copy)]
pub(crate) struct GeomTag {
    pub(in crate::world) instance: u32,
    pub(in crate::world) geom: u32,
    pub(in crate::world) body: BodyId,
}

/// A collider on its body.
pub(crate) struct Attached {
    pub collider: Collider,
    pub body: u32,
    /// From the body's centre of mass to the shape's origin, in the body's axes.
    pub arm: Vec3,
    /// How far it reaches from the body's centre of mass.
    pub reach: f32,
    /// How far its surface can advance for each radian that the body turns.
    pub swing: f32,
    /// Whether it is curved, but not about the centre of mass, so that the body can rock on it.
    pub rocks: bool,
    pub inner_radius: f32,
    /// What it was in its model, if it was spawned.
    pub geom: Option<GeomTag>,
    /// How many steps the world had taken.
    pub added_at: u64,
}

impl Attached {
    pub fn new(collider: Collider, body: u32, added_at: u64) -> Self {
        let inner_radius = collider.shape.inner_radius();
        Self {
            collider,
            body,
            arm: Vec3::ZERO,
            reach: 0.0,
            swing: 0.0,
            rocks: false,
            inner_radius,
            geom: None,
            added_at,
        }
    }

    pub fn can_collide(&self) -> bool {
        self.collider.groups.meets(CollisionGroups::ALL)
    }

    pub fn set_center(&mut self, center: Vec3) {
        /// Stands for a plane's, so that no turn at all still means no advance.
        const LARGEST_RADIUS: f32 = 1e4;

        self.arm = self.collider.pose.position - center;
        self.reach = self.arm.length() + self.collider.shape.bounding_radius().min(LARGEST_RADIUS);
        self.swing = match self.collider.shape {
            Shape::Sphere { radius } | Shape::Capsule { radius, .. } => self.reach - radius,
            _ => self.reach,
        };
        self.rocks = match self.collider.shape {
            Shape::Sphere { radius }
            | Shape::Capsule { radius, .. }
            | Shape::Cylinder { radius, .. } => self.arm.length() > 1e-3 * radius,
            ref other => matches!(other, Shape::Ellipsoid { .. }),
        };
    }
}

/// A collider in a world.
#[derive(Clone, Copy)]
pub struct ColliderRef<'a> {
    pub(crate) world: &'a World,
    pub(crate) attached: &'a Attached,
}

impl<'a> ColliderRef<'a> {
    /// The body that carries it.
    pub fn body(self) -> BodyHandle {
        BodyHandle(self.world.bodies.key(self.attached.body))
    }

    /// Its shape.
    pub fn shape(self) -> &'a Shape {
        &self.attached.collider.shape
    }

    /// Its frame in its body's.
    pub fn local_pose(self) -> Pose {
        self.attached.collider.pose
    }

    /// Its frame in the world.
    pub fn pose(self) -> Pose {
        self.world.body_at(self.attached.body).pose() * self.local_pose()
    }

    /// The spawned model that it is a geom of, if any.
    pub fn instance(self) -> Option<InstanceHandle> {
        self.attached.geom.map(|tag| InstanceHandle(self.world.instances.key(tag.instance)))
    }

    /// Its friction and restitution.
    pub fn material(self) -> ContactMaterial {
        self.attached.collider.material
    }

    /// What it collides with.
    pub fn groups(self) -> CollisionGroups {
        self.attached.collider.groups
    }

    /// Whether it is a trigger volume.
    pub fn is_trigger(self) -> bool {
        self.attached.collider.is_trigger
    }

    /// The number that it was given.
    pub fn user_data(self) -> u64 {
        self.attached.collider.user_data
    }
}
