//! Long random runs that must stay finite and must not leak. `docs/robustness.md` says how to run them.

mod heap;
mod residents;
mod robots;
mod world;

use heap::Heap;

/// The value of an environment variable, if it is set.
fn setting(name: &str, usual: u64) -> u64 {
    let parse = |text: String| text.parse().unwrap_or_else(|_| panic!("{name} is not a count"));
    std::env::var(name).map_or(usual, parse)
}

#[test]
fn a_world_endures_ten_thousand_steps_of_random_changes() {
    world::soak(&mut Heap::alone(), 1, 10_000);
}

#[test]
fn a_fountain_and_a_sheet_that_stay_do_not_grow() {
    residents::soak(&mut Heap::alone(), 4_000);
}

#[test]
#[ignore = "takes a minute"]
fn a_fountain_and_a_sheet_endure_a_million_steps() {
    residents::soak(&mut Heap::alone(), setting("SOAK_STEPS", 1_000_000));
}

#[test]
fn each_bundled_robot_endures_random_play_and_resets() {
    robots::soak(&mut Heap::alone(), 1, 100_000);
}

#[test]
#[ignore = "takes minutes"]
fn a_world_endures_a_million_steps_of_random_changes() {
    world::soak(&mut Heap::alone(), setting("SOAK_SEED", 2), setting("SOAK_STEPS", 1_000_000));
}

#[test]
#[ignore = "takes a minute"]
fn each_bundled_robot_endures_ten_million_world_steps() {
    let world_steps = setting("SOAK_WORLD_STEPS", 10_000_000);
    robots::soak(&mut Heap::alone(), setting("SOAK_SEED", 2), world_steps);
}
