//! Saving worlds, restoring them, and copying one into many.

use std::fmt;
use std::sync::{Arc, OnceLock};

use super::pack::{locate, read_lane, write_lane};
use super::{Batch, BatchError};
use crate::archive::Stamp;
use crate::dynamics::{Columns, Sections};
use crate::model::Model;

/// A model's, which is made once for a batch and all its snapshots: terrain takes milliseconds.
pub(super) type LazyStamp = Arc<OnceLock<Stamp>>;

/// All that there is to some worlds of a [`Batch`]: their state, their parameters, and what the
/// solver remembers. A world that is restored from it goes on bit for bit, in any batch of the model
/// that has the same integrator and solver.
#[derive(Clone)]
pub struct Snapshot {
    pub(super) model: Model,
    pub(super) stamp: LazyStamp,
    pub(super) varying: Sections,
    /// Whether the sections that follow from others are up to date. Bytes do not hold them.
    pub(super) is_derived: bool,
    pub(super) worlds: usize,
    /// A row for each world.
    pub(super) columns: Columns<Vec<f32>>,
}

impl Snapshot {
    /// How many worlds it holds.
    pub fn worlds(&self) -> usize {
        self.worlds
    }
}

impl Batch {
    /// Saves the listed worlds, in that order.
    ///
    /// # Errors
    ///
    /// If an index is past the last world.
    pub fn snapshot(&self, worlds: &[usize]) -> Result<Snapshot, BatchError> {
        self.check_indices(worlds)?;
        let lengths = self.crew.mechanism.column_lengths(self.crew.varying);
        let mut columns = lengths.map(|length| vec![0.0; length * worlds.len()]);
        self.tables.view(|rows| {
            for (place, (index, lane)) in worlds.iter().copied().map(locate).enumerate() {
                let both = rows.pack(index).zip(columns.by_mut());
                both.map(|(rows, values)| read_lane(rows, lane, &mut values[place * rows.len()..]));
            }
        });
        Ok(Snapshot {
            stamp: self.stamp.clone(),
            model: self.model().clone(),
            varying: self.crew.varying,
            is_derived: true,
            worlds: worlds.len(),
            columns,
        })
    }

    /// Makes the listed worlds those of a snapshot, in order. A snapshot of one world fills them all.
    ///
    /// # Errors
    ///
    /// If an index is past the last world, the counts differ, or the snapshot is of another model.
    pub fn restore(&mut self, snapshot: &Snapshot, worlds: &[usize]) -> Result<(), BatchError> {
        self.check_indices(worlds)?;
        if snapshot.worlds != 1 && snapshot.worlds != worlds.len() {
            return Err(BatchError::SnapshotSize { held: snapshot.worlds, listed: worlds.len() });
        }
        if snapshot.model != *self.model() {
            return Err(BatchError::OtherModel);
        }
        self.vary(snapshot.varying)?;

        let (own, varying) = (&self.crew.mechanism.parameters, self.crew.varying);
        let lengths = self.crew.mechanism.column_lengths(snapshot.varying);
        self.tables.edit(|mut rows| {
            for (place, (index, lane)) in worlds.iter().copied().map(locate).enumerate() {
                let saved = snapshot.columns.by_ref().zip(lengths);
                let saved = saved
                    .map(|(values, length)| &values[place % snapshot.worlds * length..][..length]);
                let mut pack = rows.pack_mut(index);
                let (parameters, mut rest) =
                    (std::mem::take(&mut pack.parameters), saved.parameters);
                pack.zip(saved).map(|(rows, values)| write_lane(rows, lane, values));
                for (section, place) in own.layout(varying) {
                    let kept = snapshot
                        .varying
                        .has(section)
                        .then(|| rest.split_off(..place.len()))
                        .flatten();
                    write_lane(&mut parameters[place], lane, kept.unwrap_or(&own[section]));
                }
            }
        });
        if !snapshot.is_derived && snapshot.varying.has_dependents(&snapshot.model) {
            self.derive(worlds.iter().copied());
        }
        Ok(())
    }

    /// Makes each of the `targets` a copy of the world `source`.
    ///
    /// # Errors
    ///
    /// If an index is past the last world.
    pub fn copy_world(&mut self, source: usize, targets: &[usize]) -> Result<(), BatchError> {
        self.restore(&self.snapshot(&[source])?, targets)
    }

    fn check_indices(&self, worlds: &[usize]) -> Result<(), BatchError> {
        worlds
            .iter()
            .find(|&&world| world >= self.worlds)
            .map_or(Ok(()), |&world| Err(BatchError::UnknownWorld(world)))
    }
}

impl fmt::Debug for Snapshot {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let mut fields = formatter.debug_struct("Snapshot");
        fields
            .field("model", &self.model.name())
            .field("worlds", &self.worlds)
            .finish_non_exhaustive()
    }
}
