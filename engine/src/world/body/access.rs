//! Reading and changing a body that is in a world.

use glam::{Mat3, Vec3};

use super::lifetime::valid_velocity;
use super::mass::unpacked;
use super::tables::{Displacement, Load, Massiveness, Mobility, Placement, Previous, Velocity};
use super::{BodyInfo, BodyKind};
use crate::pose::Pose;
use crate::world::World;
use crate::world::error::{Result, WorldError, finite, valid_pose};
use crate::world::handles::{BodyHandle, ColliderHandle};

/// A body in a world. Vectors are in the world's axes.
#[derive(Clone, Copy)]
pub struct BodyRef<'a> {
    pub(crate) world: &'a World,
    pub(crate) index: u32,
}

impl<'a> BodyRef<'a> {
    /// Its handle.
    pub fn handle(self) -> BodyHandle {
        BodyHandle(self.world.bodies.key(self.index))
    }

    /// What moves it.
    pub fn kind(self) -> BodyKind {
        self.info().kind
    }

    /// Its frame.
    pub fn pose(self) -> Pose {
        self.frame_at(self.world.tables.get(self.index))
    }

    /// Its frame between the last two steps, as far along as the time that
    /// [`World::advance`] has left over. Draw this, and motion is smooth at any frame rate.
    pub fn interpolated_pose(self) -> Pose {
        let now = self.world.tables.get::<Placement>(self.index);
        if !self.info().is_awake {
            return self.frame_at(now);
        }
        let (Previous(before), share) =
            (self.world.tables.get(self.index), self.world.step_share());
        let position = before.position + (now.position - before.position) * share;
        self.frame_at(Placement {
            position,
            rotation: before.rotation.lerp(now.rotation, share),
            ..now
        })
    }

    /// Where its centre of mass is. Unless it is dynamic, that is its origin.
    pub fn center_of_mass(self) -> Vec3 {
        self.world.tables.get::<Placement>(self.index).position
    }

    /// The velocity of its centre of mass.
    pub fn linear_velocity(self) -> Vec3 {
        self.world.tables.get::<Velocity>(self.index).linear
    }

    /// Its angular velocity.
    pub fn angular_velocity(self) -> Vec3 {
        self.world.tables.get::<Velocity>(self.index).angular
    }

    /// The velocity of the part of it that is at `point`.
    pub fn velocity_at(self, point: Vec3) -> Vec3 {
        self.linear_velocity() + self.angular_velocity().cross(point - self.center_of_mass())
    }

    /// Its mass, which is zero unless it is dynamic.
    pub fn mass(self) -> f32 {
        self.world.tables.get::<Massiveness>(self.index).mass
    }

    /// Its inertia about its centre of mass, which is zero unless it is dynamic.
    pub fn inertia(self) -> Mat3 {
        self.in_world(self.world.tables.get::<Massiveness>(self.index).inertia)
    }

    /// Whether it is dynamic and asleep.
    pub fn is_sleeping(self) -> bool {
        self.info().is_dynamic() && !self.info().is_awake
    }

    /// Its colliders, in the order that they were added.
    pub fn colliders(self) -> impl ExactSizeIterator<Item = ColliderHandle> + 'a {
        self.info().colliders.iter().map(|&index| ColliderHandle(self.world.colliders.key(index)))
    }

    /// The number that it was given.
    pub fn user_data(self) -> u64 {
        self.info().user_data
    }

    pub(in crate::world) fn info(self) -> &'a BodyInfo {
        &self.world.bodies[self.index]
    }

    fn frame_at(self, placement: Placement) -> Pose {
        Pose::new(placement.position - placement.rotation * self.info().center, placement.rotation)
    }

    fn in_world(self, tensor: [f32; 6]) -> Mat3 {
        let axes = Mat3::from_quat(self.world.tables.get::<Placement>(self.index).rotation);
        axes * unpacked(tensor) * axes.transpose()
    }
}

/// A body in a world, to be changed. Vectors are in the world's axes.
///
/// A change to its motion wakes it. Each refuses values that are not finite, and forces and impulses
/// are refused unless the body is dynamic.
pub struct BodyMut<'a> {
    pub(crate) world: &'a mut World,
    pub(crate) index: u32,
}

impl BodyMut<'_> {
    /// The body, to be read.
    pub fn get(&self) -> BodyRef<'_> {
        self.world.body_at(self.index)
    }

    /// Moves it at once, through anything that is in the way.
    pub fn set_pose(&mut self, pose: Pose) -> Result<()> {
        let Pose { position, rotation } = valid_pose("a body's pose", pose)?;
        let position = position + rotation * self.get().info().center;
        let placement = Placement { position, rest_time: 0.0, rotation };
        *self.row() = placement;
        *self.row() = Previous(placement);
        *self.row() = Displacement::default();
        self.world.disturb(self.index);
        Ok(())
    }

    /// Sets the velocity of its centre of mass, and its angular velocity.
    pub fn set_velocity(&mut self, linear: Vec3, angular: Vec3) -> Result<()> {
        let velocity = valid_velocity(self.get().kind(), linear, angular)?;
        let old = std::mem::replace(self.row(), velocity);
        if (old.linear, old.angular) != (linear, angular) {
            self.world.disturb(self.index);
        }
        Ok(())
    }

    /// Pushes on its centre of mass throughout the next step.
    pub fn apply_force(&mut self, force: Vec3) -> Result<()> {
        self.load(force, Vec3::ZERO)
    }

    /// Pushes at a point throughout the next step.
    pub fn apply_force_at(&mut self, force: Vec3, point: Vec3) -> Result<()> {
        self.load(force, self.arm_to(point)?.cross(force))
    }

    /// Twists it throughout the next step.
    pub fn apply_torque(&mut self, torque: Vec3) -> Result<()> {
        self.load(Vec3::ZERO, torque)
    }

    /// Changes its momentum at once, through its centre of mass.
    pub fn apply_impulse(&mut self, impulse: Vec3) -> Result<()> {
        self.kick(impulse, Vec3::ZERO)
    }

    /// Changes its momentum at once, through a point.
    pub fn apply_impulse_at(&mut self, impulse: Vec3, point: Vec3) -> Result<()> {
        self.kick(impulse, self.arm_to(point)?.cross(impulse))
    }

    /// Changes its angular momentum at once.
    pub fn apply_angular_impulse(&mut self, impulse: Vec3) -> Result<()> {
        self.kick(Vec3::ZERO, impulse)
    }

    /// Changes what moves it. To become dynamic it needs mass, and only solid shapes.
    pub fn set_kind(&mut self, kind: BodyKind) -> Result<()> {
        self.world.set_kind(self.index, kind)
    }

    /// Wakes it, and all that it touches.
    pub fn wake(&mut self) {
        self.world.wake(self.index);
    }

    /// Replaces the number that it was given.
    pub fn set_user_data(&mut self, user_data: u64) {
        self.world.bodies[self.index].user_data = user_data;
    }

    fn load(&mut self, force: Vec3, torque: Vec3) -> Result<()> {
        self.add_load(force, torque)?;
        if (force, torque) != (Vec3::ZERO, Vec3::ZERO) {
            self.wake();
        }
        Ok(())
    }

    /// Leaves the body free to fall asleep.
    pub(in crate::world) fn add_load(&mut self, force: Vec3, torque: Vec3) -> Result<()> {
        self.require_dynamic("a force")?;
        let load = *self.row::<Load>();
        let (force, torque) =
            (finite("a force", load.force + force)?, finite("a torque", load.torque + torque)?);
        *self.row() = Load { force, torque, ..load };
        Ok(())
    }

    fn kick(&mut self, linear: Vec3, angular: Vec3) -> Result<()> {
        self.require_dynamic("an impulse")?;
        let (linear, angular) =
            (finite("an impulse", linear)?, finite("an angular impulse", angular)?);
        let mobility = *self.row::<Mobility>();
        let body = self.get();
        self.set_velocity(
            body.linear_velocity() + linear * mobility.inverse_mass,
            body.angular_velocity() + body.in_world(mobility.inverse_inertia) * angular,
        )
    }

    fn arm_to(&self, point: Vec3) -> Result<Vec3> {
        Ok(finite("a point", point)? - self.get().center_of_mass())
    }

    fn require_dynamic(&self, what: &'static str) -> Result<()> {
        match self.get().kind() {
            BodyKind::Dynamic => Ok(()),
            kind => Err(WorldError::WrongKind { kind: kind.name(), what }),
        }
    }

    fn row<T: hecs::Component>(&mut self) -> &mut T {
        self.world.tables.get_mut(self.index)
    }
}
