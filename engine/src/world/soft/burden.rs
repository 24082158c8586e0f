//! Shorter substeps for a soft body that may have to carry more than itself.
//!
//! One pass over the constraints makes an edge no stiffer than about `m / h²`, for particles of mass
//! `m`. That holds up a sheet's own weight, but a heavy box would stretch it like rubber. Dividing `h`
//! by `√(1 + load / mass)` leaves it as stiff beside its load as it was beside itself.
//!
//! The load is what is near, and not what presses, so that the body is ready for the impact.

use super::{Particle, SoftBody, SoftConstraint};
use crate::world::WorldSettings;

/// Substeps stay short for so many seconds after a load has left, since it may have only bounced.
const MEMORY: f32 = 1.0;

pub(super) struct Burden {
    /// The body's own.
    pub mass: f32,
    /// At this substep its edges are as stiff as they are meant to be, so a shorter one is no use.
    finest: f32,
    /// The mass that it can meet in this step.
    pub load: f32,
    /// Into how many parts its substeps are cut, and for how many more seconds.
    pub refinement: u32,
    pub remaining: f32,
}

impl Burden {
    pub fn new(body: &SoftBody, particles: &[Particle]) -> Self {
        let compliance = body.elasticity_of(SoftConstraint::Structural).compliance;
        let finest = (compliance * body.mass / particles.len() as f32).sqrt();
        Self { mass: body.mass, finest, load: 0.0, refinement: 1, remaining: 0.0 }
    }

    /// A sheet that nothing holds cannot carry anything.
    pub fn refine(&mut self, can_carry: bool, settings: &WorldSettings) {
        let load = if can_carry { self.load } else { 0.0 };
        let of_use = (settings.soft_substep() / self.finest).ceil();
        let wanted = ((1.0 + load / self.mass).sqrt().round().min(of_use) as u32).max(1);
        self.remaining -= settings.timestep;
        if wanted >= self.refinement || self.remaining < 0.0 {
            (self.refinement, self.remaining) = (wanted, MEMORY);
        }
        self.refinement = self.refinement.min(settings.soft_refinement);
    }
}
