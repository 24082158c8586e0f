//! Starting worlds afresh.

use super::pack::{fill_lane, locate, write_lane};
use super::{Batch, BatchError};
use crate::dynamics::{Section, Sections};
use crate::model::{Keyframe, KeyframeId};

impl Batch {
    /// Puts every world at rest in the reference pose, with no controls, no applied forces and no memory
    /// of its past. Equalities and mocap bodies are as the model has them. Masses, friction, gains and
    /// the like stay as they were set.
    pub fn reset(&mut self) {
        self.reset_worlds(0..self.worlds, None);
    }

    /// Like [`reset`](Self::reset), for the worlds where `mask` is true.
    ///
    /// # Errors
    ///
    /// If `mask` has the wrong length.
    pub fn reset_where(&mut self, mask: &[bool]) -> Result<(), BatchError> {
        self.reset_worlds(self.masked(mask)?, None);
        Ok(())
    }

    /// Like [`reset`](Self::reset), but to the state of a keyframe.
    ///
    /// # Errors
    ///
    /// If the keyframe is not this model's.
    pub fn reset_to(&mut self, keyframe: KeyframeId) -> Result<(), BatchError> {
        self.reset_to_where(&vec![true; self.worlds], keyframe)
    }

    /// Like [`reset_to`](Self::reset_to), for the worlds where `mask` is true.
    ///
    /// # Errors
    ///
    /// If the keyframe is not this model's, or `mask` has the wrong length.
    pub fn reset_to_where(
        &mut self,
        mask: &[bool],
        keyframe: KeyframeId,
    ) -> Result<(), BatchError> {
        let (worlds, model) = (self.masked(mask)?, self.model().clone());
        let key = model
            .keyframes()
            .get(keyframe.index())
            .ok_or(BatchError::UnknownKeyframe(keyframe.index()))?;
        if !key.mocap_positions.is_empty() {
            self.vary(
                Sections::default().with(Section::MocapPositions).with(Section::MocapRotations),
            )?;
        }
        self.reset_worlds(worlds, Some(key));
        Ok(())
    }

    fn reset_worlds(&mut self, worlds: impl Iterator<Item = usize>, key: Option<&Keyframe>) {
        let (mechanism, varying) = (&self.crew.mechanism, self.crew.varying);
        let start = |section| match (key, section) {
            (Some(key), Section::MocapPositions) => &key.mocap_positions,
            (Some(key), Section::MocapRotations) => &key.mocap_rotations,
            _ => &mechanism.parameters[section],
        };
        self.tables.edit(|mut rows| {
            for (index, lane) in worlds.map(locate) {
                let mut pack = rows.pack_mut(index);
                let parameters = std::mem::take(&mut pack.parameters);
                for (section, place) in
                    mechanism.parameters.layout(varying).filter(|(one, _)| one.is_input())
                {
                    write_lane(&mut parameters[place], lane, start(section));
                }
                pack.by_mut().map(|rows| fill_lane(rows, lane, 0.0));
                write_lane(
                    pack.positions,
                    lane,
                    key.map_or(mechanism.model.reference_positions(), |key| &key.positions),
                );
                if let Some(key) = key {
                    write_lane(pack.velocities, lane, &key.velocities);
                    write_lane(pack.activations, lane, &key.activations);
                    write_lane(pack.controls, lane, &key.controls);
                }
            }
        });
    }
}
