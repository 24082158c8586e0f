//! Reading and driving a joint that is in a world.

use std::f32::consts::TAU;

use glam::{Quat, Vec3};

use super::{JointDrive, JointInfo, JointRecord, Layout, MOST_FREEDOMS};
use crate::pose::Pose;
use crate::world::World;
use crate::world::body::GROUND;
use crate::world::body::tables::{Placement, Velocity};
use crate::world::error::{Result, WorldError, require, valid_pose};
use crate::world::handles::{BodyHandle, JointHandle};

impl World {
    /// A joint, to be read.
    ///
    /// # Errors
    ///
    /// If the handle is stale.
    pub fn joint(&self, handle: JointHandle) -> Result<JointRef<'_>> {
        Ok(JointRef { world: self, index: self.find_joint(handle)? })
    }

    /// A joint, to be driven.
    ///
    /// # Errors
    ///
    /// If the handle is stale.
    pub fn joint_mut(&mut self, handle: JointHandle) -> Result<JointMut<'_>> {
        Ok(JointMut { index: self.find_joint(handle)?, world: self })
    }

    /// Every joint.
    pub fn joints(&self) -> impl Iterator<Item = JointRef<'_>> {
        self.joints.infos.iter().map(|(index, _)| JointRef { world: self, index })
    }

    pub(in crate::world) fn find_joint(&self, handle: JointHandle) -> Result<u32> {
        self.joints.infos.find(handle.0).ok_or(WorldError::StaleHandle("joint"))
    }
}

/// A joint in a world. Vectors are in the world's axes.
#[derive(Clone, Copy)]
pub struct JointRef<'a> {
    world: &'a World,
    index: u32,
}

impl<'a> JointRef<'a> {
    /// Its handle.
    pub fn handle(self) -> JointHandle {
        JointHandle(self.world.joints.infos.key(self.index))
    }

    /// Its bodies. The first is `None` if it is the world itself.
    pub fn bodies(self) -> (Option<BodyHandle>, BodyHandle) {
        let [first, second] = self.info().bodies.map(|body| self.world.body_at(body));
        ((first.index != GROUND).then(|| first.handle()), second.handle())
    }

    /// Its frame on each of its bodies, in the world.
    pub fn frames(self) -> [Pose; 2] {
        let JointInfo { bodies, frames, .. } = self.info();
        [0, 1].map(|side| self.world.body_at(bodies[side]).pose() * frames[side])
    }

    /// What a revolute joint turns about, or a prismatic one slides along. Any other has none.
    pub fn axis(self) -> Option<Vec3> {
        matches!(self.info().layout, Some(Layout::Revolute | Layout::Prismatic)).then(|| self.z())
    }

    /// A revolute joint's angle with its whole turns, a prismatic one's travel, or a distance joint's
    /// length. A spawned body that has one hinge or slide gives its `qpos`. Any other gives zero.
    pub fn position(self) -> f32 {
        if let Some(compound) = self.info().compound() {
            return compound.only_coordinate().map_or(0.0, |(position, _)| position);
        }
        match self.info().layout {
            Some(Layout::Revolute) => {
                let turn = self.rotation();
                let angle = 2.0 * libm::atan2f(turn.z, turn.w);
                angle + ((self.record().coordinate - angle) / TAU).round() * TAU
            }
            Some(Layout::Prismatic) => self.separation().dot(self.z()),
            Some(Layout::Distance) => self.separation().length(),
            _ => 0.0,
        }
    }

    /// The rate of its [`position`](Self::position).
    pub fn velocity(self) -> f32 {
        if let Some(compound) = self.info().compound() {
            return compound.only_coordinate().map_or(0.0, |(_, rate)| rate);
        }
        let [first, second] =
            self.info().bodies.map(|body| self.world.tables.get::<Velocity>(body));
        match self.info().layout {
            Some(Layout::Revolute) => (second.angular - first.angular).dot(self.z()),
            Some(Layout::Prismatic) => {
                let carried = first.linear + first.angular.cross(self.arm(0) + self.separation());
                (second.linear + second.angular.cross(self.arm(1)) - carried).dot(self.z())
            }
            Some(Layout::Distance) => {
                let start = first.linear + first.angular.cross(self.arm(0));
                let end = second.linear + second.angular.cross(self.arm(1));
                (end - start).dot(self.separation().normalize_or_zero())
            }
            _ => 0.0,
        }
    }

    /// The bounds on a revolute, prismatic or distance joint's [`position`](Self::position), which may
    /// be infinite. Any other has none, and a spawned model's are in that model.
    pub fn limits(self) -> Option<[f32; 2]> {
        let has_position = self.info().layout.is_some_and(Layout::has_position);
        has_position.then(|| self.record().freedoms[0].range)
    }

    /// How its frame on the second body is turned, in its frame on the first.
    pub fn rotation(self) -> Quat {
        self.frame(0).conjugate() * self.frame(1)
    }

    /// That [`rotation`](Self::rotation) as a socket's three angles. It is a twist about z, which is
    /// the last, and then a swing, whose axis times its angle is the first two.
    pub fn angles(self) -> Vec3 {
        socket_angles(self.rotation())
    }

    /// How far its anchor on the second body is from where the joint should hold it, in metres.
    pub fn gap(self) -> f32 {
        if let Some(compound) = self.info().compound() {
            return self
                .separation()
                .distance(self.frame(0) * Vec3::from(compound.reach(0.0).position));
        }
        match self.info().layout {
            None => 0.0,
            Some(Layout::Prismatic) => self.separation().cross(self.z()).length(),
            Some(Layout::Distance) => {
                let (length, [least, greatest]) =
                    (self.position(), self.record().freedoms[0].range);
                (length - length.clamp(least, greatest)).abs()
            }
            Some(_) => self.separation().length(),
        }
    }

    /// Its force on the second body at the end of the last step, with its limit's and its drive's.
    pub fn reaction_force(self) -> Vec3 {
        Vec3::from_slice(&self.record().reaction[0])
    }

    /// The torque that goes with that force, about the anchor.
    pub fn reaction_torque(self) -> Vec3 {
        Vec3::from_slice(&self.record().reaction[1])
    }

    fn separation(self) -> Vec3 {
        let offset = self.world.tables.with_motions(|motions| motions.offset(self.info().bodies));
        offset - self.arm(0) + self.arm(1)
    }

    fn z(self) -> Vec3 {
        self.frame(0) * Vec3::Z
    }

    fn arm(self, side: usize) -> Vec3 {
        self.body_rotation(side) * self.record().mounts[side].arm
    }

    fn frame(self, side: usize) -> Quat {
        self.body_rotation(side) * self.record().mounts[side].rotation
    }

    fn body_rotation(self, side: usize) -> Quat {
        self.world.tables.get::<Placement>(self.info().bodies[side]).rotation
    }

    fn info(self) -> &'a JointInfo {
        &self.world.joints.infos[self.index]
    }

    fn record(self) -> &'a JointRecord {
        &self.world.joints.records[self.index as usize]
    }
}

/// A joint in a world, to be driven.
pub struct JointMut<'a> {
    world: &'a mut World,
    index: u32,
}

impl JointMut<'_> {
    /// Sets its drive's control, which lasts until it is set again. A change wakes its bodies.
    ///
    /// # Errors
    ///
    /// If it has no drive or is a socket, or the control is not finite.
    pub fn set_control(&mut self, control: f32) -> Result<()> {
        let is_socket = self.info().layout == Some(Layout::Socket);
        require(!is_socket, "a joint with one control", "revolute or prismatic", "a socket")?;
        self.drive(self.info().drive, [control, 0.0, 0.0])
    }

    /// The same for a socket, which has a control for each of its [angles](JointRef::angles).
    ///
    /// # Errors
    ///
    /// If it is not a socket or has no drive, or a control is not finite.
    pub fn set_controls(&mut self, controls: Vec3) -> Result<()> {
        let is_socket = self.info().layout == Some(Layout::Socket);
        require(is_socket, "a joint with three controls", "a socket", "another kind")?;
        self.drive(self.info().drive, controls.into())
    }

    /// Sets a socket's controls to the angles of a [`rotation`](JointRef::rotation).
    ///
    /// # Errors
    ///
    /// If it is not a socket or has no drive, or the rotation is zero or not finite.
    pub fn set_target(&mut self, rotation: Quat) -> Result<()> {
        let target = valid_pose("a joint's target", Pose::new(Vec3::ZERO, rotation))?;
        self.set_controls(socket_angles(target.rotation))
    }

    /// Gives it another drive, and keeps its controls. A change wakes its bodies.
    ///
    /// # Errors
    ///
    /// If the drive is not valid, or the joint cannot have one.
    pub fn set_drive(&mut self, drive: JointDrive) -> Result<()> {
        drive.validate(self.info().layout)?;
        self.drive(Some(drive), self.info().controls)
    }

    fn drive(&mut self, drive: Option<JointDrive>, controls: [f32; MOST_FREEDOMS]) -> Result<()> {
        require(drive.is_some(), "a joint with a control", "driven", "passive")?;
        let efforts = controls.map(|own| drive.map(|drive| drive.effort(own)).unwrap_or_default());
        for (control, effort) in controls.iter().zip(efforts) {
            let is_finite = control.is_finite() && effort.force.is_finite();
            require(is_finite, "a control", "finite", control)?;
        }
        let info = &mut self.world.joints.infos[self.index];
        (info.drive, info.controls) = (drive, controls);
        let (bodies, count) = (info.bodies, info.layout.map_or(0, Layout::freedom_count));
        let freedoms = &mut self.world.joints.records[self.index as usize].freedoms;
        let has_changed = (0..count).any(|at| freedoms[at].effort != efforts[at]);
        (0..count).for_each(|at| freedoms[at].effort = efforts[at]);
        if has_changed {
            bodies.into_iter().for_each(|body| self.world.wake(body));
        }
        Ok(())
    }

    fn info(&self) -> &JointInfo {
        &self.world.joints.infos[self.index]
    }
}

pub(crate) fn socket_angles(rotation: Quat) -> Vec3 {
    phalanx_simd::Quat::from(rotation).to_swing_twist().into()
}
