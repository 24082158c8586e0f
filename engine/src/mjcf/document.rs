//! Reads a model's files into one tree of elements, with the includes spliced in.

use std::collections::BTreeSet;
use std::ffi::OsString;
use std::io;
use std::path::{Path, PathBuf};

use roxmltree::{Node, ParsingOptions};

use super::element::Element;
use super::files::Store;
use super::limits::{
    MOST_BYTES, MOST_BYTES_OF_ONE_NAME, MOST_ELEMENTS, MOST_FILES, MOST_INCLUDE_DEPTH, MOST_NESTING,
};
use super::text::{self, Counts};
use crate::model::error::{Label, Location, ModelError, ModelErrorKind, Quoted, Result};

/// A whole model's XML.
pub struct Document {
    pub root: Element,
    /// The main file's.
    pub directory: PathBuf,
    pub warnings: Vec<String>,
}

impl Document {
    pub fn from_file(path: &Path, store: &mut Store) -> Result<Self> {
        let directory = path.parent().unwrap_or(path).to_owned();
        let mut reader = Reader::new(directory, store);
        let blame = Label::at(Location { file: Some(path.into()), line: None });
        let root = reader.file(path, &blame, 0)?;
        Ok(Self { root, directory: reader.directory, warnings: reader.warnings })
    }

    pub fn from_xml(xml: &str, store: &mut Store) -> Result<Self> {
        let mut reader = Reader::new(PathBuf::new(), store);
        reader.count_bytes(xml.len(), &Label::default())?;
        let root = reader.parse(xml, Location::default(), 0)?;
        Ok(Self { root, directory: reader.directory, warnings: reader.warnings })
    }
}

struct Reader<'a, 's> {
    store: &'a mut Store<'s>,
    /// The main file's.
    directory: PathBuf,
    /// The canonical paths of the files read so far.
    seen: BTreeSet<OsString>,
    /// Those of the files that are still being read, outermost first.
    open: Vec<PathBuf>,
    bytes: usize,
    counts: Counts,
    warnings: Vec<String>,
}

impl<'a, 's> Reader<'a, 's> {
    fn new(directory: PathBuf, store: &'a mut Store<'s>) -> Self {
        let (seen, open, counts, warnings) = Default::default();
        Self { store, directory, seen, open, bytes: 0, counts, warnings }
    }

    /// Reads a file's root element. `blame` is what asked for the file.
    fn file(&mut self, path: &Path, blame: &Label, depth: usize) -> Result<Element> {
        let name = if depth == 0 { "the file".to_owned() } else { path.display().to_string() };
        let unreadable = |error: io::Error| {
            blame.error(ModelErrorKind::Unreadable, format_args!("cannot read {name}: {error}"))
        };
        let identity = self.store.identity(path).map_err(unreadable)?;
        self.admit(&identity, &name, blame)?;
        let bytes =
            self.store.read_at_most(path, MOST_BYTES - self.bytes + 1).map_err(unreadable)?;
        self.count_bytes(bytes.len(), blame)?;
        let text = text::decode(&bytes);
        drop(bytes);

        self.seen.insert(identity.clone().into());
        self.open.push(identity);
        let root = self.parse(&text, Location { file: Some(path.into()), line: None }, depth);
        self.open.pop();
        root
    }

    fn admit(&self, identity: &Path, name: &str, blame: &Label) -> Result<()> {
        if self.open.iter().any(|path| path == identity) {
            Err(blame.invalid(format_args!("an include cycle leads back to {name}")))
        } else if self.seen.contains(identity.as_os_str()) {
            Err(blame.invalid(format_args!("{name} is already included")))
        } else if self.open.len() > MOST_INCLUDE_DEPTH {
            Err(blame.too_many("nested includes", MOST_INCLUDE_DEPTH))
        } else if self.seen.len() == MOST_FILES {
            Err(blame.too_many("files", MOST_FILES))
        } else {
            Ok(())
        }
    }

    fn count_bytes(&mut self, count: usize, blame: &Label) -> Result<()> {
        self.bytes += count;
        if self.bytes > MOST_BYTES {
            return Err(blame.too_many("MiB of XML", MOST_BYTES >> 20));
        }
        Ok(())
    }

    fn parse(&mut self, text: &str, file: Location, depth: usize) -> Result<Element> {
        let text = text::tidy(text, &file, &mut self.counts)?;
        // Each element can bring two runs of text with it.
        let nodes_limit = 3 * MOST_ELEMENTS as u32 + 1;
        let options = ParsingOptions { allow_dtd: false, nodes_limit, ..Default::default() };
        let document = roxmltree::Document::parse_with_options(&text, options)
            .map_err(|error| syntax_error(&error, &text, &file))?;
        let mut cursor = Cursor { text: &text, file, offset: 0, line: 1 };
        self.element(document.root_element(), &mut cursor, depth)
    }

    fn element(&mut self, node: Node, cursor: &mut Cursor, depth: usize) -> Result<Element> {
        let mut element = Element::new(node, cursor.advance_to(node.range().start));
        if depth >= MOST_NESTING {
            return Err(element.label.too_many("nested elements", MOST_NESTING));
        }
        let mut names = ["name", "class"].into_iter().filter_map(|key| node.attribute(key));
        if names.any(|name| name.len() > MOST_BYTES_OF_ONE_NAME) {
            return Err(element.label.too_many("bytes in a name", MOST_BYTES_OF_ONE_NAME));
        }
        self.note_stray_text(node, &element.label);
        for node in node.children().filter(Node::is_element) {
            let child = self.element(node, cursor, depth + 1)?;
            if child.tag() == "include" {
                element.children.extend(self.include(&child, depth + 1)?);
            } else {
                element.children.push(child);
            }
        }
        element.children.shrink_to_fit();
        Ok(element)
    }

    /// MJCF has no text, so any is likely an element that has lost its opening bracket.
    fn note_stray_text(&mut self, node: Node, label: &Label) {
        let texts = node.children().filter(Node::is_text).filter_map(|child| child.text());
        if let Some(text) = texts.map(str::trim).find(|text| !text.is_empty()) {
            let cause = format_args!("the text {} is ignored", Quoted(text));
            self.warnings.push(label.warning(cause));
        }
    }

    /// The elements that take the place of an `<include>`.
    fn include(&mut self, include: &Element, depth: usize) -> Result<Vec<Element>> {
        let mut attributes = include.attributes();
        let file = attributes.text("file");
        attributes.finish_leaf()?;
        let path =
            self.store.locate(&self.directory, include.required("file", file)?, &include.label);
        Ok(self.file(&path, &include.label, depth)?.children)
    }
}

fn syntax_error(error: &roxmltree::Error, text: &str, file: &Location) -> ModelError {
    use roxmltree::Error::{UnclosedRootNode, UnexpectedEndOfStream};
    let line = match error {
        UnclosedRootNode | UnexpectedEndOfStream => text.trim_end().lines().count(),
        _ => error.pos().row as usize,
    };
    // The parser's column is one in the tidied text.
    let cause = error.to_string().replace(&format!(" at {}", error.pos()), "");
    Label::at(Location { line: Some(line), ..file.clone() })
        .invalid(format_args!("malformed XML: {cause}"))
}

/// Counts lines in one pass; the parser would count from the top for each element.
struct Cursor<'a> {
    text: &'a str,
    file: Location,
    offset: usize,
    line: usize,
}

impl Cursor<'_> {
    fn advance_to(&mut self, offset: usize) -> Location {
        self.line += self.text[self.offset..offset].matches('\n').count();
        self.offset = offset;
        Location { line: Some(self.line), ..self.file.clone() }
    }
}
