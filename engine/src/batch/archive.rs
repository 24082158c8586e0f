//! A snapshot as bytes.

use std::borrow::Cow;

use serde::{Deserialize, Serialize};

use super::error::check_finite;
use super::parameters::check_possible;
use super::{Batch, Snapshot};
use crate::archive::{Checked, Fault, Format, SnapshotError, Stamp, ensure};
use crate::dynamics::{Columns, Field, Section, Sections, Source};

const FORMAT: Format = Format { mark: b"PHXBATCH", version: 1, subject: "batch" };

/// Each array has a row for each world.
#[derive(Serialize, Deserialize)]
struct BatchRecord<'a> {
    model: Cow<'a, Stamp>,
    worlds: u32,
    positions: Cow<'a, [f32]>,
    velocities: Cow<'a, [f32]>,
    controls: Cow<'a, [f32]>,
    activations: Cow<'a, [f32]>,
    /// The solver's guesses. A release that keeps another number of them starts without.
    warm_starts: Cow<'a, [f32]>,
    /// Those that have been set, by their fields' names. What follows from them is derived again.
    parameters: Vec<(String, Vec<f32>)>,
}

/// The sections that can be set, with their fields.
fn given_sections() -> impl Iterator<Item = (Field, Section)> {
    Field::ALL.iter().filter_map(|&field| match field.source() {
        Source::Parameter(section) => Some((field, section)),
        _ => None,
    })
}

impl Snapshot {
    /// Bytes that [`Batch::read_snapshot`] takes, in any process and on any machine.
    pub fn to_bytes(&self) -> Vec<u8> {
        let Columns { positions, velocities, controls, activations, warm_starts, parameters } =
            self.columns.by_ref().map(|values| Cow::from(&values[..]));
        let each = parameters.len() / self.worlds.max(1);
        let mut arrays = Vec::from_iter(given_sections().filter(|it| self.varying.has(it.1)));
        // That is their order in a row, where they come before those that are derived.
        arrays.sort_by_key(|&(_, section)| section as usize);
        let mut start = 0;
        let arrays = arrays.into_iter().map(|(field, _)| {
            let place = start..start + field.len(&self.model);
            start = place.end;
            let rows =
                (0..self.worlds).flat_map(|world| &parameters[world * each..][place.clone()]);
            (field.name().to_owned(), rows.copied().collect())
        });
        FORMAT.write(&BatchRecord {
            model: Cow::Borrowed(self.stamp.get_or_init(|| Stamp::of(&self.model))),
            worlds: self.worlds as u32,
            positions,
            velocities,
            controls,
            activations,
            warm_starts,
            parameters: arrays.collect(),
        })
    }
}

impl Batch {
    /// Reads what [`Snapshot::to_bytes`] gave for a batch of this model.
    ///
    /// # Errors
    ///
    /// If the bytes are no snapshot of a batch, or one that is truncated, altered, newer than this
    /// release, of another model or not valid.
    pub fn read_snapshot(&self, bytes: &[u8]) -> Result<Snapshot, SnapshotError> {
        let record: BatchRecord = FORMAT.read(bytes)?;
        record.model.find([self.model()])?;
        self.snapshot_of(record).map_err(Fault::refusal)
    }

    fn snapshot_of(&self, record: BatchRecord) -> Checked<Snapshot> {
        let (mechanism, worlds) = (&self.crew.mechanism, record.worlds as usize);
        let (varying, given) = self.checked_parameters(&record.parameters, worlds)?;
        let lengths = mechanism.column_lengths(varying);
        let mut columns = Columns {
            positions: record.positions.into_owned(),
            velocities: record.velocities.into_owned(),
            controls: record.controls.into_owned(),
            activations: record.activations.into_owned(),
            warm_starts: record.warm_starts.into_owned(),
            parameters: Vec::new(),
        };
        let fits = |values: &[f32], each: usize| each.checked_mul(worlds) == Some(values.len());
        for field in [Field::Qpos, Field::Qvel, Field::Ctrl, Field::Act] {
            let column = columns.by_ref().zip(lengths).of(field);
            ensure(column.is_some_and(|(values, each)| fits(values, each)), ROW_EACH)?;
        }
        if !fits(&columns.warm_starts, lengths.warm_starts) {
            // Only a count that the file's size vouches for may be allocated.
            ensure(lengths.positions > 0, ROW_EACH)?;
            columns.warm_starts = vec![0.0; lengths.warm_starts * worlds];
        }
        for world in 0..if lengths.parameters > 0 { worlds } else { 0 } {
            for (section, place) in mechanism.parameters.layout(varying) {
                let values = given.iter().find(|(one, _)| *one == section);
                let row = values.map(|(_, values)| &values[world * place.len()..][..place.len()]);
                columns.parameters.extend(row.unwrap_or(&mechanism.parameters[section]));
            }
        }
        let (model, stamp) = (self.model().clone(), self.stamp.clone());
        Ok(Snapshot { model, stamp, varying, is_derived: false, worlds, columns })
    }

    /// Holds stored parameters to the rules that [`Batch::set`] has. Returns all that vary with them.
    fn checked_parameters<'a>(
        &self,
        arrays: &'a [(String, Vec<f32>)],
        worlds: usize,
    ) -> Checked<(Sections, Vec<Given<'a>>)> {
        let (mut varying, mut given) = (Sections::default(), Vec::<Given>::new());
        for (name, values) in arrays {
            let known = given_sections().find(|(field, _)| field.name() == name);
            let known = known.filter(|&(_, section)| given.iter().all(|&(one, _)| one != section));
            let (field, section) =
                known.ok_or_else(|| Fault::new("each parameter must be known, and there once"))?;
            let own = &self.crew.mechanism.parameters[section];
            ensure(own.len().checked_mul(worlds) == Some(values.len()), ROW_EACH)?;
            for (world, row) in values.chunks(own.len().max(1)).enumerate() {
                check_finite(field.name(), world, row)?;
                check_possible(field, world, row, own)?;
            }
            if !own.is_empty() {
                varying = varying.union(section.dependents(self.model())).with(section);
                given.push((section, &values[..]));
            }
        }
        Ok((varying, given))
    }
}

type Given<'a> = (Section, &'a [f32]);

const ROW_EACH: &str = "each array must have a row for each world";
