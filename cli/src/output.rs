//! An output file, which appears whole or not at all.

use std::fs::{self, File};
use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use phalanx::{Batch, Field, Model};
use tempfile::NamedTempFile;

use crate::arrays::{Array, npz};

/// Where a file is to go.
pub struct Destination<'a> {
    path: &'a Path,
}

impl<'a> Destination<'a> {
    /// Fails now, not after a long run, if `path` cannot be written.
    pub fn new(path: &'a Path) -> Result<Self> {
        // The trial draft is removed at once, so that an interrupted run leaves nothing behind.
        Draft::beside(path).with_context(|| path.display().to_string())?;
        Ok(Self { path })
    }

    /// Writes the arrays that `fill` adds.
    pub fn write(&self, fill: impl FnOnce(&mut npz::Writer<&File>) -> Result<()>) -> Result<()> {
        self.write_file(|file| {
            let mut archive = npz::Writer::new(file);
            fill(&mut archive)?;
            archive.finish()
        })
    }

    /// Writes whatever `fill` does.
    pub fn write_file(&self, fill: impl FnOnce(&File) -> Result<()>) -> Result<()> {
        let write = || {
            let draft = Draft::beside(self.path)?;
            fill(draft.file.as_file())?;
            draft.publish()
        };
        write().with_context(|| self.path.display().to_string())
    }
}

/// An archive of a model's fields.
pub struct Output<'a> {
    destination: Destination<'a>,
    model: &'a Model,
    fields: Vec<Field>,
}

impl<'a> Output<'a> {
    pub fn new(path: &'a Path, model: &'a Model, wanted: &[Field]) -> Result<Self> {
        let destination = Destination::new(path)?;
        let mut fields = Vec::new();
        for &field in wanted {
            if !fields.contains(&field) {
                fields.push(field);
            }
        }
        Ok(Self { destination, model, fields })
    }

    /// The fields, each once.
    pub fn fields(&self) -> &[Field] {
        &self.fields
    }

    /// Room for a row of the fields side by side, at each index of `leading_axes`.
    pub fn table(&self, leading_axes: &[usize]) -> Result<Array> {
        let width = Field::total_len(&self.fields, self.model);
        Array::zeros(&[leading_axes, &[width]].concat())
            .with_context(|| self.destination.path.display().to_string())
    }

    /// Writes the fields at the batch's current state.
    pub fn write_current(&self, batch: &Batch) -> Result<()> {
        let mut table = self.table(&[batch.worlds()])?;
        batch.read(&self.fields, &mut table.values)?;
        self.write(&table)
    }

    /// Writes a filled [`Self::table`] as one array for each field.
    pub fn write(&self, table: &Array) -> Result<()> {
        self.destination.write(|archive| self.add_fields(archive, table))
    }

    fn add_fields(&self, archive: &mut npz::Writer<&File>, table: &Array) -> Result<()> {
        let (&width, leading_axes) = table.shape.split_last().expect("a table has a row axis");
        let mut start = 0;
        for field in &self.fields {
            let columns = start..start + field.len(self.model);
            let shape = [leading_axes, &field.shape(self.model)].concat();
            // A table of no width has no values, and so no rows of any length.
            let rows = table.values.chunks_exact(width.max(1));
            archive.add(field.name(), &shape, rows.map(|row| &row[columns.clone()]))?;
            start = columns.end;
        }
        Ok(())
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
