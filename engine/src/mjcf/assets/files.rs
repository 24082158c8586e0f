//! The files that assets are read from.

use std::fmt::Display;
use std::path::PathBuf;

use crate::mjcf::files::Store;
use crate::mjcf::limits::MOST_ASSET_BYTES;
use crate::model::error::{Label, ModelError, ModelErrorKind, Result};

/// Finds and reads assets' files, within a limit on their total size.
pub struct Files<'a> {
    pub store: Store<'a>,
    pub directory: PathBuf,
    pub strips_paths: bool,
    pub bytes: usize,
    /// What the limit is of, for its message.
    pub counted: &'static str,
}

pub struct File {
    pub path: PathBuf,
    pub bytes: Vec<u8>,
}

impl Files<'_> {
    pub fn locate(&self, name: &str, blame: &Label) -> PathBuf {
        let bare = name.rsplit(['/', '\\']).next().filter(|_| self.strips_paths);
        self.store.locate(&self.directory, bare.unwrap_or(name), blame)
    }

    pub fn read(&mut self, name: &str, blame: &Label) -> Result<File> {
        let path = self.locate(name, blame);
        let room = MOST_ASSET_BYTES - self.bytes;
        if self.store.length(&path).is_ok_and(|length| length > room as u64) {
            return Err(blame.too_many(self.counted, MOST_ASSET_BYTES >> 20));
        }
        let bytes = self.store.read_at_most(&path, room).map_err(|error| {
            let cause = format_args!("cannot read {}: {error}", path.display());
            blame.error(ModelErrorKind::Unreadable, cause)
        })?;
        self.bytes += bytes.len();
        Ok(File { path, bytes })
    }
}

impl File {
    /// The last word of its media type if that is given, and otherwise its extension.
    pub fn format(&self, content_type: Option<&str>) -> String {
        let given = content_type.and_then(|kind| kind.rsplit(['/', '.']).next());
        given.or(self.path.extension().and_then(|end| end.to_str())).unwrap_or("").to_lowercase()
    }

    pub fn fault(&self, blame: &Label, cause: impl Display) -> ModelError {
        blame.invalid(format_args!("{}: {cause}", self.path.display()))
    }
}
