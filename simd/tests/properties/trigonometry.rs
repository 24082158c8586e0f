//! The polynomials against the platform's `f64` functions.

use std::f64::consts::{FRAC_PI_2, PI};

use phalanx_simd::{atan2, sin_cos};
use proptest::prelude::*;

use crate::support::{assert_near, magnitude};

/// What `sin_cos` promises for angles of up to 10,000 radians.
const SIN_COS_ERROR: f64 = 3e-7;

/// Less than two steps of `f32` near π.
const ATAN2_ERROR: f64 = 4e-7;

#[track_caller]
fn assert_sin_cos(angle: f32) {
    let (sine, cosine) = sin_cos(angle);
    assert_near(sine, f64::from(angle).sin(), SIN_COS_ERROR);
    assert_near(cosine, f64::from(angle).cos(), SIN_COS_ERROR);
}

proptest! {
    #[test]
    fn sine_and_cosine_keep_their_bound(near in -7.0_f32..7.0, far in -1e4_f32..1e4) {
        assert_sin_cos(near);
        assert_sin_cos(far);
    }

    #[test]
    fn small_angles_keep_their_relative_precision(angle in magnitude(-30.0, -1.0)) {
        let small = angle as f32;
        assert_near(sin_cos(small).0, angle.sin(), 2e-7 * angle);
        assert_near(atan2(small, 1.0), angle.atan(), 2e-7 * angle);
    }

    #[test]
    fn atan2_keeps_its_bound_at_any_radius(angle in -PI..PI, radius in magnitude(-25.0, 35.0)) {
        let (y, x) = ((radius * angle.sin()) as f32, (radius * angle.cos()) as f32);
        assert_near(atan2(y, x), f64::from(y).atan2(x.into()), ATAN2_ERROR);
    }
}

/// The reduction of the angle changes its mind at odd quarter turns, and the series is at its worst.
#[test]
fn sine_and_cosine_keep_their_bound_around_every_quarter_turn() {
    for quarter in -6366..=6366 {
        let angle = (f64::from(quarter) * FRAC_PI_2) as f32;
        [angle.next_down(), angle, angle.next_up()].into_iter().for_each(assert_sin_cos);
    }
}

#[test]
fn atan2_is_right_on_the_axes_and_diagonals_and_zero_at_the_origin() {
    for y in [-2.0, 0.0, 2.0] {
        for x in [-2.0, 0.0, 2.0] {
            assert_near(atan2(y, x), f64::from(y).atan2(x.into()), ATAN2_ERROR);
        }
    }
}

#[test]
fn what_is_not_a_number_has_no_angle() {
    for angle in [f32::NAN, f32::INFINITY] {
        assert!(sin_cos(angle).0.is_nan() && sin_cos(angle).1.is_nan());
    }
    assert!(atan2(f32::NAN, 1.0).is_nan() && atan2(1.0, f32::NAN).is_nan());
}
