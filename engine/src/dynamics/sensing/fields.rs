//! Each field, from the stages that have been run.

use phalanx_simd::{Force, Motion, Vec3, Wide};

use super::{Pressing, Report};
use crate::dynamics::field::Source;
use crate::dynamics::kinematics::Kinematics;
use crate::dynamics::pipeline::Dynamics;
use crate::dynamics::skeleton::Mount;
use crate::dynamics::state::ColumnMut;
use crate::dynamics::{Field, Mechanism};
use crate::model::JointKind;

impl<L: Wide> Report<'_, L> {
    #[inline(always)]
    pub fn write(&mut self, field: Field) {
        let landmarks = &self.mechanism.landmarks;
        match field {
            Field::Qpos => self.out.column::<L>(self.state.positions),
            Field::Qvel => self.out.column::<L>(self.state.velocities),
            Field::Ctrl => self.out.column::<L>(self.state.controls),
            Field::Act => self.out.column::<L>(self.state.activations),
            Field::TenLength => self.out.values(&self.dynamics.tendons.lengths),
            Field::TenVelocity => self.out.values(&self.dynamics.tendons.speeds),
            Field::Xpos => self.positions(&landmarks.bodies),
            Field::Xquat => self.quaternions(&landmarks.bodies),
            Field::Xmat => self.matrices(&landmarks.bodies),
            Field::Ximat => self.matrices(&landmarks.inertials),
            Field::Xanchor | Field::Xaxis => self.joint_lines(field),
            Field::GeomXpos => self.positions(&landmarks.geoms),
            Field::GeomXmat => self.matrices(&landmarks.geoms),
            Field::SiteXpos => self.positions(&landmarks.sites),
            Field::SiteXmat => self.matrices(&landmarks.sites),
            Field::Xipos | Field::SubtreeCom | Field::Cinert | Field::Cvel => self.bodies(field),
            Field::CfrcExt | Field::ContactForce => self.bodies(field),
            Field::Cdof | Field::CdofDot => self.dofs_about_centers(field),
            Field::QfrcBias => self.out.values(self.dynamics.full_bias(self.mechanism)),
            Field::QfrcPassive => self.out.values(&self.dynamics.passive),
            Field::QfrcActuator => self.out.values(&self.dynamics.actuation.on_dofs),
            Field::ActuatorForce => {
                for reading in &self.dynamics.actuation.readings {
                    self.out.value(reading.force);
                }
            }
            Field::QaccSmooth => self.out.values(self.dynamics.free_acceleration(self.mechanism)),
            Field::Qacc => self.out.values(&self.dynamics.acceleration),
            Field::QfrcConstraint => self.constraint_forces(),
            Field::Sensordata => self.sensors(),
            _ => {
                if let Source::Parameter(section) = field.source() {
                    self.out.values(&self.dynamics.parameters[section]);
                }
            }
        }
    }

    pub fn skip(&mut self, field: Field) {
        self.out.skip(field.len(&self.mechanism.model));
    }

    #[inline(always)]
    fn constraint_forces(&mut self) {
        let (skeleton, Dynamics { kinematics, constraints, .. }) =
            (&self.mechanism.skeleton, &mut *self.dynamics);
        let sums = &mut constraints.system.step;
        sums.fill(L::zero());
        constraints.rows.add_forces(sums);
        for &Pressing { bodies, point, wrench, .. } in &self.scratch.pressings {
            for (body, wrench) in [(bodies[0], wrench), (bodies[1], -wrench)] {
                let Some(body) = body else { continue };
                kinematics.transmit(
                    skeleton,
                    self.mechanism.landmarks.bodies[body].link,
                    point,
                    wrench,
                    sums,
                );
            }
        }
        self.out.values(sums);
    }

    #[inline(always)]
    fn positions(&mut self, mounts: &[Mount]) {
        let kinematics = &self.dynamics.kinematics;
        for mount in mounts {
            self.out.vector(kinematics.in_world(mount.place(&kinematics.frames).position));
        }
    }

    #[inline(always)]
    fn quaternions(&mut self, mounts: &[Mount]) {
        for mount in mounts {
            self.out.rotation(mount.place(&self.dynamics.kinematics.frames).rotation);
        }
    }

    #[inline(always)]
    fn matrices(&mut self, mounts: &[Mount]) {
        for mount in mounts {
            self.out.matrix(mount.place(&self.dynamics.kinematics.frames).axes);
        }
    }

    #[inline(always)]
    fn joint_lines(&mut self, field: Field) {
        let kinematics = &self.dynamics.kinematics;
        for (link, moved) in self
            .mechanism
            .skeleton
            .links
            .iter()
            .zip(&kinematics.frames)
            .skip(self.mechanism.skeleton.first_jointed)
        {
            let mounted = link.mount.place(&kinematics.frames);
            let (anchor, axis) = match link.kind {
                JointKind::Free => (moved.position, Vec3::splat(Vec3::Z)),
                _ => (mounted.position, mounted.axes.z),
            };
            self.out.vector(if field == Field::Xanchor {
                kinematics.in_world(anchor)
            } else {
                axis
            });
        }
    }

    #[inline(always)]
    fn bodies(&mut self, field: Field) {
        self.need_centers();
        if matches!(field, Field::CfrcExt | Field::ContactForce) {
            self.need_reactions();
        }
        let (kinematics, landmarks) = (&self.dynamics.kinematics, &self.mechanism.landmarks);
        for (index, body) in self.scratch.bodies.iter().enumerate() {
            let center = self.scratch.bodies[landmarks.roots[index]].subtree_center;
            match field {
                Field::Xipos => self.out.vector(kinematics.in_world(body.center)),
                Field::SubtreeCom => self.out.vector(kinematics.in_world(body.subtree_center)),
                Field::Cinert => {
                    let inertia = self.inertia_about(index, center);
                    self.out.vector(inertia.rotational.diagonal);
                    self.out.vector(inertia.rotational.upper);
                    self.out.vector(inertia.moment);
                    self.out.value(inertia.mass);
                }
                Field::Cvel => {
                    let Motion { angular, linear } =
                        kinematics.velocity_at(landmarks.bodies[index].link, center);
                    self.out.spatial(angular, linear);
                }
                Field::CfrcExt => {
                    let Force { angular, linear } = body.external.about(center - body.center);
                    self.out.spatial(angular, linear);
                }
                _ => self.out.vector(body.contact_force),
            }
        }
    }

    #[inline(always)]
    fn dofs_about_centers(&mut self, field: Field) {
        self.need_centers();
        let (Mechanism { model, skeleton, landmarks, .. }, kinematics) =
            (self.mechanism, &self.dynamics.kinematics);
        for (index, joint) in (skeleton.first_jointed..).zip(model.joints()) {
            let link = &skeleton.links[index];
            let center = self.scratch.bodies[landmarks.roots[joint.body.index()]].subtree_center;
            // A free joint's rotations come after its translations, so those carry them.
            let carrier = match link.kind {
                JointKind::Free => Motion::slide(self.state.velocities.vector(joint.first_dof)),
                _ => kinematics.velocity_at(link.mount.link, center),
            };
            for dof in link.dofs.clone() {
                let motion = kinematics.dof_motions[dof].about(kinematics.reach(index, center));
                let Motion { angular, linear } =
                    if field == Field::Cdof { motion } else { carrier.cross(motion) };
                self.out.spatial(angular, linear);
            }
        }
    }
}

/// Writes the Jacobian of a mounted point: three rows for its velocity, three for its link's spin.
#[inline(always)]
pub(crate) fn write_jacobian<L: Wide>(
    mechanism: &Mechanism,
    kinematics: &Kinematics<L>,
    mount: &Mount,
    out: &mut ColumnMut,
) {
    for index in 0..out.len::<L>() {
        out.set(index, L::zero());
    }
    let (point, dofs) = (mount.place(&kinematics.frames).position, mechanism.skeleton.dofs.len());
    for dof in mechanism.skeleton.dofs_moving(mount.link) {
        let Motion { angular, linear } =
            kinematics.dof_motions[dof].about(kinematics.reach(mount.link, point));
        for axis in 0..3 {
            out.set(axis * dofs + dof, linear[axis]);
            out.set((axis + 3) * dofs + dof, angular[axis]);
        }
    }
}
