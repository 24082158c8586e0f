//! One large scene. What is in it is named by a number that is never zero.

mod body;
mod collider;
mod contents;
mod drive;
mod events;
mod instance;
mod joint;
mod query;
mod rigid_body;
mod rigid_joint;
mod sensor;
mod settings;

use std::mem::MaybeUninit;

pub use body::*;
pub use collider::*;
pub use contents::*;
pub use drive::*;
pub use events::*;
pub use instance::*;
pub use joint::*;
use phalanx::World;
pub use query::*;
use rayon::ThreadPool;
pub use rigid_body::*;
pub use rigid_joint::*;
pub use sensor::*;
pub use settings::*;

use crate::boundary::{Outcome, PhalanxStatus, given, guard, pool};

/// Rigid bodies, joints, soft bodies and fluids that come and go.
pub struct PhalanxWorld {
    pub(crate) world: World,
    pool: ThreadPool,
}

pub(crate) fn scene(world: Option<&mut PhalanxWorld>) -> Outcome<&mut World> {
    Ok(&mut given(world, "world")?.world)
}

/// Makes an empty world. Zero `threads` is one for each core; no result depends on their number.
#[unsafe(no_mangle)]
pub extern "C" fn phalanx_world_new(
    settings: Option<&PhalanxWorldSettings>,
    threads: usize,
    out: Option<&mut MaybeUninit<Box<PhalanxWorld>>>,
) -> PhalanxStatus {
    guard(|| {
        let (out, world) = (given(out, "out")?, World::new(given(settings, "settings")?.0)?);
        out.write(Box::new(PhalanxWorld { world, pool: pool(threads)? }));
        Ok(())
    })
}

/// Frees a world, which may be null.
#[unsafe(no_mangle)]
pub extern "C" fn phalanx_world_free(world: Option<Box<PhalanxWorld>>) {
    drop(world);
}

/// Advances a world.
#[unsafe(no_mangle)]
pub extern "C" fn phalanx_world_step(
    world: Option<&mut PhalanxWorld>,
    steps: usize,
) -> PhalanxStatus {
    guard(|| {
        let PhalanxWorld { world, pool, .. } = given(world, "world")?;
        pool.install(|| (0..steps).for_each(|_| world.step()));
        Ok(())
    })
}
