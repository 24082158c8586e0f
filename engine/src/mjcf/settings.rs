//! `<compiler>` and `<option>`. Both hold for the whole model wherever they stand, and of two
//! values for one attribute the later wins.

use std::ops::RangeInclusive;

use super::cosmetic;
use super::element::{Attributes, Element};
use super::orientation::Angles;
use super::unsupported::{Neutral, Refusals};
use crate::model::error::Result;
use crate::model::spec::{Description, MassRules};
use crate::model::{Feature, FrictionCone, FrictionMixing, Integrator, Options, SoftnessMixing};

/// The `<compiler>` settings that say how the rest of the file is to be read.
pub struct Conventions {
    pub angles: Angles,
    /// Whether a range alone makes a limit.
    pub infers_limits: bool,
    /// `inertiafromgeom`, with `None` for "auto".
    inertia_from_geoms: Option<bool>,
    inertia_groups: RangeInclusive<f64>,
    /// `meshdir`, `texturedir`, and `assetdir`, which stands in for either.
    directories: [Option<String>; 3],
    pub strips_paths: bool,
    /// Whether a primitive is fitted to a mesh's bounds, and not to its inertia.
    pub fits_bounds: bool,
}

impl Conventions {
    /// Reads every `<compiler>`.
    pub fn read(root: &Element, rules: &mut MassRules) -> Result<Self> {
        let mut conventions = Self {
            angles: Angles::default(),
            infers_limits: true,
            inertia_from_geoms: None,
            inertia_groups: 0.0..=5.0,
            directories: [None, None, None],
            strips_paths: false,
            fits_bounds: false,
        };
        let mut refusals = Refusals::default();
        for section in root.children_tagged("compiler") {
            let mut attributes = section.attributes();
            conventions.update(&mut attributes)?;
            update_mass_rules(rules, &mut attributes)?;
            refusals.read(&mut attributes, UNSUPPORTED_IN_COMPILER)?;
            attributes.pass_over(
                "usethread conflict passthrough saveinertial savecompiled savecanonical",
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
        for (directory, name) in
            self.directories.iter_mut().zip(["meshdir", "texturedir", "assetdir"])
        {
            *directory = attributes.owned(name).or(directory.take());
        }
        attributes.set("strippath", &mut self.strips_paths)?;
        attributes.set("fitaabb", &mut self.fits_bounds)
    }

    /// Where meshes and heightfields are, from the main file's directory.
    pub fn mesh_directory(&self) -> &str {
        let [meshes, _, assets] = &self.directories;
        meshes.as_ref().or(assets.as_ref()).map_or("", String::as_str)
    }

    /// Where textures are, from the main file's directory.
    pub fn texture_directory(&self) -> &str {
        self.directories[1..].iter().flatten().next().map_or("", String::as_str)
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

/// Reads every `<option>`.
pub fn read_options(root: &Element, description: &mut Description) -> Result<()> {
    let mut refusals = Refusals::default();
    for section in root.children_tagged("option") {
        let mut attributes = section.attributes();
        update_options(description, &mut attributes, &mut refusals)?;
        refusals.read(&mut attributes, &[("actuatorgroupdisable", Neutral::Absent)])?;
        if attributes.get::<i32>("noslip_iterations")?.is_some_and(|count| count > 0) {
            let cause = "noslip_iterations is not used, so friction creeps as it would without it";
            description.warnings.push(section.label.warning(cause));
        }
        // The `o_` overrides need a flag that is refused.
        attributes.pass_over(
            "solver jacobian iterations tolerance ls_iterations ls_tolerance noslip_tolerance
             ccd_iterations ccd_tolerance sdf_iterations sdf_initpoints sleep_tolerance
             o_margin o_solref o_solimp o_friction",
        );
        attributes.finish()?;
        section.check_children("flag", "")?;
        if let Some(flags) = section.only_child("flag")? {
            read_flags(flags, &mut description.options, &mut refusals)?;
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
    let Description { options, softness_mixing, warnings, .. } = description;
    attributes.set("timestep", &mut options.timestep)?;
    attributes.set("gravity", &mut options.gravity)?;
    attributes.set("density", &mut options.medium.density)?;
    attributes.set("viscosity", &mut options.medium.viscosity)?;
    attributes.set("wind", &mut options.medium.wind)?;
    attributes.set("magnetic", &mut options.magnetic_field)?;
    attributes.set("impratio", &mut options.impedance_ratio)?;
    let cones = [("pyramidal", FrictionCone::Pyramidal), ("elliptic", FrictionCone::Elliptic)];
    attributes.choose("cone", cones, &mut options.cone)?;

    let mut integrator = Some(options.integrator);
    let integrators = [
        ("Euler", Some(Integrator::Euler)),
        ("RK4", Some(Integrator::Rk4)),
        ("implicit", Some(Integrator::ImplicitFast)),
        ("implicitfast", Some(Integrator::ImplicitFast)),
        ("discrete", None),
    ];
    attributes.choose("integrator", integrators, &mut integrator)?;
    refusals.refuse_if(attributes, "integrator", integrator.is_none());
    options.integrator = integrator.unwrap_or_default();
    if attributes.text("integrator") == Some("implicit") {
        let cause = "implicitfast stands in for implicit, so Coriolis forces are explicit";
        warnings.push(attributes.element.label.warning(cause));
    }

    use FrictionMixing::{Geometric, Max, Min};
    use SoftnessMixing::{Average, Series};
    let friction_rules = [("max", Max), ("geometric", Geometric), ("min", Min)];
    attributes.choose("fricmix", friction_rules, &mut options.friction_mixing)?;
    attributes.choose("solmix", [("average", Average), ("series", Series)], softness_mixing)
}

const FLAGS: [(&str, Feature); 14] = [
    ("constraint", Feature::Constraints),
    ("contact", Feature::Contacts),
    ("equality", Feature::Equalities),
    ("frictionloss", Feature::FrictionLoss),
    ("limit", Feature::Limits),
    ("spring", Feature::Springs),
    ("damper", Feature::Dampers),
    ("gravity", Feature::Gravity),
    ("actuation", Feature::Actuation),
    ("clampctrl", Feature::ControlClamping),
    ("filterparent", Feature::ParentFilter),
    ("refsafe", Feature::SafeResponse),
    ("eulerdamp", Feature::ImplicitDamping),
    ("multiccd", Feature::MultipleContacts),
];

fn read_flags(element: &Element, options: &mut Options, refusals: &mut Refusals) -> Result<()> {
    const ALWAYS_OFF: &str = "override sleep diagexact ipc speculative";
    // These tune MuJoCo's solver or ask for diagnostics, and sensors cost nothing until they are read.
    const WITHOUT_EFFECT: &str = "warmstart midphase island nativeccd autoreset primalnoslip
                                  energy fwdinv invdiscrete sensor";

    let mut attributes = element.attributes();
    for (flag, feature) in FLAGS {
        if let Some(word) = attributes.word(flag, &["enable", "disable"])? {
            options.switch(feature, word == "enable");
        }
    }
    for flag in ALWAYS_OFF.split_whitespace() {
        refusals.read(&mut attributes, &[(flag, Neutral::Word("disable", &["enable"]))])?;
    }
    for flag in WITHOUT_EFFECT.split_whitespace() {
        attributes.word(flag, &["enable", "disable"])?;
    }
    attributes.finish_leaf()
}
