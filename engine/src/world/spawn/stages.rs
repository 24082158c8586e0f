//! The stages that tie each instance to its bodies.

use glam::{Quat, Vec3};

use super::{Instance, Link};
use crate::dynamics::{Field, Guest};
use crate::model::Coupling;
use crate::pose::Pose;
use crate::world::handles::JointHandle;
use crate::world::{BodyRef, RigidJoint, World};

/// A compliance, in m/N, that is as good as no spring at all.
const NO_SPRING: f32 = 1e3;

impl World {
    /// Turns each instance's controls, tendons, equalities and medium into forces.
    pub(in crate::world) fn actions(&mut self) {
        let mut instances = std::mem::take(&mut self.instances);
        for instance in instances.values_mut() {
            let mut connects = std::mem::take(&mut instance.connects);
            self.act_on(instance, &mut connects);
            instance.connects = connects;
        }
        self.instances = instances;
    }

    fn act_on(&mut self, instance: &Instance, connects: &mut [Option<JointHandle>]) {
        let Ok(base) = self.body(instance.links[0].body).map(BodyRef::pose) else { return };
        let mut guest = instance.guest();
        for dof in guest.running_dofs() {
            let joints = instance.model.joints();
            let joint = &joints[joints.partition_point(|joint| joint.first_dof <= dof) - 1];
            self.wake_link(&instance.links[instance.places[joint.body.index()].0]);
        }
        let is_awake = |link: &Link| self.body(link.body).is_ok_and(|body| body.info().is_awake);
        if instance.jointed_links().any(is_awake) || instance.model.activation_count() > 0 {
            guest.set_timestep(self.settings.timestep);
            guest.set(
                Field::Gravity,
                &(base.rotation.conjugate() * self.settings.gravity).to_array(),
            );
            guest.act();
            instance.jointed_links().for_each(|link| self.drive(instance, &guest, link, base));
            for (index, joint) in connects.iter_mut().enumerate() {
                self.connect(instance, index, guest.connects[index], joint);
            }
        }
    }

    /// Makes, tunes or removes the damper across a connect.
    fn connect(
        &mut self,
        instance: &Instance,
        equality: usize,
        damping: Option<f32>,
        joint: &mut Option<JointHandle>,
    ) {
        let (Coupling::Connect { bodies, anchors }, Some(damping)) =
            (instance.model.equalities()[equality].coupling, damping)
        else {
            // It is gone already if one of its bodies is.
            joint.take().map(|joint| self.remove_joint(joint));
            return;
        };
        if joint.is_none() {
            let [(first, one), (second, other)] = [0, 1].map(|side| {
                let (link, place) = instance.places[bodies[side].index()];
                (instance.links[link].body, place * Pose::new(anchors[side], Quat::IDENTITY))
            });
            // Two points of one link need no joint.
            *joint = self
                .add_joint(
                    first,
                    second,
                    RigidJoint::ball(Vec3::ZERO).local_frames(one, other).collides(true),
                )
                .ok();
        }
        if let Some(Ok(index)) = joint.map(|joint| self.find_joint(joint)) {
            let [first, second] = &mut self.joints.records[index as usize].mounts;
            (first.give, second.give) = (NO_SPRING, damping);
        }
    }

    pub(super) fn wake_link(&mut self, link: &Link) {
        if let Ok(body) = self.find_body(link.body) {
            self.wake(body);
        }
    }

    fn drive(&mut self, instance: &Instance, guest: &Guest, link: &Link, base: Pose) {
        if let Some(mut compound) = self.compound_of(link) {
            let dofs = compound.dofs.clone();
            compound.forces[..dofs.len()].copy_from_slice(&guest.forces[dofs.clone()]);
            compound.dampings[..dofs.len()].copy_from_slice(&guest.dampings[dofs]);
            return;
        }
        let Ok(mut body) = self.body_mut(link.body) else { return };
        if link.constraint.is_none() && body.get().info().is_awake {
            let first = instance.model.joints()[link.joints.start].first_dof;
            let felt =
                |dof: usize| guest.forces[dof] - guest.dampings[dof] * instance.velocities[dof];
            let [force, torque] =
                [first, first + 3].map(|dof| Vec3::new(felt(dof), felt(dof + 1), felt(dof + 2)));
            let (axes, force) = (body.get().pose().rotation, base.rotation * force);
            let arm = axes * body.get().info().center;
            // Only a body that has diverged, or been made static, refuses this.
            body.add_load(force, axes * torque - arm.cross(force)).ok();
        }
    }

    /// Brings each instance's `qpos` and `qvel` up to date.
    pub(in crate::world) fn joint_states(&mut self) {
        let mut instances = std::mem::take(&mut self.instances);
        for instance in instances.values_mut() {
            let Instance { model, links, positions, velocities, .. } = instance;
            for link in links.iter().filter(|link| !link.joints.is_empty()) {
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
            instance.guest().observe(&instance.positions, &instance.velocities);
        }
        self.instances = instances;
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
