//! Multipliers carried from one evaluation to the next. Without them, resting robots creep.
//!
//! A column holds a list for each lane. An entry is a constraint's key and then its multipliers;
//! a key of zero is vacant, and so is everything after it in that lane.

use phalanx_simd::{Lanes, Mask};

use super::RowCounts;
use super::blocks::Blocks;
use super::layout::Layout;
use crate::dynamics::state::{ColumnMut, ColumnRef};

/// Gives each constraint the multipliers that its key had, or zero.
#[inline(always)]
pub(super) fn recall<L: Lanes, K: Layout<N>, const N: usize>(
    blocks: &mut Blocks<L, K, N>,
    column: ColumnRef,
) {
    let width = N / K::PLACES;
    let blocks = blocks.open_mut();
    for block in blocks.iter_mut() {
        block.multipliers = [L::zero(); N];
    }
    for entry in (0..column.len()).step_by(1 + width) {
        let key = column.get::<L>(entry);
        if !key.greater(L::zero()).any() {
            break;
        }
        for block in blocks.iter_mut() {
            for (i, multiplier) in block.multipliers.iter_mut().enumerate() {
                let same = block.keys[K::place_of(i)].equal(key);
                *multiplier += column.get::<L>(entry + 1 + i % width).only(same);
            }
        }
    }
}

/// Replaces the lists with the blocks' constraints, as far as there is room.
#[inline(always)]
pub(super) fn remember<L: Lanes, K: Layout<N>, const N: usize>(
    blocks: &Blocks<L, K, N>,
    mut column: ColumnMut,
) {
    let width = N / K::PLACES;
    for index in 0..column.len() / (1 + width) {
        let (entry, place) = (index * (1 + width), index % K::PLACES);
        if let Some(block) = blocks.open().get(index / K::PLACES) {
            column.set(entry, block.keys[place]);
            for i in 0..width {
                column.set(entry + 1 + i, block.multipliers[place * width + i]);
            }
        } else if column.get::<L>(entry).greater(L::zero()).any() {
            for i in 0..=width {
                column.set(entry + i, L::zero());
            }
        } else {
            break;
        }
    }
}

/// How many values the two columns need to list so many rows and pyramids.
pub(crate) fn warm_lengths(counts: RowCounts) -> (usize, usize) {
    (counts.rows * (1 + 1), counts.pyramids * (1 + 4))
}
