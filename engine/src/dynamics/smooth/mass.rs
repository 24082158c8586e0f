//! The joint-space mass matrix, from composite inertias, straight into its factor.

use phalanx_simd::{Force, Inertia, Lanes};

use super::factor::inverse_root;
use super::{Factor, Sparsity};
use crate::dynamics::kinematics::Kinematics;
use crate::dynamics::skeleton::{GROUND, Skeleton};

/// The mass matrix as `M[k, j] = motion[j] · momentum[k]`, for each `k` that `j` carries.
pub(crate) struct Mass<L> {
    /// What each link's children add to its inertia, about its origin. Zero between evaluations.
    carried: Vec<Inertia<L>>,
    /// The momentum of a unit speed of each degree of freedom, about the origin.
    momenta: Vec<Force<L>>,
    /// `U⁻ᵀ momenta`, for the factor that is being made.
    whitened: Vec<Force<L>>,
}

impl<L: Lanes> Mass<L> {
    pub fn new(skeleton: &Skeleton) -> Self {
        let momenta = vec![Force::default(); skeleton.dofs.len()];
        let carried = vec![Inertia::default(); skeleton.links.len()];
        Self { carried, whitened: momenta.clone(), momenta }
    }

    /// Finds the momenta, by the composite-rigid-body algorithm.
    #[inline(always)]
    pub fn compose(&mut self, skeleton: &Skeleton, kinematics: &Kinematics<L>) {
        let (carried, momenta) = (&mut self.carried[..], &mut self.momenta[..]);
        for (index, link) in skeleton.links.iter().enumerate().skip(1).rev() {
            let composite = kinematics.inertias[index] + std::mem::take(&mut carried[index]);
            for dof in link.dofs.clone() {
                let motion = &kinematics.dof_motions[dof];
                let momentum = if skeleton.dofs[dof].turns {
                    composite.turning(motion.angular)
                } else {
                    composite.sliding(motion.linear)
                };
                momenta[dof] = momentum.about(-kinematics.frames[index].position);
            }
            if link.mount.link != GROUND {
                carried[link.mount.link] += composite.about(-kinematics.arms[index]);
            }
        }
    }

    /// Factorises `M + armature + span · damping`.
    ///
    /// A column of `U` is a whitened column of `M`, and whitening is linear, so it is enough to
    /// whiten the momenta: `U[k, j] = motion[j] · whitened[k]`. That takes a fixed amount of work
    /// for each entry, however deep the tree is, and `M` is never formed.
    #[inline(always)]
    pub fn factorize(
        &mut self,
        skeleton: &Skeleton,
        sparsity: &Sparsity,
        kinematics: &Kinematics<L>,
        span: f32,
        factor: &mut Factor<L>,
    ) {
        let whitened = &mut self.whitened[..];
        for j in (0..whitened.len()).rev() {
            let column = factor.column_mut(sparsity, j);
            let below = &mut column[1..];
            let carried = &whitened[j + 1..][..below.len()];
            // One loop for both would not fit in the registers.
            let motion = kinematics.dof_motions[j];
            for k in (0..below.len()).rev() {
                below[k] = motion.dot(carried[k]);
            }
            let mut rest = self.momenta[j];
            let diagonal = motion.dot(rest);
            for k in (0..below.len()).rev() {
                rest -= carried[k] * below[k];
            }
            let rotor = L::splat(skeleton.dofs[j].armature + span * skeleton.dofs[j].damping);
            column[0] = inverse_root(kinematics.dof_motions[j].dot(rest) + rotor, diagonal);
            whitened[j] = rest * column[0];
        }
    }
}
