//! Rows for equalities.
//!
//! A connect or a weld holds the first body's frame to the second's. With `e` the quaternion of the
//! first frame in the second, and `w` the first's angular velocity against the second, in its axes:
//!
//! ```text
//! r = p₁ − p₂          r = scale · e.xyz          ė = ½ (w, 0) e
//! ```
//!
//! Their bias includes `J̇ v`, so a loop that swings fast does not open.

use phalanx_simd::{Force, Mask, Mat3, Motion, Quat, Vec3, Wide, vectorize};

use super::Dynamics;
use crate::dynamics::Mechanism;
use crate::dynamics::constraints::{RowSpec, Tug};
use crate::dynamics::mechanism::equalities::{Ends, Length, Tie};
use crate::dynamics::parameters::Section;
use crate::dynamics::skeleton::{Mount, Skeleton};
use crate::dynamics::state::State;
use crate::model::BodyId;

/// One row of an equality whose Jacobian is in `Constraints::dense`.
struct Residual<L> {
    value: L,
    /// `J̇ v`
    drift: L,
    weight: L,
}

impl<L: Wide> Dynamics<L> {
    #[inline(always)]
    pub fn add_equalities(&mut self, mechanism: &Mechanism, state: &State) {
        for tie in &mechanism.equalities.all {
            let is_on = !self.parameters[Section::EqualityStates][tie.index].equal(L::zero());
            if !is_on.any() || tie.dofs.is_empty() {
                continue;
            }
            match tie.ends {
                Ends::Frames { bodies, ref mounts, scale } => {
                    vectorize!(
                        L,
                        self.tie_frames(mechanism, state, (tie, is_on), (bodies, mounts), scale)
                    );
                }
                Ends::Lengths { first, second, polynomial } => {
                    let (mut value, mut weight) = self.measure(mechanism, state, first);
                    self.add_gradient(mechanism, first, L::one());
                    value -= L::splat(polynomial[0]);
                    if let Some(second) = second {
                        let (x, other_weight) = self.measure(mechanism, state, second);
                        let (mut sum, mut slope) = (L::zero(), L::zero());
                        for power in (1..5).rev() {
                            sum = (sum + L::splat(polynomial[power])) * x;
                            slope = slope * x + L::splat(polynomial[power] * power as f32);
                        }
                        self.add_gradient(mechanism, second, -slope);
                        (value, weight) = (value - sum, weight + other_weight);
                    }
                    let residual = Residual { value, drift: L::zero(), weight };
                    self.add_tie_row(state, (tie, is_on), residual, tie.law.respond(value));
                }
            }
        }
    }

    /// How far a length is from its reference, and its inverse weight.
    #[inline(always)]
    fn measure(
        &self,
        Mechanism { model, tendons, .. }: &Mechanism,
        state: &State,
        length: Length,
    ) -> (L, L) {
        match length {
            Length::Joint(joint) => {
                let (coordinate, dof) = (model[joint].first_coordinate, model[joint].first_dof);
                let reference = L::splat(model.reference_positions()[coordinate]);
                (
                    state.positions.get::<L>(coordinate) - reference,
                    self.parameters[Section::DofWeights][dof],
                )
            }
            Length::Tendon(tendon) => (
                self.tendons.lengths[tendon.index()]
                    - L::splat(tendons.all[tendon.index()].reference),
                self.parameters[Section::TendonWeights][tendon.index()],
            ),
        }
    }

    #[inline(always)]
    fn add_gradient(
        &mut self,
        Mechanism { model, tendons, .. }: &Mechanism,
        length: Length,
        factor: L,
    ) {
        let dense = &mut self.constraints.dense;
        match length {
            Length::Joint(joint) => dense[model[joint].first_dof] += factor,
            Length::Tendon(tendon) => {
                tendons.all[tendon.index()].support.push(&self.tendons.moments, factor, dense);
                self.constraints.haul(tendon.index(), factor);
            }
        }
    }

    #[inline(always)]
    fn tie_frames(
        &mut self,
        mechanism: &Mechanism,
        state: &State,
        tie: (&Tie, L::Mask),
        (bodies, mounts): ([BodyId; 2], &[Mount; 2]),
        scale: Option<f32>,
    ) {
        let (skeleton, links) = (&mechanism.skeleton, [mounts[0].link, mounts[1].link]);
        let frames =
            [mounts[0].place(&self.kinematics.frames), mounts[1].place(&self.kinematics.frames)];
        let points = [frames[0].position, frames[1].position];
        let drifts =
            [self.drift(skeleton, links[0], points[0]), self.drift(skeleton, links[1], points[1])];
        let spins = [
            self.kinematics.velocities[links[0]].angular,
            self.kinematics.velocities[links[1]].angular,
        ];

        let (back, half_scale) = (frames[1].axes.transpose(), L::splat(0.5 * scale.unwrap_or(0.0)));
        let error = frames[1].rotation.conjugate() * frames[0].rotation;
        let spin = Quat { vector: back * (spins[0] - spins[1]), scalar: L::zero() };
        let speeding = back * (drifts[0].angular - drifts[1].angular - spins[1].cross(spins[0]));
        let turning =
            Quat { vector: speeding, scalar: spin.vector.length_squared() * -0.5 } * error;
        let values = Motion {
            linear: points[0] - points[1],
            angular: error.vector * (half_scale + half_scale),
        };
        let drift = Motion {
            linear: drifts[0].linear - drifts[1].linear,
            angular: turning.vector * half_scale,
        };

        let response = tie
            .0
            .law
            .respond((values.linear.length_squared() + values.angular.length_squared()).sqrt());
        for row in 0..if scale.is_some() { 6 } else { 3 } {
            let (axis, turns) = (row % 3, row >= 3);
            let (unit, zero) = (Mat3::<L>::identity().columns()[axis], Vec3::zero());
            let (wrench, value, drift) = if turns {
                let angular =
                    frames[1].axes * (unit * error.scalar + error.vector.cross(unit)) * half_scale;
                (Force { angular, linear: zero }, values.angular[axis], drift.angular[axis])
            } else {
                (Force { angular: zero, linear: unit }, values.linear[axis], drift.linear[axis])
            };
            self.kinematics.transmit(
                skeleton,
                links[0],
                points[0],
                wrench,
                &mut self.constraints.dense,
            );
            self.kinematics.transmit(
                skeleton,
                links[1],
                points[1],
                -wrench,
                &mut self.constraints.dense,
            );
            self.constraints.tugs.push(Tug {
                equality: tie.0.index,
                damping: tie.0.law.damping,
                row: self.constraints.rows.len(),
                bodies,
                points,
                wrench,
            });
            let weights = &self.parameters[Section::BodyWeights][usize::from(turns)..];
            let weight = weights[2 * bodies[0].index()] + weights[2 * bodies[1].index()];
            self.add_tie_row(state, tie, Residual { value, drift, weight }, response);
        }
    }

    /// The acceleration of a link at a point, if no joint accelerates.
    #[inline(always)]
    fn drift(&self, skeleton: &Skeleton, link: usize, point: Vec3<L>) -> Motion<L> {
        let mut drift =
            self.kinematics.acceleration_at(link, self.wrenches.accelerations[link], point);
        if !skeleton.links[link].falls_freely {
            drift.linear += self.parameters.vector(Section::Gravity, 0);
        }
        drift
    }

    #[inline(always)]
    fn add_tie_row(
        &mut self,
        state: &State,
        (tie, is_on): (&Tie, L::Mask),
        residual: Residual<L>,
        (softness, stiffness): (L, L),
    ) {
        let most = L::splat(f32::INFINITY).only(is_on);
        let spec = RowSpec {
            slot: None,
            bounds: [-most, most],
            weight: residual.weight,
            softness,
            bias: stiffness * residual.value + residual.drift,
            damping: tie.law.damping,
        };
        self.constraints.add_dense_row(spec, &tie.dofs, state);
    }
}
