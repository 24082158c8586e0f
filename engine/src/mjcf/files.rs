//! Where a model's files come from: memory, and then the disk.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::{fmt, fs, io};

use crate::files;
use crate::model::error::Label;

/// A model's files in memory, for [`Model::from_file_with`](crate::Model::from_file_with).
///
/// The loader looks here first, and adds whatever it reads from the disk. So after one load this holds
/// all that is needed to load the model again, on any machine.
#[derive(Clone, Default)]
pub struct ModelFiles(BTreeMap<PathBuf, Vec<u8>>);

impl ModelFiles {
    /// Adds a file under the path that the loader will seek, which includes any `meshdir`.
    pub fn insert(&mut self, path: impl Into<PathBuf>, contents: Vec<u8>) {
        self.0.insert(plain(&path.into()).to_owned(), contents);
    }

    /// Each file's path and contents.
    pub fn iter(&self) -> impl Iterator<Item = (&Path, &[u8])> {
        self.0.iter().map(|(path, contents)| (path.as_path(), contents.as_slice()))
    }
}

impl fmt::Debug for ModelFiles {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.debug_set().entries(self.0.keys()).finish()
    }
}

/// Paths compare by their components, of which only a leading "." is redundant.
fn plain(path: &Path) -> &Path {
    path.strip_prefix(".").unwrap_or(path)
}

/// With no files in memory, it keeps none either.
pub struct Store<'a>(pub Option<&'a mut ModelFiles>);

impl Store<'_> {
    fn held(&self, path: &Path) -> Option<&Vec<u8>> {
        self.0.as_ref()?.0.get(plain(path))
    }

    /// Where a file is. As in MuJoCo, `directory` is tried before that of the file that names it.
    pub fn locate(&self, directory: &Path, file: &str, namer: &Label) -> PathBuf {
        let file = file.replace('\\', "/");
        let usual = directory.join(&file);
        let beside = namer.location.file.as_deref().and_then(Path::parent).map(|at| at.join(&file));
        let nearness = |path: &Path| (self.held(path).is_some(), path.exists());
        beside
            .filter(|path| self.held(&usual).is_none() && nearness(path) > nearness(&usual))
            .unwrap_or(usual)
    }

    /// One path for all the ways to name a file.
    pub fn identity(&self, path: &Path) -> io::Result<PathBuf> {
        fs::canonicalize(path)
            .or_else(|error| self.held(path).map(|_| plain(path).to_owned()).ok_or(error))
    }

    pub fn length(&self, path: &Path) -> io::Result<u64> {
        self.held(path)
            .map_or_else(|| Ok(fs::metadata(path)?.len()), |bytes| Ok(bytes.len() as u64))
    }

    /// The start of a file, which is not kept.
    pub fn peek(&self, path: &Path, limit: usize) -> io::Result<Vec<u8>> {
        match self.held(path) {
            Some(bytes) => Ok(bytes[..limit.min(bytes.len())].to_vec()),
            None => files::read_at_most(path, limit),
        }
    }

    pub fn read_at_most(&mut self, path: &Path, limit: usize) -> io::Result<Vec<u8>> {
        let bytes = self.peek(path, limit)?;
        if self.held(path).is_none() {
            self.0.iter_mut().for_each(|files| files.insert(path, bytes.clone()));
        }
        Ok(bytes)
    }
}
