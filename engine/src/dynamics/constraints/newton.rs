//! Newton's method on all of a world's constraints at once.
//!
//! With each constraint on one piece of its law, where its force falls by `K` for each unit of slack:
//!
//! ```text
//! (M + Σ Jᵀ K J) Δa = f_smooth − M a + Σ Jᵀ f
//! ```
//!
//! The first rounds are bold. They take the whole step, and choose each piece by the force that the
//! constraint would take if the others held theirs. That is a primal–dual active-set method, and it
//! crosses many pieces in one round, but it can cycle. Later rounds are careful: they take the piece
//! that the slack is really on, and search along the step for the least of a convex cost whose
//! minimum is the solution, so they always get there.

use phalanx_simd::{Mask, Wide, vectorize};

use super::rows::{RowSpec, Rows};
use super::system::{MassForm, Slope, System};
use super::{Contacts, Tug};
use crate::dynamics::kinematics::Tree;
use crate::dynamics::state::State;
use crate::dynamics::{Mechanism, Solver};

const BOLD_ROUNDS: u32 = 7;

/// No force can be found more closely than this share of it.
const LEAST_TOLERANCE: f32 = 1e-5;

/// A step whose energy is this share of the greatest so far is only round-off.
const NEGLIGIBLE_STEP: f32 = 1e-12;

/// The first step's round-off is about this share of it, times the greatest ratio of a constraint's
/// response to its compliance. A second step takes that back.
const ROUND_OFF: f32 = 1e-5;

const LINE_SEARCH_ROUNDS: usize = 8;

/// Constraints that join branches can fill the matrix. There is room for this much from the start.
const MOST_RESERVED_ENTRIES: usize = 1 << 14;

/// The constraints that act in one evaluation, and their solution.
pub(crate) struct Constraints<L> {
    pub rows: Rows<L>,
    pub contacts: Contacts<L>,
    pub tugs: Vec<Tug<L>>,
    /// The rows that act along tendons: each with its tendon, and the force on that for a unit of its own.
    pub hauls: Vec<(usize, usize, L)>,
    /// Zero for each degree of freedom, between uses.
    pub dense: Vec<L>,
    /// The acceleration that the solver starts from: free fall, for the trees that are free to. As
    /// forces it would be large torques that cancel, and their round-off would spin a light root.
    pub start: Vec<L>,
    pub system: System<L>,
    /// `f_smooth − M (a − start)`
    pub(super) unbalanced: Vec<L>,
}

impl<L: Wide> Constraints<L> {
    pub fn new(
        Mechanism { skeleton, limits, equalities, tendons, .. }: &Mechanism,
        expected_contacts: usize,
    ) -> Self {
        let (dofs, zeros) = (skeleton.dofs.len(), vec![L::zero(); skeleton.dofs.len()]);
        let of_tendons: usize = tendons.supports().map(|support| 3 * support.dofs.len()).sum();
        let room = ((dofs + 3) * (dofs + 6) / 2).min(MOST_RESERVED_ENTRIES);
        Self {
            rows: Rows::new(
                limits.slots + equalities.rows,
                3 * dofs + of_tendons + equalities.terms,
            ),
            contacts: Contacts::new(expected_contacts),
            tugs: Vec::with_capacity(equalities.rows),
            hauls: Vec::with_capacity(3 * tendons.all.len() + 2 * equalities.rows),
            dense: zeros.clone(),
            start: zeros.clone(),
            system: System::new(skeleton, room),
            unbalanced: zeros,
        }
    }

    #[inline(always)]
    pub fn clear(&mut self) {
        self.rows.clear();
        self.contacts.clear();
        self.tugs.clear();
        self.hauls.clear();
    }

    /// Notes that the next row acts along a tendon.
    #[inline(always)]
    pub fn haul(&mut self, tendon: usize, factor: L) {
        self.hauls.push((self.rows.len(), tendon, factor));
    }

    #[inline(always)]
    pub fn add_row(
        &mut self,
        spec: RowSpec<L>,
        terms: impl Iterator<Item = (usize, L)>,
        state: &State,
    ) {
        self.rows.add(spec, terms, state, &self.start);
    }

    /// Adds a row whose entries are in `dense`, at `dofs`.
    #[inline(always)]
    pub fn add_dense_row(&mut self, spec: RowSpec<L>, dofs: &[usize], state: &State) {
        let terms = dofs.iter().map(
            #[inline(always)]
            |&dof| (dof, std::mem::take(&mut self.dense[dof])),
        );
        self.rows.add(spec, terms, state, &self.start);
    }

    /// Finds the acceleration, and each constraint's force.
    #[inline(always)]
    pub fn solve(
        &mut self,
        solver: Solver,
        tree: Tree<L>,
        (mass, smooth): (MassForm<L>, &[L]),
        acceleration: &mut [L],
    ) {
        acceleration.copy_from_slice(&self.start);
        self.unbalanced.copy_from_slice(smooth);
        let hardness = self.rows.hardness().max(self.contacts.hardness());
        let is_rough = (hardness * ROUND_OFF).greater(L::splat(solver.tolerance()));
        let tolerance = solver.tolerance().max(LEAST_TOLERANCE);

        let (mut unsettled, mut most_energy) = (L::Mask::splat(true), L::zero());
        for round in 0..solver.iterations() {
            if round == BOLD_ROUNDS {
                vectorize!(
                    L,
                    self.probe(unsettled, L::zero(), Slope { value: L::zero(), rate: L::zero() })
                );
            }
            let energy = self.find_step(tree, mass, unsettled);
            let (length, is_off) = if round < BOLD_ROUNDS {
                let is_off = self.rows.revise(unsettled, tolerance)
                    | self.contacts.revise(unsettled, tolerance);
                (L::one(), is_off)
            } else {
                (vectorize!(L, self.search_line(tree, mass, unsettled)), Mask::splat(true))
            };
            for (acceleration, &step) in acceleration.iter_mut().zip(&self.system.step) {
                *acceleration += step * length;
            }
            most_energy = most_energy.max(energy);
            let matters = (energy * length).greater(most_energy * NEGLIGIBLE_STEP);
            unsettled = unsettled & if round == 0 { is_off | is_rough } else { is_off & matters };
            if !unsettled.any() {
                break;
            }
            self.system.add_inertial(tree, mass, -length, &mut self.unbalanced);
        }
    }

    /// Goes to where the cost is least along the step, by Newton's method on its slope within a
    /// bracket. Returns what share of the step that is.
    #[inline(always)]
    fn search_line(&mut self, tree: Tree<L>, mass: MassForm<L>, lanes: L::Mask) -> L {
        let mut inertial = Slope { value: L::zero(), rate: L::zero() };
        self.system.add_inertial(tree, mass, L::one(), &mut self.dense);
        for (dof, &step) in self.system.step.iter().enumerate() {
            inertial.value -= step * self.unbalanced[dof];
            inertial.rate += step * std::mem::take(&mut self.dense[dof]);
        }

        let (mut low, mut high, mut length) = (L::zero(), L::splat(f32::INFINITY), L::one());
        for round in 0..=LINE_SEARCH_ROUNDS {
            let slope = self.probe(
                lanes,
                length,
                Slope { value: inertial.value + inertial.rate * length, ..inertial },
            );
            if round < LINE_SEARCH_ROUNDS {
                let is_short = slope.value.less(L::zero());
                (low, high) = (L::select(is_short, length, low), L::select(is_short, high, length));
                let guess = length - slope.value / slope.rate;
                let strays = guess.less(low) | guess.greater(high);
                length = L::select(strays, (low + high) * 0.5, guess);
                length = length.only(lanes & length.less(L::splat(f32::INFINITY)));
            }
        }
        self.rows.advance(length, lanes);
        self.contacts.advance(length, lanes);
        length
    }

    /// Adds the constraints' part to the slope at `length` along the step, and leaves each on its true
    /// piece there.
    #[inline(always)]
    fn probe(&mut self, lanes: L::Mask, length: L, mut slope: Slope<L>) -> Slope<L> {
        self.rows.probe(length, &mut slope);
        self.contacts.probe(lanes, length, &mut slope);
        slope
    }
}
