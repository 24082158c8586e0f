//! The description of a tendon.

use std::sync::Arc;

use super::joint::restraint_setters;
use super::{Restraints, Widen};
use crate::material::Material;
use crate::model::Softness;
use crate::model::error::Label;

/// Describes a [`Tendon`](crate::Tendon): a fixed one by its joints, or a spatial one by its way.
#[derive(Clone, Debug)]
#[must_use]
pub struct TendonSpec {
    pub(crate) label: Label,
    pub(crate) is_spatial: bool,
    /// Each with what takes the blame for it.
    pub(crate) stops: Vec<(Label, Stop)>,
    pub(crate) slack: Option<[f64; 2]>,
    pub(crate) restraints: Restraints,
    pub(crate) width: f64,
    pub(crate) group: i32,
    pub(crate) material: Arc<Material>,
}

#[derive(Clone, Debug)]
pub(crate) enum Stop {
    Joint { name: String, coefficient: f64 },
    Site(String),
    Wrap { geom: String, side: Option<String> },
    Pulley(f64),
}

impl TendonSpec {
    /// A tendon whose length is a weighted sum of joint positions. It needs at least one joint.
    pub fn fixed(name: impl Into<String>) -> Self {
        let label = Label { name: Some(name.into()), ..Label::new("tendon") };
        Self {
            label,
            is_spatial: false,
            stops: Vec::new(),
            slack: None,
            restraints: Restraints::default(),
            width: 0.003,
            group: 0,
            material: Material::unpainted(),
        }
    }

    /// A tendon that runs through sites. Each of its branches starts and ends at one.
    pub fn spatial(name: impl Into<String>) -> Self {
        Self { is_spatial: true, ..Self::fixed(name) }
    }

    /// Adds the position of a hinge or slide, times a coefficient, to a fixed tendon's length.
    pub fn joint(self, name: impl Into<String>, coefficient: f32) -> Self {
        self.then(Stop::Joint { name: name.into(), coefficient: coefficient.widen() })
    }

    /// Leads it through a site.
    pub fn site(self, name: impl Into<String>) -> Self {
        self.then(Stop::Site(name.into()))
    }

    /// Leads it the shorter way around a sphere or a cylinder, where that is in its way.
    pub fn wrap(self, geom: impl Into<String>) -> Self {
        self.then(Stop::Wrap { geom: geom.into(), side: None })
    }

    /// Leads it around a sphere or a cylinder on a site's side, or through it if the site is inside.
    pub fn wrap_beside(self, geom: impl Into<String>, site: impl Into<String>) -> Self {
        self.then(Stop::Wrap { geom: geom.into(), side: Some(site.into()) })
    }

    /// Starts a branch whose length is divided by `divisor`.
    pub fn pulley(self, divisor: f32) -> Self {
        self.then(Stop::Pulley(divisor.widen()))
    }

    /// Sets the lengths between which its spring is slack, which may be equal.
    pub fn slack(self, shortest: f32, longest: f32) -> Self {
        Self { slack: Some([shortest, longest].widen()), ..self }
    }

    /// Sets the radius with which a spatial one is drawn. The default is 3 mm.
    pub fn width(self, radius: f32) -> Self {
        Self { width: radius.widen(), ..self }
    }

    /// Sets how it looks. The default is grey.
    pub fn material(self, material: impl Into<Arc<Material>>) -> Self {
        Self { material: material.into(), ..self }
    }

    restraint_setters!();

    fn then(mut self, stop: Stop) -> Self {
        self.stops.push((self.label.clone(), stop));
        self
    }
}
