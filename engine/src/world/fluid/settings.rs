//! What a fluid is made of.

use glam::Vec3;

use super::calibration::lattice_density;
use crate::shape::Aabb;
use crate::world::CollisionGroups;
use crate::world::error::{Result, finite, not_negative, positive, require, valid_region};

/// A particle's rank must be exact in its row, and its bucket in the grid.
const MOST_PARTICLES: usize = 1 << 26;

/// A weakly compressible liquid. Start from [`with_spacing`](Self::with_spacing) and change fields.
///
/// Its pressure is `k ρ₀ ((ρ/ρ₀)^γ − 1) / γ`, or zero if that is less. For `γ = 1` that is
/// `k (ρ − ρ₀)`. Sound travels at `√k`, and the substeps are as short as that needs.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct FluidSettings {
    /// `ρ₀`, in kg/m³.
    pub rest_density: f32,
    /// `k`, in m²/s². Still liquid is compressed by `g · depth / k`.
    pub gas_constant: f32,
    /// Tait's `γ`, from 1 to 16. Water's is 7.
    pub exponent: u32,
    /// Dynamic viscosity, in Pa·s.
    pub viscosity: f32,
    /// Adds this times `ρ₀ √k · smoothing_radius` to the viscosity. It damps the particles' jitter,
    /// which a liquid as thin as water would not, and vanishes as they are made smaller.
    /// Particles that reach more than two spacings jitter more, and get up to ten times as much.
    pub artificial_viscosity: f32,
    /// How far a particle reaches, in metres. It must be from 1.5 to 8 times the spacing.
    pub smoothing_radius: f32,
    /// In kg.
    pub particle_mass: f32,
    /// An acceleration that takes the place of the world's gravity.
    pub gravity: Option<Vec3>,
    /// Six walls around it, which nothing else feels.
    pub tank: Option<Aabb>,
    /// A wall accelerates a particle by this, in 1/s², times how far it is within half a spacing.
    pub wall_stiffness: f32,
    /// And by this, in 1/s, times its speed of approach.
    pub wall_damping: f32,
    /// How well it clings to walls: 0 slips freely and 1 does not slip. Against a collider it is the
    /// geometric mean of this and the collider's friction.
    pub friction: f32,
    /// What it collides with.
    pub groups: CollisionGroups,
    /// The share of the smoothing radius that sound may cross in a substep, up to 1. Above 0.7 the
    /// pressure grows noisy.
    pub courant_number: f32,
    /// Emitters pause at this count, and a block that would pass it is refused. It is at most 2²⁶.
    pub most_particles: usize,
}

impl Default for FluidSettings {
    /// Water in particles of 20 g that reach 10 cm. Each has some 200 neighbours, which is six times
    /// the work of [`with_spacing`](Self::with_spacing).
    fn default() -> Self {
        Self {
            rest_density: 1000.0,
            gas_constant: 2000.0,
            exponent: 1,
            viscosity: 0.001,
            artificial_viscosity: 0.002,
            smoothing_radius: 0.1,
            particle_mass: 0.02,
            gravity: None,
            tank: None,
            wall_stiffness: 1e5,
            wall_damping: 300.0,
            friction: 0.5,
            groups: CollisionGroups::ALL,
            courant_number: 0.5,
            most_particles: 1 << 22,
        }
    }
}

impl FluidSettings {
    /// Water whose particles rest so many metres apart, and reach twice as far.
    pub fn with_spacing(spacing: f32) -> Self {
        Self::default().spaced(spacing)
    }

    /// With the smoothing radius and the particle mass that a spacing gives at its rest density.
    #[must_use]
    pub fn spaced(self, spacing: f32) -> Self {
        let smoothing_radius = 2.0 * spacing;
        let volume = smoothing_radius * smoothing_radius * smoothing_radius / lattice_density(0.5);
        Self { smoothing_radius, particle_mass: self.rest_density * volume, ..self }
    }

    pub(super) fn validate(&self) -> Result<()> {
        positive("a fluid's smoothing_radius, or its spacing,", self.smoothing_radius)?;
        positive("rest_density", self.rest_density)?;
        positive("particle_mass", self.particle_mass)?;
        positive("gas_constant", self.gas_constant)?;
        require(
            (1..=16).contains(&self.exponent),
            "Tait's exponent",
            "from 1 to 16",
            self.exponent,
        )?;
        not_negative("viscosity", self.viscosity)?;
        not_negative("artificial_viscosity", self.artificial_viscosity)?;
        self.gravity.map(|gravity| finite("a fluid's gravity", gravity)).transpose()?;
        self.tank.map(|tank| valid_region("a tank", tank)).transpose()?;
        not_negative("wall_stiffness", self.wall_stiffness)?;
        not_negative("wall_damping", self.wall_damping)?;
        not_negative("friction", self.friction)?;
        let (courant, most) = (self.courant_number, self.most_particles);
        require(
            courant > 0.0 && courant <= 1.0,
            "courant_number",
            "over 0 and at most 1",
            courant,
        )?;
        require(most <= MOST_PARTICLES, "most_particles", "at most 2²⁶", most)
    }
}
