//! Adding and removing joints, and keeping them in step with their bodies.

use super::record::{Effort, FreedomRecord, JointRecord, Layout, Mount};
use super::{JointInfo, RigidJoint};
use crate::world::World;
use crate::world::body::{BodyKind, GROUND};
use crate::world::colors::{OVERFLOW, color_bit, free_color};
use crate::world::error::{Result, require};
use crate::world::handles::{BodyHandle, JointHandle};

impl World {
    /// Joins two bodies, or with `None` a body to the world itself, and wakes them.
    ///
    /// ```
    /// use phalanx::glam::Vec3;
    /// use phalanx::{JointDrive, RigidBody, RigidJoint, Shape, World, WorldSettings};
    ///
    /// let mut world = World::new(WorldSettings::game())?;
    /// let arm = world.add_body(RigidBody::dynamic().position(Vec3::X).collider(Shape::sphere(0.1)))?;
    /// let servo = JointDrive::position(400.0, 80.0);
    /// let hinge = world.add_joint(None, arm, RigidJoint::revolute(Vec3::ZERO, Vec3::Z).drive(servo))?;
    /// world.joint_mut(hinge)?.set_control(4.0)?;
    /// for _ in 0..120 {
    ///     world.step();
    /// }
    /// assert!((world.joint(hinge)?.position() - 4.0).abs() < 0.01);
    /// # Ok::<(), phalanx::WorldError>(())
    /// ```
    ///
    /// # Errors
    ///
    /// If a handle is stale, the two are the same body, or a value is not valid.
    pub fn add_joint(
        &mut self,
        first: impl Into<Option<BodyHandle>>,
        second: BodyHandle,
        joint: RigidJoint,
    ) -> Result<JointHandle> {
        let first = first.into().map_or(Ok(GROUND), |first| self.find_body(first))?;
        let bodies = [first, self.find_body(second)?];
        require(bodies[0] != bodies[1], "a joint's bodies", "different", "the same")?;
        let poses = bodies.map(|body| self.body_at(body).pose());
        let frames = joint.frames(poses)?;
        let [start, end] = [0, 1].map(|side| poses[side].precise() * frames[side].precise());
        let (joint, ranges) = joint.validated(start.position.distance(end.position) as f32)?;

        let RigidJoint { layout, drive, collides, compliance, damping, .. } = joint;
        let mut record = JointRecord {
            mounts: [compliance, damping].map(|give| Mount { give, ..Mount::default() }),
            freedoms: ranges.map(|range| FreedomRecord { range, ..FreedomRecord::default() }),
            ..JointRecord::default()
        };
        for freedom in &mut record.freedoms[..layout.map_or(0, Layout::freedom_count)] {
            freedom.effort = drive.map_or_else(Effort::default, |drive| drive.effort(0.0));
        }
        let info = JointInfo {
            bodies,
            frames,
            layout,
            drive,
            controls: Default::default(),
            compound: None,
            collides,
            color: OVERFLOW,
        };
        let index = self.insert_joint(info, record);
        Ok(JointHandle(self.joints.infos.key(index)))
    }

    /// Removes a joint, and wakes its bodies.
    ///
    /// # Errors
    ///
    /// If the handle is stale.
    pub fn remove_joint(&mut self, handle: JointHandle) -> Result<()> {
        self.find_joint(handle).map(|joint| self.delete_joint(joint))
    }

    pub(in crate::world) fn insert_joint(&mut self, info: JointInfo, record: JointRecord) -> u32 {
        let (bodies, collides) = (info.bodies, info.collides);
        let index = self.joints.infos.insert(info);
        match self.joints.records.get_mut(index as usize) {
            Some(old) => *old = record,
            None => self.joints.records.push(record),
        }
        bodies.into_iter().for_each(|body| self.bodies[body].joints.push(index));
        if !collides {
            self.unpair_where(bodies[1], |pair| pair.bodies.contains(&bodies[0]));
        }
        self.mount(index);
        self.engage(index);
        index
    }

    fn delete_joint(&mut self, joint: u32) {
        self.disengage(joint);
        for body in self.joints.infos.remove(joint).bodies {
            let joints = &mut self.bodies[body].joints;
            if let Some(place) = joints.iter().rposition(|&other| other == joint) {
                joints.swap_remove(place);
            }
            if self.bodies[body].kind != BodyKind::Static {
                self.seek_pairs_again(body);
            }
        }
    }

    pub(in crate::world) fn remove_joints_of(&mut self, body: u32) {
        while let Some(&joint) = self.bodies[body].joints.last() {
            self.delete_joint(joint);
        }
    }

    /// Does something to each of a body's joints.
    pub(in crate::world) fn for_joints_of(&mut self, body: u32, action: fn(&mut Self, u32)) {
        for place in 0..self.bodies[body].joints.len() {
            action(self, self.bodies[body].joints[place]);
        }
    }

    /// Measures a joint's frames from its bodies' centres of mass.
    pub(in crate::world) fn mount(&mut self, joint: u32) {
        let JointInfo { bodies, frames, .. } = self.joints.infos[joint];
        for (side, mount) in self.joints.records[joint as usize].mounts.iter_mut().enumerate() {
            mount.arm = frames[side].position - self.bodies[bodies[side]].center;
            mount.rotation = frames[side].rotation;
        }
    }

    /// Gives a joint a colour, and its bodies one island. Their kinds must stay as they are until
    /// it is disengaged.
    pub(in crate::world) fn engage(&mut self, joint: u32) {
        let bodies = self.joints.infos[joint].bodies;
        let infos = bodies.map(|body| &self.bodies[body]);
        self.joints.infos[joint].color =
            free_color(infos.map(|body| body.is_dynamic().then_some(body.joint_colors)));
        self.toggle_joint(joint);
        self.islands.link(bodies, &mut self.bodies);
    }

    pub(in crate::world) fn disengage(&mut self, joint: u32) {
        self.toggle_joint(joint);
        self.joints.records[joint as usize].impulses = [0.0; 6];
        self.joints.records[joint as usize].reaction = Default::default();
        self.islands.cut(self.joints.infos[joint].bodies, &self.bodies);
    }

    fn toggle_joint(&mut self, joint: u32) {
        let JointInfo { bodies, color, .. } = self.joints.infos[joint];
        for body in bodies {
            if self.bodies[body].is_dynamic() {
                self.bodies[body].joint_colors ^= color_bit(color);
                self.wake(body);
            }
        }
        self.joints.changed = true;
    }

    /// Whether a joint keeps two bodies from colliding.
    pub(in crate::world) fn is_pair_jointed(&self, bodies: [u32; 2]) -> bool {
        let [first, second] = bodies.map(|body| &self.bodies[body].joints);
        let fewer = if first.len() < second.len() { first } else { second };
        let mut joints = fewer.iter().map(|&joint| &self.joints.infos[joint]);
        joints.any(|joint| !joint.collides && joint.bodies.iter().all(|end| bodies.contains(end)))
    }
}
