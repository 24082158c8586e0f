//! Random values in `f64`, and their way to and from the crate's own types.

use glam::{DMat3, DQuat, DVec3, DVec4};
use phalanx_simd::{Mat3, Quat, Vec3};
use proptest::array::{uniform3, uniform4};
use proptest::prelude::*;

/// A vector whose components are at most `reach` in magnitude.
pub fn vector(reach: f64) -> impl Strategy<Value = DVec3> + Clone {
    uniform3(-reach..reach).prop_map(DVec3::from_array)
}

pub fn direction() -> impl Strategy<Value = DVec3> + Clone {
    rotation().prop_map(|rotation| rotation * DVec3::Z)
}

pub fn rotation() -> impl Strategy<Value = DQuat> + Clone {
    uniform4(-1.0..1.0).prop_map(|components| {
        DQuat::from_vec4(DVec4::from_array(components).normalize_or(DVec4::W))
    })
}

/// Ten to a power from `low` to `high`, so that each magnitude is as likely as any other.
pub fn magnitude(low: f64, high: f64) -> impl Strategy<Value = f64> + Clone {
    (low..high).prop_map(|power| 10.0_f64.powf(power))
}

/// A value in `f64` that has a counterpart in one lane of `f32`.
pub trait Narrow {
    type Lane;

    fn narrow(self) -> Self::Lane;
}

impl Narrow for DVec3 {
    type Lane = Vec3<f32>;

    fn narrow(self) -> Vec3<f32> {
        self.as_vec3().into()
    }
}

impl Narrow for DQuat {
    type Lane = Quat<f32>;

    fn narrow(self) -> Quat<f32> {
        self.as_quat().into()
    }
}

impl Narrow for DMat3 {
    type Lane = Mat3<f32>;

    fn narrow(self) -> Mat3<f32> {
        Mat3 { x: self.x_axis.narrow(), y: self.y_axis.narrow(), z: self.z_axis.narrow() }
    }
}

pub fn widen(vector: Vec3<f32>) -> DVec3 {
    DVec3::from_array(vector.to_array().map(f64::from))
}

#[track_caller]
pub fn assert_near(actual: f32, expected: f64, tolerance: f64) {
    let error = (f64::from(actual) - expected).abs();
    assert!(error <= tolerance, "{actual} is {error:e} from {expected}");
}

#[track_caller]
pub fn assert_vector(actual: Vec3<f32>, expected: DVec3, tolerance: f64) {
    let error = widen(actual).distance(expected);
    assert!(error <= tolerance, "{actual:?} is {error:e} from {expected}");
}

#[track_caller]
pub fn assert_matrix(actual: Mat3<f32>, expected: DMat3, tolerance: f64) {
    for (index, column) in actual.columns().into_iter().enumerate() {
        assert_vector(column, expected.col(index), tolerance);
    }
}

/// Whether two values have the same bits. Any two NaNs count as equal, since the compiler may
/// choose which operand's payload survives.
pub fn is_identical(a: f32, b: f32) -> bool {
    a.to_bits() == b.to_bits() || (a.is_nan() && b.is_nan())
}

/// The values at which implementations of floating point tend to part ways.
pub const SPECIAL: [f32; 18] = [
    0.0,
    -0.0,
    1.0,
    -1.0,
    0.5,
    -1.5,
    2.5,
    1e-20,
    4_194_303.5,
    1e-45,
    -1e-39,
    f32::MIN_POSITIVE,
    f32::MAX,
    f32::MIN,
    f32::INFINITY,
    f32::NEG_INFINITY,
    f32::NAN,
    -f32::NAN,
];
