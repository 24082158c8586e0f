//! `<compiler>` and `<option>`. Both hold for the whole model wherever they stand, and of two
//! values for one attribute the later wins.

use std::ops::RangeInclusive;

use super::cosmetic;
use super::element::{Attributes, Element};
use super::orientation::Angles;
use super::unsupported::{Neutral, Refusals};
use crate::model::error::Result;
use crate::model::spec::{Description, MassRules};
use crate::model::{FrictionMixing, Integrator, SoftnessMixing};

/// The `<compiler>` settings that say how the rest of the file is to be read.
pub struct Conventions {
    pub angles: Angles,
    /// Whether a range alone makes a limit.
    pub infers_limits: bool,
    /// `inertiafromgeom`, with `None` for "auto".
    inertia_from_geoms: Option<bool>,
    inertia_groups: RangeInclusive<f64>,
}

impl Conventions {
    /// Reads every `<compiler>`.
    pub fn read(root: &Element, rules: &mut MassRules) -> Result<Self> {
        let mut conventions = Self {
            angles: Angles::default(),
            infers_limits: true,
            inertia_from_geoms: None,
            inertia_groups: 0.0..=5.0,
        };
        let mut refusals = Refusals::default();
        for section in root.children_tagged("compiler") {
            let mut attributes = section.attributes();
            conventions.update(&mut attributes)?;
            update_mass_rules(rules, &mut attributes)?;
            refusals.read(&mut attributes, UNSUPPORTED_IN_COMPILER)?;
            attributes.pass_over(
                "assetdir meshdir texturedir strippath fitaabb usethread conflict passthrough
                 saveinertial savecompiled savecanonical",
            );
            attributes.finish()?;
            section.check_children("lengthrange", "")?;
            section.children.iter().try_for_each(cosmetic::check)?;
        }
        refusals.check()?;
        rules.geoms_win = conventions.inertia_from_geoms == Some(true);
        Ok(conventions)
    }

    fn update(&mut self, attributes: &mut Attributes) -> Result<()> {
        self.angles.update(attributes)?;
        attributes.set("autolimits", &mut self.infers_limits)?;
        attributes.choose("inertiafromgeom", TRUE_FALSE_OR_AUTO, &mut self.inertia_from_geoms)?;
        if let Some([first, last]) = attributes.get::<[f64; 2]>("inertiagrouprange")? {
            self.inertia_groups = first..=last;
        }
        Ok(())
    }

    /// Whether the geoms of this group give their bodies mass.
    pub fn weighs_group(&self, group: i32) -> bool {
        self.inertia_from_geoms != Some(false) && self.inertia_groups.contains(&group.into())
    }
}

pub const TRUE_FALSE_OR_AUTO: [(&str, Option<bool>); 3] =
    [("true", Some(true)), ("false", Some(false)), ("auto", None)];

const UNSUPPORTED_IN_COMPILER: &[(&str, Neutral)] = &[
    ("coordinate", Neutral::Word("local", &["global"])),
    ("fusestatic", Neutral::FALSE),
    ("alignfree", Neutral::FALSE),
    ("discardvisual", Neutral::FALSE),
];

fn update_mass_rules(rules: &mut MassRules, attributes: &mut Attributes) -> Result<()> {
    attributes.set("boundmass", &mut rules.least_mass)?;
    attributes.set("boundinertia", &mut rules.least_moment)?;
    attributes.set("balanceinertia", &mut rules.balance_moments)?;
    attributes.set("settotalmass", &mut rules.total_mass)?;
    rules.total_mass = rules.total_mass.filter(|&total| total > 0.0);
    Ok(())
}

const UNSUPPORTED_IN_OPTION: &[(&str, Neutral)] = &[
    ("cone", Neutral::Word("pyramidal", &["elliptic"])),
    ("impratio", Neutral::One),
    ("noslip_iterations", Neutral::ZERO),
    ("actuatorgroupdisable", Neutral::Absent),
];

/// Reads every `<option>`.
pub fn read_options(root: &Element, description: &mut Description) -> Result<()> {
    let mut refusals = Refusals::default();
    for section in root.children_tagged("option") {
        let mut attributes = section.attributes();
        update_options(description, &mut attributes, &mut refusals)?;
        refusals.read(&mut attributes, UNSUPPORTED_IN_OPTION)?;
        // The `o_` overrides need a flag that is refused, and the magnetic field needs a sensor.
        attributes.pass_over(
            "solver jacobian iterations tolerance ls_iterations ls_tolerance noslip_tolerance
             ccd_iterations ccd_tolerance sdf_iterations sdf_initpoints sleep_tolerance
             o_margin o_solref o_solimp o_friction magnetic",
        );
        attributes.finish()?;
        section.check_children("flag", "")?;
        if let Some(flags) = section.only_child("flag")? {
            read_flags(flags, &mut refusals)?;
        }
        description.options_label = section.label.clone();
    }
    refusals.check()
}

fn update_options(
    description: &mut Description,
    attributes: &mut Attributes,
    refusals: &mut Refusals,
) -> Result<()> {
    let Description { options, mixing, .. } = description;
    attributes.set("timestep", &mut options.timestep)?;
    attributes.set("gravity", &mut options.gravity)?;
    attributes.set("density", &mut options.medium.density)?;
    attributes.set("viscosity", &mut options.medium.viscosity)?;
    attributes.set("wind", &mut options.medium.wind)?;

    let mut integrator = Some(options.integrator);
    let integrators = [
        ("Euler", Some(Integrator::Euler)),
        ("RK4", Some(Integrator::Rk4)),
        ("implicit", None),
        ("implicitfast", None),
        ("discrete", None),
    ];
    attributes.choose("integrator", integrators, &mut integrator)?;
    refusals.refuse_if(attributes, "integrator", integrator.is_none());
    options.integrator = integrator.unwrap_or_default();

    use FrictionMixing::{Geometric, Max, Min};
    use SoftnessMixing::{Average, Series};
    let friction_rules = [("max", Max), ("geometric", Geometric), ("min", Min)];
    attributes.choose("fricmix", friction_rules, &mut mixing.friction)?;
    attributes.choose("solmix", [("average", Average), ("series", Series)], &mut mixing.softness)
}

fn read_flags(element: &Element, refusals: &mut Refusals) -> Result<()> {
    const ALWAYS_ON: &str = "constraint limit contact spring damper gravity clampctrl filterparent
                             actuation refsafe eulerdamp multiccd";
    const ALWAYS_OFF: &str = "override sleep diagexact ipc speculative";
    // These tune MuJoCo's solver, ask for diagnostics, or switch features that are refused anyway.
    const WITHOUT_EFFECT: &str = "warmstart midphase island nativeccd autoreset primalnoslip
                                  energy fwdinv invdiscrete equality frictionloss sensor";

    let mut attributes = element.attributes();
    for flag in ALWAYS_ON.split_whitespace() {
        refusals.read(&mut attributes, &[(flag, Neutral::Word("enable", &["disable"]))])?;
    }
    for flag in ALWAYS_OFF.split_whitespace() {
        refusals.read(&mut attributes, &[(flag, Neutral::Word("disable", &["enable"]))])?;
    }
    for flag in WITHOUT_EFFECT.split_whitespace() {
        attributes.word(flag, &["enable", "disable"])?;
    }
    attributes.finish_leaf()
}
