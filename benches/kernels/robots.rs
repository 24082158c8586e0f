//! The robots of both benchmarks. They come from the tests, on which a package's library cannot depend.

use phalanx::bench::Probe;
use phalanx::{Backend, Batch, BatchSettings};

/// So many of a bundled robot, in the middle of an episode of random controls. The state is the same
/// on every back end, and it steps on this thread alone.
pub fn batch(name: &str, backend: Backend, worlds: usize) -> Batch {
    phalanx_benches::stay_on_this_thread();
    let batch = Batch::with_settings(
        &scenes::bundled(name),
        worlds,
        BatchSettings::default().backend(backend),
    );
    scenes::mid_episode(batch.expect("the back end is available"))
}

pub fn robot(name: &str, backend: Backend) -> Probe {
    Probe::new(&batch(name, backend, Probe::WORLDS))
}
