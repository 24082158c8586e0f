//! How a world steps.

use glam::Vec3;
use phalanx_simd::Backend;

use super::error::{Result, finite, not_negative, positive, require, share};

/// A step's time must be bounded, so its counts are.
pub(super) const MOST_REPEATS: u32 = 1000;

/// The time step, the solver's effort and the surroundings. Start from a preset and change fields.
///
/// | Preset | `timestep` | `contact_iterations` | `substeps` | `baumgarte` |
/// |---|---|---|---|---|
/// | [`default`](Self::default) | 0.002 | 4 | 1 | 0.2 |
/// | [`fast`](Self::fast) | 0.01 | 2 | 1 | 0.3 |
/// | [`accurate`](Self::accurate) | 0.001 | 8 | 4 | 0.1 |
/// | [`game`](Self::game) | 1/60 | 1 | 4 | 0.1 |
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct WorldSettings {
    /// The length of a step, in seconds. Collisions are found once in each.
    pub timestep: f32,
    /// How many times a substep goes over the joints and contacts.
    pub contact_iterations: u32,
    /// How many equal parts a step is integrated in. More of these help more than more iterations.
    pub substeps: u32,
    /// Soft bodies take each substep in equal parts that are no longer than this, in seconds.
    /// Halving it lets their stiffest constraints stretch a quarter as much.
    pub soft_timestep: f32,
    /// A soft body cuts those into as many as this while it is near something heavier that it may
    /// have to carry. With 1 its cost is steady, and a heavy load stretches it more.
    pub soft_refinement: u32,
    /// The share of an overlap that one substep removes.
    pub baumgarte: f32,
    /// The acceleration of free fall, in m/s².
    pub gravity: Vec3,
    /// Overlapping bodies part no faster than this, in m/s.
    pub push_out_speed: f32,
    /// Slower impacts than this, in m/s, do not bounce.
    pub bounce_speed: f32,
    /// Whether bodies that have come to rest stop being simulated until something disturbs them.
    pub sleeping: bool,
    /// A body is at rest while no part of it is faster than this, in m/s.
    pub sleep_speed: f32,
    /// Touching bodies sleep once all of them have been at rest for so many seconds.
    pub sleep_delay: f32,
    /// The back end. With `None` the environment variable `PHALANX_SIMD` names one, or if that is
    /// unset or empty, the fastest is used.
    pub backend: Option<Backend>,
}

impl Default for WorldSettings {
    fn default() -> Self {
        Self {
            timestep: 0.002,
            contact_iterations: 4,
            substeps: 1,
            soft_timestep: 0.0025,
            soft_refinement: 8,
            baumgarte: 0.2,
            gravity: Vec3::new(0.0, 0.0, -9.81),
            push_out_speed: 3.0,
            bounce_speed: 0.5,
            sleeping: true,
            sleep_speed: 0.05,
            sleep_delay: 0.5,
            backend: None,
        }
    }
}

impl WorldSettings {
    /// Long steps and few iterations.
    pub fn fast() -> Self {
        Self { timestep: 0.01, contact_iterations: 2, baumgarte: 0.3, ..Self::default() }
    }

    /// Short steps and many iterations.
    pub fn accurate() -> Self {
        Self {
            timestep: 0.001,
            contact_iterations: 8,
            substeps: 4,
            baumgarte: 0.1,
            ..Self::default()
        }
    }

    /// One step for each frame at 60 Hz.
    pub fn game() -> Self {
        let timestep = 1.0 / 60.0;
        Self { timestep, contact_iterations: 1, substeps: 4, baumgarte: 0.1, ..Self::default() }
    }

    /// How many parts soft bodies take a substep in.
    pub(super) fn soft_substeps(&self) -> u32 {
        parts_within(self.timestep / self.substeps as f32, self.soft_timestep).min(MOST_REPEATS)
    }

    /// The length of each.
    pub(super) fn soft_substep(&self) -> f32 {
        self.timestep / (self.substeps * self.soft_substeps()) as f32
    }

    pub(super) fn validate(&self) -> Result<()> {
        let count = |what, value| {
            require((1..=MOST_REPEATS).contains(&value), what, "from 1 to 1000", value)
        };
        positive("the timestep", self.timestep)?;
        require(self.timestep >= 1e-9, "the timestep", "at least a nanosecond", self.timestep)?;
        count("contact_iterations", self.contact_iterations)?;
        count("substeps", self.substeps)?;
        positive("soft_timestep", self.soft_timestep)?;
        count("soft_refinement", self.soft_refinement)?;
        share("baumgarte", self.baumgarte)?;
        finite("gravity", self.gravity)?;
        not_negative("push_out_speed", self.push_out_speed)?;
        not_negative("bounce_speed", self.bounce_speed)?;
        not_negative("sleep_speed", self.sleep_speed)?;
        not_negative("sleep_delay", self.sleep_delay).map(drop)
    }
}

/// The fewest equal parts of `span` that are no longer than `longest`, give or take round-off.
pub(super) fn parts_within(span: f32, longest: f32) -> u32 {
    ((span / longest * 0.9999).ceil() as u32).max(1)
}
