//! The description of a sensor.

use super::Widen;
use crate::model::error::Label;
use crate::model::{ObjectKind, Quantity};

/// Describes a [`Sensor`](crate::Sensor).
#[derive(Clone, Debug)]
#[must_use]
pub struct SensorSpec {
    pub(crate) label: Label,
    pub(crate) quantity: Quantity,
    pub(crate) object: (ObjectKind, String),
    pub(crate) reference: Option<(ObjectKind, String)>,
    /// Zero cuts nothing off.
    pub(crate) cutoff: f64,
}

impl SensorSpec {
    /// Measures the named element, of the kind that the quantity is of. For a frame that is a site.
    pub fn new(quantity: Quantity, object: impl Into<String>) -> Self {
        let object = (quantity.object_kind().unwrap_or(ObjectKind::Site), object.into());
        Self { label: Label::new(quantity.name()), quantity, object, reference: None, cutoff: 0.0 }
    }

    /// Names it.
    pub fn name(mut self, name: impl Into<String>) -> Self {
        self.label.name = Some(name.into());
        self
    }

    /// Takes the object's name as that of another kind of frame than a site.
    pub fn on(mut self, kind: ObjectKind) -> Self {
        self.object.0 = kind;
        self
    }

    /// Measures a frame's position, orientation or velocity in another frame.
    pub fn relative_to(self, kind: ObjectKind, name: impl Into<String>) -> Self {
        Self { reference: Some((kind, name.into())), ..self }
    }

    /// Sets the greatest magnitude that a value can read.
    pub fn cutoff(self, cutoff: f32) -> Self {
        Self { cutoff: cutoff.widen(), ..self }
    }
}
