//! A body's mass properties, from its colliders or as given.

use glam::{DMat3, Vec3};

use super::tables::{Massiveness, Mobility, Placement, Previous, Velocity};
use super::{BodyKind, Collider};
use crate::model::Inertial;
use crate::shape::MassProperties;
use crate::world::World;
use crate::world::error::{Result, WorldError, positive, valid_pose};

/// The mass properties that a body would have, which are `None` unless it is dynamic.
pub(super) fn mass_of<'a>(
    kind: BodyKind,
    given: Option<&Inertial>,
    colliders: impl Iterator<Item = &'a Collider> + Clone,
) -> Result<Option<MassProperties>> {
    let given = given.map(from_inertial).transpose()?;
    if kind != BodyKind::Dynamic {
        return Ok(None);
    }
    if let Some(hollow) = colliders.clone().find(|collider| !collider.shape.is_solid()) {
        return Err(WorldError::NotSolid(hollow.shape.name()));
    }
    let total = given.unwrap_or_else(|| sum(colliders.filter(|collider| !collider.is_trigger)));
    let is_usable = |value: f64| (value as f32).is_normal() && (value.recip() as f32).is_normal();
    let DMat3 { x_axis, y_axis, z_axis } = total.inertia;
    let has_mass = [total.mass, x_axis.x, y_axis.y, z_axis.z].into_iter().all(is_usable)
        && total.inertia.determinant() > 0.0;
    if has_mass { Ok(Some(total)) } else { Err(WorldError::NoMass) }
}

fn from_inertial(inertial: &Inertial) -> Result<MassProperties> {
    positive("a body's mass", inertial.mass)?;
    for moment in inertial.moments.to_array() {
        positive("a moment of inertia", moment)?;
    }
    Ok(expanded(&Inertial { frame: valid_pose("an inertial frame", inertial.frame)?, ..*inertial }))
}

fn expanded(inertial: &Inertial) -> MassProperties {
    let (mass, moments) = (inertial.mass.into(), inertial.moments.as_dvec3());
    MassProperties::principal(mass, moments).placed(inertial.frame.precise())
}

/// Of bodies that are welded together, and given in one frame.
pub(in crate::world) fn fuse(parts: &[Inertial]) -> MassProperties {
    MassProperties::combined(parts.iter().map(expanded))
}

fn sum<'a>(colliders: impl Iterator<Item = &'a Collider> + Clone) -> MassProperties {
    MassProperties::combined(colliders.filter_map(|collider| {
        let own = collider.shape.mass_properties(collider.density.into())?;
        Some(own.placed(collider.pose.precise()))
    }))
}

fn packed(matrix: DMat3) -> [f32; 6] {
    let DMat3 { x_axis: x, y_axis: y, z_axis: z } = matrix;
    [x.x, y.y, z.z, x.y, x.z, y.z].map(|entry| entry as f32)
}

pub(crate) fn unpacked([xx, yy, zz, xy, xz, yz]: [f32; 6]) -> glam::Mat3 {
    glam::Mat3::from_cols_array(&[xx, xy, xz, xy, yy, yz, xz, yz, zz])
}

impl World {
    /// Gives a body new mass properties. Its frame keeps its place and its motion.
    pub(super) fn set_mass(&mut self, body: u32, mass: Option<MassProperties>) {
        let center = mass.map_or(Vec3::ZERO, |mass| mass.center.as_vec3());
        let moved = center - std::mem::replace(&mut self.bodies[body].center, center);
        let placement = self.tables.get_mut::<Placement>(body);
        let shift = placement.rotation * moved;
        placement.position += shift;
        let Previous(previous) = self.tables.get_mut(body);
        previous.position += previous.rotation * moved;
        let velocity = self.tables.get_mut::<Velocity>(body);
        velocity.linear += velocity.angular.cross(shift);

        self.for_joints_of(body, Self::mount);
        let (mut radius, mut inner_radius) = (0.0_f32, f32::INFINITY);
        for &collider in &self.bodies[body].colliders {
            let attached = &mut self.colliders[collider];
            attached.set_center(center);
            radius = radius.max(attached.reach);
            if attached.can_collide() && !attached.collider.is_trigger {
                inner_radius = inner_radius.min(attached.inner_radius);
            }
        }
        self.bodies[body].inner_radius = inner_radius;
        self.islands.changed |= mass.is_some();
        let massiveness = self.tables.get_mut::<Massiveness>(body);
        (massiveness.mass, massiveness.inertia) =
            mass.map_or_else(Default::default, |mass| (mass.mass as f32, packed(mass.inertia)));
        *self.tables.get_mut(body) = mass.map_or_else(Mobility::default, |mass| {
            // A body with no colliders still has a size: its radius of gyration.
            let trace = mass.inertia.x_axis.x + mass.inertia.y_axis.y + mass.inertia.z_axis.z;
            Mobility {
                inverse_inertia: packed(mass.inertia.inverse()),
                inverse_mass: mass.mass.recip() as f32,
                radius: radius.max((trace / (2.0 * mass.mass)).sqrt() as f32),
            }
        });
    }
}
