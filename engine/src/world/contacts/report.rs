//! Reading a body's contacts.

use glam::Vec3;

use super::record::ContactRecord;
use crate::world::body::{BodyRef, ContactMaterial};
use crate::world::handles::ColliderHandle;

/// Where one of a body's colliders touches another collider, or is about to, as of the last step in
/// which it was awake. Vectors are in the world's axes.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Contact {
    /// The body's own collider.
    pub collider: ColliderHandle,
    /// What it touches.
    pub other: ColliderHandle,
    /// A unit vector from the other collider towards this body's.
    pub normal: Vec3,
    /// The mean force on this body over the step, with friction.
    pub force: Vec3,
    /// The least gap at the end of the step, which is negative for an overlap.
    pub distance: f32,
    /// The friction and restitution that act between the two.
    pub material: ContactMaterial,
    points: [ContactPoint; 4],
    point_count: usize,
}

/// One point of a [`Contact`].
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct ContactPoint {
    /// Where it is, to within a centimetre or two.
    pub position: Vec3,
    /// Its mean force along the normal over the step.
    pub normal_force: f32,
}

impl Contact {
    /// Its one to four points.
    pub fn points(&self) -> &[ContactPoint] {
        &self.points[..self.point_count]
    }
}

impl<'a> BodyRef<'a> {
    /// Its contacts. One that is only about to touch has no force, and a positive distance.
    pub fn contacts(self) -> impl Iterator<Item = Contact> + 'a {
        let world = self.world;
        self.info().pairs.iter().map(|&pair| &world.pairs[pair]).flat_map(move |pair| {
            let side = usize::from(pair.bodies[1] == self.index);
            let handle =
                move |side: usize| ColliderHandle(world.colliders.key(pair.colliders[side]));
            world.contacts.chain(pair.first_contact).map(move |contact| {
                let record @ ContactRecord { normal, total, .. } =
                    &world.contacts.records[contact as usize];
                let (sign, rate) =
                    (if side == 1 { 1.0 } else { -1.0 }, world.settings.timestep.recip());
                let center = world.body_at(pair.bodies[1]).center_of_mass();
                Contact {
                    collider: handle(side),
                    other: handle(1 - side),
                    normal: *normal * sign,
                    force: (*normal * total.normal.iter().sum::<f32>() + total.friction)
                        * (sign * rate),
                    distance: total.twist,
                    material: ContactMaterial::new(record.friction, record.restitution),
                    points: std::array::from_fn(|index| ContactPoint {
                        position: center + record.points[index].arm,
                        normal_force: total.normal[index] * rate,
                    }),
                    point_count: record.point_count(),
                }
            })
        })
    }
}
