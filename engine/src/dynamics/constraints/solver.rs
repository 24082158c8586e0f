//! How hard the constraint solver works.

/// When the sweeps over a world's contacts and limits stop.
///
/// Each world stops by itself, so its result does not depend on its neighbours.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Solver {
    pub(crate) most_sweeps: u32,
    pub(crate) tolerance: f32,
}

impl Solver {
    /// Sweeps until none changes a constraint's force by more than the share `tolerance`, or until
    /// `most_sweeps` are done. [`Batch`](crate::Batch) needs at least one sweep, and a finite
    /// tolerance that is not negative.
    pub const fn adaptive(most_sweeps: u32, tolerance: f32) -> Self {
        Self { most_sweeps, tolerance }
    }

    /// Does all of `sweeps`, unless one changes nothing at all.
    pub const fn fixed(sweeps: u32) -> Self {
        Self::adaptive(sweeps, 0.0)
    }

    /// The most sweeps in one evaluation of the dynamics.
    pub const fn most_sweeps(self) -> u32 {
        self.most_sweeps
    }

    /// The relative change in force that ends the sweeps.
    pub const fn tolerance(self) -> f32 {
        self.tolerance
    }
}

impl Default for Solver {
    fn default() -> Self {
        Self::adaptive(30, 0.01)
    }
}
