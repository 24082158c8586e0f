//! Linear laws on links, on their way into a matrix over the degrees of freedom.
//!
//! A law between a link and the ground has the form of an inertia. So `Jᵀ K J` is found as the mass
//! matrix is, by handing each link's sum on to its parent, and no Jacobian is ever formed.

use phalanx_simd::{Force, Motion, Stiffness, Vec3, Wide};

use super::kinematics::Kinematics;
use super::skeleton::{Link, Skeleton};
use super::skyline::Skyline;

/// A force, and how fast it falls as its link moves. Both are about the link's origin.
#[derive(Clone, Copy, Default)]
pub(crate) struct LinkLaw<L> {
    pub force: Force<L>,
    pub stiffness: Stiffness<L>,
}

pub(crate) struct LinkLaws<L> {
    sums: Vec<LinkLaw<L>>,
    /// For each link that has a law, which of the sums that is. A lone child's is handed on uncopied.
    open: Vec<Option<Open>>,
    /// The degrees of freedom that have been drained, from the last, and the wrench of a unit of each.
    rows: Vec<usize>,
    reactions: Vec<Force<L>>,
    /// Columns of the Jacobian between two links, or entries of its one row.
    path: Vec<(usize, Motion<L>)>,
    terms: Vec<(usize, L)>,
}

#[derive(Clone, Copy)]
pub(crate) struct Open {
    sum: usize,
    /// The first of the rows that the link carries, if any have been drained.
    first_row: usize,
}

impl<L: Wide> LinkLaws<L> {
    pub fn new(skeleton: &Skeleton) -> Self {
        let (links, dofs) = (skeleton.links.len(), skeleton.dofs.len());
        Self {
            sums: vec![LinkLaw::default(); links],
            open: vec![None; links],
            rows: vec![0; dofs],
            reactions: vec![Force::default(); dofs],
            path: Vec::with_capacity(dofs),
            terms: Vec::with_capacity(dofs),
        }
    }

    #[inline(always)]
    pub fn add(&mut self, link: usize, law: LinkLaw<L>) {
        let sum = &mut self.sums[link];
        if self.open[link].replace(Open { sum: link, first_row: usize::MAX }).is_some() {
            sum.force += law.force;
            sum.stiffness += law.stiffness;
        } else {
            *sum = law;
        }
    }

    /// Adds `Jᵀ K J` and `Jᵀ f` at once for a law between two links that acts only along one line.
    /// `line` is its unit force about the first link's origin.
    #[inline(always)]
    pub fn add_line_between(
        &mut self,
        (links, line, [force, stiffness]): ([usize; 2], Force<L>, [L; 2]),
        (skeleton, kinematics): (&Skeleton, &Kinematics<L>),
        matrix: &mut Skyline<L>,
        forces: &mut [L],
    ) {
        let origin = kinematics.frames[links[0]].position;
        let lines = [
            line.about(-kinematics.levers[links[0]]),
            -line.about(-kinematics.reach(links[1], origin)),
        ];
        self.terms.clear();
        for (column, side) in skeleton.dofs_between(links) {
            let entry = kinematics.dof_motions[column].dot(lines[side]);
            self.terms.push((column, entry));
            forces[column] += entry * force;
            let (mut entries, scaled) = (matrix.column(column), entry * stiffness);
            for &(row, other) in &self.terms {
                entries[row] += scaled * other;
            }
        }
    }

    /// Takes what has been added on the first link as a law between it and the second, and adds
    /// `Jᵀ K J` to `matrix` and `Jᵀ f` to `forces`. The columns between the two must reach each other.
    #[inline(always)]
    pub fn drain_between(
        &mut self,
        links: [usize; 2],
        (skeleton, kinematics): (&Skeleton, &Kinematics<L>),
        matrix: &mut Skyline<L>,
        forces: &mut [L],
    ) {
        self.open[links[0]] = None;
        let (law, origin) = (&self.sums[links[0]], kinematics.frames[links[0]].position);
        let reaches = [kinematics.levers[links[0]], kinematics.reach(links[1], origin)];
        self.path.clear();
        for (column, side) in skeleton.dofs_between(links) {
            let motion = kinematics.dof_motions[column].about(reaches[side]);
            let motion = if side == 0 { motion } else { -motion };
            self.path.push((column, motion));
            forces[column] += motion.dot(law.force);
            let (mut entries, reaction) = (matrix.column(column), law.stiffness * motion);
            for (row, other) in &self.path {
                entries[*row] += other.dot(reaction);
            }
        }
    }

    /// The same for all that has been added, as laws between links and the ground.
    #[inline(always)]
    pub fn drain(
        &mut self,
        (skeleton, kinematics): (&Skeleton, &Kinematics<L>),
        matrix: &mut Skyline<L>,
        forces: &mut [L],
    ) {
        let (links, dofs, mut count) = (&skeleton.links[..], &skeleton.dofs[..], 0);
        let (arms, levers) = (&kinematics.arms[..links.len()], &kinematics.levers[..links.len()]);
        let (motions, forces) = (&kinematics.dof_motions[..dofs.len()], &mut forces[..dofs.len()]);
        for index in (skeleton.first_jointed..links.len()).rev() {
            let Some(Open { sum, first_row }) = self.open[index].take() else { continue };
            let (link, law, first_row) = (&links[index], &self.sums[sum], first_row.min(count));
            let (rows, reactions) =
                (&mut self.rows[..dofs.len()], &mut self.reactions[..dofs.len()]);
            for dof in link.dofs.clone().rev() {
                let Motion { angular, linear } = &motions[dof];
                let (force, reaction) = match dofs[dof].turns {
                    true => (angular.dot(law.force.angular), law.stiffness.turning(*angular)),
                    false => (linear.dot(law.force.linear), law.stiffness.sliding(*linear)),
                };
                forces[dof] += force;
                (rows[count], reactions[count]) = (dof, reaction.about(-levers[index]));
                count += 1;
                let (mut column, rows) = (matrix.column(dof), &rows[first_row..count]);
                dofs[dof].feel_each(
                    motions[dof],
                    rows.iter().zip(&reactions[first_row..count]),
                    #[inline(always)]
                    |&row, entry| column[row] += entry,
                );
            }
            self.hand_on(skeleton, link, arms[index], Open { sum, first_row });
        }
    }

    /// A link's sum, which is zero if nothing has been added. It must be [handed on](Self::hand_on).
    #[inline(always)]
    pub fn take(&mut self, link: usize) -> (Open, &mut LinkLaw<L>) {
        let Some(open) = self.open[link].take() else {
            self.sums[link] = LinkLaw::default();
            return (Open { sum: link, first_row: usize::MAX }, &mut self.sums[link]);
        };
        (open, &mut self.sums[open.sum])
    }

    /// Adds a link's sum to its parent's, from which `arm` leads to it.
    #[inline(always)]
    pub fn hand_on(&mut self, skeleton: &Skeleton, link: &Link, arm: Vec3<L>, open: Open) {
        if link.has_arm {
            let law = &mut self.sums[open.sum];
            law.force = law.force.about(-arm);
            law.stiffness.move_by(-arm);
        }
        if let Some(parent) = &mut self.open[link.mount.link] {
            let [own, theirs] =
                self.sums.get_disjoint_mut([open.sum, parent.sum]).expect("a sum has one link");
            theirs.force += own.force;
            theirs.stiffness += own.stiffness;
            parent.first_row = parent.first_row.min(open.first_row);
        } else if link.mount.link >= skeleton.first_jointed {
            self.open[link.mount.link] = Some(open);
        }
    }
}
