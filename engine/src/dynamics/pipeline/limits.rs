//! Rows for the ranges and the dry friction of joints and tendons.

use std::iter::once;

use phalanx_simd::{Mask, Wide};

use super::Dynamics;
use crate::dynamics::Mechanism;
use crate::dynamics::constraints::RowSpec;
use crate::dynamics::mechanism::limits::{Friction, Range, Rubbed, Subject};
use crate::dynamics::parameters::Section;
use crate::dynamics::state::State;

impl<L: Wide> Dynamics<L> {
    #[inline(always)]
    pub fn add_dry_friction(
        &mut self,
        Mechanism { limits, tendons, .. }: &Mechanism,
        state: &State,
    ) {
        let Self { parameters, constraints, tendons: lengths, .. } = self;
        let varies = parameters.varying.has(Section::FrictionLosses);
        let count = if varies { limits.frictions.len() } else { limits.given_frictions };
        for Friction { subject, slot, law } in &limits.frictions[..count] {
            let (most, weight) = match *subject {
                Rubbed::Dof(dof) => {
                    (parameters[Section::FrictionLosses][dof], parameters[Section::DofWeights][dof])
                }
                Rubbed::Tendon(tendon, most) => {
                    (L::splat(most), parameters[Section::TendonWeights][tendon])
                }
            };
            let (softness, bias) = (L::splat(law.at_rest()), L::zero());
            let spec = RowSpec {
                slot: Some(*slot),
                bounds: [-most, most],
                weight,
                softness,
                bias,
                damping: law.damping,
            };
            match *subject {
                Rubbed::Dof(dof) => constraints.add_row(spec, once((dof, L::one())), state),
                Rubbed::Tendon(tendon, _) => {
                    constraints.haul(tendon, L::one());
                    constraints.add_row(
                        spec,
                        tendons.all[tendon].support.terms(&lengths.moments),
                        state,
                    );
                }
            }
        }
    }

    #[inline(always)]
    pub fn add_limits(&mut self, mechanism: &Mechanism, state: &State) {
        for range in &mechanism.limits.ranges {
            let value = match range.subject {
                Subject::Scalar { coordinate, .. } => state.positions.get::<L>(coordinate),
                Subject::Ball { coordinate, .. } => {
                    state.positions.rotation::<L>(coordinate).to_axis_angle().1
                }
                Subject::Tendon(tendon) => self.tendons.lengths[tendon],
            };
            let (above_low, below_high) =
                (value - L::splat(range.low), L::splat(range.high) - value);
            // The nearer end first, so that one row serves the lanes at either.
            let mut violation = below_high.min(above_low);
            if !violation.less(L::zero()).any() {
                continue;
            }
            let mut sign = L::select(below_high.less(above_low), -L::one(), L::one());
            for slot in range.slots.clone() {
                self.add_stop(mechanism, state, (range, slot), violation, sign);
                (sign, violation) = (-sign, below_high.max(above_low));
            }
        }
    }

    /// A row that pushes its subject in the direction of `sign`, where the violation is negative.
    #[inline(always)]
    fn add_stop(
        &mut self,
        mechanism: &Mechanism,
        state: &State,
        (range, slot): (&Range, usize),
        violation: L,
        sign: L,
    ) {
        let (softness, stiffness) = range.law.respond(violation);
        let spec = RowSpec {
            slot: Some(slot),
            bounds: [L::zero(), L::splat(f32::INFINITY).only(violation.less(L::zero()))],
            weight: match range.subject {
                Subject::Scalar { dof, .. } | Subject::Ball { dof, .. } => {
                    self.parameters[Section::DofWeights][dof]
                }
                Subject::Tendon(tendon) => self.parameters[Section::TendonWeights][tendon],
            },
            softness,
            bias: stiffness * violation,
            damping: range.law.damping,
        };
        match range.subject {
            Subject::Scalar { dof, .. } => self.constraints.add_row(spec, once((dof, sign)), state),
            Subject::Ball { coordinate, dof } => {
                let axis = state.positions.rotation::<L>(coordinate).to_axis_angle().0 * sign;
                self.constraints.add_row(spec, (dof..).zip(axis.to_array()), state);
            }
            Subject::Tendon(tendon) => {
                self.constraints.haul(tendon, sign);
                let terms = mechanism.tendons.all[tendon].support.terms(&self.tendons.moments);
                self.constraints.add_row(
                    spec,
                    terms.map(
                        #[inline(always)]
                        |(dof, moment)| (dof, moment * sign),
                    ),
                    state,
                );
            }
        }
    }
}
