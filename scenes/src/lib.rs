//! The scenes that tests, benchmarks and `phalanx scene` share.
//!
//! It is internal to Phalanx, and has no stable API.
//!
//! A [`Scene`] is plain data that belongs to no engine. An engine builds it into a [`Simulation`],
//! and a [`Trial`] times the steps and judges the result from poses and positions alone, so that
//! every engine is held to the same measure. Units are SI, and z is up.

#![forbid(unsafe_code)]

#[cfg(feature = "world")]
mod cast;
mod catalog;
mod fluid;
mod lattice;
mod penetration;
mod soft;
mod strain;
mod trial;
#[cfg(feature = "world")]
mod world;

#[cfg(feature = "world")]
pub use cast::Cast;
pub use catalog::Recipe;
pub use fluid::{Fluid, Region};
pub use glam;
use glam::{Quat, Vec3};
pub use soft::{Edge, Form, SoftBody};
pub use trial::{Measure, Simulation, Trial, Unit};
#[cfg(feature = "world")]
pub use world::SceneWorld;

/// The length of a step, in seconds.
pub const TIMESTEP: f32 = 1.0 / 60.0;

/// The acceleration of free fall.
pub const GRAVITY: Vec3 = Vec3::new(0.0, 0.0, -9.81);

/// Coulomb's coefficient, for every surface. Nothing bounces.
pub const FRICTION: f32 = 0.5;

/// Bodies and fluid at rest, the joints between the bodies, and how their motion is judged.
#[derive(Clone, Debug)]
pub struct Scene {
    /// Static and dynamic ones, in the order that they are to be added.
    pub bodies: Vec<Body>,
    /// These refer to bodies by index.
    pub joints: Vec<BallJoint>,
    /// Cloth and soft solids.
    pub soft_bodies: Vec<SoftBody>,
    /// A liquid, with its tank.
    pub fluid: Option<Fluid>,
    /// Only Phalanx builds these.
    pub robots: Vec<Robot>,
    /// And these.
    pub figures: Vec<Figure>,
    /// Whether the bodies collide at all.
    pub has_collisions: bool,
    /// What its quality figure is.
    pub measure: Measure,
    /// After how many steps that figure is quoted.
    pub steps: u32,
}

impl Scene {
    /// Of the soft bodies and the fluid together.
    pub fn particle_count(&self) -> usize {
        let soft = self.soft_bodies.iter().map(SoftBody::particle_count);
        soft.chain(self.fluid.iter().map(Fluid::particle_count)).sum()
    }
}

/// One solid, centred on its frame.
#[derive(Clone, Copy, Debug)]
pub struct Body {
    /// Its shape.
    pub solid: Solid,
    /// Where it starts.
    pub pose: Pose,
    /// In kg/m³. A static body has none.
    pub density: Option<f32>,
    /// What it is, if it is only there to hold the others.
    pub setting: Option<Setting>,
}

/// A static body that a picture should not make much of.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Setting {
    /// A slab whose top is at z = 0.
    Ground,
    /// One side of a bin or a pool.
    Wall,
}

/// A model whose controls stay at zero.
#[derive(Clone, Copy, Debug)]
pub struct Robot {
    /// Its text.
    pub mjcf: &'static str,
    /// Where its own world's origin goes.
    pub position: Vec3,
}

/// A copy of the bundled character, which goes straight ahead.
#[derive(Clone, Copy, Debug)]
pub struct Figure {
    /// Where its feet start. With no rotation it stands upright, and faces −y.
    pub pose: Pose,
    /// How it goes.
    pub gait: Gait,
    /// How many seconds into that it starts.
    pub phase: f32,
    /// Whether it waves as it goes.
    pub waves: bool,
    /// Whether it is a ragdoll, which falls from its first pose.
    pub is_limp: bool,
}

/// A figure's clip.
#[derive(Clone, Copy, Debug)]
#[allow(missing_docs)]
pub enum Gait {
    Walk,
    Run,
}

/// The shapes that every engine has.
#[derive(Clone, Copy, Debug)]
#[allow(missing_docs)]
pub enum Solid {
    Sphere {
        radius: f32,
    },
    /// Along z. The length leaves out the caps.
    Capsule {
        radius: f32,
        half_length: f32,
    },
    Cuboid {
        half_extents: Vec3,
    },
}

/// A body's frame in the world.
#[derive(Clone, Copy, Debug)]
pub struct Pose {
    /// Its origin.
    pub position: Vec3,
    /// Turns its axes into the world's.
    pub rotation: Quat,
}

impl Pose {
    /// With the world's axes.
    pub const fn at(position: Vec3) -> Self {
        Self { position, rotation: Quat::IDENTITY }
    }

    fn place(self, point: Vec3) -> Vec3 {
        self.position + self.rotation * point
    }
}

/// Holds a point of one body to a point of another.
#[derive(Clone, Copy, Debug)]
pub struct BallJoint {
    /// Indices into [`Scene::bodies`].
    pub bodies: [usize; 2],
    /// Each in its own body's frame.
    pub anchors: [Vec3; 2],
}
