//! Descriptions of elements, as the builder and the loaders hand them to the compiler.
//!
//! They hold `f64`, so that a model's constants are rounded once, at the end.

mod actuator;
mod body;
mod equality;
mod geom;
mod joint;
mod keyframe;
mod mesh;
mod sensor;
mod surface;
mod tendon;

use glam::{DQuat, DVec3, Quat, Vec3};

pub use actuator::ActuatorSpec;
pub use body::{BodySpec, SiteSpec};
pub use equality::EqualitySpec;
pub use geom::GeomSpec;
pub use joint::JointSpec;
pub use keyframe::KeyframeSpec;
pub use sensor::SensorSpec;
pub use surface::{PairSpec, SoftnessMixing};
pub use tendon::TendonSpec;

pub(crate) use actuator::Target;
pub(crate) use body::{Inertia, InertialSpec, Parent};
pub(crate) use equality::{Ends, EqualityKind};
pub(crate) use geom::Form;
pub(crate) use joint::Restraints;
pub(crate) use mesh::{MeshAsset, MeshGeometry, MeshInertia, Uvs};
pub(crate) use surface::{Compliance, Surface};
pub(crate) use tendon::Stop;

use super::Options;
use super::error::Label;

/// Everything that a model is compiled from.
#[derive(Clone, Debug)]
pub(crate) struct Description {
    pub name: String,
    /// Takes the blame for faults of the whole model.
    pub label: Label,
    pub options: Options,
    pub options_label: Label,
    pub softness_mixing: SoftnessMixing,
    pub mass_rules: MassRules,
    /// The world is first, and a parent stands before its children.
    pub bodies: Vec<BodySpec>,
    pub tendons: Vec<TendonSpec>,
    pub actuators: Vec<ActuatorSpec>,
    pub equalities: Vec<EqualitySpec>,
    pub sensors: Vec<SensorSpec>,
    pub keyframes: Vec<KeyframeSpec>,
    pub pairs: Vec<PairSpec>,
    pub exclusions: Vec<Exclusion>,
    /// A loader's warnings, to which the compiler adds its own.
    pub warnings: Vec<String>,
}

impl Description {
    pub fn new(name: String) -> Self {
        Self {
            name,
            label: Label::default(),
            options: Options::default(),
            options_label: Label::default(),
            softness_mixing: SoftnessMixing::default(),
            mass_rules: MassRules::default(),
            bodies: vec![BodySpec::new("world")],
            tendons: Vec::new(),
            actuators: Vec::new(),
            equalities: Vec::new(),
            sensors: Vec::new(),
            keyframes: Vec::new(),
            pairs: Vec::new(),
            exclusions: Vec::new(),
            warnings: Vec::new(),
        }
    }
}

/// How the bodies' mass properties are chosen and repaired.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct MassRules {
    /// Whether geoms that have mass override a body's explicit inertia.
    pub geoms_win: bool,
    pub least_mass: f64,
    pub least_moment: f64,
    /// Whether moments that no solid could have are averaged, instead of refused.
    pub balance_moments: bool,
    pub total_mass: Option<f64>,
}

/// Two bodies whose geoms never touch.
#[derive(Clone, Debug)]
pub(crate) struct Exclusion {
    pub label: Label,
    pub bodies: [String; 2],
}

/// Takes an `f32` to the `f64` of the decimal that was written for it.
///
/// A cast would turn `0.1` into 0.10000000149, and a model made in Rust would then differ in its
/// last bits from the same model in a file.
pub(crate) trait Widen {
    type Wide;

    fn widen(self) -> Self::Wide;
}

impl Widen for f32 {
    type Wide = f64;

    fn widen(self) -> f64 {
        self.to_string().parse().unwrap_or(f64::from(self))
    }
}

impl<const N: usize> Widen for [f32; N] {
    type Wide = [f64; N];

    fn widen(self) -> [f64; N] {
        self.map(f32::widen)
    }
}

impl Widen for Vec3 {
    type Wide = DVec3;

    fn widen(self) -> DVec3 {
        self.to_array().widen().into()
    }
}

impl Widen for Quat {
    type Wide = DQuat;

    fn widen(self) -> DQuat {
        DQuat::from_array(self.to_array().widen())
    }
}
