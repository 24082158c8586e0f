//! `phalanx rollout`: trajectories from given states under given controls.

use std::path::PathBuf;
use std::time::Instant;

use anyhow::{Result, bail};
use clap::{Args, ValueEnum, value_parser};
use phalanx::{BatchSettings, Field, Integrator, Model, Solver};
use phalanx_stage::Stage;
use serde::Serialize;

use super::{ModelFile, Threads, field_parser, one_of, warn_of_divergence};
use crate::arrays::Array;
use crate::console;
use crate::input::{ControlShape, Input};
use crate::maximal::MaximalWorlds;
use crate::output::Output;
use crate::record::{RecordWorlds, Recorder, by_tick, step_batch};

#[derive(Args)]
pub struct Rollout {
    #[command(flatten)]
    model: ModelFile,
    /// An .npz file with any of qpos (N, nq), qvel (N, nv), ctrl (N, T, nu), and other fields that can be set
    #[arg(long, value_name = "IN")]
    input: PathBuf,
    /// The .npz file to write, with an array (N, T, ...) for each field
    #[arg(long, value_name = "OUT", required_unless_present = "record")]
    output: Option<PathBuf>,
    /// How many steps to hold each control for
    #[arg(long, value_name = "K", default_value_t = 1, value_parser = value_parser!(u32).range(1..))]
    hold: u32,
    /// Write only the final values, as arrays (N, ...)
    #[arg(long)]
    last: bool,
    /// The fields to write, separated by commas
    #[arg(long, value_name = "A,B", value_delimiter = ',', value_parser = field_parser())]
    #[arg(default_value = "qpos,qvel")]
    fields: Vec<Field>,
    #[command(flatten)]
    threads: Threads,
    /// Solve the constraints with no tolerance, in at most this many iterations
    #[arg(long, value_name = "I", value_parser = value_parser!(u32).range(1..))]
    iterations: Option<u32>,
    /// The integrator [default: the model's]
    #[arg(long, value_name = "NAME", ignore_case = true)]
    #[arg(value_parser = one_of(Integrator::ALL, Integrator::name))]
    integrator: Option<Integrator>,
    /// The coordinates to solve in
    #[arg(long, value_name = "NAME", default_value = "joint-space")]
    solver: Coordinates,
    /// Print the time that the steps took, and the worlds that diverged, as JSON
    #[arg(long, requires = "output")]
    json: bool,
    #[command(flatten)]
    recorded: RecordWorlds,
}

#[derive(Serialize)]
struct Report {
    seconds: f64,
    /// How many, as in the other commands' reports.
    diverged: usize,
    diverged_worlds: Vec<usize>,
}

impl Report {
    fn new(seconds: f64, diverged: impl Iterator<Item = usize>) -> Self {
        let diverged_worlds = Vec::from_iter(diverged);
        Self { seconds, diverged: diverged_worlds.len(), diverged_worlds }
    }
}

/// What is to be rolled out.
#[derive(Clone, Copy)]
struct Job<'a> {
    model: &'a Model,
    settings: BatchSettings,
    input: &'a Input,
    /// (N, T, nu)
    controls: &'a Array,
}

#[derive(Clone, Copy, ValueEnum)]
enum Coordinates {
    JointSpace,
    Maximal,
}

impl Rollout {
    pub fn execute(&self) -> Result<()> {
        let settings = self.settings()?;
        let model = self.model.load()?;
        let mut input = Input::read(&self.input, &model, ControlShape::Sequence)?;
        let output = self.output.as_deref().map(|path| Output::new(path, &model, &self.fields));
        let output = output.transpose()?;
        let mut recorder = self.recorded.record.start(self.output.as_ref())?;
        let controls = match input.controls.take() {
            Some(controls) => controls,
            None => Array::zeros(&[input.worlds, 1, model.actuators().len()])?,
        };
        if let Coordinates::Maximal = self.solver {
            MaximalWorlds::warn_about(&model);
        }
        let job = Job { model: &model, settings, input: &input, controls: &controls };
        let report = self.threads.install(|| {
            recorder.as_mut().map_or(Ok(()), |recorder| self.record(job, recorder))?;
            let roll = |output| match self.solver {
                Coordinates::JointSpace => self.roll_batch(job, output),
                Coordinates::Maximal => self.roll_maximal(job, output),
            };
            output.as_ref().map(roll).transpose()
        })?;
        recorder.map_or(Ok(()), Recorder::write)?;
        let Some(report) = report else { return Ok(()) };
        warn_of_divergence(report.diverged_worlds.iter().copied(), input.worlds);
        if self.json { console::print_json(&report) } else { Ok(()) }
    }

    /// A world has the same bits in any company, so the recorded ones are stepped apart. They can then
    /// stop for a frame in the middle of a tick.
    fn record(&self, job: Job, recorder: &mut Recorder) -> Result<()> {
        let Job { model, controls, .. } = job;
        let input = first_worlds(job.input, self.recorded.among(job.input.worlds));
        let (ticks, width, hold) = (controls.shape[1], controls.shape[2], u64::from(self.hold));
        let (steps, timestep) = (hold.saturating_mul(ticks as u64), model.options().timestep);
        let diverged = match self.solver {
            Coordinates::JointSpace => {
                let mut batch = input.batch(model, job.settings)?;
                let fill = |tick: u64, out: &mut [f32]| {
                    for (world, out) in out.chunks_exact_mut(width.max(1)).enumerate() {
                        let first = (world * ticks + tick as usize) * width;
                        out.copy_from_slice(&controls.values[first..][..width]);
                    }
                };
                recorder.follow(steps, timestep, |steps, stage| {
                    step_batch(&mut batch, steps, hold, fill)?;
                    stage.clear();
                    stage.add_batch(&batch, input.worlds);
                    Ok(())
                })?;
                Vec::from_iter(batch.diverged())
            }
            Coordinates::Maximal => {
                let mut maximal = MaximalWorlds::new(model, &input)?;
                let mut rows = vec![0.0; input.worlds * Field::total_len(&Stage::FIELDS, model)];
                recorder.follow(steps, timestep, |steps, stage| {
                    for (tick, count) in by_tick(steps, hold) {
                        maximal.step(controls, tick as usize, count as u32)?;
                    }
                    maximal.read(&Stage::FIELDS, &mut rows)?;
                    stage.clear();
                    stage.add_worlds(model, &rows);
                    Ok(())
                })?;
                Vec::from_iter(maximal.diverged())
            }
        };
        // Otherwise the rollout of all the worlds will name them.
        if self.output.is_none() {
            warn_of_divergence(diverged.into_iter(), input.worlds);
        }
        Ok(())
    }

    fn roll_batch(&self, job: Job, output: &Output) -> Result<Report> {
        let (mut batch, ticks) = (job.input.batch(job.model, job.settings)?, job.controls.shape[1]);
        let rollout = phalanx::Rollout::new(ticks, &job.controls.values).hold(self.hold as usize);
        let mut table = output.table(&[batch.worlds(), if self.last { 0 } else { ticks }])?;
        let fields = if self.last { &[] } else { output.fields() };
        let start = Instant::now();
        batch.rollout(rollout.record(fields, &mut table.values))?;
        let seconds = start.elapsed().as_secs_f64();
        if self.last { output.write_current(&batch) } else { output.write(&table) }?;
        Ok(Report::new(seconds, batch.diverged()))
    }

    fn roll_maximal(&self, job: Job, output: &Output) -> Result<Report> {
        let (mut maximal, controls) = (MaximalWorlds::new(job.model, job.input)?, job.controls);
        let (worlds, ticks) = (controls.shape[0], controls.shape[1]);
        let mut table = output.table(&[worlds, if self.last { 0 } else { ticks }])?;
        let mut now = output.table(&[worlds])?;
        let start = Instant::now();
        for tick in 0..ticks {
            maximal.step(controls, tick, self.hold)?;
            if !self.last {
                maximal.read(output.fields(), &mut now.values)?;
                let width = now.shape[1];
                for (world, row) in now.values.chunks_exact(width.max(1)).enumerate() {
                    table.values[(world * ticks + tick) * width..][..width].copy_from_slice(row);
                }
            }
        }
        let seconds = start.elapsed().as_secs_f64();
        maximal.read(output.fields(), &mut now.values)?;
        output.write(if self.last { &now } else { &table })?;
        Ok(Report::new(seconds, maximal.diverged()))
    }

    fn settings(&self) -> Result<BatchSettings> {
        let is_tuned = self.iterations.is_some() || self.integrator.is_some();
        if matches!(self.solver, Coordinates::Maximal) && is_tuned {
            bail!("--iterations and --integrator do not apply to --solver maximal");
        }
        let solver = self.iterations.map_or_else(Solver::default, Solver::exhaustive);
        let settings = BatchSettings::default().solver(solver);
        Ok(self.integrator.map_or(settings, |integrator| settings.integrator(integrator)))
    }
}

/// Without their controls.
fn first_worlds(input: &Input, worlds: usize) -> Input {
    let fields = input.fields.iter().map(|(field, Array { shape, values })| {
        let values = values[..values.len() / input.worlds * worlds].to_vec();
        (*field, Array { shape: [&[worlds], &shape[1..]].concat(), values })
    });
    Input { worlds, fields: fields.collect(), controls: None }
}
