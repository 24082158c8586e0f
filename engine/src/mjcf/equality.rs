//! `<connect>`, `<weld>`, `<joint>` and `<tendon>` in `<equality>`.

use glam::{DQuat, DVec3};

use super::Context;
use super::element::{Attributes, Element};
use crate::model::EqualitySpec;
use crate::model::error::Result;
use crate::model::spec::{Description, Ends, EqualityKind};
use crate::pose::PrecisePose;

/// An equality's attributes, as a class hands them down.
#[derive(Clone)]
pub struct EqualitySettings(EqualitySpec);

impl Default for EqualitySettings {
    fn default() -> Self {
        Self(EqualitySpec::joint(""))
    }
}

impl EqualitySettings {
    pub fn update(&mut self, mut attributes: Attributes) -> Result<()> {
        attributes.set("active", &mut self.0.is_active)?;
        attributes.set_leading("solref", &mut self.0.compliance.response)?;
        attributes.set_leading("solimp", &mut self.0.compliance.impedance)?;
        attributes.finish_leaf()
    }

    fn read_spec(mut self, mut attributes: Attributes) -> Result<EqualitySpec> {
        let (element, spec) = (attributes.element, &mut self.0);
        let (mut is_anchored, names);
        (spec.kind, names, is_anchored) = match element.tag() {
            "joint" => (EqualityKind::Joints, ["joint1", "joint2"], true),
            "tendon" => (EqualityKind::Tendons, ["tendon1", "tendon2"], true),
            tag => {
                let has_sites = attributes.text("site1").or(attributes.text("site2")).is_some();
                let (ends, names) = match has_sites {
                    true => (Ends::Sites, ["site1", "site2"]),
                    false => (Ends::Bodies, ["body1", "body2"]),
                };
                let kind = if tag == "weld" { EqualityKind::Weld } else { EqualityKind::Connect };
                (kind(ends), names, has_sites || tag == "weld")
            }
        };
        match spec.kind {
            EqualityKind::Joints | EqualityKind::Tendons => {
                attributes.set_leading("polycoef", &mut spec.polynomial)?;
            }
            EqualityKind::Weld(_) => attributes.set("torquescale", &mut spec.torque_scale)?,
            EqualityKind::Connect(_) => {}
        }
        if names[0] == "body1" {
            is_anchored |= attributes.text("anchor").is_some();
            attributes.set("anchor", &mut spec.anchor)?;
        }
        if spec.kind == EqualityKind::Weld(Ends::Bodies)
            && let Some([x, y, z, w, i, j, k]) = attributes.get::<[f64; 7]>("relpose")?
            && [w, i, j, k] != [0.0; 4]
        {
            let (position, rotation) = (DVec3::new(x, y, z), DQuat::from_xyzw(i, j, k, w));
            spec.first_frame = Some(PrecisePose { position, rotation });
        }
        let [first, second] = names.map(|name| attributes.owned(name));
        self.update(attributes)?;

        element.required("anchor", is_anchored.then_some(()))?;
        element.required("site2", (names[0] != "site1" || second.is_some()).then_some(()))?;
        let first = element.required(names[0], first)?;
        Ok(EqualitySpec { label: element.label.clone(), first, second, ..self.0 })
    }
}

impl<'a> Context<'a> {
    pub(super) fn read_equalities(
        &self,
        section: &'a Element,
        model: &mut Description,
    ) -> Result<()> {
        section.attributes().finish()?;
        section.check_children("connect weld joint tendon", "flex flexvert flexstrain")?;
        for element in &section.children {
            let (class, attributes) = self.classes.open(element, self.classes.main())?;
            model.equalities.push(class.equality.clone().read_spec(attributes)?);
        }
        Ok(())
    }
}
