//! Moving single worlds in and out of a pack's lanes.
//!
//! A lane that holds no usable world is NaN throughout its state: one that has diverged, and those
//! past the batch's last world. NaN touches nothing, so such a lane adds no work to its pack.

use std::ops::Range;

use phalanx_simd::Pack;

use super::tables::Packs;
use crate::dynamics::Columns;

/// The worlds in some packs of a batch of `worlds`.
pub(super) fn worlds_in(packs: Range<usize>, worlds: usize) -> Range<usize> {
    packs.start * Pack::WIDTH..worlds.min(packs.end * Pack::WIDTH)
}

/// A world's pack and lane.
pub(super) fn locate(world: usize) -> (usize, usize) {
    (world / Pack::WIDTH, world % Pack::WIDTH)
}

pub(super) fn write_lane(rows: &mut [Pack], lane: usize, values: &[f32]) {
    for (row, &value) in rows.iter_mut().zip(values) {
        row.0[lane] = value;
    }
}

/// Every NaN comes out the same, because its payload depends on the order of operands, which the
/// compiler is free to choose.
pub(super) fn read_lane(rows: &[Pack], lane: usize, values: &mut [f32]) {
    for (row, value) in rows.iter().zip(values) {
        *value = if row.0[lane].is_nan() { f32::NAN } else { row.0[lane] };
    }
}

/// Takes a lane out of the simulation until its state is set again.
pub(super) fn vacate_lane(pack: &mut Columns<&mut [Pack]>, lane: usize) {
    fill_lane(pack.positions, lane, f32::NAN);
    fill_lane(pack.velocities, lane, f32::NAN);
    fill_lane(pack.activations, lane, 0.0);
    fill_lane(pack.warm_starts, lane, 0.0);
}

/// Vacates each of the first `lanes` that is no longer finite. Once it is not, it never is again,
/// so it does not matter how many steps pass between these calls.
pub(super) fn quarantine(packs: &mut Packs<&mut [Pack]>, lanes: usize) {
    for (index, first) in (0..lanes).step_by(Pack::WIDTH).enumerate() {
        let mut pack = packs.pack_mut(index);
        let finite = finite_lanes(pack.positions, pack.velocities);
        for lane in (0..Pack::WIDTH.min(lanes - first)).filter(|&lane| !finite[lane]) {
            vacate_lane(&mut pack, lane);
        }
    }
}

pub(super) fn finite_lanes(positions: &[Pack], velocities: &[Pack]) -> [bool; Pack::WIDTH] {
    // Zero times a finite value is zero, and times any other is NaN. This form is vectorised.
    let mut sums = [0.0; Pack::WIDTH];
    for row in positions.iter().chain(velocities) {
        for (sum, value) in sums.iter_mut().zip(row.0) {
            *sum += 0.0 * value;
        }
    }
    sums.map(|sum: f32| sum == 0.0)
}

pub(super) fn fill_lane(rows: &mut [Pack], lane: usize, value: f32) {
    for row in rows {
        row.0[lane] = value;
    }
}
