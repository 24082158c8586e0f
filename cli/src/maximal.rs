//! A batch's worlds, stepped in maximal coordinates instead.

use anyhow::Result;
use phalanx::{Batch, Event, Field, InstanceHandle, Pose, World, WorldSettings};
use rayon::prelude::*;

use crate::arrays::Array;

pub struct MaximalWorlds {
    /// Never stepped. It gives the first states, and turns later ones into fields.
    batch: Batch,
    runs: Vec<Run>,
}

struct Run {
    world: World,
    instance: InstanceHandle,
    has_diverged: bool,
}

impl MaximalWorlds {
    pub fn new(batch: Batch) -> Result<Self> {
        let (model, positions, velocities) =
            (batch.model(), batch.get(Field::Qpos), batch.get(Field::Qvel));
        let runs = (0..batch.worlds()).map(|index| {
            let mut world = World::new(WorldSettings::for_model(model))?;
            let instance = world.spawn(model, Pose::IDENTITY)?;
            let positions = row(&positions, index, model.coordinate_count());
            world
                .instance_mut(instance)?
                .set_state(positions, row(&velocities, index, model.dof_count()))?;
            Ok(Run { world, instance, has_diverged: false })
        });
        Ok(Self { runs: runs.collect::<Result<_>>()?, batch })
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
    pub fn read(&mut self, fields: &[Field], out: &mut [f32]) -> Result<()> {
        let (mut positions, mut velocities, mut controls) = (Vec::new(), Vec::new(), Vec::new());
        for run in &self.runs {
            let instance = run.world.instance(run.instance)?;
            positions.extend(instance.positions());
            velocities.extend(instance.velocities());
            controls.extend(instance.controls());
        }
        self.batch.set(Field::Qpos, &positions)?;
        self.batch.set(Field::Qvel, &velocities)?;
        self.batch.set(Field::Ctrl, &controls)?;
        self.batch.read(fields, out)?;
        let width = out.len() / self.runs.len();
        self.diverged().for_each(|world| out[world * width..][..width].fill(f32::NAN));
        Ok(())
    }

    pub fn diverged(&self) -> impl Iterator<Item = usize> {
        self.runs.iter().enumerate().filter(|(_, run)| run.has_diverged).map(|(index, _)| index)
    }
}

fn row(values: &[f32], index: usize, width: usize) -> &[f32] {
    &values[index * width..][..width]
}
