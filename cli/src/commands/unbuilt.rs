//! What stands for `view` and `render` in a build without the renderer.

use std::ffi::OsString;

use anyhow::{Result, bail};
use clap::Args;

#[derive(Args)]
#[command(disable_help_flag = true)]
pub struct Unbuilt {
    #[arg(hide = true, allow_hyphen_values = true)]
    arguments: Vec<OsString>,
}

impl Unbuilt {
    pub fn execute(&self) -> Result<()> {
        bail!(
            "this build has no renderer; `cargo build --release --features phalanx-cli/render` makes one \
             that has. --record on `run`, `rollout` and `scene` needs none"
        )
    }
}
