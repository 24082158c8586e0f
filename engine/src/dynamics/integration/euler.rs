//! Semi-implicit Euler, with the damping `D` made implicit after the constraints are solved:
//!
//! ```text
//! v += h (a − (M + hD)⁻¹ hD a)        q ⊕= h v
//! ```
//!
//! For `Euler` that is the joints' dampers, and for `ImplicitFast` all that depends on velocity but
//! the Coriolis forces. A lone free body's gyroscopic force is then part of it too.

use phalanx_simd::{Mask, Wide, vectorize};

use super::{Damping, displace, settle};
use crate::dynamics::Mechanism;
use crate::dynamics::parameters::Section;
use crate::dynamics::pipeline::Dynamics;
use crate::dynamics::state::StateMut;
use crate::model::{Feature, Integrator, JointKind};

pub(crate) struct Euler<L> {
    damping: Damping<L>,
    /// What implicit damping takes off the acceleration.
    relief: Vec<L>,
    displacement: Vec<L>,
    /// The links of the free bodies that carry no others, each with its own relief.
    lone_bodies: Vec<(usize, [L; 6])>,
}

impl<L: Wide> Euler<L> {
    pub fn new(mechanism: &Mechanism) -> Self {
        let (links, zeros) =
            (&mechanism.skeleton.links, vec![L::zero(); mechanism.skeleton.dofs.len()]);
        let is_lone = |&link: &usize| {
            links[link].kind == JointKind::Free
                && links.get(link + 1).is_none_or(|next| next.mount.link != link)
        };
        let lone = (0..links.len())
            .filter(is_lone)
            .filter(|_| mechanism.integrator == Integrator::ImplicitFast);
        Self {
            damping: Damping::new(mechanism),
            relief: zeros.clone(),
            displacement: zeros,
            lone_bodies: lone.map(|link| (link, [L::zero(); 6])).collect(),
        }
    }

    #[inline(always)]
    pub fn advance(
        &mut self,
        mechanism: &Mechanism,
        dynamics: &mut Dynamics<L>,
        state: &mut StateMut,
    ) {
        let is_damped = mechanism.is_damped || dynamics.parameters.varying.has(Section::Dampings);
        if mechanism.integrator == Integrator::ImplicitFast
            || is_damped && mechanism.model.options().has(Feature::ImplicitDamping)
        {
            self.relieve(mechanism, dynamics);
        }
        let (timestep, mut velocities) = (mechanism.timestep, state.velocities.reborrow());
        let steps = dynamics.acceleration.iter().zip(&self.relief).zip(&mut self.displacement);
        for (dof, ((&a, &relief), displacement)) in steps.enumerate() {
            let velocity = settle(velocities.get::<L>(dof) + (a - relief) * timestep);
            velocities.set(dof, velocity);
            *displacement = velocity * timestep;
        }
        displace(&mechanism.skeleton, &self.displacement, state.positions.reborrow());
        for (_, activation) in &mechanism.drives.activations {
            let (now, rate) = (
                state.activations.get(activation.index),
                dynamics.actuation.rates[activation.index],
            );
            state.activations.set(activation.index, activation.after::<L>(now, rate, timestep));
        }
    }

    #[inline(always)]
    fn relieve(&mut self, mechanism: &Mechanism, dynamics: &mut Dynamics<L>) {
        self.damping.of_joints(mechanism, dynamics);
        if mechanism.integrator == Integrator::ImplicitFast {
            vectorize!(L, self.damping.add_the_rest(mechanism, dynamics));
        }
        if mechanism.is_coupled || self.damping.is_coupled || !self.lone_bodies.is_empty() {
            return self.relieve_by_matrix(mechanism, dynamics);
        }
        let (system, armatures) =
            (&mut dynamics.constraints.system, &dynamics.parameters[Section::Armatures]);
        self.damping.multiply(&dynamics.acceleration, &mut system.step);
        for (dof, entry) in system.articulated.diagonal.iter_mut().enumerate() {
            *entry = armatures[dof] + self.damping.diagonal[dof];
        }
        system.solve_by_links((&mechanism.skeleton, &dynamics.kinematics), Mask::splat(true));
        self.relief.copy_from_slice(&system.step);
    }

    #[inline(always)]
    fn relieve_by_matrix(&mut self, mechanism: &Mechanism, dynamics: &mut Dynamics<L>) {
        self.damping.multiply(&dynamics.acceleration, &mut self.relief);
        dynamics.complete_mass_matrix(mechanism);
        dynamics.constraints.system.matrix.copy(&dynamics.mass.matrix);
        self.damping.add_to(&mut dynamics.constraints.system.matrix);
        for (link, relief) in &mut self.lone_bodies {
            *relief = vectorize!(L, gyroscopic_relief(mechanism, dynamics, *link, &self.relief));
        }
        vectorize!(L, dynamics.constraints.system.matrix.solve(&mut self.relief));
        for (link, relief) in &self.lone_bodies {
            self.relief[mechanism.skeleton.links[*link].dofs.clone()].copy_from_slice(relief);
        }
    }
}

/// `(M + hD + hG)⁻¹ (hD + hG) a` for a lone free body, where `G` is the derivative of its bias force,
/// `ω × I ω`. The solver's matrix holds `M + hD`, and `damped` holds `hD a`.
#[inline(always)]
fn gyroscopic_relief<L: Wide>(
    mechanism: &Mechanism,
    dynamics: &Dynamics<L>,
    link: usize,
    damped: &[L],
) -> [L; 6] {
    let (first, kinematics) = (mechanism.skeleton.links[link].dofs.start, &dynamics.kinematics);
    // Each row ends with its right-hand side.
    let mut rows = [[L::zero(); 7]; 6];
    for column in 0..6 {
        for row in column..6 {
            let entry = dynamics.constraints.system.matrix.get(first + row, first + column);
            (rows[row][column], rows[column][row]) = (entry, entry);
        }
        rows[column][6] = damped[first + column];
    }
    let (inertia, axes) = (kinematics.inertias[link], kinematics.frames[link].axes);
    let turn = kinematics.velocities[link].angular * L::splat(mechanism.timestep);
    for (column, axis) in (3..6).zip(axes.columns()) {
        let (own, unit) = (inertia.turning(turn), inertia.turning(axis));
        let angular = axes.transpose() * (axis.cross(own.angular) + turn.cross(unit.angular));
        let linear = axis.cross(own.linear) + turn.cross(unit.linear);
        for (row, entry) in
            rows.iter_mut().zip([linear.x, linear.y, linear.z, angular.x, angular.y, angular.z])
        {
            row[column] += entry;
            row[6] += entry * dynamics.acceleration[first + column];
        }
    }

    let mut relief = [L::zero(); 6];
    for pivot in 0..6 {
        let inverse = L::one() / rows[pivot][pivot];
        for row in (0..6).filter(|&row| row != pivot) {
            let share = rows[row][pivot] * inverse;
            for column in pivot + 1..7 {
                rows[row][column] -= rows[pivot][column] * share;
            }
        }
        relief[pivot] = inverse;
    }
    for row in 0..6 {
        relief[row] = relief[row] * rows[row][6];
    }
    relief
}
