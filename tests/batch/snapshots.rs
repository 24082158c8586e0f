//! Saving, restoring and copying worlds.

use phalanx::{Batch, BatchError, Field, SnapshotError};
use scenes::{all_models, awkward, mid_episode};

use crate::support::*;

fn heavier(mut batch: Batch) -> Batch {
    let masses = batch
        .get(Field::BodyMass)
        .into_iter()
        .zip(0_u8..)
        .map(|(mass, at)| mass * (1.0 + f32::from(at % 7) / 10.0));
    batch.set(Field::BodyMass, &Vec::from_iter(masses)).unwrap();
    batch
}

#[test]
fn restored_worlds_go_on_bit_for_bit_in_other_lanes_of_another_batch() {
    for model in all_models() {
        let mut batch = mid_episode(heavier(Batch::new(&model, 10).unwrap()));
        let saved = batch.snapshot(&[9, 2]).unwrap();
        let mut other = mid_episode(Batch::new(&model, 3).unwrap());
        let mut bystander = mid_episode(Batch::new(&model, 2).unwrap());
        other.restore(&saved, &[2, 0]).unwrap();

        [&mut batch, &mut other, &mut bystander].into_iter().for_each(|batch| batch.step(30));
        let (worlds, bystanders) = (snapshot(&batch), snapshot(&bystander));
        let expected = [&worlds[2], &bystanders[1], &worlds[9]].map(Vec::clone);
        assert_same_worlds(&snapshot(&other), &expected, model.name());
    }
}

#[test]
fn a_restore_takes_back_parameters_that_were_set_since() {
    let mut batch = mid_episode(Batch::new(&awkward("sensors"), 2).unwrap());
    let (saved, before) = (batch.snapshot(&[0, 1]).unwrap(), snapshot(&batch));
    batch = mid_episode(heavier(batch));
    batch.restore(&saved, &[0, 1]).unwrap();
    assert_same_worlds(&snapshot(&batch), &before, "restored");
}

#[test]
fn copies_of_a_world_stay_equal_to_it() {
    let mut batch = mid_episode(heavier(Batch::new(&awkward("tendons"), 11).unwrap()));
    batch.copy_world(3, &[0, 8, 10]).unwrap();
    batch.step(50);
    let worlds = snapshot(&batch);
    for (index, world) in worlds.iter().enumerate() {
        assert_eq!(*world == worlds[3], [0, 3, 8, 10].contains(&index), "world {index}");
    }
}

#[test]
fn a_snapshot_that_does_not_fit_is_refused() {
    let [mut batch, other] =
        ["tendons", "sensors"].map(|name| Batch::new(&awkward(name), 3).unwrap());
    let saved = batch.snapshot(&[0, 1]).unwrap();
    assert_eq!(batch.snapshot(&[3]).unwrap_err(), BatchError::UnknownWorld(3));
    assert_eq!(batch.restore(&saved, &[0, 3]), Err(BatchError::UnknownWorld(3)));
    assert!(matches!(batch.restore(&saved, &[0]), Err(BatchError::SnapshotSize { listed: 1, .. })));
    assert_eq!(batch.restore(&other.snapshot(&[0]).unwrap(), &[0]), Err(BatchError::OtherModel));
}

#[test]
fn a_snapshot_survives_as_bytes_and_any_damage_is_noticed() {
    let batch = mid_episode(heavier(Batch::new(&awkward("sensors"), 2).unwrap()));
    let bytes = batch.snapshot(&[0, 1]).unwrap().to_bytes();
    let mut other = Batch::new(&awkward("sensors"), 2).unwrap();
    other.restore(&other.read_snapshot(&bytes).unwrap(), &[0, 1]).unwrap();
    assert_same_worlds(&snapshot(&mid_episode(other)), &snapshot(&mid_episode(batch)), "restored");

    let batch = Batch::new(&awkward("sensors"), 1).unwrap();
    for place in 0..bytes.len() {
        let mut altered = bytes.clone();
        altered[place] ^= 1;
        for bad in [&altered[..], &bytes[..place]] {
            assert!(batch.read_snapshot(bad).is_err(), "at {place}");
        }
    }
    let stranger = Batch::new(&awkward("tendons"), 1).unwrap();
    assert!(matches!(stranger.read_snapshot(&bytes), Err(SnapshotError::OtherModel { .. })));
}
