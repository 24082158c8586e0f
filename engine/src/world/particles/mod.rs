//! What soft bodies and fluids share: their tables, their search for neighbours, and their view of
//! the rigid bodies.

mod grid;
mod movers;
mod obstacles;
mod surface;
mod survey;

use glam::Vec3;
pub(super) use grid::{Grid, Hash};
pub(super) use movers::{Mover, Movers};
pub(super) use obstacles::{Meeting, Obstacle, Obstacles, Search, Skin};
pub(super) use surface::encloses;
pub(super) use survey::{Survey, Tally};

use super::{World, WorldSettings};
use crate::shape::TriangleMesh;

/// What a soft body takes up, and a fluid must leave out.
pub(crate) struct Room {
    /// Each particle that is in the way, and how far from it another must be.
    pub balls: Vec<(Vec3, f32)>,
    /// The surface of a solid.
    pub surface: Option<TriangleMesh>,
}

/// A time through which particles are advanced without the rigid bodies' solver.
#[derive(Clone, Copy)]
pub(super) struct Round<'a> {
    pub world: &'a World,
    /// In seconds.
    pub span: f32,
    /// Whether it begins a step.
    pub is_first: bool,
}

/// One of the particles' own short substeps.
#[derive(Clone, Copy)]
pub(super) struct Substep {
    /// Its length, and the reciprocal.
    pub span: f32,
    pub rate: f32,
    pub gravity: Vec3,
    pub push_out_speed: f32,
    /// The length of a whole step.
    pub timestep: f32,
}

impl Substep {
    pub fn new(span: f32, gravity: Vec3, settings: &WorldSettings) -> Self {
        let WorldSettings { push_out_speed, timestep, .. } = *settings;
        Self { span, rate: span.recip(), gravity, push_out_speed, timestep }
    }
}

/// A speed that particles will not exceed in a step, if the fastest thing about them now has `speed`.
pub(super) fn speed_limit(speed: f32, gravity: Vec3, timestep: f32) -> f32 {
    /// What is about to diverge must not reach the whole world. In m/s.
    const FASTEST: f32 = 2000.0;
    (1.5 * (speed + gravity.length() * timestep) + 1.0).min(FASTEST)
}
