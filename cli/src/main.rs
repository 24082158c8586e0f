//! The `phalanx` command.

#![forbid(unsafe_code)]

#[cfg(feature = "render")]
mod animated_gif;
mod arrays;
mod commands;
mod console;
mod controls;
mod format;
mod input;
mod maximal;
mod output;
mod record;
mod staging;
#[cfg(feature = "render")]
mod subjects;

use std::process::ExitCode;

use clap::Parser;

use commands::{Forward, Inspect, Render, Rollout, Run, Scene, Skin, View};

/// Steps thousands of copies of an MJCF model at once, and poses glTF characters.
#[derive(Parser)]
#[command(name = "phalanx", version, arg_required_else_help = false)]
enum Command {
    /// Describe a model, or a glTF file's skins and clips
    Inspect(Inspect),
    /// Compute poses, velocities and other fields at given states
    Forward(Forward),
    /// Step from given states under given controls
    Rollout(Rollout),
    /// Step under random controls, and report the speed
    Run(Run),
    /// Step a built-in scene of rigid bodies, and report the speed
    Scene(Scene),
    /// Pose a glTF character, and write its skinned vertices
    Skin(Skin),
    /// Watch a model, a scene or a glTF character in a window
    View(View),
    /// Draw a model, a scene or a glTF character to a PNG or an animated GIF
    Render(Render),
}

/// The conventional exit status for arguments that make no sense.
const USAGE: u8 = 2;

fn main() -> ExitCode {
    let outcome = match Command::try_parse() {
        Ok(Command::Inspect(inspect)) => inspect.execute(),
        Ok(Command::Forward(forward)) => forward.execute(),
        Ok(Command::Rollout(rollout)) => rollout.execute(),
        Ok(Command::Run(run)) => run.execute(),
        Ok(Command::Scene(scene)) => scene.execute(),
        Ok(Command::Skin(skin)) => skin.execute(),
        Ok(Command::View(view)) => view.execute(),
        Ok(Command::Render(render)) => render.execute(),
        Err(help) if !help.use_stderr() => console::print(help.to_string().trim_end()),
        Err(misuse) => {
            console::error(complaint(&misuse));
            return ExitCode::from(USAGE);
        }
    };
    match outcome {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            console::error(format_args!("{error:#}"));
            ExitCode::FAILURE
        }
    }
}

/// The cause and any tips from clap's message, without the usage summary that follows them.
fn complaint(misuse: &clap::Error) -> String {
    let message = misuse.to_string();
    let paragraphs: Vec<&str> = message
        .trim_start_matches("error: ")
        .split("\n\n")
        .map(str::trim)
        .take_while(|text| !text.starts_with("Usage:") && !text.starts_with("For more information"))
        .collect();
    paragraphs.join("; ")
}
