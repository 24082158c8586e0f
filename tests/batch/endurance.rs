//! Long random play.

use phalanx::{Batch, BatchSettings, Field, Model, Rollout, Solver};
use scenes::{HOLD, MOST_SPEED, Player, all_models, bundled_models};

use crate::support::largest;

fn assert_endures(model: &Model, solver: Solver, steps: usize) {
    let (worlds, ticks) = (8, steps / HOLD);
    let settings = BatchSettings::default().solver(solver);
    let mut batch = Batch::with_settings(model, worlds, settings).unwrap();
    let mut player = Player::new(model, 0..worlds as u64);
    player.nudge(&mut batch);
    let controls = player.controls(ticks);
    let mut speeds = vec![0.0; worlds * ticks * model.dof_count()];
    let rollout = Rollout::new(ticks, &controls).hold(HOLD).record(&[Field::Qvel], &mut speeds);
    batch.rollout(rollout).unwrap();

    let what = format!("{} with {solver:?}", model.name());
    assert_eq!(batch.diverged().count(), 0, "{what}");
    assert!(largest(&speeds) < MOST_SPEED, "{what} reaches {}", largest(&speeds));
    for quaternion in batch.get(Field::Xquat).chunks(4) {
        let square: f32 = quaternion.iter().map(|value| value * value).sum();
        assert!((square - 1.0).abs() < 1e-5, "{what} has {quaternion:?}");
    }
}

#[test]
fn each_bundled_model_stays_finite_for_a_hundred_thousand_random_steps() {
    for model in bundled_models() {
        assert_endures(&model, Solver::default(), 100_000);
    }
}

#[test]
fn every_model_stays_finite_for_five_thousand_random_steps() {
    for model in all_models() {
        assert_endures(&model, Solver::default(), 5_000);
    }
}

#[test]
fn a_solve_that_is_cut_short_does_not_explode() {
    for model in all_models() {
        for iterations in 1..=8 {
            assert_endures(&model, Solver::exhaustive(iterations), 500);
        }
    }
}
