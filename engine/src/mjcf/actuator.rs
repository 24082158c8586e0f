//! `<general>`, and the shortcuts that stand for it.
//!
//! A class has one actuator default, whichever tag writes it, and every actuator inherits its gear
//! and ranges. Laws are choosier: a shortcut takes its gains from the nearest class whose default
//! has the shortcut's own tag, or is a `<general>` with the same kind of gain.

use super::Context;
use super::bounds::Bounds;
use super::element::{Attributes, Element};
use super::settings::Conventions;
use super::unsupported::{Neutral, Refusals};
use crate::model::error::Result;
use crate::model::spec::{Description, Target};
use crate::model::{ActivationDynamics, ActuatorSpec};

const SHORTCUTS: [&str; 5] = ["motor", "position", "velocity", "intvelocity", "damper"];

pub const SUPPORTED_TAGS: &str = "general motor position velocity intvelocity damper";
/// Those beside `<plugin>`, which can also write a default.
pub const UNSUPPORTED_SHORTCUTS: &str = "orientation pid cylinder muscle adhesion dcmotor";

const UNSUPPORTED_MECHANICS: &[(&str, Neutral)] =
    &[("damping", Neutral::Zeros(3)), ("armature", Neutral::ZERO), ("delay", Neutral::ZERO)];

const UNSUPPORTED_TRANSMISSIONS: &[(&str, Neutral)] = &[
    ("jointinparent", Neutral::Absent),
    ("refsite", Neutral::Absent),
    ("cranksite", Neutral::Absent),
    ("slidersite", Neutral::Absent),
    ("body", Neutral::Absent),
];

/// An actuator's attributes, as a class hands them down.
#[derive(Clone)]
pub struct ActuatorSettings {
    spec: ActuatorSpec,
    control: Bounds,
    force: Bounds,
    activation: Bounds,
    refusals: Refusals,
    /// What the last element read left behind.
    latest: Law,
    /// What each of [`SHORTCUTS`] starts from if it cannot use `latest`.
    ancestral: [Law; SHORTCUTS.len()],
}

/// The attributes of a `<general>` that make a force of a control.
#[derive(Clone, Copy)]
struct Law {
    /// The tag that wrote it.
    writer: &'static str,
    gain_type: &'static str,
    bias_type: &'static str,
    dynamics_type: &'static str,
    gain: [f64; 3],
    bias: [f64; 3],
    time_constant: f64,
    inherited_range: f64,
    is_early: bool,
}

impl Law {
    fn new(writer: &'static str) -> Self {
        Self {
            writer,
            gain_type: if writer == "damper" { "affine" } else { "fixed" },
            bias_type: "none",
            dynamics_type: "none",
            gain: if writer == "damper" { [0.0; 3] } else { [1.0, 0.0, 0.0] },
            bias: [0.0; 3],
            time_constant: 1.0,
            inherited_range: 0.0,
            is_early: false,
        }
    }

    /// What a shortcut makes of its attributes, where this law has its defaults.
    fn shortcut(self, tag: &'static str, attributes: &mut Attributes) -> Result<Self> {
        let (label, new) = (&attributes.element.label, Self::new(tag));
        let mut not_negative = |name: &'static str| match attributes.get::<f64>(name)? {
            Some(..0.0) => Err(label.invalid(format_args!("{name} must not be negative"))),
            value => Ok(value),
        };
        if tag == "damper" {
            return Ok(Self {
                gain: [0.0, 0.0, not_negative("kv")?.map_or(self.gain[2], |kv| -kv)],
                ..new
            });
        } else if tag == "velocity" {
            let kv = attributes.get("kv")?.unwrap_or(self.gain[0]);
            return Ok(Self {
                gain: [kv, 0.0, 0.0],
                bias_type: "affine",
                bias: [0.0, 0.0, -kv],
                ..new
            });
        } else if tag == "motor" {
            return Ok(new);
        }

        // A damping ratio and `kv` are two ways to give one number, told apart by its sign.
        let (kv, ratio) = (not_negative("kv")?, not_negative("dampratio")?);
        label.require(kv.is_none() || ratio.is_none(), "kv and dampratio cannot both be given")?;
        let mut servo = Self { bias_type: "affine", dynamics_type: "integrator", ..new };
        if tag == "position" {
            let inherited =
                if self.dynamics_type == "filterexact" { self.time_constant } else { 0.0 };
            servo.time_constant = not_negative("timeconst")?.unwrap_or(inherited);
            servo.dynamics_type = if servo.time_constant > 0.0 { "filterexact" } else { "none" };
        }
        let kp = attributes.get("kp")?.unwrap_or(self.gain[0]);
        let damping = kv.map(|kv| -kv).or(ratio).unwrap_or(self.bias[2]);
        servo.inherited_range = attributes.get("inheritrange")?.unwrap_or(self.inherited_range);
        Ok(Self { gain: [kp, 0.0, 0.0], bias: [0.0, -kp, damping], ..servo })
    }

    fn general(mut self, attributes: &mut Attributes) -> Result<Self> {
        let others = ["muscle", "dcmotor", "pid", "so3", "user"];
        for (name, kind, own) in [
            ("gaintype", &mut self.gain_type, &["fixed", "affine"][..]),
            ("biastype", &mut self.bias_type, &["none", "affine"]),
            ("dyntype", &mut self.dynamics_type, &["none", "integrator", "filter", "filterexact"]),
        ] {
            *kind = attributes.word(name, &[own, &others].concat())?.unwrap_or(kind);
        }
        let times = std::slice::from_mut(&mut self.time_constant);
        for (name, used) in
            [("gainprm", &mut self.gain[..]), ("biasprm", &mut self.bias), ("dynprm", times)]
        {
            let mut all = [0.0; 10];
            all[..used.len()].copy_from_slice(used);
            attributes.set_leading(name, &mut all)?;
            used.copy_from_slice(&all[..used.len()]);
        }
        attributes.set("inheritrange", &mut self.inherited_range)?;
        attributes.set("actearly", &mut self.is_early)?;
        // These matter only to laws that are refused.
        attributes.pass_over("actdim input ffrange velrange");
        Ok(Self { writer: "general", ..self })
    }
}

impl Default for ActuatorSettings {
    fn default() -> Self {
        Self {
            spec: ActuatorSpec::motor(""),
            control: Bounds::new("ctrlrange", "ctrllimited"),
            force: Bounds::new("forcerange", "forcelimited"),
            activation: Bounds::new("actrange", "actlimited"),
            refusals: Refusals::default(),
            latest: Law::new("general"),
            ancestral: SHORTCUTS.map(Law::new),
        }
    }
}

impl ActuatorSettings {
    /// What a child class starts from.
    pub fn for_child(&self) -> Self {
        Self {
            ancestral: std::array::from_fn(|shortcut| self.inherited_by(shortcut)),
            ..self.clone()
        }
    }

    fn inherited_by(&self, shortcut: usize) -> Law {
        let (Law { writer, gain_type, .. }, tag) = (self.latest, SHORTCUTS[shortcut]);
        let is_usable = [tag, "general"].contains(&writer) && gain_type == Law::new(tag).gain_type;
        if is_usable { self.latest } else { self.ancestral[shortcut] }
    }

    /// Reads an actuator, or a default written with any actuator's tag.
    pub fn update(&mut self, mut attributes: Attributes) -> Result<()> {
        let (tag, label) = (attributes.element.tag(), &attributes.element.label);
        self.latest = match SHORTCUTS.iter().position(|&shortcut| shortcut == tag) {
            Some(at) => self.inherited_by(at).shortcut(SHORTCUTS[at], &mut attributes)?,
            None if tag == "general" => self.latest.general(&mut attributes)?,
            None => {
                let feature = format_args!("an actuator that inherits from a <{tag}> default");
                self.refusals.refuse("default", label.unsupported(feature));
                return Ok(());
            }
        };
        attributes.set_leading("gear", &mut self.spec.gear)?;
        self.control.update(&mut attributes)?;
        self.force.update(&mut attributes)?;
        if matches!(tag, "general" | "intvelocity") {
            self.activation.update(&mut attributes)?;
        }
        self.refusals.read(&mut attributes, UNSUPPORTED_MECHANICS)?;
        // All but the first two act only through a delay, a crank or a muscle.
        attributes.pass_over("group user nsample interp cranklength lengthrange");
        attributes.finish_leaf()
    }

    /// Reads an actuator that inherits these settings.
    fn read_spec(
        mut self,
        mut attributes: Attributes,
        conventions: &Conventions,
        warnings: &mut Vec<String>,
    ) -> Result<ActuatorSpec> {
        let Element { label, .. } = attributes.element;
        let targets =
            [("joint", Target::Joint), ("tendon", Target::Tendon), ("site", Target::Site)];
        let targets = targets.map(|(name, kind)| Some((kind, attributes.owned(name)?)));
        self.refusals.read(&mut attributes, UNSUPPORTED_TRANSMISSIONS)?;
        self.update(attributes)?;
        self.refusals.check()?;
        let Ok([(target_kind, target)]) =
            <[_; 1]>::try_from(Vec::from_iter(targets.into_iter().flatten()))
        else {
            return Err(label.invalid("either a joint, a tendon or a site is needed"));
        };

        let Law { gain, bias, time_constant, inherited_range, is_early, .. } = self.latest;
        let refuse = |name: &str, word: &str| label.unsupported(format_args!("{name}={word:?}"));
        let dynamics = match self.latest.dynamics_type {
            "none" => None,
            "integrator" => Some(ActivationDynamics::Integrator),
            "filter" => Some(ActivationDynamics::Filter(time_constant as f32)),
            "filterexact" => Some(ActivationDynamics::ExactFilter(time_constant as f32)),
            other => return Err(refuse("dyntype", other)),
        };
        let control_range = self.control.binding(label, conventions, warnings)?;
        let only_damps = control_range.is_some_and(|[least, _]| least >= 0.0);
        let cause = "a damper needs a control range that is not negative";
        label.require(only_damps || self.latest.writer != "damper", cause)?;
        Ok(ActuatorSpec {
            label: label.clone(),
            target,
            target_kind,
            gain: match self.latest.gain_type {
                "fixed" => [gain[0], 0.0, 0.0],
                "affine" => gain,
                other => return Err(refuse("gaintype", other)),
            },
            bias: match self.latest.bias_type {
                "none" => [0.0; 3],
                "affine" => bias,
                other => return Err(refuse("biastype", other)),
            },
            dynamics,
            activation_range: self.activation.binding(label, conventions, warnings)?,
            is_early,
            inherited_range,
            control_range,
            force_range: self.force.binding(label, conventions, warnings)?,
            ..self.spec
        })
    }
}

impl<'a> Context<'a> {
    pub(super) fn read_actuators(
        &self,
        section: &'a Element,
        model: &mut Description,
    ) -> Result<()> {
        section.attributes().finish()?;
        section.check_children(SUPPORTED_TAGS, &format!("plugin {UNSUPPORTED_SHORTCUTS}"))?;
        for element in &section.children {
            let (class, attributes) = self.classes.open(element, self.classes.main())?;
            let settings = class.actuator.clone();
            model.actuators.push(settings.read_spec(
                attributes,
                &self.conventions,
                &mut model.warnings,
            )?);
        }
        Ok(())
    }
}
