//! An instance's `qpos`, `qvel` and `ctrl`, and the stages that tie them to its bodies.

use std::sync::MutexGuard;

use glam::Vec3;
use phalanx_simd::Motion;

use super::build::compose;
use super::{Instance, InstanceHandle, Link};
use crate::model::BodyId;
use crate::pose::Pose;
use crate::world::error::{Result, WorldError, finite, require, valid_pose};
use crate::world::joints::Compound;
use crate::world::{BodyHandle, BodyKind, BodyRef, World};

/// A spawned model. Its arrays are laid out as MuJoCo's are, in the frame that it was spawned at.
#[derive(Clone, Copy)]
pub struct InstanceRef<'a> {
    instance: &'a Instance,
}

impl<'a> InstanceRef<'a> {
    /// `qpos`, as the last step left it or as it was set.
    pub fn positions(self) -> &'a [f32] {
        &self.instance.positions
    }

    /// `qvel`, likewise.
    pub fn velocities(self) -> &'a [f32] {
        &self.instance.velocities
    }

    /// `ctrl`.
    pub fn controls(self) -> &'a [f32] {
        &self.instance.controls
    }

    /// The body that one of the model's is part of, and its frame in that. Welded bodies share one.
    pub fn body(self, body: BodyId) -> Option<(BodyHandle, Pose)> {
        let &(link, place) = self.instance.places.get(body.index())?;
        Some((self.instance.links[link].body, place))
    }
}

/// A spawned model, to be changed.
pub struct InstanceMut<'a> {
    world: &'a mut World,
    index: u32,
}

impl InstanceMut<'_> {
    /// Moves its bodies at once to `qpos`, and gives them `qvel`.
    ///
    /// # Errors
    ///
    /// If a length is wrong, a value is not finite, or one of its bodies is gone or no longer dynamic.
    pub fn set_state(&mut self, positions: &[f32], velocities: &[f32]) -> Result<()> {
        let instance = &self.world.instances[self.index];
        valid_array("qpos", positions, instance.positions.len())?;
        valid_array("qvel", velocities, instance.velocities.len())?;
        self.world.pose_instance(self.index, positions, velocities)
    }

    /// Sets `ctrl`, which lasts until it is set again. A change wakes its bodies.
    ///
    /// # Errors
    ///
    /// If the length is wrong, or a value is not finite.
    pub fn set_controls(&mut self, controls: &[f32]) -> Result<()> {
        let instance = &mut self.world.instances[self.index];
        valid_array("ctrl", controls, instance.controls.len())?;
        if instance.controls != controls {
            instance.controls.copy_from_slice(controls);
            for link in 0..instance.links.len() {
                if let Ok(body) =
                    self.world.find_body(self.world.instances[self.index].links[link].body)
                {
                    self.world.wake(body);
                }
            }
        }
        Ok(())
    }
}

fn valid_array(what: &'static str, values: &[f32], length: usize) -> Result<()> {
    let lengths = format_args!("{} values for {length}", values.len());
    require(values.len() == length, what, "as long as the model's", lengths)?;
    values.iter().try_for_each(|&value| require(value.is_finite(), what, "finite", value))
}

impl World {
    /// A spawned model, to be read.
    ///
    /// # Errors
    ///
    /// If the handle is stale.
    pub fn instance(&self, handle: InstanceHandle) -> Result<InstanceRef<'_>> {
        Ok(InstanceRef { instance: &self.instances[self.find_instance(handle)?] })
    }

    /// A spawned model, to be changed.
    ///
    /// # Errors
    ///
    /// If the handle is stale.
    pub fn instance_mut(&mut self, handle: InstanceHandle) -> Result<InstanceMut<'_>> {
        Ok(InstanceMut { index: self.find_instance(handle)?, world: self })
    }

    pub(super) fn find_instance(&self, handle: InstanceHandle) -> Result<u32> {
        self.instances.find(handle.0).ok_or(WorldError::StaleHandle("instance"))
    }

    /// Forward kinematics. Nothing is changed until every body is known to have a valid state.
    pub(super) fn pose_instance(
        &mut self,
        index: u32,
        positions: &[f32],
        velocities: &[f32],
    ) -> Result<()> {
        let Instance { model, links, .. } = &self.instances[index];
        // Each link's frame, with its linear velocity at that frame's origin and its angular one.
        let mut frames = vec![(self.body(links[0].body)?.pose(), Vec3::ZERO, Vec3::ZERO)];
        let mut changes = Vec::new();
        for link in &links[1..] {
            let body = self.body(link.body)?;
            if body.kind() != BodyKind::Dynamic {
                return Err(WorldError::WrongKind {
                    kind: body.kind().name(),
                    what: "a model's state",
                });
            }
            let mut compound = Compound::new(model, &model.joints()[link.joints.clone()]);
            compound.load(positions, velocities);
            let (reach, (parent, linear, angular)) = (compound.reach(0.0), frames[link.parent]);
            let (origin, own) = (compose(parent, link.origin), reach.velocity(&compound.rates));
            let pose = compose(origin, Pose::new(reach.position.into(), reach.rotation.into()));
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
        Ok(())
    }

    /// Turns each instance's controls into forces, and has its medium drag on it.
    pub(in crate::world) fn actions(&mut self) {
        let instances = std::mem::take(&mut self.instances);
        for (_, instance) in instances.iter() {
            let Instance { links, drives, positions, velocities, controls, .. } = instance;
            let forces = drives.actuate_one(positions, velocities, controls);
            for mut compound in links.iter().filter_map(|link| self.compound_of(link)) {
                let forces = &forces[compound.dofs.clone()];
                compound.forces[..forces.len()].copy_from_slice(forces);
                compound.is_running = drives.runs_on(compound.dofs.clone(), controls);
            }
            self.drag(instance);
        }
        self.instances = instances;
    }

    fn drag(&mut self, instance: &Instance) {
        let Ok(base) = self.body(instance.links[0].body) else { return };
        let wind = base.pose().rotation * instance.model.options().medium.wind;
        for (link, frame, drag) in &instance.drags {
            let Ok(mut body) = self.body_mut(instance.links[*link].body) else { continue };
            if !body.get().info().is_awake {
                continue;
            }
            let Pose { position, rotation } = compose(body.get().pose(), *frame);
            let (spin, flow) =
                (body.get().angular_velocity(), body.get().velocity_at(position) - wind);
            let axes = phalanx_simd::Quat::from(rotation).to_mat3();
            let wrench = drag.wrench(axes, Motion { angular: spin.into(), linear: flow.into() });
            // Only a body that has diverged, or been made static, refuses these.
            let (force, arm) = (wrench.linear.into(), position - body.get().center_of_mass());
            body.add_load(force, Vec3::from(wrench.angular) + arm.cross(force)).ok();
        }
    }

    /// Brings each instance's `qpos` and `qvel` up to date.
    pub(in crate::world) fn joint_states(&mut self) {
        let mut instances = std::mem::take(&mut self.instances);
        for Instance { model, links, positions, velocities, .. } in instances.values_mut() {
            for link in &links[1..] {
                let Ok(body) = self.body(link.body) else { continue };
                if let Some(mut compound) = self.compound_of(link) {
                    if !body.info().is_awake {
                        compound.rates = Default::default();
                    }
                    compound.store(positions, velocities);
                } else if let (None, Ok(base)) = (link.constraint, self.body(links[0].body)) {
                    let joint = &model.joints()[link.joints.start];
                    let (coordinates, rates) = free_state(base.pose(), body);
                    positions[joint.first_coordinate..][..7].copy_from_slice(&coordinates);
                    velocities[joint.first_dof..][..6].copy_from_slice(rates.as_flattened());
                }
            }
        }
        self.instances = instances;
    }

    fn compound_of(&self, link: &Link) -> Option<MutexGuard<'_, Compound>> {
        self.joints.infos[self.constraint_of(link)?].compound()
    }

    fn constraint_of(&self, link: &Link) -> Option<u32> {
        self.find_joint(link.constraint?).ok()
    }
}

/// A free joint's `qpos` and `qvel`, for a model whose world is at `base`.
fn free_state(base: Pose, body: BodyRef) -> ([f32; 7], [[f32; 3]; 2]) {
    let Pose { position, rotation } = (base.precise().inverse() * body.pose().precise()).rounded();
    let ([x, y, z], [i, j, k, w]) = (position.to_array(), rotation.to_array());
    let (axes, spin) = (body.pose().rotation, body.angular_velocity());
    let linear = body.linear_velocity() - spin.cross(axes * body.info().center);
    let rates = [base.rotation.conjugate() * linear, axes.conjugate() * spin];
    ([x, y, z, w, i, j, k], rates.map(Vec3::into))
}
