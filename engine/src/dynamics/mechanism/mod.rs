//! Everything that a step needs and never changes, shared by all worlds and threads.

pub(super) mod contact_laws;
pub(super) mod drives;
pub(super) mod equalities;
pub(super) mod limits;
pub(super) mod loads;
pub(super) mod softness;
pub(super) mod solver;
pub(super) mod springs;
pub(super) mod support;
pub(super) mod tendons;
pub(super) mod warm_layout;

use self::contact_laws::ContactLaws;
use self::drives::Drives;
use self::equalities::Equalities;
use self::limits::Limits;
use self::loads::Loads;
use self::solver::Solver;
use self::springs::Springs;
use self::tendons::Tendons;
use self::warm_layout::WarmLayout;
use super::collision::Colliders;
use super::parameters::{Parameters, Sections};
use super::skeleton::{Landmarks, Skeleton};
use super::state::Columns;
use crate::model::{Integrator, Model, Options};

pub(crate) struct Mechanism {
    pub model: Model,
    pub integrator: Integrator,
    pub solver: Solver,
    /// The model's own, with those that are derived.
    pub parameters: Parameters<f32>,
    pub(super) timestep: f32,
    pub(super) skeleton: Skeleton,
    pub(super) landmarks: Landmarks,
    pub(super) springs: Springs,
    pub(super) tendons: Tendons,
    pub(super) drives: Drives,
    pub(super) loads: Loads,
    pub(super) limits: Limits,
    pub(super) equalities: Equalities,
    pub(super) colliders: Colliders,
    pub(super) contacts: ContactLaws,
    pub(super) warm_layout: WarmLayout,
    pub(super) is_damped: bool,
    /// Whether a constraint can couple two links or two degrees of freedom, so that the solver needs a matrix.
    pub(super) is_coupled: bool,
}

/// What a mechanism is for.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Role {
    /// Stepping by itself.
    Whole,
    /// Helping a `World` with this time step, which has its own contacts and joint limits.
    Guest(f32),
}

impl Mechanism {
    /// All but what takes an evaluation of the dynamics to find.
    pub(super) fn uncalibrated(
        model: &Model,
        integrator: Integrator,
        solver: Solver,
        role: Role,
    ) -> Self {
        let mut options: Options = *model.options();
        let mut pairs = model.contact_pairs();
        if let Role::Guest(timestep) = role {
            (options.timestep, pairs) = (timestep, &[]);
        }
        let skeleton = Skeleton::new(model);
        let landmarks = Landmarks::new(model, &skeleton);
        let tendons = Tendons::new(model, &skeleton, &landmarks);
        let limits = Limits::new(model, &options, role == Role::Whole);
        let colliders = Colliders::new(model, pairs, &skeleton, &landmarks);
        let plenty = 4 * skeleton.dofs.len() + 16;
        let resists_turning = pairs.iter().any(|pair| pair.dimensions > 3);
        let (equalities, contacts) = (
            Equalities::new(model, &options, &skeleton, &tendons),
            ContactLaws::new(model, pairs, &options, &skeleton),
        );
        // A guest's world changes its matrix.
        let is_coupled =
            role != Role::Whole || equalities.rows > 0 || limits.couples() || contacts.couples();
        Self {
            model: model.clone(),
            integrator,
            solver,
            parameters: Parameters::given(model),
            timestep: options.timestep,
            springs: Springs::new(model, &skeleton),
            drives: Drives::new(model, &skeleton, &landmarks, &tendons),
            loads: Loads::new(model),
            equalities,
            contacts,
            is_coupled,
            warm_layout: WarmLayout::new(
                limits.slots,
                colliders.most_contacts.min(plenty),
                resists_turning,
            ),
            is_damped: false,
            limits,
            colliders,
            tendons,
            landmarks,
            skeleton,
        }
    }

    /// How many values each column holds for one world, if these sections vary.
    pub fn column_lengths(&self, varying: Sections) -> Columns<usize> {
        Columns {
            positions: self.model.coordinate_count(),
            velocities: self.model.dof_count(),
            controls: self.model.actuators().len(),
            activations: self.model.activation_count(),
            warm_starts: self.warm_layout.len(),
            parameters: self.parameters.layout(varying).last().map_or(0, |(_, place)| place.end),
        }
    }
}
