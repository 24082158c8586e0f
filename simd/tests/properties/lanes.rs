//! What the lanes promise about signed zeros, NaN and the order of lanes.

use phalanx_simd::{Backend, Kernel, Lanes, Mask, Pack, PairedKernel, Wide};
use proptest::prelude::*;

use crate::support::is_identical;

/// Checks what can be asked about single lanes, for a pack that is negative where `bits` are set.
struct Census {
    bits: u8,
}

impl Kernel for Census {
    type Output = ();

    fn run<L: Lanes>(self) {
        let is_set = |lane: usize| self.bits >> lane & 1 == 1;
        let pack = Pack(std::array::from_fn(|lane| if is_set(lane) { -1.0 } else { lane as f32 }));
        for part in 0..L::PARTS {
            let (values, start) = (L::load(&pack, part), part * L::WIDTH);
            let negative = values.less(L::zero());
            let first = (0..L::WIDTH).find(|lane| is_set(start + lane));
            assert_eq!(negative.bits(), u32::from(self.bits) >> start & ((1 << L::WIDTH) - 1));
            assert_eq!((negative.lanes().next(), negative.any()), (first, first.is_some()));
            for lane in 0..L::WIDTH {
                assert_eq!(values.lane(lane), pack.0[start + lane]);
            }
        }
    }
}

#[test]
fn every_back_end_keeps_the_lanes_in_order() {
    for backend in Backend::available() {
        for bits in 0..=u8::MAX {
            backend.run(Census { bits });
        }
    }
}

const AWKWARD: [f32; 8] = [0.0, -0.0, 1.5, -2.25, 1e-42, 3e38, f32::NEG_INFINITY, f32::NAN];

/// Reads two rows, and writes each operation's result to a row after them.
struct Operations<'a>(&'a mut [Pack]);

impl Operations<'_> {
    const ROWS: usize = 13;
}

impl PairedKernel for Operations<'_> {
    type Output = ();

    fn run<L: Wide>(self) {
        let [a, b] = [0, 1].map(|row| L::load_row(self.0, row, 0));
        let (less, equal) = (a.less(b), a.equal(b));
        let results = [
            a + b,
            a - b,
            a * b,
            a / b,
            -a,
            a.abs(),
            a.sqrt(),
            a.min(b),
            a.max(b),
            L::select(less | equal, a, b),
            a.only(!less & (equal ^ Mask::splat(true))),
        ];
        (2..).zip(results).for_each(|(row, result)| result.store_row(self.0, row, 0));
    }
}

#[test]
fn lanes_that_span_two_packs_give_each_lanes_own_result() {
    for (turn, backend) in (0..8).flat_map(|turn| Backend::available().map(move |one| (turn, one)))
    {
        let mut table = [Pack(AWKWARD); 2 * Operations::ROWS];
        table[1].0.rotate_left(turn);
        table[Operations::ROWS].0.rotate_left(7 - turn);
        let Some(()) = backend.run_paired(Operations(&mut table)) else { continue };
        for (rows, lane) in
            table.chunks(Operations::ROWS).flat_map(|rows| (0..8).map(move |at| (rows, at)))
        {
            let mut alone = Vec::from_iter(rows.iter().map(|row| Pack::splat(row.0[lane])));
            Operations(&mut alone).run::<f32>();
            assert!(rows.iter().zip(alone).all(|(row, own)| is_identical(row.0[lane], own.0[0])));
        }
    }
}

#[test]
fn min_and_max_give_their_second_operand_on_a_tie_or_nan() {
    for (a, b) in [(0.0, -0.0), (-0.0, 0.0), (f32::NAN, 1.0), (1.0, f32::NAN)] {
        assert!(is_identical(Wide::min(a, b), b) && is_identical(Wide::max(a, b), b));
    }
}

#[test]
fn nan_survives_a_clamp_but_not_a_mask() {
    assert!(Wide::clamp(f32::NAN, -1.0, 1.0).is_nan());
    assert!(is_identical(f32::NAN.only(false), 0.0));
}

#[test]
fn either_zero_has_a_positive_sign() {
    assert_eq!([0.0, -0.0, -1e-45, 3.0].map(<f32 as Wide>::sign), [1.0, 1.0, -1.0, 1.0]);
}

proptest! {
    #[test]
    fn rounding_finds_the_nearest_whole_number(value in -4_194_304.0_f32..4_194_304.0) {
        prop_assert_eq!(Wide::round(value), value.round_ties_even());
    }
}
