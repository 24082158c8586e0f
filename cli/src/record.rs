//! `--record`: which steps of a run become frames, and the file that they go to.

use std::ops::{Range, RangeInclusive};
use std::path::PathBuf;

use anyhow::{Context, Result, ensure};
use clap::{Args, value_parser};
use phalanx::{Batch, Field};
use phalanx_stage::{Recording, Stage};

use crate::output::Destination;

const FRAME_RATES: RangeInclusive<f64> = 0.001..=1e6;

#[derive(Args)]
pub struct Record {
    /// A .glb file to write the run to, as animated glTF
    #[arg(id = "record", long, value_name = "OUT.glb")]
    path: Option<PathBuf>,
    /// How many frames to record for each simulated second
    #[arg(long, value_name = "F", default_value_t = 30.0, requires = "record")]
    #[arg(value_parser = parse_rate, allow_negative_numbers = true)]
    fps: f64,
}

/// For a command that steps many worlds.
#[derive(Args)]
pub struct RecordWorlds {
    #[command(flatten)]
    pub record: Record,
    /// How many of the first worlds to record, in a grid
    #[arg(long, value_name = "N", default_value_t = 16, requires = "record")]
    #[arg(value_parser = value_parser!(u32).range(1..))]
    record_worlds: u32,
}

impl RecordWorlds {
    /// How many of a run's worlds are recorded.
    pub fn among(&self, worlds: usize) -> usize {
        worlds.min(self.record_worlds as usize)
    }
}

impl Record {
    /// `None` if nothing is to be recorded. `output` is the command's other file, if it has one.
    pub fn start(&self, output: Option<&PathBuf>) -> Result<Option<Recorder<'_>>> {
        let Some(path) = &self.path else { return Ok(None) };
        let is_glb =
            path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("glb"));
        ensure!(
            is_glb,
            "{}: --record writes binary glTF, so the name must end in .glb",
            path.display()
        );
        ensure!(output != Some(path), "{}: is given to both --record and --output", path.display());
        let destination = Destination::new(path)?;
        Ok(Some(Recorder { destination, fps: self.fps, recording: Recording::new() }))
    }
}

fn parse_rate(text: &str) -> Result<f64> {
    let rate = text.parse()?;
    ensure!(
        FRAME_RATES.contains(&rate),
        "must be from {} to {}",
        FRAME_RATES.start(),
        FRAME_RATES.end()
    );
    Ok(rate)
}

pub struct Recorder<'a> {
    destination: Destination<'a>,
    fps: f64,
    recording: Recording,
}

impl Recorder<'_> {
    /// Records a run. For each frame, `advance` takes some steps, which are none for the first, and
    /// replaces what is on the stage.
    pub fn follow(
        &mut self,
        steps: u64,
        timestep: f32,
        mut advance: impl FnMut(Range<u64>, &mut Stage) -> Result<()>,
    ) -> Result<()> {
        let schedule = Schedule { steps, timestep: timestep.into(), fps: self.fps };
        let (mut stage, mut done) = (Stage::new(), 0);
        for step in schedule.frames() {
            advance(done..step, &mut stage)?;
            self.recording.capture(schedule.seconds(step), &stage).context("--record")?;
            done = step;
        }
        Ok(())
    }

    pub fn write(self) -> Result<()> {
        self.destination.write_file(|file| Ok(self.recording.write_glb(file)?))
    }
}

/// Steps a batch whose controls change every `hold` steps. `fill` writes a tick's for every world.
pub fn step_batch(
    batch: &mut Batch,
    steps: Range<u64>,
    hold: u64,
    fill: impl Fn(u64, &mut [f32]),
) -> Result<()> {
    let mut controls = vec![0.0; batch.worlds() * Field::Ctrl.len(batch.model())];
    for (tick, count) in by_tick(steps, hold) {
        fill(tick, &mut controls);
        batch.set(Field::Ctrl, &controls)?;
        batch.step(count as usize);
    }
    Ok(())
}

/// Each tick of `hold` steps that some steps fall in, and how many do.
pub fn by_tick(steps: Range<u64>, hold: u64) -> impl Iterator<Item = (u64, u64)> {
    (steps.start / hold..steps.end.div_ceil(hold)).map(move |tick| {
        let end = steps.end.min((tick + 1).saturating_mul(hold));
        (tick, end - steps.start.max(tick * hold))
    })
}

#[derive(Clone, Copy)]
struct Schedule {
    steps: u64,
    timestep: f64,
    fps: f64,
}

impl Schedule {
    fn seconds(self, step: u64) -> f64 {
        step as f64 * self.timestep
    }

    /// The start, the step nearest to each frame's time, and the end. A file's times are `f32`s, so a
    /// step is passed over if it would have the time of the frame before, or of the end.
    fn frames(self) -> impl Iterator<Item = u64> {
        let interval = (1.0 / (self.fps * self.timestep)).max(1.0);
        let time = move |step| self.seconds(step) as f32;
        let mut last = f32::NEG_INFINITY;
        (0_u64..)
            .map(move |frame| (frame as f64 * interval).round() as u64)
            .take_while(move |&step| time(step) < time(self.steps))
            .filter(move |&step| time(step) > std::mem::replace(&mut last, time(step)))
            .chain([self.steps])
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn frames(steps: u64, timestep: f64, fps: f64) -> Vec<u64> {
        Schedule { steps, timestep, fps }.frames().collect()
    }

    #[test]
    fn frames_fall_on_the_nearest_steps_and_on_both_ends() {
        assert_eq!(frames(12, 0.01, 30.0), [0, 3, 7, 10, 12]);
        assert_eq!(frames(3, 0.01, 1000.0), [0, 1, 2, 3]);
        assert_eq!(frames(0, 0.01, 30.0), [0]);
    }

    #[test]
    fn a_frame_that_an_f32_cannot_tell_from_the_end_gives_way_to_it() {
        assert_eq!(frames(2_000_000_001, 1e-6, 0.001), [0, 1_000_000_000, 2_000_000_001]);
    }
}
