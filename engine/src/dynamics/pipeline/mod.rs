//! The stages of an evaluation, and the scratch memory that they pass on to each other.

mod derive;
mod equalities;
mod limits;
mod loads;

use phalanx_simd::{Vec3, Wide, vectorize};

use super::collision::Collision;
use super::constraints::{Constraints, MassForm};
use super::kinematics::Kinematics;
use super::parameters::{Parameters, Section};
use super::skeleton::Skeleton;
use super::smooth::{Actuation, Lengths, Mass, Wrenches};
use super::state::State;
use super::{Mechanism, Stage};

/// One thread's scratch. Nothing in it outlives an evaluation.
pub(crate) struct Dynamics<L: Wide> {
    pub(super) parameters: Parameters<L>,
    pub(super) kinematics: Kinematics<L>,
    pub(super) tendons: Lengths<L>,
    pub(super) mass: Mass<L>,
    pub(super) wrenches: Wrenches<L>,
    pub(super) actuation: Actuation<L>,
    pub(super) collision: Collision<L>,
    pub(super) constraints: Constraints<L>,
    /// The rest have one entry for each degree of freedom.
    bias: Vec<L>,
    pub(super) passive: Vec<L>,
    /// The sum of all forces but the constraints', and but the weight of what falls freely.
    pub(super) smooth: Vec<L>,
    pub(super) acceleration: Vec<L>,
}

impl<L: Wide> Dynamics<L> {
    pub(super) fn new(mechanism: &Mechanism) -> Self {
        let Mechanism { skeleton, colliders, warm_layout, .. } = mechanism;
        let zeros = vec![L::zero(); skeleton.dofs.len()];
        let touches = (L::WIDTH * warm_layout.seats).min(colliders.most_contacts);
        Self {
            parameters: mechanism.parameters.widened(),
            kinematics: Kinematics::new(skeleton),
            tendons: Lengths::new(mechanism),
            mass: Mass::new(skeleton),
            wrenches: Wrenches::new(skeleton),
            actuation: Actuation::new(mechanism),
            collision: Collision::new(colliders, touches),
            constraints: Constraints::new(mechanism, touches),
            bias: zeros.clone(),
            passive: zeros.clone(),
            smooth: zeros.clone(),
            acceleration: zeros,
        }
    }

    /// Runs the stages up to and including `last`.
    pub(super) fn evaluate(&mut self, mechanism: &Mechanism, state: &State, last: Stage) {
        for &stage in Stage::ALL.iter().take_while(|&&stage| stage <= last) {
            self.run(mechanism, state, stage);
        }
    }

    /// Runs one stage, on what the earlier ones left.
    #[inline(never)]
    pub(super) fn run(&mut self, mechanism: &Mechanism, state: &State, stage: Stage) {
        match stage {
            Stage::Kinematics => vectorize!(L, self.kinematics(mechanism, state)),
            Stage::Velocities => vectorize!(L, self.velocities(mechanism, state)),
            Stage::Inertia => vectorize!(L, self.inertia(mechanism)),
            Stage::Bias => vectorize!(L, self.bias(mechanism, Vec3::zero())),
            Stage::Forces => vectorize!(L, self.forces(mechanism, state)),
            Stage::Collision => vectorize!(L, self.collision(mechanism)),
            Stage::Rows => vectorize!(L, self.rows(mechanism, state)),
            Stage::Solve => vectorize!(L, self.solve(mechanism)),
        }
    }

    #[inline(always)]
    fn kinematics(&mut self, mechanism: &Mechanism, state: &State) {
        self.kinematics.place_links(&mechanism.skeleton, state.positions, &self.parameters);
    }

    #[inline(always)]
    fn velocities(&mut self, mechanism: &Mechanism, state: &State) {
        self.kinematics.move_links(&mechanism.skeleton, state.velocities);
        self.tendons.measure(mechanism, &self.kinematics, state);
    }

    #[inline(always)]
    fn inertia(&mut self, mechanism: &Mechanism) {
        self.kinematics.orient_inertias(&mechanism.skeleton, &self.parameters);
        if mechanism.is_coupled {
            self.find_mass_matrix(&mechanism.skeleton);
        }
    }

    /// Finds the mass matrix after [`Stage::Inertia`], if that had no need of it.
    #[inline(always)]
    pub(super) fn complete_mass_matrix(&mut self, mechanism: &Mechanism) {
        if !mechanism.is_coupled {
            self.find_mass_matrix(&mechanism.skeleton);
        }
    }

    #[inline(never)]
    fn find_mass_matrix(&mut self, skeleton: &Skeleton) {
        vectorize!(L, {
            self.mass.compose(skeleton, &self.kinematics);
            self.mass.assemble(skeleton, &self.kinematics, &self.parameters[Section::Armatures]);
        });
    }

    #[inline(always)]
    fn bias(&mut self, Mechanism { skeleton, .. }: &Mechanism, falling_gravity: Vec3<L>) {
        let gravity = self.parameters.vector(Section::Gravity, 0);
        self.wrenches.hold_links(skeleton, &self.kinematics, gravity, falling_gravity);
        let bias = &mut self.bias[..];
        self.wrenches.project(skeleton, &self.kinematics, |dof, force| bias[dof] = force);
    }

    #[inline(always)]
    fn forces(&mut self, mechanism: &Mechanism, state: &State) {
        mechanism.springs.pull(state, &self.parameters, &mut self.passive);
        self.tendons.pull(mechanism, &mut self.passive);
        self.add_drag(mechanism);
        self.actuation.transmit(mechanism, &self.kinematics, &self.tendons);
        self.compensate_gravity(mechanism);
        self.actuation.actuate(mechanism, state, &self.parameters, &self.tendons);

        let forces = self.passive.iter().zip(&self.actuation.on_dofs).zip(&self.bias);
        for (sum, ((&passive, &actuation), &bias)) in self.smooth.iter_mut().zip(forces) {
            *sum = passive + actuation - bias;
        }
        self.add_applied(mechanism);
        for &root in &mechanism.skeleton.falling_roots {
            for (dof, &gravity) in (root..).zip(&self.parameters[Section::Gravity]) {
                self.constraints.start[dof] = gravity;
                // A rotor has no weight, and must be dragged along.
                self.smooth[dof] -= self.parameters[Section::Armatures][dof] * gravity;
            }
        }
    }

    #[inline(always)]
    fn collision(&mut self, mechanism: &Mechanism) {
        self.collision.collide(&mechanism.colliders, &self.kinematics.frames);
    }

    #[inline(always)]
    fn rows(&mut self, mechanism: &Mechanism, state: &State) {
        self.constraints.clear();
        self.add_equalities(mechanism, state);
        self.add_dry_friction(mechanism, state);
        self.add_limits(mechanism, state);
        for touch in self.collision.touches() {
            self.constraints.contacts.add(
                mechanism,
                &self.kinematics,
                &self.parameters,
                touch,
                state.warm_starts,
            );
        }
    }

    #[inline(always)]
    fn solve(&mut self, mechanism: &Mechanism) {
        let mass = match mechanism.is_coupled {
            true => MassForm::Matrix(&self.mass.matrix),
            false => MassForm::Links { armatures: &self.parameters[Section::Armatures] },
        };
        let (tree, smooth) = ((&mechanism.skeleton, &self.kinematics), (mass, &self.smooth[..]));
        self.constraints.solve(mechanism.solver, tree, smooth, &mut self.acceleration);
    }

    /// The bias with every tree's weight in it, after [`Stage::Bias`].
    #[inline(always)]
    pub(super) fn full_bias(&mut self, mechanism: &Mechanism) -> &[L] {
        for falling_gravity in [self.parameters.vector(Section::Gravity, 0), Vec3::zero()] {
            std::mem::swap(&mut self.bias, &mut self.constraints.system.step);
            self.bias(mechanism, falling_gravity);
        }
        &self.constraints.system.step
    }

    /// The acceleration if there were no constraints, after [`Stage::Forces`].
    #[inline(always)]
    pub(super) fn free_acceleration(&mut self, mechanism: &Mechanism) -> &[L] {
        self.complete_mass_matrix(mechanism);
        let system = &mut self.constraints.system;
        system.step.copy_from_slice(&self.smooth);
        system.matrix.copy(&self.mass.matrix);
        system.matrix.solve(&mut system.step);
        for (sum, &falling) in system.step.iter_mut().zip(&self.constraints.start) {
            *sum += falling;
        }
        &system.step
    }
}
