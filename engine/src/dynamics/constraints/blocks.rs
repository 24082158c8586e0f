//! Rows in blocks of three directions, each block solved exactly.
//!
//! A block is one contact with friction, or three rows without. Solving a pyramid's four edges one
//! or two at a time is cheaper, but they all share the normal, so that converges slowly and
//! under-reports sliding friction.

use std::marker::PhantomData;
use std::ops::Range;

use phalanx_simd::{Complementarity, Lanes, Mask, Symmetric3, Vec3};

use crate::dynamics::smooth::{Factor, Sparsity};

/// A compliance is at least this share of the block's response, or `f32` would lose it in the sum
/// and redundant rows would be singular. The stiffest `solimp` is ten times softer.
const LEAST_COMPLIANCE: f32 = 1e-5;

/// Accelerations are judged against their own size, or against this if they are smaller.
const SMALL_ACCELERATION: f32 = 1.0;

/// How a block's `N` multipliers make a force along its three directions.
pub(super) trait Layout<const N: usize> {
    /// How many constraints share a block.
    const PLACES: usize;

    /// How much each multiplier's row sees of a vector along the directions.
    fn onto_rows<L: Lanes>(vector: Vec3<L>) -> [L; N];

    /// The transpose of [`Self::onto_rows`].
    fn force<L: Lanes>(multipliers: [L; N]) -> Vec3<L>;
}

/// Three separate rows.
pub(super) struct Triple;

impl Layout<3> for Triple {
    const PLACES: usize = 3;

    #[inline(always)]
    fn onto_rows<L: Lanes>(vector: Vec3<L>) -> [L; 3] {
        vector.to_array()
    }

    #[inline(always)]
    fn force<L: Lanes>([x, y, z]: [L; 3]) -> Vec3<L> {
        Vec3::new(x, y, z)
    }
}

/// The four edges `normal ± tangent` of a friction pyramid.
pub(super) struct Pyramid;

impl Layout<4> for Pyramid {
    const PLACES: usize = 1;

    #[inline(always)]
    fn onto_rows<L: Lanes>(Vec3 { x: normal, y: first, z: second }: Vec3<L>) -> [L; 4] {
        [normal + first, normal - first, normal + second, normal - second]
    }

    #[inline(always)]
    fn force<L: Lanes>([a, b, c, d]: [L; 4]) -> Vec3<L> {
        Vec3::new((a + b) + (c + d), a - b, c - d)
    }
}

/// In a lane that has no constraint here, everything is zero, and the block does nothing.
#[derive(Clone)]
pub(super) struct Block<L: Lanes, const N: usize> {
    /// The name and the compliance of the constraint in each of the layout's places.
    pub keys: [L; 3],
    pub compliance: [L; 3],
    pub bias: Vec3<L>,
    pub multipliers: [L; N],
    /// The acceleration along the directions that a force along them causes: `J M⁻¹ Jᵀ`.
    response: Symmetric3<L>,
    problem: Complementarity<L, N>,
    /// The directions are zero outside these degrees of freedom.
    reach: Range<usize>,
}

/// A place in a block, and the lanes whose next constraint goes there.
pub(super) struct Slot<'a, L: Lanes, const N: usize> {
    pub block: &'a mut Block<L, N>,
    /// One entry for each degree of freedom.
    pub directions: &'a mut [Vec3<L>],
    pub place: usize,
    pub lanes: L::Mask,
}

pub(super) struct Blocks<L: Lanes, K, const N: usize> {
    /// Those from `open` on are left over from earlier evaluations.
    blocks: Vec<Block<L, N>>,
    open: usize,
    /// For each block, one entry for each degree of freedom: first `Jᵀ`, then `z`.
    directions: Vec<Vec3<L>>,
    dofs: usize,
    /// How many constraints each lane has.
    counts: L,
    layout: PhantomData<K>,
}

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

    #[inline(always)]
    fn note(&mut self, present: L::Mask, change: Vec3<L>, total: Vec3<L>) {
        let scale = total.length_squared() + L::splat(SMALL_ACCELERATION * SMALL_ACCELERATION);
        let moved = change.length_squared().greater(scale * (self.tolerance * self.tolerance));
        self.unsettled = self.unsettled | (moved & self.begun);
        self.begun = self.begun | present;
    }
}

impl<L: Lanes, K: Layout<N>, const N: usize> Blocks<L, K, N> {
    pub fn new(dofs: usize, expected: usize) -> Self {
        let blocks = expected.div_ceil(K::PLACES);
        Self {
            blocks: Vec::with_capacity(blocks),
            open: 0,
            directions: Vec::with_capacity(blocks * dofs),
            dofs,
            counts: L::zero(),
            layout: PhantomData,
        }
    }

    #[inline(always)]
    pub fn open(&self) -> &[Block<L, N>] {
        &self.blocks[..self.open]
    }

    #[inline(always)]
    pub fn open_mut(&mut self) -> &mut [Block<L, N>] {
        &mut self.blocks[..self.open]
    }

    #[inline(always)]
    pub fn clear(&mut self) {
        self.open = 0;
        self.counts = L::zero();
    }

    /// Takes the next free slot of the first `waiting` lane, for it and every other waiting lane
    /// whose next slot that is. Those lanes stop waiting.
    #[inline(always)]
    pub fn claim(&mut self, waiting: &mut L::Mask, reach: Range<usize>) -> Option<Slot<'_, L, N>> {
        let count = self.counts.lane(waiting.first()?);
        let lanes = *waiting & self.counts.equal(L::splat(count));
        *waiting = *waiting ^ lanes;
        self.counts += L::one().only(lanes);

        let (index, place) = (count as usize / K::PLACES, count as usize % K::PLACES);
        if index == self.blocks.len() {
            self.grow();
        }
        let block = &mut self.blocks[index];
        let directions = &mut self.directions[index * self.dofs..][..self.dofs];
        if index == self.open {
            self.open += 1;
            directions[block.reach.clone()].fill(Vec3::zero());
            (block.keys, block.compliance) = Default::default();
            block.bias = Vec3::zero();
            block.reach = reach;
        } else {
            block.reach = block.reach.start.min(reach.start)..block.reach.end.max(reach.end);
        }
        Some(Slot { block, directions, place, lanes })
    }

    #[cold]
    fn grow(&mut self) {
        self.blocks.push(Block {
            keys: Default::default(),
            compliance: Default::default(),
            bias: Vec3::zero(),
            multipliers: [L::default(); N],
            response: Symmetric3::default(),
            problem: Complementarity::default(),
            reach: 0..0,
        });
        self.directions.resize(self.blocks.len() * self.dofs, Vec3::zero());
    }

    /// Each open block, with its directions over its reach.
    #[inline(always)]
    fn each(&mut self) -> impl Iterator<Item = (&mut Block<L, N>, &mut [Vec3<L>])> {
        let mut rest = &mut self.directions[..];
        let dofs = self.dofs;
        self.blocks[..self.open].iter_mut().map(move |block| {
            let own;
            (own, rest) = std::mem::take(&mut rest).split_at_mut(dofs);
            let directions = &mut own[block.reach.clone()];
            (block, directions)
        })
    }

    #[inline(always)]
    pub fn whiten(&mut self, sparsity: &Sparsity, factor: &Factor<L>) {
        for (block, directions) in self.each() {
            factor.whiten(sparsity, block.reach.start, directions);
            let mut response = Symmetric3::default();
            for &direction in directions.iter() {
                response += Symmetric3::outer_square(direction);
            }
            block.response = response;
        }
    }

    /// Applies the multipliers that the blocks start with, and prepares each block's problem.
    #[inline(always)]
    pub fn start(&mut self, u: &mut [L]) {
        for (block, directions) in self.each() {
            push(directions, K::force(block.multipliers), &mut u[block.reach.clone()]);

            let response = block.response.to_mat3();
            let (x, y, z) =
                (K::onto_rows(response.x), K::onto_rows(response.y), K::onto_rows(response.z));
            let mut matrix = [[L::zero(); N]; N];
            let mut pushing = [L::Mask::splat(false); N];
            for i in 0..N {
                matrix[i] = K::onto_rows(Vec3::new(x[i], y[i], z[i]));
                let least = matrix[i][i] * LEAST_COMPLIANCE + L::splat(f32::MIN_POSITIVE.sqrt());
                matrix[i][i] += block.compliance[i * K::PLACES / N].max(least);
                pushing[i] = block.multipliers[i].greater(L::zero());
            }
            block.problem.prepare(matrix, pushing);
        }
    }

    /// Solves each block in turn, with the others' forces held.
    #[inline(always)]
    pub fn sweep(&mut self, u: &mut [L], progress: &mut Progress<L>) {
        for (block, directions) in self.each() {
            let u = &mut u[block.reach.clone()];
            let old = K::force(block.multipliers);
            let own = block.response * old;
            let mut others = block.bias - own;
            for (&direction, &u) in directions.iter().zip(u.iter()) {
                others += direction * u;
            }
            let solved = block.problem.solve(K::onto_rows(others));
            for (multiplier, solved) in block.multipliers.iter_mut().zip(solved) {
                *multiplier = L::select(progress.sweeping, solved, *multiplier);
            }
            let change = K::force(block.multipliers) - old;
            push(directions, change, u);
            progress.note(block.keys[0].greater(L::zero()), block.response * change, own);
        }
    }
}

/// `u += z force`
#[inline(always)]
fn push<L: Lanes>(directions: &[Vec3<L>], force: Vec3<L>, u: &mut [L]) {
    for (direction, u) in directions.iter().zip(u) {
        *u += direction.dot(force);
    }
}
