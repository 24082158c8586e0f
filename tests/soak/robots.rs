//! Each bundled robot under random controls, with its worlds reset at random.

use fastrand::Rng;
use phalanx::{Batch, Field, Model};
use scenes::{HOLD, MOST_SPEED, Player, bundled_models};

use crate::heap::{Heap, READINGS};

/// Not a whole number of packs, so that one has idle lanes.
const WORLDS: usize = 61;

pub fn soak(heap: &mut Heap, seed: u64, world_steps: u64) {
    for model in bundled_models() {
        heap.restart();
        soak_one(heap, &model, seed, world_steps);
        heap.assert_plateau(0);
    }
}

fn soak_one(heap: &mut Heap, model: &Model, seed: u64, world_steps: u64) {
    let mut rng = Rng::with_seed(seed);
    let mut batch = Batch::new(model, WORLDS).unwrap();
    let mut player = Player::new(model, (0..WORLDS).map(|_| rng.u64(..)));
    player.nudge(&mut batch);

    let ticks = world_steps.div_ceil(READINGS * (WORLDS * HOLD) as u64);
    let (mut resets, mut fastest) = (0, 0.0_f32);
    for reading in 1..=READINGS {
        for _ in 0..ticks {
            player.play(&mut batch, 1);
            fastest = fastest.max(checked_speed(&batch));
            resets += reset_some(&mut batch, &mut rng);
        }
        assert_fields_are_finite(&batch);
        let (done, live) = (reading * ticks * (WORLDS * HOLD) as u64, heap.read());
        if reading.is_multiple_of(5) {
            let name = model.name();
            println!(
                "{name}: {done} world-steps, {resets} resets, top speed {fastest:.0}, {live} B"
            );
        }
    }
}

/// The greatest speed of any degree of freedom.
fn checked_speed(batch: &Batch) -> f32 {
    let (name, speeds) = (batch.model().name(), batch.get(Field::Qvel));
    assert_eq!(batch.diverged().next(), None, "{name}");
    assert!(speeds.iter().all(|speed| speed.abs() < MOST_SPEED), "{name}: {speeds:?}");
    speeds.into_iter().map(f32::abs).fold(0.0, f32::max)
}

fn assert_fields_are_finite(batch: &Batch) {
    for &field in Field::ALL {
        let is_finite = batch.get(field).iter().all(|value| value.is_finite());
        assert!(is_finite, "{field} of {}", batch.model().name());
    }
}

/// Resets worlds in each way that there is, and counts them. The first world's episodes last about 50
/// ticks, and the last's about 3,000.
fn reset_some(batch: &mut Batch, rng: &mut Rng) -> usize {
    let mask = Vec::from_iter((1..=WORLDS).map(|rarity| rng.usize(..50 * rarity) == 0));
    let worlds = Vec::from_iter((0..WORLDS).filter(|&world| mask[world]));
    let keyframe = batch.model().keyframe_ids().next();
    match (rng.u8(..5), keyframe) {
        _ if worlds.is_empty() => {}
        (0, Some(keyframe)) => batch.reset_to_where(&mask, keyframe).unwrap(),
        (1, _) => batch.copy_world(rng.usize(..WORLDS), &worlds).unwrap(),
        (2, _) => {
            let sources = Vec::from_iter(worlds.iter().map(|_| rng.usize(..WORLDS)));
            batch.restore(&batch.snapshot(&sources).unwrap(), &worlds).unwrap();
        }
        _ => batch.reset_where(&mask).unwrap(),
    }
    worlds.len()
}
