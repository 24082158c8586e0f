//! Settings that hold for a whole model.

use glam::Vec3;
use phalanx_simd::Wide;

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
    /// The magnetic flux that magnetometers read.
    pub magnetic_field: Vec3,
    /// The shape of the forces that a contact can give.
    pub cone: FrictionCone,
    /// How many times harder friction is than the normal force: MJCF's `impratio`.
    pub impedance_ratio: f32,
    /// How two geoms of equal priority agree on friction.
    pub friction_mixing: FrictionMixing,
    /// A bit for each [`Feature`].
    disabled: u32,
}

impl Default for Options {
    /// Euler steps of 2 ms, under the Earth's gravity, in a vacuum.
    fn default() -> Self {
        Self {
            timestep: 0.002,
            integrator: Integrator::Euler,
            gravity: Vec3::new(0.0, 0.0, -9.81),
            medium: Medium::default(),
            magnetic_field: Vec3::new(0.0, -0.5, 0.0),
            cone: FrictionCone::Pyramidal,
            impedance_ratio: 1.0,
            friction_mixing: FrictionMixing::Max,
            disabled: 0,
        }
    }
}

impl Options {
    /// Whether a feature is switched on.
    pub fn has(&self, feature: Feature) -> bool {
        use Feature::{Constraints, Contacts, Equalities, FrictionLoss, Limits};
        let is_on = |feature: Feature| self.disabled >> feature as u32 & 1 == 0;
        let is_constraint = matches!(feature, Contacts | Equalities | FrictionLoss | Limits);
        is_on(feature) && (!is_constraint || is_on(Constraints))
    }

    /// Whether the medium and gravity compensation act. They go with the last of springs and dampers.
    pub(crate) fn has_passive_forces(&self) -> bool {
        self.has(Feature::Springs) || self.has(Feature::Dampers)
    }

    /// A bit for each [`Feature`] that is off. Snapshots hash this, so a new feature goes last.
    pub(crate) fn disabled(&self) -> u32 {
        self.disabled
    }

    pub(crate) fn switch(&mut self, feature: Feature, is_on: bool) {
        let bit = 1 << feature as u32;
        self.disabled = if is_on { self.disabled & !bit } else { self.disabled | bit };
    }
}

/// A part of the physics that can be switched off: MJCF's `<flag>`.
///
/// The model is compiled without it. Without `Gravity`, say, its gravity reads zero.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Feature {
    /// The next four together.
    Constraints,
    /// Contacts.
    Contacts,
    /// Equalities.
    Equalities,
    /// The dry friction of joints and tendons.
    FrictionLoss,
    /// The limits of joints and tendons.
    Limits,
    /// The springs of joints and tendons.
    Springs,
    /// Their dampers. With springs off too, the medium and gravity compensation are also off.
    Dampers,
    /// Gravity.
    Gravity,
    /// The forces of actuators.
    Actuation,
    /// Clamping controls to their ranges.
    ControlClamping,
    /// Keeping the geoms of a body from touching those of its parent.
    ParentFilter,
    /// Raising a constraint's time constant to two steps.
    SafeResponse,
    /// Making joint damping implicit under Euler's method.
    ImplicitDamping,
    /// More than one contact point between convex shapes that have no kernel of their own.
    MultipleContacts,
}

/// The shape of the forces that a contact can give.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum FrictionCone {
    /// A pyramid inside Coulomb's cone, with two edges for each direction of friction.
    #[default]
    Pyramidal,
    /// Coulomb's cone itself.
    Elliptic,
}

/// How two geoms of equal priority agree on a coefficient of friction: MJCF's `fricmix`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum FrictionMixing {
    /// The larger one.
    #[default]
    Max,
    /// The square root of their product.
    Geometric,
    /// The smaller one.
    Min,
}

impl FrictionMixing {
    /// MuJoCo's floor under a contact's friction, which keeps its cone from collapsing.
    pub(crate) const LEAST: f32 = 1e-5;

    /// The coefficient between two geoms, of which each has a coefficient and a priority.
    #[inline(always)]
    pub(crate) fn mix<L: Wide>(self, [first, second]: [L; 2], priorities: [i32; 2]) -> L {
        let mixed = match self {
            _ if priorities[0] > priorities[1] => first,
            _ if priorities[0] < priorities[1] => second,
            Self::Max => first.max(second),
            Self::Geometric => first.sqrt() * second.sqrt(),
            Self::Min => first.min(second),
        };
        mixed.max(L::splat(Self::LEAST))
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
    /// Like `Euler`, but implicit in every force that depends on velocity, other than Coriolis
    /// forces between jointed bodies. Servos with high gains need this.
    ImplicitFast,
}

impl Integrator {
    /// Every integrator.
    pub const ALL: &[Self] = &[Self::Euler, Self::Rk4, Self::ImplicitFast];

    /// MJCF's name for it, in lower case. [`str::parse`] takes it in any case.
    pub const fn name(self) -> &'static str {
        match self {
            Self::Euler => "euler",
            Self::Rk4 => "rk4",
            Self::ImplicitFast => "implicitfast",
        }
    }
}

impl std::str::FromStr for Integrator {
    type Err = UnknownIntegrator;

    fn from_str(name: &str) -> Result<Self, UnknownIntegrator> {
        let found = Self::ALL.iter().find(|one| one.name().eq_ignore_ascii_case(name));
        found.copied().ok_or_else(|| UnknownIntegrator(name.to_owned()))
    }
}

/// A name that no [`Integrator`] has.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("the integrator must be euler, rk4 or implicitfast, not {0:?}")]
pub struct UnknownIntegrator(String);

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
