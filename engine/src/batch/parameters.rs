//! Parameters that differ from world to world. Each becomes a column when it is first set.

use std::ops::Range;
use std::sync::Arc;

use phalanx_simd::Pack;

use super::crew::Crew;
use super::pack::{locate, write_lane};
use super::tables::Tables;
use super::{Batch, BatchError, check_room};
use crate::dynamics::{Field, Section, Sections};

impl Batch {
    /// Sets a section in some worlds, from each one's `row`, and derives what follows from it.
    pub(super) fn set_parameter<'a>(
        &mut self,
        (field, section): (Field, Section),
        worlds: impl Iterator<Item = usize> + Clone,
        row: impl Fn(usize) -> &'a [f32],
    ) -> Result<(), BatchError> {
        let own = &self.crew.mechanism.parameters[section];
        worlds.clone().try_for_each(|world| check_possible(field, world, row(world), own))?;
        if section.feature().is_some_and(|feature| !self.model().options().has(feature)) {
            return Ok(());
        }
        let dependents = section.dependents(self.model());
        self.vary(dependents.with(section))?;

        let place = self.place_of(section);
        self.tables.edit(|mut rows| {
            for world in worlds.clone() {
                let (index, lane) = locate(world);
                write_lane(&mut rows.pack_mut(index).parameters[place.clone()], lane, row(world));
            }
        });
        if !dependents.is_empty() {
            self.derive(worlds);
        }
        Ok(())
    }

    /// Where a section stands in the column of parameters. It is empty unless the section varies.
    pub(super) fn place_of(&self, section: Section) -> Range<usize> {
        let mut layout = self.crew.mechanism.parameters.layout(self.crew.varying);
        layout.find(|(one, _)| *one == section).map_or(0..0, |(_, place)| place)
    }

    /// Makes room for more sections, which start with the model's values in every world.
    pub(super) fn vary(&mut self, sections: Sections) -> Result<(), BatchError> {
        let (varying, mechanism) = (self.crew.varying.union(sections), &self.crew.mechanism);
        if varying == self.crew.varying {
            return Ok(());
        }
        let (lengths, packs) = (mechanism.column_lengths(varying), self.pack_count());
        check_room(self.worlds, Tables::bytes_a_pack(lengths))?;
        let mut tables = Tables::new(lengths, packs);
        self.tables.view(|old| {
            tables.edit(|mut new| {
                for index in 0..packs {
                    let (mut old, mut new) = (old.pack(index), new.pack_mut(index));
                    let (kept, wider) =
                        (std::mem::take(&mut old.parameters), std::mem::take(&mut new.parameters));
                    new.zip(old).map(|(new, old)| new.copy_from_slice(old));
                    for (section, place) in mechanism.parameters.layout(varying) {
                        let own = mechanism.parameters[section].iter().copied().map(Pack::splat);
                        let values = kept[self.place_of(section)].iter().copied().chain(own);
                        wider[place].iter_mut().zip(values).for_each(|(row, value)| *row = value);
                    }
                }
            });
        });
        self.crew = Crew::new(Arc::clone(mechanism), self.crew.backend, varying);
        self.tables = tables;
        Ok(())
    }

    /// Brings the derived sections up to date, in the packs that hold some worlds.
    pub(super) fn derive(&mut self, worlds: impl Iterator<Item = usize>) {
        let (crew, mut is_stale) = (&self.crew, vec![false; self.pack_count()]);
        worlds.for_each(|world| is_stale[locate(world).0] = true);
        self.tables.edit(|rows| {
            crew.spread(
                is_stale.len(),
                rows,
                |rows, count| rows.split_off_front(count),
                |worker, index, mut rows| {
                    if is_stale[index] {
                        worker.derive(rows.pack_mut(0).parameters);
                    }
                },
            );
        });
    }
}

/// Checks one world's values against what any model must have, and this one's own.
pub(super) fn check_possible(
    field: Field,
    world: usize,
    values: &[f32],
    own: &[f32],
) -> Result<(), BatchError> {
    let is_inertia = matches!(field, Field::BodyMass | Field::BodyInertia);
    let is_amount = matches!(
        field,
        Field::DofArmature | Field::DofFrictionloss | Field::GeomFriction | Field::PairFriction
    );
    for (index, (&value, &own)) in
        values.iter().zip(own).enumerate().filter(|_| is_inertia || is_amount)
    {
        let must_be_positive = is_inertia && own > 0.0;
        if value < 0.0 || must_be_positive && value == 0.0 {
            let rule = if must_be_positive { "positive" } else { "zero or more" };
            return Err(BatchError::Impossible { array: field.name(), world, index, rule });
        }
    }
    Ok(())
}
