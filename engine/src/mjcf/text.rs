//! Turns the bytes of a file into XML that a strict parser takes, with every line where it was.
//!
//! MuJoCo's parser is lenient, and files in the wild rely on it.

use super::limits::{
    MOST_AMPERSANDS, MOST_ATTRIBUTES, MOST_ATTRIBUTES_OF_ONE_ELEMENT, MOST_ELEMENTS,
    MOST_NAMESPACES,
};
use crate::model::error::{Label, Location, Result};

/// Decodes UTF-16 or UTF-8, taking any byte that is not UTF-8 as Latin-1.
///
/// The XML declaration is not consulted, because editors change an encoding without changing it.
pub fn decode(bytes: &[u8]) -> String {
    let utf16 = |unit: fn([u8; 2]) -> u16| {
        let units = bytes.as_chunks().0.iter().copied().map(unit);
        char::decode_utf16(units).map(|unit| unit.unwrap_or(char::REPLACEMENT_CHARACTER)).collect()
    };
    match bytes {
        [0xFF, 0xFE, ..] | [1..=0x7F, 0, ..] => utf16(u16::from_le_bytes),
        [0xFE, 0xFF, ..] | [0, 1..=0x7F, ..] => utf16(u16::from_be_bytes),
        _ => {
            let mut text = String::with_capacity(bytes.len());
            for chunk in bytes.utf8_chunks() {
                text.push_str(chunk.valid());
                text.extend(chunk.invalid().iter().copied().map(char::from));
            }
            text
        }
    }
}

/// What a model's files have held so far, counted before the parser allocates for it.
#[derive(Default)]
pub struct Counts {
    elements: usize,
    attributes: usize,
}

/// Drops comments, declarations and the byte-order mark, and mends bare ampersands and attributes
/// that touch. Anything else that is malformed is left for the parser to report.
pub fn tidy(text: &str, file: &Location, counts: &mut Counts) -> Result<String> {
    let text = text.trim_start_matches('\u{FEFF}').trim_end_matches(['\0', '\u{1A}']);
    if text.bytes().filter(|&byte| byte == b'&').count() > MOST_AMPERSANDS {
        return Err(Label::at(file.clone()).too_many("ampersands", MOST_AMPERSANDS));
    }
    let text = text.replace("\r\n", "\n").replace('\r', "\n");
    let mut tidier = Tidier { rest: &text, output: String::new(), file, counts, namespaces: 0 };
    while let Some(start) = tidier.rest.find('<') {
        tidier.copy(start);
        tidier.markup()?;
    }
    tidier.copy(tidier.rest.len());
    Ok(tidier.output)
}

struct Tidier<'a> {
    rest: &'a str,
    output: String,
    file: &'a Location,
    counts: &'a mut Counts,
    namespaces: usize,
}

impl Tidier<'_> {
    fn markup(&mut self) -> Result<()> {
        let starts = |opening| self.rest.starts_with(opening);
        if starts("<!--") {
            self.skip("a comment", "<!--", "-->")
        } else if starts("<?") {
            self.skip("a declaration", "<?", "?>")
        } else if starts("<![CDATA[") {
            self.skip("a CDATA section", "<![CDATA[", "]]>")
        } else if starts("<!") {
            if self.rest.matches(['[', '>']).next() == Some("[") {
                return Err(self.here().unsupported("a DOCTYPE that declares entities"));
            }
            self.skip("a DOCTYPE", "<!", ">")
        } else {
            self.tag()
        }
    }

    /// Skips a construct, but for its line breaks.
    fn skip(&mut self, what: &str, opening: &str, closing: &str) -> Result<()> {
        let Some((skipped, rest)) = self.rest[opening.len()..].split_once(closing) else {
            return Err(self.here().invalid(format_args!("{what} is never closed")));
        };
        self.output.extend(skipped.matches('\n'));
        self.rest = rest;
        Ok(())
    }

    /// Copies a tag, up to its closing bracket.
    fn tag(&mut self) -> Result<()> {
        self.counts.elements += usize::from(!self.rest.starts_with("</"));
        self.check(self.counts.elements, "elements", MOST_ELEMENTS)?;
        self.copy(1);
        let mut attributes = 0;
        while let Some(end) = self.rest.find(['"', '\'', '<', '>']) {
            let quote @ ('"' | '\'') = char::from(self.rest.as_bytes()[end]) else { break };
            attributes += 1;
            self.counts.attributes += 1;
            self.namespaces += usize::from(self.rest[..end].contains("xmlns"));
            self.check(attributes, "attributes of one element", MOST_ATTRIBUTES_OF_ONE_ELEMENT)?;
            self.check(self.counts.attributes, "attributes", MOST_ATTRIBUTES)?;
            self.check(self.namespaces, "XML namespaces", MOST_NAMESPACES)?;
            self.copy(end + 1);
            self.value(quote)?;
        }
        Ok(())
    }

    /// Copies an attribute's value and its closing quote.
    fn value(&mut self, quote: char) -> Result<()> {
        let end = self.rest.find([quote, '<']).filter(|&end| self.rest[end..].starts_with(quote));
        let cause = "a value lacks its closing quote, or holds a \"<\" that is not written &lt;";
        self.copy(end.ok_or_else(|| self.here().invalid(cause))? + 1);
        if self.rest.starts_with(char::is_alphabetic) {
            self.output.push(' ');
        }
        Ok(())
    }

    /// Copies `length` bytes, escaping each ampersand that starts no reference.
    fn copy(&mut self, length: usize) {
        let (copied, rest) = self.rest.split_at(length);
        for (index, piece) in copied.split('&').enumerate() {
            if index > 0 {
                let references = ["#", "amp;", "lt;", "gt;", "quot;", "apos;"];
                let is_reference = references.iter().any(|start| piece.starts_with(start));
                self.output.push_str(if is_reference { "&" } else { "&amp;" });
            }
            self.output.push_str(piece);
        }
        self.rest = rest;
    }

    fn check(&self, count: usize, things: &str, limit: usize) -> Result<()> {
        if count > limit { Err(self.here().too_many(things, limit)) } else { Ok(()) }
    }

    fn here(&self) -> Label {
        let line = self.output.matches('\n').count() + 1;
        Label::at(Location { line: Some(line), ..self.file.clone() })
    }
}
