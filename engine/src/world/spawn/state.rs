//! Putting an instance's bodies where its coordinates say.

use std::sync::MutexGuard;

use glam::{Quat, Vec3};

use super::{Instance, Link};
use crate::dynamics::{Field, Section};
use crate::pose::Pose;
use crate::world::error::{Result, WorldError, finite, valid_pose};
use crate::world::joints::Compound;
use crate::world::{BodyKind, World};

impl World {
    /// Forward kinematics. Nothing is changed until every body is known to have a valid state.
    pub(super) fn pose_instance(
        &mut self,
        index: u32,
        positions: &[f32],
        velocities: &[f32],
    ) -> Result<()> {
        let instance @ Instance { links, .. } = &self.instances[index];
        // Each link's frame, with its linear velocity at that frame's origin and its angular one.
        let mut frames = vec![(self.body(links[0].body)?.pose(), Vec3::ZERO, Vec3::ZERO)];
        let mut changes = Vec::new();
        for link in &links[1..] {
            let body = self.body(link.body)?;
            if link.joints.is_empty() {
                frames.push((body.pose(), Vec3::ZERO, Vec3::ZERO));
                continue;
            } else if body.kind() != BodyKind::Dynamic {
                return Err(WorldError::WrongKind {
                    kind: body.kind().name(),
                    what: "a model's state",
                });
            }
            let mut compound = Compound::new(&instance.guest(), link.joints.clone());
            compound.load(positions, velocities);
            let (reach, (parent, linear, angular)) = (compound.reach(0.0), frames[link.parent]);
            let (origin, own) = (parent * link.origin, reach.velocity(&compound.rates));
            let pose = origin * Pose::new(reach.position.into(), reach.rotation.into());
            let pose = valid_pose("the pose that qpos gives", pose)?;
            let carried = linear + angular.cross(pose.position - parent.position);
            let linear = carried + origin.rotation * Vec3::from(own.linear);
            let angular = angular + origin.rotation * Vec3::from(own.angular);
            frames.push((pose, linear, angular));

            let central = linear + angular.cross(pose.rotation * body.info().center);
            let what = "the velocity that qvel gives";
            let velocity = (finite(what, central)?, finite(what, angular)?);
            changes.push((link.body, pose, velocity, self.constraint_of(link), compound));
        }

        for (body, pose, (linear, angular), constraint, compound) in changes {
            self.body_mut(body)?.set_pose(pose)?;
            self.body_mut(body)?.set_velocity(linear, angular)?;
            let Instance { positions, velocities, .. } = &mut self.instances[index];
            compound.store(positions, velocities);
            if let Some(joint) = constraint {
                self.joints.records[joint as usize].impulses = [0.0; 6];
                self.joints.infos[joint].compound = Some(Box::new(compound.into()));
            }
        }
        let instance = &self.instances[index];
        instance.guest().restart(&instance.positions, &instance.velocities);
        Ok(())
    }

    /// Moves the mocap bodies at once to where their fields say, or will with a `new` value for one.
    /// None is moved unless all can be.
    pub(super) fn place_mocap_bodies(
        &mut self,
        index: u32,
        new: Option<(Field, &[f32])>,
    ) -> Result<()> {
        let instance = &self.instances[index];
        let (base, guest) = (self.body(instance.links[0].body)?.pose(), instance.guest());
        let values = |field, section| match new {
            Some((given, values)) if given == field => values,
            _ => guest.parameter(section),
        };
        let positions = values(Field::MocapPos, Section::MocapPositions).as_chunks().0;
        let poses =
            positions.iter().zip(values(Field::MocapQuat, Section::MocapRotations).as_chunks().0);
        let bodies = instance.links[1..].iter().filter(|link| link.joints.is_empty());
        let moves = bodies.zip(poses).map(|(link, (&position, &[w, x, y, z]))| {
            // As in a batch, a quaternion of zeros is no turn.
            let rotation =
                glam::DVec4::from([x, y, z, w].map(f64::from)).normalize_or(glam::DVec4::W);
            let pose = base * Pose::new(position.into(), Quat::from_vec4(rotation.as_vec4()));
            self.body(link.body)?;
            Ok((link.body, valid_pose("a mocap body's pose", pose)?))
        });
        let moves: Vec<_> = moves.collect::<Result<_>>()?;
        drop(guest);
        moves.into_iter().try_for_each(|(body, pose)| self.body_mut(body)?.set_pose(pose))
    }

    pub(super) fn compound_of(&self, link: &Link) -> Option<MutexGuard<'_, Compound>> {
        self.joints.infos[self.constraint_of(link)?].compound()
    }

    fn constraint_of(&self, link: &Link) -> Option<u32> {
        self.find_joint(link.constraint?).ok()
    }
}
