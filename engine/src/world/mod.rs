//! One large scene in maximal coordinates, whose bodies, joints and particles come and go.

mod body;
mod broad;
mod colors;
mod contacts;
mod coupling;
mod error;
mod events;
mod fluid;
mod handles;
mod islands;
mod joints;
mod parallel;
mod particles;
#[cfg(feature = "bench")]
pub(crate) mod passes;
mod queries;
mod records;
mod settings;
mod sleep;
mod slots;
mod snapshot;
mod soft;
mod solver;
mod spawn;
mod step;

use std::collections::VecDeque;
use std::fmt;

pub use body::{
    BodyKind, BodyMut, BodyRef, Collider, ColliderRef, CollisionGroups, ContactMaterial, RigidBody,
};
pub use contacts::{Contact, ContactPoint};
pub use error::WorldError;
pub(crate) use error::valid_pose;
pub use events::Event;
pub use fluid::{Emitter, FluidMut, FluidParticle, FluidRef, FluidSettings};
pub use handles::{
    BodyHandle, ColliderHandle, FluidHandle, InstanceHandle, JointHandle, SensorHandle,
    SoftBodyHandle,
};
pub use joints::{JointDrive, JointMut, JointRef, RigidJoint, RigidSensor};
pub(crate) use joints::{WIDEST_ANGLE, socket_angles};
use phalanx_simd::Backend;
pub use queries::{Hit, QueryFilter, Ray};
pub use settings::WorldSettings;
pub use snapshot::WorldSnapshot;
pub use soft::{Elasticity, SoftBody, SoftBodyMut, SoftBodyRef, SoftConstraint};
pub use spawn::{InstanceMut, InstanceRef};
use xxhash_rust::xxh3::Xxh3;

use self::body::tables::{Placement, Tables, Velocity};
use self::body::{Attached, BodyInfo, GROUND};
use self::broad::BroadPhase;
use self::contacts::{Contacts, Findings, Pairs};
use self::coupling::Particles;
use self::error::Result;
use self::islands::Islands;
use self::joints::{Joints, Reading};
use self::slots::Slots;
use self::solver::{Solver, new_solver};
use self::spawn::Instance;
use crate::backend::choose_backend;

/// A scene of rigid bodies, soft bodies and fluids.
///
/// The same calls give the same bits for any number of threads and on any back end.
///
/// ```
/// use phalanx::glam::Vec3;
/// use phalanx::{RigidBody, Shape, World, WorldSettings};
///
/// let mut world = World::new(WorldSettings::game())?;
/// world.add_body(RigidBody::fixed().collider(Shape::Plane))?;
/// let ball = world.add_body(RigidBody::dynamic().position(Vec3::Z).collider(Shape::sphere(0.1)))?;
/// for _ in 0..120 {
///     world.step();
/// }
/// assert!((world.body(ball)?.pose().position.z - 0.1).abs() < 1e-3);
/// # Ok::<(), phalanx::WorldError>(())
/// ```
pub struct World {
    settings: WorldSettings,
    backend: Backend,
    /// A body's index here is its row in `tables`.
    bodies: Slots<BodyInfo>,
    tables: Tables,
    colliders: Slots<Attached>,
    broad_phase: BroadPhase,
    pairs: Pairs,
    contacts: Contacts,
    joints: Joints,
    sensors: Slots<Reading>,
    instances: Slots<Instance>,
    islands: Islands,
    particles: Particles,
    /// `None` only while it is at work on the rest.
    solver: Option<Box<dyn Solver>>,
    events: VecDeque<Event>,
    /// Room for the narrow phase's tasks.
    findings: Vec<Findings>,
    steps: u64,
    time: f64,
    /// What [`advance`](Self::advance) has been given and not yet stepped through.
    time_owed: f64,
}

impl World {
    /// An empty world.
    ///
    /// # Errors
    ///
    /// If a setting is not valid, or the back end cannot be used.
    pub fn new(settings: WorldSettings) -> Result<Self> {
        settings.validate()?;
        let mut world = Self::vacant(settings, choose_backend(settings.backend)?);
        world.add_body(RigidBody::fixed())?;
        Ok(world)
    }

    /// It does not even have the ground.
    fn vacant(settings: WorldSettings, backend: Backend) -> Self {
        Self {
            settings,
            backend,
            bodies: Slots::default(),
            tables: Tables::default(),
            colliders: Slots::default(),
            broad_phase: BroadPhase::default(),
            pairs: Pairs::default(),
            contacts: Contacts::default(),
            joints: Joints::default(),
            sensors: Slots::default(),
            instances: Slots::default(),
            islands: Islands::default(),
            particles: Particles::default(),
            solver: Some(new_solver(backend)),
            events: VecDeque::new(),
            findings: Vec::new(),
            steps: 0,
            time: 0.0,
            time_owed: 0.0,
        }
    }

    /// How it steps.
    pub fn settings(&self) -> &WorldSettings {
        &self.settings
    }

    /// Changes how it steps. Every body wakes if gravity changes or sleeping is switched off.
    ///
    /// # Errors
    ///
    /// If a setting is not valid, or the back end cannot be used.
    pub fn set_settings(&mut self, settings: WorldSettings) -> Result<()> {
        settings.validate()?;
        self.particles.fluids.iter().try_for_each(|(_, fluid)| fluid.laws.suit(&settings))?;
        if settings.backend != self.settings.backend {
            self.backend = choose_backend(settings.backend)?;
            self.solver = Some(new_solver(self.backend));
            self.islands.changed = true;
        }
        let old = std::mem::replace(&mut self.settings, settings);
        let bodies: Vec<u32> = self.bodies.iter().map(|(body, _)| body).collect();
        if settings.gravity != old.gravity || (old.sleeping && !settings.sleeping) {
            bodies.iter().for_each(|&body| self.wake(body));
        }
        self.refit(&bodies);
        Ok(())
    }

    /// The back end in use.
    pub fn backend(&self) -> Backend {
        self.backend
    }

    /// How many seconds have been stepped through.
    pub fn time(&self) -> f64 {
        self.time
    }

    /// A body, to be read.
    ///
    /// # Errors
    ///
    /// If the handle is stale.
    pub fn body(&self, handle: BodyHandle) -> Result<BodyRef<'_>> {
        Ok(self.body_at(self.find_body(handle)?))
    }

    /// A body, to be changed.
    ///
    /// # Errors
    ///
    /// If the handle is stale.
    pub fn body_mut(&mut self, handle: BodyHandle) -> Result<BodyMut<'_>> {
        Ok(BodyMut { index: self.find_body(handle)?, world: self })
    }

    /// Every body. They are in the order that they were added, until one takes a removed one's place.
    pub fn bodies(&self) -> impl Iterator<Item = BodyRef<'_>> {
        self.bodies.iter().filter(|&(body, _)| body != GROUND).map(|(body, _)| self.body_at(body))
    }

    /// How many bodies there are.
    pub fn body_count(&self) -> usize {
        self.bodies.len() - 1
    }

    /// A collider, to be read.
    ///
    /// # Errors
    ///
    /// If the handle is stale.
    pub fn collider(&self, handle: ColliderHandle) -> Result<ColliderRef<'_>> {
        Ok(self.collider_at(self.find_collider(handle)?))
    }

    /// A hash of the place and velocity of every body and particle.
    pub fn state_hash(&self) -> u64 {
        let mut hash = Xxh3::new();
        let (placements, velocities) =
            (self.tables.column::<Placement>(), self.tables.column::<Velocity>());
        for (body, _) in self.bodies.iter() {
            hash.update(bytemuck::bytes_of(&placements[body as usize]));
            hash.update(bytemuck::bytes_of(&velocities[body as usize]));
        }
        self.particles.hash(&mut hash);
        hash.digest()
    }

    fn body_at(&self, index: u32) -> BodyRef<'_> {
        BodyRef { world: self, index }
    }

    fn collider_at(&self, index: u32) -> ColliderRef<'_> {
        ColliderRef { world: self, attached: &self.colliders[index] }
    }

    fn find_body(&self, handle: BodyHandle) -> Result<u32> {
        self.bodies
            .find(handle.0)
            .filter(|&body| body != body::GROUND)
            .ok_or(WorldError::StaleHandle("body"))
    }

    fn find_collider(&self, handle: ColliderHandle) -> Result<u32> {
        self.colliders.find(handle.0).ok_or(WorldError::StaleHandle("collider"))
    }
}

impl fmt::Debug for World {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter
            .debug_struct("World")
            .field("bodies", &self.body_count())
            .field("time", &self.time)
            .field("settings", &self.settings)
            .finish_non_exhaustive()
    }
}
