//! The work that `time.rs` times and `count.rs` counts.

mod pairs;

pub use pairs::{PairKernel, Pairs};
use phalanx::{Backend, World};
use phalanx_scenes::{Recipe, SceneWorld};

/// A tenth of a built-in scene, half a second after its start. It steps on this thread alone.
pub fn scene(name: &str, backend: Backend) -> World {
    // Only the first call can succeed, and the rest need not.
    rayon::ThreadPoolBuilder::new().num_threads(1).use_current_thread().build_global().ok();
    let mut settings = SceneWorld::settings();
    settings.backend = Some(backend);
    let scene = Recipe::named(name).expect("the scene is built in").scene(0.1);
    let mut world = SceneWorld::new(&scene, settings).expect("the back end is available").world;
    (0..30).for_each(|_| world.step());
    world
}
