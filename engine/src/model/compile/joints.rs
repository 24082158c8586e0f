//! Lists the joints, and lays out `qpos` and `qvel`.

use glam::Vec3;

use super::{Compiler, checked_range};
use crate::model::error::Result;
use crate::model::spec::{BodySpec, JointSpec};
use crate::model::{BodyId, Joint, JointKind, Limit};
use crate::pose::{Pose, SHORTEST_DIRECTION};

const MOST_DOFS: usize = 10_000;

impl Compiler<'_> {
    pub(super) fn add_joints(&mut self, spec: &BodySpec, body: BodyId) -> Result<()> {
        check_combination(&spec.joints, self.model.bodies[body.index()].parent)?;
        for joint in &spec.joints {
            self.add_joint(joint, body)?;
            self.add_positions(joint, self.model.bodies[body.index()].pose)?;
        }
        Ok(())
    }

    fn add_joint(&mut self, spec: &JointSpec, body: BodyId) -> Result<()> {
        let JointSpec { label, kind, .. } = spec;
        let previous = self.model.joints.last();
        let first_dof = previous.map_or(0, |joint| joint.first_dof + joint.kind.dof_count());
        if first_dof + kind.dof_count() > MOST_DOFS {
            return Err(label.too_many("degrees of freedom", MOST_DOFS));
        }

        let anchor = label.finite("the anchor", spec.anchor.into())?.into();
        let [armature] = label.finite("the armature", [spec.armature])?;
        label.require(armature >= 0.0, "the armature must not be negative")?;
        let [damping] = label.finite("the damping", [spec.damping])?;
        let [stiffness] = label.finite("the stiffness", [spec.stiffness])?;
        let is_scalar = kind.dof_count() == 1;
        let actuator_force_range = spec.actuator_force_range.filter(|_| is_scalar);

        let joint = Joint {
            name: label.name.clone(),
            body,
            kind: *kind,
            anchor: if *kind == JointKind::Free { Vec3::ZERO } else { anchor },
            axis: if is_scalar { unit_axis(spec)? } else { Vec3::Z },
            first_coordinate: self.model.reference_positions.len(),
            first_dof,
            range: label.finite("the range", spec.range)?,
            limit: self.limit(spec)?,
            armature,
            damping,
            stiffness,
            actuator_force_range: actuator_force_range
                .map(|range| checked_range(label, "the actuator force range", range))
                .transpose()?,
        };
        self.model.names.joints.insert(label, self.model.joints.len())?;
        self.model.joints.push(joint);
        Ok(())
    }

    fn limit(&mut self, spec: &JointSpec) -> Result<Option<Limit>> {
        let label = &spec.label;
        if !spec.is_limited {
            return Ok(None);
        }
        if spec.kind == JointKind::Free {
            self.warnings.push(label.warning("a free joint cannot be limited, so it is not"));
            return Ok(None);
        }
        if spec.kind == JointKind::Ball {
            let is_valid = spec.range[0] == 0.0 && spec.range[1] >= 0.0;
            label.require(is_valid, "the range of a ball joint must run from 0 upwards")?;
        } else {
            checked_range(label, "the range", spec.range)?;
        }
        let [margin] = label.finite("the margin", [spec.margin])?;
        Ok(Some(Limit { margin, softness: self.checked_softness(label, &spec.compliance)? }))
    }

    /// Extends the reference and spring positions by one joint's coordinates.
    fn add_positions(&mut self, spec: &JointSpec, body_pose: Pose) -> Result<()> {
        let (reference, spring) = match spec.kind {
            JointKind::Free => {
                let [x, y, z, w] = body_pose.rotation.to_array();
                let pose = [&body_pose.position.to_array()[..], &[w, x, y, z]].concat();
                (pose.clone(), pose)
            }
            JointKind::Ball => (vec![1.0, 0.0, 0.0, 0.0], vec![1.0, 0.0, 0.0, 0.0]),
            JointKind::Slide | JointKind::Hinge => (
                spec.label.finite("the reference", [spec.reference])?.into(),
                spec.label.finite("the spring reference", [spec.spring_reference])?.into(),
            ),
        };
        self.model.reference_positions.extend(reference);
        self.model.spring_positions.extend(spring);
        Ok(())
    }
}

/// Checks that the joints can stand together in one child of `parent`.
fn check_combination(joints: &[JointSpec], parent: BodyId) -> Result<()> {
    let mut dof_count = 0;
    let mut follows_ball = false;
    for JointSpec { label, kind, .. } in joints {
        dof_count += kind.dof_count();
        label.require(dof_count <= 6, "a body cannot have more than 6 degrees of freedom")?;
        if *kind == JointKind::Free {
            let cause = "a free joint must be at the top level, in a child of the world";
            label.require(parent == BodyId::WORLD, cause)?;
        }
        if follows_ball {
            let cause = "only slides may follow a ball joint in one body";
            label.require(*kind == JointKind::Slide, cause)?;
        }
        follows_ball |= *kind == JointKind::Ball;
    }
    Ok(())
}

fn unit_axis(spec: &JointSpec) -> Result<Vec3> {
    spec.label.finite("the axis", spec.axis.into())?;
    spec.label.require(spec.axis.length() >= SHORTEST_DIRECTION, "the axis is zero")?;
    Ok(spec.axis.normalize().as_vec3())
}
