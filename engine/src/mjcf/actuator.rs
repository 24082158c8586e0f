//! `<motor>`, `<position>` and `<velocity>`.
//!
//! A class has one actuator default, whichever tag writes it, and every actuator inherits its gear
//! and ranges. Gains are choosier: a servo takes them from the nearest class whose default has the
//! servo's own tag, or is a `<general>` with a fixed gain.

use super::bounds::Bounds;
use super::element::{Attributes, Element};
use super::settings::Conventions;
use super::unsupported::{Neutral, Refusals};
use crate::model::ActuatorSpec;
use crate::model::error::Result;
use crate::model::spec::{Law, Target};

pub const SUPPORTED_TAGS: &str = "motor position velocity";
/// Those beside `<general>` and `<plugin>`, which can also write a default.
pub const UNSUPPORTED_SHORTCUTS: &str =
    "intvelocity orientation pid damper cylinder muscle adhesion dcmotor";

const UNSUPPORTED_MECHANICS: &[(&str, Neutral)] =
    &[("damping", Neutral::Zeros(3)), ("armature", Neutral::ZERO), ("delay", Neutral::ZERO)];

const UNSUPPORTED_IN_POSITION: &[(&str, Neutral)] =
    &[("dampratio", Neutral::ZERO), ("timeconst", Neutral::ZERO), ("inheritrange", Neutral::ZERO)];

const UNSUPPORTED_TRANSMISSIONS: &[(&str, Neutral)] = &[
    ("jointinparent", Neutral::Absent),
    ("site", Neutral::Absent),
    ("refsite", Neutral::Absent),
    ("cranksite", Neutral::Absent),
    ("slidersite", Neutral::Absent),
];

/// An actuator's attributes, as a class hands them down.
#[derive(Clone)]
pub struct ActuatorSettings {
    gear: [f64; 6],
    control: Bounds,
    force: Bounds,
    refusals: Refusals,
    /// What the last element read left behind.
    latest: Gains,
    /// What each servo starts from if it cannot use `latest`.
    ancestral_position: Gains,
    ancestral_velocity: Gains,
}

/// The numbers of a force law, and who may inherit them.
#[derive(Clone)]
struct Gains {
    /// The tag that wrote them.
    writer: Writer,
    is_fixed: bool,
    /// A position servo's `kp`, or a velocity servo's `kv`.
    gain: f64,
    damping: f64,
    /// What a position servo that inherits them would be refused for.
    refusals: Refusals,
}

#[derive(Clone, Copy, PartialEq)]
enum Writer {
    Motor,
    Position,
    Velocity,
    General,
}

impl Gains {
    fn unit(writer: Writer) -> Self {
        Self { writer, is_fixed: true, gain: 1.0, damping: 0.0, refusals: Refusals::default() }
    }

    fn update_position(&mut self, attributes: &mut Attributes) -> Result<()> {
        attributes.set("kp", &mut self.gain)?;
        // A damping ratio and `kv` are two ways to give one number, so each undoes the other.
        if attributes.get::<f64>("dampratio")?.is_some() {
            let is_alone = attributes.text("kv").is_none();
            attributes.element.label.require(is_alone, "kv and dampratio cannot both be given")?;
            self.damping = 0.0;
        }
        if let Some(damping) = attributes.get("kv")? {
            self.damping = damping;
            self.refusals.withdraw("dampratio");
        }
        self.refusals.read(attributes, UNSUPPORTED_IN_POSITION)
    }

    fn update_velocity(&mut self, attributes: &mut Attributes) -> Result<()> {
        attributes.set("kv", &mut self.gain)?;
        (self.damping, self.refusals) = (self.gain, Refusals::default());
        Ok(())
    }

    /// Reads the part of a `<general>` default that a servo can inherit.
    fn update_general(&mut self, attributes: &mut Attributes) -> Result<()> {
        let label = &attributes.element.label;
        if let Some(kind) = attributes.text("gaintype") {
            self.is_fixed = kind == "fixed";
        }
        let (mut gains, mut biases) = ([self.gain; 10], [f64::NAN; 10]);
        attributes.set_leading("gainprm", &mut gains)?;
        attributes.set_leading("biasprm", &mut biases)?;
        self.gain = gains[0];
        if biases[2] > 0.0 {
            self.refusals.refuse("dampratio", label.unsupported("a damping ratio in biasprm"));
        } else if !biases[2].is_nan() {
            self.damping = biases[2].abs();
            self.refusals.withdraw("dampratio");
        }
        match attributes.text("dyntype") {
            Some("filterexact") => {
                self.refusals.refuse("timeconst", label.unsupported(r#"dyntype="filterexact""#));
            }
            Some(_) => self.refusals.withdraw("timeconst"),
            None => {}
        }
        // A shortcut overwrites these.
        attributes.pass_over(
            "biastype dynprm actdim actearly actlimited actrange input ffrange velrange",
        );
        self.refusals.read(attributes, &[("inheritrange", Neutral::ZERO)])
    }
}

impl Default for ActuatorSettings {
    fn default() -> Self {
        Self {
            gear: ActuatorSpec::UNIT_GEAR,
            control: Bounds::new("ctrlrange", "ctrllimited"),
            force: Bounds::new("forcerange", "forcelimited"),
            refusals: Refusals::default(),
            latest: Gains::unit(Writer::General),
            ancestral_position: Gains::unit(Writer::Position),
            ancestral_velocity: Gains::unit(Writer::Velocity),
        }
    }
}

impl ActuatorSettings {
    /// What a child class starts from.
    pub fn for_child(&self) -> Self {
        Self {
            ancestral_position: self.inherited_by(Writer::Position),
            ancestral_velocity: self.inherited_by(Writer::Velocity),
            ..self.clone()
        }
    }

    fn inherited_by(&self, writer: Writer) -> Gains {
        let latest = &self.latest;
        let is_usable = latest.is_fixed && [writer, Writer::General].contains(&latest.writer);
        let source = match writer {
            Writer::Motor => return Gains::unit(writer),
            Writer::Position if !is_usable => &self.ancestral_position,
            Writer::Velocity if !is_usable => &self.ancestral_velocity,
            _ => latest,
        };
        Gains { writer, ..source.clone() }
    }

    /// Reads an actuator, or a default written with any actuator's tag.
    pub fn update(&mut self, mut attributes: Attributes) -> Result<()> {
        let element = attributes.element;
        let writer = match element.tag() {
            "motor" => Writer::Motor,
            "position" => Writer::Position,
            "velocity" => Writer::Velocity,
            "general" => Writer::General,
            tag => {
                let feature = format_args!("an actuator that inherits from a <{tag}> default");
                self.refusals.refuse("default", element.label.unsupported(feature));
                return Ok(());
            }
        };
        self.latest = self.inherited_by(writer);
        match writer {
            Writer::Motor => {}
            Writer::Position => self.latest.update_position(&mut attributes)?,
            Writer::Velocity => self.latest.update_velocity(&mut attributes)?,
            Writer::General => self.latest.update_general(&mut attributes)?,
        }
        attributes.set_leading("gear", &mut self.gear)?;
        self.control.update(&mut attributes)?;
        self.force.update(&mut attributes)?;
        self.refusals.read(&mut attributes, UNSUPPORTED_MECHANICS)?;
        // All but the first two act only through a delay, a crank or a muscle.
        attributes.pass_over("group user nsample interp cranklength lengthrange");
        attributes.finish_leaf()
    }

    /// Reads an actuator that inherits these settings.
    pub fn read_spec(
        mut self,
        mut attributes: Attributes,
        conventions: &Conventions,
        warnings: &mut Vec<String>,
    ) -> Result<ActuatorSpec> {
        let Element { label, .. } = attributes.element;
        let targets = (attributes.text("joint"), attributes.text("tendon"));
        self.refusals.read(&mut attributes, UNSUPPORTED_TRANSMISSIONS)?;
        self.update(attributes)?;
        self.refusals.check()?;
        self.latest.refusals.check()?;

        let (target_kind, target) = match targets {
            (Some(joint), None) => (Target::Joint, joint),
            (None, Some(tendon)) => (Target::Tendon, tendon),
            _ => return Err(label.invalid("either a joint or a tendon is needed")),
        };
        let Gains { writer, gain, damping, .. } = self.latest;
        Ok(ActuatorSpec {
            label: label.clone(),
            target: target.to_owned(),
            target_kind,
            law: match writer {
                Writer::Position => Law::Position { stiffness: gain, damping },
                Writer::Velocity => Law::Velocity { damping },
                Writer::Motor | Writer::General => Law::Motor,
            },
            gear: self.gear,
            control_range: self.control.binding(label, conventions, warnings)?,
            force_range: self.force.binding(label, conventions, warnings)?,
        })
    }
}
