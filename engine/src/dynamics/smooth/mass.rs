//! The joint-space mass matrix, from composite inertias.

use phalanx_simd::{Force, Inertia, Wide};

use crate::dynamics::kinematics::{Kinematics, Links};
use crate::dynamics::skeleton::Skeleton;
use crate::dynamics::skyline::Skyline;
use crate::model::JointKind;

/// `M[k, j] = motion[j] · momentum[k]`, for each `k` that `j` carries.
pub(crate) struct Mass<L> {
    pub matrix: Skyline<L>,
    /// What each link's children add to its inertia, about its origin. Zero between evaluations.
    carried: Vec<Inertia<L>>,
    /// The momentum of a unit speed of each degree of freedom, about its link's pivot.
    momenta: Vec<Force<L>>,
}

impl<L: Wide> Mass<L> {
    pub fn new(skeleton: &Skeleton) -> Self {
        Self {
            matrix: Skyline::of_tree(skeleton, 0),
            carried: vec![Inertia::default(); skeleton.links.len()],
            momenta: vec![Force::default(); skeleton.dofs.len()],
        }
    }

    /// Finds the momenta, by the composite-rigid-body algorithm.
    #[inline(always)]
    pub fn compose(&mut self, skeleton: &Skeleton, kinematics: &Kinematics<L>) {
        let links = &skeleton.links[..];
        let Links { frames, arms, inertias, .. } = kinematics.links(links.len());
        let (carried, momenta) = (&mut self.carried[..links.len()], &mut self.momenta[..]);
        for index in (skeleton.first_jointed..links.len()).rev() {
            let (link, frame) = (&links[index], &frames[index]);
            let mut composite = std::mem::take(&mut carried[index]);
            if link.has_body {
                composite += inertias[index];
            }
            let to_pivot = -kinematics.levers[index];
            if link.kind == JointKind::Hinge {
                momenta[link.dofs.start] = composite.turning(frame.axes.z).about(to_pivot);
            } else {
                for dof in link.dofs.clone() {
                    let motion = &kinematics.dof_motions[dof];
                    let momentum = if skeleton.dofs[dof].turns {
                        composite.turning(motion.angular)
                    } else {
                        composite.sliding(motion.linear)
                    };
                    momenta[dof] = momentum.about(to_pivot);
                }
            }
            if link.mount.link >= skeleton.first_jointed {
                carried[link.mount.link] +=
                    if link.has_arm { composite.about(-arms[index]) } else { composite };
            }
        }
    }

    /// Fills the matrix in, from the momenta.
    #[inline(always)]
    pub fn assemble(&mut self, skeleton: &Skeleton, kinematics: &Kinematics<L>, armatures: &[L]) {
        let count = self.momenta.len();
        let (motions, armatures) = (&kinematics.dof_motions[..count], &armatures[..count]);
        for (j, dof) in skeleton.dofs[..count].iter().enumerate() {
            let (momenta, mut column) = (&self.momenta[j..dof.end], self.matrix.column(j));
            dof.feel_each(
                motions[j],
                column.run(j, momenta.len()).zip(momenta),
                #[inline(always)]
                |entry, felt| *entry = felt,
            );
            column[j] += armatures[j];
        }
    }
}
