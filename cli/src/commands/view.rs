//! `phalanx view`: a window on a model, a scene or a character.

use anyhow::Result;
use clap::Args;

use super::choice::Choice;

#[derive(Args)]
pub struct View {
    #[command(flatten)]
    choice: Choice,
}

impl View {
    pub fn execute(&self) -> Result<()> {
        Ok(phalanx_render::view(
            &mut *self.choice.load()?.0,
            self.choice.stage(),
            self.choice.camera(),
        )?)
    }
}
