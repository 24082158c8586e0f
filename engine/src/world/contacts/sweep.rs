//! Finding a pair's manifolds where its shapes will meet, rather than where they are.
//!
//! A contact that is made early stops a fast body at a thin wall. But it acts as a whole plane, so
//! it would also deflect a body that is only passing a corner, or crossing a seam. So when a contact
//! predicts a glancing hit, the pair is moved on to that moment and looked at again. This is
//! conservative advancement: it ends at the true impact, or finds that there is none.

use glam::Vec3;
use phalanx_simd::Quat;

use super::Tolerances;
use super::pairs::Stance;
use crate::narrow::{Manifold, NarrowPhase, ShapePair};
use crate::world::body::Attached;
use crate::world::body::tables::Motions;

/// Each round at least halves the way to a grazing contact.
const MOST_ROUNDS: usize = 10;

/// A hit that goes no deeper than this share of the speculation is only a graze. That is deeper than
/// a resting body sinks, so the edge of the next floor tile is not a step.
const GRAZE: f32 = 0.05;

/// A distance of this share of the speculation is too small to look into.
const NEGLIGIBLE: f32 = 0.005;

pub(super) struct Sweep<'a> {
    pub pair: u32,
    pub attached: [&'a Attached; 2],
    /// How the bodies stand at the moment that is looked at.
    pub stance: Stance,
    /// From the first body's centre of mass to its shape's origin.
    pub first_arm: Vec3,
    pub speculation: f32,
    shapes: ShapePair<'a>,
    /// How the second body will move against the first in the rest of the step.
    travel: Vec3,
    /// How far it has been moved on already.
    advanced: Vec3,
    /// How far turning can bring their surfaces together.
    swing: f32,
    is_rocking: bool,
    rounds: usize,
}

impl<'a> Sweep<'a> {
    pub fn new(
        pair: u32,
        attached: [&'a Attached; 2],
        motions: Motions,
        tolerances: &Tolerances,
    ) -> Self {
        let bodies = attached.map(|attached| attached.body);
        let mut rotations = bodies.map(|body| motions.placements[body as usize].rotation);
        let velocities = bodies.map(|body| &motions.velocities[body as usize]);
        // A rocking body's weight acts through a lever that changes as it turns. One that lagged would
        // pump the rocking up, so it is taken in the middle of the step, and is never kept.
        let mut is_rocking = false;
        for side in
            (0..2).filter(|&side| attached[side].rocks && velocities[side].angular != Vec3::ZERO)
        {
            let turn = Quat::from_scaled_axis(
                (velocities[side].angular * (0.5 * tolerances.horizon)).into(),
            );
            (rotations[side], is_rocking) = ((turn * Quat::from(rotations[side])).into(), true);
        }
        let arms = [0, 1].map(|side| rotations[side] * attached[side].arm);
        let offset = motions.offset(bodies);
        let travel = (velocities[1].linear - velocities[0].linear) * tolerances.horizon;
        let swing = tolerances.swing(attached[0], velocities[0])
            + tolerances.swing(attached[1], velocities[1]);
        let speculation =
            tolerances.speculation(attached[0].inner_radius.min(attached[1].inner_radius));
        Self {
            pair,
            attached,
            stance: Stance { offset, rotations: rotations.map(|rotation| rotation.to_array()) },
            first_arm: arms[0],
            speculation,
            shapes: ShapePair {
                shapes: attached.map(|attached| &attached.collider.shape),
                rotations: [0, 1]
                    .map(|side| rotations[side] * attached[side].collider.pose.rotation),
                offset: offset + (arms[1] - arms[0]),
                margin: speculation + swing + travel.length(),
            },
            travel,
            advanced: Vec3::ZERO,
            swing,
            is_rocking,
            rounds: 0,
        }
    }

    /// The two shapes where they are now, with no margin.
    pub fn overlap_test(&self) -> ShapePair<'a> {
        ShapePair { margin: 0.0, ..self.shapes }
    }

    /// Gives `finish` each sweep with its manifolds, once it has gone as far as it needs to.
    pub fn run(
        mut sweeps: Vec<Self>,
        narrow_phase: &mut NarrowPhase,
        mut finish: impl FnMut(&Self, &[(u32, Manifold)]),
    ) {
        let mut shapes = Vec::new();
        while !sweeps.is_empty() {
            shapes.clear();
            shapes.extend(sweeps.iter().map(|sweep| sweep.shapes));
            let (mut found, mut place) = (narrow_phase.collide(&shapes), 0);
            sweeps.retain_mut(|sweep| {
                let own;
                (own, found) =
                    found.split_at(found.iter().take_while(|(at, _)| *at == place).count());
                place += 1;
                let hits = own.iter().filter_map(|(_, manifold)| sweep.doubtful_hit(manifold));
                let share = hits.reduce(f32::min).filter(|_| sweep.rounds < MOST_ROUNDS);
                match share {
                    Some(share) => sweep.advance(share),
                    None => finish(sweep, own),
                }
                share.is_some()
            });
        }
    }

    /// Whether its manifolds hold for the bodies as they are now, and so may be kept.
    pub fn is_steady(&self) -> bool {
        self.rounds == 0 && !self.is_rocking && self.travel.length() < self.speculation
    }

    /// Points that are nearer than this along `normal` may touch in this step.
    pub fn reach_along(&self, normal: Vec3) -> f32 {
        self.speculation + self.swing + (-normal.dot(self.travel)).max(0.0)
    }

    /// What to add to a manifold's distances, so that its plane does not act where its shapes do not.
    /// `bears_load` says whether the pair pushed in the last step.
    pub fn clearance(&self, manifold: &Manifold, bears_load: bool) -> f32 {
        let (gap, closing) = self.outlook(manifold);
        // Past the nearest point, the plane would cut through where the bodies are now.
        let passed = manifold.normal().dot(self.advanced).max(0.0);
        let negligible = NEGLIGIBLE * self.speculation;
        let is_graze = closing > negligible && closing < gap + GRAZE * self.speculation;
        if is_graze && !bears_load && self.slides_far(self.travel + self.advanced, manifold) {
            passed + (closing - gap + negligible).max(0.0)
        } else {
            passed
        }
    }

    /// At what share of the travel the manifold predicts more than a graze, if the shapes will have
    /// slid so far across each other by then that it may be wrong.
    fn doubtful_hit(&self, manifold: &Manifold) -> Option<f32> {
        let (gap, closing) = self.outlook(manifold);
        let way = gap + GRAZE * self.speculation;
        let is_ahead = way > NEGLIGIBLE * self.speculation && closing > way;
        (is_ahead && self.slides_far(self.travel * (way / closing), manifold))
            .then(|| way / closing)
    }

    /// The manifold's least gap, and how much of it the rest of the travel closes.
    fn outlook(&self, manifold: &Manifold) -> (f32, f32) {
        let gaps = manifold.points().iter().map(|point| point.distance);
        (gaps.fold(f32::INFINITY, f32::min), -manifold.normal().dot(self.travel))
    }

    /// Whether a round surface falls away noticeably from the manifold's plane over this travel.
    fn slides_far(&self, travel: Vec3, manifold: &Manifold) -> bool {
        let radius = self.attached[0].inner_radius.min(self.attached[1].inner_radius);
        travel.cross(manifold.normal()).length_squared()
            > 2.0 * radius * NEGLIGIBLE * self.speculation
    }

    fn advance(&mut self, share: f32) {
        let step = self.travel * share;
        self.stance.offset += step;
        self.shapes.offset += step;
        self.shapes.margin -= step.length();
        self.travel -= step;
        self.advanced += step;
        self.rounds += 1;
    }
}
