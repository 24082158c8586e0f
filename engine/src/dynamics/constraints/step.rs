//! One step of Newton's method: setting its equations up, and solving them in either of two ways.

use phalanx_simd::{Wide, vectorize};

use super::newton::Constraints;
use super::system::MassForm;
use crate::dynamics::kinematics::Tree;
use crate::dynamics::skyline::Skyline;

impl<L: Wide> Constraints<L> {
    /// Finds the step in some lanes, and what it would do to each slack. Returns `Δa · H Δa`.
    #[inline(always)]
    pub(super) fn find_step(&mut self, tree: Tree<L>, mass: MassForm<L>, lanes: L::Mask) -> L {
        self.system.step.copy_from_slice(&self.unbalanced);
        let energy = match mass {
            MassForm::Matrix(matrix) => self.step_by_matrix(tree, matrix, lanes),
            MassForm::Links { armatures } => {
                vectorize!(L, self.step_by_links(tree, armatures, lanes))
            }
        };
        self.rows.sense(&self.system.step);
        self.contacts.sense(lanes, &self.system.link_steps);
        energy
    }

    #[inline(always)]
    fn step_by_matrix(
        &mut self,
        tree @ (skeleton, kinematics): Tree<L>,
        mass: &Skyline<L>,
        lanes: L::Mask,
    ) -> L {
        let system = &mut self.system;
        if self.rows.lengthen(&mut system.ends)
            | self.contacts.lengthen(skeleton, lanes, &mut system.ends)
        {
            system.matrix.copy_lengthened(mass, &system.ends);
            system.ends.fill(0);
        } else {
            system.matrix.copy(mass);
        }
        self.rows.assemble(
            &mut system.step,
            #[inline(always)]
            |row, column, entry| system.matrix.add(row, column, entry),
        );
        vectorize!(L, self.contacts.assemble(tree, lanes, system));
        let energy = vectorize!(L, system.matrix.solve(&mut system.step));
        for step in &mut system.step {
            *step = step.only(lanes);
        }
        if !self.contacts.all().is_empty() {
            kinematics.carry(
                skeleton,
                #[inline(always)]
                |dof| system.step[dof],
                &mut system.link_steps,
            );
        }
        energy
    }

    #[inline(always)]
    fn step_by_links(&mut self, tree: Tree<L>, armatures: &[L], lanes: L::Mask) -> L {
        let system = &mut self.system;
        let diagonal = &mut system.articulated.diagonal;
        diagonal.copy_from_slice(armatures);
        self.rows.assemble(
            &mut system.step,
            #[inline(always)]
            |dof, _, entry| diagonal[dof] += entry,
        );
        self.contacts.add_laws(lanes, &mut system.laws);
        system.solve_by_links(tree, lanes)
    }
}
