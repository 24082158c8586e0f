//! Everything that a step needs and never changes, shared by all worlds and threads.

use super::collision::Colliders;
use super::constraints::{ContactLaws, Equalities, Limits, Solver, WarmLayout};
use super::parameters::{Parameters, Section, Sections};
use super::pipeline::Dynamics;
use super::skeleton::{Landmarks, Skeleton};
use super::smooth::{Drives, Loads, Springs, Tendons};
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
    pub fn new(model: &Model, integrator: Integrator, solver: Solver, role: Role) -> Self {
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
        let mut mechanism = Self {
            model: model.clone(),
            integrator,
            solver,
            parameters: Parameters::given(model),
            timestep: options.timestep,
            springs: Springs::new(model, &skeleton),
            drives: Drives::new(model, &skeleton, &landmarks, &tendons),
            loads: Loads::new(model),
            equalities: Equalities::new(model, &options, &skeleton, &tendons),
            contacts: ContactLaws::new(model, pairs, &options, &skeleton),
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
        };
        mechanism.calibrate();
        mechanism
    }

    /// Finds the constants that take an evaluation of the dynamics.
    fn calibrate(&mut self) {
        let mut dynamics = Dynamics::<f32>::new(self);
        dynamics.derive_parameters(self);
        let references = dynamics.tendons.lengths.clone();
        dynamics.stand_at(self, self.model.spring_positions());
        for (index, law) in self.tendons.all.iter_mut().enumerate() {
            law.reference = references[index];
            law.slack =
                self.model.tendons()[index].slack.unwrap_or([dynamics.tendons.lengths[index]; 2]);
        }
        self.parameters = dynamics.parameters;
        self.is_damped = self.parameters[Section::Dampings].iter().any(|&damping| damping != 0.0);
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
