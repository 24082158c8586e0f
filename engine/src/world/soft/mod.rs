//! Cloth, ropes and solids that deform: particles held by XPBD constraints, in short substeps.

mod access;
mod air;
mod build;
mod burden;
mod constraints;
mod contact;
mod crowd;
mod factories;
mod family;
mod grips;
mod mesh;
mod motion;
mod passes;
mod room;
mod schedule;
mod spec;
mod state;
mod step;
mod stored;
mod surroundings;
mod tables;
mod tuning;
mod window;

pub use access::{SoftBodyMut, SoftBodyRef};
pub(super) use crowd::Crowd;
use glam::Vec3;
use phalanx_simd::{Pack, Row};
pub use spec::{Elasticity, SoftBody, SoftConstraint};
pub(super) use step::advance;
#[cfg(feature = "bench")]
pub(super) use step::run_pass;

use self::burden::Burden;
use self::family::Seated;
use self::grips::{Attachment, Grip};
use self::schedule::Tiling;
use self::spec::Traits;
use self::window::Outline;
use super::particles::{Obstacles, Search, Survey};
use crate::columns::Columns;
use crate::shape::Aabb;

pub(crate) struct Soft {
    /// How many rows it has: one for each vertex that is not welded to an earlier one.
    pub count: usize,
    /// What it was made from, for snapshots.
    source: SoftBody,
    columns: Columns,
    particles: Vec<Particle>,
    /// Each vertex's row.
    rows_of: Vec<u32>,
    /// The surface over vertices, as it is drawn, and over rows, with no triangle twice.
    triangles: Vec<[u32; 3]>,
    faces: Vec<[u32; 3]>,
    is_solid: bool,
    /// Of that surface, at rest.
    area: f32,
    traits: Traits,
    thickness: f32,
    largest_radius: f32,
    attachments: Vec<Attachment>,
    /// How many particles are pinned or attached.
    held: usize,
    burden: Burden,
    /// Room for a substep's work on the bodies that yield.
    grips: Vec<Grip>,
    changes: Vec<Vec3>,

    tiling: Tiling,
    tiles: Vec<Tile>,
    /// Of the tiles, and of the seams.
    outlines: [Vec<Outline>; 2],
    distances: Seated<2>,
    volumes: Seated<4>,
    /// The substep that the constraints are tuned to, unless a mass has changed since.
    tuned_for: Option<f32>,
    /// The last that they were tuned to, and for how many more seconds they are easing into it.
    last_span: f32,
    easing: f32,

    /// Positions are measured from its origin, which follows the body so that they stay precise.
    obstacles: Obstacles,
    survey: Survey,
    is_surveyed: bool,
    /// No particle will be faster in this step, and none will touch anything outside the region.
    speed_limit: f32,
    region: Aabb,
    /// The particles that it may meet in this step.
    company: Option<crowd::Company>,
    /// How many steps the world had taken.
    pub added_at: u64,
}

/// What is kept for a particle beside its row.
struct Particle {
    /// Zero for a vertex that nothing uses.
    mass: f32,
    /// Against other particles. It is zero inside a solid.
    radius: f32,
    rest_radius: f32,
    rest: Vec3,
    /// How many distance constraints it is in.
    distances: u32,
}

#[derive(Default)]
#[repr(align(64))]
struct Tile {
    survey: Survey,
    search: Search,
    /// For the rows of a bundle that it is the first of.
    scratch: Vec<Row<Pack>>,
}
