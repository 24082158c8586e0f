//! One engine's side of `benches/versus`: `phalanx-engines ENGINE SCENE SCALE THREADS SLEEPING`.
//!
//! It builds the scene, and then answers each line of its input with a line of JSON, so that the
//! caller can have several engines take turns.
//!
//! | Request | Answer |
//! |---|---|
//! | A count | The seconds that so many more steps took |
//! | `length` | The steps after which the scene's quality figure is quoted |
//! | `quality` | That figure as it stands, in metres or as a ratio |
//! | `escaped` | How many of the fluid's particles are outside its tank |
//! | `unmeasured` | Zero. Later steps are left out of the quality figure, which saves time |
//! | `pieces` | The number of bodies and particles |
//! | `bytes` | How much the resident memory has grown, for each of those |
//! | `particles` | Where each one is, to check by eye that the engines agree |
//!
//! With `describe` for ENGINE it only prints the scene's fluid, for a peer in another language.

#[cfg(feature = "box3d")]
mod box3d;
#[cfg(feature = "jolt")]
mod jolt;
#[cfg(feature = "rapier")]
mod rapier;
#[cfg(feature = "salva")]
mod salva;

use std::error::Error;
use std::time::Duration;

use phalanx_scenes::glam::Vec3;
use phalanx_scenes::{GRAVITY, Recipe, Scene, Simulation, TIMESTEP, Trial};
use serde_json::{Value, json};

type Result<T> = std::result::Result<T, Box<dyn Error + Send + Sync>>;

const NO_FLUID: &str = "the scene has no fluid";

fn main() -> Result<()> {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let [engine, name, scale, threads, sleeping] = &arguments[..] else {
        return Err("usage: phalanx-engines ENGINE SCENE SCALE THREADS true|false".into());
    };
    let scene = Recipe::named(name).ok_or("no such scene")?.scene(scale.parse()?);
    #[allow(unused_variables, reason = "a fluid has nothing that sleeps")]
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
        #[cfg(feature = "salva")]
        "salva" => serve(&scene, || Ok(salva::Salva::new(scene.fluid.as_ref().ok_or(NO_FLUID)?))),
        "describe" => describe_fluid(&scene),
        _ => Err("name an engine, and build with the feature of the same name".into()),
    })
}

fn serve<S: Simulation>(scene: &Scene, build: impl FnOnce() -> Result<S>) -> Result<()> {
    let bytes_before = resident_bytes();
    let mut trial = Trial::new(scene, build()?);
    let pieces = scene.bodies.len() + scene.particle_count();
    for request in std::io::stdin().lines() {
        let answer: Value = match request?.as_str() {
            "length" => scene.steps.into(),
            "quality" => trial.quality().into(),
            "escaped" => trial.escaped().into(),
            "unmeasured" => {
                trial.stop_measuring();
                0.into()
            }
            "pieces" => pieces.into(),
            "bytes" => ((resident_bytes() - bytes_before) / pieces as f64).into(),
            "particles" => points(&trial.simulation().particles()),
            count => {
                let spent: Duration = (0..count.parse::<u32>()?).map(|_| trial.step()).sum();
                spent.as_secs_f64().into()
            }
        };
        println!("{answer}");
    }
    Ok(())
}

fn describe_fluid(scene: &Scene) -> Result<()> {
    let fluid = scene.fluid.as_ref().ok_or(NO_FLUID)?;
    let description = json!({
        "timestep": TIMESTEP,
        "gravity": GRAVITY.to_array(),
        "spacing": fluid.spacing,
        "density": fluid.density,
        "tank": points(&[fluid.tank.min, fluid.tank.max]),
        "walls": points(&fluid.wall_particles()),
        "particles": points(&fluid.particles()),
    });
    println!("{description}");
    Ok(())
}

fn points(points: &[Vec3]) -> Value {
    points.iter().map(|point| json!(point.to_array())).collect()
}

fn resident_bytes() -> f64 {
    memory_stats::memory_stats().map_or(f64::NAN, |stats| stats.physical_mem as f64)
}
