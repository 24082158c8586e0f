//! `phalanx forward`: fields at given states.

use std::path::PathBuf;

use anyhow::Result;
use clap::Args;
use phalanx::{BatchSettings, Field};

use super::{ModelFile, Threads, field_parser};
use crate::input::{ControlShape, Input};
use crate::output::Output;

#[derive(Args)]
pub struct Forward {
    #[command(flatten)]
    model: ModelFile,
    /// An .npz file with any of qpos (N, nq), qvel (N, nv), ctrl (N, nu), and other fields that can be set
    #[arg(long, value_name = "IN")]
    input: PathBuf,
    /// The .npz file to write, with an array (N, ...) for each field
    #[arg(long, value_name = "OUT")]
    output: PathBuf,
    /// The fields to write, separated by commas
    #[arg(long, value_name = "A,B", value_delimiter = ',', value_parser = field_parser())]
    #[arg(required = true)]
    fields: Vec<Field>,
    #[command(flatten)]
    threads: Threads,
}

impl Forward {
    pub fn execute(&self) -> Result<()> {
        let model = self.model.load()?;
        let input = Input::read(&self.input, &model, ControlShape::Single)?;
        let output = Output::new(&self.output, &model, &self.fields)?;
        self.threads.install(|| {
            let mut batch = input.batch(&model, BatchSettings::default())?;
            if let Some(controls) = &input.controls {
                batch.set(Field::Ctrl, &controls.values)?;
            }
            output.write_current(&batch)
        })
    }
}
