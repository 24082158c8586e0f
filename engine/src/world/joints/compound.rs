//! All of a model body's joints as one, with their coordinates as state of their own.
//!
//! Joints that are stacked on a body need no massless bodies between them this way, and a joint's
//! armature is what it is in the machine: a rotor that turns at the coordinate's rate.

use std::ops::Range;

use phalanx_simd::{Motion, Quat, Vec3};

use crate::dynamics::{Guest, Section};
use crate::model::{Joint, JointKind};

/// A body has no more freedoms than this.
const MOST_DOFS: usize = 6;

#[derive(Clone, Default)]
pub(crate) struct Compound {
    /// From the parent outwards.
    pub hops: Vec<Hop>,
    /// By degree of freedom, as in `qvel`. Beside its own spring and damper, each feels
    /// `force − damping · rate`.
    pub rates: [f32; MOST_DOFS],
    pub forces: [f32; MOST_DOFS],
    pub dampings: [f32; MOST_DOFS],
    /// Where those stand in `qvel`.
    pub dofs: Range<usize>,
}

/// A slide, a hinge or a ball. A free joint is three slides and a ball.
#[derive(Clone)]
pub(crate) struct Hop {
    pub travel: Travel,
    /// Among the compound's.
    pub dofs: Range<usize>,
    /// Infinite if it has no limit.
    pub range: [f32; 2],
    pub armature: f32,
    pub damping: f32,
    pub stiffness: f32,
    anchor: Vec3<f32>,
    /// Where it stands in `qpos`.
    coordinate: usize,
}

/// Where a hop is, and where its spring is slack.
#[derive(Clone, Copy)]
pub(crate) enum Travel {
    /// At `reference` it has not moved.
    Axial {
        turns: bool,
        axis: Vec3<f32>,
        position: f32,
        slack: f32,
        reference: f32,
    },
    Ball {
        rotation: Quat<f32>,
        slack: Quat<f32>,
    },
}

/// The child's frame in the joint's, and what each unit rate does to it, about the child's origin.
pub(crate) struct Reach {
    pub position: Vec3<f32>,
    pub rotation: Quat<f32>,
    pub axes: [Motion<f32>; MOST_DOFS],
}

impl Compound {
    /// One body's joints, which have at most [`MOST_DOFS`]. Its state is still to be loaded.
    pub fn new(guest: &Guest, joints: Range<usize>) -> Self {
        let (model, stiffnesses) =
            (guest.model(), &guest.parameter(Section::Stiffnesses)[joints.clone()]);
        let joints = &model.joints()[joints];
        let (references, slacks) = (model.reference_positions(), model.spring_positions());
        let (mut hops, mut count) = (Vec::new(), 0);
        for (joint, &stiffness) in joints.iter().zip(stiffnesses) {
            let Joint { armature, first_coordinate: first, .. } = *joint;
            let damping = guest.parameter(Section::Dampings)[joint.first_dof];
            let range = match (joint.limit, joint.kind) {
                (None, _) | (_, JointKind::Free) => [f32::NEG_INFINITY, f32::INFINITY],
                (_, JointKind::Ball) => [f32::NEG_INFINITY, joint.range[0].max(joint.range[1])],
                _ => joint.range,
            };
            let axial = |at: usize, axis: glam::Vec3, reference| {
                let (turns, axis) = (joint.kind == JointKind::Hinge, axis.into());
                (at, 1, Travel::Axial { turns, axis, position: 0.0, slack: slacks[at], reference })
            };
            let ball = |at: usize| {
                (
                    at,
                    3,
                    Travel::Ball {
                        rotation: Quat::identity(),
                        slack: rotation_at(slacks, at).normalize(),
                    },
                )
            };
            let parts = match joint.kind {
                JointKind::Slide | JointKind::Hinge => {
                    vec![axial(first, joint.axis, references[first])]
                }
                JointKind::Ball => vec![ball(first)],
                JointKind::Free => {
                    let slides =
                        (first..).zip(glam::Vec3::AXES).map(|(at, axis)| axial(at, axis, 0.0));
                    slides.chain([ball(first + 3)]).collect()
                }
            };
            for (coordinate, width, travel) in parts {
                let (dofs, anchor) = (count..count + width, joint.anchor.into());
                count = dofs.end;
                hops.push(Hop {
                    travel,
                    dofs,
                    range,
                    armature,
                    damping,
                    stiffness,
                    anchor,
                    coordinate,
                });
            }
        }
        let first = joints.first().map_or(0, |joint| joint.first_dof);
        Self { hops, dofs: first..first + count, ..Self::default() }
    }

    /// Takes its state from the model's `qpos` and `qvel`.
    pub fn load(&mut self, positions: &[f32], velocities: &[f32]) {
        self.resume(positions, velocities);
        for hop in &mut self.hops {
            if let Travel::Ball { rotation, .. } = &mut hop.travel {
                *rotation = rotation.normalize();
            }
        }
    }

    /// Takes back what [`store`](Self::store) gave, to the bit.
    pub fn resume(&mut self, positions: &[f32], velocities: &[f32]) {
        self.rates[..self.dofs.len()].copy_from_slice(&velocities[self.dofs.clone()]);
        for hop in &mut self.hops {
            match &mut hop.travel {
                Travel::Axial { position, .. } => *position = positions[hop.coordinate],
                Travel::Ball { rotation, .. } => *rotation = rotation_at(positions, hop.coordinate),
            }
        }
    }

    pub fn store(&self, positions: &mut [f32], velocities: &mut [f32]) {
        velocities[self.dofs.clone()].copy_from_slice(&self.rates[..self.dofs.len()]);
        for hop in &self.hops {
            match hop.travel {
                Travel::Axial { position, .. } => positions[hop.coordinate] = position,
                Travel::Ball { rotation: Quat { vector, scalar }, .. } => {
                    positions[hop.coordinate] = scalar;
                    positions[hop.coordinate + 1..][..3].copy_from_slice(&vector.to_array());
                }
            }
        }
    }

    /// The position and the rate of a lone hinge or slide.
    pub fn only_coordinate(&self) -> Option<(f32, f32)> {
        match self.hops[..] {
            [Hop { travel: Travel::Axial { position, .. }, .. }] => Some((position, self.rates[0])),
            _ => None,
        }
    }

    /// Moves the coordinates on by `span` seconds.
    pub fn advance(&mut self, span: f32) {
        for hop in &mut self.hops {
            hop.travel = hop.after(&self.rates, span);
        }
    }

    /// Forward kinematics, `span` seconds from now.
    pub fn reach(&self, span: f32) -> Reach {
        let (mut position, mut rotation) = (Vec3::zero(), Quat::identity());
        let mut axes = [Motion::default(); MOST_DOFS];
        for hop in &self.hops {
            let (anchor, axes) = (position + rotation * hop.anchor, &mut axes[hop.dofs.clone()]);
            match hop.after(&self.rates, span) {
                Travel::Axial { turns: false, axis, position: along, reference, .. } => {
                    axes[0] = Motion::slide(rotation * axis);
                    position += axes[0].linear * (along - reference);
                    continue;
                }
                Travel::Axial { axis, position: angle, reference, .. } => {
                    axes[0] = Motion::turn(rotation * axis, anchor);
                    rotation = rotation * Quat::from_scaled_axis(axis * (angle - reference));
                }
                Travel::Ball { rotation: turn, .. } => {
                    rotation = rotation * turn;
                    let columns = rotation.to_mat3().columns();
                    axes.copy_from_slice(&columns.map(|axis| Motion::turn(axis, anchor)));
                }
            }
            position = anchor - rotation * hop.anchor;
        }
        Reach { position, rotation, axes: axes.map(|axis| axis.about(position)) }
    }
}

impl Reach {
    /// The child's velocity against its parent.
    pub fn velocity(&self, rates: &[f32; MOST_DOFS]) -> Motion<f32> {
        self.axes.iter().zip(rates).fold(Motion::default(), |sum, (&axis, &rate)| sum + axis * rate)
    }
}

impl Hop {
    /// How far its spring is stretched, by degree of freedom.
    pub fn stretch(&self) -> [f32; 3] {
        match self.travel {
            Travel::Axial { position, slack, .. } => [position - slack, 0.0, 0.0],
            Travel::Ball { rotation, slack } => {
                (slack.conjugate() * rotation).to_scaled_axis().to_array()
            }
        }
    }

    /// What its range bounds, and the gradient of that over the compound's degrees of freedom.
    pub fn extent(&self) -> (f32, [f32; MOST_DOFS]) {
        let (direction, extent) = match self.travel {
            Travel::Axial { position, .. } => (Vec3::X, position),
            Travel::Ball { rotation, .. } => rotation.to_axis_angle(),
        };
        let mut gradient = [0.0; MOST_DOFS];
        gradient[self.dofs.clone()].copy_from_slice(&direction.to_array()[..self.dofs.len()]);
        (extent, gradient)
    }

    fn after(&self, rates: &[f32; MOST_DOFS], span: f32) -> Travel {
        let (mut travel, rates) = (self.travel, &rates[self.dofs.clone()]);
        match &mut travel {
            Travel::Axial { position, .. } => *position += rates[0] * span,
            Travel::Ball { rotation, .. } => {
                let turn = Quat::from_scaled_axis(Vec3::new(rates[0], rates[1], rates[2]) * span);
                *rotation = (*rotation * turn).renormalize();
            }
        }
        travel
    }
}

/// A quaternion in `qpos`, where w is first.
fn rotation_at(positions: &[f32], at: usize) -> Quat<f32> {
    let vector = Vec3::new(positions[at + 1], positions[at + 2], positions[at + 3]);
    Quat { vector, scalar: positions[at] }
}
