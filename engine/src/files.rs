//! Reading files without trusting their size or their kind.

use std::fs::{self, File};
use std::io::{self, Read};
use std::path::Path;

/// The start of a file.
pub(crate) fn read_at_most(path: &Path, limit: usize) -> io::Result<Vec<u8>> {
    // Opening a pipe or a device could block for ever.
    if !fs::metadata(path)?.is_file() {
        return Err(io::Error::other("it is not a regular file"));
    }
    let mut bytes = Vec::new();
    File::open(path)?.take(limit as u64).read_to_end(&mut bytes)?;
    Ok(bytes)
}

/// The whole of a file, unless it is longer than `limit`.
pub(crate) fn read_whole(path: &Path, limit: usize) -> io::Result<Vec<u8>> {
    match fs::metadata(path)?.len() {
        length if length > limit as u64 => {
            Err(io::Error::other(format!("it has {length} bytes, over the limit of {limit}")))
        }
        _ => read_at_most(path, limit),
    }
}
