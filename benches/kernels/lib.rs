//! The work that `time.rs` times and `count.rs` counts.

mod animation;
mod pairs;
mod rig;

pub use animation::{AnimationKernel, Troupe};
pub use pairs::{PairKernel, Pairs};
use phalanx::bench::Pass;
use phalanx::{Backend, World};
use phalanx_scenes::{Recipe, SceneWorld};

/// Each pass of particles, with a scene that is mostly that work.
pub const PASSES: [(Pass, &str); 8] = [
    (Pass::Sort, "dam_break"),
    (Pass::Density, "dam_break"),
    (Pass::Forces, "dam_break"),
    (Pass::Integration, "dam_break"),
    (Pass::Motion, "cloth_drape"),
    (Pass::Constraints, "cloth_drape"),
    (Pass::Constraints, "soft_cubes"),
    (Pass::Crowd, "flood"),
];

/// A tenth of a built-in scene, half a second after its start. It steps on this thread alone.
pub fn scene(name: &str, backend: Backend) -> World {
    scaled(name, 0.1, backend)
}

/// The same at any scale.
pub fn scaled(name: &str, scale: f32, backend: Backend) -> World {
    stay_on_this_thread();
    let mut settings = SceneWorld::settings();
    settings.backend = Some(backend);
    let scene = Recipe::named(name).expect("the scene is built in").scene(scale);
    let mut world = SceneWorld::new(&scene, settings).expect("the back end is available").world;
    (0..30).for_each(|_| world.step());
    world
}

/// A [`scene`] in which any one [`Pass`] can be run over and over.
pub fn primed(name: &str, backend: Backend) -> World {
    let mut world = scene(name, backend);
    [Pass::Sort, Pass::Density, Pass::Forces].into_iter().for_each(|pass| pass.run(&mut world));
    world
}

/// Makes this thread rayon's only one.
pub fn stay_on_this_thread() {
    // Only the first call can succeed, and the rest need not.
    rayon::ThreadPoolBuilder::new().num_threads(1).use_current_thread().build_global().ok();
}
