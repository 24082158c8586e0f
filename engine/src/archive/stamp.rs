//! Telling whether a model is the one that a snapshot was taken of.
//!
//! Its [structure](super::structure) must be the same, and is hashed. Its [numbers](super::measures) are stored,
//! and compared to within round-off, because many are derived and a later release may round them another way.
//! Each part is stored under its name, and only those that both sides have are compared. So a release can add
//! a part, or give one that it has changed a new name, and still read older files.

use serde::{Deserialize, Serialize};

use super::SnapshotError;
use super::measures::{Measure, measures};
use super::structure::{structure, trimmings};
use crate::model::Model;

#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Stamp {
    name: String,
    structure: Vec<(String, u64)>,
    measures: Vec<(String, Vec<f32>)>,
    /// It only chooses among models that are otherwise the same.
    trimmings: u64,
}

impl Stamp {
    pub fn of(model: &Model) -> Self {
        let measures = measures(model).into_iter().map(|it| (it.name.into(), it.values));
        Self {
            name: model.name().into(),
            structure: structure(model).map(|(name, hash)| (name.into(), hash)).into(),
            measures: measures.collect(),
            trimmings: trimmings(model),
        }
    }

    /// The place of the one of `models` that it is of. Of several, it is the first that has its trimmings, and
    /// of those, its very numbers.
    pub fn find<'a>(
        &self,
        models: impl IntoIterator<Item = &'a Model>,
    ) -> Result<usize, SnapshotError> {
        let (mut found, mut difference) =
            (Vec::new(), "no model of that name was given".to_owned());
        for (place, model) in models.into_iter().enumerate().filter(|it| it.1.name() == self.name) {
            let measures = measures(model);
            if let Some(what) = self.difference(model, &measures) {
                difference = format!("its {what} differ");
                continue;
            }
            let is_inexact =
                |own: &Measure| part(&self.measures, own.name).is_some_and(|it| *it != own.values);
            match [trimmings(model) != self.trimmings, measures.iter().any(is_inexact)] {
                [false, false] => return Ok(place),
                flaws => found.push((flaws, place)),
            }
        }
        let best = found.into_iter().min().map(|(_, place)| place);
        best.ok_or_else(|| SnapshotError::OtherModel { name: self.name.clone(), difference })
    }

    fn difference(&self, model: &Model, measures: &[Measure]) -> Option<&'static str> {
        let is_other =
            |(name, own): &(&str, u64)| part(&self.structure, name).is_some_and(|it| it != own);
        let is_off =
            |own: &&Measure| part(&self.measures, own.name).is_some_and(|it| !own.agrees_with(it));
        let other = structure(model).into_iter().find(is_other).map(|(name, _)| name);
        other.or_else(|| measures.iter().find(is_off).map(|measure| measure.name))
    }
}

fn part<'a, T>(parts: &'a [(String, T)], name: &str) -> Option<&'a T> {
    parts.iter().find(|(stored, _)| stored == name).map(|(_, value)| value)
}
