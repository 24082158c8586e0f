//! The wide quaternions, against glam's in `f64`.

#![no_main]

use std::array::from_fn;
use std::f32::consts::PI;

use phalanx::glam::{DMat3, DQuat, DVec3};
use phalanx_fuzz::Draw;
use phalanx_simd::{Quat, Vec3};

const ROUND_OFF: f64 = 2e-6;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let mut draw = Draw(bytes);
    let [x, y, z, scalar] = from_fn(|_| draw.any_float());
    let raw = Quat { vector: Vec3::new(x, y, z), scalar };
    let unit = raw.normalize();
    if !raw.length_squared().is_finite() {
        assert!(!widen(unit).is_finite(), "{raw:?} passes for the rotation {unit:?}");
        return;
    }
    assert!((widen(unit).length() - 1.0).abs() < ROUND_OFF, "{raw:?} becomes {unit:?}");
    if raw.length_squared() > 1e-29 {
        assert_same_rotation(unit, widen(raw).normalize(), 1.0);
    }

    let other = Quat::from(draw.rotation());
    assert_same_rotation((unit * other).renormalize(), widen(unit) * widen(other), 1.0);
    assert_same_rotation(unit * unit.conjugate(), DQuat::IDENTITY, 1.0);
    check_turning(unit, draw.vector().into());
    check_logarithm(unit);

    let angle = draw.signed() * 32.0 * PI;
    let about_z = DQuat::from_rotation_z(angle.into());
    assert_same_rotation(unit.turned_about_z(angle), widen(unit) * about_z, 1.0);
    let turn = draw.vector() * angle;
    let exponential = DQuat::from_scaled_axis(turn.as_dvec3());
    assert_same_rotation(Quat::from_scaled_axis(turn.into()), exponential, turn.length().max(1.0));
});

fn check_turning(rotation: Quat<f32>, vector: Vec3<f32>) {
    let expected = DMat3::from_quat(widen(rotation).normalize()) * widen_vector(vector);
    for turned in [rotation * vector, rotation.to_mat3() * vector] {
        let error = widen_vector(turned).distance(expected);
        assert!(error < 2.0 * ROUND_OFF, "{rotation:?} turns {vector:?} to {turned:?}");
    }
}

fn check_logarithm(rotation: Quat<f32>) {
    let (axis, angle) = rotation.to_axis_angle();
    assert!(
        (widen_vector(axis).length() - 1.0).abs() < ROUND_OFF,
        "{rotation:?} is about {axis:?}"
    );
    assert!((0.0..=PI).contains(&angle), "{rotation:?} turns by {angle}");
    assert_same_rotation(Quat::from_scaled_axis(rotation.to_scaled_axis()), widen(rotation), 1.0);
}

/// `allowance` multiplies the round-off that is allowed.
#[track_caller]
fn assert_same_rotation(actual: Quat<f32>, expected: DQuat, allowance: f32) {
    let error = (widen(actual) - expected).length().min((widen(actual) + expected).length());
    assert!(error < ROUND_OFF * f64::from(allowance), "{actual:?} is {error:e} from {expected}");
}

fn widen(rotation: Quat<f32>) -> DQuat {
    DQuat::from_vec4(widen_vector(rotation.vector).extend(rotation.scalar.into()))
}

fn widen_vector(vector: Vec3<f32>) -> DVec3 {
    DVec3::from_array(vector.to_array().map(f64::from))
}
