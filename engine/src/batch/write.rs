//! Setting and resetting the state.

use super::error::{check_finite, check_length};
use super::pack::{locate, reset_lane, write_lane};
use super::{Batch, BatchError};
use crate::dynamics::Field;

impl Batch {
    /// Sets [`Qpos`](Field::Qpos), [`Qvel`](Field::Qvel) or [`Ctrl`](Field::Ctrl) from a row for
    /// each world. Controls hold until they are set again.
    ///
    /// The solver still starts from its last contact forces; [`reset`](Self::reset) first to have
    /// a world forget its past.
    ///
    /// # Errors
    ///
    /// If the field is a derived one, or `values` has the wrong length or is not finite.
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

    /// Makes every world as it was when the batch was new: at rest in the reference pose, with no
    /// controls.
    pub fn reset(&mut self) {
        self.reset_worlds(0..self.worlds);
    }

    /// Like [`reset`](Self::reset), for the worlds where `mask` is true.
    ///
    /// # Errors
    ///
    /// If `mask` has the wrong length.
    pub fn reset_where(&mut self, mask: &[bool]) -> Result<(), BatchError> {
        self.reset_worlds(self.masked(mask)?);
        Ok(())
    }

    fn masked<'a>(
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
        if !matches!(field, Field::Qpos | Field::Qvel | Field::Ctrl) {
            return Err(BatchError::Derived(field));
        }
        let each = field.len(self.model());
        check_length(field.name(), values.len(), self.worlds, each)?;
        let row = |world: usize| &values[world * each..][..each];
        worlds.clone().try_for_each(|world| check_finite(field.name(), world, row(world)))?;

        self.tables.edit(|mut rows| {
            for world in worlds {
                let (index, lane) = locate(world);
                let pack = rows.pack_mut(index);
                let column = match field {
                    Field::Qpos => pack.positions,
                    Field::Qvel => pack.velocities,
                    _ => pack.controls,
                };
                write_lane(column, lane, row(world));
            }
        });
        Ok(())
    }

    fn reset_worlds(&mut self, worlds: impl Iterator<Item = usize>) {
        let positions = self.crew.mechanism.model.reference_positions();
        self.tables.edit(|mut rows| {
            for (index, lane) in worlds.map(locate) {
                reset_lane(&mut rows.pack_mut(index), lane, positions);
            }
        });
    }
}
