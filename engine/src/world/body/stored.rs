//! Bodies and colliders in a snapshot. Their masses and the broad phase's grid are derived again.

use glam::Vec3;

use super::lifetime::valid_velocity;
use super::mass::mass_of;
use super::tables::{Displacement, Load, Massiveness, Placement, Previous, Velocity};
use super::{
    Attached, BodyInfo, BodyKind, Collider, CollisionGroups, ContactMaterial, GROUND, GeomTag,
};
use crate::archive::{Checked, Fault, PoseRecord, ShapeTable, ensure};
use crate::model::{Inertial, Model};
use crate::pose::Pose;
use crate::shape::{Aabb, Shape};
use crate::world::World;
use crate::world::error::{finite, not_negative};
use crate::world::records::{
    BodyRecord, BoxRecord, ColliderRecord, KindRecord, ShapeSource, SlotsRecord, WorldRecord,
};
use crate::world::slots::{NONE, Slots};

impl World {
    pub(in crate::world) fn stored_bodies(&self) -> SlotsRecord<BodyRecord> {
        self.bodies.stored(|body, info| {
            let (now, Previous(before)) =
                (self.tables.get::<Placement>(body), self.tables.get(body));
            let (velocity, load): (Velocity, Load) = (self.tables.get(body), self.tables.get(body));
            BodyRecord {
                kind: match info.kind {
                    BodyKind::Dynamic => KindRecord::Dynamic,
                    BodyKind::Kinematic => KindRecord::Kinematic,
                    BodyKind::Static => KindRecord::Static,
                },
                poses: [now, before].map(|at| PoseRecord(at.position, at.rotation)),
                remainder: self.tables.get::<Displacement>(body).translation,
                velocity: [velocity.linear, velocity.angular],
                load: [load.force, load.torque],
                damping: [load.linear_damping, load.angular_damping],
                gravity_scale: self.tables.get::<Massiveness>(body).gravity_scale,
                inertial: info.inertial.map(|it| (it.mass, PoseRecord::of(it.frame), it.moments)),
                can_sleep: info.can_sleep,
                rest_time: now.rest_time,
                user_data: info.user_data,
                colliders: info.colliders.clone(),
                joints: info.joints.clone(),
                pairs: info.pairs.clone(),
            }
        })
    }

    pub(in crate::world) fn stored_colliders(
        &self,
        shapes: &mut ShapeTable,
    ) -> SlotsRecord<ColliderRecord> {
        let moved = self.broad_phase.moved_in_order();
        self.colliders.stored(|index, Attached { collider, geom, added_at, .. }| ColliderRecord {
            shape: match *geom {
                Some(GeomTag { instance, geom, .. }) => ShapeSource::Geom { instance, geom },
                None => ShapeSource::Table(shapes.number(&collider.shape)),
            },
            pose: PoseRecord::of(collider.pose),
            density: collider.density,
            friction: collider.material.friction,
            restitution: collider.material.restitution,
            groups: collider.groups.stored(),
            is_trigger: collider.is_trigger,
            reports_contacts: collider.reports_contacts,
            user_data: collider.user_data,
            added_at: *added_at,
            loose_box: self.broad_phase.grid.bounds(index).expect("it has a box").stored(),
            has_moved: moved.binary_search(&index).is_ok(),
        })
    }

    /// The bodies' lists of joints and pairs stay empty, and the dynamic ones are in no island yet.
    pub(in crate::world) fn restore_bodies(
        &mut self,
        record: &WorldRecord,
        shapes: &[Shape],
        models: &[Model],
    ) -> Checked<()> {
        let spawned =
            record.instances.restored(|instance| Ok(models.get(instance.model as usize)))?;
        self.colliders = record.colliders.restored(|it| attached(it, shapes, &spawned))?;
        self.bodies = record.bodies.restored(|body| Ok(info(body)))?;
        let is_ground =
            |body: &BodyInfo| body.kind == BodyKind::Static && body.colliders.is_empty();
        ensure(
            self.bodies.get(GROUND).is_some_and(is_ground),
            "the first body must be the ground",
        )?;

        (0..record.bodies.generations.len() as u32).for_each(|row| self.tables.clear_row(row));
        for (body, record) in self.bodies.beside(&record.bodies) {
            self.restore_body(body, record)?;
        }
        for (collider, record) in self.colliders.beside(&record.colliders) {
            ensure(self.colliders[collider].body != NONE, ONE_BODY)?;
            let bounds = loose_box(record.loose_box)?;
            if record.has_moved {
                self.broad_phase.set(collider, bounds);
            } else {
                self.broad_phase.grid.set(collider, bounds);
            }
        }
        Ok(())
    }

    fn restore_body(&mut self, body: u32, record: &BodyRecord) -> Checked<()> {
        for &collider in &record.colliders {
            ensure(self.colliders.get(collider).is_some_and(|it| it.body == NONE), ONE_BODY)?;
            self.colliders[collider].body = body;
        }
        let BodyInfo { kind, inertial, .. } = self.bodies[body];
        let colliders = record.colliders.iter().map(|&index| &self.colliders[index].collider);
        self.set_mass(body, mass_of(kind, inertial.as_ref(), colliders)?);

        let rest_time = not_negative("a body's time at rest", record.rest_time)?;
        let placement = |pose: PoseRecord| {
            pose.restored().map(|Pose { position, rotation }| Placement {
                position,
                rest_time,
                rotation,
            })
        };
        *self.tables.get_mut(body) = placement(record.poses[0])?;
        *self.tables.get_mut(body) = Previous(placement(record.poses[1])?);
        self.tables.get_mut::<Displacement>(body).translation =
            finite("a body's position", record.remainder)?;
        *self.tables.get_mut(body) = valid_velocity(kind, record.velocity[0], record.velocity[1])?;
        *self.tables.get_mut(body) = Load {
            force: finite("a force", record.load[0])?,
            torque: finite("a torque", record.load[1])?,
            linear_damping: not_negative("linear damping", record.damping[0])?,
            angular_damping: not_negative("angular damping", record.damping[1])?,
        };
        ensure(record.gravity_scale.is_finite(), "a gravity scale must be finite")?;
        self.tables.get_mut::<Massiveness>(body).gravity_scale = record.gravity_scale;
        if kind == BodyKind::Kinematic {
            self.islands.set_moving(body, record.velocity != [Vec3::ZERO; 2], &mut self.bodies);
        }
        Ok(())
    }
}

const ONE_BODY: &str = "each collider must be on one body";

/// That of a body at the very end of `f32`'s range can be NaN, and then meets nothing.
fn loose_box([min, max]: BoxRecord) -> Checked<Aabb> {
    if min.is_nan() || max.is_nan() {
        return Ok(Aabb::new(Vec3::NAN, Vec3::NAN));
    }
    ensure(min.cmple(max).all(), "a box's corners must be in order").map(|()| Aabb::new(min, max))
}

fn info(record: &BodyRecord) -> BodyInfo {
    let inertial = record.inertial.map(|(mass, PoseRecord(position, rotation), moments)| {
        Inertial { mass, frame: Pose::new(position, rotation), moments }
    });
    BodyInfo {
        inertial,
        can_sleep: record.can_sleep,
        user_data: record.user_data,
        colliders: record.colliders.clone(),
        ..BodyInfo::new(match record.kind {
            KindRecord::Dynamic => BodyKind::Dynamic,
            KindRecord::Kinematic => BodyKind::Kinematic,
            KindRecord::Static => BodyKind::Static,
        })
    }
}

/// It is on no body yet. `spawned` has each instance's model.
fn attached(
    record: &ColliderRecord,
    shapes: &[Shape],
    spawned: &Slots<Option<&Model>>,
) -> Checked<Attached> {
    let found = match record.shape {
        ShapeSource::Table(shape) => shapes.get(shape as usize).map(|shape| (shape, None)),
        ShapeSource::Geom { instance, geom } => {
            let own = spawned.get(instance).and_then(|&model| model?.geoms().get(geom as usize));
            own.map(|own| (&own.shape, Some(GeomTag { instance, geom, body: own.body })))
        }
    };
    let (shape, geom) = found.ok_or_else(|| Fault::new("a collider's shape must be there"))?;
    let pose = record.pose.restored()?;
    let collider = Collider {
        shape: shape.clone(),
        pose,
        density: record.density,
        material: ContactMaterial::new(record.friction, record.restitution),
        groups: CollisionGroups::restored(record.groups),
        is_trigger: record.is_trigger,
        reports_contacts: record.reports_contacts,
        user_data: record.user_data,
    };
    let collider = Collider { pose, ..collider.validated()? };
    Ok(Attached { geom, ..Attached::new(collider, NONE, record.added_at) })
}
