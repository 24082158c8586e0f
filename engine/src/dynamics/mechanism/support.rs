//! Sparse gradients over the degrees of freedom.

use std::ops::Range;

use phalanx_simd::Wide;

use crate::dynamics::state::ColumnRef;

/// The degrees of freedom that a length depends on, and where its moment arms stand in a list of many.
pub(crate) struct Support {
    /// In ascending order.
    pub dofs: Vec<usize>,
    pub place: Range<usize>,
}

impl Support {
    /// Takes the next places in a list of moment arms, and fills them with those that are given.
    pub fn new(mut terms: Vec<(usize, f32)>, moments: &mut Vec<f32>) -> Self {
        terms.sort_by_key(|&(dof, _)| dof);
        moments.extend(terms.iter().map(|&(_, moment)| moment));
        let place = moments.len() - terms.len()..moments.len();
        Self { dofs: terms.into_iter().map(|(dof, _)| dof).collect(), place }
    }

    /// For moment arms that change from step to step.
    pub fn varying(dofs: &[usize], moments: &mut Vec<f32>) -> Self {
        Self::new(dofs.iter().map(|&dof| (dof, 0.0)).collect(), moments)
    }

    #[inline(always)]
    pub fn terms<L: Wide>(&self, moments: &[L]) -> impl Iterator<Item = (usize, L)> + Clone {
        self.dofs.iter().copied().zip(moments[self.place.clone()].iter().copied())
    }

    /// How fast the length changes.
    #[inline(always)]
    pub fn speed<L: Wide>(&self, moments: &[L], velocities: ColumnRef) -> L {
        if let [dof] = self.dofs[..] {
            return velocities.get::<L>(dof) * moments[self.place.start];
        }
        let mut speed = L::zero();
        for (dof, moment) in self.terms(moments) {
            speed += velocities.get::<L>(dof) * moment;
        }
        speed
    }

    /// Adds what each degree of freedom feels of a force along the length.
    #[inline(always)]
    pub fn push<L: Wide>(&self, moments: &[L], force: L, sums: &mut [L]) {
        if let [dof] = self.dofs[..] {
            return sums[dof] += force * moments[self.place.start];
        }
        for (dof, moment) in self.terms(moments) {
            sums[dof] += force * moment;
        }
    }

    /// Takes the moment arms out of an entry for every degree of freedom, and leaves zeros there.
    #[inline(always)]
    pub fn gather<L: Wide>(&self, dense: &mut [L], moments: &mut [L]) {
        for (moment, &dof) in moments[self.place.clone()].iter_mut().zip(&self.dofs) {
            *moment = std::mem::take(&mut dense[dof]);
        }
    }
}
