//! Each way in which bytes can be wrong has its own error.

use phalanx::animation::Ragdoll;
use phalanx::{Batch, Field, Model, SnapshotError, World};
use scenes::snapshots::{CRANE, HEADER, crane, exercise, read_world, reseal};

use crate::kept::{busy_batch, kept};
use crate::yard::Yard;

fn read(name: &str, bytes: &[u8], batch: &Batch) -> SnapshotError {
    match name {
        "world-1" => read_world(bytes).unwrap_err(),
        "batch-1" => batch.read_snapshot(bytes).unwrap_err(),
        _ => Ragdoll::from_bytes(bytes).unwrap_err(),
    }
}

/// Calls `check` with each kept file, and with what gives its reader's refusal.
fn for_each_format(check: impl Fn(Vec<u8>, &dyn Fn(&[u8]) -> SnapshotError)) {
    let batch = Batch::new(&crane(), 1).unwrap();
    for name in ["world-1", "batch-1", "ragdoll-1"] {
        check(kept(name), &|bytes| read(name, bytes, &batch));
    }
}

#[test]
fn a_file_that_is_cut_anywhere_is_truncated() {
    for_each_format(|bytes, refusal| {
        for length in
            (0..bytes.len()).filter(|&at| at < 40 || at % 37 == 0 || at + 10 > bytes.len())
        {
            assert_eq!(refusal(&bytes[..length]), SnapshotError::Truncated);
        }
    });
}

#[test]
fn a_changed_bit_or_an_added_byte_is_an_alteration() {
    for_each_format(|bytes, refusal| {
        for place in (HEADER..bytes.len()).rev().step_by(29) {
            let mut altered = bytes.clone();
            altered[place] ^= 1 << (place % 8);
            assert_eq!(refusal(&altered), SnapshotError::Altered);
        }
        assert_eq!(refusal(&[&bytes[..], &[0]].concat()), SnapshotError::Altered);
    });
}

#[test]
fn a_later_version_is_newer() {
    for_each_format(|mut bytes, refusal| {
        bytes[8] = 200;
        reseal(&mut bytes);
        assert!(matches!(refusal(&bytes), SnapshotError::Newer { found: 200, .. }));
    });
}

#[test]
fn other_bytes_are_of_another_format() {
    for_each_format(|_, refusal| {
        assert!(matches!(refusal(CRANE.as_bytes()), SnapshotError::OtherFormat(_)))
    });
    let refusal = read_world(&kept("batch-1")).unwrap_err();
    assert_eq!(refusal.to_string(), "the bytes are not a snapshot of a world");
}

#[test]
fn another_model_is_refused_with_what_differs() {
    for (old, new, difference) in [
        ("model=\"crane\"", "model=\"derrick\"", "no model of that name was given"),
        ("name=\"mast\"", "name=\"jib\"", "its elements or their names differ"),
        ("mass=\"0.5\"", "mass=\"0.501\"", "its masses differ"),
        ("size=\"0.04\"", "size=\"0.05\"", "its geoms' sizes differ"),
        ("kp=\"30\"", "kp=\"31\"", "its actuators' gains differ"),
    ] {
        let other = Model::from_xml(&CRANE.replace(old, new)).unwrap();
        let of_batch = Batch::new(&other, 1).unwrap().read_snapshot(&kept("batch-1")).unwrap_err();
        assert_eq!(
            of_batch.to_string(),
            format!("the snapshot is of another model, \"crane\": {difference}")
        );
        assert_eq!(
            World::read_snapshot(&kept("world-1"), std::slice::from_ref(&other)).unwrap_err(),
            of_batch
        );
        assert_eq!(
            World::read_snapshot(&kept("world-1"), &[other, crane()]).unwrap().models(),
            [crane()]
        );
    }
}

#[test]
fn a_model_that_differs_by_round_off_or_in_looks_is_the_same() {
    let text = CRANE.replace("mass=\"0.5\"", "mass=\"0.500001\" rgba=\"1 0 0 1\"");
    let model = Model::from_xml(&text).unwrap();
    Batch::new(&model, 1).unwrap().read_snapshot(&kept("batch-1")).unwrap();
    World::read_snapshot(&kept("world-1"), &[model]).unwrap();
}

/// Replaces the last place where a number stands, and makes the checksum right.
fn forged(mut bytes: Vec<u8>, old: f32, new: f32) -> Vec<u8> {
    let place = bytes.windows(4).rposition(|found| found == old.to_le_bytes()).unwrap();
    bytes[place..place + 4].copy_from_slice(&new.to_le_bytes());
    reseal(&mut bytes);
    bytes
}

#[test]
fn a_parameter_that_could_not_be_set_is_not_valid() {
    for mass in [-1.0, 0.0, f32::NAN, f32::INFINITY] {
        let refusal = exercise(&forged(kept("batch-1"), 0.75, mass)).unwrap_err().to_string();
        assert!(
            refusal.starts_with("the snapshot is not valid: body_mass of world 1"),
            "{refusal}"
        );
    }
}

#[test]
fn a_refused_snapshot_leaves_the_world_as_it_was() {
    let bad = World::read_snapshot(&forged(kept("world-1"), 40.0, -40.0), &[crane()]).unwrap();
    let mut world = Yard::after(1).world;
    let before = world.snapshot().to_bytes();
    assert!(world.restore(&bad).unwrap_err().to_string().contains("gas_constant must be positive"));
    assert!(world.snapshot().to_bytes() == before);
}

#[test]
fn a_batch_with_a_diverged_world_is_not_refused() {
    let mut batch = busy_batch();
    let mut velocities = batch.get(Field::Qvel);
    velocities[0] = 1e30;
    batch.set(Field::Qvel, &velocities).unwrap();
    batch.step(3);
    let mut other = Batch::new(&crane(), 2).unwrap();
    let bytes = batch.snapshot(&[0, 1]).unwrap().to_bytes();
    other.restore(&other.read_snapshot(&bytes).unwrap(), &[0, 1]).unwrap();
    batch.step(5);
    other.step(5);
    assert_eq!(
        (Vec::from_iter(other.diverged()), other.state_hash()),
        (vec![0], batch.state_hash())
    );
}
