//! The active constraints of one evaluation, and their solution.

use std::ops::{AddAssign, Mul, Range};

use phalanx_simd::{Lanes, Mask, Vec3, vectorize};

use super::Solver;
use super::blocks::Blocks;
use super::layout::{Pyramid, Triple};
use super::newton::Newton;
use super::softness::SoftLaw;
use super::sweeps::{self, Progress};
use super::warm_start;
use crate::dynamics::skeleton::Skeleton;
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

    /// Adds a row that can only push, in the lanes where `violation` is negative.
    ///
    /// `key` names the constraint from one step to the next, and is not zero. `jacobian` holds the
    /// non-zero columns, the last one first.
    #[inline(always)]
    pub fn add_row(
        &mut self,
        skeleton: &Skeleton,
        state: &State,
        law: &SoftLaw,
        key: L,
        violation: L,
        jacobian: &[(usize, L)],
    ) {
        let (compliance, spring) = law.respond(violation);
        let bias = spring + speed::<L, L>(state, jacobian) * law.damping;
        let mut waiting = violation.less(L::zero());
        while let Some(slot) = self.triples.claim(&mut waiting, reach(skeleton, jacobian)) {
            let (block, place, lanes) = (slot.block, slot.place, slot.lanes);
            block.keys[place] += key.only(lanes);
            block.compliance[place] += compliance.only(lanes);
            block.bias[place] += bias.only(lanes);
            for &(dof, entry) in jacobian {
                slot.directions[dof][place] += entry.only(lanes);
            }
        }
    }

    /// Adds a contact with friction, like [`Self::add_row`]. The Jacobian's three rows are along
    /// the normal, and along the two tangents times the coefficient of friction.
    #[inline(always)]
    pub fn add_pyramid(
        &mut self,
        skeleton: &Skeleton,
        state: &State,
        law: &SoftLaw,
        key: L,
        violation: L,
        jacobian: &[(usize, Vec3<L>)],
    ) {
        let (compliance, spring) = law.respond(violation);
        let mut bias = speed::<L, Vec3<L>>(state, jacobian) * L::splat(law.damping);
        bias.x += spring;
        let mut waiting = violation.less(L::zero());
        while let Some(slot) = self.pyramids.claim(&mut waiting, reach(skeleton, jacobian)) {
            let (block, lanes) = (slot.block, slot.lanes);
            block.keys[0] += key.only(lanes);
            block.compliance[0] += compliance.only(lanes);
            block.bias += bias.only(lanes);
            for &(dof, entry) in jacobian {
                slot.directions[dof] += entry.only(lanes);
            }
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
        u.copy_from_slice(smooth);
        warm_start::recall(triples, state.row_multipliers);
        warm_start::recall(pyramids, state.pyramid_multipliers);
        sweeps::start(triples, u);
        sweeps::start(pyramids, u);

        let all = solver.iterations();
        let most_sweeps = newton.as_ref().map_or(all, |n| n.sweeps_worth().min(all.div_ceil(2)));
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
        warm_start::remember(&self.triples, &mut state.row_multipliers);
        warm_start::remember(&self.pyramids, &mut state.pyramid_multipliers);
    }
}

/// `J v`
#[inline(always)]
fn speed<L: Lanes, T>(state: &State, jacobian: &[(usize, T)]) -> T
where
    T: Copy + Default + AddAssign + Mul<L, Output = T>,
{
    let mut sum = T::default();
    for &(dof, entry) in jacobian {
        sum += entry * state.velocities.get::<L>(dof);
    }
    sum
}

/// The degrees of freedom that a row can touch once whitening has spread it towards the roots.
#[inline(always)]
fn reach<T>(skeleton: &Skeleton, jacobian: &[(usize, T)]) -> Range<usize> {
    match (jacobian.last(), jacobian.first()) {
        (Some(&(lowest, _)), Some(&(highest, _))) => skeleton.dofs[lowest].root..highest + 1,
        _ => 0..0,
    }
}
