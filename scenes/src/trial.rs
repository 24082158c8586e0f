//! Stepping a scene in any engine, and judging how well it went.

use std::time::{Duration, Instant};

use crate::penetration::depths;
use crate::{Pose, Scene};

/// A scene that has been built in some engine.
pub trait Simulation {
    /// Advances by one [`TIMESTEP`](crate::TIMESTEP).
    fn step(&mut self);

    /// Where each of [`Scene::bodies`] is now.
    fn poses(&self) -> Vec<Pose>;
}

/// A quality figure. Each is a length that would be zero for ideal rigid bodies.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Measure {
    /// The furthest that any of the topmost bodies now is from where it started.
    Travel,
    /// The 99th percentile of the depths of the pairs that now overlap.
    Penetration,
    /// The widest that any joint has been open after any step.
    JointGap,
}

impl Measure {
    /// A few words for a report.
    pub fn name(self) -> &'static str {
        match self {
            Self::Travel => "travel of the top",
            Self::Penetration => "penetration p99",
            Self::JointGap => "largest joint gap",
        }
    }
}

/// One run of a scene.
pub struct Trial<'a, S> {
    scene: &'a Scene,
    simulation: S,
    widest_gap: f32,
}

impl<'a, S: Simulation> Trial<'a, S> {
    /// `simulation` must have been built from `scene`.
    pub fn new(scene: &'a Scene, simulation: S) -> Self {
        Self { scene, simulation, widest_gap: 0.0 }
    }

    /// The engine's side of it.
    pub fn simulation(&self) -> &S {
        &self.simulation
    }

    /// Takes one step, and returns how long the engine spent on it.
    pub fn step(&mut self) -> Duration {
        let start = Instant::now();
        self.simulation.step();
        let spent = start.elapsed();
        if self.scene.measure == Measure::JointGap {
            self.widest_gap = largest([self.widest_gap, self.joint_gap()]);
        }
        spent
    }

    /// The scene's [`Measure`] so far, in metres. It is NaN if a body's pose is not finite.
    pub fn quality(&self) -> f32 {
        let poses = self.simulation.poses();
        if !poses.iter().all(|pose| pose.position.is_finite() && pose.rotation.is_finite()) {
            return f32::NAN;
        }
        match self.scene.measure {
            Measure::Travel => self.travel(&poses),
            Measure::Penetration => {
                let mut depths = depths(&self.scene.bodies, &poses);
                depths.sort_by(f32::total_cmp);
                depths.get(depths.len() * 99 / 100).copied().unwrap_or(0.0)
            }
            Measure::JointGap => self.widest_gap,
        }
    }

    fn travel(&self, poses: &[Pose]) -> f32 {
        let starts = || self.scene.bodies.iter().map(|body| body.pose.position);
        let top = largest(starts().map(|start| start.z));
        let topmost = starts().zip(poses).filter(|(start, _)| start.z == top);
        largest(topmost.map(|(start, now)| start.distance(now.position)))
    }

    fn joint_gap(&self) -> f32 {
        let poses = self.simulation.poses();
        largest(self.scene.joints.iter().map(|joint| {
            let end = |side: usize| poses[joint.bodies[side]].place(joint.anchors[side]);
            end(0).distance(end(1))
        }))
    }
}

fn largest(lengths: impl IntoIterator<Item = f32>) -> f32 {
    lengths.into_iter().fold(0.0, f32::max)
}
