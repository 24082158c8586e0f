//! What is known of each body: its centre of mass, its momentum, and the forces on it.

use std::mem::replace;

use phalanx_simd::{Force, Inertia, Motion, Vec3, Wide, vectorize};

use super::Pressing;
use super::{Report, Scratch};
use crate::dynamics::Mechanism;
use crate::dynamics::parameters::Section;
use crate::dynamics::pipeline::Dynamics;
use crate::dynamics::smooth::follow;
use crate::model::{Route, Transmission};

/// A lighter subtree's centre of mass is taken to be its first body's.
const LEAST_MASS: f32 = 1e-15;

/// Wrenches and momenta are about the body's own centre of mass.
#[derive(Clone, Copy, Default)]
pub(super) struct BodyView<L> {
    pub center: Vec3<L>,
    /// Of the body with all that it carries.
    pub subtree_mass: L,
    pub subtree_center: Vec3<L>,
    pub subtree_momentum: Force<L>,
    pub contact_force: Vec3<L>,
    /// From contacts, connects, welds, spatial tendons and the user.
    pub external: Force<L>,
    /// From its parent.
    pub internal: Force<L>,
}

impl<L: Wide> Report<'_, L> {
    /// A body's inertia about a point, once the centres are known.
    #[inline(always)]
    pub(super) fn inertia_about(&self, body: usize, point: Vec3<L>) -> Inertia<L> {
        let axes =
            self.mechanism.landmarks.inertials[body].place(&self.dynamics.kinematics.frames).axes;
        self.dynamics.parameters.body_inertia(body, axes, self.scratch.bodies[body].center, point)
    }

    #[inline(always)]
    pub(super) fn need_centers(&mut self) {
        if !replace(&mut self.has_centers, true) {
            vectorize!(L, self.find_centers());
        }
    }

    #[inline(always)]
    pub(super) fn need_momenta(&mut self) {
        self.need_centers();
        if !replace(&mut self.has_momenta, true) {
            vectorize!(L, self.find_momenta());
        }
    }

    #[inline(always)]
    pub(super) fn need_reactions(&mut self) {
        self.need_centers();
        if !replace(&mut self.has_reactions, true) {
            vectorize!(L, {
                self.find_accelerations();
                self.find_external_forces();
                self.find_internal_forces();
            });
        }
    }

    #[inline(always)]
    fn find_centers(&mut self) {
        let (views, masses) =
            (&mut self.scratch.bodies, &self.dynamics.parameters[Section::Masses]);
        // Until its turn comes, a body's `subtree_center` gathers first moments.
        for (index, view) in views.iter_mut().enumerate() {
            view.center = self.dynamics.center_of(self.mechanism, index);
            (view.subtree_mass, view.subtree_center) = (masses[index], view.center * masses[index]);
        }
        for (index, body) in self.mechanism.model.bodies().iter().enumerate().rev() {
            let (mass, moment) = (views[index].subtree_mass, views[index].subtree_center);
            if index > 0 {
                views[body.parent.index()].subtree_mass += mass;
                views[body.parent.index()].subtree_center += moment;
            }
            let is_light = mass.less(L::splat(LEAST_MASS));
            views[index].subtree_center =
                Vec3::select(is_light, views[index].center, moment * (L::one() / mass));
        }
    }

    #[inline(always)]
    fn find_momenta(&mut self) {
        for (index, mount) in self.mechanism.landmarks.bodies.iter().enumerate() {
            let center = self.scratch.bodies[index].center;
            let velocity = self.dynamics.kinematics.velocity_at(mount.link, center);
            self.scratch.bodies[index].subtree_momentum =
                self.inertia_about(index, center) * velocity;
        }
        self.hand_up(
            #[inline(always)]
            |view| &mut view.subtree_momentum,
        );
    }

    #[inline(always)]
    fn find_accelerations(&mut self) {
        let (skeleton, dynamics) = (&self.mechanism.skeleton, &*self.dynamics);
        let accelerations = &mut self.scratch.accelerations;
        accelerations.fill(Motion::default());
        // The bias has gravity in it for all but the trees that fall, which the solver's start has.
        let beyond = |dof: usize| dynamics.acceleration[dof] - dynamics.constraints.start[dof];
        dynamics.kinematics.carry(skeleton, beyond, accelerations);
        for (acceleration, &bias) in accelerations.iter_mut().zip(&dynamics.wrenches.accelerations)
        {
            *acceleration += bias;
        }
    }

    #[inline(always)]
    fn find_external_forces(&mut self) {
        let (views, constraints) = (&mut self.scratch.bodies, &self.dynamics.constraints);
        for (index, view) in views.iter_mut().enumerate() {
            (view.external, view.contact_force) =
                (self.dynamics.parameters.body_load(index), Vec3::zero());
        }
        for &Pressing { bodies, point, wrench, .. } in &self.scratch.pressings {
            for (body, wrench) in [(bodies[0], wrench), (bodies[1], -wrench)] {
                let Some(body) = body else { continue };
                views[body].push(point, wrench);
                views[body].contact_force += wrench.linear;
            }
        }
        for tug in &constraints.tugs {
            let wrench = tug.wrench * constraints.rows.force(tug.row);
            views[tug.bodies[0].index()].push(tug.points[0], wrench);
            views[tug.bodies[1].index()].push(tug.points[1], -wrench);
        }
        self.add_tendon_forces();
        self.scratch.bodies[0].external = Force::default();
    }

    #[inline(always)]
    fn add_tendon_forces(&mut self) {
        let Dynamics { kinematics, tendons, actuation, constraints, .. } = &*self.dynamics;
        let (model, Scratch { bodies, tendon_forces, .. }) =
            (&self.mechanism.model, &mut *self.scratch);
        tendon_forces.copy_from_slice(&tendons.passive);
        for (actuator, reading) in model.actuators().iter().zip(&actuation.readings) {
            if let Transmission::Tendon(tendon) = actuator.transmission {
                tendon_forces[tendon.index()] += reading.force * actuator.gear[0];
            }
        }
        for &(row, tendon, factor) in &constraints.hauls {
            tendon_forces[tendon] += constraints.rows.force(row) * factor;
        }
        for (tendon, &force) in model.tendons().iter().zip(&*tendon_forces) {
            let Route::Spatial(way) = &tendon.route else { continue };
            follow(
                self.mechanism,
                kinematics,
                way,
                #[inline(always)]
                |(body, point), gradient| {
                    bodies[body.index()]
                        .push(point, Force { angular: Vec3::zero(), linear: gradient * force });
                },
            );
        }
    }

    /// Newton's and Euler's equations, from the leaves inward.
    #[inline(always)]
    fn find_internal_forces(&mut self) {
        for (index, mount) in self.mechanism.landmarks.bodies.iter().enumerate() {
            let (kinematics, center) =
                (&self.dynamics.kinematics, self.scratch.bodies[index].center);
            let (inertia, spin) =
                (self.inertia_about(index, center), kinematics.velocities[mount.link].angular);
            let acceleration = kinematics.acceleration_at(
                mount.link,
                self.scratch.accelerations[mount.link],
                center,
            );
            let view = &mut self.scratch.bodies[index];
            view.internal = inertia * acceleration - view.external;
            view.internal.angular += spin.cross(inertia.rotational * spin);
        }
        self.hand_up(
            #[inline(always)]
            |view| &mut view.internal,
        );
    }

    /// Turns each body's own wrench or momentum into that of its subtree.
    #[inline(always)]
    fn hand_up(&mut self, part: impl Fn(&mut BodyView<L>) -> &mut Force<L>) {
        let (Mechanism { model, .. }, views) = (self.mechanism, &mut self.scratch.bodies);
        for (index, body) in model.bodies().iter().enumerate().skip(1).rev() {
            let offset = views[body.parent.index()].center - views[index].center;
            let handed = part(&mut views[index]).about(offset);
            *part(&mut views[body.parent.index()]) += handed;
        }
    }
}

impl<L: Wide> BodyView<L> {
    #[inline(always)]
    fn push(&mut self, point: Vec3<L>, wrench: Force<L>) {
        self.external += wrench.about(self.center - point);
    }
}
