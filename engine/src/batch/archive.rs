//! A snapshot as bytes.
//!
//! After the mark, all is little-endian: the version and the varying sections as `u32`; the model's
//! fingerprint and the number of worlds as `u64`; each column's rows as `f32`; and the XXH3 of all that.

use xxhash_rust::xxh3::{Xxh3, xxh3_64};

use super::{Batch, BatchError, Snapshot};
use crate::dynamics::Sections;
use crate::model::Model;

const MARK: &[u8; 8] = b"PHXBATCH";
const VERSION: u32 = 1;

impl Snapshot {
    /// Bytes that [`Batch::read_snapshot`] takes, in any process and on any machine.
    pub fn to_bytes(&self) -> Vec<u8> {
        let mut bytes = MARK.to_vec();
        bytes.extend([VERSION, self.varying.bits()].map(u32::to_le_bytes).as_flattened());
        bytes.extend(
            [fingerprint(&self.model), self.worlds as u64].map(u64::to_le_bytes).as_flattened(),
        );
        self.columns
            .by_ref()
            .map(|values| bytes.extend(values.iter().flat_map(|one| one.to_le_bytes())));
        bytes.extend(xxh3_64(&bytes).to_le_bytes());
        bytes
    }
}

impl Batch {
    /// Reads what [`Snapshot::to_bytes`] gave for a batch of this model.
    ///
    /// # Errors
    ///
    /// If the bytes are no snapshot, or one that is damaged, of a later version or of another model.
    pub fn read_snapshot(&self, bytes: &[u8]) -> Result<Snapshot, BatchError> {
        let mut rest =
            bytes.strip_prefix(MARK).ok_or(BatchError::Unreadable("is not a snapshot"))?;
        if u32::from_le_bytes(take(&mut rest)?) != VERSION {
            return Err(BatchError::Unreadable("is of a later version"));
        }
        let (whole, checksum) = bytes.split_last_chunk().ok_or(DAMAGED)?;
        if xxh3_64(whole) != u64::from_le_bytes(*checksum) {
            return Err(DAMAGED);
        }
        let varying = Sections::from_bits(u32::from_le_bytes(take(&mut rest)?)).ok_or(DAMAGED)?;
        let [model, worlds] = [take(&mut rest)?, take(&mut rest)?].map(u64::from_le_bytes);
        let (lengths, mut each) = (self.crew.mechanism.column_lengths(varying), 0);
        lengths.map(|length| each += length as u128);
        if model != fingerprint(self.model())
            || rest.len() as u128 != 4 * each * u128::from(worlds) + 8
        {
            return Err(BatchError::OtherModel);
        }
        let worlds = usize::try_from(worlds).map_err(|_| DAMAGED)?;
        let mut values = rest.as_chunks().0.iter().copied().map(f32::from_le_bytes);
        let columns = lengths.map(|length| values.by_ref().take(length * worlds).collect());
        Ok(Snapshot { model: self.model().clone(), varying, worlds, columns })
    }
}

const DAMAGED: BatchError = BatchError::Unreadable("is cut short or altered");

fn take<const N: usize>(bytes: &mut &[u8]) -> Result<[u8; N], BatchError> {
    let front;
    (front, *bytes) = bytes.split_first_chunk().ok_or(DAMAGED)?;
    Ok(*front)
}

/// It is of a model's layout and names, and none of its derived numbers, which a release may correct.
fn fingerprint(model: &Model) -> u64 {
    let bodies = model.bodies().iter().map(|body| (&body.name, body.parent.index()));
    let joints = model.joints().iter().map(|joint| (&joint.name, joint.first_coordinate));
    let geoms = model.geoms().iter().map(|geom| (&geom.name, geom.body.index()));
    let mut hash = Xxh3::new();
    hash.update(model.name().as_bytes());
    for (name, place) in bodies.chain(joints).chain(geoms) {
        hash.update(name.as_deref().unwrap_or_default().as_bytes());
        hash.update(&(place as u64).to_le_bytes());
    }
    hash.digest()
}
