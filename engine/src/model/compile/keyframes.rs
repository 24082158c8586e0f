//! Fills keyframes out to whole states.

use super::Compiler;
use crate::model::Keyframe;
use crate::model::error::Result;
use crate::model::spec::KeyframeSpec;

/// An empty keyframe takes a few bytes to write, and a whole state to hold.
const MOST_VALUES: usize = 1 << 24;

impl Compiler<'_> {
    pub(super) fn add_keyframes(&mut self) -> Result<()> {
        let model = &mut self.model;
        let poses = Vec::from_iter(model.mocap_bodies().map(|body| body.pose));
        let rotations = poses.iter().map(|pose| pose.rotation).flat_map(|q| [q.w, q.x, q.y, q.z]);
        let rotations = Vec::from_iter(rotations);
        let places = Vec::from_iter(poses.iter().flat_map(|pose| pose.position.to_array()));
        let [dofs, activations, controls] =
            [model.dof_count(), model.activation_count(), model.actuators.len()]
                .map(|count| vec![0.0; count]);

        let mut total = 0;
        for (index, KeyframeSpec { label, given }) in self.description.keyframes.iter().enumerate()
        {
            let mut complete = |what: &str, given: &[f32], new: &[f32]| {
                total += new.len();
                if total > MOST_VALUES {
                    return Err(label.too_many("values in keyframes", MOST_VALUES));
                }
                label.require(given.iter().all(|value| value.is_finite()), "it must be finite")?;
                let (found, most) = (given.len(), new.len());
                let cause = format_args!("{what} has {found} values, but the model has {most}");
                Ok([given, new.get(found..).ok_or_else(|| label.invalid(cause))?].concat())
            };
            model.names.keyframes.insert(label, index)?;
            model.keyframes.push(Keyframe {
                name: given.name.clone(),
                positions: complete("qpos", &given.positions, &model.reference_positions)?,
                velocities: complete("qvel", &given.velocities, &dofs)?,
                activations: complete("act", &given.activations, &activations)?,
                controls: complete("ctrl", &given.controls, &controls)?,
                mocap_positions: complete("mpos", &given.mocap_positions, &places)?,
                mocap_rotations: complete("mquat", &given.mocap_rotations, &rotations)?,
            });
        }
        Ok(())
    }
}
