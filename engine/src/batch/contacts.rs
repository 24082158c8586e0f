//! Listing one world's contacts.

use glam::Vec3;

use super::pack::locate;
use super::{Batch, BatchError};
use crate::dynamics::Listed;
use crate::model::{BodyId, GeomId};

/// A point at which two bodies of a batch's world push each other. Vectors are in that world's frame.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct BatchContact {
    /// The body that `force` is on, and the one that it is from.
    pub bodies: [BodyId; 2],
    /// Their geoms that touch, in that order.
    pub geoms: [GeomId; 2],
    /// The gap between those, which is negative for an overlap.
    pub distance: f32,
    /// Midway between the two surfaces.
    pub position: Vec3,
    /// A unit vector into the first body.
    pub normal: Vec3,
    /// With friction.
    pub force: Vec3,
}

impl Batch {
    /// The contacts that push in one world, from its present state.
    ///
    /// This is for looking at a world. For all of them, [`ContactForce`](crate::Field::ContactForce) is
    /// much quicker.
    ///
    /// # Errors
    ///
    /// If there is no such world.
    pub fn contacts(&self, world: usize) -> Result<Vec<BatchContact>, BatchError> {
        if world >= self.worlds {
            return Err(BatchError::UnknownWorld(world));
        }
        let (index, lane) = locate(world);
        let found = self
            .tables
            .view(|rows| self.crew.with_worker(|worker| worker.contacts(rows.pack(index), lane)));
        let model = self.model();
        let contacts = found.into_iter().map(|Listed { pair, distance, pressing }| {
            let mut geoms = model.contact_pairs()[pair].geoms;
            if pressing.bodies[0] != Some(model[geoms[0]].body.index()) {
                geoms.reverse();
            }
            BatchContact {
                bodies: geoms.map(|geom| model[geom].body),
                geoms,
                distance,
                position: pressing.point.into(),
                normal: pressing.normal.into(),
                force: pressing.wrench.linear.into(),
            }
        });
        Ok(contacts.collect())
    }
}
