//! Instances of a [`Model`] in a world.

mod access;
mod build;
mod stages;
mod state;
mod stored;

use std::ops::Range;
use std::sync::{Mutex, MutexGuard, PoisonError};

pub use access::{InstanceMut, InstanceRef};
use rustc_hash::FxHashMap;

use super::body::Attached;
use super::handles::{BodyHandle, JointHandle};
use super::{ContactMaterial, World, WorldSettings};
use crate::dynamics::Guest;
use crate::model::{Coupling, Equality, Model};
use crate::pose::Pose;

pub(super) struct Instance {
    model: Model,
    /// Parents stand before their children. The first is static, and is the model's world.
    links: Vec<Link>,
    /// Each of the model's bodies' link, and its frame in the link's.
    places: Vec<(usize, Pose)>,
    /// The friction of each pair of geoms that may touch, the lesser first.
    frictions: FxHashMap<[u32; 2], f32>,
    /// For each equality, the damper across it if it is a connect.
    connects: Vec<Option<JointHandle>>,
    /// Reading a field takes its scratch, which is all that the lock is for.
    guest: Mutex<Guest>,
    /// `qpos`, `qvel` and `ctrl`.
    positions: Vec<f32>,
    velocities: Vec<f32>,
    controls: Vec<f32>,
}

impl Instance {
    fn guest(&self) -> MutexGuard<'_, Guest> {
        self.guest.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn jointed_links(&self) -> impl Iterator<Item = &Link> {
        self.links.iter().filter(|link| !link.joints.is_empty())
    }
}

/// A body of the model that has joints or is a mocap body, fused with those that are welded to it.
struct Link {
    body: BodyHandle,
    parent: usize,
    /// The frame that its joints start from, in its parent's.
    origin: Pose,
    /// Among the model's.
    joints: Range<usize>,
    /// `None` if it has no joints, or a free joint with no armature, spring or damper.
    constraint: Option<JointHandle>,
}

impl World {
    /// How two colliders rub and bounce, or `None` if their model says that they never touch.
    #[inline]
    pub(super) fn material_between(
        &self,
        [first, second]: [&Attached; 2],
    ) -> Option<ContactMaterial> {
        match (first.geom, second.geom) {
            (Some(one), Some(other)) if one.instance == other.instance => {
                let key = [one.geom.min(other.geom), one.geom.max(other.geom)];
                let friction = self.instances[one.instance].frictions.get(&key)?;
                Some(ContactMaterial::new(*friction, 0.0))
            }
            _ => Some(first.collider.material.against(second.collider.material)),
        }
    }
}

impl WorldSettings {
    /// A model's time step and gravity, in substeps of half a millisecond at most, with no sleeping.
    /// If it has a connect or a weld they are four times shorter, which a gripper's linkage needs.
    pub fn for_model(model: &Model) -> Self {
        /// A little over half a millisecond, so that rounding does not add a substep.
        const LONGEST_SUBSTEP: f32 = 0.501e-3;

        let (timestep, gravity) = (model.options().timestep, model.options().gravity);
        let closes_loop = |one: &Equality| {
            matches!(one.coupling, Coupling::Connect { .. } | Coupling::Weld { .. })
        };
        let longest =
            LONGEST_SUBSTEP / if model.equalities().iter().any(closes_loop) { 4.0 } else { 1.0 };
        let substeps = ((timestep / longest).ceil() as u32).clamp(1, 1000);
        Self { timestep, substeps, gravity, sleeping: false, ..Self::default() }
    }
}
