//! What each kind of constraint adds its part to.

use phalanx_simd::{Force, Motion, Wide, vectorize};

use crate::dynamics::articulated::Articulated;
use crate::dynamics::kinematics::Tree;
use crate::dynamics::link_laws::LinkLaws;
use crate::dynamics::skeleton::Skeleton;
use crate::dynamics::skyline::Skyline;

/// `M`, in the form that the solver is to use.
#[derive(Clone, Copy)]
pub(crate) enum MassForm<'a, L> {
    Matrix(&'a Skyline<L>),
    /// The links' own inertias, which serve if no constraint couples two links or two degrees of freedom.
    Links {
        armatures: &'a [L],
    },
}

/// The equations of one step of Newton's method.
pub(crate) struct System<L> {
    pub laws: LinkLaws<L>,
    pub matrix: Skyline<L>,
    /// First the right-hand side, and then `Δa`.
    pub step: Vec<L>,
    /// For each column, the row that it must reach to.
    pub(super) ends: Vec<usize>,
    pub articulated: Articulated<L>,
    /// What `Δa` gives each link, and the force that this takes.
    pub(super) link_steps: Vec<Motion<L>>,
    wrenches: Vec<Force<L>>,
}

impl<L: Wide> System<L> {
    /// The matrix has `room` for so many entries besides the mass matrix's.
    pub fn new(skeleton: &Skeleton, room: usize) -> Self {
        let (links, dofs) = (skeleton.links.len(), skeleton.dofs.len());
        Self {
            laws: LinkLaws::new(skeleton),
            matrix: Skyline::of_tree(skeleton, room),
            step: vec![L::zero(); dofs],
            ends: vec![0; dofs],
            articulated: Articulated::new(skeleton),
            link_steps: vec![Motion::default(); links],
            wrenches: vec![Force::default(); links],
        }
    }

    /// Turns the right-hand side into the step in some lanes, with the laws and the diagonal that have been
    /// given. Returns the product of the two.
    #[inline(never)]
    pub fn solve_by_links(&mut self, tree: Tree<L>, lanes: L::Mask) -> L {
        vectorize!(L, {
            let energy = self.articulated.gather(tree, &mut self.laws, &mut self.step);
            self.articulated.spread(tree, lanes, &mut self.step, &mut self.link_steps);
            energy
        })
    }

    /// Adds `factor · M Δa` to the sums.
    #[inline(always)]
    pub(super) fn add_inertial(
        &mut self,
        (skeleton, kinematics): Tree<L>,
        mass: MassForm<L>,
        factor: L,
        sums: &mut [L],
    ) {
        match mass {
            MassForm::Matrix(matrix) => matrix.add_product(factor, &self.step, sums),
            MassForm::Links { armatures } => vectorize!(L, {
                for link in skeleton.first_jointed..skeleton.links.len() {
                    self.wrenches[link] = kinematics.inertias[link] * self.link_steps[link];
                }
                kinematics.project(
                    skeleton,
                    &mut self.wrenches,
                    #[inline(always)]
                    |dof, force| sums[dof] += (force + armatures[dof] * self.step[dof]) * factor,
                );
            }),
        }
    }
}

/// The cost's first and second derivatives along a step.
#[derive(Clone, Copy)]
pub(super) struct Slope<L> {
    pub value: L,
    pub rate: L,
}
