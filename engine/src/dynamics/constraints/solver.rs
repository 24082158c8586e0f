//! How hard the constraint solver works.

/// When the solver stops working on a world's contacts and limits.
///
/// Its first iterations are Gauss–Seidel sweeps, which are cheap and usually enough. A world that
/// they do not settle goes on with Newton steps until it is solved. Each world stops by itself, so
/// its result does not depend on its neighbours.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Solver {
    iterations: u32,
    tolerance: f32,
}

impl Solver {
    /// Does at most `iterations`, and stops sweeping once the error that each constraint leaves is
    /// bounded by the share `tolerance` of the acceleration there, or of 0.1 m/s² if that is more.
    /// The bound is cautious: the error is usually a hundred times smaller.
    ///
    /// [`Batch`](crate::Batch) needs at least one iteration, and a finite tolerance that is not
    /// negative.
    pub const fn new(iterations: u32, tolerance: f32) -> Self {
        Self { iterations, tolerance }
    }

    /// Has no tolerance: it stops before `iterations` only at the solution.
    pub const fn exhaustive(iterations: u32) -> Self {
        Self::new(iterations, 0.0)
    }

    /// The most iterations in one evaluation of the dynamics.
    pub const fn iterations(self) -> u32 {
        self.iterations
    }

    /// The relative error at which sweeps stop.
    pub const fn tolerance(self) -> f32 {
        self.tolerance
    }
}

impl Default for Solver {
    fn default() -> Self {
        Self::new(50, 0.2)
    }
}
