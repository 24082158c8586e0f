//! One engine's side of `benches/versus rigid`: `phalanx-rigid ENGINE SCENE SCALE THREADS SLEEPING`.
//!
//! It builds the scene, and then answers each line of its input with one number, so that the caller
//! can have several engines take turns.
//!
//! | Request | Answer |
//! |---|---|
//! | A count | The seconds that so many more steps took |
//! | `length` | The steps after which the scene's quality figure is quoted |
//! | `quality` | That figure as it stands, in metres |
//! | `bytes` | How much the resident memory has grown, for each body |

#[cfg(feature = "box3d")]
mod box3d;
#[cfg(feature = "jolt")]
mod jolt;
#[cfg(feature = "rapier")]
mod rapier;

use std::error::Error;
use std::time::Duration;

use phalanx_scenes::{Recipe, Scene, Simulation, Trial};

type Result<T> = std::result::Result<T, Box<dyn Error + Send + Sync>>;

fn main() -> Result<()> {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let [engine, name, scale, threads, sleeping] = &arguments[..] else {
        return Err("usage: phalanx-rigid ENGINE SCENE SCALE THREADS true|false".into());
    };
    let scene = Recipe::named(name).ok_or("no such scene")?.scene(scale.parse()?);
    let (threads, sleeping): (usize, bool) = (threads.parse()?, sleeping.parse()?);

    let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build()?;
    pool.install(|| match engine.as_str() {
        #[cfg(feature = "phalanx")]
        "phalanx" => serve(&scene, || {
            let mut settings = phalanx_scenes::SceneWorld::settings();
            settings.sleeping = sleeping;
            Ok(phalanx_scenes::SceneWorld::new(&scene, settings)?)
        }),
        #[cfg(feature = "rapier")]
        "rapier" => serve(&scene, || Ok(rapier::Rapier::new(&scene, sleeping))),
        #[cfg(feature = "box3d")]
        "box3d" => serve(&scene, || Ok(box3d::Box3d::new(&scene, threads, sleeping))),
        #[cfg(feature = "jolt")]
        "jolt" => serve(&scene, || Ok(jolt::Jolt::new(&scene, threads, sleeping))),
        _ => Err("name an engine, and build with the feature of the same name".into()),
    })
}

fn serve<S: Simulation>(scene: &Scene, build: impl FnOnce() -> Result<S>) -> Result<()> {
    let bytes_before = resident_bytes();
    let mut trial = Trial::new(scene, build()?);
    for request in std::io::stdin().lines() {
        let answer = match request?.as_str() {
            "length" => scene.steps.into(),
            "quality" => trial.quality().into(),
            "bytes" => (resident_bytes() - bytes_before) / scene.bodies.len() as f64,
            count => {
                (0..count.parse::<u32>()?).map(|_| trial.step()).sum::<Duration>().as_secs_f64()
            }
        };
        println!("{answer}");
    }
    Ok(())
}

fn resident_bytes() -> f64 {
    memory_stats::memory_stats().map_or(f64::NAN, |stats| stats.physical_mem as f64)
}
