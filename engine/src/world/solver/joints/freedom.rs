//! The drive and the limit on one of a joint's free coordinates.

use phalanx_simd::Lanes;

use super::limit::{self, Recovery};
use crate::world::solver::context::Context;
use crate::world::solver::friction::reciprocal;

/// A row that has a limit or a drive.
#[derive(Clone, Copy, Default)]
pub(super) struct Freedom<L> {
    range: [L; 2],
    force: L,
    stiffness: L,
    damping: L,
    force_range: [L; 2],
    /// The drive's part of the row's impulse.
    driven: L,
}

impl<L: Lanes> Freedom<L> {
    /// From a joint's record: its range, and then its effort.
    #[inline(always)]
    pub fn new([low, high, force, stiffness, damping, least, most, _]: [L; 8]) -> Self {
        let (range, force_range, driven) = ([low, high], [least, most], L::zero());
        Self { range, force, stiffness, damping, force_range, driven }
    }

    /// What the drive and the limit give a freedom that would have `momentum` without them. There is a
    /// `recovery` only while steering.
    ///
    /// The drive is implicit, `f = F − k (q + h q̇) − c q̇`, so no gain is too high for the step.
    #[inline(always)]
    pub fn impulse(
        &mut self,
        context: &Context,
        coordinate: L,
        mass: L,
        momentum: L,
        recovery: Option<Recovery>,
    ) -> L {
        let (span, response) = (context.span, reciprocal(mass));
        if recovery.is_some() {
            let drag = (self.stiffness * span + self.damping) * response;
            let force = (self.force - self.stiffness * coordinate - drag * momentum)
                / (L::one() + drag * span);
            self.driven = force.clamp(self.force_range[0], self.force_range[1]) * span;
        }
        let rate = (momentum + self.driven) * response;
        let allowed = limit::allowed(context, rate, coordinate, self.range, recovery);
        self.driven + (allowed - rate) * mass
    }
}
