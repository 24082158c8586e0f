//! The Rust side of `benches/versus`: `phalanx-rivals GROUP [--quick]` prints a JSON object of raw
//! measurements for each case. A group is built only with the feature of the same name.

#[cfg(feature = "narrow")]
mod narrow;
#[cfg(feature = "skin")]
mod plain_glam;
#[cfg(feature = "skin")]
#[path = "../../kernels/rig.rs"]
mod rig;
#[cfg(feature = "skin")]
mod skin;

use std::process::ExitCode;

/// A group's name, and what runs it. The argument asks for a quick, rough run.
type Group = (&'static str, fn(bool));

const GROUPS: &[Group] = &[
    #[cfg(feature = "narrow")]
    ("narrow", narrow::compare),
    #[cfg(feature = "skin")]
    ("skin", skin::compare),
];

fn main() -> ExitCode {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let has = |word: &str| arguments.iter().any(|argument| argument == word);
    let Some((_, run)) = GROUPS.iter().find(|(name, _)| has(name)) else {
        eprintln!("error: name a group, and build with the feature of the same name");
        return ExitCode::FAILURE;
    };
    run(has("--quick"));
    ExitCode::SUCCESS
}
