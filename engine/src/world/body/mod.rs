//! Rigid bodies and their colliders.

mod access;
mod attached;
mod collider;
mod lifetime;
mod mass;
mod spec;
mod stored;
mod surface;
pub(super) mod tables;

pub use access::{BodyMut, BodyRef};
pub use attached::ColliderRef;
pub(super) use attached::{Attached, GeomTag};
pub use collider::Collider;
use glam::Vec3;
pub(super) use mass::{fuse, unpacked};
pub use spec::{BodyKind, RigidBody};
pub use surface::{CollisionGroups, ContactMaterial};

use super::slots::NONE;
use crate::model::Inertial;

/// The static body in the first row, which stands in wherever a lane has no body.
pub(super) const GROUND: u32 = 0;

/// What is kept for a body beside its row of the [`tables`].
pub(super) struct BodyInfo {
    pub kind: BodyKind,
    /// A dynamic body that is not asleep, or a kinematic one that is moving.
    pub is_awake: bool,
    pub can_sleep: bool,
    /// The centre of mass, in the body's frame.
    pub center: Vec3,
    /// The least of those of its colliders that can touch anything.
    pub inner_radius: f32,
    /// Mass properties that take the place of the colliders'.
    pub inertial: Option<Inertial>,
    pub colliders: Vec<u32>,
    /// The pairs that its colliders are in.
    pub pairs: Vec<u32>,
    pub joints: Vec<u32>,
    /// Which colours its contacts and joints have. Only dynamic bodies keep these, or have an island.
    pub contact_colors: u64,
    pub joint_colors: u64,
    pub island: u32,
    /// Where it stands among its island's bodies, or among the moving kinematic ones.
    pub place: u32,
    pub user_data: u64,
}

impl BodyInfo {
    pub fn new(kind: BodyKind) -> Self {
        Self {
            kind,
            is_awake: false,
            can_sleep: true,
            center: Vec3::ZERO,
            inner_radius: f32::INFINITY,
            inertial: None,
            colliders: Vec::new(),
            pairs: Vec::new(),
            joints: Vec::new(),
            contact_colors: 0,
            joint_colors: 0,
            island: NONE,
            place: NONE,
            user_data: 0,
        }
    }

    pub fn is_dynamic(&self) -> bool {
        self.kind == BodyKind::Dynamic
    }
}
