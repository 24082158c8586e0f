//! `phalanx inspect`: what a model compiles to.

mod json;
mod text;

use anyhow::Result;
use clap::Args;
use phalanx::{JointKind, Model};

use super::ModelFile;
use crate::console;

#[derive(Args)]
pub struct Inspect {
    #[command(flatten)]
    model: ModelFile,
    /// Print one JSON object, with MuJoCo's names, instead of text
    #[arg(long)]
    json: bool,
}

impl Inspect {
    pub fn execute(&self) -> Result<()> {
        let model = self.model.load()?;
        if self.json {
            console::print_json(&json::Description::of(&model)?)
        } else {
            console::print(text::describe(&model))
        }
    }
}

/// The name that `rollout --integrator` takes.
fn integrator_name(model: &Model) -> String {
    format!("{:?}", model.options().integrator).to_lowercase()
}

/// The name that MJCF uses.
fn joint_kind_name(kind: JointKind) -> String {
    format!("{kind:?}").to_lowercase()
}
