//! Setting, resetting and masking the state, and worlds that diverge.

use phalanx::{Batch, Field, Model};
use scenes::{Player, all_models, awkward, bundled, mid_episode};

use crate::support::{
    assert_all_near, assert_same_bits, assert_same_worlds, doom, run_for, snapshot, world,
};

const WORLDS: usize = 11;
const MASK: [bool; WORLDS] =
    [false, true, true, false, false, false, false, true, true, false, true];

fn played(model: &Model) -> Batch {
    mid_episode(Batch::new(model, WORLDS).unwrap())
}

/// Checks that the masked worlds are those of `chosen`, and the rest those of `others`.
#[track_caller]
fn assert_blend(batch: &Batch, chosen: &Batch, others: &Batch) {
    let (chosen, others) = (snapshot(chosen), snapshot(others));
    let pick = |world: usize| if MASK[world] { &chosen } else { &others }[world].clone();
    let expected: Vec<_> = (0..WORLDS).map(pick).collect();
    assert_same_worlds(&snapshot(batch), &expected, batch.model().name());
}

#[test]
fn a_new_batch_is_at_rest_in_the_reference_pose() {
    for model in all_models() {
        let batch = Batch::new(&model, WORLDS).unwrap();
        assert_eq!(batch.get(Field::Qpos), model.reference_positions().repeat(WORLDS));
        assert_eq!(batch.get(Field::Qvel), vec![0.0; WORLDS * model.dof_count()]);
        assert_eq!(batch.get(Field::Ctrl), vec![0.0; WORLDS * model.actuators().len()]);
        assert_eq!(batch.diverged().count(), 0);
    }
}

#[test]
fn what_is_set_reads_back_unchanged() {
    let mut batch = Batch::new(&bundled("quadruped"), WORLDS).unwrap();
    for field in [Field::Qpos, Field::Qvel, Field::Ctrl] {
        let count = WORLDS * field.len(batch.model());
        let values: Vec<_> = (0..count).map(|index| index as f32 - 7.5).collect();
        batch.set(field, &values).unwrap();
        assert_same_bits(&batch.get(field), &values, field.name());
    }
}

#[test]
fn a_masked_set_neither_writes_nor_checks_the_other_rows() {
    let mut batch = played(&bundled("quadruped"));
    for field in [Field::Qpos, Field::Qvel, Field::Ctrl] {
        let each = field.len(batch.model());
        let mut expected = batch.get(field);
        let mut values = vec![f32::NAN; expected.len()];
        for index in (0..values.len()).filter(|index| MASK[index / each]) {
            (values[index], expected[index]) = (index as f32, index as f32);
        }
        batch.set_where(&MASK, field, &values).unwrap();
        assert_same_bits(&batch.get(field), &expected, field.name());
    }
}

#[test]
fn a_reset_batch_replays_like_a_new_one() {
    for model in all_models() {
        let mut batch = played(&model);
        batch.reset();
        assert_same_worlds(
            &snapshot(&mid_episode(batch)),
            &snapshot(&played(&model)),
            model.name(),
        );
    }
}

/// Resets the masked worlds of a played batch, and compares them with new ones from then on.
fn assert_masked_reset_is_fresh(mut batch: Batch) {
    let model = batch.model().clone();
    let (mut fresh, mut untouched) = (Batch::new(&model, WORLDS).unwrap(), played(&model));
    batch.reset_where(&MASK).unwrap();
    assert_eq!(batch.diverged().count(), 0, "{}", model.name());
    assert_blend(&batch, &fresh, &untouched);
    for batch in [&mut batch, &mut fresh, &mut untouched] {
        Player::new(&model, 100..100 + WORLDS as u64).play(batch, 20);
    }
    assert_blend(&batch, &fresh, &untouched);
}

#[test]
fn a_masked_reset_leaves_derived_fields_fresh_and_other_worlds_untouched() {
    for model in all_models() {
        assert_masked_reset_is_fresh(played(&model));
    }
}

#[test]
fn a_diverged_world_is_bit_equal_to_a_new_one_after_a_reset() {
    for model in all_models() {
        let mut batch = Batch::new(&model, WORLDS).unwrap();
        let mut player = Player::new(&model, 0..WORLDS as u64);
        player.nudge(&mut batch);
        player.play(&mut batch, 40);
        doom(&mut batch, &MASK);
        player.play(&mut batch, 10);
        assert_eq!(batch.diverged().collect::<Vec<_>>(), [1, 2, 7, 8, 10], "{}", model.name());
        assert_masked_reset_is_fresh(batch);
    }
}

#[test]
fn a_reset_forgets_the_contact_forces() {
    // A contact and a limit are active from the start, so the first solve would see them.
    let bodies = r#"<geom type="plane" size="1 1 1"/>
        <body pos="0 0 0.099"><freejoint/><geom type="box" size="0.3 0.2 0.1"/></body>
        <body pos="2 0 1"><joint axis="0 1 0" range="0.01 1"/>
            <geom pos="-1 0 0" size="0.1" contype="0" conaffinity="0"/></body>"#;
    let (mut used, fresh) = (world("", bodies), world("", bodies));
    run_for(&mut used, 0.5);
    used.reset();
    assert_same_worlds(&snapshot(&used), &snapshot(&fresh), "after the reset");
}

#[test]
fn a_diverged_world_reads_nan_until_both_positions_and_velocities_are_set() {
    let model = awkward("stiff_sled");
    let (mut batch, mut fresh) = (played(&model), Batch::new(&model, WORLDS).unwrap());
    doom(&mut batch, &MASK);
    batch.step(3);
    for field in [Field::Qpos, Field::Qvel] {
        assert_eq!(batch.diverged().collect::<Vec<_>>(), [1, 2, 7, 8, 10]);
        for (row, is_doomed) in batch.get(field).chunks(field.len(&model)).zip(MASK) {
            assert!(row.iter().all(|value| value.is_nan() == is_doomed), "{row:?}");
        }
        batch.set_where(&MASK, field, &fresh.get(field)).unwrap();
    }
    assert_eq!(batch.diverged().count(), 0);

    for batch in [&mut batch, &mut fresh] {
        Player::new(&model, 0..WORLDS as u64).play(batch, 20);
    }
    assert_same_bits(&snapshot(&batch)[7], &snapshot(&fresh)[7], "the revived world");
}

#[test]
fn a_quaternion_of_any_length_is_taken_as_its_rotation() {
    let mut batch = world("", r#"<body><joint type="ball"/><geom size="0.1"/></body>"#);
    let cases = [
        ([0.0, 3.0, 0.0, 4.0], [0.0, 0.6, 0.0, 0.8]),
        ([3e-6, 0.0, 4e-6, 0.0], [0.6, 0.0, 0.8, 0.0]),
        ([0.0; 4], [1.0, 0.0, 0.0, 0.0]),
    ];
    for (given, unit) in cases {
        batch.set(Field::Qpos, &given).unwrap();
        assert_all_near(&batch.get(Field::Xquat)[4..], &unit, 1e-6, "xquat");
        batch.step(1);
        assert_all_near(&batch.get(Field::Qpos), &unit, 1e-6, "qpos");
    }
}

#[test]
fn several_threads_can_read_one_batch_at_once() {
    let batch = mid_episode(Batch::new(&bundled("humanoid"), 40).unwrap());
    let expected = snapshot(&batch);
    std::thread::scope(|scope| {
        for _ in 0..4 {
            scope.spawn(|| assert_same_worlds(&snapshot(&batch), &expected, "a reader"));
        }
    });
}
