//! The models, and the random play on them, that the tests and the benchmarks share.

pub mod pairs;
pub mod snapshots;

use std::path::{Path, PathBuf};

use phalanx::{Batch, Field, Model};
use rayon::{ThreadPool, ThreadPoolBuilder};

/// For how many steps random play holds each control.
pub const HOLD: usize = 5;

/// Far above what random play can cause, and far below an explosion that happens to stay finite.
pub const MOST_SPEED: f32 = 300.0;

/// The root of the repository.
pub fn root() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("..")
}

/// The model in `assets/` that has this name.
pub fn bundled(name: &str) -> Model {
    load(&root().join(format!("assets/{name}.xml")))
}

/// The model in `tests/models/` that has this name.
pub fn awkward(name: &str) -> Model {
    load(&root().join(format!("tests/models/{name}.xml")))
}

/// Every model in `assets/`.
pub fn bundled_models() -> Vec<Model> {
    models_in("assets")
}

/// Every model in `assets/` and `tests/models/`.
pub fn all_models() -> Vec<Model> {
    [bundled_models(), models_in("tests/models")].concat()
}

fn models_in(folder: &str) -> Vec<Model> {
    let entries = root().join(folder).read_dir().expect("the folder is in the repository");
    let mut paths: Vec<_> = entries.map(|entry| entry.expect("it can be listed").path()).collect();
    paths.retain(|path| path.extension().is_some_and(|extension| extension == "xml"));
    paths.sort();
    assert!(!paths.is_empty(), "{folder} has no models");
    paths.iter().map(|path| load(path)).collect()
}

fn load(path: &Path) -> Model {
    Model::from_file(path).unwrap_or_else(|error| panic!("{error}"))
}

/// A pool of so many threads.
pub fn pool(threads: usize) -> ThreadPool {
    ThreadPoolBuilder::new().num_threads(threads).build().expect("threads can be started")
}

/// Random inputs for some worlds. Each world's follow from its own seed alone, so the same world
/// can be played anywhere in any batch.
pub struct Player {
    model: Model,
    streams: Vec<fastrand::Rng>,
}

impl Player {
    /// Plays one world for each seed.
    pub fn new(model: &Model, seeds: impl IntoIterator<Item = u64>) -> Self {
        let streams = seeds.into_iter().map(fastrand::Rng::with_seed).collect();
        Self { model: model.clone(), streams }
    }

    /// Gives every world a small velocity, so that they differ even without actuators.
    pub fn nudge(&mut self, batch: &mut Batch) {
        let velocities = self.draw(&vec![[-0.3, 0.3]; self.model.dof_count()]);
        batch.set(Field::Qvel, &velocities).expect("there is a seed for each world");
    }

    /// Controls from all over their ranges, laid out as (worlds, ticks, actuators).
    pub fn controls(&mut self, ticks: usize) -> Vec<f32> {
        let actuators = self.model.actuators().iter();
        let ranges: Vec<_> = actuators.map(|a| a.control_range.unwrap_or([-1.0, 1.0])).collect();
        self.draw(&ranges.repeat(ticks))
    }

    /// Sets new controls so many times, and holds each for [`HOLD`] steps.
    pub fn play(&mut self, batch: &mut Batch, ticks: usize) {
        for _ in 0..ticks {
            batch.set(Field::Ctrl, &self.controls(1)).expect("there is a seed for each world");
            batch.step(HOLD);
        }
    }

    fn draw(&mut self, ranges: &[[f32; 2]]) -> Vec<f32> {
        let mut values = Vec::with_capacity(self.streams.len() * ranges.len());
        for stream in &mut self.streams {
            values.extend(ranges.iter().map(|[low, high]| low + (high - low) * stream.f32()));
        }
        values
    }
}

/// Plays a new batch to the middle of an episode, where robots have landed and are flailing.
pub fn mid_episode(mut batch: Batch) -> Batch {
    let mut player = Player::new(batch.model(), 0..batch.worlds() as u64);
    player.nudge(&mut batch);
    player.play(&mut batch, 50);
    batch
}
