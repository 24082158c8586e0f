//! Short ways to make a batch and to judge it.

use phalanx::glam::Vec3;
use phalanx::{Batch, Field, Model};

pub const GRAVITY: f32 = 9.81;

/// A model with these attributes of `<option>`, contents of `<worldbody>` and actuators.
pub fn model(options: &str, bodies: &str, actuators: &str) -> Model {
    load(&format!(
        "<option {options}/><worldbody>{bodies}</worldbody><actuator>{actuators}</actuator>"
    ))
}

/// A model with these sections, in radians.
pub fn load(sections: &str) -> Model {
    let xml = format!(r#"<mujoco><compiler angle="radian"/>{sections}</mujoco>"#);
    Model::from_xml(&xml).unwrap_or_else(|error| panic!("{error}"))
}

/// One world of a [`model`] that has no actuators.
pub fn world(options: &str, bodies: &str) -> Batch {
    Batch::new(&model(options, bodies, ""), 1).unwrap()
}

pub fn run_for(batch: &mut Batch, seconds: f32) {
    batch.step((seconds / batch.model().options().timestep).round() as usize);
}

/// The vector at `index` in an array of vectors.
pub fn vector(values: &[f32], index: usize) -> Vec3 {
    Vec3::from_slice(&values[3 * index..])
}

/// Every field of each world.
pub fn snapshot(batch: &Batch) -> Vec<Vec<f32>> {
    let each = row_length(batch, Field::ALL);
    let mut rows = vec![0.0; batch.worlds() * each];
    batch.read(Field::ALL, &mut rows).unwrap();
    rows.chunks(each).map(<[f32]>::to_vec).collect()
}

pub fn row_length(batch: &Batch, fields: &[Field]) -> usize {
    fields.iter().map(|field| field.len(batch.model())).sum()
}

/// Makes the masked worlds so fast that their next steps overflow.
pub fn doom(batch: &mut Batch, mask: &[bool]) {
    for field in [Field::Qpos, Field::Qvel] {
        let huge = vec![f32::MAX; batch.worlds() * field.len(batch.model())];
        batch.set_where(mask, field, &huge).unwrap();
    }
}

#[track_caller]
pub fn assert_same_bits(actual: &[f32], expected: &[f32], what: &str) {
    assert_eq!(actual.len(), expected.len(), "{what}");
    for (index, (a, b)) in actual.iter().zip(expected).enumerate() {
        assert!(a.to_bits() == b.to_bits(), "{what}: value {index} is {a:?}, not {b:?}");
    }
}

#[track_caller]
pub fn assert_same_worlds(actual: &[Vec<f32>], expected: &[Vec<f32>], what: &str) {
    assert_eq!(actual.len(), expected.len(), "{what}");
    for (world, (actual, expected)) in actual.iter().zip(expected).enumerate() {
        assert_same_bits(actual, expected, &format!("{what}, world {world}"));
    }
}

/// Checks that the error is at most a share of the expected value.
#[track_caller]
pub fn assert_within(actual: f32, expected: f32, share: f32) {
    let is_close = (actual - expected).abs() <= share * expected.abs();
    assert!(is_close, "{actual} is not {expected} to within {}%", 100.0 * share);
}

/// Checks that no value is farther than `tolerance` from the expected one.
#[track_caller]
pub fn assert_all_near(actual: &[f32], expected: &[f32], tolerance: f32, what: &str) {
    assert_eq!(actual.len(), expected.len(), "{what}");
    for (index, (a, b)) in actual.iter().zip(expected).enumerate() {
        assert!((a - b).abs() <= tolerance, "{what}: value {index} is {a}, not {b} ± {tolerance}");
    }
}

pub fn largest(values: &[f32]) -> f32 {
    values.iter().fold(0.0, |most, value| value.abs().max(most))
}
