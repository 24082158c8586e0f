//! Everything that a step needs and never changes, shared by all worlds and threads.

use phalanx_simd::Vec3;

use super::constraints::{self, Colliders, ContactLaws, InverseWeights, Limits, RowCounts, Solver};
use super::report::Landmarks;
use super::skeleton::Skeleton;
use super::smooth::{Drag, Drives, Sparsity, Springs};
use super::state::Columns;
use crate::model::{Integrator, Model};

pub(crate) struct Mechanism {
    pub model: Model,
    pub integrator: Integrator,
    pub solver: Solver,
    pub(super) timestep: f32,
    pub(super) gravity: Vec3<f32>,
    pub(super) is_damped: bool,
    pub(super) skeleton: Skeleton,
    pub(super) sparsity: Sparsity,
    pub(super) springs: Springs,
    pub(super) drives: Drives,
    pub(super) drag: Drag,
    pub(super) limits: Limits,
    pub(super) colliders: Colliders,
    pub(super) contacts: ContactLaws,
    pub(super) expected_rows: RowCounts,
    pub(super) landmarks: Landmarks,
}

impl Mechanism {
    pub fn new(model: &Model, integrator: Integrator, solver: Solver) -> Self {
        let skeleton = Skeleton::new(model);
        let sparsity = Sparsity::new(&skeleton);
        let weights = InverseWeights::new(model, &skeleton, &sparsity);
        let limits = Limits::new(model, &skeleton, &weights);
        let contacts = ContactLaws::new(model, &skeleton, &weights, limits.most_rows());
        Self {
            model: model.clone(),
            integrator,
            solver,
            timestep: model.options().timestep,
            gravity: model.options().gravity.into(),
            is_damped: skeleton.dofs.iter().any(|dof| dof.damping != 0.0),
            springs: Springs::new(model, &skeleton),
            drives: Drives::new(model),
            drag: Drag::new(model, &skeleton),
            colliders: Colliders::new(model, &skeleton),
            expected_rows: contacts.most.expected(skeleton.dofs.len()),
            landmarks: Landmarks::new(model, &skeleton),
            limits,
            contacts,
            sparsity,
            skeleton,
        }
    }

    /// How many values each column holds for one world.
    pub fn column_lengths(&self) -> Columns<usize> {
        let (row_multipliers, pyramid_multipliers) = constraints::warm_lengths(self.expected_rows);
        Columns {
            positions: self.model.coordinate_count(),
            velocities: self.model.dof_count(),
            controls: self.model.actuators().len(),
            row_multipliers,
            pyramid_multipliers,
        }
    }
}
