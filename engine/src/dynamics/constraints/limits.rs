//! Rows for the ranges and the dry friction of joints and tendons.

use std::iter::once;

use phalanx_simd::{Mask, Wide};

use super::rows::RowSpec;
use super::softness::SoftLaw;
use crate::dynamics::Mechanism;
use crate::dynamics::parameters::Section;
use crate::dynamics::pipeline::Dynamics;
use crate::dynamics::state::State;
use crate::model::{FrictionLoss, Joint, JointKind, Limit, Model, Options};

pub(crate) struct Limits {
    ranges: Vec<Range>,
    /// One for each degree of freedom, since a world can be given friction where its model has none.
    frictions: Vec<Friction>,
    /// How many of those are first because the model has them, with those of tendons.
    given_frictions: usize,
    /// How many guesses they keep from step to step.
    pub slots: usize,
}

#[derive(Clone, Copy)]
enum Subject {
    Scalar { coordinate: usize, dof: usize },
    Ball { coordinate: usize, dof: usize },
    Tendon(usize),
}

struct Range {
    subject: Subject,
    /// With the margin taken off each end.
    low: f32,
    high: f32,
    /// One, or two if the margins cross the ends over so that both can act at once.
    slots: std::ops::Range<usize>,
    law: SoftLaw,
}

#[derive(Clone, Copy)]
enum Rubbed {
    Dof(usize),
    /// With its force.
    Tendon(usize, f32),
}

struct Friction {
    subject: Rubbed,
    slot: usize,
    law: SoftLaw,
}

impl Limits {
    pub fn has_ranges(&self) -> bool {
        !self.ranges.is_empty()
    }

    /// The joints' ranges are left out unless `stops_joints`.
    pub fn new(model: &Model, options: &Options, stops_joints: bool) -> Self {
        let of_joints = model.joints().iter().filter(|_| stops_joints).map(|joint| {
            let &Joint { first_coordinate: coordinate, first_dof: dof, range, limit, .. } = joint;
            match joint.kind {
                JointKind::Ball => {
                    (Subject::Ball { coordinate, dof }, [f32::NEG_INFINITY, range[1]], limit)
                }
                _ => (Subject::Scalar { coordinate, dof }, range, limit),
            }
        });
        let tendons = model.tendons().iter().enumerate();
        let of_tendons =
            tendons.clone().map(|(at, tendon)| (Subject::Tendon(at), tendon.range, tendon.limit));
        let mut slots = 0;
        let ranges =
            Vec::from_iter(of_joints.chain(of_tendons).filter_map(|(subject, range, limit)| {
                let Limit { margin, softness } = limit?;
                let (low, high, first) = (range[0] + margin, range[1] - margin, slots);
                slots += if low > high { 2 } else { 1 };
                Some(Range {
                    subject,
                    low,
                    high,
                    slots: first..slots,
                    law: SoftLaw::new(&softness, options),
                })
            }));

        let of_dofs = model.joints().iter().flat_map(|joint| {
            (joint.first_dof..)
                .take(joint.kind.dof_count())
                .map(|dof| (Rubbed::Dof(dof), joint.friction_loss))
        });
        let of_tendons = tendons.map(|(at, tendon)| {
            (Rubbed::Tendon(at, tendon.friction_loss.force), tendon.friction_loss)
        });
        let mut losses =
            Vec::from_iter(of_dofs.chain(of_tendons.filter(|(_, loss)| loss.force > 0.0)));
        losses.sort_by_key(|(_, loss)| loss.force == 0.0);
        let friction = |(slot, &(subject, FrictionLoss { softness, .. }))| Friction {
            subject,
            slot,
            law: SoftLaw::new(&softness, options),
        };
        Self {
            ranges,
            frictions: (slots..).zip(&losses).map(friction).collect(),
            given_frictions: losses.partition_point(|(_, loss)| loss.force > 0.0),
            slots: slots + losses.len(),
        }
    }
}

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
