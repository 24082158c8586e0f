//! Rows in blocks of three directions: one contact with friction, or three rows without.

use std::marker::PhantomData;
use std::ops::Range;

use phalanx_simd::{Complementarity, Lanes, Mask, Symmetric3, Vec3};

use super::layout::Layout;
use crate::dynamics::smooth::{Factor, Sparsity};

/// A compliance is at least this share of its row's response, or `f32` would lose it in their sum
/// and redundant rows would be singular.
const LEAST_COMPLIANCE_SHARE: f32 = 1e-5;

/// The compliance of a row that nothing can move, such as a vacant one.
const LEAST_COMPLIANCE: f32 = 1e-15;

/// The most blocks times degrees of freedom in one list, which is 384 MiB on eight lanes.
const MOST_DIRECTIONS: usize = 1 << 22;

/// In a lane that has no constraint here, the directions and bias are zero, so it does nothing.
pub(super) struct Block<L: Lanes, const N: usize> {
    /// The name and the compliance of the constraint in each of the layout's places.
    pub keys: [L; 3],
    pub compliance: [L; 3],
    pub bias: Vec3<L>,
    pub multipliers: [L; N],
    /// The acceleration along the directions that a force along them causes: `J M⁻¹ Jᵀ`.
    pub response: Symmetric3<L>,
    /// The largest ratio of a row's response and compliance together to its compliance alone.
    pub hardness: L,
    /// The sweeps' view of the block.
    pub problem: Complementarity<L, N>,
    /// Newton's view: whether each row pushes, its `z·u + b`, and what the step would add to that.
    pub pushing: [L::Mask; N],
    pub slack: [L; N],
    pub slack_change: [L; N],
    /// The directions are zero outside these degrees of freedom.
    pub reach: Range<usize>,
}

impl<L: Lanes, const N: usize> Block<L, N> {
    /// The lanes that have a constraint here.
    #[inline(always)]
    pub fn is_used(&self) -> L::Mask {
        self.keys[0].greater(L::zero())
    }
}

/// A place in a block, and the lanes whose next constraint goes there.
///
/// Those lanes are still zero, so fill them by adding. A select would compile to a masked store,
/// which takes some processors twenty times as long.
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
    /// How many constraints each lane may have, and has.
    room: f32,
    counts: L,
    /// Lanes that had more constraints than there is room for.
    pub overflowed: L::Mask,
    layout: PhantomData<K>,
}

impl<L: Lanes, K: Layout<N>, const N: usize> Blocks<L, K, N> {
    pub fn new(dofs: usize, expected: usize) -> Self {
        let blocks = expected.div_ceil(K::PLACES).min(MOST_DIRECTIONS / dofs.max(1));
        Self {
            blocks: Vec::with_capacity(blocks),
            open: 0,
            directions: Vec::with_capacity(blocks * dofs),
            dofs,
            room: (MOST_DIRECTIONS / dofs.max(1) * K::PLACES) as f32,
            counts: L::zero(),
            overflowed: Mask::splat(false),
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

    /// Each open block, with its directions over its reach.
    #[inline(always)]
    pub fn each(&mut self) -> impl Iterator<Item = (&mut Block<L, N>, &mut [Vec3<L>])> {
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
    pub fn clear(&mut self) {
        self.open = 0;
        self.counts = L::zero();
        self.overflowed = Mask::splat(false);
    }

    /// Takes the next free slot of the first `waiting` lane, for it and every other waiting lane
    /// whose next slot that is. Those lanes stop waiting.
    #[inline(always)]
    pub fn claim(&mut self, waiting: &mut L::Mask, reach: &Range<usize>) -> Option<Slot<'_, L, N>> {
        let fits = self.counts.less(L::splat(self.room));
        self.overflowed = self.overflowed | (*waiting & !fits);
        *waiting = *waiting & fits;

        let count = self.counts.lane(waiting.first()?);
        let lanes = *waiting & self.counts.equal(L::splat(count));
        *waiting = *waiting ^ lanes;
        self.counts += L::one().only(lanes);

        let count = count as u32 as usize;
        let (index, place) = (count / K::PLACES, count % K::PLACES);
        if index == self.blocks.len() {
            self.grow();
        }
        let block = &mut self.blocks[index];
        let directions = &mut self.directions[index * self.dofs..][..self.dofs];
        if index == self.open {
            self.open += 1;
            directions[block.reach.clone()].fill(Vec3::zero());
            (block.keys, block.compliance, block.bias) = Default::default();
            block.reach = reach.clone();
        } else {
            block.reach = block.reach.start.min(reach.start)..block.reach.end.max(reach.end);
        }
        Some(Slot { block, directions, place, lanes })
    }

    #[cold]
    fn grow(&mut self) {
        let zeros = [L::default(); N];
        self.blocks.push(Block {
            keys: Default::default(),
            compliance: Default::default(),
            bias: Vec3::default(),
            multipliers: zeros,
            response: Symmetric3::default(),
            hardness: L::default(),
            problem: Complementarity::default(),
            pushing: [Mask::splat(false); N],
            slack: zeros,
            slack_change: zeros,
            reach: 0..0,
        });
        self.directions.resize(self.blocks.len() * self.dofs, Vec3::default());
    }

    /// Turns each `Jᵀ` into `z`, and finds what follows from that.
    #[inline(always)]
    pub fn whiten(&mut self, sparsity: &Sparsity, factor: &Factor<L>) {
        for (block, directions) in self.each() {
            factor.whiten(sparsity, block.reach.start, directions);
            let mut response = Symmetric3::default();
            for &direction in directions.iter().rev() {
                response += Symmetric3::outer_square(direction);
            }
            let mut hardness = L::zero();
            for place in 0..K::PLACES {
                let own = K::largest_response(response.diagonal, place);
                let least = own * LEAST_COMPLIANCE_SHARE + L::splat(LEAST_COMPLIANCE);
                block.compliance[place] = block.compliance[place].max(least);
                hardness = hardness.max(own / block.compliance[place]);
            }
            block.response = response;
            block.hardness = hardness + L::one();
        }
    }
}

/// `zᵀ u`: the acceleration along a block's directions.
#[inline(always)]
pub(super) fn sense<L: Lanes>(directions: &[Vec3<L>], u: &[L]) -> Vec3<L> {
    let (u, mut sum) = (&u[..directions.len()], Vec3::zero());
    for dof in 0..directions.len() {
        sum += directions[dof] * u[dof];
    }
    sum
}

/// `u += z force`
#[inline(always)]
pub(super) fn push<L: Lanes>(directions: &[Vec3<L>], force: Vec3<L>, u: &mut [L]) {
    let u = &mut u[..directions.len()];
    for dof in 0..directions.len() {
        u[dof] += directions[dof].dot(force);
    }
}
