//! Shapes on bodies, with their surfaces and filters.

use glam::{Quat, Vec3};

use crate::pose::Pose;
use crate::shape::Shape;
use crate::world::World;
use crate::world::error::{Result, not_negative, share, valid_pose};
use crate::world::slots::BodyHandle;
use crate::world::spawn::{GeomTag, InstanceHandle};

/// How a surface rubs and bounces.
///
/// Two surfaces have the geometric mean of their friction, and the larger restitution.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct ContactMaterial {
    /// Coulomb's coefficient.
    pub friction: f32,
    /// The share of an impact's speed that comes back, from 0 to 1.
    pub restitution: f32,
}

impl ContactMaterial {
    /// A material with this friction and restitution.
    pub const fn new(friction: f32, restitution: f32) -> Self {
        Self { friction, restitution }
    }

    pub(crate) fn against(self, other: Self) -> Self {
        /// Nothing slides at this, and the solver's products of it stay finite.
        const MOST_FRICTION: f32 = 1e9;

        let friction = (self.friction * other.friction).sqrt().min(MOST_FRICTION);
        Self::new(friction, self.restitution.max(other.restitution))
    }
}

impl Default for ContactMaterial {
    /// A friction of 0.5, and no bounce.
    fn default() -> Self {
        Self::new(0.5, 0.0)
    }
}

/// Up to 32 groups, as bits. Two colliders meet if each is in a group that the other accepts.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct CollisionGroups {
    /// The groups that it is in.
    pub member_of: u32,
    /// The groups that it collides with.
    pub accepts: u32,
}

impl CollisionGroups {
    /// In every group, and accepts them all. This is the default.
    pub const ALL: Self = Self { member_of: u32::MAX, accepts: u32::MAX };

    /// Meets nothing.
    pub const NONE: Self = Self { member_of: 0, accepts: 0 };

    /// Whether the two meet.
    pub const fn meets(self, other: Self) -> bool {
        self.member_of & other.accepts != 0 && other.member_of & self.accepts != 0
    }
}

impl Default for CollisionGroups {
    fn default() -> Self {
        Self::ALL
    }
}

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
