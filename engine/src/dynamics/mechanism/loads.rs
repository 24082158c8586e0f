//! What is constant about the forces on whole bodies.

use crate::model::Model;

/// The bodies whose weight is compensated.
pub(crate) struct Loads {
    /// Each with the share that is taken off.
    pub compensated: Vec<(usize, f32)>,
    /// For each degree of freedom, whether that counts as an actuator's force.
    pub is_actuated: Vec<bool>,
}

impl Loads {
    pub fn new(model: &Model) -> Self {
        let shares = model.bodies().iter().map(|body| body.gravity_compensation).enumerate();
        let joints = model.joints().iter();
        Self {
            compensated: shares.filter(|&(_, share)| share != 0.0).collect(),
            is_actuated: joints
                .flat_map(|joint| vec![joint.actuates_compensation; joint.kind.dof_count()])
                .collect(),
        }
    }
}
