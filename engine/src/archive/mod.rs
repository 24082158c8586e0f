//! Snapshots as bytes: the frame around them, and what more than one kind of them holds.
//!
//! A file is a mark of eight bytes, the version as a `u32`, the length of the record as a `u64`, the
//! record in postcard's encoding, and the XXH3 of all that as a `u64`. Those numbers are little-endian.
//!
//! postcard writes no names, so the order and the types of a record's fields, and the order of its
//! enums' variants, are the format. `docs/snapshots.md` says how to change them.

mod error;
mod measures;
mod shapes;
mod stamp;
mod structure;

pub use error::SnapshotError;
pub(crate) use error::{Checked, Fault, ensure};
use glam::{Quat, Vec3};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
pub(crate) use shapes::{ShapeRecord, ShapeTable};
pub(crate) use stamp::Stamp;
use xxhash_rust::xxh3::xxh3_64;

use crate::pose::Pose;

/// One kind of file.
pub(crate) struct Format {
    pub mark: &'static [u8; 8],
    pub version: u32,
    /// What it is a snapshot of.
    pub subject: &'static str,
}

impl Format {
    const HEADER: usize = 20;

    pub fn write(&self, record: &impl Serialize) -> Vec<u8> {
        let header = [&self.mark[..], &self.version.to_le_bytes(), &[0; 8]].concat();
        let mut bytes = postcard::to_extend(record, header).expect("every list has a length");
        let length = (bytes.len() - Self::HEADER) as u64;
        bytes[Self::HEADER - 8..Self::HEADER].copy_from_slice(&length.to_le_bytes());
        bytes.extend(xxh3_64(&bytes).to_le_bytes());
        bytes
    }

    pub fn read<T: DeserializeOwned>(&self, bytes: &[u8]) -> Result<T, SnapshotError> {
        if bytes.iter().zip(self.mark).any(|(found, own)| found != own) {
            return Err(SnapshotError::OtherFormat(self.subject));
        }
        let mut rest = bytes;
        take::<8>(&mut rest)?;
        let found = u32::from_le_bytes(take(&mut rest)?);
        if found > self.version {
            return Err(SnapshotError::Newer { found, known: self.version });
        }
        let length = usize::try_from(u64::from_le_bytes(take(&mut rest)?)).unwrap_or(usize::MAX);
        let record = rest.split_off(..length).ok_or(SnapshotError::Truncated)?;
        let checksum = u64::from_le_bytes(take(&mut rest)?);
        if found == 0 || !rest.is_empty() || checksum != xxh3_64(&bytes[..bytes.len() - 8]) {
            return Err(SnapshotError::Altered);
        }
        match postcard::take_from_bytes(record) {
            Ok((record, [])) => Ok(record),
            _ => Err(SnapshotError::Invalid("its record cannot be decoded".into())),
        }
    }
}

fn take<const N: usize>(bytes: &mut &[u8]) -> Result<[u8; N], SnapshotError> {
    let front;
    (front, *bytes) = bytes.split_first_chunk().ok_or(SnapshotError::Truncated)?;
    Ok(*front)
}

#[derive(Clone, Copy, Serialize, Deserialize)]
pub(crate) struct PoseRecord(pub Vec3, pub Quat);

impl PoseRecord {
    pub fn of(pose: Pose) -> Self {
        Self(pose.position, pose.rotation)
    }

    /// It is not normalised, since that could change its bits.
    pub fn restored(self) -> Checked<Pose> {
        let is_unit = (self.1.length_squared() - 1.0).abs() < 1e-3;
        ensure(self.0.is_finite() && is_unit, "a pose must be finite, with a unit quaternion")?;
        Ok(Pose::new(self.0, self.1))
    }
}
