//! Which of the two kinds of file a path holds.

use std::fs::File;
use std::io::Read;
use std::path::Path;

/// Room for a byte-order mark and any white space that an editor might leave.
const FIRST_BYTES: u64 = 1024;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Format {
    Mjcf,
    Gltf,
}

impl Format {
    /// By its first bytes, or else by its extension. What is wrong with a file that has neither is
    /// for its reader to say.
    pub fn of(path: &Path) -> Option<Self> {
        Self::by_contents(path).or_else(|| {
            let extension = path.extension()?.to_ascii_lowercase();
            (extension == "gltf" || extension == "glb").then_some(Self::Gltf)
        })
    }

    fn by_contents(path: &Path) -> Option<Self> {
        // Opening a pipe or a device could block for ever.
        let file = path.is_file().then(|| File::open(path))?.ok()?;
        let mut bytes = Vec::new();
        file.take(FIRST_BYTES).read_to_end(&mut bytes).ok()?;
        match bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(&bytes).trim_ascii_start() {
            [b'g', b'l', b'T', b'F', ..] | [b'{', ..] => Some(Self::Gltf),
            [b'<', ..] => Some(Self::Mjcf),
            _ => None,
        }
    }
}
