//! Checks a description and turns it into a [`Model`]. Every model is made here.

mod actuation;
mod contacts;
mod joints;
mod mass;
mod mixing;
pub(super) mod principal_axes;
mod tree;

use std::sync::Arc;

use super::error::{Label, Result};
use super::spec::{Compliance, Description, GeomSpec};
use super::{BodyId, Compiled, Model, Softness};
use crate::pose::{PrecisePose, SHORTEST_DIRECTION};

/// A model under construction.
struct Compiler<'a> {
    description: &'a Description,
    model: Compiled,
    warnings: Vec<String>,
    /// For each body, the nearest body at or above it that has a joint, or else the world. Bodies
    /// with the same one move as one.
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
        self.model.options = *options;
        Ok(())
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
fn checked_pose(label: &Label, pose: PrecisePose) -> Result<PrecisePose> {
    label.finite("the position", pose.position.to_array())?;
    label.finite("the rotation", pose.rotation.to_array())?;
    label.require(pose.rotation.length() >= SHORTEST_DIRECTION, "the quaternion is zero")?;
    Ok(PrecisePose { rotation: pose.rotation.normalize(), ..pose })
}

fn checked_range(label: &Label, what: &str, range: [f64; 2]) -> Result<[f32; 2]> {
    let rounded = label.finite(what, range)?;
    if range[0] < range[1] {
        Ok(rounded)
    } else {
        Err(label.invalid(format_args!("the lower end of {what} must be below its upper end")))
    }
}
