//! `<fixed>` tendons, which have a length and exert no force of their own.

use super::bounds::Bounds;
use super::element::{Attributes, Element};
use super::settings::Conventions;
use super::unsupported::{Neutral, Refusals};
use crate::model::TendonSpec;
use crate::model::error::Result;
use crate::model::spec::Term;

const UNSUPPORTED: &[(&str, Neutral)] = &[
    ("stiffness", Neutral::Zeros(3)),
    ("damping", Neutral::Zeros(3)),
    ("frictionloss", Neutral::ZERO),
    ("armature", Neutral::ZERO),
    ("springyield", Neutral::ZERO),
];

/// A tendon's attributes, as a class hands them down.
#[derive(Clone)]
pub struct TendonSettings {
    limit: Bounds,
    actuator_force: Bounds,
    refusals: Refusals,
}

impl Default for TendonSettings {
    fn default() -> Self {
        Self {
            limit: Bounds::new("range", "limited"),
            actuator_force: Bounds::new("actuatorfrcrange", "actuatorfrclimited"),
            refusals: Refusals::default(),
        }
    }
}

impl TendonSettings {
    pub fn update(&mut self, mut attributes: Attributes) -> Result<()> {
        self.limit.update(&mut attributes)?;
        self.actuator_force.update(&mut attributes)?;
        self.refusals.read(&mut attributes, UNSUPPORTED)?;
        attributes.pass_over("group user material rgba width");
        // These act only through a spring, a limit or friction.
        attributes.pass_over(
            "springlength margin solreflimit solimplimit solreffriction solimpfriction tensionref",
        );
        attributes.finish()
    }

    pub fn into_spec(
        self,
        element: &Element,
        conventions: &Conventions,
        warnings: &mut Vec<String>,
    ) -> Result<TendonSpec> {
        let label = &element.label;
        self.refusals.check()?;
        if self.limit.binding(label, conventions, warnings)?.is_some() {
            return Err(label.unsupported("a tendon that is limited to a range"));
        }
        if self.actuator_force.binding(label, conventions, warnings)?.is_some() {
            return Err(label.unsupported("a tendon's actuatorfrcrange"));
        }
        element.check_children("joint", "")?;
        let terms = element.children.iter().map(read_term).collect::<Result<_>>()?;
        Ok(TendonSpec { label: label.clone(), terms })
    }
}

fn read_term(element: &Element) -> Result<Term> {
    let mut attributes = element.attributes();
    let joint = attributes.text("joint");
    let coefficient = attributes.get("coef")?;
    attributes.finish_leaf()?;
    Ok(Term {
        label: element.label.clone(),
        joint: element.required("joint", joint)?.to_owned(),
        coefficient: element.required("coef", coefficient)?,
    })
}
