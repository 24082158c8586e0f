//! Settings that hold for a whole model.

use glam::Vec3;

/// The time step and the surroundings: MJCF's `<option>`.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Options {
    /// The length of a step, in seconds.
    pub timestep: f32,
    /// How a step is integrated.
    pub integrator: Integrator,
    /// The acceleration of free fall, in m/s².
    pub gravity: Vec3,
    /// The fluid that the bodies move through.
    pub medium: Medium,
}

impl Default for Options {
    /// Euler steps of 2 ms, under the Earth's gravity, in a vacuum.
    fn default() -> Self {
        Self {
            timestep: 0.002,
            integrator: Integrator::Euler,
            gravity: Vec3::new(0.0, 0.0, -9.81),
            medium: Medium::default(),
        }
    }
}

/// How a step advances the state.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Integrator {
    /// Semi-implicit Euler, with implicit joint damping: one evaluation of the dynamics a step.
    #[default]
    Euler,
    /// Fourth-order Runge–Kutta: four evaluations a step.
    Rk4,
}

/// A fluid that fills all space and drags on each body's equivalent inertia box.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Medium {
    /// In kg/m³. It causes drag that is quadratic in speed.
    pub density: f32,
    /// In Pa·s. It causes drag that is linear in speed.
    pub viscosity: f32,
    /// The fluid's own velocity, in m/s.
    pub wind: Vec3,
}
