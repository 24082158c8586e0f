//! Damage under a right checksum gives an error, or something that works.
//!
//! `PHALANX_MUTATIONS` sets how many of each file are tried, for a longer search.

use std::panic::catch_unwind;

use scenes::snapshots::{HEADER, exercise, reseal};

use crate::kept::kept;

const NUMBERS: [f32; 9] =
    [0.0, -1.0, 1e-30, 1e10, -1e19, f32::MAX, f32::INFINITY, f32::NEG_INFINITY, f32::NAN];

fn mutate(bytes: &mut Vec<u8>, random: &mut fastrand::Rng) {
    // Most of a file is floats, so indices, counts and flags are sought out: they are small bytes.
    let is_small =
        |at: &usize| (1..24).contains(&bytes[*at]) || bytes[*at] == 0 && bytes[at - 1] < 24;
    let is_float = |at: &usize| (0x38..0x48).contains(&(bytes[at + 3] & 0x7f));
    let (kind, value) = (random.u8(..10), random.u8(..));
    let mut places = std::iter::repeat_with(|| random.usize(HEADER..bytes.len() - 12));
    let place =
        places.find(|at| if kind < 5 { is_small(at) } else { kind > 7 || is_float(at) }).unwrap();
    match kind {
        0 | 1 => bytes[place] = value % 24,
        2 | 3 => bytes[place] = bytes[place].wrapping_add([1, u8::MAX][usize::from(value % 2)]),
        4 => drop(bytes.splice(place..=place, [0xff, 0xff, 0xff, 0xff, 0x0f])),
        5..=7 => {
            let number = NUMBERS[usize::from(value) % NUMBERS.len()];
            bytes[place..place + 4].copy_from_slice(&number.to_le_bytes());
        }
        8 => bytes[place] ^= 1 << (value % 8),
        _ => drop(bytes.remove(place)),
    }
}

fn search(name: &str) {
    let count = std::env::var("PHALANX_MUTATIONS").map_or(300, |count| count.parse().unwrap());
    let (original, mut accepted, mut failed) = (kept(name), 0, Vec::new());
    for seed in 0..count {
        let (mut bytes, mut random) = (original.clone(), fastrand::Rng::with_seed(seed));
        (0..random.u8(1..3)).for_each(|_| mutate(&mut bytes, &mut random));
        reseal(&mut bytes);
        match catch_unwind(|| exercise(&bytes)) {
            Ok(outcome) => accepted += u64::from(outcome.is_ok()),
            Err(_) => failed.push(seed),
        }
    }
    assert_eq!(failed, [0; 0], "these seeds panic");
    assert!((count / 20..count).contains(&accepted), "{accepted} of {count} were accepted");
}

#[test]
fn no_mutation_of_a_world_panics() {
    search("world-1");
    search("joints-1");
}

#[test]
fn no_mutation_of_a_batch_panics() {
    search("batch-1");
}

#[test]
fn no_mutation_of_a_ragdoll_panics() {
    search("ragdoll-1");
}
