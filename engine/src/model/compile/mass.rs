//! Finds each body's mass, centre of mass and principal inertia.

use glam::DVec3;

use super::{Compiler, checked_pose};
use crate::model::Inertial;
use crate::model::error::{Label, Result};
use crate::model::spec::{BodySpec, Form, GeomSpec, Inertia, InertialSpec, MassRules};
use crate::pose::PrecisePose;
use crate::shape::{MassProperties, principal_axes};

/// MuJoCo counts a geom of no more than this mass as having none.
const NEGLIGIBLE_GEOM_MASS: f64 = 1e-14;
/// The least mass and moments of inertia that MuJoCo lets a moving body have.
const LEAST_MOVING_INERTIA: f64 = 1e-15;
/// Lets a flat plate, whose largest moment is the sum of the others, be written to seven digits.
const TRIANGLE_TOLERANCE: f64 = 1e-6;

/// An [`Inertial`] before rounding.
#[derive(Clone, Copy, Default)]
struct Mass {
    mass: f64,
    frame: PrecisePose,
    moments: DVec3,
}

impl Compiler<'_> {
    pub(super) fn assign_masses(&mut self, specs: &[&BodySpec]) -> Result<()> {
        let rules = &self.description.mass_rules;
        let mut masses = vec![Mass::default()];
        for spec in &specs[1..] {
            masses.push(Mass::of_body(spec, rules).map_err(|error| error.within(&spec.label))?);
        }
        self.check_moving_bodies(specs, &masses)?;

        let scale = self.mass_scale(&masses)?;
        for ((body, spec), mass) in self.model.bodies.iter_mut().zip(specs).zip(masses) {
            let [total] = spec.label.finite("the mass", [mass.mass * scale])?;
            let moments = spec.label.finite("the inertia", (mass.moments * scale).into())?.into();
            body.inertial = Inertial { mass: total, frame: mass.frame.rounded(), moments };
        }
        Ok(())
    }

    /// A body with a joint needs inertia: its own, or that of a body welded to it.
    fn check_moving_bodies(&self, specs: &[&BodySpec], masses: &[Mass]) -> Result<()> {
        let mut has_inertia = vec![false; specs.len()];
        for (root, mass) in self.weld_roots.iter().zip(masses) {
            let least = mass.mass.min(mass.moments.min_element());
            has_inertia[root.index()] |= least >= LEAST_MOVING_INERTIA;
        }
        for (spec, root) in specs.iter().zip(&self.weld_roots) {
            let cause = "a body that moves must have a positive mass and inertia";
            spec.label.require(self.is_jointless(*root) || has_inertia[root.index()], cause)?;
        }
        Ok(())
    }

    fn mass_scale(&self, masses: &[Mass]) -> Result<f64> {
        let Some(wanted) = self.description.mass_rules.total_mass else { return Ok(1.0) };
        let is_valid = wanted.is_finite() && wanted >= LEAST_MOVING_INERTIA;
        self.description.label.require(is_valid, "the total mass must be positive and finite")?;
        let total: f64 = masses.iter().map(|body| body.mass).sum();
        Ok(wanted / total.max(LEAST_MOVING_INERTIA))
    }
}

impl Mass {
    fn of_body(spec: &BodySpec, rules: &MassRules) -> Result<Self> {
        let given = spec.inertial.as_ref().map(|given| Self::given(given, rules)).transpose()?;
        let of_geoms = || Self::of_geoms(&spec.geoms);
        let chosen = if rules.geoms_win { of_geoms().or(given) } else { given.or_else(of_geoms) };
        // MuJoCo gives a massless body an inertial frame that repeats its offset from its parent.
        // That shows in `body_ipos` and `xipos`, and is where `boundmass` puts the mass.
        let massless = Self { frame: checked_pose(&spec.label, spec.pose)?, ..Self::default() };
        chosen.unwrap_or(massless).repaired(&spec.label, rules)
    }

    fn given(spec: &InertialSpec, rules: &MassRules) -> Result<Self> {
        let InertialSpec { label, mass, centre, inertia } = spec;
        let (rotation, moments) = match *inertia {
            Inertia::Principal { axes, moments } => (axes, moments),
            Inertia::Tensor(tensor) => principal_axes(tensor),
        };
        label.finite("the mass", [*mass])?;
        label.finite("the inertia", moments.into())?;
        label.require(*mass >= 0.0 || rules.least_mass > 0.0, "the mass must not be negative")?;
        if rules.least_moment <= 0.0 {
            let least = moments.min_element();
            if let Inertia::Tensor(_) = inertia {
                label.require(least > 0.0, "the inertia tensor must be positive definite")?;
            }
            label.require(least >= 0.0, "the moments of inertia must not be negative")?;
        }
        let frame = checked_pose(label, PrecisePose { position: *centre, rotation })?;
        Ok(Self { mass: *mass, frame, moments })
    }

    fn of_geom(spec: &GeomSpec) -> Option<Self> {
        let (volume, own_frame, unit_moments) = match &spec.form {
            Form::Primitive(solid) => (solid.volume(), None, solid.unit_moments()),
            Form::Asset(asset) => (asset.measure, None, asset.unit_moments),
            Form::Made(shape) => {
                let unit = shape.mass_properties(1.0)?;
                let (rotation, moments) = principal_axes(unit.inertia / unit.mass);
                (unit.mass, Some(PrecisePose { position: unit.center, rotation }), moments)
            }
        };
        let mass = spec.mass.unwrap_or(spec.density * volume);
        let frame = PrecisePose { rotation: spec.pose.rotation.normalize(), ..spec.pose };
        let frame = own_frame.map_or(frame, |own| frame * own);
        (volume > 0.0 && mass > NEGLIGIBLE_GEOM_MASS).then(|| Self {
            mass,
            frame,
            moments: mass * unit_moments,
        })
    }

    fn of_geoms(specs: &[GeomSpec]) -> Option<Self> {
        let parts: Vec<Self> = specs.iter().filter_map(Self::of_geom).collect();
        // A lone geom keeps its own axes, in their order: the medium's drag is taken along them.
        if parts.len() <= 1 {
            return parts.first().copied();
        }
        let placed =
            |part: &Self| MassProperties::principal(part.mass, part.moments).placed(part.frame);
        let MassProperties { mass, center, inertia } =
            MassProperties::combined(parts.iter().map(placed));
        let (rotation, moments) = principal_axes(inertia);
        Some(Self { mass, frame: PrecisePose { position: center, rotation }, moments })
    }

    /// Applies the lower bounds, then checks that some solid could have these moments.
    fn repaired(mut self, label: &Label, rules: &MassRules) -> Result<Self> {
        self.mass = self.mass.max(rules.least_mass);
        self.moments = self.moments.max(DVec3::splat(rules.least_moment));
        let [a, b, c] = self.moments.to_array();
        let excess = (a - (b + c)).max(b - (a + c)).max(c - (a + b));
        if excess > 0.0 && rules.balance_moments {
            self.moments = DVec3::splat((a + b + c) / 3.0);
        } else {
            let is_possible = excess <= TRIANGLE_TOLERANCE * self.moments.max_element();
            label.require(is_possible, "one moment of inertia exceeds the sum of the other two")?;
        }
        Ok(self)
    }
}
