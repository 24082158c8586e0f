//! What the lanes promise about signed zeros, NaN and the order of lanes.

use phalanx_simd::{Backend, Kernel, Lanes, Mask, Pack};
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

#[test]
fn min_and_max_give_their_second_operand_on_a_tie_or_nan() {
    for (a, b) in [(0.0, -0.0), (-0.0, 0.0), (f32::NAN, 1.0), (1.0, f32::NAN)] {
        assert!(is_identical(Lanes::min(a, b), b) && is_identical(Lanes::max(a, b), b));
    }
}

#[test]
fn nan_survives_a_clamp_but_not_a_mask() {
    assert!(Lanes::clamp(f32::NAN, -1.0, 1.0).is_nan());
    assert!(is_identical(f32::NAN.only(false), 0.0));
}

#[test]
fn either_zero_has_a_positive_sign() {
    assert_eq!([0.0, -0.0, -1e-45, 3.0].map(<f32 as Lanes>::sign), [1.0, 1.0, -1.0, 1.0]);
}

proptest! {
    #[test]
    fn rounding_finds_the_nearest_whole_number(value in -4_194_304.0_f32..4_194_304.0) {
        prop_assert_eq!(Lanes::round(value), value.round_ties_even());
    }
}
