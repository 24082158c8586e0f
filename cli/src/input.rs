//! The states and controls in an input file, checked against the model.

use std::fs::File;
use std::path::Path;

use anyhow::{Context, Result, bail, ensure};
use phalanx::{Batch, BatchSettings, Field, Model};

use crate::arrays::{Array, npz, tuple};

/// No batch holds more, however small its model.
const MOST_WORLDS: usize = 1 << 29;

/// The form that `ctrl` takes.
#[derive(Clone, Copy)]
pub enum ControlShape {
    /// (N, nu)
    Single,
    /// (N, T, nu)
    Sequence,
}

/// Arrays that have the same number of worlds, the model's widths and finite values.
#[derive(Default)]
pub struct Input {
    /// Zero only while no array has been read.
    pub worlds: usize,
    /// A row for each world, of each field but the controls.
    pub fields: Vec<(Field, Array)>,
    pub controls: Option<Array>,
}

impl Input {
    pub fn read(path: &Path, model: &Model, controls: ControlShape) -> Result<Self> {
        Self::read_archive(path, model, controls).with_context(|| path.display().to_string())
    }

    /// A batch in the given state. What was not given stays as in a new batch.
    pub fn batch(&self, model: &Model, settings: BatchSettings) -> Result<Batch> {
        let mut batch = Batch::with_settings(model, self.worlds, settings)?;
        for (field, array) in &self.fields {
            batch.set(*field, &array.values)?;
        }
        Ok(batch)
    }

    fn read_archive(path: &Path, model: &Model, controls: ControlShape) -> Result<Self> {
        let mut archive = npz::Reader::new(File::open(path)?)?;
        let mut input = Self::default();
        // A small archive can inflate to gigabytes, so every header is checked before any values are read.
        let mut wanted = Vec::new();
        for (index, name) in archive.names()?.iter().enumerate() {
            let field = input.admit(name, || archive.shape(index), model, controls);
            let field = field.with_context(|| format!("array `{name}`"))?;
            wanted.extend(field.map(|field| (index, field)));
        }
        ensure!(input.worlds > 0, "holds no arrays, such as qpos, qvel or ctrl");
        for (index, field) in wanted {
            let array = archive.read(index).and_then(|array| check_finite(&array).map(|()| array));
            let array = array.with_context(|| format!("array `{field}`"))?;
            match field {
                Field::Ctrl => input.controls = Some(array),
                _ => input.fields.push((field, array)),
            }
        }
        Ok(input)
    }

    /// Checks an array's name and shape, and gives its field unless it is to be passed over.
    fn admit(
        &mut self,
        name: &str,
        shape: impl FnOnce() -> Result<Vec<usize>>,
        model: &Model,
        controls: ControlShape,
    ) -> Result<Option<Field>> {
        let inputs = || Field::ALL.iter().copied().filter(|field| field.is_settable());
        let Some(field) = inputs().find(|field| field.name() == name) else {
            bail!(
                "unknown name; the inputs are {}",
                Vec::from_iter(inputs().map(Field::name)).join(", ")
            );
        };
        let shape = shape()?;
        // A script that copies MuJoCo's whole state gives what the model lacks in some empty shape.
        if !matches!(field, Field::Qpos | Field::Qvel | Field::Ctrl)
            && shape.contains(&0)
            && field.len(model) == 0
        {
            return Ok(None);
        }
        let has_ticks = matches!((field, controls), (Field::Ctrl, ControlShape::Sequence));
        check_shape(&shape, if has_ticks { &["N", "T"] } else { &["N"] }, &field.shape(model))?;
        let worlds = shape[0];
        ensure!(worlds > 0, "has no worlds");
        ensure!(
            self.worlds == 0 || self.worlds == worlds,
            "has {worlds} worlds, but the arrays before it have {}",
            self.worlds
        );
        ensure!(worlds <= MOST_WORLDS, "has {worlds} worlds, over the limit of {MOST_WORLDS}");
        self.worlds = worlds;
        Ok(Some(field))
    }
}

fn check_shape(shape: &[usize], leading_axes: &[&str], own: &[usize]) -> Result<()> {
    ensure!(
        shape.get(leading_axes.len()..) == Some(own),
        "has shape {}, but the model needs ({}, {})",
        tuple(shape),
        leading_axes.join(", "),
        Vec::from_iter(own.iter().map(usize::to_string)).join(", ")
    );
    Ok(())
}

fn check_finite(array: &Array) -> Result<()> {
    // A scan that never stops early vectorises, so the search runs only once it is sure to succeed.
    if array.values.iter().fold(true, |finite, value| finite & value.is_finite()) {
        return Ok(());
    }
    let position = array.values.iter().take_while(|value| value.is_finite()).count();
    let world = position / (array.values.len() / array.shape[0]);
    bail!("world {world} has a value that is not finite as an f32 ({})", array.values[position])
}
