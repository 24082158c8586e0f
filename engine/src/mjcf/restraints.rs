//! The attributes that joints and tendons share: limits, springs, dampers and dry friction.

use super::bounds::Bounds;
use super::element::Attributes;
use super::settings::Conventions;
use super::unsupported::{Neutral, Refusals};
use crate::model::error::{Label, Result};
use crate::model::spec::Restraints;

#[derive(Clone)]
pub struct RestraintSettings {
    spec: Restraints,
    pub limit: Bounds,
    pub actuator_force: Bounds,
    /// Coefficients of polynomials, from the linear one up.
    stiffness: [f64; 3],
    damping: [f64; 3],
    pub refusals: Refusals,
}

impl Default for RestraintSettings {
    fn default() -> Self {
        Self {
            spec: Restraints::default(),
            limit: Bounds::new("range", "limited"),
            actuator_force: Bounds::new("actuatorfrcrange", "actuatorfrclimited"),
            stiffness: [0.0; 3],
            damping: [0.0; 3],
            refusals: Refusals::default(),
        }
    }
}

impl RestraintSettings {
    pub fn update(&mut self, attributes: &mut Attributes) -> Result<()> {
        let spec = &mut self.spec;
        attributes.set("margin", &mut spec.margin)?;
        attributes.set("frictionloss", &mut spec.friction_loss)?;
        attributes.set_leading("solreflimit", &mut spec.compliance.response)?;
        attributes.set_leading("solimplimit", &mut spec.compliance.impedance)?;
        attributes.set_leading("solreffriction", &mut spec.friction_compliance.response)?;
        attributes.set_leading("solimpfriction", &mut spec.friction_compliance.impedance)?;
        attributes.set_leading("stiffness", &mut self.stiffness)?;
        attributes.set_leading("damping", &mut self.damping)?;
        self.limit.update(attributes)?;
        self.actuator_force.update(attributes)?;
        self.refusals.read(attributes, &[("springyield", Neutral::ZERO)])
    }

    pub fn resolve(
        &self,
        label: &Label,
        conventions: &Conventions,
        warnings: &mut Vec<String>,
    ) -> Result<Restraints> {
        self.refusals.check()?;
        let linear = |name, [linear, higher @ ..]: [f64; 3]| match higher {
            [0.0, 0.0] => Ok(linear),
            _ => Err(label.unsupported(format_args!("polynomial {name}"))),
        };
        Ok(Restraints {
            range: self.limit.range,
            stiffness: linear("stiffness", self.stiffness)?,
            damping: linear("damping", self.damping)?,
            is_limited: self.limit.binding(label, conventions, warnings)?.is_some(),
            actuator_force_range: self.actuator_force.binding(label, conventions, warnings)?,
            ..self.spec
        })
    }
}
