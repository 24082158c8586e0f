//! A file's JSON, and the `.glb` container around it.

use std::borrow::Cow;
use std::fmt::Display;
use std::io::{self, BufWriter, Write};

use serde_json::{Value, json};

/// A JSON array, kept as text. A crowd's would take ten times the memory as [`Value`]s.
#[derive(Default)]
pub struct List {
    text: String,
    count: usize,
}

impl List {
    /// Returns its index.
    pub fn push(&mut self, item: Value) -> usize {
        self.text += if self.count > 0 { "," } else { "" };
        self.text += &item.to_string();
        self.count += 1;
        self.count - 1
    }

    pub fn is_empty(&self) -> bool {
        self.count == 0
    }
}

impl Display for List {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(formatter, "[{}]", self.text)
    }
}

/// The root object, but for its closing brace.
pub struct Document(String);

impl Document {
    pub fn new() -> Self {
        let generator = concat!("Phalanx ", env!("CARGO_PKG_VERSION"));
        Self(format!(r#"{{"asset":{}"#, json!({"version": "2.0", "generator": generator})))
    }

    /// `json` must print as JSON.
    pub fn set(&mut self, key: &'static str, json: impl Display) {
        self.0 += &format!(r#","{key}":{json}"#);
    }

    /// An empty one is left out, as glTF demands.
    pub fn set_list(&mut self, key: &'static str, list: &List) {
        if !list.is_empty() {
            self.set(key, list);
        }
    }

    /// `None` if the whole is too long for its header.
    pub fn with_binary<'a>(self, binary: &'a [Cow<'a, [u8]>]) -> Option<Glb<'a>> {
        let mut json = self.0 + "}";
        json += &" ".repeat(padding(json.len()));
        let binary_length: usize = binary.iter().map(|bytes| bytes.len()).sum();
        let headers = FILE_HEADER + CHUNK_HEADER * if binary.is_empty() { 1 } else { 2 };
        let length = (headers + json.len() + binary_length).try_into().ok()?;
        Some(Glb { length, json, binary, binary_length: binary_length.try_into().ok()? })
    }
}

const FILE_HEADER: usize = 12;
const CHUNK_HEADER: usize = 8;
const VERSION: u32 = 2;

/// How many bytes make a length up to a multiple of four.
pub fn padding(length: usize) -> usize {
    length.next_multiple_of(4) - length
}

/// A whole file. The JSON and the binary data are both padded.
pub struct Glb<'a> {
    length: u32,
    json: String,
    binary: &'a [Cow<'a, [u8]>],
    binary_length: u32,
}

impl Glb<'_> {
    pub fn write(&self, out: impl Write) -> io::Result<()> {
        let mut out = BufWriter::new(out);
        out.write_all([*b"glTF", VERSION.to_le_bytes(), self.length.to_le_bytes()].as_flattened())?;
        out.write_all([(self.json.len() as u32).to_le_bytes(), *b"JSON"].as_flattened())?;
        out.write_all(self.json.as_bytes())?;
        if !self.binary.is_empty() {
            out.write_all([self.binary_length.to_le_bytes(), *b"BIN\0"].as_flattened())?;
            self.binary.iter().try_for_each(|bytes| out.write_all(bytes))?;
        }
        out.flush()
    }
}
