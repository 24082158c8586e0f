//! Saving a whole world, and restoring it.
//!
//! [`records`](super::records) is the format. Each part of the world has a `stored.rs`, which writes its records, and
//! checks them as it builds itself again.

mod values;

use std::fmt;
use std::sync::Arc;

use super::World;
use super::fluid::Fluid;
use super::joints::Reading;
use super::records::WorldRecord;
use super::soft::Soft;
use crate::archive::{
    Checked, Fault, Format, ShapeRecord, ShapeTable, SnapshotError, Stamp, ensure,
};
use crate::model::Model;
use crate::shape::Shape;

const FORMAT: Format = Format { mark: b"PHXWORLD", version: 1, subject: "world" };

/// All that there is to a [`World`] but its back end. A world that is restored from it goes on bit for
/// bit, and every handle names what it named. It is cheap to clone.
///
/// ```
/// use phalanx::{RigidBody, Shape, World, WorldSettings};
///
/// let mut world = World::new(WorldSettings::game())?;
/// let ball = world.add_body(RigidBody::dynamic().collider(Shape::sphere(0.1)))?;
/// let bytes = world.snapshot().to_bytes();
///
/// let mut other = World::new(WorldSettings::default())?;
/// other.restore(&World::read_snapshot(&bytes, &[])?)?;
/// world.step();
/// other.step();
/// assert_eq!(other.body(ball)?.pose(), world.body(ball)?.pose());
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone)]
pub struct WorldSnapshot {
    models: Arc<[Model]>,
    shapes: Arc<[Shape]>,
    record: Arc<WorldRecord>,
}

impl WorldSnapshot {
    /// The models that were spawned in it, each once. Its bytes do not hold them.
    pub fn models(&self) -> &[Model] {
        &self.models
    }

    /// Bytes that [`World::read_snapshot`] takes, in any process and on any machine.
    pub fn to_bytes(&self) -> Vec<u8> {
        let stamps = Vec::from_iter(self.models.iter().map(Stamp::of));
        let shapes = Vec::from_iter(self.shapes.iter().map(ShapeRecord::of));
        FORMAT.write(&(stamps, shapes, &*self.record))
    }
}

impl World {
    /// Saves everything in it.
    pub fn snapshot(&self) -> WorldSnapshot {
        let (mut models, mut shapes) = (Vec::new(), ShapeTable::default());
        let record = WorldRecord {
            settings: (&self.settings).into(),
            steps: self.steps,
            time: self.time,
            time_owed: self.time_owed.min(most_owed(self.settings.timestep)),
            bodies: self.stored_bodies(),
            colliders: self.stored_colliders(&mut shapes),
            joints: self.stored_joints(),
            sensors: self.sensors.stored(|_, reading| reading.stored()),
            instances: self.stored_instances(&mut models),
            pairs: self.stored_pairs(),
            active_pairs: self.pairs.active.clone(),
            islands: self.islands.stored(),
            soft_bodies: self.particles.soft_bodies.stored(|_, body| body.stored()),
            fluids: self.particles.fluids.stored(|_, fluid| fluid.stored()),
            events: self.events.iter().map(|&event| event.into()).collect(),
        };
        WorldSnapshot { models: models.into(), shapes: shapes.shapes.into(), record: record.into() }
    }

    /// Reads what [`WorldSnapshot::to_bytes`] gave. `models` must include those that were spawned in it.
    /// They can be in any order.
    ///
    /// # Errors
    ///
    /// If the bytes are no snapshot of a world, or one that is truncated, altered, newer than this
    /// release, of another model or not valid.
    pub fn read_snapshot(bytes: &[u8], models: &[Model]) -> Result<WorldSnapshot, SnapshotError> {
        let (stamps, shapes, record): (Vec<Stamp>, Vec<ShapeRecord>, WorldRecord) =
            FORMAT.read(bytes)?;
        // One that has been matched goes to the back, so that look-alikes are taken in turn.
        let mut queue = Vec::from_iter(models);
        let models = stamps.iter().map(|stamp| {
            let model = queue.remove(stamp.find(queue.iter().copied())?);
            queue.push(model);
            Ok(model.clone())
        });
        let models = models.collect::<Result<_, SnapshotError>>()?;
        let shapes: Checked<_> = shapes.into_iter().map(ShapeRecord::restored).collect();
        Ok(WorldSnapshot { models, shapes: shapes.map_err(Fault::refusal)?, record: record.into() })
    }

    /// Makes this the world of a snapshot, with its settings. It keeps only its own back end.
    ///
    /// # Errors
    ///
    /// If the snapshot was read from bytes, and no run could have led to what they hold.
    pub fn restore(&mut self, snapshot: &WorldSnapshot) -> Result<(), SnapshotError> {
        *self = self.restored(snapshot).map_err(Fault::refusal)?;
        Ok(())
    }

    /// Each part may rely on those before it.
    fn restored(&self, WorldSnapshot { models, shapes, record }: &WorldSnapshot) -> Checked<Self> {
        let settings = record.settings.restored(self.settings.backend)?;
        let mut world = Self::vacant(settings, self.backend);
        world.restore_clock(record)?;
        world.restore_bodies(record, shapes, models)?;
        world.islands.restore(&record.islands, &mut world.bodies)?;
        world.restore_joints(record)?;
        world.restore_instances(record, models)?;
        world.restore_pairs(record)?;
        world.sensors = record.sensors.restored(Reading::restored)?;
        world.particles.soft_bodies = record.soft_bodies.restored(Soft::restored)?;
        world.particles.fluids = record.fluids.restored(Fluid::restored)?;
        world.particles.fluids.iter().try_for_each(|(_, fluid)| fluid.laws.suit(&settings))?;
        world.events = record.events.iter().map(|event| event.restored()).collect();
        Ok(world)
    }

    fn restore_clock(&mut self, record: &WorldRecord) -> Checked<()> {
        (self.steps, self.time, self.time_owed) = (record.steps, record.time, record.time_owed);
        let is_sound = self.steps < 1 << 63
            && (0.0..f64::INFINITY).contains(&self.time)
            && self.time_owed.abs() <= most_owed(self.settings.timestep);
        ensure(is_sound, "its time must be one that steps can reach")
    }
}

/// More than a step is owed only just after the time step has been shortened.
fn most_owed(timestep: f32) -> f64 {
    timestep.max(1.0).into()
}

impl fmt::Debug for WorldSnapshot {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter
            .debug_struct("WorldSnapshot")
            .field("bodies", &self.record.bodies.values.len().saturating_sub(1))
            .field("time", &self.record.time)
            .finish_non_exhaustive()
    }
}
