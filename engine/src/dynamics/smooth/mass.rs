//! The joint-space mass matrix, from composite inertias, straight into its factor.

use phalanx_simd::{Force, Inertia, Lanes};

use super::factor::inverse_pivot;
use super::{Factor, Sparsity};
use crate::dynamics::kinematics::{Kinematics, Links};
use crate::dynamics::skeleton::{GROUND, Skeleton};
use crate::model::JointKind;

/// The mass matrix as `M[k, j] = motion[j] · momentum[k]`, for each `k` that `j` carries.
pub(crate) struct Mass<L> {
    /// What each link's children add to its inertia, about its origin. Zero between evaluations.
    carried: Vec<Inertia<L>>,
    /// The momentum of a unit speed of each degree of freedom, about the origin.
    momenta: Vec<Force<L>>,
    eliminated: Vec<Eliminated<L>>,
}

/// A degree of freedom that the factorisation has passed.
#[derive(Clone, Copy, Default)]
struct Eliminated<L> {
    /// Its entry of `L⁻ᵀ momenta`: the momentum when all that it carries is free to give way.
    momentum: Force<L>,
    /// Its entries of `D⁻¹` and `D^-½`. The next column needs only the first, so it does not wait
    /// for the root.
    inverse_pivot: L,
    inverse_root: L,
    /// Its entry of `L` in the column at hand.
    share: L,
}

impl<L: Lanes> Mass<L> {
    pub fn new(skeleton: &Skeleton) -> Self {
        let momenta = vec![Force::default(); skeleton.dofs.len()];
        let carried = vec![Inertia::default(); skeleton.links.len()];
        Self { carried, eliminated: vec![Eliminated::default(); momenta.len()], momenta }
    }

    /// Finds the momenta, by the composite-rigid-body algorithm.
    #[inline(always)]
    pub fn compose(&mut self, skeleton: &Skeleton, kinematics: &Kinematics<L>) {
        let links = &skeleton.links[..];
        let Links { frames, arms, inertias, .. } = kinematics.links(links.len());
        let (carried, momenta) = (&mut self.carried[..links.len()], &mut self.momenta[..]);
        for index in (1..links.len()).rev() {
            let (link, frame) = (&links[index], &frames[index]);
            let composite = inertias[index] + std::mem::take(&mut carried[index]);
            let to_origin = -frame.position;
            if link.kind == JointKind::Hinge {
                momenta[link.dofs.start] = composite.turning(frame.axes.z).about(to_origin);
            } else {
                for dof in link.dofs.clone() {
                    let motion = &kinematics.dof_motions[dof];
                    let momentum = if skeleton.dofs[dof].turns {
                        composite.turning(motion.angular)
                    } else {
                        composite.sliding(motion.linear)
                    };
                    momenta[dof] = momentum.about(to_origin);
                }
            }
            if link.mount.link != GROUND {
                carried[link.mount.link] += composite.about(-arms[index]);
            }
        }
    }

    /// Factorises `M + armature + span · damping`.
    ///
    /// A column of `U` is a whitened column of `M`, and whitening is linear, so it is enough to
    /// whiten the momenta: `U[k, j] = motion[j] · (U⁻ᵀ momenta)[k]`. That takes a fixed amount of work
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
        let eliminated = &mut self.eliminated[..];
        for j in (0..eliminated.len()).rev() {
            let column = factor.column_mut(sparsity, j);
            let below = &mut column[1..];
            let carried = &mut eliminated[j + 1..][..below.len()];
            // One loop for both would not fit in the registers.
            let motion = kinematics.dof_motions[j];
            for k in (0..below.len()).rev() {
                let coupling = motion.dot(carried[k].momentum);
                below[k] = coupling * carried[k].inverse_root;
                carried[k].share = coupling * carried[k].inverse_pivot;
            }
            let mut momentum = self.momenta[j];
            let diagonal = motion.dot(momentum);
            for carried in carried.iter().rev() {
                momentum -= carried.momentum * carried.share;
            }
            let rotor = L::splat(skeleton.dofs[j].armature + span * skeleton.dofs[j].damping);
            let inverse_pivot =
                inverse_pivot(kinematics.dof_motions[j].dot(momentum) + rotor, diagonal);
            column[0] = inverse_pivot.sqrt();
            let own = &mut eliminated[j];
            (own.momentum, own.inverse_pivot, own.inverse_root) =
                (momentum, inverse_pivot, column[0]);
        }
    }
}
