//! The ranges and the dry friction of joints and tendons.

use super::softness::SoftLaw;
use crate::model::{FrictionLoss, Joint, JointKind, Limit, Model, Options};

pub(crate) struct Limits {
    pub ranges: Vec<Range>,
    /// One for each degree of freedom, since a world can be given friction where its model has none.
    pub frictions: Vec<Friction>,
    /// How many of those are first because the model has them, with those of tendons.
    pub given_frictions: usize,
    /// How many guesses they keep from step to step.
    pub slots: usize,
}

#[derive(Clone, Copy)]
pub(crate) enum Subject {
    Scalar { coordinate: usize, dof: usize },
    Ball { coordinate: usize, dof: usize },
    Tendon(usize),
}

pub(crate) struct Range {
    pub subject: Subject,
    /// With the margin taken off each end.
    pub low: f32,
    pub high: f32,
    /// One, or two if the margins cross the ends over so that both can act at once.
    pub slots: std::ops::Range<usize>,
    pub law: SoftLaw,
}

#[derive(Clone, Copy)]
pub(crate) enum Rubbed {
    Dof(usize),
    /// With its force.
    Tendon(usize, f32),
}

pub(crate) struct Friction {
    pub subject: Rubbed,
    pub slot: usize,
    pub law: SoftLaw,
}

impl Limits {
    pub fn has_ranges(&self) -> bool {
        !self.ranges.is_empty()
    }

    /// Whether any can act on several degrees of freedom.
    pub fn couples(&self) -> bool {
        self.ranges.iter().any(|range| !matches!(range.subject, Subject::Scalar { .. }))
            || self.frictions.iter().any(|friction| matches!(friction.subject, Rubbed::Tendon(..)))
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
