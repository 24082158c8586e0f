//! What follows from the given parameters.
//!
//! An *inverse weight* is how easily something gives way at the reference positions: the mean diagonal
//! of `J M⁻¹ Jᵀ`. It sets the scale of a constraint's compliance, so that softness means the same for
//! any mass, and it turns a damping ratio into a damper.

use phalanx_simd::{Lanes, Mask, Mat3, Pack, Vec3};

use super::Dynamics;
use crate::dynamics::parameters::Section;
use crate::dynamics::skeleton::NO_DOF;
use crate::dynamics::skyline::Skyline;
use crate::dynamics::state::{Column, Columns, State};
use crate::dynamics::{Mechanism, Role, Solver, Stage};
use crate::model::{Feature, Integrator, Joint, JointKind, Model};

impl Mechanism {
    pub fn new(model: &Model, integrator: Integrator, solver: Solver, role: Role) -> Self {
        let mut mechanism = Self::uncalibrated(model, integrator, solver, role);
        mechanism.calibrate();
        mechanism
    }

    /// Finds the constants that take an evaluation of the dynamics.
    fn calibrate(&mut self) {
        let mut dynamics = Dynamics::<f32>::new(self);
        dynamics.derive_parameters(self);
        let references = dynamics.tendons.lengths.clone();
        dynamics.stand_at(self, self.model.spring_positions());
        for (index, law) in self.tendons.all.iter_mut().enumerate() {
            law.reference = references[index];
            law.slack =
                self.model.tendons()[index].slack.unwrap_or([dynamics.tendons.lengths[index]; 2]);
        }
        self.parameters = dynamics.parameters;
        self.is_damped = self.parameters[Section::Dampings].iter().any(|&damping| damping != 0.0);
    }
}

impl<L: Lanes> Dynamics<L> {
    /// Brings every derived parameter up to date. It is not on a step's path, and allocates.
    #[inline(always)]
    pub fn derive_parameters(&mut self, mechanism: &Mechanism) {
        let model = &mechanism.model;
        self.parameters.fuse_bodies(&mechanism.skeleton, &mechanism.landmarks);
        self.parameters.find_drags(model);
        let mocap = [Section::MocapPositions, Section::MocapRotations];
        let poses = mocap.map(|section| {
            let unmoved = mechanism.parameters[section].iter().copied().map(L::splat).collect();
            std::mem::replace(&mut self.parameters[section], unmoved)
        });
        self.stand_at(mechanism, model.reference_positions());
        mocap.into_iter().zip(poses).for_each(|(section, poses)| self.parameters[section] = poses);

        let mut factor = self.mass.matrix.clone();
        factor.solve(&mut vec![L::zero(); model.dof_count()]);
        self.weigh_bodies_and_joints(mechanism, &factor);
        self.parameters[Section::TendonWeights].clear();
        for support in mechanism.tendons.supports() {
            let weight = trace(mechanism, &factor, support.terms(&self.tendons.moments), |z| z * z);
            self.parameters[Section::TendonWeights].push(weight);
        }
        self.tune_servos(mechanism, &factor);
        self.tune_springs(mechanism);
    }

    /// Finds the mass matrix, and the tendons' and the actuators' moment arms, at some positions.
    #[inline(always)]
    pub fn stand_at(&mut self, mechanism: &Mechanism, positions: &[f32]) {
        let positions = Vec::from_iter(positions.iter().copied().map(Pack::splat));
        let rest = vec![Pack::default(); mechanism.model.dof_count()];
        let mut state: State = Columns::default().map(|none| Column::new(none, 0));
        (state.positions, state.velocities) =
            (Column::new(&positions[..], 0), Column::new(&rest[..], 0));
        self.evaluate(mechanism, &state, Stage::Inertia);
        self.complete_mass_matrix(mechanism);
        self.actuation.transmit(mechanism, &self.kinematics, &self.tendons);
    }

    #[inline(always)]
    fn weigh_bodies_and_joints(&mut self, mechanism: &Mechanism, factor: &Skyline<L>) {
        let Mechanism { model, skeleton, landmarks, .. } = mechanism;
        let sliders = plain_sliders(mechanism);
        let (mut of_bodies, mut of_dofs, mut joints) = (Vec::new(), Vec::new(), model.joints());
        for (body, mount) in landmarks.bodies.iter().enumerate() {
            let reach = self.kinematics.reach(mount.link, self.center_of(mechanism, body));
            let motions =
                skeleton.dofs_moving(mount.link).map(|dof| (dof, self.kinematics.dof_motions[dof]));
            let motions = Vec::from_iter(motions.map(|(dof, motion)| (dof, motion.about(reach))));
            let linear = motions.iter().map(|(dof, motion)| (*dof, motion.linear));
            let angular = motions.iter().map(|(dof, motion)| (*dof, motion.angular));

            let is_centered =
                self.parameters.vector(Section::Centers, body).length().equal(L::zero());
            let is_plain = is_centered & Mask::splat(sliders[body]);
            let inverse_mass = L::one() / self.parameters[Section::Masses][body];
            let to_force = trace(mechanism, factor, linear, Vec3::length_squared) * (1.0 / 3.0);
            of_bodies.push(L::select(is_plain, inverse_mass, to_force));
            of_bodies.push(trace(mechanism, factor, angular, Vec3::length_squared) * (1.0 / 3.0));

            let own;
            (own, joints) =
                joints.split_at(joints.partition_point(|joint| joint.body.index() == body));
            for joint in own {
                // A free joint's translations and its rotations are weighed apart.
                let count = joint.kind.dof_count().min(3);
                for first in (joint.first_dof..joint.first_dof + joint.kind.dof_count()).step_by(3)
                {
                    let units = (first..).zip(Mat3::identity().columns()).take(count);
                    let weight = trace(mechanism, factor, units, Vec3::length_squared)
                        * (count as f32).recip();
                    of_dofs.extend(std::iter::repeat_n(
                        L::select(is_plain, inverse_mass, weight),
                        count,
                    ));
                }
            }
        }
        self.parameters[Section::BodyWeights] = of_bodies;
        self.parameters[Section::DofWeights] = of_dofs;
    }

    /// `kv = 2 ζ √(kp m)`, where a position servo has the ratio `ζ` in place of `−kv`.
    #[inline(always)]
    fn tune_servos(&mut self, mechanism: &Mechanism, factor: &Skyline<L>) {
        self.parameters[Section::SpeedBiases].clear();
        for (index, support) in mechanism.drives.supports().enumerate() {
            let (kp, bias) = (
                self.parameters[Section::Gains][3 * index],
                self.parameters.vector(Section::Biases, index),
            );
            let weight =
                trace(mechanism, factor, support.terms(&self.actuation.moments), |z| z * z);
            let kv = (bias.z * 2.0 * (kp.abs() / weight).sqrt()).only(weight.greater(L::zero()));
            let has_ratio = bias.z.greater(L::zero()) & kp.equal(-bias.y);
            self.parameters[Section::SpeedBiases].push(L::select(has_ratio, -kv, bias.z));
        }
    }

    /// `k = m / (τ ζ)²` and `c = 2 m / τ`, for joints that are given a time constant and a ratio.
    #[inline(always)]
    fn tune_springs(&mut self, Mechanism { model, .. }: &Mechanism) {
        let switch = |feature| f32::from(model.options().has(feature));
        for (index, joint) in model.joints().iter().enumerate() {
            let Some([time, ratio]) = joint.spring_damper else { continue };
            let dofs = joint.first_dof..joint.first_dof + joint.kind.dof_count();
            let weights = &self.parameters[Section::DofWeights][dofs.clone()];
            let mass =
                L::splat(dofs.len() as f32) / weights.iter().fold(L::zero(), |sum, &one| sum + one);
            let period = time * ratio;
            self.parameters[Section::Stiffnesses][index] =
                mass * (switch(Feature::Springs) / (period * period));
            self.parameters[Section::Dampings][dofs]
                .fill(mass * (switch(Feature::Dampers) * 2.0 / time));
        }
    }
}

/// The trace of `J M⁻¹ Jᵀ`, from the columns of `J` that are not zero.
#[inline(always)]
fn trace<L: Lanes, T>(
    mechanism: &Mechanism,
    factor: &Skyline<L>,
    jacobian: impl Iterator<Item = (usize, T)> + Clone,
    square: impl Fn(T) -> L,
) -> L
where
    T: Copy + Default + std::ops::SubAssign + std::ops::Mul<L, Output = T>,
{
    let dofs = jacobian.clone().map(|(dof, _)| dof);
    let Some((first, last)) = dofs.clone().min().zip(dofs.max()) else { return L::zero() };
    let root = mechanism.skeleton.dofs[first].root;
    let mut columns = vec![T::default(); last + 1 - root];
    jacobian.for_each(|(dof, column)| columns[dof - root] = column);
    factor.inverse_square(root, &mut columns, square)
}

/// MuJoCo gives a weight of exactly its mass to a lone body that only slides, along its own axes and
/// through its centre of mass, whatever its armature and however many slides it has.
fn plain_sliders(Mechanism { model, skeleton, .. }: &Mechanism) -> Vec<bool> {
    let is_plain = |joint: &Joint| {
        joint.kind == JointKind::Slide
            && joint.anchor == glam::Vec3::ZERO
            && joint.axis.abs().max_element() == 1.0
    };
    let mut plain = vec![false; model.bodies().len()];
    for joints in model.joints().chunk_by(|one, next| one.body == next.body) {
        let Joint { body, first_dof, .. } = joints[0];
        plain[body.index()] = skeleton.dofs[first_dof].parent == NO_DOF
            && joints.iter().all(is_plain)
            && model[body].inertial.frame.rotation == glam::Quat::IDENTITY;
    }
    model.bodies().iter().for_each(|body| plain[body.parent.index()] = false);
    plain
}
