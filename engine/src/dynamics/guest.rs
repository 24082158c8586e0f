//! One copy of a model whose bodies a `World` moves.
//!
//! The world has the joints, their springs and limits, and the contacts. Everything else that a model
//! can say is worked out here by the code that a `Batch` runs, once a step, and handed over as forces
//! on the degrees of freedom.
//!
//! Equalities, tendons' limits and dry friction need to know of the other forces, or they would give
//! way under a contact. So the difference between how the joints really moved in the last step and how
//! they were expected to is taken as a force that goes on acting.
//!
//! That is slow where a linkage's light links are blocked, as a gripper's are, and it would ring. So
//! the world also puts a damper across each connect.

use phalanx_simd::{Pack, Vec3};

use super::Pressing;
use super::constraints::Constraints;
use super::integration::Damping;
use super::parameters::{Section, Sections};
use super::pipeline::Dynamics;
use super::sensing::{Report, Scratch, Sheet};
use super::state::{Column, Columns};
use super::{Field, Mechanism, Role, Solver, Source, Stage};
use crate::model::{ActivationDynamics, Coupling, Integrator, Model};

/// The share of a step's surprise that is taken to go on. All of it would repeat every impact.
const LEARNING_RATE: f32 = 0.5;

/// The share of a connect's own damping that its damper has.
const CONNECT_DAMPING: f32 = 0.1;

pub(crate) struct Guest {
    mechanism: Mechanism,
    dynamics: Dynamics<f32>,
    scratch: Scratch<f32>,
    damping: Damping<f32>,
    /// Only the first lane of each is used.
    state: Columns<Vec<Pack>>,
    /// The rest have one entry for each degree of freedom. In the next step, it should feel
    /// `force − damping · velocity`.
    pub forces: Vec<f32>,
    pub dampings: Vec<f32>,
    /// For each equality that is a connect and is switched on, the damper that it needs.
    pub connects: Vec<Option<f32>>,
    unseen: Vec<f32>,
    /// Whether the dynamics hold what was expected of the step that is under way.
    has_forecast: bool,
    /// The mean over the last step.
    acceleration: Vec<f32>,
}

/// What a guest carries from one step to the next, beside its fields.
pub(crate) struct Memory {
    pub timestep: f32,
    pub unseen_forces: Vec<f32>,
    pub accelerations: Vec<f32>,
    pub warm_starts: Vec<f32>,
}

impl Guest {
    pub fn new(model: &Model, timestep: f32) -> Self {
        let mechanism = Mechanism::new(
            model,
            Integrator::ImplicitFast,
            Solver::default(),
            Role::Guest(timestep),
        );
        let zeros = vec![0.0; model.dof_count()];
        let mut guest = Self {
            dynamics: Dynamics::new(&mechanism),
            scratch: Scratch::new(&mechanism),
            damping: Damping { is_lumped: true, ..Damping::new(&mechanism) },
            state: mechanism
                .column_lengths(Sections::default())
                .map(|length| vec![Pack::default(); length]),
            forces: zeros.clone(),
            dampings: zeros.clone(),
            connects: vec![None; model.equalities().len()],
            unseen: zeros.clone(),
            has_forecast: false,
            acceleration: zeros,
            mechanism,
        };
        guest.set(Field::Qpos, model.reference_positions());
        guest
    }

    pub fn model(&self) -> &Model {
        &self.mechanism.model
    }

    /// Softness depends on the time step, so a change of it bakes the model again.
    pub fn set_timestep(&mut self, timestep: f32) {
        if timestep != self.mechanism.timestep {
            let Mechanism { model, integrator, solver, .. } = &self.mechanism;
            self.mechanism = Mechanism::new(model, *integrator, *solver, Role::Guest(timestep));
        }
    }

    /// Sets the state, or a parameter that nothing is derived from.
    pub fn set(&mut self, field: Field, values: &[f32]) {
        if let Source::Parameter(section) = field.source() {
            self.dynamics.parameters[section].copy_from_slice(values);
        } else if let Some(column) = self.state.by_mut().of(field) {
            column.iter_mut().zip(values).for_each(|(pack, &value)| pack.0[0] = value);
        }
    }

    /// What [`set`](Self::set) sets.
    pub fn get(&self, field: Field) -> Vec<f32> {
        match field.source() {
            Source::Parameter(section) => self.parameter(section).to_vec(),
            _ => {
                self.state.by_ref().of(field).into_iter().flatten().map(|pack| pack.0[0]).collect()
            }
        }
    }

    pub fn memory(&self) -> Memory {
        Memory {
            timestep: self.mechanism.timestep,
            unseen_forces: self.unseen.clone(),
            accelerations: self.acceleration.clone(),
            warm_starts: self.state.warm_starts.iter().map(|pack| pack.0[0]).collect(),
        }
    }

    /// Takes in a [`Memory`]'s lists. Guesses of another number than its own are left out.
    pub fn recall(&mut self, unseen_forces: &[f32], accelerations: &[f32], warm_starts: &[f32]) {
        self.unseen.copy_from_slice(unseen_forces);
        self.acceleration.copy_from_slice(accelerations);
        let own = &mut self.state.warm_starts;
        if own.len() == warm_starts.len() {
            own.iter_mut().zip(warm_starts).for_each(|(pack, &guess)| pack.0[0] = guess);
        }
    }

    pub fn parameter(&self, section: Section) -> &[f32] {
        &self.dynamics.parameters[section]
    }

    /// Takes in a state that no step has led to.
    pub fn restart(&mut self, positions: &[f32], velocities: &[f32]) {
        self.set(Field::Qpos, positions);
        self.set(Field::Qvel, velocities);
        self.unseen.fill(0.0);
        self.acceleration.fill(0.0);
    }

    /// The degrees of freedom that are driven by an actuator with an input but no position to reach.
    pub fn running_dofs(&self) -> impl Iterator<Item = usize> {
        let actuators = self.model().actuators().iter().zip(&self.state.controls);
        let running =
            actuators.zip(self.mechanism.drives.supports()).filter(|((actuator, control), _)| {
                let integrates = actuator
                    .activation
                    .is_some_and(|one| one.dynamics == ActivationDynamics::Integrator);
                control.0[0] != 0.0 && (actuator.bias[1] == 0.0 || integrates)
            });
        running.flat_map(|(_, support)| support.dofs.iter().copied())
    }

    /// Whether an actuator or a tendon can damp a degree of freedom.
    pub fn may_damp(&self, dof: usize) -> bool {
        let Mechanism { model, drives, tendons, .. } = &self.mechanism;
        let of_actuators =
            model.actuators().iter().map(|one| one.gain[2] != 0.0 || one.bias[2] != 0.0);
        let of_tendons = model.tendons().iter().map(|tendon| tendon.damping != 0.0);
        let mut all = of_actuators.zip(drives.supports()).chain(of_tendons.zip(tendons.supports()));
        all.any(|(damps, support)| damps && support.dofs.contains(&dof))
    }

    /// Finds `forces` and `dampings` for the step that is to come, and moves the activations through it.
    pub fn act(&mut self) {
        let Self { mechanism, dynamics, damping, forces, .. } = self;
        let state = &self.state.by_ref().map(|packs| Column::new(&packs[..], 0));
        dynamics.evaluate(mechanism, state, Stage::Rows);
        damping.of_joints(mechanism, dynamics);
        damping.add_the_rest(mechanism, dynamics);

        // The world's joints have their own springs and dampers.
        mechanism.springs.pull(state, &dynamics.parameters, forces);
        for (dof, force) in forces.iter_mut().enumerate() {
            let implicit =
                (damping.diagonal[dof] + damping.coupled.get(dof, dof)) / mechanism.timestep;
            self.dampings[dof] = (implicit - dynamics.parameters[Section::Dampings][dof]).max(0.0);
            *force = dynamics.passive[dof] - *force
                + dynamics.actuation.on_dofs[dof]
                + self.dampings[dof] * state.velocities.get::<f32>(dof);
            dynamics.smooth[dof] += self.unseen[dof];
        }
        self.has_forecast = dynamics.constraints.rows.len() > 0 || mechanism.limits.has_ranges();
        if self.has_forecast {
            damping.add_to(&mut dynamics.mass.matrix);
            dynamics.run(mechanism, state, Stage::Solve);
        }
        let Constraints { rows, tugs, .. } = &dynamics.constraints;
        rows.add_forces(forces);
        self.connects.fill(None);
        for tug in tugs {
            if let Coupling::Connect { .. } = mechanism.model.equalities()[tug.equality].coupling {
                self.connects[tug.equality] =
                    Some(CONNECT_DAMPING * tug.damping / rows.compliance(tug.row));
            }
        }

        dynamics
            .constraints
            .remember(&mechanism.warm_layout, Column::new(&mut self.state.warm_starts[..], 0));
        for ((_, activation), Pack([now, ..])) in
            mechanism.drives.activations.iter().zip(&mut self.state.activations)
        {
            *now = activation.after(
                *now,
                dynamics.actuation.rates[activation.index],
                mechanism.timestep,
            );
        }
    }

    /// Takes in where the step has left the joints.
    pub fn observe(&mut self, positions: &[f32], velocities: &[f32]) {
        let Self { mechanism, dynamics, acceleration, unseen, .. } = self;
        for (dof, before) in self.state.velocities.iter().enumerate() {
            acceleration[dof] = (velocities[dof] - before.0[0]) / mechanism.timestep;
            dynamics.acceleration[dof] = acceleration[dof] - dynamics.acceleration[dof];
        }
        if std::mem::take(&mut self.has_forecast) {
            dynamics.mass.matrix.add_product(LEARNING_RATE, &dynamics.acceleration, unseen);
        }
        self.set(Field::Qpos, positions);
        self.set(Field::Qvel, velocities);
    }

    /// A field of the present state. `contacts` are in the model's own world.
    pub fn read(&mut self, field: Field, contacts: Vec<Pressing<f32>>) -> Vec<f32> {
        let Self { mechanism, dynamics, scratch, .. } = self;
        let state = &self.state.by_ref().map(|packs| Column::new(&packs[..], 0));
        if let Some(last) = field.stage(&mechanism.model) {
            // Connects and welds keep the forces that they had in the last step.
            dynamics.evaluate(mechanism, state, last.min(Stage::Forces));
        }
        dynamics.acceleration.copy_from_slice(&self.acceleration);
        scratch.pressings = contacts;
        let origin = dynamics.kinematics.in_world(Vec3::zero());
        scratch.pressings.iter_mut().for_each(|pressing| pressing.point -= origin);

        let mut out = vec![Pack::default(); field.len(&mechanism.model)];
        Report::new(mechanism, state, (dynamics, scratch), Sheet::new(&mut out, 0)).write(field);
        out.iter().map(|pack| pack.0[0]).collect()
    }
}
