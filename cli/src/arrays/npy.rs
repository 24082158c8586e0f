//! One array in the `.npy` format: a header, then the values.

use std::io::{self, BufWriter, Read, Take, Write};

use anyhow::{Result, bail, ensure};

use super::header::Header;
use super::{Array, allowed_count, tuple, value_count};

/// Small enough to stay in cache between being copied and being converted.
const BLOCK_BYTES: usize = 1 << 16;

/// The shape of the array in a file of `size` bytes, which is checked without reading any values.
pub fn read_shape(file: impl Read, size: u64) -> Result<Vec<usize>> {
    Ok(read_header(&mut file.take(size))?.shape)
}

/// Reads an array of `f32` or `f64` from a file of `size` bytes.
pub fn read(file: impl Read, size: u64) -> Result<Array> {
    let mut file = file.take(size);
    let Header { dtype, fortran_order, shape } = read_header(&mut file)?;
    let stored = match dtype.as_str() {
        "<f4" => read_values(file, &shape, f32::from_le_bytes),
        ">f4" => read_values(file, &shape, f32::from_be_bytes),
        "<f8" => read_values(file, &shape, |bytes| f64::from_le_bytes(bytes) as f32),
        _ => read_values(file, &shape, |bytes| f64::from_be_bytes(bytes) as f32),
    }?;
    if fortran_order { from_fortran_order(&stored) } else { Ok(stored) }
}

/// Writes an array of `f32` whose values are those of `pieces`, one after another.
pub fn write<'a>(
    file: impl Write,
    shape: &[usize],
    pieces: impl Iterator<Item = &'a [f32]>,
) -> io::Result<()> {
    let mut file = BufWriter::with_capacity(BLOCK_BYTES, file);
    let dtype = if cfg!(target_endian = "big") { ">f4" } else { "<f4" };
    Header { dtype: dtype.into(), fortran_order: false, shape: shape.into() }.write(&mut file)?;
    for piece in pieces {
        file.write_all(bytemuck::cast_slice(piece))?;
    }
    file.flush()
}

fn read_header(file: &mut Take<impl Read>) -> Result<Header> {
    let header = Header::read(file)?;
    let width = match header.dtype.as_str() {
        "<f4" | ">f4" => 4,
        "<f8" | ">f8" => 8,
        dtype => bail!("has dtype {dtype}, not float32 or float64"),
    };
    let needed = value_count(&header.shape).and_then(|count| count.checked_mul(width));
    ensure!(
        needed.is_some_and(|needed| needed as u64 == file.limit()),
        "the header's shape {} does not match the {} bytes that follow it",
        tuple(&header.shape),
        file.limit()
    );
    allowed_count(&header.shape)?;
    Ok(header)
}

fn read_values<const WIDTH: usize>(
    mut file: Take<impl Read>,
    shape: &[usize],
    convert: impl Fn([u8; WIDTH]) -> f32,
) -> Result<Array> {
    let mut array = Array::zeros(shape)?;
    let mut block = vec![[0; WIDTH]; BLOCK_BYTES / WIDTH];
    for values in array.values.chunks_mut(block.len()) {
        let block = &mut block[..values.len()];
        file.read_exact(block.as_flattened_mut())?;
        for (value, &bytes) in values.iter_mut().zip(&*block) {
            *value = convert(bytes);
        }
    }
    // An archive compares its checksum only when a read meets the end of the entry.
    ensure!(file.into_inner().read(&mut [0])? == 0, "longer than the archive says");
    Ok(array)
}

/// Reorders values that were stored with the first axis varying fastest.
fn from_fortran_order(stored: &Array) -> Result<Array> {
    let mut array = Array::zeros(&stored.shape)?;
    for (position, value) in array.values.iter_mut().enumerate() {
        // The digits of the position, last axis first, make up the stored one by Horner's rule.
        let (mut rest, mut source) = (position, 0);
        for &length in stored.shape.iter().rev() {
            source = source * length + rest % length;
            rest /= length;
        }
        *value = stored.values[source];
    }
    Ok(array)
}
