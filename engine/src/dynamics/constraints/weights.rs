//! How easily each body and joint gives way in the reference pose.
//!
//! These set the scale of a row's compliance, so that softness means the same for any mass.

use phalanx_simd::{Pack, Vec3};

use crate::dynamics::kinematics::Kinematics;
use crate::dynamics::skeleton::{NO_DOF, Skeleton};
use crate::dynamics::smooth::{Factor, Mass, Sparsity};
use crate::dynamics::state::Column;
use crate::model::{BodyId, Joint, JointKind, Model};
use crate::pose::Pose;

pub(crate) struct InverseWeights<'a> {
    model: &'a Model,
    skeleton: &'a Skeleton,
    sparsity: &'a Sparsity,
    kinematics: Kinematics<f32>,
    factor: Factor<f32>,
    /// Whether each body is another's parent.
    carries: Vec<bool>,
}

impl<'a> InverseWeights<'a> {
    pub fn new(model: &'a Model, skeleton: &'a Skeleton, sparsity: &'a Sparsity) -> Self {
        let reference: Vec<Pack> =
            model.reference_positions().iter().copied().map(Pack::splat).collect();
        let mut kinematics = Kinematics::new(skeleton);
        kinematics.place_links(skeleton, Column::new(&reference[..], 0));
        kinematics.orient_inertias(skeleton);
        let (mut mass, mut factor) = (Mass::new(skeleton), Factor::new(sparsity));
        mass.compose(skeleton, &kinematics);
        mass.factorize(skeleton, sparsity, &kinematics, 0.0, &mut factor);

        let mut carries = vec![false; model.bodies().len()];
        for body in model.bodies() {
            carries[body.parent.index()] = true;
        }
        Self { model, skeleton, sparsity, kinematics, factor, carries }
    }

    /// The mean diagonal of `J M⁻¹ Jᵀ` for the body's centre of mass.
    pub fn of_body(&self, id: BodyId) -> f32 {
        if self.is_plain_slider(id) {
            return 1.0 / self.model[id].inertial.mass;
        }
        let mount = self.skeleton.mount(id, self.model[id].inertial.frame);
        let center = mount.place(&self.kinematics.frames).position;
        let jacobian = self.skeleton.dofs_moving(mount.link);
        let motions = &self.kinematics.dof_motions;
        self.trace(jacobian.map(|dof| (dof, motions[dof].about(center).linear))) / 3.0
    }

    /// The mean diagonal of `M⁻¹` over the degrees of freedom of a hinge, slide or ball.
    pub fn of_joint(&self, joint: &Joint) -> f32 {
        let count = joint.kind.dof_count();
        if self.is_plain_slider(joint.body) {
            return 1.0 / self.model[joint.body].inertial.mass;
        }
        let units = [Vec3::X, Vec3::Y, Vec3::Z];
        self.trace((joint.first_dof..).zip(units).take(count)) / count as f32
    }

    /// The trace of `J M⁻¹ Jᵀ`, for three rows within one tree, given by their non-zero columns.
    fn trace(&self, jacobian: impl Iterator<Item = (usize, Vec3<f32>)>) -> f32 {
        let (mut root, mut rows) = (0, Vec::new());
        for (dof, column) in jacobian {
            root = self.skeleton.dofs[dof].root;
            rows.resize(rows.len().max(dof - root + 1), Vec3::zero());
            rows[dof - root] = column;
        }
        self.factor.whiten(self.sparsity, root, &mut rows);
        rows.iter().map(|column| column.length_squared()).sum()
    }

    /// MuJoCo gives a weight of exactly its mass to a lone body that only slides, along its own
    /// axes and through its centre of mass, whatever its armature and however many slides it has.
    fn is_plain_slider(&self, id: BodyId) -> bool {
        let body = &self.model[id];
        let joints = self.model.joints();
        let first = joints.partition_point(|joint| joint.body < id);
        let joints = &joints[first..joints.partition_point(|joint| joint.body <= id)];
        let is_plain = |joint: &Joint| {
            joint.kind == JointKind::Slide
                && joint.anchor == glam::Vec3::ZERO
                && joint.axis.abs().max_element() == 1.0
        };
        joints.first().is_some_and(|joint| self.skeleton.dofs[joint.first_dof].parent == NO_DOF)
            && joints.iter().all(is_plain)
            && !self.carries[id.index()]
            && body.inertial.frame == Pose::IDENTITY
    }
}
