//! A folder of asset files, which stands for the console's ROM.

use std::io::ErrorKind;
use std::path::{self, Path, PathBuf};

use super::MOST_BYTES;
use crate::animation::error::{AnimationError, Result, require};
use crate::files;

/// A kind of asset: its name in errors, and its files' extension.
pub(super) struct Kind(&'static str, &'static str);

pub(super) const SKELETON: Kind = Kind("skeleton", "nczxskel");
pub(super) const MESH: Kind = Kind("mesh", "nczxmesh");
pub(super) const CLIP: Kind = Kind("clip", "nczxanim");

#[derive(Default)]
pub(super) struct Pack {
    /// Absolute, so that a change of the working directory does not move it.
    folder: Option<PathBuf>,
}

impl Pack {
    pub fn open(folder: &Path) -> Result<Self> {
        let in_folder = |cause| AnimationError::in_file(folder, cause);
        if !folder.metadata().map_err(in_folder)?.is_dir() {
            return Err(AnimationError::in_file(folder, "an asset pack must be a folder"));
        }
        Ok(Self { folder: Some(path::absolute(folder).map_err(in_folder)?) })
    }

    /// Gives an asset's bytes to `read`, and names the file in any error.
    pub fn read<T>(
        &self,
        Kind(what, extension): Kind,
        id: &str,
        read: impl FnOnce(&[u8]) -> Result<T>,
    ) -> Result<T> {
        check_id(id)?;
        let Some(folder) = &self.folder else {
            return Err(AnimationError::at(format_args!("{what} {id:?}"), "no asset pack is open"));
        };
        let path = folder.join(format!("{id}.{extension}"));
        let bytes = files::read_whole(&path, MOST_BYTES).map_err(|cause| match cause.kind() {
            ErrorKind::NotFound => AnimationError::Unknown { what, id: id.to_owned() },
            _ => AnimationError::in_file(&path, cause),
        })?;
        read(&bytes).map_err(|cause| AnimationError::in_file(&path, cause))
    }
}

/// With no separator of any system, and an extension after it, an id cannot name another folder.
fn check_id(id: &str) -> Result<()> {
    let is_plain = |letter: char| !letter.is_control() && !"/\\:".contains(letter);
    let rule = "a plain name, with no slash, backslash, colon or control character";
    require(!id.is_empty() && id.chars().all(is_plain), "an id", rule, format_args!("{id:?}"))
}
