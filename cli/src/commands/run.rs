//! `phalanx run`: random controls, and how fast they are stepped.

use std::fmt::{self, Display, Formatter};
use std::time::Instant;

use anyhow::{Context, Result};
use clap::{Args, value_parser};
use indicatif::HumanCount;
use phalanx::{Batch, Model, Rollout};
use serde::Serialize;

use super::{ModelFile, Threads, progress_bar, warn_of_divergence};
use crate::arrays::Array;
use crate::console;
use crate::controls::{HOLD, RandomControls};
use crate::record::{RecordWorlds, Recorder, step_batch};

/// A run goes in stretches of about this many ticks, summed over the worlds. That bounds the memory
/// for controls, and moves the progress bar a few times a second.
const TICKS_IN_A_STRETCH: usize = 1 << 16;

/// With fewer ticks, a large batch would spend its time bringing packs into cache.
const SHORTEST_STRETCH: usize = 4;

#[derive(Args)]
pub struct Run {
    #[command(flatten)]
    model: ModelFile,
    /// How many copies of the model to step
    #[arg(long, value_name = "N", default_value_t = 1024)]
    #[arg(value_parser = value_parser!(u32).range(1..))]
    worlds: u32,
    /// How many steps each world takes
    #[arg(long, value_name = "S", default_value_t = 1000)]
    steps: u64,
    #[command(flatten)]
    threads: Threads,
    /// The seed of the controls
    #[arg(long, value_name = "K", default_value_t = 0)]
    seed: u64,
    /// Print one JSON object instead of text
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    recorded: RecordWorlds,
}

impl Run {
    pub fn execute(&self) -> Result<()> {
        let model = self.model.load()?;
        let mut recorder = self.recorded.record.start(None)?;
        let report = self.threads.install(|| {
            recorder.as_mut().map_or(Ok(()), |recorder| self.record(&model, recorder))?;
            self.measure(&model)
        })?;
        recorder.map_or(Ok(()), Recorder::write)?;
        if self.json { console::print_json(&report) } else { console::print(report) }
    }

    /// A world has the same bits in any batch, so the recorded ones are stepped in one of their own. The
    /// run that is timed then need not stop for frames.
    fn record(&self, model: &Model, recorder: &mut Recorder) -> Result<()> {
        let mut batch = Batch::new(model, self.recorded.among(self.worlds as usize))?;
        let (random, progress) = (RandomControls::new(model, self.seed), progress_bar(self.steps)?);
        recorder.follow(self.steps, model.options().timestep, |steps, stage| {
            progress.set_position(steps.start);
            step_batch(&mut batch, steps, HOLD, |tick, controls| random.fill(controls, tick, 1))?;
            stage.clear();
            stage.add_batch(&batch, batch.worlds());
            Ok(())
        })
    }

    fn measure(&self, model: &Model) -> Result<Report> {
        let mut batch = Batch::new(model, self.worlds as usize)?;
        let start = Instant::now();
        self.drive(model, &mut batch)?;
        let seconds = start.elapsed().as_secs_f64();
        warn_of_divergence(batch.diverged(), batch.worlds());

        let steps = f64::from(self.worlds) * self.steps as f64;
        let steps_per_second = if seconds > 0.0 { steps / seconds } else { 0.0 };
        Ok(Report {
            model: model.name().to_owned(),
            worlds: self.worlds,
            steps: self.steps,
            seed: self.seed,
            threads: rayon::current_num_threads(),
            backend: batch.backend().name(),
            seconds,
            steps_per_second,
            real_time_factor: steps_per_second * f64::from(model.options().timestep),
            diverged: batch.diverged().count(),
            state_hash: format!("{:016x}", batch.state_hash()),
        })
    }

    fn drive(&self, model: &Model, batch: &mut Batch) -> Result<()> {
        let (worlds, actuators) = (batch.worlds(), model.actuators().len());
        let longest = (TICKS_IN_A_STRETCH / worlds).max(SHORTEST_STRETCH);
        let mut buffer = Array::zeros(&[worlds, longest, actuators]).context("the controls")?;
        let random = RandomControls::new(model, self.seed);
        let progress = progress_bar(self.steps)?;

        let mut done = 0;
        while done < self.steps {
            // Steps that do not make up a whole tick come last, as a short tick of their own.
            let hold = HOLD.min(self.steps - done);
            let ticks = ((self.steps - done) / hold).min(longest as u64) as usize;
            let controls = &mut buffer.values[..worlds * ticks * actuators];
            random.fill(controls, done / HOLD, ticks);
            batch.rollout(Rollout::new(ticks, controls).hold(hold as usize))?;
            done += ticks as u64 * hold;
            progress.set_position(done);
        }
        Ok(())
    }
}

#[derive(Serialize)]
struct Report {
    model: String,
    worlds: u32,
    steps: u64,
    seed: u64,
    threads: usize,
    backend: &'static str,
    seconds: f64,
    /// Summed over the worlds, as is `real_time_factor`.
    steps_per_second: f64,
    real_time_factor: f64,
    diverged: usize,
    /// In hexadecimal, because many JSON readers round numbers to 53 bits.
    state_hash: String,
}

impl Display for Report {
    fn fmt(&self, out: &mut Formatter<'_>) -> fmt::Result {
        let rate = HumanCount(self.steps_per_second as u64);
        let factor = HumanCount(self.real_time_factor as u64);
        writeln!(out, "model       {}", self.model)?;
        writeln!(out, "worlds      {}", HumanCount(self.worlds.into()))?;
        writeln!(out, "steps       {} each, in {:.2} s", HumanCount(self.steps), self.seconds)?;
        writeln!(out, "threads     {}", self.threads)?;
        writeln!(out, "back end    {}", self.backend)?;
        writeln!(out, "speed       {rate} steps a second, {factor} times real time")?;
        write!(out, "state hash  {}", self.state_hash)
    }
}
