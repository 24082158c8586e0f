//! `<joint>` and `<freejoint>`.

use super::element::{Attributes, Element};
use super::restraints::RestraintSettings;
use super::settings::Conventions;
use crate::model::error::{Label, Result};
use crate::model::{JointKind, JointSpec};

const KINDS: [(&str, JointKind); 4] = [
    ("free", JointKind::Free),
    ("ball", JointKind::Ball),
    ("slide", JointKind::Slide),
    ("hinge", JointKind::Hinge),
];

/// A joint's attributes, as a class hands them down.
#[derive(Clone)]
pub struct JointSettings {
    /// Its angles are still in the file's unit, since only the final type says which are angles.
    spec: JointSpec,
    restraints: RestraintSettings,
}

impl Default for JointSettings {
    fn default() -> Self {
        Self { spec: JointSpec::new(JointKind::Hinge), restraints: RestraintSettings::default() }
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
        attributes.set("springdamper", &mut spec.spring_damper)?;
        attributes.set("actuatorgravcomp", &mut spec.actuates_compensation)?;
        self.restraints.update(&mut attributes)?;
        attributes.pass_over("group user");
        attributes.finish_leaf()
    }

    pub fn into_spec(
        self,
        label: &Label,
        conventions: &Conventions,
        warnings: &mut Vec<String>,
    ) -> Result<JointSpec> {
        let Self { spec, mut restraints } = self;
        // A range that a class hands to a joint that cannot have it is no fault of that joint's.
        if spec.kind == JointKind::Free {
            restraints.limit.switch.get_or_insert(false);
        }
        if spec.kind.dof_count() > 1 {
            restraints.actuator_force.switch = Some(false);
        }
        let restraints = restraints.resolve(label, conventions, warnings)?;
        let mut spec = JointSpec { label: label.clone(), restraints, ..spec };

        // MuJoCo converts neither a range that does not bind, nor the margin.
        let radians = |angle| conventions.angles.radians(angle);
        if restraints.is_limited && matches!(spec.kind, JointKind::Hinge | JointKind::Ball) {
            spec.restraints.range = restraints.range.map(radians);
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
