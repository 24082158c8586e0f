//! `phalanx rollout`: trajectories from given states under given controls.

use std::path::PathBuf;

use anyhow::{Result, bail};
use clap::{Args, ValueEnum, value_parser};
use phalanx::{BatchSettings, Field, Integrator, Solver};

use super::{ModelFile, Threads, field_parser, warn_of_divergence};
use crate::arrays::Array;
use crate::input::{ControlShape, Input};
use crate::maximal::MaximalWorlds;
use crate::output::Output;

#[derive(Args)]
pub struct Rollout {
    #[command(flatten)]
    model: ModelFile,
    /// An .npz file with any of qpos (N, nq), qvel (N, nv), ctrl (N, T, nu), and other fields that can be set
    #[arg(long, value_name = "IN")]
    input: PathBuf,
    /// The .npz file to write, with an array (N, T, ...) for each field
    #[arg(long, value_name = "OUT")]
    output: PathBuf,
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
    integrator: Option<IntegratorName>,
    /// The coordinates to solve in
    #[arg(long, value_name = "NAME", default_value = "joint-space")]
    solver: Coordinates,
}

#[derive(Clone, Copy, ValueEnum)]
enum IntegratorName {
    Euler,
    Rk4,
    Implicitfast,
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
        let output = Output::new(&self.output, &model, &self.fields)?;
        self.threads.install(|| {
            let controls = match input.controls.take() {
                Some(controls) => controls,
                None => Array::zeros(&[input.worlds, 1, model.actuators().len()])?,
            };
            let ticks = controls.shape[1];
            if let Coordinates::Maximal = self.solver {
                return self.roll_maximal(MaximalWorlds::new(&model, &input)?, &controls, &output);
            }
            let mut batch = input.batch(&model, settings)?;
            let rollout = phalanx::Rollout::new(ticks, &controls.values).hold(self.hold as usize);
            if self.last {
                batch.rollout(rollout)?;
                output.write_current(&batch)?;
            } else {
                let mut table = output.table(&[batch.worlds(), ticks])?;
                batch.rollout(rollout.record(output.fields(), &mut table.values))?;
                output.write(&table)?;
            }
            warn_of_divergence(batch.diverged(), batch.worlds());
            Ok(())
        })
    }

    fn roll_maximal(
        &self,
        mut maximal: MaximalWorlds,
        controls: &Array,
        output: &Output,
    ) -> Result<()> {
        let (worlds, ticks) = (controls.shape[0], controls.shape[1]);
        let mut table = output.table(&[worlds, if self.last { 0 } else { ticks }])?;
        let mut now = output.table(&[worlds])?;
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
        maximal.read(output.fields(), &mut now.values)?;
        output.write(if self.last { &now } else { &table })?;
        warn_of_divergence(maximal.diverged(), worlds);
        Ok(())
    }

    fn settings(&self) -> Result<BatchSettings> {
        let is_tuned = self.iterations.is_some() || self.integrator.is_some();
        if matches!(self.solver, Coordinates::Maximal) && is_tuned {
            bail!("--iterations and --integrator do not apply to --solver maximal");
        }
        let solver = self.iterations.map_or_else(Solver::default, Solver::exhaustive);
        let settings = BatchSettings::default().solver(solver);
        Ok(match self.integrator {
            Some(IntegratorName::Euler) => settings.integrator(Integrator::Euler),
            Some(IntegratorName::Rk4) => settings.integrator(Integrator::Rk4),
            Some(IntegratorName::Implicitfast) => settings.integrator(Integrator::ImplicitFast),
            None => settings,
        })
    }
}
