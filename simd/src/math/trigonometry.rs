//! Trigonometry from polynomials, because the platform's differs from one system to the next.
//!
//! The coefficients are minimax fits, whose error is below the round-off of evaluating them.

use std::f32::consts::{FRAC_1_PI, FRAC_PI_2, PI};

use crate::Wide;

/// π as a sum whose leading terms are short enough that small multiples of them are exact.
const PI_TERMS: [f32; 3] = [3.140_625, 9.675_026e-4, 1.509_958e-7];

/// `(sin x / x − 1) / x²` and `(cos x − 1) / x²` in powers of `x²`, for `|x| ≤ π/2`.
const SINE: [f32; 4] = [-0.166_666_61, 0.008_333_088, -0.000_198_111_13, 2.608_932_6e-6];
const COSINE: [f32; 4] = [-0.499_999_3, 0.041_663_99, -0.001_385_592_7, 2.319_438_5e-5];

/// `(atan x / x − 1) / x²` in powers of `x²`, for `|x| ≤ 1`.
const ARCTANGENT: [f32; 8] = [
    -0.333_331_67,
    0.199_941_37,
    -0.142_142_09,
    0.106_789_395,
    -0.075_805_76,
    0.043_553_513,
    -0.016_581_167,
    0.002_974_585_6,
];

/// `(acos²(1 − x) / 2x − 1) / x` in powers of `x`, for `0 ≤ x ≤ 1`.
const ARCCOSINE: [f32; 5] =
    [0.166_966_59, 0.041_639_633, 0.023_543_013, -0.008_361_901, 0.009_912_126];

/// The sine and the cosine, to within 3e-7 for angles of up to 10,000 radians.
#[inline(always)]
pub fn sin_cos<L: Wide>(angle: L) -> (L, L) {
    let half_turns = (angle * FRAC_1_PI).round();
    let mut rest = angle;
    for term in PI_TERMS {
        rest -= half_turns * term;
    }
    // An odd number of half turns negates both results.
    let turns = half_turns * 0.5;
    let sign = L::select(turns.equal(turns.round()), L::one(), -L::one());
    let square = rest * rest;
    (sinc(square) * (rest * sign), cosine(square) * sign)
}

/// The angle of the point `(x, y)`, from −π to π. It is zero at the origin.
#[inline(always)]
pub fn atan2<L: Wide>(y: L, x: L) -> L {
    let steep = y.abs().greater(x.abs());
    let (rise, run) = (L::select(steep, x, y).abs(), L::select(steep, y, x).abs());
    let slope = rise / L::splat(f32::MIN_POSITIVE).max(run);
    let angle = slope * series(slope * slope, ARCTANGENT);
    let angle = L::select(steep, L::splat(FRAC_PI_2) - angle, angle);
    L::select(x.less(L::zero()), L::splat(PI) - angle, angle) * y.sign()
}

/// `sin x / x` from `x²`, for `|x| ≤ π/2`.
#[inline(always)]
pub(super) fn sinc<L: Wide>(square: L) -> L {
    series(square, SINE)
}

/// `cos x` from `x²`, for `|x| ≤ π/2`.
#[inline(always)]
pub(super) fn cosine<L: Wide>(square: L) -> L {
    series(square, COSINE)
}

/// The square of the angle that has a cosine from 0 to 1, to within 3e-6.
#[inline(always)]
pub(super) fn squared_arccosine<L: Wide>(cosine: L) -> L {
    let versine = L::one() - cosine;
    (versine + versine) * series(versine, ARCCOSINE)
}

/// `1 + c₀ x + c₁ x² + …`
#[inline(always)]
fn series<L: Wide, const N: usize>(x: L, coefficients: [f32; N]) -> L {
    let mut sum = x * coefficients[N - 1];
    for &coefficient in coefficients[..N - 1].iter().rev() {
        sum = (sum + L::splat(coefficient)) * x;
    }
    sum + L::one()
}
