//! The states and controls in an input file, checked against the model.

use std::fs::File;
use std::path::Path;

use anyhow::{Context, Result, bail, ensure};
use phalanx::{Batch, BatchSettings, Field, Model};

use crate::arrays::{Array, npz, tuple};

/// Parts of MuJoCo's state that no model has here, with the feature that each belongs to. They may
/// be given empty, which is how a script that copies MuJoCo's whole state gives them.
const NOT_BUILT: [(&str, &str); 3] = [
    ("act", "actuator activations"),
    ("mocap_pos", "mocap bodies"),
    ("mocap_quat", "mocap bodies"),
];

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
    worlds: usize,
    positions: Option<Array>,
    velocities: Option<Array>,
    pub controls: Option<Array>,
}

impl Input {
    pub fn read(path: &Path, model: &Model, controls: ControlShape) -> Result<Self> {
        Self::read_archive(path, model, controls).with_context(|| path.display().to_string())
    }

    /// A batch in the given state. What was not given stays as in a new batch.
    pub fn batch(&self, model: &Model, settings: BatchSettings) -> Result<Batch> {
        let mut batch = Batch::with_settings(model, self.worlds, settings)?;
        for (field, array) in [(Field::Qpos, &self.positions), (Field::Qvel, &self.velocities)] {
            if let Some(array) = array {
                batch.set(field, &array.values)?;
            }
        }
        Ok(batch)
    }

    fn read_archive(path: &Path, model: &Model, controls: ControlShape) -> Result<Self> {
        let mut archive = npz::Reader::new(File::open(path)?)?;
        let mut input = Self::default();
        for (index, name) in archive.names()?.iter().enumerate() {
            input
                .add(name, || archive.read(index), model, controls)
                .with_context(|| format!("array `{name}`"))?;
        }
        ensure!(input.worlds > 0, "holds none of the arrays qpos, qvel and ctrl");
        Ok(input)
    }

    fn add(
        &mut self,
        name: &str,
        read: impl FnOnce() -> Result<Array>,
        model: &Model,
        controls: ControlShape,
    ) -> Result<()> {
        if let Some((_, feature)) = NOT_BUILT.iter().find(|(known, _)| *known == name) {
            ensure!(read()?.values.is_empty(), "{feature} are not built yet");
            return Ok(());
        }
        let (slot, field, leading_axes): (_, _, &[&str]) = match (name, controls) {
            ("qpos", _) => (&mut self.positions, Field::Qpos, &["N"]),
            ("qvel", _) => (&mut self.velocities, Field::Qvel, &["N"]),
            ("ctrl", ControlShape::Single) => (&mut self.controls, Field::Ctrl, &["N"]),
            ("ctrl", ControlShape::Sequence) => (&mut self.controls, Field::Ctrl, &["N", "T"]),
            _ => bail!("unknown name; the inputs are qpos, qvel and ctrl"),
        };
        let array = read()?;
        check_shape(&array, leading_axes, field.len(model))?;
        let worlds = array.shape[0];
        ensure!(worlds > 0, "has no worlds");
        ensure!(
            self.worlds == 0 || self.worlds == worlds,
            "has {worlds} worlds, but the arrays before it have {}",
            self.worlds
        );
        check_finite(&array)?;
        self.worlds = worlds;
        *slot = Some(array);
        Ok(())
    }
}

fn check_shape(array: &Array, leading_axes: &[&str], width: usize) -> Result<()> {
    ensure!(
        array.shape.len() == leading_axes.len() + 1 && array.shape.ends_with(&[width]),
        "has shape {}, but the model needs ({}, {width})",
        tuple(&array.shape),
        leading_axes.join(", ")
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
