//! Pairs of colliders, and the contacts between them.

mod narrow_phase;
mod pairs;
mod record;
mod report;
mod stored;
mod strays;
mod sweep;
mod touching;

pub(super) use narrow_phase::Findings;
pub(super) use pairs::Pairs;
pub(super) use record::{ContactRecord, Contacts};
pub use report::{Contact, ContactPoint};
pub(super) use strays::CORE;

use super::WorldSettings;
use super::body::Attached;
use super::body::tables::Velocity;

/// The distances at which contacts are made, scaled to the shapes so that marbles work as crates do.
pub(super) struct Tolerances {
    /// How far ahead contacts act: a step, and the substep after it that relaxation provides for.
    pub horizon: f32,
    /// How far gravity moves a body in a step, which no velocity foretells.
    fall: f32,
}

impl Tolerances {
    const MOST_SPECULATION: f32 = 0.02;

    pub fn new(settings: &WorldSettings) -> Self {
        let timestep = settings.timestep;
        let horizon = timestep + timestep / settings.substeps as f32;
        Self { horizon, fall: settings.gravity.length() * timestep * timestep }
    }

    /// Shapes that are nearer than this have a contact, even if they are not closing.
    #[inline]
    pub fn speculation(&self, inner_radius: f32) -> f32 {
        (0.25 * inner_radius).min(Self::MOST_SPECULATION).max(self.fall)
    }

    /// How far turning can advance a collider's surface in a step.
    #[inline]
    pub fn swing(&self, attached: &Attached, velocity: &Velocity) -> f32 {
        attached.swing * (velocity.angular.length() * self.horizon).min(1.0)
    }
}
