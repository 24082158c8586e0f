//! Choices that are made once, when a batch is created.

use phalanx_simd::Backend;

use super::BatchError;
use crate::dynamics::Solver;
use crate::model::Integrator;

/// How a [`Batch`](crate::Batch) steps. The default follows the model and picks the back end.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[must_use]
pub struct BatchSettings {
    pub(super) integrator: Option<Integrator>,
    pub(super) solver: Solver,
    pub(super) backend: Option<Backend>,
}

impl BatchSettings {
    /// Uses this integrator in place of the model's.
    pub fn integrator(self, integrator: Integrator) -> Self {
        Self { integrator: Some(integrator), ..self }
    }

    /// Sets how hard the constraint solver works.
    pub fn solver(self, solver: Solver) -> Self {
        Self { solver, ..self }
    }

    /// Uses this back end. Otherwise the environment variable `PHALANX_SIMD` names one, or if that
    /// is unset or empty, the fastest is used.
    pub fn backend(self, backend: Backend) -> Self {
        Self { backend: Some(backend), ..self }
    }

    pub(super) fn checked_solver(&self) -> Result<Solver, BatchError> {
        let tolerance = self.solver.tolerance();
        let is_valid = self.solver.iterations() > 0 && tolerance.is_finite() && tolerance >= 0.0;
        is_valid.then_some(self.solver).ok_or(BatchError::Solver)
    }
}
