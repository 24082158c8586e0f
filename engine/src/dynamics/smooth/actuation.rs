//! From controls to forces on the degrees of freedom.

use std::f32::consts::TAU;
use std::ops::Range;

use phalanx_simd::{Lanes, Pack, Vec3};

use crate::dynamics::state::{ColumnRef, Columns, State};
use crate::model::{Actuator, Joint, JointKind, Model, Transmission};

pub(crate) struct Drives {
    /// In the order of the controls.
    drives: Vec<Drive>,
    /// Degrees of freedom whose summed actuator force is bounded.
    bounded: Vec<(usize, [f32; 2])>,
}

/// An [`Actuator`] with its transmission resolved. An absent range is an infinite one.
struct Drive {
    /// Each degree of freedom that it acts on, with its moment arm.
    moments: Vec<(usize, f32)>,
    length: Length,
    gain: f32,
    /// Whether the stiffness or the damping is other than zero.
    is_servo: bool,
    stiffness: f32,
    damping: f32,
    control_range: [f32; 2],
    force_range: [f32; 2],
}

enum Length {
    /// A weighted sum of coordinates. A free joint has none, so its length is zero.
    Linear(Vec<(usize, f32)>),
    /// A ball joint's rotation vector along the gear. It lives on a circle.
    Circular { first_coordinate: usize, gear: Vec3<f32> },
}

impl Drives {
    pub fn new(model: &Model) -> Self {
        let bounded = |joint: &Joint| Some((joint.first_dof, joint.actuator_force_range?));
        Self {
            drives: model.actuators().iter().map(|actuator| Drive::new(model, actuator)).collect(),
            bounded: model.joints().iter().filter_map(bounded).collect(),
        }
    }

    pub fn acts_on(&self, dof: usize) -> bool {
        self.drives.iter().flat_map(|drive| &drive.moments).any(|&(moved, _)| moved == dof)
    }

    /// Whether an actuator that has a control, and no position to reach, acts on any of `dofs`.
    pub fn runs_on(&self, dofs: Range<usize>, controls: &[f32]) -> bool {
        self.drives.iter().zip(controls).any(|(drive, &control)| {
            let acts = || drive.moments.iter().any(|(dof, _)| dofs.contains(dof));
            control != 0.0 && drive.stiffness == 0.0 && acts()
        })
    }

    /// The actuators' force on each degree of freedom of a single world.
    pub fn actuate_one(&self, positions: &[f32], velocities: &[f32], controls: &[f32]) -> Vec<f32> {
        let mut forces = vec![0.0; velocities.len()];
        let none: &[f32] = &[];
        let values = Columns {
            positions,
            velocities,
            controls,
            row_multipliers: none,
            pyramid_multipliers: none,
        };
        let packs = values.map(|values| Vec::from_iter(values.iter().copied().map(Pack::splat)));
        self.actuate(&packs.by_ref().map(|packs| ColumnRef::new(packs, 0)), &mut forces);
        forces
    }

    /// Writes the actuators' force on each degree of freedom.
    #[inline(always)]
    pub fn actuate<L: Lanes>(&self, state: &State, forces: &mut [L]) {
        let state = *state;
        forces.fill(L::zero());
        for (index, drive) in self.drives.iter().enumerate() {
            let force = drive.force::<L>(state.controls.get(index), &state);
            for &(dof, moment) in &drive.moments {
                forces[dof] += force * moment;
            }
        }
        for &(dof, range) in &self.bounded {
            forces[dof] = within(forces[dof], range);
        }
    }
}

impl Drive {
    fn new(model: &Model, actuator: &Actuator) -> Self {
        let &Actuator { gear, gain, stiffness, damping, .. } = actuator;
        let (moments, length) = match actuator.transmission {
            Transmission::Joint(id) => {
                let &Joint { kind, first_coordinate, first_dof, .. } = &model[id];
                let length = match kind {
                    JointKind::Free => Length::Linear(Vec::new()),
                    JointKind::Ball => {
                        let gear = Vec3::new(gear[0], gear[1], gear[2]);
                        Length::Circular { first_coordinate, gear }
                    }
                    JointKind::Slide | JointKind::Hinge => {
                        Length::Linear(vec![(first_coordinate, gear[0])])
                    }
                };
                ((first_dof..).zip(gear).take(kind.dof_count()).collect(), length)
            }
            Transmission::Tendon(id) => {
                let terms = |index: fn(&Joint) -> usize| {
                    let joints = model[id].joints.iter();
                    joints
                        .map(|&(joint, weight)| (index(&model[joint]), weight * gear[0]))
                        .collect()
                };
                (terms(|joint| joint.first_dof), Length::Linear(terms(|j| j.first_coordinate)))
            }
        };
        let unbounded = [f32::NEG_INFINITY, f32::INFINITY];
        let control_range = actuator.control_range.unwrap_or(unbounded);
        let force_range = actuator.force_range.unwrap_or(unbounded);
        let is_servo = stiffness != 0.0 || damping != 0.0;
        Self { moments, length, gain, is_servo, stiffness, damping, control_range, force_range }
    }

    /// `gain · control − stiffness · length − damping · speed`
    #[inline(always)]
    fn force<L: Lanes>(&self, control: L, state: &State) -> L {
        let control = within(control, self.control_range);
        let mut force = control * self.gain;
        if self.is_servo {
            force -= self.length_near(control, state.positions) * self.stiffness;
            force -= weighted_sum::<L>(&self.moments, state.velocities) * self.damping;
        }
        within(force, self.force_range)
    }

    /// The length; on a circle, with as many whole turns as bring it nearest to `target`.
    #[inline(always)]
    fn length_near<L: Lanes>(&self, target: L, positions: ColumnRef) -> L {
        match self.length {
            Length::Linear(ref terms) => weighted_sum(terms, positions),
            Length::Circular { first_coordinate, gear } => {
                let rotation = positions.rotation::<L>(first_coordinate).to_scaled_axis();
                let length = rotation.dot(Vec3::splat(gear));
                let turn = (TAU * gear.length()).max(f32::EPSILON);
                length + ((target - length) * turn.recip()).round() * turn
            }
        }
    }
}

#[inline(always)]
fn weighted_sum<L: Lanes>(terms: &[(usize, f32)], values: ColumnRef) -> L {
    let mut sum = L::zero();
    for &(index, weight) in terms {
        sum += values.get::<L>(index) * weight;
    }
    sum
}

#[inline(always)]
fn within<L: Lanes>(value: L, [low, high]: [f32; 2]) -> L {
    value.clamp(L::splat(low), L::splat(high))
}
