//! The way through the tree between two links that push on each other.

use std::ops::Range;

use phalanx_simd::{Lanes, Motion, Vec3};

use crate::dynamics::kinematics::Kinematics;
use crate::dynamics::skeleton::{Dof, GROUND, Skeleton};

pub(super) struct Path {
    /// The link that is pushed along the normal, and the one that is pushed against it.
    links: [usize; 2],
    /// The last degree of freedom that moves both. It and those before it cancel out.
    fork: usize,
    /// From the first root to the last degree of freedom that moves either link.
    pub reach: Range<usize>,
}

impl Path {
    pub fn new(skeleton: &Skeleton, [against, along]: [usize; 2]) -> Self {
        let (mut a, mut b) = (against, along);
        while a != b {
            let later = if a > b { &mut a } else { &mut b };
            *later = skeleton.links[*later].mount.link;
        }
        let moving = [against, along].into_iter().filter(|&link| link != GROUND);
        let dofs = moving.map(|link| skeleton.last_dof(link));
        let start = dofs.clone().map(|dof| skeleton.dofs[dof].root).min().unwrap_or(0);
        let end = dofs.max().map_or(0, |dof| dof + 1);
        Self { links: [along, against], fork: skeleton.last_dof(a), reach: start..end }
    }

    /// How fast the links part at a point.
    #[inline(always)]
    pub fn velocity<L: Lanes>(&self, kinematics: &Kinematics<L>, point: Vec3<L>) -> Vec3<L> {
        let mut velocity = kinematics.velocity_at(self.links[0], point).linear;
        if self.links[1] != GROUND {
            velocity -= kinematics.velocity_at(self.links[1], point).linear;
        }
        velocity
    }

    /// Each degree of freedom on the path, with how a unit of its speed parts the links.
    #[inline(always)]
    pub fn walk<'a, L: Lanes>(
        &self,
        skeleton: &'a Skeleton,
        kinematics: &'a Kinematics<L>,
    ) -> Walk<'a, L> {
        let dofs = &skeleton.dofs[..];
        let (along, against) = (skeleton.last_dof(self.links[0]), skeleton.last_dof(self.links[1]));
        Walk {
            dofs,
            motions: &kinematics.dof_motions[..dofs.len()],
            along,
            against,
            fork: self.fork,
        }
    }
}

pub(super) struct Walk<'a, L> {
    dofs: &'a [Dof],
    motions: &'a [Motion<L>],
    /// The next degree of freedom on each side.
    along: usize,
    against: usize,
    fork: usize,
}

impl<L: Lanes> Iterator for Walk<'_, L> {
    type Item = (usize, Motion<L>);

    #[inline(always)]
    fn next(&mut self) -> Option<Self::Item> {
        let (along, against) = (self.along, self.against);
        if along != self.fork {
            self.along = self.dofs[along].parent;
            Some((along, self.motions[along]))
        } else if against != self.fork {
            self.against = self.dofs[against].parent;
            Some((against, -self.motions[against]))
        } else {
            None
        }
    }
}
