//! Solving with a tree's inertia and the laws on its links, by Featherstone's articulated-body algorithm.
//!
//! It finds the `x` of `(M + diagonal + Σ Jᵀ K J) x = forces + Σ Jᵀ f` with no matrix, in a time that is
//! proportional to the links. From the leaves in, a link has the sum `A` of its inertia, its `K` and what its
//! children hand on, and likewise a force `f`. Each of its degrees of freedom, of motion `s`, is let go:
//!
//! ```text
//! U = A s        D = s · U + diagonal        u = force + s · f        A −= U Uᵀ / D        f −= U u / D
//! ```
//!
//! From the root out, `x = (u − U · a) / D`, where `a` is the acceleration that the earlier ones give.

use phalanx_simd::{Force, Motion, Symmetric3, Vec3, Wide};

use super::kinematics::{Links, Tree};
use super::link_laws::LinkLaws;
use super::skeleton::Skeleton;
use super::skyline::LEAST_PIVOT;

pub(crate) struct Articulated<L> {
    /// What each degree of freedom has besides the links' inertia.
    pub diagonal: Vec<L>,
    /// `U / D`
    gains: Vec<Force<L>>,
}

impl<L: Wide> Articulated<L> {
    pub fn new(skeleton: &Skeleton) -> Self {
        let dofs = skeleton.dofs.len();
        Self { diagonal: vec![L::zero(); dofs], gains: vec![Force::default(); dofs] }
    }

    /// The pass from the leaves, which uses the laws up and turns each force into `u / D`. Returns
    /// `Σ u² / D`, which is `x` times the right-hand side.
    #[inline(always)]
    pub fn gather(
        &mut self,
        (skeleton, kinematics): Tree<L>,
        laws: &mut LinkLaws<L>,
        forces: &mut [L],
    ) -> L {
        let (links, dofs) = (&skeleton.links[..], &skeleton.dofs[..]);
        let Links { arms, inertias, .. } = kinematics.links(links.len());
        let (gains, diagonal) = (&mut self.gains[..dofs.len()], &self.diagonal[..dofs.len()]);
        let (motions, forces) = (&kinematics.dof_motions[..dofs.len()], &mut forces[..dofs.len()]);
        let (mut energy, mut least) = (L::zero(), [L::zero(); 2]);
        for index in (skeleton.first_jointed..links.len()).rev() {
            let (link, (sum, law)) = (&links[index], laws.take(index));
            // A link with no body comes straight after the one whose joint it shares.
            if link.has_body {
                law.stiffness.add_inertia(inertias[index]);
                least = [floor(law.stiffness.linear), floor(law.stiffness.angular)];
            }
            for dof in link.dofs.clone().rev() {
                let (turns, Motion { angular, linear }) = (dofs[dof].turns, &motions[dof]);
                let (reaction, pivot, force) = if turns {
                    let reaction = law.stiffness.turning(*angular);
                    (reaction, angular.dot(reaction.angular), angular.dot(law.force.angular))
                } else {
                    let reaction = law.stiffness.sliding(*linear);
                    (reaction, linear.dot(reaction.linear), linear.dot(law.force.linear))
                };
                let inverse = L::one() / least[usize::from(turns)].max(pivot + diagonal[dof]);
                let (gain, force) = (reaction * inverse, forces[dof] + force);
                (gains[dof], forces[dof]) = (gain, force * inverse);
                energy += force * inverse * force;
                law.force -= gain * force;
                law.stiffness.linear -= Symmetric3::outer(gain.linear, reaction.linear);
                // Under joints that only slide, the rest is never felt.
                if link.is_swung || (turns && dof > link.dofs.start) {
                    law.stiffness.release_turning(gain, reaction);
                }
            }
            laws.hand_on(skeleton, link, arms[index], sum);
        }
        energy
    }

    /// The pass from the root, which turns `values` into `x` in some lanes and zero in the rest, and
    /// finds each link's acceleration.
    #[inline(always)]
    pub fn spread(
        &self,
        (skeleton, kinematics): Tree<L>,
        lanes: L::Mask,
        values: &mut [L],
        accelerations: &mut [Motion<L>],
    ) {
        let (links, dofs) = (&skeleton.links[..], &skeleton.dofs[..]);
        let (arms, accelerations) =
            (&kinematics.arms[..links.len()], &mut accelerations[..links.len()]);
        let (gains, values) = (&self.gains[..dofs.len()], &mut values[..dofs.len()]);
        let motions = &kinematics.dof_motions[..dofs.len()];
        for index in skeleton.first_jointed..links.len() {
            let link = &links[index];
            let mut acceleration = accelerations[link.mount.link];
            if link.has_arm {
                acceleration = acceleration.about(arms[index]);
            }
            for dof in link.dofs.clone() {
                let value = (values[dof] - acceleration.dot(gains[dof])).only(lanes);
                values[dof] = value;
                if dofs[dof].turns {
                    acceleration.angular += motions[dof].angular * value;
                } else {
                    acceleration.linear += motions[dof].linear * value;
                }
            }
            accelerations[index] = acceleration;
        }
    }
}

#[inline(always)]
fn floor<L: Wide>(Symmetric3 { diagonal: Vec3 { x, y, z }, .. }: Symmetric3<L>) -> L {
    (x + y + z) * LEAST_PIVOT
}
