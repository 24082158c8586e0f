//! Constraints with one force each, which stays between two bounds.

use std::ops::Range;

use phalanx_simd::{Mask, Wide};

use super::system::Slope;
use crate::dynamics::mechanism::softness::{LEAST_COMPLIANCE, LEAST_SHARE};
use crate::dynamics::mechanism::solver::SMALL_ACCELERATION;
use crate::dynamics::state::{ColumnMut, State, overwrite};

/// A row, less its Jacobian.
pub(crate) struct RowSpec<L> {
    /// Where its guess is kept from step to step. A row with no bounds needs none.
    pub slot: Option<usize>,
    /// On its force. They are both zero in the lanes where it does not act.
    pub bounds: [L; 2],
    /// `w`, and `R / w`.
    pub weight: L,
    pub softness: L,
    /// `b = bias + damping · J v`
    pub bias: L,
    pub damping: f32,
}

struct Row<L> {
    /// Most rows have one term, and those are quicker to work on.
    terms: Terms<L>,
    slot: Option<usize>,
    bounds: [L; 2],
    /// `1 / R`, or zero where it does not act.
    stiffness: L,
    compliance: L,
    /// `ρ`: about how much a unit of its force adds to its own slack.
    response: L,
    slack: L,
    /// What the step would add to the slack.
    change: L,
    /// `ρ f − s`. Divided by `ρ + R`, it is the force that this row would take if the others held.
    guess: L,
    /// On the piece that the guess is on, `f = held − slope · s`.
    held: L,
    slope: L,
    force: L,
}

enum Terms<L> {
    One((usize, L)),
    Listed(Range<usize>),
}

/// The rows that act in at least one lane.
pub(crate) struct Rows<L> {
    rows: Vec<Row<L>>,
    /// The degrees of freedom of each row that has not just one, in ascending order, with their entries of `J`.
    terms: Vec<(usize, L)>,
}

/// Dry friction sticks in a band of slack so narrow that a step would leap it. Overstating the response
/// has a guess stop there on its way.
const CAUTION: f32 = 4.0;

impl<L: Wide> Rows<L> {
    pub fn new(rows: usize, terms: usize) -> Self {
        Self { rows: Vec::with_capacity(rows), terms: Vec::with_capacity(terms) }
    }

    #[inline(always)]
    pub fn clear(&mut self) {
        self.rows.clear();
        self.terms.clear();
    }

    #[inline(always)]
    pub fn len(&self) -> usize {
        self.rows.len()
    }

    /// `start` is the acceleration that the solver starts from.
    #[inline(always)]
    pub(super) fn add(
        &mut self,
        spec: RowSpec<L>,
        terms: impl Iterator<Item = (usize, L)>,
        state: &State,
        start: &[L],
    ) {
        let acts = spec.bounds[0].less(spec.bounds[1]);
        let (first, mut slack) = (self.terms.len(), spec.bias);
        // For the iterators of arrays this is a constant, so only one branch is compiled.
        let (is_single, mut single) = (terms.size_hint() == (1, Some(1)), None);
        for (dof, entry) in terms {
            slack += entry * (state.velocities.get::<L>(dof) * spec.damping + start[dof]);
            if is_single {
                single = Some(Terms::One((dof, entry.only(acts))));
            } else {
                self.terms.push((dof, entry.only(acts)));
            }
        }
        let compliance = (spec.weight * spec.softness.max(L::splat(LEAST_SHARE)))
            .max(L::splat(LEAST_COMPLIANCE));
        let mut row = Row {
            terms: single.unwrap_or(Terms::Listed(first..self.terms.len())),
            slot: spec.slot,
            bounds: spec.bounds,
            stiffness: (L::one() / compliance).only(acts),
            compliance,
            response: spec.weight * CAUTION,
            slack: slack.only(acts),
            change: L::zero(),
            guess: match spec.slot {
                Some(slot) => state.warm_starts.get::<L>(slot).only(acts),
                None => L::zero(),
            },
            held: L::zero(),
            slope: L::zero(),
            force: L::zero(),
        };
        row.linearize(row.guess, row.response);
        self.rows.push(row);
    }

    /// The greatest `w / R` in each lane.
    #[inline(always)]
    pub(super) fn hardness(&self) -> L {
        let mut hardness = L::zero();
        for row in &self.rows {
            hardness = hardness.max(row.response * row.stiffness);
        }
        hardness * CAUTION.recip()
    }

    /// Lengthens columns to the last row that they are coupled to. Returns whether any row couples two.
    #[inline(always)]
    pub(super) fn lengthen(&self, ends: &mut [usize]) -> bool {
        if self.terms.is_empty() {
            return false;
        }
        for row in &self.rows {
            let terms = row.terms.among(&self.terms);
            for &(dof, _) in terms {
                ends[dof] = ends[dof].max(terms[terms.len() - 1].0 + 1);
            }
        }
        true
    }

    /// Adds `Jᵀ f` to the forces, and gives `add` the row, column and value of each term of `Jᵀ slope J`.
    #[inline(always)]
    pub(super) fn assemble(&self, forces: &mut [L], mut add: impl FnMut(usize, usize, L)) {
        for row in &self.rows {
            let force = row.held - row.slope * row.slack;
            if let Terms::One((dof, entry)) = row.terms {
                forces[dof] += entry * force;
                add(dof, dof, entry * row.slope * entry);
                continue;
            }
            let terms = row.terms.among(&self.terms);
            for (place, &(column, entry)) in terms.iter().enumerate() {
                forces[column] += entry * force;
                let scaled = entry * row.slope;
                for &(below, other) in &terms[place..] {
                    add(below, column, scaled * other);
                }
            }
        }
    }

    /// Finds what a step would add to each slack.
    #[inline(always)]
    pub(super) fn sense(&mut self, step: &[L]) {
        for row in &mut self.rows {
            if let Terms::One((dof, entry)) = row.terms {
                row.change = entry * step[dof];
                continue;
            }
            let mut change = L::zero();
            for &(dof, entry) in row.terms.among(&self.terms) {
                change += entry * step[dof];
            }
            row.change = change;
        }
    }

    /// Takes the whole step in some lanes, and guesses again. Returns where a force is not within
    /// `tolerance` of its guess.
    #[inline(always)]
    pub(super) fn revise(&mut self, lanes: L::Mask, tolerance: f32) -> L::Mask {
        let mut is_off = L::Mask::splat(false);
        for row in &mut self.rows {
            row.slack += row.change;
            let (force, reach) = (row.held - row.slope * row.slack, row.response + row.compliance);
            overwrite(&mut row.force, force, lanes);
            overwrite(&mut row.guess, row.response * force - row.slack, lanes);
            let (own, wanted) = (force * reach, row.linearize(row.guess, row.response));
            is_off = is_off
                | (wanted - own)
                    .abs()
                    .greater((own.abs() + L::splat(SMALL_ACCELERATION)) * tolerance);
        }
        is_off
    }

    /// Puts each row on its true piece at `length` along the step, and adds its part of the slope there.
    #[inline(always)]
    pub(super) fn probe(&mut self, length: L, slope: &mut Slope<L>) {
        for row in &mut self.rows {
            let slack = row.slack + row.change * length;
            row.linearize(-slack, L::zero());
            slope.value -= (row.held - row.slope * slack) * row.change;
            slope.rate += row.slope * row.change * row.change;
        }
    }

    /// Goes `length` along the step in some lanes, to where the last probe was.
    #[inline(always)]
    pub(super) fn advance(&mut self, length: L, lanes: L::Mask) {
        for row in &mut self.rows {
            row.slack += row.change * length;
            overwrite(&mut row.force, row.held - row.slope * row.slack, lanes);
            overwrite(&mut row.guess, row.response * row.force - row.slack, lanes);
        }
    }

    #[inline(always)]
    pub fn force(&self, row: usize) -> L {
        self.rows[row].force
    }

    pub fn compliance(&self, row: usize) -> L {
        self.rows[row].compliance
    }

    /// Adds `Jᵀ f` to the forces.
    #[inline(always)]
    pub fn add_forces(&self, forces: &mut [L]) {
        for row in &self.rows {
            for &(dof, entry) in row.terms.among(&self.terms) {
                forces[dof] += entry * row.force;
            }
        }
    }

    /// Keeps each guess in its slot.
    #[inline(always)]
    pub(super) fn remember(&self, column: &mut ColumnMut) {
        for row in &self.rows {
            if let Some(slot) = row.slot {
                column.set(slot, row.guess + L::zero());
            }
        }
    }
}

impl<L> Terms<L> {
    #[inline(always)]
    fn among<'a>(&'a self, listed: &'a [(usize, L)]) -> &'a [(usize, L)] {
        match self {
            Self::One(term) => std::slice::from_ref(term),
            Self::Listed(range) => &listed[range.clone()],
        }
    }
}

impl<L: Wide> Row<L> {
    /// Takes the piece that a guess is on, and returns the guess within its bounds.
    #[inline(always)]
    fn linearize(&mut self, guess: L, response: L) -> L {
        let ([low, high], reach) = (self.bounds, response + self.compliance);
        let (is_low, is_high) = (guess.less(low * reach), guess.greater(high * reach));
        self.held = low.only(is_low) + high.only(is_high);
        self.slope = self.stiffness.only(!(is_low | is_high));
        L::select(is_low | is_high, self.held * reach, guess)
    }
}
