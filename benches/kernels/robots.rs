//! The robots of both benchmarks. They come from the tests, on which a package's library cannot depend.

use phalanx::bench::Probe;
use phalanx::{Backend, Batch, BatchSettings};

/// Eight of a bundled robot, in the middle of an episode of random controls. The state is the same
/// on every back end.
pub fn robot(name: &str, backend: Backend) -> Probe {
    let settings = BatchSettings::default().backend(backend);
    let batch = Batch::with_settings(&scenes::bundled(name), Probe::WORLDS, settings);
    Probe::new(&scenes::mid_episode(batch.expect("the back end is available")))
}
