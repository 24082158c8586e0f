//! Gauss–Seidel sweeps: XPBD's multiplier update, for a whole block at a time.
//!
//! Each block is solved exactly. Taking a pyramid's edges one or two at a time is cheaper, but they
//! all share the normal, so even a lone contact would need many sweeps to get its friction right.

use phalanx_simd::{Lanes, Mask, Vec3};

use super::blocks::{Block, Blocks, push, sense};
use super::layout::Layout;

/// Accelerations are judged against their own size, or against this if they are smaller.
const SMALL_ACCELERATION: f32 = 0.1;

/// The bound is cautious for hard rows but tight for soft ones, so those are judged as this hard.
const LEAST_HARDNESS: f32 = 32.0;

/// What one sweep has found out about each lane.
pub(super) struct Progress<L: Lanes> {
    sweeping: L::Mask,
    tolerance: f32,
    /// Lanes that have had a block solved.
    begun: L::Mask,
    /// Lanes in which a block changed by enough to disturb one that was solved before it.
    pub unsettled: L::Mask,
}

impl<L: Lanes> Progress<L> {
    #[inline(always)]
    pub fn new(sweeping: L::Mask, tolerance: f32) -> Self {
        Self { sweeping, tolerance, begun: Mask::splat(false), unsettled: Mask::splat(false) }
    }

    /// A small change proves little, since hard rows that oppose each other converge in tiny steps.
    /// The duality gap does bound the error, and it is the change squared times the hardness.
    #[inline(always)]
    fn note<const N: usize>(
        &mut self,
        block: &Block<L, N>,
        change: Vec3<L>,
        own: Vec3<L>,
        acceleration: Vec3<L>,
    ) {
        let gap = change.length_squared() * block.hardness.max(L::splat(LEAST_HARDNESS));
        // Under a heavy load a block's own share of the acceleration is huge beside the whole, and
        // in a light touch the whole is. The error must be small against both.
        let scale = own.length_squared().min(acceleration.length_squared())
            + L::splat(SMALL_ACCELERATION * SMALL_ACCELERATION);
        let moved = gap.greater(scale * (self.tolerance * self.tolerance));
        self.unsettled = self.unsettled | (moved & self.begun);
        self.begun = self.begun | block.is_used();
    }
}

/// Applies the multipliers that the blocks start with, and sets up each block's problem.
#[inline(always)]
pub(super) fn start<L: Lanes, K: Layout<N>, const N: usize>(
    blocks: &mut Blocks<L, K, N>,
    u: &mut [L],
) {
    for (block, directions) in blocks.each() {
        push(directions, K::force(block.multipliers), &mut u[block.reach.clone()]);

        let response = block.response.to_mat3();
        let (x, y, z) =
            (K::onto_rows(response.x), K::onto_rows(response.y), K::onto_rows(response.z));
        let mut matrix = [[L::zero(); N]; N];
        let mut pushing = [L::Mask::splat(false); N];
        for i in 0..N {
            matrix[i] = K::onto_rows(Vec3::new(x[i], y[i], z[i]));
            matrix[i][i] += block.compliance[K::place_of(i)];
            pushing[i] = block.multipliers[i].greater(L::zero());
        }
        block.problem.prepare(matrix, pushing);
    }
}

/// Solves each block in turn, with the others' forces held.
#[inline(always)]
pub(super) fn sweep<L: Lanes, K: Layout<N>, const N: usize>(
    blocks: &mut Blocks<L, K, N>,
    u: &mut [L],
    progress: &mut Progress<L>,
) {
    for (block, directions) in blocks.each() {
        // Each lane's blocks come first, so the rest are vacant in every lane that is left.
        if !(block.is_used() & progress.sweeping).any() {
            break;
        }
        let u = &mut u[block.reach.clone()];
        let own = block.response * K::force(block.multipliers);
        let acceleration = sense(directions, u);
        let others = acceleration + (block.bias - own);
        let mut steps = block.problem.solve(K::onto_rows(others));
        for (step, multiplier) in steps.iter_mut().zip(&mut block.multipliers) {
            *step = (*step - *multiplier).only(progress.sweeping);
            *multiplier += *step;
        }
        let change = K::force(steps);
        push(directions, change, u);
        progress.note(block, block.response * change, own, acceleration);
    }
}
