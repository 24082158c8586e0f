//! Stepping a scene in any engine, and judging how well it went.

use std::time::{Duration, Instant};

use glam::Vec3;

use crate::penetration::depths;
use crate::strain::{mean_excess, relative_densities, stretch};
use crate::{Pose, Scene};

/// A scene that has been built in some engine.
pub trait Simulation {
    /// Advances by one [`TIMESTEP`](crate::TIMESTEP).
    fn step(&mut self);

    /// Where each of [`Scene::bodies`] is now.
    fn poses(&self) -> Vec<Pose>;

    /// Where the particles of each of [`Scene::soft_bodies`] are now, and then the fluid's.
    fn particles(&self) -> Vec<Vec3> {
        Vec::new()
    }

    /// Where the vertices of each of [`Scene::figures`] are now.
    fn vertices(&self) -> Vec<Vec3> {
        Vec::new()
    }

    /// The furthest that any joint of a ragdoll is now beyond a limit, in radians.
    fn limit_excess(&self) -> f32 {
        0.0
    }

    /// The fluid's densities over its rest density, as the engine itself reads them.
    ///
    /// A solver evens out the density that its own kernel reads, so another kernel would wrong it.
    fn own_densities(&self) -> Option<Vec<f32>> {
        None
    }
}

/// A quality figure. Each would be zero if nothing gave way.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Measure {
    /// The furthest that any of the topmost bodies now is from where it started.
    Travel,
    /// The 99th percentile of the depths of the pairs that now overlap.
    Penetration,
    /// The widest that any joint has been open after any step.
    JointGap,
    /// The mean of max(0, length / rest length − 1), over the structural edges and the steps.
    Stretch,
    /// The mean of max(0, density / rest density − 1), over the fluid's particles and the steps.
    Compression,
    /// How far the lowest of the figures' vertices now is under the ground.
    Sinking,
    /// The furthest that any joint of a ragdoll now is beyond a limit.
    LimitExcess,
}

/// What a report gives a quality figure in.
#[derive(Clone, Copy, Debug)]
pub struct Unit {
    /// It follows the number.
    pub symbol: &'static str,
    /// What [`Trial::quality`] is multiplied by.
    pub factor: f32,
}

impl Measure {
    /// A few words for a report.
    pub fn name(self) -> &'static str {
        match self {
            Self::Travel => "travel of the top",
            Self::Penetration => "penetration p99",
            Self::JointGap => "largest joint gap",
            Self::Stretch => "mean stretch",
            Self::Compression => "mean compression",
            Self::Sinking => "deepest sole",
            Self::LimitExcess => "furthest beyond a limit",
        }
    }

    /// Millimetres for a length, degrees for an angle, and per cent for a ratio.
    pub fn unit(self) -> Unit {
        match self {
            Self::Travel | Self::Penetration | Self::JointGap | Self::Sinking => {
                Unit { symbol: "mm", factor: 1e3 }
            }
            Self::LimitExcess => Unit { symbol: "degrees", factor: 1_f32.to_degrees() },
            Self::Stretch | Self::Compression => Unit { symbol: "%", factor: 1e2 },
        }
    }
}

/// One run of a scene.
pub struct Trial<'a, S> {
    scene: &'a Scene,
    simulation: S,
    is_measuring: bool,
    /// One after each step, for a measure that spans the run.
    readings: Vec<f32>,
}

impl<'a, S: Simulation> Trial<'a, S> {
    /// `simulation` must have been built from `scene`.
    pub fn new(scene: &'a Scene, simulation: S) -> Self {
        Self { scene, simulation, is_measuring: true, readings: Vec::new() }
    }

    /// Leaves later steps out of the quality figure. Measuring a step can cost more than taking it.
    pub fn stop_measuring(&mut self) {
        self.is_measuring = false;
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
        if self.is_measuring {
            self.readings.extend(self.reading());
        }
        spent
    }

    /// The scene's [`Measure`] so far, in metres, in radians or as a ratio.
    ///
    /// It is NaN if a pose is not finite, or if a measured particle was missing or not finite.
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
            Measure::Sinking => largest(self.simulation.vertices().iter().map(|vertex| -vertex.z)),
            Measure::LimitExcess => self.simulation.limit_excess(),
            Measure::JointGap => largest(self.readings.iter().copied()),
            Measure::Stretch | Measure::Compression => {
                let total = self.readings.iter().fold(0.0, |total, reading| total + reading);
                total / self.readings.len().max(1) as f32
            }
        }
    }

    /// How many of the fluid's particles are not in its tank now.
    pub fn escaped(&self) -> usize {
        let Some(fluid) = &self.scene.fluid else { return 0 };
        let particles = self.simulation.particles();
        let of_fluid = particles.iter().skip(self.scene.particle_count() - fluid.particle_count());
        fluid.particle_count() - of_fluid.filter(|&&point| fluid.tank.contains(point)).count()
    }

    fn reading(&self) -> Option<f32> {
        match self.scene.measure {
            Measure::Travel | Measure::Penetration | Measure::Sinking | Measure::LimitExcess => {
                None
            }
            Measure::JointGap => Some(self.joint_gap()),
            Measure::Stretch => Some(self.stretch().unwrap_or(f32::NAN)),
            Measure::Compression => Some(self.compression().unwrap_or(f32::NAN)),
        }
    }

    fn stretch(&self) -> Option<f32> {
        Some(stretch(&self.scene.soft_bodies, &self.sound_particles()?))
    }

    fn compression(&self) -> Option<f32> {
        let (fluid, particles) = (self.scene.fluid.as_ref()?, self.sound_particles()?);
        let of_fluid = &particles[particles.len() - fluid.particle_count()..];
        let own = self.simulation.own_densities();
        Some(mean_excess(&own.unwrap_or_else(|| relative_densities(fluid, of_fluid))))
    }

    /// The particles, if they are all there and all finite.
    fn sound_particles(&self) -> Option<Vec<Vec3>> {
        let particles = self.simulation.particles();
        let is_whole = particles.len() == self.scene.particle_count();
        (is_whole && particles.iter().all(|particle| particle.is_finite())).then_some(particles)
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
