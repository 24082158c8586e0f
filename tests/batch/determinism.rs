//! The determinism contract: a world's bits follow from its own inputs and from nothing else.

use phalanx::{Backend, Batch, BatchSettings, Field, Integrator, Model, Rollout, Solver};
use scenes::{HOLD, Player, all_models, awkward, mid_episode, pool};

use crate::support::{assert_same_bits, assert_same_worlds, doom, row_length, snapshot};

/// Long enough for every model to land and to hit its limits.
const TICKS: usize = 50;

/// A batch with a nudged world for each seed, and its player.
fn start(model: &Model, settings: BatchSettings, seeds: &[u64]) -> (Batch, Player) {
    let mut batch = Batch::with_settings(model, seeds.len(), settings).unwrap();
    let mut player = Player::new(model, seeds.iter().copied());
    player.nudge(&mut batch);
    (batch, player)
}

fn episode_with(model: &Model, settings: BatchSettings, seeds: &[u64]) -> Vec<Vec<f32>> {
    let (mut batch, mut player) = start(model, settings, seeds);
    player.play(&mut batch, TICKS);
    assert_eq!(batch.diverged().count(), 0, "{}: NaN would equal NaN", model.name());
    snapshot(&batch)
}

fn episode(model: &Model, seeds: &[u64]) -> Vec<Vec<f32>> {
    episode_with(model, BatchSettings::default(), seeds)
}

fn seeds(worlds: u64) -> Vec<u64> {
    (0..worlds).collect()
}

#[test]
fn any_number_of_threads_gives_the_same_bits() {
    let (one, others) = (pool(1), [pool(2), pool(5)]);
    for model in all_models() {
        let expected = one.install(|| episode(&model, &seeds(43)));
        for pool in &others {
            let what = format!("{} on {} threads", model.name(), pool.current_num_threads());
            assert_same_worlds(&pool.install(|| episode(&model, &seeds(43))), &expected, &what);
        }
    }
}

#[test]
fn every_back_end_gives_the_same_bits() {
    let default = BatchSettings::default();
    let variants = [
        default.integrator(Integrator::Euler),
        default.integrator(Integrator::Rk4),
        default.solver(Solver::exhaustive(30)),
        default.solver(Solver::new(1, 0.01)),
    ];
    for model in all_models() {
        for settings in variants {
            let on = |backend| episode_with(&model, settings.backend(backend), &seeds(9));
            let expected = on(Backend::Scalar);
            for backend in Backend::available().filter(|&backend| backend != Backend::Scalar) {
                let what = format!("{} on {backend:?} with {settings:?}", model.name());
                assert_same_worlds(&on(backend), &expected, &what);
            }
        }
    }
}

/// On one thread, the fastest back end may take five packs as two pairs and one by itself.
#[test]
fn packs_that_are_stepped_in_pairs_give_the_same_bits() {
    const WORLDS: usize = 37;
    const FIELDS: &[Field] =
        &[Field::Qpos, Field::Xpos, Field::Qacc, Field::Sensordata, Field::CfrcExt];

    for model in all_models() {
        let on = |backend| {
            let (mut batch, mut player) =
                start(&model, BatchSettings::default().backend(backend), &seeds(WORLDS as u64));
            let gravities = (0..WORLDS).flat_map(|world| [0.0, 0.01 * world as f32, -9.0]);
            batch.set(Field::Gravity, &Vec::from_iter(gravities)).unwrap();
            player.play(&mut batch, TICKS / 2);
            doom(&mut batch, &Vec::from_iter((0..WORLDS).map(|world| world == 11)));
            let controls = Vec::from_iter(
                (0..WORLDS * 2 * Field::Ctrl.len(&model)).map(|at| 0.1 * (at % 7) as f32),
            );
            let mut records = vec![vec![0.0; WORLDS * 2 * row_length(&batch, FIELDS)]; 2];
            for (lags, out) in [false, true].into_iter().zip(&mut records) {
                let rollout = Rollout::new(2, &controls).hold(HOLD).record(FIELDS, out);
                batch.rollout(if lags { rollout.lagging() } else { rollout }).unwrap();
            }
            [snapshot(&batch), records].concat()
        };
        let [paired, single] = pool(1).install(|| [Backend::fastest(), Backend::Portable].map(on));
        assert_same_worlds(&paired, &single, model.name());
    }
}

#[test]
fn a_world_alone_matches_itself_in_every_lane() {
    for model in all_models() {
        let alone = episode(&model, &[1000]);
        // Every ninth world is the same one, so each pack has it in another lane.
        let seeds: Vec<_> = (0..64).map(|i| if i % 9 == 0 { 1000 } else { i }).collect();
        for (lane, world) in episode(&model, &seeds).iter().step_by(9).enumerate() {
            assert_same_bits(world, &alone[0], &format!("{} in lane {lane}", model.name()));
        }
    }
}

#[test]
fn the_size_of_the_batch_does_not_matter() {
    for model in all_models() {
        let expected = episode(&model, &seeds(24));
        for worlds in [1, 2, 7, 8, 9, 17] {
            let what = format!("{} in a batch of {worlds}", model.name());
            let actual = episode(&model, &seeds(worlds));
            assert_same_worlds(&actual, &expected[..actual.len()], &what);
        }
    }
}

#[test]
fn diverged_neighbours_change_nothing() {
    let doomed = [true, false, false, true, true, false, true, false, false, true];
    for model in all_models() {
        let expected = episode(&model, &seeds(10));
        let (mut batch, mut player) = start(&model, BatchSettings::default(), &seeds(10));
        player.play(&mut batch, TICKS / 2);
        doom(&mut batch, &doomed);
        player.play(&mut batch, TICKS - TICKS / 2);

        assert_eq!(batch.diverged().collect::<Vec<_>>(), [0, 3, 4, 6, 9], "{}", model.name());
        for (world, actual) in snapshot(&batch).iter().enumerate().filter(|(i, _)| !doomed[*i]) {
            assert_same_bits(actual, &expected[world], model.name());
        }
    }
}

#[test]
fn one_call_of_many_steps_matches_many_calls_of_one() {
    for model in all_models() {
        let [mut at_once, mut singly] =
            [(); 2].map(|()| mid_episode(Batch::new(&model, 11).unwrap()));
        at_once.step(40);
        for _ in 0..40 {
            singly.step(1);
            singly.step(0);
        }
        assert_same_worlds(&snapshot(&singly), &snapshot(&at_once), model.name());
        assert_eq!(singly.state_hash(), at_once.state_hash());
    }
}

#[test]
fn a_rollout_matches_setting_stepping_and_reading() {
    let fields = [Field::Qacc, Field::Qpos, Field::Ctrl, Field::Cvel];
    let doomed: Vec<_> = (0..19).map(|world| world == 4).collect();
    for model in all_models() {
        let begin = || {
            let (mut batch, player) = start(&model, BatchSettings::default(), &seeds(19));
            doom(&mut batch, &doomed);
            (batch, player)
        };
        let (mut rolled, mut player) = begin();
        let width = row_length(&rolled, &fields);
        let mut record = vec![0.0; 19 * TICKS * width];
        let controls = player.controls(TICKS);
        let rollout = Rollout::new(TICKS, &controls).hold(HOLD);
        rolled.rollout(rollout.record(&fields, &mut record)).unwrap();
        let (mut unrecorded, _) = begin();
        unrecorded.rollout(Rollout::new(TICKS, &controls).hold(HOLD)).unwrap();

        let (mut stepped, mut player) = begin();
        let mut rows = vec![0.0; 19 * width];
        for tick in 0..TICKS {
            player.play(&mut stepped, 1);
            stepped.read(&fields, &mut rows).unwrap();
            for (row, history) in rows.chunks(width).zip(record.chunks(TICKS * width)) {
                assert_same_bits(&history[tick * width..][..width], row, model.name());
            }
        }
        for batch in [rolled, unrecorded] {
            assert_same_worlds(&snapshot(&batch), &snapshot(&stepped), model.name());
            assert_eq!(batch.state_hash(), stepped.state_hash());
        }
    }
}

#[test]
fn reading_does_not_disturb_later_steps() {
    for model in all_models() {
        let (mut batch, mut player) = start(&model, BatchSettings::default(), &seeds(11));
        let mut jacobians = vec![0.0; 11 * 6 * model.dof_count()];
        let body = model.body_ids().next_back().unwrap();
        for _ in 0..TICKS {
            snapshot(&batch);
            batch.jacobian(body, phalanx::glam::Vec3::X, &mut jacobians).unwrap();
            player.play(&mut batch, 1);
        }
        assert_same_worlds(&snapshot(&batch), &episode(&model, &seeds(11)), model.name());
    }
}

#[test]
fn a_field_reads_the_same_alone_as_beside_others() {
    for model in all_models() {
        let batch = mid_episode(Batch::new(&model, 11).unwrap());
        let together = snapshot(&batch);
        let mut end = row_length(&batch, Field::ALL);
        // A field that skipped a stage it needs would see what the last pack left in scratch.
        for &field in Field::ALL.iter().rev() {
            let columns = end - field.len(&model)..end;
            let expected: Vec<_> = together.iter().map(|row| &row[columns.clone()]).collect();
            let what = format!("{field} of {}", model.name());
            assert_same_bits(&pool(1).install(|| batch.get(field)), &expected.concat(), &what);
            end = columns.start;
        }
    }
}

#[test]
fn the_hash_sees_one_bit_of_one_world() {
    let mut batch = mid_episode(Batch::new(&awkward("servos"), 11).unwrap());
    for field in [Field::Qpos, Field::Qvel] {
        let (before, mut values) = (batch.state_hash(), batch.get(field));
        let last = values.last_mut().unwrap();
        *last = last.next_up();
        batch.set(field, &values).unwrap();
        assert_ne!(batch.state_hash(), before, "{field}");
    }
}

#[test]
fn a_lagging_record_has_the_new_state_and_what_followed_from_the_one_before() {
    for model in all_models() {
        let settings = BatchSettings::default().integrator(Integrator::Euler);
        let [mut rolled, mut stepped] =
            [(); 2].map(|()| mid_episode(Batch::with_settings(&model, 9, settings).unwrap()));
        let (controls, mut record) =
            (rolled.get(Field::Ctrl), vec![0.0; 9 * row_length(&rolled, Field::ALL)]);
        rolled
            .rollout(Rollout::new(1, &controls).hold(3).record(Field::ALL, &mut record).lagging())
            .unwrap();

        stepped.step(2);
        let before = snapshot(&stepped);
        stepped.step(1);
        let state = row_length(
            &rolled,
            &Field::ALL[..Field::ALL.partition_point(|field| field.is_settable())],
        );
        let expected = snapshot(&stepped)
            .into_iter()
            .zip(before)
            .map(|(new, old)| [&new[..state], &old[state..]].concat());
        assert_same_bits(&record, &Vec::from_iter(expected).concat(), model.name());
    }
}

#[test]
fn a_masked_read_writes_only_its_own_rows() {
    let batch = mid_episode(Batch::new(&awkward("sensors"), 20).unwrap());
    let (mask, width) =
        (Vec::from_iter((0..20).map(|world| world % 17 == 1)), row_length(&batch, Field::ALL));
    let mut rows = vec![7.0; 20 * width];
    batch.read_where(&mask, Field::ALL, &mut rows).unwrap();
    let expected = snapshot(&batch)
        .into_iter()
        .zip(mask)
        .map(|(row, is_read)| if is_read { row } else { vec![7.0; width] });
    assert_same_bits(&rows, &Vec::from_iter(expected).concat(), "the rows");
}
