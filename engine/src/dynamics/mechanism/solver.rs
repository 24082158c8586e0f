//! How hard the constraint solver works.

/// When the solver stops working on a world's constraints.
///
/// An iteration is a step of Newton's method, and most evaluations take two or three. Each world
/// stops by itself, so its result does not depend on its neighbours.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Solver {
    iterations: u32,
    tolerance: f32,
}

impl Solver {
    /// Does at most `iterations`, and stops once the error in each constraint's force is within the
    /// share `tolerance` of that force, or of one that would give 0.1 m/s² if that is more.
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

    /// The relative error at which it stops.
    pub const fn tolerance(self) -> f32 {
        self.tolerance
    }
}

impl Default for Solver {
    fn default() -> Self {
        Self::new(50, 0.02)
    }
}

/// Errors are judged against the acceleration that a force gives, plus this.
pub(crate) const SMALL_ACCELERATION: f32 = 0.1;
