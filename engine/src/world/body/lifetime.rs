//! Adding and removing bodies and colliders.

use glam::Vec3;

use super::mass::mass_of;
use super::tables::{Load, Massiveness, Placement, Previous, Velocity};
use super::{Attached, BodyInfo, BodyKind, Collider, RigidBody};
use crate::shape::MassProperties;
use crate::world::World;
use crate::world::error::{Result, WorldError, finite, not_negative, require, valid_pose};
use crate::world::handles::{BodyHandle, ColliderHandle};

impl World {
    /// Adds a body with its colliders.
    ///
    /// # Errors
    ///
    /// If a value is not valid, a static body has a velocity, or a dynamic one has no mass or a
    /// shape that is not solid.
    pub fn add_body(&mut self, body: RigidBody) -> Result<BodyHandle> {
        let RigidBody { kind, inertial, can_sleep, user_data, gravity_scale, .. } = body;
        let pose = valid_pose("a body's pose", body.pose)?;
        let velocity = valid_velocity(kind, body.linear_velocity, body.angular_velocity)?;
        let linear_damping = not_negative("linear damping", body.linear_damping)?;
        let angular_damping = not_negative("angular damping", body.angular_damping)?;
        require(gravity_scale.is_finite(), "the gravity scale", "finite", gravity_scale)?;
        let colliders: Vec<Collider> =
            body.colliders.into_iter().map(Collider::validated).collect::<Result<_>>()?;
        let mass = mass_of(kind, inertial.as_ref(), colliders.iter())?;

        let index =
            self.bodies.insert(BodyInfo { inertial, can_sleep, user_data, ..BodyInfo::new(kind) });
        let placement =
            Placement { position: pose.position, rest_time: 0.0, rotation: pose.rotation };
        self.tables.clear_row(index);
        *self.tables.get_mut(index) = placement;
        *self.tables.get_mut(index) = Previous(placement);
        *self.tables.get_mut(index) = Load { linear_damping, angular_damping, ..Load::default() };
        self.tables.get_mut::<Massiveness>(index).gravity_scale = gravity_scale;
        self.bodies[index].colliders.reserve_exact(colliders.len());
        for collider in colliders {
            self.attach(index, collider);
        }
        self.set_mass(index, mass);
        *self.tables.get_mut(index) = velocity;
        self.enter_simulation(index);
        Ok(BodyHandle(self.bodies.key(index)))
    }

    /// Removes a body with its colliders and joints, and wakes what it touched.
    ///
    /// # Errors
    ///
    /// If the handle is stale.
    pub fn remove_body(&mut self, handle: BodyHandle) -> Result<()> {
        let body = self.find_body(handle)?;
        self.remove_joints_of(body);
        self.leave_simulation(body);
        for collider in self.bodies.remove(body).colliders {
            self.colliders.remove(collider);
        }
        Ok(())
    }

    /// Adds a collider to a body, whose mass then includes it unless that was given.
    ///
    /// # Errors
    ///
    /// If the handle is stale, a value is not valid, or the shape cannot be on this body.
    pub fn add_collider(
        &mut self,
        body: BodyHandle,
        collider: impl Into<Collider>,
    ) -> Result<ColliderHandle> {
        let (body, collider) = (self.find_body(body)?, collider.into().validated()?);
        let info = &self.bodies[body];
        let colliders = info.colliders.iter().map(|&index| &self.colliders[index].collider);
        let mass = mass_of(info.kind, info.inertial.as_ref(), colliders.chain([&collider]))?;
        let index = self.attach(body, collider);
        self.reshape(body, mass);
        Ok(ColliderHandle(self.colliders.key(index)))
    }

    /// Removes a collider from its body, and wakes what it touched.
    ///
    /// # Errors
    ///
    /// If the handle is stale, or a dynamic body would be left with no mass.
    pub fn remove_collider(&mut self, handle: ColliderHandle) -> Result<()> {
        let collider = self.find_collider(handle)?;
        let body = self.colliders[collider].body;
        let info = &self.bodies[body];
        let others = info.colliders.iter().filter(|&&other| other != collider);
        let others = others.map(|&other| &self.colliders[other].collider);
        let mass = mass_of(info.kind, info.inertial.as_ref(), others)?;

        self.unpair_where(body, |pair| pair.colliders.contains(&collider));
        self.broad_phase.remove(collider);
        self.bodies[body].colliders.retain(|&other| other != collider);
        self.colliders.remove(collider);
        self.reshape(body, mass);
        Ok(())
    }

    /// Changes what moves a body. A static one loses its velocity.
    pub(crate) fn set_kind(&mut self, body: u32, kind: BodyKind) -> Result<()> {
        let info = &self.bodies[body];
        let colliders = info.colliders.iter().map(|&index| &self.colliders[index].collider);
        let mass = mass_of(kind, info.inertial.as_ref(), colliders)?;
        if kind != info.kind {
            self.for_joints_of(body, Self::disengage);
            self.leave_simulation(body);
            self.bodies[body].kind = kind;
            self.set_mass(body, mass);
            if kind == BodyKind::Static {
                *self.tables.get_mut(body) = Velocity::default();
            }
            *self.tables.get_mut(body) = Previous(self.tables.get(body));
            let load = self.tables.get_mut::<Load>(body);
            (load.force, load.torque) = (Vec3::ZERO, Vec3::ZERO);
            self.enter_simulation(body);
            self.for_joints_of(body, Self::engage);
        }
        Ok(())
    }

    fn attach(&mut self, body: u32, collider: Collider) -> u32 {
        let index = self.colliders.insert(Attached::new(collider, body, self.steps));
        self.bodies[body].colliders.push(index);
        index
    }

    /// Brings everything up to date after a body's colliders have changed.
    fn reshape(&mut self, body: u32, mass: Option<MassProperties>) {
        self.set_mass(body, mass);
        self.forget_manifolds(body);
        self.disturb(body);
    }

    fn enter_simulation(&mut self, body: u32) {
        if self.bodies[body].is_dynamic() {
            self.islands.add(body, &mut self.bodies);
        }
        self.disturb(body);
    }

    fn leave_simulation(&mut self, body: u32) {
        self.unpair_where(body, |_| true);
        for &collider in &self.bodies[body].colliders {
            self.broad_phase.remove(collider);
        }
        self.islands.remove(body, &mut self.bodies);
    }
}

pub(super) fn valid_velocity(kind: BodyKind, linear: Vec3, angular: Vec3) -> Result<Velocity> {
    let (linear, angular) =
        (finite("a velocity", linear)?, finite("an angular velocity", angular)?);
    if kind == BodyKind::Static && (linear, angular) != (Vec3::ZERO, Vec3::ZERO) {
        return Err(WorldError::WrongKind { kind: kind.name(), what: "a velocity" });
    }
    // Only a dynamic body can be quarantined, so a kinematic one must never overflow.
    let speed = linear.abs().max(angular.abs()).max_element();
    let is_safe = kind != BodyKind::Kinematic || speed <= 1e9;
    require(is_safe, "a kinematic body's velocity", "at most 1e9", speed)?;
    Ok(Velocity { linear, angular, ..Velocity::default() })
}
