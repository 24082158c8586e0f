//! Quaternions, matrices and frames against glam's `f64` types.

use std::f64::consts::{PI, TAU};

use glam::{DMat3, DQuat, DVec3};
use phalanx_simd::{Frame, Quat, Vec3};
use proptest::prelude::*;

use crate::support::{
    Narrow, assert_matrix, assert_near, assert_vector, direction, magnitude, rotation, vector,
};

/// Several roundings of a value near one.
const ROUND_OFF: f64 = 6e-7;

#[track_caller]
fn assert_quat(actual: Quat<f32>, expected: DQuat, tolerance: f64) {
    assert_vector(actual.vector, expected.xyz(), tolerance);
    assert_near(actual.scalar, expected.w, tolerance);
}

proptest! {
    #[test]
    fn products_and_conjugates_match(a in rotation(), b in rotation()) {
        assert_quat(a.narrow() * b.narrow(), a * b, ROUND_OFF);
        assert_quat(a.narrow().conjugate(), a.inverse(), ROUND_OFF);
    }

    #[test]
    fn a_quaternion_turns_a_vector(q in rotation(), v in vector(100.0)) {
        assert_vector(q.narrow() * v.narrow(), q * v, ROUND_OFF * v.length());
    }

    #[test]
    fn a_quaternion_becomes_the_same_rotation_as_a_matrix(q in rotation()) {
        assert_matrix(q.narrow().to_mat3(), DMat3::from_quat(q), ROUND_OFF);
    }

    #[test]
    fn normalizing_takes_out_any_length(q in rotation(), length in magnitude(-14.0, 18.0)) {
        assert_quat((q * length).narrow().normalize(), q, ROUND_OFF);
    }

    #[test]
    fn renormalizing_takes_out_a_small_drift(q in rotation(), drift in -1e-4_f64..1e-4) {
        assert_quat((q * (1.0 + drift)).narrow().renormalize(), q, ROUND_OFF);
    }

    #[test]
    fn the_exponential_map_matches(axis in direction(), angle in magnitude(-25.0, 1.5)) {
        let actual = Quat::from_scaled_axis((axis * angle).narrow());
        let expected = DQuat::from_axis_angle(axis, angle);
        // A small rotation keeps its relative precision.
        assert_vector(actual.vector, expected.xyz(), ROUND_OFF * angle);
        assert_near(actual.scalar, expected.w, ROUND_OFF * angle.max(1.0));
    }

    #[test]
    fn the_logarithmic_map_undoes_it(axis in direction(), angle in magnitude(-13.0, 0.497)) {
        let q = DQuat::from_axis_angle(axis, angle);
        for q in [q, -q] {
            assert_vector(q.narrow().to_scaled_axis(), axis * angle, ROUND_OFF * angle);
        }
    }

    #[test]
    fn the_logarithmic_map_goes_the_short_way(axis in direction(), angle in PI + 1e-3..TAU - 1e-3) {
        let (found_axis, found_angle) = DQuat::from_axis_angle(axis, angle).narrow().to_axis_angle();
        assert_vector(found_axis, -axis, ROUND_OFF);
        assert_near(found_angle, TAU - angle, 2.0 * ROUND_OFF);
    }

    #[test]
    fn a_turn_about_z_is_in_the_rotations_own_axes(q in rotation(), angle in -100.0_f32..100.0) {
        let expected = q * DQuat::from_rotation_z(angle.into());
        assert_quat(q.narrow().turned_about_z(angle), expected, ROUND_OFF);
    }

    #[test]
    fn matrices_multiply_and_transpose(a in rotation(), b in rotation(), v in vector(1.0)) {
        let (a, b) = (DMat3::from_quat(a), DMat3::from_quat(b));
        assert_matrix(a.narrow() * b.narrow(), a * b, ROUND_OFF);
        assert_matrix(a.narrow().transpose(), a.transpose(), ROUND_OFF);
        assert_vector(a.narrow() * v.narrow(), a * v, ROUND_OFF);
    }

    #[test]
    fn frames_compose_from_the_inside_out(
        (outer_at, outer) in (vector(1.0), rotation()),
        (inner_at, inner) in (vector(1.0), rotation()),
        point in vector(1.0),
    ) {
        let frame = Frame::new(outer_at.narrow(), outer.narrow())
            * Frame::new(inner_at.narrow(), inner.narrow());
        let expected = outer_at + outer * (inner_at + inner * point);
        assert_vector(frame.transform_point(point.narrow()), expected, 5.0 * ROUND_OFF);
        assert_quat(frame.rotation, outer * inner, ROUND_OFF);
    }
}

#[test]
fn zero_normalizes_to_the_identity_and_nan_stays_nan() {
    assert_eq!(Quat::<f32>::default().normalize(), Quat::identity());
    assert_eq!((DQuat::from_rotation_x(1.0) * 1e-30).narrow().normalize(), Quat::identity());
    assert!(Quat { vector: Vec3::X, scalar: f32::NAN }.normalize().vector.x.is_nan());
}

#[test]
fn no_rotation_maps_to_zero_and_back() {
    assert_eq!(Quat::<f32>::from_scaled_axis(Vec3::zero()), Quat::identity());
    assert_eq!(Quat::<f32>::identity().to_axis_angle(), (Vec3::X, 0.0));
}

#[test]
fn a_half_turn_has_an_angle_of_pi() {
    let half_turn = Quat { vector: Vec3::Y, scalar: 0.0 };
    assert_vector(half_turn.to_scaled_axis(), DVec3::Y * PI, ROUND_OFF);
}
