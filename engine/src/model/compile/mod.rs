//! Checks a description and turns it into a [`Model`]. Every model is made here.

mod actuation;
mod contacts;
mod equalities;
mod joints;
mod keyframes;
mod mass;
mod mixing;
mod sensors;
mod tendons;
mod tree;

use std::sync::Arc;

use super::error::{Label, Result};
use super::spec::{Compliance, Description, GeomSpec};
use super::{BodyId, Compiled, Feature, Medium, Model, Softness};
use crate::material::Material;
use crate::pose::{PrecisePose, SHORTEST_DIRECTION};

pub(crate) use joints::MOST_DOFS;

/// A model under construction.
struct Compiler<'a> {
    description: &'a Description,
    model: Compiled,
    warnings: Vec<String>,
    /// For each body, the nearest body at or above it that has a joint or is a mocap body, or else
    /// the world. Bodies with the same one move as one.
    weld_roots: Vec<BodyId>,
    /// For each geom, its description.
    geom_specs: Vec<&'a GeomSpec>,
}

pub(super) fn compile(description: &Description) -> Result<Model> {
    let mut compiler = Compiler {
        description,
        model: Compiled { name: description.name.clone(), ..Compiled::default() },
        warnings: description.warnings.clone(),
        weld_roots: Vec::new(),
        geom_specs: Vec::new(),
    };
    compiler.set_options()?;
    let bodies = compiler.add_bodies()?;
    compiler.assign_masses(&bodies)?;
    compiler.add_tendons()?;
    compiler.add_actuators()?;
    compiler.add_equalities()?;
    compiler.add_sensors()?;
    compiler.add_keyframes()?;
    compiler.add_contact_pairs()?;
    Ok(Model { compiled: Arc::new(compiler.model), warnings: compiler.warnings.into() })
}

impl Compiler<'_> {
    fn set_options(&mut self) -> Result<()> {
        let Description { options, options_label: label, .. } = self.description;
        let medium = options.medium;
        let is_amount = |value: f32| value.is_finite() && value >= 0.0;
        let is_step = options.timestep.is_normal() && options.timestep > 0.0;
        label.require(is_step, "the timestep must be positive and finite")?;
        label.require(options.gravity.is_finite(), "gravity must be finite")?;
        label.require(medium.wind.is_finite(), "the wind must be finite")?;
        label.require(is_amount(medium.density), "the density must be finite and not negative")?;
        label.require(
            is_amount(medium.viscosity),
            "the viscosity must be finite and not negative",
        )?;
        label.require(options.magnetic_field.is_finite(), "the magnetic field must be finite")?;
        let is_ratio = options.impedance_ratio.is_normal() && options.impedance_ratio > 0.0;
        label.require(is_ratio, "the impedance ratio must be positive and finite")?;
        self.model.options = *options;
        if !self.has(Feature::Gravity) {
            self.model.options.gravity = glam::Vec3::ZERO;
        }
        if !options.has_passive_forces() {
            self.model.options.medium = Medium::default();
        }
        Ok(())
    }

    fn has(&self, feature: Feature) -> bool {
        self.description.options.has(feature)
    }

    /// Whether no joint moves a body.
    fn is_jointless(&self, body: BodyId) -> bool {
        let root = self.weld_roots[body.index()];
        root == BodyId::WORLD || self.model.bodies[root.index()].mocap.is_some()
    }

    fn checked_softness(&mut self, label: &Label, compliance: &Compliance) -> Result<Softness> {
        let is_valid = !compliance.response.iter().any(|value| value.is_nan());
        label.require(
            is_valid,
            "a timed response must be positive, and a direct one not negative",
        )?;
        label.finite("the response", compliance.response)?;
        label.finite("the impedance", compliance.impedance)?;
        if !compliance.is_consistent() {
            let cause = "only one number of solref is positive, so the default may stand in for it";
            self.warnings.push(label.warning(cause));
        }
        Ok(compliance.rounded())
    }
}

/// The pose with its rotation normalised.
pub(crate) fn checked_pose(label: &Label, pose: PrecisePose) -> Result<PrecisePose> {
    label.finite("the position", pose.position.to_array())?;
    label.finite("the rotation", pose.rotation.to_array())?;
    label.require(pose.rotation.length() >= SHORTEST_DIRECTION, "the quaternion is zero")?;
    Ok(PrecisePose { rotation: pose.rotation.normalize(), ..pose })
}

fn checked_material(label: &Label, material: &Arc<Material>) -> Result<Arc<Material>> {
    label.require(material.is_finite(), "the material's numbers must be finite")?;
    Ok(Arc::clone(material))
}

fn checked_range(label: &Label, what: &str, range: [f64; 2]) -> Result<[f32; 2]> {
    let rounded = label.finite(what, range)?;
    if range[0] < range[1] {
        Ok(rounded)
    } else {
        Err(label.invalid(format_args!("the lower end of {what} must be below its upper end")))
    }
}

fn checked_bounds(label: &Label, what: &str, range: Option<[f64; 2]>) -> Result<Option<[f32; 2]>> {
    range.map(|range| checked_range(label, what, range)).transpose()
}

fn not_negative<const N: usize>(label: &Label, what: &str, values: [f64; N]) -> Result<[f32; N]> {
    let rounded = label.finite(what, values)?;
    if values.iter().all(|&value| value >= 0.0) {
        Ok(rounded)
    } else {
        Err(label.invalid(format_args!("{what} must not be negative")))
    }
}
