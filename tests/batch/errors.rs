//! Refused requests. The memory tests provoke `OutOfMemory`, since that takes an allocator.

use std::process::Command;

use phalanx::glam::Vec3;
use phalanx::{Batch, BatchError, BatchSettings, BodyId, Field, Rollout, Solver};
use scenes::{awkward, bundled, mid_episode};

use crate::support::{assert_same_worlds, snapshot};

/// Makes a request of 11 sleds, which have 8 coordinates, 7 degrees of freedom and 3 actuators.
/// Checks that it fails and changes nothing, and returns the error.
#[track_caller]
fn refusal(request: impl FnOnce(&mut Batch) -> Result<(), BatchError>) -> BatchError {
    let model = awkward("stiff_sled");
    let [mut batch, mut untouched] = [(); 2].map(|()| mid_episode(Batch::new(&model, 11).unwrap()));
    let error = request(&mut batch).expect_err("the request should be refused");
    // Stepping also shows a change to the state that cannot be read.
    batch.step(2);
    untouched.step(2);
    assert_same_worlds(&snapshot(&batch), &snapshot(&untouched), "after the refusal");
    error
}

#[track_caller]
fn assert_refused(request: impl FnOnce(&mut Batch) -> Result<(), BatchError>, message: &str) {
    assert_eq!(refusal(request).to_string(), message);
}

#[test]
fn no_worlds_and_too_many_are_refused() {
    for worlds in [0, usize::MAX / 8, usize::MAX] {
        let error = Batch::new(&bundled("pendulum"), worlds).unwrap_err();
        assert!(
            matches!(error, BatchError::WorldCount { asked, .. } if asked == worlds),
            "{error}"
        );
    }
}

#[test]
fn a_solver_that_cannot_work_is_refused() {
    for (iterations, tolerance) in [(0, 0.1), (5, -0.1), (5, f32::NAN), (5, f32::INFINITY)] {
        let settings = BatchSettings::default().solver(Solver::new(iterations, tolerance));
        let error = Batch::with_settings(&bundled("pendulum"), 1, settings).unwrap_err();
        assert_eq!(error, BatchError::Solver);
    }
}

#[test]
fn an_unknown_back_end_is_refused() {
    if std::env::var("PHALANX_SIMD").as_deref() == Ok("abacus") {
        let error = Batch::new(&bundled("pendulum"), 1).unwrap_err();
        assert!(matches!(error, BatchError::Backend(_)), "{error}");
        assert!(["abacus", "portable"].iter().all(|name| error.to_string().contains(name)));
        return;
    }
    // Other tests share this process's environment, so the test runs again in one of its own.
    let output = Command::new(std::env::current_exe().unwrap())
        .args(["--exact", "errors::an_unknown_back_end_is_refused"])
        .env("PHALANX_SIMD", "abacus")
        .output()
        .unwrap();
    let report = String::from_utf8_lossy(&output.stdout);
    assert!(output.status.success() && report.contains("1 passed"), "{report}");
}

#[test]
fn an_input_of_the_wrong_length_is_refused() {
    assert_refused(
        |batch| batch.set(Field::Qpos, &[0.0; 77]),
        "qpos has 77 values, but 11 worlds of 8 need 88",
    );
    assert_refused(
        |batch| batch.set_where(&[true; 11], Field::Ctrl, &[0.0; 34]),
        "ctrl has 34 values, but 11 worlds of 3 need 33",
    );
    assert_refused(
        |batch| batch.rollout(Rollout::new(2, &[0.0; 33])),
        "ctrl has 33 values, but 11 worlds of 6 need 66",
    );
    let endless = refusal(|batch| batch.rollout(Rollout::new(usize::MAX, &[])));
    assert!(matches!(endless, BatchError::Length { array: "ctrl", found: 0, .. }), "{endless}");
}

#[test]
fn a_mask_of_the_wrong_length_is_refused() {
    assert_refused(
        |batch| batch.reset_where(&[true; 12]),
        "the mask has 12 values, but 11 worlds of 1 need 11",
    );
    assert_refused(
        |batch| batch.set_where(&[true; 10], Field::Qvel, &[0.0; 77]),
        "the mask has 10 values, but 11 worlds of 1 need 11",
    );
}

#[test]
fn an_output_of_the_wrong_length_is_refused_and_not_written() {
    let mut out = [9.0; 100];
    assert_refused(
        |batch| batch.read(&[Field::Qpos, Field::Qvel], &mut out),
        "the output has 100 values, but 11 worlds of 15 need 165",
    );
    assert_refused(
        |batch| batch.jacobian(BodyId::WORLD, Vec3::ZERO, &mut out),
        "the output has 100 values, but 11 worlds of 42 need 462",
    );
    assert_refused(
        |batch| batch.rollout(Rollout::new(1, &[0.0; 33]).record(&[Field::Qpos], &mut out)),
        "the output has 100 values, but 11 worlds of 8 need 88",
    );
    assert_eq!(out, [9.0; 100]);
}

#[test]
fn a_value_that_is_not_finite_is_refused_by_world_and_index() {
    for bad in [f32::NAN, f32::INFINITY, f32::NEG_INFINITY] {
        let mut values = [0.0; 77];
        values[65] = bad;
        let message = "qvel of world 9 is not finite at index 2";
        assert_refused(|batch| batch.set(Field::Qvel, &values), message);
        assert_refused(|batch| batch.set_where(&[true; 11], Field::Qvel, &values), message);
        assert_refused(
            |batch| batch.rollout(Rollout::new(2, &values[..66])),
            "ctrl of world 10 is not finite at index 5",
        );
        let point = Vec3::new(0.0, bad, 0.0);
        let error = refusal(|batch| batch.jacobian(BodyId::WORLD, point, &mut [0.0; 462]));
        assert!(matches!(error, BatchError::NotFinite { index: 1, .. }), "{error}");
    }
}

#[test]
fn a_derived_field_cannot_be_set() {
    let is_derived = |field: &&Field| !field.is_settable();
    for &field in Field::ALL.iter().filter(is_derived) {
        let error = refusal(|batch| batch.set(field, &batch.get(field)));
        assert_eq!(error, BatchError::Derived(field));
    }
}

#[test]
fn a_body_of_a_larger_model_is_refused() {
    let stranger = bundled("humanoid").body_ids().nth(3).unwrap();
    let error = refusal(|batch| batch.jacobian(stranger, Vec3::ZERO, &mut [0.0; 462]));
    assert_eq!(error, BatchError::UnknownBody(3));
}

#[test]
fn a_field_is_found_by_its_name_and_by_no_other() {
    for &field in Field::ALL {
        assert_eq!(field.name().parse(), Ok(field));
    }
    let message = "qposs".parse::<Field>().unwrap_err().to_string();
    assert!(message.contains("\"qposs\"") && message.contains("qacc_smooth"), "{message}");
}
