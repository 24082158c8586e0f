//! `h D`, where `D` is how fast the smooth forces fall with the velocities.
//!
//! As in MuJoCo, it has the mass matrix's shape, so what couples two branches is left out.

use phalanx_simd::Wide;

use crate::dynamics::Mechanism;
use crate::dynamics::link_laws::LinkLaw;
use crate::dynamics::mechanism::support::Support;
use crate::dynamics::parameters::Section;
use crate::dynamics::pipeline::Dynamics;
use crate::dynamics::skeleton::Skeleton;
use crate::dynamics::skyline::Skyline;

/// The sum of two parts, of which most models need only the first.
pub(crate) struct Damping<L> {
    pub diagonal: Vec<L>,
    pub coupled: Skyline<L>,
    pub is_coupled: bool,
    /// Whether a damper along a length goes on the diagonal alone, raised so that it is stable there.
    pub is_lumped: bool,
}

impl<L: Wide> Damping<L> {
    pub fn new(Mechanism { skeleton, .. }: &Mechanism) -> Self {
        let diagonal = vec![L::zero(); skeleton.dofs.len()];
        Self {
            diagonal,
            coupled: Skyline::of_tree(skeleton, 0),
            is_coupled: false,
            is_lumped: false,
        }
    }

    /// Starts again, from the joints' dampers.
    #[inline(always)]
    pub fn of_joints(&mut self, mechanism: &Mechanism, dynamics: &Dynamics<L>) {
        for (entry, &damping) in
            self.diagonal.iter_mut().zip(&dynamics.parameters[Section::Dampings])
        {
            *entry = damping * mechanism.timestep;
        }
        if std::mem::take(&mut self.is_coupled) {
            self.coupled.clear();
        }
    }

    /// Adds that of actuators, tendons and the medium.
    #[inline(always)]
    pub fn add_the_rest(&mut self, mechanism: &Mechanism, dynamics: &mut Dynamics<L>) {
        let (Mechanism { model, drives, tendons, skeleton, .. }, span) =
            (mechanism, mechanism.timestep);
        let tree = (skeleton, &dynamics.parameters[Section::DofWeights][..]);
        for (support, reading) in drives.supports().zip(&dynamics.actuation.readings) {
            self.add_along(tree, support, &dynamics.actuation.moments, reading.damping * span);
        }
        for (index, support) in tendons.supports().enumerate() {
            if model.tendons()[index].damping != 0.0 {
                self.add_along(
                    tree,
                    support,
                    &dynamics.tendons.moments,
                    dynamics.tendons.dampings[index] * span,
                );
            }
        }
        if !dynamics.parameters[Section::Drags].is_empty() {
            let system = &mut dynamics.constraints.system;
            for body in dynamics.parameters.dragged_bodies(mechanism) {
                let LinkLaw { force, stiffness } =
                    dynamics.parameters.drag(mechanism, &dynamics.kinematics, body);
                let stiffness = stiffness * L::splat(span);
                system
                    .laws
                    .add(mechanism.landmarks.bodies[body].link, LinkLaw { force, stiffness });
            }
            system.laws.drain(
                (skeleton, &dynamics.kinematics),
                &mut self.coupled,
                &mut system.step,
            );
            self.is_coupled = true;
        }
    }

    #[inline(always)]
    pub fn add_to(&self, matrix: &mut Skyline<L>) {
        for (dof, &entry) in self.diagonal.iter().enumerate() {
            matrix.add(dof, dof, entry);
        }
        if self.is_coupled {
            matrix.add_all(&self.coupled);
        }
    }

    #[inline(always)]
    pub fn multiply(&self, vector: &[L], product: &mut [L]) {
        for ((product, &entry), &value) in product.iter_mut().zip(&self.diagonal).zip(vector) {
            *product = entry * value;
        }
        if self.is_coupled {
            self.coupled.add_product(L::one(), vector, product);
        }
    }

    /// Adds a damper along a length.
    #[inline(always)]
    fn add_along(
        &mut self,
        (skeleton, weights): (&Skeleton, &[L]),
        support: &Support,
        moments: &[L],
        damping: L,
    ) {
        if let [dof] = support.dofs[..] {
            let moment = moments[support.place.start];
            return self.diagonal[dof] += moment * moment * damping;
        } else if self.is_lumped {
            // A stiff one pushes each of its degrees of freedom as if that alone had to stop it.
            let stiffness = support.terms(moments).fold(L::zero(), |sum, (dof, moment)| {
                sum + moment * moment * weights[dof] * damping
            });
            let raised =
                damping * stiffness.clamp(L::one(), L::splat(support.dofs.len().max(1) as f32));
            return support
                .terms(moments)
                .for_each(|(dof, moment)| self.diagonal[dof] += moment * moment * raised);
        }
        for (place, (column, moment)) in support.terms(moments).enumerate() {
            self.diagonal[column] += moment * moment * damping;
            let end = skeleton.dofs[column].end;
            for (row, other) in
                support.terms(moments).skip(place + 1).take_while(|&(row, _)| row < end)
            {
                self.coupled.add(row, column, moment * other * damping);
                self.is_coupled = true;
            }
        }
    }
}
