//! What soft bodies and fluids share: their tables, their search for neighbours, and their view of
//! the rigid bodies.

mod columns;
mod grid;
mod movers;
mod obstacles;
mod surface;
mod survey;

pub(super) use columns::Columns;
use glam::Vec3;
pub(super) use grid::{Grid, Hash};
pub(super) use movers::Movers;
pub(super) use obstacles::{Meeting, Obstacles, Search, Skin};
pub(super) use survey::{Survey, Tally};

use super::WorldSettings;

/// A time through which particles are advanced without the rigid bodies' solver.
#[derive(Clone, Copy)]
pub(super) struct Round<'a> {
    pub settings: &'a WorldSettings,
    /// How many of the bodies' substeps it lasts: one, or all.
    pub substeps: u32,
}

impl Round<'_> {
    /// In seconds.
    pub fn span(&self) -> f32 {
        self.settings.timestep / (self.settings.substeps / self.substeps) as f32
    }
}

/// A speed that particles will not exceed in a step, if the fastest thing about them now has `speed`.
pub(super) fn speed_limit(speed: f32, gravity: Vec3, timestep: f32) -> f32 {
    1.5 * (speed + gravity.length() * timestep) + 1.0
}
