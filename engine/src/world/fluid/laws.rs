//! A fluid's settings as the constants and functions that its passes use.

use glam::Vec3;
use phalanx_simd::Lanes;
use phalanx_simd::smoothing::{Poly6, Spiky, Viscous};

use super::FluidSettings;
use super::calibration::{lattice_gradient, lattice_spacing, layer_density};
use crate::world::WorldSettings;
use crate::world::error::{Result, require};
use crate::world::particles::Skin;
use crate::world::settings::parts_within;

/// A step's time must be bounded, so its substeps are.
const MOST_SUBSTEPS: u32 = 100_000;

/// `∫ ∇²W dV`, for `h = 1`: how fast viscosity draws a particle to its neighbours' velocity.
const VISCOUS_RATE: f32 = 15.0;

#[derive(Clone, Copy)]
pub(crate) struct Laws {
    pub settings: FluidSettings,
    /// Of the cubic lattice that reads the rest density.
    pub spacing: f32,
    pub inverse_radius: f32,
    /// What the sums over neighbours are to be multiplied by.
    pub density_factor: f32,
    pub pressure_factor: f32,
    pub viscous_factor: f32,
    /// With the artificial part, in Pa·s.
    viscosity: f32,
    /// How many layers of that lattice a particle would reach behind a wall.
    layers: u32,
    /// The density that such a layer gives for each unit of [`Poly6::over_plane`].
    layer_density: f32,
    /// How much of a steady gradient the spiky kernel reads on that lattice: 95% if it reaches two
    /// spacings. Forces are divided by it, or still water would need too much pressure to stand.
    gradient_share: f32,
}

/// What a wall does to a particle, as if it were filled with still fluid (Adami, Hu and Adams, 2012).
pub(super) struct Wall<L> {
    /// Acceleration for each unit of pressure over density, in 1/m.
    pub push: L,
    /// The share of the particle's weight that the pressure's gradient there would bear: along the
    /// normal, and along the wall.
    pub bearing: [L; 2],
    /// Deceleration for each unit of sliding speed, in 1/s.
    pub drag: L,
}

impl Laws {
    pub fn new(settings: FluidSettings) -> Result<Self> {
        settings.validate()?;
        let FluidSettings { rest_density, particle_mass, smoothing_radius: radius, .. } = settings;
        let unit = particle_mass / (radius * radius * radius);
        let share = lattice_spacing(rest_density / unit);
        require(
            share.is_some(),
            "smoothing_radius",
            "from 1.5 to 8 times the spacing that particle_mass and rest_density give",
            format_args!("{} times", libm::cbrtf(rest_density / unit)),
        )?;
        let share = share.unwrap_or_default();
        // Poly6 reads some ripples upside down, so that they grow, once particles lie close enough to
        // form them: from a radius of about 2.5 spacings.
        let crowding = (0.0625 / (share * share * share * share)).clamp(1.0, 10.0);
        let viscosity = settings.viscosity
            + settings.artificial_viscosity
                * crowding
                * rest_density
                * settings.gas_constant.sqrt()
                * radius;
        let gradient_share = lattice_gradient(share) * unit / rest_density;
        let mut laws = Self {
            settings,
            spacing: share * radius,
            inverse_radius: radius.recip(),
            density_factor: unit * Poly6::FACTOR,
            pressure_factor: unit * Spiky::FACTOR / (radius * radius * gradient_share),
            viscous_factor: unit * Viscous::FACTOR * viscosity / (radius * radius),
            viscosity,
            layers: (share.recip() - 0.501).ceil() as u32,
            layer_density: 1.0,
            gradient_share,
        };
        // A layer is smeared over its plane. This makes a lattice against a wall read exactly `ρ₀`.
        let missing = (rest_density - unit * layer_density(share, 0)) / 2.0;
        laws.layer_density = missing / laws.wall_density(laws.spacing / 2.0);
        Ok(laws)
    }

    /// Checks that a world's step does not need too many substeps.
    pub fn suit(&self, world: &WorldSettings) -> Result<()> {
        let count = self.substeps(world.timestep, 0.0, 0.0);
        let what =
            "the substeps that a fluid's gas_constant, viscosity and radius need in a timestep";
        require(count < MOST_SUBSTEPS, what, "fewer than 100,000", format_args!("{count} or more"))
    }

    /// The fewest that the Courant–Friedrichs–Lewy condition and viscosity allow in `span` seconds.
    /// `head` is the greatest pressure of the liquid's weight, over its density.
    pub fn substeps(&self, span: f32, speed: f32, head: f32) -> u32 {
        let FluidSettings { gas_constant, smoothing_radius: radius, .. } = self.settings;
        let stiffening = (self.settings.exponent - 1) as f32;
        let signal = (gas_constant + stiffening * head).sqrt() + speed * (1.0 + stiffening / 2.0);
        // Beyond this it is strays in free fall that are fast, and they touch nothing.
        let signal = signal.min(3.0 * gas_constant.sqrt());
        let diffusion = VISCOUS_RATE * self.viscosity / (self.settings.rest_density * radius);
        let longest = self.settings.courant_number * radius / (signal + diffusion);
        parts_within(span, longest).min(MOST_SUBSTEPS)
    }

    /// For how many seconds its pressure may act without seeing a soft body that it presses on.
    pub fn longest_round(&self) -> f32 {
        2.5 * self.spacing / self.settings.gas_constant.sqrt()
    }

    pub fn gravity(&self, world: &WorldSettings) -> Vec3 {
        self.settings.gravity.unwrap_or(world.gravity)
    }

    pub fn skin(&self) -> Skin {
        Skin { groups: self.settings.groups, friction: self.settings.friction }
    }

    /// How far from a wall a particle feels it.
    pub fn wall_reach(&self) -> f32 {
        self.settings.smoothing_radius - self.spacing / 2.0
    }

    /// `q²`. Both passes must round it alike, or a pair that one lists for the sake of another lane
    /// could count in the other, and the back ends would differ.
    #[inline(always)]
    pub fn square_reach<L: Lanes>(&self, offset: phalanx_simd::Vec3<L>) -> L {
        offset.length_squared() * (self.inverse_radius * self.inverse_radius)
    }

    /// Tait's equation, with no tension.
    #[inline(always)]
    pub fn pressure<L: Lanes>(&self, density: L) -> L {
        let FluidSettings { rest_density, gas_constant, exponent, .. } = self.settings;
        let ratio = density * rest_density.recip();
        let mut power = ratio;
        for _ in 1..exponent {
            power = power * ratio;
        }
        ((power - L::one()) * (gas_constant * rest_density / exponent as f32)).max(L::zero())
    }

    /// What the fluid that is missing behind a wall would add. Inside a solid, it is nothing.
    #[inline(always)]
    pub fn wall_density<L: Lanes>(&self, distance: L) -> L {
        let mut sum = L::zero();
        for layer in 0..self.layers {
            sum += Poly6::over_plane(self.depth(distance, layer));
        }
        (sum * self.layer_density).only(!distance.less(L::zero()))
    }

    #[inline(always)]
    pub(super) fn wall<L: Lanes>(&self, distance: L) -> Wall<L> {
        let [mut push, mut across, mut along, mut drag] = [L::zero(); 4];
        for layer in 0..self.layers {
            let depth = self.depth(distance.max(L::zero()), layer).min(L::one());
            push += Spiky::over_plane(depth);
            across += Spiky::over_plane(depth) * depth;
            along += Spiky::along_plane(depth);
            drag += Viscous::over_plane(depth);
        }
        let FluidSettings { rest_density, .. } = self.settings;
        let thickness = self.layer_density / rest_density;
        let (share, of_gradient) =
            (thickness * self.inverse_radius, thickness / self.gradient_share);
        Wall {
            push: push * (2.0 * of_gradient * self.inverse_radius),
            bearing: [across * of_gradient, along * of_gradient],
            drag: drag * (share * self.inverse_radius * self.viscosity / rest_density),
        }
    }

    /// From a particle to one of the layers behind a wall, in smoothing radii.
    #[inline(always)]
    fn depth<L: Lanes>(&self, distance: L, layer: u32) -> L {
        (distance + L::splat((layer as f32 + 0.5) * self.spacing)) * self.inverse_radius
    }
}
