//! Results go to standard output; warnings and errors go to standard error, a line each.
//!
//! `println!` and `eprintln!` panic when their pipe is closed, so nothing in the command uses them.

use std::fmt::Display;
use std::io::{self, Write};

use anyhow::{Context, Result};
use serde::Serialize;

pub fn print(text: impl Display) -> Result<()> {
    let mut stdout = io::stdout().lock();
    writeln!(stdout, "{text}").and_then(|()| stdout.flush()).context("standard output")
}

pub fn print_json(value: &impl Serialize) -> Result<()> {
    print(serde_json::to_string(value)?)
}

pub fn warning(message: impl Display) {
    report("warning", message);
}

pub fn error(message: impl Display) {
    report("error", message);
}

fn report(severity: &str, message: impl Display) {
    // Paths, array names and other crates' messages can all hold line breaks.
    let message = message.to_string();
    let pieces: Vec<&str> =
        message.split(char::is_control).map(str::trim).filter(|piece| !piece.is_empty()).collect();
    // If this fails, there is nowhere left to say so.
    let _ = writeln!(io::stderr(), "{severity}: {}", pieces.join(" "));
}

/// Names the worlds whose state has stopped being finite, if there are any.
pub fn divergence(diverged: impl Iterator<Item = usize>, worlds: usize) -> Option<String> {
    let diverged: Vec<usize> = diverged.collect();
    let (count, named) = (diverged.len(), some_of(diverged.iter().map(usize::to_string)));
    (count > 0).then(|| format!("{count} of {worlds} worlds diverged: {named}"))
}

/// The start of a list, for a message.
pub fn some_of(items: impl ExactSizeIterator<Item = String>) -> String {
    const MOST_NAMED: usize = 8;
    let more = if items.len() > MOST_NAMED { ", ..." } else { "" };
    Vec::from_iter(items.take(MOST_NAMED)).join(", ") + more
}
