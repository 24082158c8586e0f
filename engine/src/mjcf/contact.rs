//! `<pair>` and `<exclude>`.

use super::Context;
use super::element::{Attributes, Element};
use super::geom::read_gap;
use super::unsupported::{Neutral, Refusals};
use crate::model::PairSpec;
use crate::model::error::Result;
use crate::model::spec::{Description, Exclusion};

/// A pair's attributes, as a class hands them down.
#[derive(Clone)]
pub struct PairSettings {
    spec: PairSpec,
    refusals: Refusals,
}

impl Default for PairSettings {
    fn default() -> Self {
        Self { spec: PairSpec::new("", ""), refusals: Refusals::default() }
    }
}

impl PairSettings {
    pub fn update(&mut self, mut attributes: Attributes) -> Result<()> {
        let spec = &mut self.spec;
        attributes.set("condim", &mut spec.dimensions)?;
        attributes.set("margin", &mut spec.margin)?;
        attributes.set_leading("friction", &mut spec.friction)?;
        attributes.set_leading("solref", &mut spec.compliance.response)?;
        attributes.set_leading("solimp", &mut spec.compliance.impedance)?;
        attributes.set_leading("solreffriction", &mut spec.friction_response)?;
        read_gap(&mut attributes, &mut self.refusals)?;
        self.refusals.read(&mut attributes, &[("adhesion", Neutral::ZERO)])?;
        attributes.finish_leaf()
    }
}

impl<'a> Context<'a> {
    pub(super) fn read_contacts(
        &self,
        section: &'a Element,
        model: &mut Description,
    ) -> Result<()> {
        section.attributes().finish()?;
        section.check_children("exclude pair", "")?;
        for element in section.children_tagged("pair") {
            let (class, mut attributes) = self.classes.open(element, self.classes.main())?;
            let (first, second) = (attributes.owned("geom1"), attributes.owned("geom2"));
            let mut settings = class.pair.clone();
            settings.update(attributes)?;
            settings.refusals.check()?;
            let geoms = [element.required("geom1", first)?, element.required("geom2", second)?];
            model.pairs.push(PairSpec { label: element.label.clone(), geoms, ..settings.spec });
        }
        for element in section.children_tagged("exclude") {
            let mut attributes = element.attributes();
            let (first, second) = (attributes.owned("body1"), attributes.owned("body2"));
            attributes.pass_over("name");
            attributes.finish_leaf()?;
            let bodies = [element.required("body1", first)?, element.required("body2", second)?];
            model.exclusions.push(Exclusion { label: element.label.clone(), bodies });
        }
        Ok(())
    }
}
