//! What each kind of constraint adds its part to.

use crate::dynamics::link_laws::LinkLaws;
use crate::dynamics::skyline::Skyline;

/// The equations of one step of Newton's method.
pub(crate) struct System<L> {
    pub laws: LinkLaws<L>,
    pub matrix: Skyline<L>,
    /// First the right-hand side, and then `Δa`.
    pub step: Vec<L>,
    /// For each column, the row that it must reach to.
    pub(super) ends: Vec<usize>,
}

/// The cost's first and second derivatives along a step.
#[derive(Clone, Copy)]
pub(super) struct Slope<L> {
    pub value: L,
    pub rate: L,
}
