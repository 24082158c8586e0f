//! The header of a `.npy` file: a magic string, a version, a length, and a Python dictionary.
//!
//! The crates for this format parse the dictionary as a general Python literal, which brings in a
//! parser generator and a C build step, and they trust the sizes that a file states. An array of
//! plain numbers needs only three simple entries.

use std::io::{self, Read, Write};

use anyhow::{Context, Result, ensure};

use super::tuple;

const MAGIC: &[u8] = b"\x93NUMPY";

/// The format pads the header so that the values start at a multiple of this.
const ALIGNMENT: usize = 64;

pub struct Header {
    /// The element type as NumPy spells it, such as `<f4`.
    pub dtype: String,
    /// Whether the first axis varies fastest.
    pub fortran_order: bool,
    pub shape: Vec<usize>,
}

impl Header {
    /// Leaves `file` at the first value.
    pub fn read(file: &mut impl Read) -> Result<Self> {
        let mut take = |count: usize| {
            let mut bytes = vec![0; count];
            file.read_exact(&mut bytes).context("cannot read the header").map(|()| bytes)
        };
        ensure!(take(MAGIC.len())? == MAGIC, "not a NumPy array");
        // Versions after the first have four bytes of length, for records with very many fields.
        let major_version = take(2)?[0];
        let length = take(if major_version == 1 { 2 } else { 4 })?;
        ensure!(length[2..].iter().all(|&byte| byte == 0), "the header is too long");
        let dictionary = take(u16::from_le_bytes([length[0], length[1]]).into())?;
        Self::parse(&String::from_utf8_lossy(&dictionary))
            .context("the header is not that of a plain array of numbers")
    }

    pub fn write(&self, file: &mut impl Write) -> io::Result<()> {
        let (dtype, shape) = (&self.dtype, tuple(&self.shape));
        let fortran = if self.fortran_order { "True" } else { "False" };
        let dictionary =
            format!("{{'descr': '{dtype}', 'fortran_order': {fortran}, 'shape': {shape}, }}");
        let preamble = MAGIC.len() + 4;
        let length = (preamble + dictionary.len() + 1).next_multiple_of(ALIGNMENT) - preamble;
        file.write_all(&[MAGIC, &[1, 0], &(length as u16).to_le_bytes()].concat())?;
        writeln!(file, "{dictionary:width$}", width = length - 1)
    }

    /// Writers differ in their quotes, their spacing and the order of the keys.
    fn parse(dictionary: &str) -> Option<Self> {
        let dictionary = dictionary.replace('"', "'");
        let after = |key: &str| {
            let rest = dictionary.split_once(key)?.1;
            Some(rest.trim_start().strip_prefix(':')?.trim_start())
        };
        let dtype = after("'descr'")?.strip_prefix('\'')?.split_once('\'')?.0;
        let fortran_order = match after("'fortran_order'")?.split([',', '}']).next()?.trim() {
            "True" => true,
            "False" => false,
            _ => return None,
        };
        let axes = after("'shape'")?.strip_prefix('(')?.split_once(')')?.0;
        let shape = axes.trim().split_terminator(',').map(|length| length.trim().parse().ok());
        Some(Self { dtype: dtype.to_owned(), fortran_order, shape: shape.collect::<Option<_>>()? })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_header_is_written_byte_for_byte_as_numpy_writes_it() {
        let dictionary = "{'descr': '<f4', 'fortran_order': False, 'shape': (3, 0, 12), }";
        let numpys = [b"\x93NUMPY\x01\x00v\x00", format!("{dictionary:117}\n").as_bytes()].concat();
        let mut ours = Vec::new();
        let header = Header { dtype: "<f4".into(), fortran_order: false, shape: vec![3, 0, 12] };
        header.write(&mut ours).unwrap();
        assert_eq!(ours, numpys);
    }

    #[test]
    fn later_versions_and_other_writers_spellings_are_read() {
        let dictionary = br#"{"shape" : ( 3,2, ), "descr":">f8","fortran_order":True}"#;
        let length = (dictionary.len() as u32).to_le_bytes();
        let file = [b"\x93NUMPY\x02\x00", &length[..], dictionary].concat();
        let header = Header::read(&mut file.as_slice()).unwrap();
        assert_eq!((&*header.dtype, header.fortran_order), (">f8", true));
        assert_eq!(header.shape, [3, 2]);
    }
}
