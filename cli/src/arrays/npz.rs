//! Named arrays in the `.npz` format: a zip archive of `.npy` files.

use std::fs::File;
use std::io::{BufReader, Seek, Write};

use anyhow::{Result, anyhow};
use zip::write::SimpleFileOptions;
use zip::{CompressionMethod, ZipArchive, ZipWriter};

use super::{Array, npy};

pub struct Reader(ZipArchive<BufReader<File>>);

impl Reader {
    pub fn new(file: File) -> Result<Self> {
        // The zip error's own text already includes its source's.
        let archive = ZipArchive::new(BufReader::new(file));
        archive.map(Self).map_err(|error| anyhow!("not an .npz archive: {error}"))
    }

    /// The names of the arrays, in the order in which [`Self::read`] numbers them.
    pub fn names(&self) -> Result<Vec<String>> {
        let name = |file: &str| file.strip_suffix(".npy").unwrap_or(file).to_owned();
        self.0.file_names().map(|file| Ok(name(&file?))).collect()
    }

    pub fn shape(&mut self, index: usize) -> Result<Vec<usize>> {
        let entry = self.0.by_index(index)?;
        let size = entry.size();
        npy::read_shape(entry, size)
    }

    pub fn read(&mut self, index: usize) -> Result<Array> {
        let entry = self.0.by_index(index)?;
        let size = entry.size();
        npy::read(entry, size)
    }
}

pub struct Writer<W: Write + Seek>(ZipWriter<W>);

impl<W: Write + Seek> Writer<W> {
    pub fn new(file: W) -> Self {
        Self(ZipWriter::new(file))
    }

    /// Adds an array whose values are those of `pieces`, one after another.
    pub fn add<'a>(
        &mut self,
        name: &str,
        shape: &[usize],
        pieces: impl Iterator<Item = &'a [f32]>,
    ) -> Result<()> {
        // Simulated floats hardly compress, and deflating them takes longer than computing them.
        let options = SimpleFileOptions::default()
            .compression_method(CompressionMethod::Stored)
            .large_file(true);
        self.0.start_file(format!("{name}.npy"), options)?;
        Ok(npy::write(&mut self.0, shape, pieces)?)
    }

    pub fn finish(self) -> Result<()> {
        Ok(self.0.finish()?.flush()?)
    }
}
