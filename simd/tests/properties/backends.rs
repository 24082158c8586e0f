//! A lane's bits depend neither on the back end nor on the other lanes.

use std::array::from_fn;

use phalanx_simd::{Backend, Pack};
use proptest::array::uniform8;
use proptest::collection::vec;
use proptest::prelude::*;

use crate::formulas::{Formula, INPUTS};
use crate::support::{SPECIAL, is_identical};

const FORMULAS: [Formula; 3] = [Formula::Operations, Formula::Maths, Formula::Collisions];

type Inputs = [f32; INPUTS];

/// One lane's inputs: in general position, on a grid, or strewn with special values.
///
/// On the grid, shapes are often parallel, level or coincident, so lanes take different branches.
fn inputs() -> impl Strategy<Value = Inputs> {
    const GRID: [f32; 6] = [0.0, 0.0, 0.0, 0.25, 1.0, -1.0];
    let draws = vec((-2.0_f32..2.0, 0..12 * SPECIAL.len()), INPUTS);
    (0..3, draws).prop_map(|(style, draws)| {
        from_fn(|input| match (style, draws[input]) {
            (1, (_, index)) => GRID[index % GRID.len()],
            (2, (_, index)) if index < SPECIAL.len() => SPECIAL[index],
            (_, (value, _)) => value,
        })
    })
}

#[track_caller]
fn assert_back_ends_agree(formula: Formula, lanes: [Inputs; Pack::WIDTH]) {
    let expected = formula.evaluate(Backend::Scalar, lanes);
    for backend in Backend::available().filter(|&backend| backend != Backend::Scalar) {
        for (index, (a, b)) in formula.evaluate(backend, lanes).iter().zip(&expected).enumerate() {
            let agree = a.0.into_iter().zip(b.0).all(|(a, b)| is_identical(a, b));
            assert!(agree, "result {index} of {formula:?} is {a:?} on {backend:?}, not {b:?}");
        }
    }
}

#[test]
fn every_operation_agrees_on_every_three_special_values() {
    let count = SPECIAL.len();
    for first in (0..count.pow(3)).step_by(Pack::WIDTH) {
        let digit = |case: usize, place: usize| case / count.pow(place as u32 % 3) % count;
        let lanes = from_fn(|lane| from_fn(|input| SPECIAL[digit(first + lane, input)]));
        assert_back_ends_agree(Formula::Operations, lanes);
    }
}

proptest! {
    #[test]
    fn every_operation_agrees_on_any_bits(bits in uniform8(any::<[u32; 3]>())) {
        let lanes = bits.map(|bits| from_fn(|input| f32::from_bits(bits[input % 3])));
        assert_back_ends_agree(Formula::Operations, lanes);
    }

    #[test]
    fn the_maths_agrees(lanes in uniform8(inputs())) {
        assert_back_ends_agree(Formula::Maths, lanes);
    }

    #[test]
    fn every_collision_kernel_agrees(lanes in uniform8(inputs())) {
        assert_back_ends_agree(Formula::Collisions, lanes);
    }

    #[test]
    fn a_lane_gives_the_same_bits_among_any_neighbours_or_nan(
        lanes in uniform8(inputs()), lane in 0..Pack::WIDTH, elsewhere in 0..Pack::WIDTH,
    ) {
        let mut among_nan = [[f32::NAN; INPUTS]; Pack::WIDTH];
        among_nan[elsewhere] = lanes[lane];
        for backend in Backend::available().filter(|&backend| backend != Backend::Scalar) {
            for formula in FORMULAS {
                let (here, there) = (formula.evaluate(backend, lanes), formula.evaluate(backend, among_nan));
                for (index, (a, b)) in here.iter().zip(there).enumerate() {
                    let (a, b) = (a.0[lane], b.0[elsewhere]);
                    assert!(is_identical(a, b), "{index} of {formula:?} on {backend:?}: {a}, {b}");
                }
            }
        }
    }
}
