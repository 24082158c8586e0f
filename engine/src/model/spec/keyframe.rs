//! The description of a keyframe.

use crate::model::Keyframe;
use crate::model::error::Label;

/// Describes a [`Keyframe`]. Where an array stops short, the rest is as in a new world.
#[derive(Clone, Debug)]
#[must_use]
pub struct KeyframeSpec {
    pub(crate) label: Label,
    pub(crate) given: Keyframe,
}

impl KeyframeSpec {
    /// The state of a new world.
    pub fn new(name: impl Into<String>) -> Self {
        Self::labelled(Label { name: Some(name.into()), ..Label::new("key") })
    }

    pub(crate) fn labelled(label: Label) -> Self {
        let given = Keyframe {
            name: label.name.clone(),
            positions: Vec::new(),
            velocities: Vec::new(),
            activations: Vec::new(),
            controls: Vec::new(),
            mocap_positions: Vec::new(),
            mocap_rotations: Vec::new(),
        };
        Self { label, given }
    }

    /// Sets `qpos`.
    pub fn positions(mut self, values: &[f32]) -> Self {
        self.given.positions = values.into();
        self
    }

    /// Sets `qvel`.
    pub fn velocities(mut self, values: &[f32]) -> Self {
        self.given.velocities = values.into();
        self
    }

    /// Sets `act`.
    pub fn activations(mut self, values: &[f32]) -> Self {
        self.given.activations = values.into();
        self
    }

    /// Sets `ctrl`.
    pub fn controls(mut self, values: &[f32]) -> Self {
        self.given.controls = values.into();
        self
    }

    /// Sets `mocap_pos` and `mocap_quat`.
    pub fn mocap(mut self, positions: &[f32], rotations: &[f32]) -> Self {
        self.given.mocap_positions = positions.into();
        self.given.mocap_rotations = rotations.into();
        self
    }
}
