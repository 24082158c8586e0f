//! Setting fields.

use super::error::{check_finite, check_length};
use super::pack::{locate, write_lane};
use super::{Batch, BatchError};
use crate::dynamics::{Field, Source};

impl Batch {
    /// Sets [a field that can be set](Field::is_settable) from a row for each world. All but the
    /// state hold until they are set again. What follows from a mass or a gain is brought up to date.
    ///
    /// The solver still starts from what it last found; [`reset`](Self::reset) first to have
    /// a world forget its past.
    ///
    /// # Errors
    ///
    /// If the field is a derived one, or `values` has the wrong length, is not finite, or is
    /// impossible, as a negative mass is.
    pub fn set(&mut self, field: Field, values: &[f32]) -> Result<(), BatchError> {
        self.set_worlds(field, 0..self.worlds, values)
    }

    /// Like [`set`](Self::set), for the worlds where `mask` is true. `values` still has a row for
    /// every world; the other rows are not looked at.
    ///
    /// # Errors
    ///
    /// As for [`set`](Self::set), or if `mask` has the wrong length.
    pub fn set_where(
        &mut self,
        mask: &[bool],
        field: Field,
        values: &[f32],
    ) -> Result<(), BatchError> {
        self.set_worlds(field, self.masked(mask)?, values)
    }

    pub(super) fn masked<'a>(
        &self,
        mask: &'a [bool],
    ) -> Result<impl Iterator<Item = usize> + Clone + use<'a>, BatchError> {
        check_length("the mask", mask.len(), self.worlds, 1)?;
        Ok((0..mask.len()).filter(|&world| mask[world]))
    }

    fn set_worlds(
        &mut self,
        field: Field,
        worlds: impl Iterator<Item = usize> + Clone,
        values: &[f32],
    ) -> Result<(), BatchError> {
        if !field.is_settable() {
            return Err(BatchError::Derived(field));
        }
        let each = field.len(self.model());
        check_length(field.name(), values.len(), self.worlds, each)?;
        let row = |world: usize| &values[world * each..][..each];
        worlds.clone().try_for_each(|world| check_finite(field.name(), world, row(world)))?;
        if let Source::Parameter(section) = field.source() {
            return self.set_parameter((field, section), worlds, row);
        }
        self.tables.edit(|mut rows| {
            for world in worlds {
                let (index, lane) = locate(world);
                write_lane(rows.pack_mut(index).of(field).unwrap_or_default(), lane, row(world));
            }
        });
        Ok(())
    }
}
