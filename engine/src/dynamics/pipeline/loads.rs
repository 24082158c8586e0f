//! Forces on whole bodies: the medium's, gravity compensation, and the user's.

use phalanx_simd::{Force, Vec3, Wide};

use super::Dynamics;
use crate::dynamics::Mechanism;
use crate::dynamics::mechanism::loads::Loads;
use crate::dynamics::parameters::{Parameters, Section};

impl<L: Wide> Parameters<L> {
    /// The user's wrench on a body, about its centre of mass.
    #[inline(always)]
    pub fn body_load(&self, body: usize) -> Force<L> {
        Force {
            linear: self.vector(Section::BodyLoads, 2 * body),
            angular: self.vector(Section::BodyLoads, 2 * body + 1),
        }
    }
}

impl<L: Wide> Dynamics<L> {
    /// A body's centre of mass.
    #[inline(always)]
    pub fn center_of(&self, Mechanism { landmarks, .. }: &Mechanism, body: usize) -> Vec3<L> {
        let link = &self.kinematics.frames[landmarks.bodies[body].link];
        link.transform_point(self.parameters.center_in_link(landmarks, body))
    }

    #[inline(always)]
    pub fn add_drag(&mut self, mechanism: &Mechanism) {
        if self.parameters[Section::Drags].is_empty() {
            return;
        }
        self.wrenches.on_links.fill(Force::default());
        for body in self.parameters.dragged_bodies(mechanism) {
            let drag = self.parameters.drag(mechanism, &self.kinematics, body);
            self.wrenches.on_links[mechanism.landmarks.bodies[body].link] += drag.force;
        }
        self.wrenches.project(&mechanism.skeleton, &self.kinematics, |dof, force| {
            self.passive[dof] += force
        });
    }

    #[inline(always)]
    pub fn compensate_gravity(&mut self, mechanism: &Mechanism) {
        let Loads { compensated, is_actuated } = &mechanism.loads;
        if compensated.is_empty() {
            return;
        }
        self.wrenches.on_links.fill(Force::default());
        for &(body, share) in compensated {
            let lifted = self.parameters[Section::Masses][body] * -share;
            let linear = self.parameters.vector(Section::Gravity, 0) * lifted;
            self.push_center(mechanism, body, Force { angular: Vec3::zero(), linear });
        }
        self.wrenches.project(&mechanism.skeleton, &self.kinematics, |dof, force| {
            let sums =
                if is_actuated[dof] { &mut self.actuation.on_dofs } else { &mut self.passive };
            sums[dof] += force;
        });
    }

    /// Adds the user's forces to the smooth ones.
    #[inline(always)]
    pub fn add_applied(&mut self, mechanism: &Mechanism) {
        if self.parameters.varying.has(Section::JointLoads) {
            for (sum, &load) in self.smooth.iter_mut().zip(&self.parameters[Section::JointLoads]) {
                *sum += load;
            }
        }
        if self.parameters.varying.has(Section::BodyLoads) {
            self.wrenches.on_links.fill(Force::default());
            for body in 1..mechanism.landmarks.bodies.len() {
                self.push_center(mechanism, body, self.parameters.body_load(body));
            }
            self.wrenches.project(&mechanism.skeleton, &self.kinematics, |dof, force| {
                self.smooth[dof] += force
            });
        }
    }

    #[inline(always)]
    fn push_center(
        &mut self,
        Mechanism { landmarks, .. }: &Mechanism,
        body: usize,
        wrench: Force<L>,
    ) {
        let link = landmarks.bodies[body].link;
        let arm =
            self.kinematics.frames[link].axes * self.parameters.center_in_link(landmarks, body);
        self.wrenches.on_links[link] += wrench.about(-arm);
    }
}
