//! What each equality ties together.

use super::softness::SoftLaw;
use super::tendons::Tendons;
use crate::dynamics::skeleton::{Mount, Skeleton};
use crate::model::{BodyId, Coupling, JointId, Model, Options, TendonId};
use crate::pose::Pose;

pub(crate) struct Equalities {
    pub all: Vec<Tie>,
    /// How many rows they have in all, and how many entries of `J`.
    pub rows: usize,
    pub terms: usize,
}

pub(crate) struct Tie {
    pub index: usize,
    pub ends: Ends,
    /// Those that it depends on, in ascending order.
    pub dofs: Vec<usize>,
    pub law: SoftLaw,
}

pub(crate) enum Ends {
    /// With a scale it is a weld.
    Frames {
        bodies: [BodyId; 2],
        mounts: [Mount; 2],
        scale: Option<f32>,
    },
    Lengths {
        first: Length,
        second: Option<Length>,
        polynomial: [f32; 5],
    },
}

#[derive(Clone, Copy)]
pub(crate) enum Length {
    Joint(JointId),
    Tendon(TendonId),
}

impl Equalities {
    pub fn new(model: &Model, options: &Options, skeleton: &Skeleton, tendons: &Tendons) -> Self {
        let frames = |bodies: [BodyId; 2], poses: [Pose; 2], scale| {
            let mounts = [0, 1].map(|side| skeleton.mount(bodies[side], poses[side]));
            (
                Ends::Frames { bodies, mounts, scale },
                skeleton.dofs_moving_any(mounts.map(|mount| mount.link)),
            )
        };
        let lengths = |first: Length, second: Option<Length>, polynomial| {
            let dofs = [first].into_iter().chain(second).flat_map(|length| match length {
                Length::Joint(joint) => vec![model[joint].first_dof],
                Length::Tendon(tendon) => tendons.all[tendon.index()].support.dofs.clone(),
            });
            (
                Ends::Lengths { first, second, polynomial },
                Vec::from_iter(std::collections::BTreeSet::from_iter(dofs)),
            )
        };
        let all = Vec::from_iter(model.equalities().iter().enumerate().map(|(index, equality)| {
            let (ends, dofs) = match equality.coupling {
                Coupling::Connect { bodies, anchors } => {
                    frames(bodies, anchors.map(|at| Pose::new(at, glam::Quat::IDENTITY)), None)
                }
                Coupling::Weld { bodies, frames: poses, torque_scale } => {
                    frames(bodies, poses, Some(torque_scale))
                }
                Coupling::Joints { first, second, polynomial } => {
                    lengths(Length::Joint(first), second.map(Length::Joint), polynomial)
                }
                Coupling::Tendons { first, second, polynomial } => {
                    lengths(Length::Tendon(first), second.map(Length::Tendon), polynomial)
                }
            };
            Tie { index, ends, dofs, law: SoftLaw::new(&equality.softness, options) }
        }));
        let rows = |tie: &Tie| if let Ends::Frames { .. } = tie.ends { 6 } else { 1 };
        let terms = all.iter().map(|tie| rows(tie) * tie.dofs.len()).sum();
        Self { rows: all.iter().map(rows).sum(), terms, all }
    }
}
