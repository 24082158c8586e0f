//! Agreement with values recorded from MuJoCo. `tests/recorded/record.py` describes the files.

use std::collections::HashMap;
use std::iter::zip;

use phalanx::glam::Vec3;
use phalanx::{Batch, BatchSettings, Field, Model, Solver};
use scenes::{all_models, root};

use crate::support::{assert_all_near, largest};

const STATES: usize = 3;
const STEPS_AHEAD: usize = 10;
const JACOBIAN_POINT: Vec3 = Vec3::new(0.1, -0.2, 0.3);

const CONVERGED: Solver = Solver::exhaustive(100);

/// One recorded state of one model.
struct Record {
    model: Model,
    index: usize,
    arrays: HashMap<String, Vec<f32>>,
}

fn records() -> Vec<Record> {
    let parse = |line: &str| {
        let mut words = line.split(' ');
        (words.next().unwrap().to_owned(), words.map(|word| word.parse().unwrap()).collect())
    };
    let mut records = Vec::new();
    for model in all_models() {
        let path = root().join(format!("tests/recorded/{}.txt", model.name()));
        let text = std::fs::read_to_string(&path)
            .unwrap_or_else(|error| panic!("{}: {error}; run record.py", path.display()));
        let lines: Vec<_> = text.lines().collect();
        let paragraphs: Vec<_> = lines.split(|line| line.is_empty()).collect();
        assert_eq!(paragraphs.len(), STATES, "{}", path.display());
        for (index, paragraph) in paragraphs.into_iter().enumerate() {
            let arrays = paragraph.iter().copied().map(parse).collect();
            records.push(Record { model: model.clone(), index, arrays });
        }
    }
    records
}

impl Record {
    fn batch(&self, solver: Solver) -> Batch {
        let settings = BatchSettings::default().solver(solver);
        let mut batch = Batch::with_settings(&self.model, 1, settings).unwrap();
        for field in [Field::Qpos, Field::Qvel, Field::Ctrl, Field::Act] {
            batch.set(field, &self.arrays[field.name()]).unwrap();
        }
        batch
    }

    /// Those rows of a field that were recorded for this state.
    fn share(&self, field: Field, values: Vec<f32>) -> Vec<f32> {
        let [_, width] = field.shape(&self.model)[..] else { return values };
        values.chunks(width).skip(self.index).step_by(STATES).flatten().copied().collect()
    }

    fn label(&self, name: &str) -> String {
        format!("{name} of {}, state {}", self.model.name(), self.index)
    }

    /// The largest error after some steps, as a share of the largest change.
    fn step_error(&self, solver: Solver) -> f32 {
        let mut batch = self.batch(solver);
        batch.step(STEPS_AHEAD);
        assert_eq!(batch.diverged().count(), 0, "{}", self.label("the steps"));
        let gap =
            |a: &[f32], b: &[f32]| zip(a, b).fold(0.0, |most, (a, b)| (a - b).abs().max(most));
        let [positions, velocities] = [Field::Qpos, Field::Qvel].map(|field| {
            let (start, end) =
                (&self.arrays[field.name()], &self.arrays[&format!("later_{field}")]);
            gap(&batch.get(field), end) / gap(start, end)
        });
        positions.max(velocities)
    }
}

#[test]
fn every_field_matches_mujoco() {
    for record in records() {
        let batch = record.batch(CONVERGED);
        // The sum of the contact forces is not one of MuJoCo's arrays.
        for &field in
            Field::ALL.iter().filter(|&&one| !one.is_settable() && one != Field::ContactForce)
        {
            let (actual, expected) = (batch.get(field), &record.arrays[field.name()]);
            // Stiff contacts magnify the round-off in a distance.
            let share = if matches!(
                field,
                Field::Qacc | Field::CfrcExt | Field::QfrcConstraint | Field::Sensordata
            ) {
                1e-3
            } else {
                3e-5
            };
            let tolerance = share * largest(&actual).max(0.1);
            let actual = record.share(field, actual);
            assert_all_near(&actual, expected, tolerance, &record.label(field.name()));
        }
    }
}

#[test]
fn jacobians_match_mujoco() {
    for record in records() {
        let body = record.model.body_ids().next_back().unwrap();
        let mut jacobian = vec![0.0; 6 * record.model.dof_count()];
        record.batch(CONVERGED).jacobian(body, JACOBIAN_POINT, &mut jacobian).unwrap();
        assert_all_near(&jacobian, &record.arrays["jacobian"], 1e-5, &record.label("jacobian"));
    }
}

#[test]
fn converged_steps_match_mujoco_to_a_thousandth_of_the_change() {
    for record in records() {
        let error = record.step_error(CONVERGED);
        assert!(error <= 1e-3, "{}: {error}", record.label("the steps"));
    }
}

/// A small error can move the closing of a contact to another step, so a few states are far out.
#[test]
fn default_steps_match_mujoco_to_a_percent_in_most_states() {
    let mut errors: Vec<_> = records().iter().map(|r| r.step_error(Solver::default())).collect();
    errors.sort_by(f32::total_cmp);
    assert!(errors[errors.len() / 2] <= 0.01, "{errors:?}");
    assert!(errors[errors.len() * 95 / 100] <= 0.1, "{errors:?}");
}
