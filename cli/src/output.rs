//! An output file of fields, which appears whole or not at all.

use std::fs::{self, File};
use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use phalanx::{Batch, Field, Model};
use tempfile::NamedTempFile;

use crate::arrays::{Array, npz};

pub struct Output<'a> {
    path: &'a Path,
    model: &'a Model,
    fields: Vec<Field>,
}

impl<'a> Output<'a> {
    /// Fails now, not after a long rollout, if `path` cannot be written.
    pub fn new(path: &'a Path, model: &'a Model, wanted: &[Field]) -> Result<Self> {
        // The trial draft is removed at once, so that an interrupted run leaves nothing behind.
        Draft::beside(path).with_context(|| path.display().to_string())?;
        let mut fields = Vec::new();
        for &field in wanted {
            if !fields.contains(&field) {
                fields.push(field);
            }
        }
        Ok(Self { path, model, fields })
    }

    /// The fields, each once.
    pub fn fields(&self) -> &[Field] {
        &self.fields
    }

    /// Room for a row of the fields side by side, at each index of `leading_axes`.
    pub fn table(&self, leading_axes: &[usize]) -> Result<Array> {
        let width = Field::total_len(&self.fields, self.model);
        Array::zeros(&[leading_axes, &[width]].concat())
            .with_context(|| self.path.display().to_string())
    }

    /// Writes the fields at the batch's current state.
    pub fn write_current(&self, batch: &Batch) -> Result<()> {
        let mut table = self.table(&[batch.worlds()])?;
        batch.read(&self.fields, &mut table.values)?;
        self.write(&table)
    }

    /// Writes a filled [`Self::table`] as one array for each field.
    pub fn write(&self, table: &Array) -> Result<()> {
        let write = || {
            let draft = Draft::beside(self.path)?;
            self.write_archive(draft.file.as_file(), table)?;
            draft.publish()
        };
        write().with_context(|| self.path.display().to_string())
    }

    fn write_archive(&self, file: &File, table: &Array) -> Result<()> {
        let (&width, leading_axes) = table.shape.split_last().expect("a table has a row axis");
        let mut archive = npz::Writer::new(file);
        let mut start = 0;
        for field in &self.fields {
            let columns = start..start + field.len(self.model);
            let shape = [leading_axes, &field.shape(self.model)].concat();
            // A table of no width has no values, and so no rows of any length.
            let rows = table.values.chunks_exact(width.max(1));
            archive.add(field.name(), &shape, rows.map(|row| &row[columns.clone()]))?;
            start = columns.end;
        }
        archive.finish()
    }
}

/// A hidden file that is removed when dropped, unless it has taken its target's place.
struct Draft {
    file: NamedTempFile,
    target: PathBuf,
}

impl Draft {
    fn beside(path: &Path) -> Result<Self> {
        // A rename replaces whatever is there, so links are followed and devices are refused.
        let (target, permissions) = match fs::metadata(path) {
            Ok(existing) => {
                ensure!(existing.is_file(), "not a regular file");
                (fs::canonicalize(path)?, Some(existing.permissions()))
            }
            Err(error) if error.kind() == ErrorKind::NotFound => (path.to_owned(), None),
            Err(error) => return Err(error.into()),
        };
        let folder = target.parent().context("not a file name")?;
        // tempfile's own way to create a file would make it private to its owner.
        let file = tempfile::Builder::new()
            .prefix(".phalanx-")
            .make_in(folder, |name| File::create_new(name))?;
        if let Some(permissions) = permissions {
            file.as_file().set_permissions(permissions)?;
        }
        Ok(Self { file, target })
    }

    fn publish(self) -> Result<()> {
        self.file.persist(self.target).map_err(|failure| failure.error)?;
        Ok(())
    }
}
