//! Putting the user's text into a message of one line.

use std::fmt::{self, Display, Write};

/// The user's text in quotation marks, cut short if it would bury the message.
pub(crate) struct Quoted<'a>(pub &'a str);

impl Display for Quoted<'_> {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_char('"')?;
        write_escaped(out, self.0, 100)?;
        out.write_char('"')
    }
}

pub(super) struct OneLine<'a>(pub &'a str);

impl Display for OneLine<'_> {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write_escaped(out, self.0, 1000)
    }
}

fn write_escaped(out: &mut impl Write, text: &str, most_characters: usize) -> fmt::Result {
    let mut characters = text.chars();
    for character in characters.by_ref().take(most_characters) {
        if character.is_control() || matches!(character, '\u{2028}' | '\u{2029}') {
            write!(out, "{}", character.escape_default())?;
        } else {
            out.write_char(character)?;
        }
    }
    if characters.next().is_some() { out.write_char('…') } else { Ok(()) }
}

/// The known word that is fewest slips of the finger away, if any is near.
pub(super) fn nearest<'a>(word: &str, known: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    // Comparing two words costs the product of their lengths.
    const LONGEST_WORD: usize = 64;
    let most_slips = word.len().div_ceil(3);
    let lowercase = word.to_lowercase();
    known
        .into_iter()
        .filter(|other| word.len().max(other.len()) <= LONGEST_WORD)
        .map(|other| (strsim::osa_distance(&lowercase, &other.to_lowercase()), other))
        .filter(|&(slips, _)| slips <= most_slips)
        .min()
        .map(|(_, other)| other)
}
