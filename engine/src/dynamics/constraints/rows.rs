//! The active constraints of one evaluation, and their solution.

use std::ops::Range;

use phalanx_simd::{Lanes, Mask, Vec3, vectorize};

use super::Solver;
use super::blocks::{Blocks, Slot};
use super::layout::{Pyramid, Triple};
use super::newton::Newton;
use super::softness::SoftLaw;
use super::sweeps::{self, Progress};
use super::warm_start;
use crate::dynamics::smooth::{Factor, Sparsity};
use crate::dynamics::state::{State, StateMut};

/// A number of each kind of constraint.
#[derive(Clone, Copy, Debug)]
pub(crate) struct RowCounts {
    /// Limits and frictionless contacts.
    pub rows: usize,
    /// Contacts with friction.
    pub pyramids: usize,
}

impl RowCounts {
    /// How many of these a world can be expected to need at once, with room to spare. Buffers start
    /// at this size, and so many multipliers are kept for the next step. Constraints beyond it are
    /// solved all the same: the buffers grow, and their multipliers start from zero.
    pub fn expected(self, dofs: usize) -> Self {
        let plenty = 4 * dofs + 16;
        Self { rows: self.rows.min(plenty), pyramids: self.pyramids.min(plenty) }
    }
}

/// A constraint, less its Jacobian `J`.
pub(super) struct Row<'a, L, Speed> {
    pub law: &'a SoftLaw,
    /// Names it from one step to the next. It is a whole number from 1 up, and a model's
    /// limits keep it far below 2²⁴, where `f32` stops counting.
    pub key: L,
    /// Negative where it acts.
    pub violation: L,
    /// `J v`
    pub speed: Speed,
    /// The degrees of freedom in `J`, and those from there back to the roots.
    pub reach: &'a Range<usize>,
}

pub(crate) struct Rows<L: Lanes> {
    triples: Blocks<L, Triple, 3>,
    pyramids: Blocks<L, Pyramid, 4>,
    newton: Option<Newton<L>>,
}

impl<L: Lanes> Rows<L> {
    pub fn new(dofs: usize, expected: RowCounts) -> Self {
        Self {
            triples: Blocks::new(dofs, expected.rows),
            pyramids: Blocks::new(dofs, expected.pyramids),
            newton: Newton::new(dofs),
        }
    }

    #[inline(always)]
    pub fn clear(&mut self) {
        self.triples.clear();
        self.pyramids.clear();
    }

    /// Adds a row that can only push, in the lanes where it is violated. `fill` adds its Jacobian
    /// to one component of the directions, in the given lanes; it may be called several times.
    #[inline(always)]
    pub(super) fn add_row(
        &mut self,
        row: Row<L, L>,
        fill: impl Fn(L::Mask, &mut [Vec3<L>], usize),
    ) {
        let (compliance, spring) = row.law.respond(row.violation);
        let bias = spring + row.speed * row.law.damping;
        let mut waiting = row.violation.less(L::zero());
        while let Some(slot) = self.triples.claim(&mut waiting, row.reach) {
            let Slot { block, directions, place, lanes } = slot;
            block.keys[place] += row.key.only(lanes);
            block.compliance[place] += compliance.only(lanes);
            block.bias[place] += bias.only(lanes);
            fill(lanes, directions, place);
        }
    }

    /// Adds a contact with friction, like [`Self::add_row`]. Its three directions are the normal,
    /// and the two tangents times the coefficient of friction.
    #[inline(always)]
    pub(super) fn add_pyramid(
        &mut self,
        row: Row<L, Vec3<L>>,
        fill: impl Fn(L::Mask, &mut [Vec3<L>]),
    ) {
        let (compliance, spring) = row.law.respond(row.violation);
        let mut bias = row.speed * L::splat(row.law.damping);
        bias.x += spring;
        let mut waiting = row.violation.less(L::zero());
        while let Some(slot) = self.pyramids.claim(&mut waiting, row.reach) {
            let Slot { block, directions, lanes, .. } = slot;
            block.keys[0] += row.key.only(lanes);
            block.compliance[0] += compliance.only(lanes);
            block.bias += bias.only(lanes);
            fill(lanes, directions);
        }
    }

    /// Turns each Jacobian into its whitened direction.
    #[inline(always)]
    pub fn whiten(&mut self, sparsity: &Sparsity, factor: &Factor<L>) {
        self.triples.whiten(sparsity, factor);
        self.pyramids.whiten(sparsity, factor);
    }

    /// Finds the whitened force `u`: the `smooth` one, and the constraints'. The multipliers start
    /// from those of the last evaluation.
    #[inline(always)]
    pub fn solve(&mut self, solver: Solver, state: &State, smooth: &[L], u: &mut [L]) {
        let Self { triples, pyramids, newton } = self;
        // A world cannot go on without some of its contacts, so it is left to be found diverged.
        let poison = L::splat(f32::NAN).only(triples.overflowed | pyramids.overflowed);
        for (u, &smooth) in u.iter_mut().zip(smooth) {
            *u = smooth + poison;
        }
        warm_start::recall(triples, state.row_multipliers);
        warm_start::recall(pyramids, state.pyramid_multipliers);
        sweeps::start(triples, u);
        sweeps::start(pyramids, u);

        let all = solver.iterations();
        let most_sweeps = newton.as_ref().map_or(all, |newton| newton.sweeps_before(all));
        let mut unsettled = L::Mask::splat(true);
        for _ in 0..most_sweeps {
            let mut progress = Progress::new(unsettled, solver.tolerance());
            sweeps::sweep(triples, u, &mut progress);
            sweeps::sweep(pyramids, u, &mut progress);
            unsettled = progress.unsettled;
            if !unsettled.any() {
                return;
            }
        }
        if let Some(newton) = newton {
            let most_steps = all - most_sweeps;
            vectorize!(L, newton.solve((triples, pyramids), smooth, u, unsettled, most_steps));
        }
    }

    /// Keeps the multipliers for the next evaluation.
    #[inline(always)]
    pub fn remember(&self, state: &mut StateMut) {
        warm_start::remember(&self.triples, state.row_multipliers.reborrow());
        warm_start::remember(&self.pyramids, state.pyramid_multipliers.reborrow());
    }
}
