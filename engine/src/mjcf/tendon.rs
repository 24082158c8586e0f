//! `<fixed>` and `<spatial>` tendons.

use super::Context;
use super::cosmetic::{Looks, Warnings};
use super::element::{Attributes, Element};
use super::restraints::RestraintSettings;
use super::unsupported::{Neutral, Refusals};
use crate::model::TendonSpec;
use crate::model::error::Result;
use crate::model::spec::{Description, Stop};

/// A tendon's attributes, as a class hands them down.
#[derive(Clone, Default)]
pub struct TendonSettings<'a> {
    restraints: RestraintSettings,
    slack: Option<[f64; 2]>,
    looks: Looks<'a>,
    width: Option<f64>,
    group: i32,
}

impl<'a> TendonSettings<'a> {
    pub fn update(
        &mut self,
        mut attributes: Attributes<'a>,
        warnings: &mut Vec<String>,
    ) -> Result<()> {
        self.restraints.update(&mut attributes)?;
        self.restraints.refusals.read(&mut attributes, &[("armature", Neutral::ZERO)])?;
        let mut lengths = [f64::NAN; 2];
        attributes.set_leading("springlength", &mut lengths)?;
        if !lengths[0].is_nan() {
            let lengths = if lengths[1].is_nan() { [lengths[0]; 2] } else { lengths };
            self.slack = (lengths != [-1.0; 2]).then_some(lengths);
        }
        warnings.excuse_all([
            self.looks.update(&mut attributes),
            attributes.set("width", &mut self.width),
            attributes.set("group", &mut self.group),
        ]);
        // The last acts only through capstan friction.
        attributes.pass_over("user tensionref");
        attributes.finish()
    }
}

impl<'a> Context<'a> {
    pub(super) fn read_tendons(&self, section: &'a Element, model: &mut Description) -> Result<()> {
        section.attributes().finish()?;
        section.check_children("fixed spatial", "")?;
        for element in &section.children {
            let (class, attributes) = self.classes.open(element, self.classes.main())?;
            let (label, mut settings) = (&element.label, class.tendon.clone());
            settings.update(attributes, &mut model.warnings)?;
            let is_spatial = element.tag() == "spatial";
            element.check_children(if is_spatial { "site geom pulley" } else { "joint" }, "")?;
            let stops =
                element.children.iter().map(|child| Ok((child.label.clone(), read_stop(child)?)));
            let (material, _) =
                self.assets.palette.borrow_mut().dress(&settings.looks, label, &mut model.warnings);
            let usual = TendonSpec::fixed("");
            model.tendons.push(TendonSpec {
                label: label.clone(),
                is_spatial,
                stops: stops.collect::<Result<_>>()?,
                slack: settings.slack,
                restraints: settings.restraints.resolve(
                    label,
                    &self.conventions,
                    &mut model.warnings,
                )?,
                width: settings.width.map_or(usual.width, |width| width.max(0.0)),
                group: settings.group,
                material,
            });
        }
        Ok(())
    }
}

fn read_stop(element: &Element) -> Result<Stop> {
    let (mut attributes, mut refusals) = (element.attributes(), Refusals::default());
    let stop = match element.tag() {
        "joint" => {
            let (name, coefficient) = (attributes.owned("joint"), attributes.get("coef")?);
            let parts = (element.required("joint", name), element.required("coef", coefficient));
            parts.0.and_then(|name| Ok(Stop::Joint { name, coefficient: parts.1? }))
        }
        "pulley" => element.required("divisor", attributes.get("divisor")?).map(Stop::Pulley),
        "site" => {
            refusals.read(&mut attributes, &[("capstan", Neutral::ZERO)])?;
            element.required("site", attributes.owned("site")).map(Stop::Site)
        }
        _ => {
            refusals
                .read(&mut attributes, &[("capstan", Neutral::ZERO), ("turns", Neutral::Absent)])?;
            let side = attributes.owned("sidesite");
            element.required("geom", attributes.owned("geom")).map(|geom| Stop::Wrap { geom, side })
        }
    };
    attributes.finish_leaf()?;
    refusals.check().and(stop)
}
