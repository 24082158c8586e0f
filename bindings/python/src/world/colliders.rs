//! Shapes on bodies, and where they touch.

use phalanx::{BodyHandle, Collider, ColliderHandle, ContactMaterial, Pose};
use pyo3::prelude::*;

use super::{Shape, World};
use crate::refused;
use crate::values::{Place, groups, pose};

/// A `phalanx.Collider`'s fields.
#[derive(FromPyObject)]
#[pyo3(from_item_all)]
pub struct ColliderOptions {
    shape: Py<Shape>,
    place: Place,
    density: f32,
    friction: f32,
    restitution: f32,
    groups: [u32; 2],
    trigger: bool,
    report_contacts: bool,
}

impl ColliderOptions {
    pub fn collider(&self) -> Collider {
        let Pose { position, rotation } = pose(self.place);
        let collider = Collider::new(self.shape.get().0.clone())
            .position(position)
            .rotation(rotation)
            .density(self.density)
            .material(ContactMaterial::new(self.friction, self.restitution))
            .groups(groups(self.groups));
        let collider = if self.trigger { collider.trigger() } else { collider };
        if self.report_contacts { collider.report_contacts() } else { collider }
    }
}

/// A `phalanx.Contact`'s fields.
#[derive(IntoPyObject)]
pub struct Contact {
    collider: u64,
    other: u64,
    normal: [f32; 3],
    force: [f32; 3],
    distance: f32,
    friction: f32,
    restitution: f32,
    point_positions: Vec<[f32; 3]>,
    point_normal_forces: Vec<f32>,
}

#[pyfunction]
pub fn add_collider(world: &mut World, body: u64, options: ColliderOptions) -> PyResult<u64> {
    let added = world.world.add_collider(BodyHandle::from_bits(body), options.collider());
    Ok(added.map_err(refused)?.to_bits())
}

#[pyfunction]
pub fn remove_collider(world: &mut World, collider: u64) -> PyResult<()> {
    world.world.remove_collider(ColliderHandle::from_bits(collider)).map_err(refused)
}

#[pyfunction]
pub fn collider_body(world: &World, collider: u64) -> PyResult<u64> {
    Ok(world.world.collider(ColliderHandle::from_bits(collider)).map_err(refused)?.body().to_bits())
}

#[pyfunction]
pub fn contacts(world: &World, body: u64) -> PyResult<Vec<Contact>> {
    let described = world.body(body)?.contacts().map(|contact| Contact {
        collider: contact.collider.to_bits(),
        other: contact.other.to_bits(),
        normal: contact.normal.into(),
        force: contact.force.into(),
        distance: contact.distance,
        friction: contact.material.friction,
        restitution: contact.material.restitution,
        point_positions: contact.points().iter().map(|point| point.position.into()).collect(),
        point_normal_forces: contact.points().iter().map(|point| point.normal_force).collect(),
    });
    Ok(described.collect())
}
