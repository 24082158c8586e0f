//! `phalanx scene`: a built-in scene, and how fast and how well it is stepped.

use std::fmt::{self, Display, Formatter};
use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Result, ensure};
use clap::Args;
use clap::builder::{PossibleValuesParser, TypedValueParser};
use indicatif::HumanCount;
use phalanx::glam::Vec3;
use phalanx_scenes::{Recipe, SceneWorld, Simulation, TIMESTEP, Trial, Unit};
use serde::Serialize;

use super::{Threads, progress_bar};
use crate::console;
use crate::output::Destination;
use crate::record::{Record, Recorder};
use crate::staging::show_scene;

/// A day, in seconds.
const LONGEST_RUN: f64 = 86_400.0;

type NamedPoints = (&'static str, Vec<Vec3>);

#[derive(Args)]
pub struct Scene {
    /// Which scene
    #[arg(value_name = "NAME", value_parser = recipe_parser())]
    recipe: Recipe,
    /// How much time to simulate [default: the scene's own length]
    #[arg(long, value_name = "S", value_parser = parse_seconds, allow_negative_numbers = true)]
    seconds: Option<f64>,
    #[command(flatten)]
    threads: Threads,
    /// Print one JSON object instead of text
    #[arg(long)]
    json: bool,
    /// An .npz file for the final `positions` of the dynamic bodies, the `particles`, and the
    /// figures' `vertices`
    #[arg(long, value_name = "OUT")]
    output: Option<PathBuf>,
    #[command(flatten)]
    record: Record,
}

impl Scene {
    pub fn execute(&self) -> Result<()> {
        let destination = self.output.as_deref().map(Destination::new).transpose()?;
        let mut recorder = self.record.start(self.output.as_ref())?;
        let (report, arrays) = self.threads.install(|| self.measure(recorder.as_mut()))?;
        recorder.map_or(Ok(()), Recorder::write)?;
        if let Some(destination) = destination {
            destination.write(|archive| {
                arrays.iter().try_for_each(|(name, points)| {
                    archive.add(
                        name,
                        &[points.len(), 3],
                        points.iter().map(|point| &point.as_ref()[..]),
                    )
                })
            })?;
        }
        if self.json { console::print_json(&report) } else { console::print(report) }
    }

    /// The report, and where the dynamic bodies, the particles and the vertices ended.
    fn measure(&self, recorder: Option<&mut Recorder>) -> Result<(Report, [NamedPoints; 3])> {
        let scene = self.recipe.scene(1.0);
        let timestep = f64::from(TIMESTEP);
        let steps =
            self.seconds.map_or(scene.steps.into(), |time| (time / timestep).round() as u64);
        let mut trial = Trial::new(&scene, SceneWorld::new(&scene, SceneWorld::settings())?);
        let (progress, mut spent) = (progress_bar(steps)?, Duration::ZERO);
        let mut step = |trial: &mut Trial<SceneWorld>| {
            spent += trial.step();
            progress.inc(1);
        };
        match recorder {
            Some(recorder) => recorder.follow(steps, TIMESTEP, |steps, stage| {
                steps.for_each(|_| step(&mut trial));
                show_scene(&scene, trial.simulation(), stage)
            })?,
            None => (0..steps).for_each(|_| step(&mut trial)),
        }
        progress.finish_and_clear();

        let placed = scene.bodies.iter().zip(trial.simulation().poses());
        let dynamic = placed.filter(|(body, _)| body.density.is_some());
        let mut positions: Vec<_> = dynamic.map(|(_, pose)| pose.position).collect();
        let (world, seconds) = (&trial.simulation().world, spent.as_secs_f64());
        for (_, ragdoll) in trial.simulation().cast.iter().flat_map(|cast| &cast.ragdolls) {
            for (_, limb) in ragdoll.bodies() {
                positions.push(world.body(limb)?.pose().position);
            }
        }
        let (particles, vertices) = (trial.simulation().particles(), trial.simulation().vertices());
        let diverged = trial.simulation().diverged;
        if diverged > 0 {
            console::warning(format_args!("{diverged} bodies or fluids diverged"));
        }

        let steps_per_second = if seconds > 0.0 { steps as f64 / seconds } else { 0.0 };
        let report = Report {
            scene: self.recipe.name,
            bodies: positions.len(),
            particles: particles.len(),
            figures: scene.figures.len(),
            steps,
            threads: rayon::current_num_threads(),
            backend: world.backend().name(),
            seconds,
            steps_per_second,
            real_time_factor: steps_per_second * timestep,
            measure: scene.measure.name(),
            quality: trial.quality(),
            unit: scene.measure.unit(),
            diverged,
            state_hash: format!("{:016x}", trial.simulation().state_hash()),
        };
        Ok((report, [("positions", positions), ("particles", particles), ("vertices", vertices)]))
    }
}

fn recipe_parser() -> impl TypedValueParser<Value = Recipe> {
    PossibleValuesParser::new(Recipe::ALL.iter().map(|recipe| recipe.name))
        .try_map(|name| Recipe::named(&name).ok_or("no such scene"))
}

fn parse_seconds(text: &str) -> Result<f64> {
    let seconds = text.parse()?;
    ensure!((0.0..=LONGEST_RUN).contains(&seconds), "must be from 0 to {LONGEST_RUN}");
    Ok(seconds)
}

#[derive(Serialize)]
struct Report {
    scene: &'static str,
    /// The dynamic ones.
    bodies: usize,
    particles: usize,
    figures: usize,
    steps: u64,
    threads: usize,
    backend: &'static str,
    seconds: f64,
    steps_per_second: f64,
    real_time_factor: f64,
    measure: &'static str,
    /// In metres or radians, or a ratio.
    quality: f32,
    #[serde(skip)]
    unit: Unit,
    diverged: usize,
    state_hash: String,
}

impl Display for Report {
    fn fmt(&self, out: &mut Formatter<'_>) -> fmt::Result {
        let (rate, factor) = (HumanCount(self.steps_per_second as u64), self.real_time_factor);
        writeln!(out, "scene       {}", self.scene)?;
        writeln!(out, "bodies      {}", HumanCount(self.bodies as u64))?;
        writeln!(out, "particles   {}", HumanCount(self.particles as u64))?;
        writeln!(out, "figures     {}", HumanCount(self.figures as u64))?;
        writeln!(out, "steps       {}, in {:.2} s", HumanCount(self.steps), self.seconds)?;
        writeln!(out, "threads     {}", self.threads)?;
        writeln!(out, "back end    {}", self.backend)?;
        writeln!(out, "speed       {rate} steps a second, {factor:.1} times real time")?;
        let (quality, symbol) = (self.quality * self.unit.factor, self.unit.symbol);
        writeln!(out, "quality     {}: {quality:.1} {symbol}", self.measure)?;
        write!(out, "state hash  {}", self.state_hash)
    }
}
