//! `<joint>` and `<freejoint>`.

use super::bounds::Bounds;
use super::element::{Attributes, Element};
use super::settings::Conventions;
use super::unsupported::{Neutral, Refusals};
use crate::model::error::{Label, Result};
use crate::model::{JointKind, JointSpec};

const KINDS: [(&str, JointKind); 4] = [
    ("free", JointKind::Free),
    ("ball", JointKind::Ball),
    ("slide", JointKind::Slide),
    ("hinge", JointKind::Hinge),
];

const UNSUPPORTED: &[(&str, Neutral)] = &[
    ("frictionloss", Neutral::ZERO),
    ("springdamper", Neutral::Zeros(2)),
    ("springyield", Neutral::ZERO),
];

/// A joint's attributes, as a class hands them down.
#[derive(Clone)]
pub struct JointSettings {
    /// Its angles are still in the file's unit, since only the final type says which are angles.
    spec: JointSpec,
    limit: Bounds,
    actuator_force: Bounds,
    /// Coefficients of polynomials, from the linear one up.
    stiffness: [f64; 3],
    damping: [f64; 3],
    refusals: Refusals,
}

impl Default for JointSettings {
    fn default() -> Self {
        Self {
            spec: JointSpec::new(JointKind::Hinge),
            limit: Bounds::new("range", "limited"),
            actuator_force: Bounds::new("actuatorfrcrange", "actuatorfrclimited"),
            stiffness: [0.0; 3],
            damping: [0.0; 3],
            refusals: Refusals::default(),
        }
    }
}

impl JointSettings {
    pub fn update(&mut self, mut attributes: Attributes) -> Result<()> {
        let spec = &mut self.spec;
        attributes.choose("type", KINDS, &mut spec.kind)?;
        attributes.set("pos", &mut spec.anchor)?;
        attributes.set("axis", &mut spec.axis)?;
        attributes.set("ref", &mut spec.reference)?;
        attributes.set("springref", &mut spec.spring_reference)?;
        attributes.set("armature", &mut spec.armature)?;
        attributes.set("margin", &mut spec.margin)?;
        attributes.set_leading("solreflimit", &mut spec.compliance.response)?;
        attributes.set_leading("solimplimit", &mut spec.compliance.impedance)?;
        attributes.set_leading("stiffness", &mut self.stiffness)?;
        attributes.set_leading("damping", &mut self.damping)?;
        self.limit.update(&mut attributes)?;
        self.actuator_force.update(&mut attributes)?;
        self.refusals.read(&mut attributes, UNSUPPORTED)?;
        // The last three act only through friction loss and gravity compensation.
        attributes.pass_over("group user solreffriction solimpfriction actuatorgravcomp");
        attributes.finish_leaf()
    }

    pub fn into_spec(
        self,
        label: &Label,
        conventions: &Conventions,
        warnings: &mut Vec<String>,
    ) -> Result<JointSpec> {
        self.refusals.check()?;
        let linear = |name, [linear, higher @ ..]: [f64; 3]| match higher {
            [0.0, 0.0] => Ok(linear),
            _ => Err(label.unsupported(format_args!("polynomial {name}"))),
        };
        let mut spec = JointSpec {
            label: label.clone(),
            range: self.limit.range,
            stiffness: linear("stiffness", self.stiffness)?,
            damping: linear("damping", self.damping)?,
            ..self.spec
        };
        spec.is_limited = match spec.kind {
            JointKind::Free => self.limit.switch == Some(true),
            _ => self.limit.binding(label, conventions, warnings)?.is_some(),
        };
        if matches!(spec.kind, JointKind::Hinge | JointKind::Slide) {
            spec.actuator_force_range =
                self.actuator_force.binding(label, conventions, warnings)?;
        }

        // MuJoCo converts neither a range that does not bind, nor the margin.
        let radians = |angle| conventions.angles.radians(angle);
        if spec.is_limited && matches!(spec.kind, JointKind::Hinge | JointKind::Ball) {
            spec.range = spec.range.map(radians);
        }
        if spec.kind == JointKind::Hinge {
            spec.reference = radians(spec.reference);
            spec.spring_reference = radians(spec.spring_reference);
        }
        Ok(spec)
    }
}

/// A `<freejoint>`, which inherits from no class.
pub fn read_free_joint(element: &Element) -> Result<JointSpec> {
    let mut attributes = element.attributes();
    let align = attributes.word("align", &["false", "true", "auto"])?;
    attributes.pass_over("name group");
    attributes.finish_leaf()?;
    if align == Some("true") {
        return Err(element.label.unsupported(r#"align="true""#));
    }
    Ok(JointSpec { label: element.label.clone(), ..JointSpec::free() })
}
