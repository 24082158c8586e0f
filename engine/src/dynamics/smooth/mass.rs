//! The joint-space mass matrix, by the composite-rigid-body algorithm.

use phalanx_simd::{Force, Inertia, Lanes};

use super::Sparsity;
use crate::dynamics::kinematics::Kinematics;
use crate::dynamics::skeleton::{GROUND, Skeleton};

pub(crate) struct MassMatrix<L> {
    /// The lower triangle, laid out by the [`Sparsity`].
    pub entries: Vec<L>,
    /// The inertia of each link with all that it carries, about the link's origin.
    composites: Vec<Inertia<L>>,
    /// The momentum of a unit speed of each degree of freedom, about the origin.
    momenta: Vec<Force<L>>,
}

impl<L: Lanes> MassMatrix<L> {
    pub fn new(skeleton: &Skeleton, sparsity: &Sparsity) -> Self {
        Self {
            entries: vec![L::zero(); sparsity.entry_count()],
            composites: vec![Inertia::default(); skeleton.links.len()],
            momenta: vec![Force::default(); skeleton.dofs.len()],
        }
    }

    /// `M[k, j] = motion[j] · composite[k] motion[k]`, for each `k` that `j` carries.
    #[inline(always)]
    pub fn build(&mut self, skeleton: &Skeleton, sparsity: &Sparsity, kinematics: &Kinematics<L>) {
        let (composites, momenta) = (&mut self.composites[..], &mut self.momenta[..]);
        let entries = &mut self.entries[..];
        composites.copy_from_slice(&kinematics.inertias);
        for (index, link) in skeleton.links.iter().enumerate().skip(1).rev() {
            let composite = composites[index];
            if link.mount.link != GROUND {
                composites[link.mount.link] += composite.about(-kinematics.arms[index]);
            }
            for j in link.dofs.clone().rev() {
                let (dof, motion) = (&skeleton.dofs[j], kinematics.dof_motions[j]);
                let momentum = if dof.turns {
                    composite.turning(motion.angular)
                } else {
                    composite.sliding(motion.linear)
                };
                momenta[j] = momentum.about(-kinematics.frames[index].position);

                let column = &mut entries[sparsity.column(j)];
                for (entry, &momentum) in column.iter_mut().zip(&momenta[j..]) {
                    *entry = motion.dot(momentum);
                }
                column[0] += L::splat(dof.armature);
            }
        }
    }
}
