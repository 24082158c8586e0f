//! Lists the joints, and lays out `qpos` and `qvel`.

use glam::Vec3;

use super::{Compiler, checked_bounds, checked_range, not_negative};
use crate::model::error::{Label, Quoted, Result};
use crate::model::spec::{BodySpec, JointSpec, Restraints};
use crate::model::{BodyId, Feature, FrictionLoss, Joint, JointId, JointKind, Limit};
use crate::pose::{Pose, SHORTEST_DIRECTION};

pub(crate) const MOST_DOFS: usize = 10_000;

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
        let JointSpec { label, kind, restraints, .. } = spec;
        let first_dof = self.model.dof_count();
        if first_dof + kind.dof_count() > MOST_DOFS {
            return Err(label.too_many("degrees of freedom", MOST_DOFS));
        }

        let anchor = label.finite("the anchor", spec.anchor.into())?.into();
        let [armature] = not_negative(label, "the armature", [spec.armature])?;
        let [stiffness, damping] = self.spring_and_damper(label, restraints)?;
        let spring_damper = not_negative(label, "springdamper", spec.spring_damper)?;
        let is_tuned = spring_damper.map(|value| value > 0.0);
        label.require(is_tuned[0] == is_tuned[1], "both numbers of springdamper are needed")?;
        let is_scalar = kind.dof_count() == 1;
        let force_range = restraints.actuator_force_range.filter(|_| is_scalar);

        let joint = Joint {
            name: label.name.clone(),
            body,
            kind: *kind,
            anchor: if *kind == JointKind::Free { Vec3::ZERO } else { anchor },
            axis: if is_scalar { unit_axis(spec)? } else { Vec3::Z },
            first_coordinate: self.model.reference_positions.len(),
            first_dof,
            range: label.finite("the range", restraints.range)?,
            limit: self.joint_limit(spec)?,
            armature,
            damping,
            stiffness,
            actuator_force_range: checked_bounds(label, "the actuator force range", force_range)?,
            spring_damper: is_tuned[0].then_some(spring_damper),
            friction_loss: self.friction_loss(label, restraints)?,
            actuates_compensation: spec.actuates_compensation,
        };
        self.model.names.joints.insert(label, self.model.joints.len())?;
        self.model.joints.push(joint);
        Ok(())
    }

    /// Follows a reference to a joint that must be a hinge or a slide.
    pub(super) fn scalar_joint(&self, name: &str, label: &Label) -> Result<JointId> {
        let joint = JointId(self.model.names.joints.resolve("joint", name, label)?);
        match self.model.joints[joint.index()].kind.dof_count() {
            1 => Ok(joint),
            _ => {
                Err(label
                    .invalid(format_args!("joint {} must be a hinge or a slide", Quoted(name))))
            }
        }
    }

    fn joint_limit(&mut self, spec: &JointSpec) -> Result<Option<Limit>> {
        let JointSpec { label, restraints: restraints @ Restraints { range, .. }, .. } = spec;
        match spec.kind {
            _ if !restraints.is_limited => return Ok(None),
            JointKind::Free => {
                self.warnings.push(label.warning("a free joint cannot be limited, so it is not"));
                return Ok(None);
            }
            JointKind::Ball => {
                let is_valid = range[0] == 0.0 && range[1] >= 0.0;
                label.require(is_valid, "the range of a ball joint must run from 0 upwards")?;
            }
            _ => drop(checked_range(label, "the range", *range)?),
        }
        self.limit(label, restraints)
    }

    pub(super) fn limit(&mut self, label: &Label, spec: &Restraints) -> Result<Option<Limit>> {
        let [margin] = label.finite("the margin", [spec.margin])?;
        let softness = self.checked_softness(label, &spec.compliance)?;
        Ok(self.has(Feature::Limits).then_some(Limit { margin, softness }))
    }

    /// The stiffness and the damping.
    pub(super) fn spring_and_damper(&self, label: &Label, spec: &Restraints) -> Result<[f32; 2]> {
        let [damping] = label.finite("the damping", [spec.damping])?;
        let [stiffness] = label.finite("the stiffness", [spec.stiffness])?;
        let parts = [(stiffness, Feature::Springs), (damping, Feature::Dampers)];
        Ok(parts.map(|(value, feature)| if self.has(feature) { value } else { 0.0 }))
    }

    pub(super) fn friction_loss(
        &mut self,
        label: &Label,
        spec: &Restraints,
    ) -> Result<FrictionLoss> {
        let [force] = not_negative(label, "the friction loss", [spec.friction_loss])?;
        Ok(FrictionLoss {
            force: if self.has(Feature::FrictionLoss) { force } else { 0.0 },
            softness: self.checked_softness(label, &spec.friction_compliance)?,
        })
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
