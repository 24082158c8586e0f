//! Columns of text.

use std::{array, iter};

/// Four significant digits, without trailing zeros.
pub fn number(value: f32) -> String {
    format!("{value:.3e}").parse().unwrap_or(value).to_string()
}

/// The rows under their headings, or nothing if there are no rows.
pub fn table<const N: usize>(
    headings: [&str; N],
    rows: impl Iterator<Item = [String; N]>,
) -> Option<String> {
    let rows: Vec<_> = iter::once(headings.map(str::to_owned)).chain(rows).collect();
    (rows.len() > 1).then(|| align(&rows))
}

pub fn align<const N: usize>(rows: &[[String; N]]) -> String {
    /// A longer cell pushes its own row out of line, rather than widening all of them.
    const WIDEST: usize = 60;
    let rows = Vec::from_iter(rows.iter().map(|row| row.each_ref().map(|cell| printable(cell))));
    let widths: [usize; N] = array::from_fn(|column| {
        rows.iter().map(|row| row[column].chars().count()).fold(0, usize::max).min(WIDEST)
    });
    let line = |row: &[String; N]| {
        let cells = row.iter().zip(widths).map(|(cell, width)| format!("{cell:width$}  "));
        cells.collect::<String>().trim_end().to_owned()
    };
    rows.iter().map(line).collect::<Vec<_>>().join("\n")
}

/// A name's control characters would break its row, or be obeyed by the terminal.
fn printable(text: &str) -> String {
    let show = |c: char| if c.is_control() { c.escape_default().to_string() } else { c.into() };
    text.chars().map(show).collect()
}
