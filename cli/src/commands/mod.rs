//! One module for each subcommand, and the arguments and steps that they share.

#[cfg(feature = "render")]
mod choice;
mod forward;
mod inspect;
#[cfg(feature = "render")]
mod render;
mod rollout;
mod run;
mod scene;
mod skin;
#[cfg(not(feature = "render"))]
mod unbuilt;
#[cfg(feature = "render")]
mod view;

use std::error::Error;
use std::path::{Path, PathBuf};
use std::str::FromStr;

use anyhow::{Context, Result, ensure};
use clap::builder::{PossibleValuesParser, TypedValueParser};
use clap::{Args, value_parser};
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use phalanx::animation::Character;
use phalanx::{Field, Model};
use rayon::ThreadPoolBuilder;

use crate::console::{self, some_of};
use crate::format::Format;

pub use forward::Forward;
pub use inspect::Inspect;
pub use rollout::Rollout;
pub use run::Run;
pub use scene::Scene;
pub use skin::Skin;
#[cfg(not(feature = "render"))]
pub use unbuilt::{Unbuilt as Render, Unbuilt as View};
#[cfg(feature = "render")]
pub use {render::Render, view::View};

#[derive(Args)]
struct ModelFile {
    /// The MJCF file
    #[arg(value_name = "MODEL")]
    path: PathBuf,
}

impl ModelFile {
    fn load(&self) -> Result<Model> {
        load_model(&self.path)
    }
}

fn load_model(path: &Path) -> Result<Model> {
    ensure!(
        Format::of(path) != Some(Format::Gltf),
        "{}: looks like glTF, but this command needs an MJCF model; `skin` and `inspect` read glTF",
        path.display()
    );
    let model = Model::from_file(path)?;
    model.warnings().iter().for_each(console::warning);
    Ok(model)
}

fn load_character(path: &Path) -> Result<Character> {
    ensure!(
        Format::of(path) != Some(Format::Mjcf),
        "{}: looks like XML, but this command needs a glTF file (.gltf or .glb)",
        path.display()
    );
    let character = Character::from_file(path)?;
    character.warnings().iter().for_each(console::warning);
    Ok(character)
}

#[derive(Args)]
struct Threads {
    /// How many threads to use; the results are the same for any number [default: one a core]
    #[arg(long = "threads", value_name = "T", value_parser = value_parser!(u16).range(1..=1024))]
    count: Option<u16>,
}

impl Threads {
    /// Does `work` in a pool of this many threads.
    fn install<T: Send>(&self, work: impl FnOnce() -> Result<T> + Send) -> Result<T> {
        let pool = ThreadPoolBuilder::new().num_threads(self.count.map_or(0, usize::from));
        pool.build().context("cannot start the threads")?.install(work)
    }
}

/// Parses a field's name, and lists the names in the help and in errors.
fn field_parser() -> impl TypedValueParser<Value = Field> {
    one_of(Field::ALL, Field::name)
}

/// Takes the name of one of the engine's values, and lists them all in help and in errors.
fn one_of<T>(all: &[T], name: fn(T) -> &'static str) -> impl TypedValueParser<Value = T> + use<T>
where
    T: Copy + Send + Sync + FromStr<Err: Error + Send + Sync> + 'static,
{
    PossibleValuesParser::new(all.iter().copied().map(name)).try_map(|name| name.parse::<T>())
}

/// A bar on standard error, which draws nothing unless that is a terminal.
fn progress_bar(steps: u64) -> Result<ProgressBar> {
    let style =
        ProgressStyle::with_template("{wide_bar} {human_pos}/{human_len} steps, {eta} left");
    let bar = ProgressBar::new(steps).with_style(style?).with_finish(ProgressFinish::AndClear);
    bar.tick();
    Ok(bar)
}

fn warn_of_divergence(diverged: impl Iterator<Item = usize>, worlds: usize) {
    console::divergence(diverged, worlds).into_iter().for_each(console::warning);
}
