//! A bone's transform in its two forms: a 3×4 matrix, and translation, rotation and scale.

use std::fmt::Display;
use std::ops::Mul;

use bytemuck::{Pod, Zeroable};
use glam::{Affine3A, DAffine3, DMat3, DQuat, DVec3, Mat4, Quat, Vec3};
use phalanx_simd::{Affine, Transform};

use super::error::{Result, require};
use crate::pose::{Pose, SHORTEST_DIRECTION};

/// A column-major 3×4 matrix: the X, Y and Z axes, and then the translation.
#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable)]
#[repr(transparent)]
pub struct BoneMatrix(pub [f32; 12]);

impl BoneMatrix {
    /// Moves nothing.
    pub const IDENTITY: Self = Self([1.0, 0.0, 0.0, 0.0, 1.0, 0.0, 0.0, 0.0, 1.0, 0.0, 0.0, 0.0]);

    /// Matrices as a GPU takes them: 48 bytes each, with no padding.
    pub fn as_bytes(matrices: &[Self]) -> &[u8] {
        bytemuck::cast_slice(matrices)
    }

    /// Where it takes a point.
    pub fn transform_point(self, point: Vec3) -> Vec3 {
        self.affine().transform_point(point.into()).into()
    }

    /// Where it takes the origin.
    pub fn translation(self) -> Vec3 {
        self.affine().translation.into()
    }

    /// The matrix that undoes it. That is not finite if this one flattens.
    #[must_use]
    pub fn inverse(self) -> Self {
        Self::rounded(self.precise().inverse())
    }

    /// Each value a share of the way to `other`'s. Between unlike rotations this shrinks a mesh,
    /// which [`BonePose::slerp`] does not.
    #[must_use]
    pub fn lerp(self, other: Self, share: f32) -> Self {
        Self((self.affine() * (1.0 - share) + other.affine() * share).to_array())
    }

    /// Whether all its values are.
    pub fn is_finite(self) -> bool {
        self.0.iter().all(|value| value.is_finite())
    }

    /// Its translation, rotation and scale. Shear is lost, and a mirror becomes a negative x scale.
    pub fn to_pose(self) -> BonePose {
        self.to_pose_like(Vec3::ONE)
    }

    /// The same, with the signs of the scale `like` if it can have them.
    pub(super) fn to_pose_like(self, like: Vec3) -> BonePose {
        let DAffine3 { matrix3: matrix, translation } = self.precise();
        let columns = [matrix.x_axis, matrix.y_axis, matrix.z_axis];
        let mut scale = DVec3::from(columns.map(DVec3::length)).copysign(like.as_dvec3());
        if matrix.determinant() * scale.element_product() < 0.0 {
            scale.x = -scale.x;
        }
        // The longest columns decide the rotation, since the shortest may be zero.
        let mut order = [0, 1, 2];
        order.sort_by(|&one, &other| scale[other].abs().total_cmp(&scale[one].abs()));
        let [first, second, third] = order;
        let direction = |axis: usize| columns[axis] * scale[axis].signum();
        let mut axes = DVec3::AXES;
        axes[first] = direction(first).normalize_or(axes[first]);
        let across = direction(second).reject_from_normalized(axes[first]);
        axes[second] = across.normalize_or(axes[first].any_orthonormal_vector());
        axes[third] = axes[(third + 1) % 3].cross(axes[(third + 2) % 3]);
        let rotation = DQuat::from_mat3(&DMat3::from_cols(axes[0], axes[1], axes[2]));
        BonePose::new(translation.as_vec3(), rotation.normalize().as_quat(), scale.as_vec3())
    }

    pub(super) fn affine(self) -> Affine<f32> {
        Affine::from_array(self.0)
    }

    pub(super) fn precise(self) -> DAffine3 {
        DAffine3::from_cols_array(&self.0.map(f64::from))
    }

    pub(super) fn rounded(matrix: DAffine3) -> Self {
        Self(matrix.to_cols_array().map(|value| value as f32))
    }
}

impl Default for BoneMatrix {
    fn default() -> Self {
        Self::IDENTITY
    }
}

impl Mul for BoneMatrix {
    type Output = Self;

    fn mul(self, inner: Self) -> Self {
        Self((self.affine() * inner.affine()).to_array())
    }
}

impl From<Affine3A> for BoneMatrix {
    fn from(matrix: Affine3A) -> Self {
        Self(matrix.to_cols_array())
    }
}

impl From<BoneMatrix> for Affine3A {
    fn from(matrix: BoneMatrix) -> Self {
        Self::from_cols_array(&matrix.0)
    }
}

/// The bottom row is dropped.
impl From<Mat4> for BoneMatrix {
    fn from(matrix: Mat4) -> Self {
        Affine3A::from_mat4(matrix).into()
    }
}

impl From<BoneMatrix> for Mat4 {
    fn from(matrix: BoneMatrix) -> Self {
        Affine3A::from(matrix).into()
    }
}

impl From<BonePose> for BoneMatrix {
    fn from(pose: BonePose) -> Self {
        Self(pose.transform().to_affine().to_array())
    }
}

impl From<Pose> for BoneMatrix {
    fn from(pose: Pose) -> Self {
        BonePose::new(pose.position, pose.rotation, Vec3::ONE).into()
    }
}

/// A bone in its parent's frame: scaled, then turned, then moved.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct BonePose {
    /// Where its origin is.
    pub translation: Vec3,
    /// A unit quaternion.
    pub rotation: Quat,
    /// Along its own axes.
    pub scale: Vec3,
}

impl BonePose {
    /// The parent's own frame.
    pub const IDENTITY: Self = Self::new(Vec3::ZERO, Quat::IDENTITY, Vec3::ONE);

    /// A pose from its parts.
    pub const fn new(translation: Vec3, rotation: Quat, scale: Vec3) -> Self {
        Self { translation, rotation, scale }
    }

    /// One that only moves.
    pub const fn at(translation: Vec3) -> Self {
        Self { translation, ..Self::IDENTITY }
    }

    /// A share of the way to `other`, with the rotation at a steady rate along the shorter arc. The
    /// share is clamped to between 0 and 1.
    #[must_use]
    pub fn slerp(self, other: Self, share: f32) -> Self {
        Self::from_array(
            self.transform().slerp(other.transform(), share.clamp(0.0, 1.0)).to_array(),
        )
    }

    pub(super) fn transform(self) -> Transform<f32> {
        let Self { translation, rotation, scale } = self;
        Transform {
            translation: translation.into(),
            rotation: rotation.into(),
            scale: scale.into(),
        }
    }

    pub(super) fn to_array(self) -> [f32; 10] {
        self.transform().to_array()
    }

    pub(super) fn from_array(values: [f32; 10]) -> Self {
        let Transform { translation, rotation, scale } = Transform::from_array(values);
        Self::new(translation.into(), rotation.into(), scale.into())
    }

    pub(super) fn check(self, what: impl Display) -> Result<()> {
        let Self { translation, rotation, scale } = self;
        let is_finite = self.to_array().iter().all(|value| value.is_finite());
        let is_sound = is_finite && rotation.as_dquat().length() > SHORTEST_DIRECTION;
        let rule = "finite, with a rotation that is not zero";
        require(is_sound, what, rule, format_args!("{translation}, {rotation}, {scale}"))
    }

    pub(super) fn normalized(self) -> Self {
        Self { rotation: self.rotation.as_dquat().normalize().as_quat(), ..self }
    }
}

impl Default for BonePose {
    fn default() -> Self {
        Self::IDENTITY
    }
}
