//! `phalanx inspect`: what a model compiles to, or what a glTF file animates.

mod character;
mod json;
mod table;
mod text;

use std::path::PathBuf;

use anyhow::Result;
use clap::Args;
use phalanx::JointKind;

use super::{load_character, load_model};
use crate::console;
use crate::format::Format;

#[derive(Args)]
pub struct Inspect {
    /// The MJCF, .gltf or .glb file
    #[arg(value_name = "MODEL")]
    path: PathBuf,
    /// Print one JSON object instead of text; an MJCF model's has MuJoCo's names
    #[arg(long)]
    json: bool,
}

impl Inspect {
    pub fn execute(&self) -> Result<()> {
        match Format::of(&self.path) {
            Some(Format::Gltf) => self.describe_character(),
            _ => self.describe_model(),
        }
    }

    fn describe_character(&self) -> Result<()> {
        let character = load_character(&self.path)?;
        let description = character::Description::of(&character);
        if self.json {
            console::print_json(&description)
        } else {
            console::print(description.text())
        }
    }

    fn describe_model(&self) -> Result<()> {
        let model = load_model(&self.path)?;
        if self.json {
            console::print_json(&json::Description::of(&model)?)
        } else {
            console::print(text::describe(&model))
        }
    }
}

/// The name that MJCF uses.
fn joint_kind_name(kind: JointKind) -> String {
    format!("{kind:?}").to_lowercase()
}
