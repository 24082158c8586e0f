//! Copies of a model that are stepped in maximal coordinates, each in a `World` of its own.

use anyhow::{Result, ensure};
use phalanx::{Event, Field, InstanceHandle, Model, Pose, World, WorldSettings};
use rayon::prelude::*;

use crate::arrays::Array;
use crate::console;
use crate::input::Input;

/// A `World` takes tens of kilobytes or more, and cannot report that memory has run out.
const MOST_WORLDS: usize = 1 << 16;

pub struct MaximalWorlds {
    runs: Vec<Run>,
}

struct Run {
    world: World,
    instance: InstanceHandle,
    has_diverged: bool,
}

impl MaximalWorlds {
    /// Warns of what a model has that this solver approximates.
    pub fn warn_about(model: &Model) {
        if model.contact_pairs().iter().any(|pair| pair.dimensions > 3) {
            console::warning(
                "the maximal solver has no torsional or rolling friction, so condim 4 and 6 act as 3",
            );
        }
    }

    pub fn new(model: &Model, input: &Input) -> Result<Self> {
        let worlds = input.worlds;
        ensure!(
            worlds <= MOST_WORLDS,
            "the maximal solver takes up to {MOST_WORLDS} worlds, not {worlds}"
        );
        let runs = (0..input.worlds).map(|index| {
            let mut world = World::new(WorldSettings::for_model(model))?;
            let instance = world.spawn(model, Pose::IDENTITY)?;
            for (field, array) in &input.fields {
                world
                    .instance_mut(instance)?
                    .set(*field, row(&array.values, index, field.len(model)))?;
            }
            Ok(Run { world, instance, has_diverged: false })
        });
        Ok(Self { runs: runs.collect::<Result<_>>()? })
    }

    /// Holds one tick of `controls`, which are (N, T, nu), for so many steps.
    pub fn step(&mut self, controls: &Array, tick: usize, steps: u32) -> Result<()> {
        let (ticks, width) = (controls.shape[1], controls.shape[2]);
        self.runs.par_iter_mut().enumerate().try_for_each(|(index, run)| {
            let controls = row(&controls.values, index * ticks + tick, width);
            run.world.instance_mut(run.instance)?.set_controls(controls)?;
            (0..steps).for_each(|_| run.world.step());
            run.has_diverged |=
                run.world.drain_events().any(|event| matches!(event, Event::Diverged(_)));
            Ok(())
        })
    }

    /// Writes a row of `fields` for each world. One that has diverged is NaN, as in a batch.
    pub fn read(&self, fields: &[Field], out: &mut [f32]) -> Result<()> {
        let width = out.len() / self.runs.len();
        for (run, out) in self.runs.iter().zip(out.chunks_exact_mut(width.max(1))) {
            let instance = run.world.instance(run.instance)?;
            let values = fields.iter().flat_map(|&field| instance.get(field));
            for (out, value) in out.iter_mut().zip(values) {
                *out = if run.has_diverged { f32::NAN } else { value };
            }
        }
        Ok(())
    }

    pub fn diverged(&self) -> impl Iterator<Item = usize> {
        self.runs.iter().enumerate().filter(|(_, run)| run.has_diverged).map(|(index, _)| index)
    }
}

fn row(values: &[f32], index: usize, width: usize) -> &[f32] {
    &values[index * width..][..width]
}
