//! Quaternions.

use std::f32::consts::FRAC_PI_2;
use std::ops::Mul;

use super::trigonometry::{cosine, sinc, squared_arccosine};
use super::{Mat3, TINY, Vec3, atan2, sin_cos, vector_space};
use crate::{Mask, Wide};

/// One quaternion in each lane. Methods that treat it as a rotation need it to have unit length.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Quat<L> {
    /// The axis of rotation times the sine of half the angle.
    pub vector: Vec3<L>,
    /// The cosine of half the angle.
    pub scalar: L,
}

vector_space!(Quat { vector: Vec3<L>, scalar: L });

impl<L: Wide> Quat<L> {
    /// No rotation.
    #[inline(always)]
    pub fn identity() -> Self {
        Self { vector: Vec3::zero(), scalar: L::one() }
    }

    /// From x, y, z and w.
    #[inline(always)]
    pub fn from_array([x, y, z, w]: [L; 4]) -> Self {
        Self { vector: Vec3::new(x, y, z), scalar: w }
    }

    /// x, y, z and w.
    #[inline(always)]
    pub fn to_array(self) -> [L; 4] {
        [self.vector.x, self.vector.y, self.vector.z, self.scalar]
    }

    /// A rotation about the direction of `rotation` by its length: the exponential map.
    #[inline(always)]
    pub fn from_scaled_axis(rotation: Vec3<L>) -> Self {
        // Up to half a turn, the series in the half angle's square need no root and no division.
        let square = rotation.length_squared() * 0.25;
        let short = Self { vector: rotation * (sinc(square) * 0.5), scalar: cosine(square) };
        let is_long = square.greater(L::splat(FRAC_PI_2 * FRAC_PI_2));
        if !is_long.any() {
            return short;
        }
        let half = square.sqrt();
        let (sine, scalar) = sin_cos(half);
        Self::select(is_long, Self { vector: rotation * (sine / (half + half)), scalar }, short)
    }

    /// The unit axis and the angle, from 0 to π. With no rotation the axis is x.
    #[inline(always)]
    pub fn to_axis_angle(self) -> (Vec3<L>, L) {
        let (axis, sine) = self.vector.direction_or(Vec3::splat(Vec3::X));
        (axis * self.scalar.sign(), atan2(sine, self.scalar.abs()) * 2.0)
    }

    /// The axis times the angle, the short way round: the logarithmic map.
    #[inline(always)]
    pub fn to_scaled_axis(self) -> Vec3<L> {
        let (axis, angle) = self.to_axis_angle();
        axis * angle
    }

    /// A swing's axis times its angle, in x and y, and in z the angle of the twist about z that
    /// goes before it.
    #[inline(always)]
    pub fn to_swing_twist(self) -> Vec3<L> {
        let Self { vector: Vec3 { x, y, z }, scalar: w } = self * self.scalar.sign();
        let across = Vec3::new(w * x - y * z, w * y + x * z, L::zero());
        let (axis, _) = across.direction_or(Vec3::splat(Vec3::X));
        let swing = atan2((x * x + y * y).sqrt(), (z * z + w * w).sqrt()) * 2.0;
        Vec3 { z: atan2(z, w) * 2.0, ..axis * swing }
    }

    /// The opposite rotation.
    #[inline(always)]
    pub fn conjugate(self) -> Self {
        Self { vector: -self.vector, scalar: self.scalar }
    }

    /// The scalar product.
    #[inline(always)]
    pub fn dot(self, other: Self) -> L {
        self.vector.dot(other.vector) + self.scalar * other.scalar
    }

    /// The square of the length.
    #[inline(always)]
    pub fn length_squared(self) -> L {
        self.dot(self)
    }

    /// The rotation that is a share `t`, from 0 to 1, of the shorter arc to `other`.
    ///
    /// ```text
    /// q ∝ a (1 − t) sinc((1 − t) θ) + b t sinc(t θ)          cos θ = |a·b|
    /// ```
    ///
    /// That needs only θ², which is smooth in the cosine, so equal rotations are no special case.
    #[inline(always)]
    pub fn slerp(self, other: Self, t: L) -> Self {
        let (cosine, rest) = (self.dot(other), L::one() - t);
        let square = squared_arccosine(cosine.abs());
        let (near, far) = (rest * sinc(rest * rest * square), t * sinc(t * t * square));
        (self * near + other * (far * cosine.sign())).normalize()
    }

    /// Scaled to unit length. Zero becomes the identity, and a length that overflows becomes NaN.
    #[inline(always)]
    pub fn normalize(self) -> Self {
        let square = self.length_squared();
        let unit = self * (square.sqrt() / square);
        Self::select(square.less(L::splat(TINY)), Self::identity(), unit)
    }

    /// Removes round-off from a length that is already near one, by a Newton step with no root.
    #[inline(always)]
    pub fn renormalize(self) -> Self {
        self * (L::splat(1.5) - self.length_squared() * 0.5)
    }

    /// This rotation, followed by a turn of `angle` about its own z axis.
    #[inline(always)]
    pub fn turned_about_z(self, angle: L) -> Self {
        let (sine, cosine) = sin_cos(angle * 0.5);
        let Self { vector: Vec3 { x, y, z }, scalar: w } = self;
        Self {
            vector: Vec3::new(x * cosine + y * sine, y * cosine - x * sine, z * cosine + w * sine),
            scalar: w * cosine - z * sine,
        }
    }

    /// The same rotation as a matrix.
    #[inline(always)]
    pub fn to_mat3(self) -> Mat3<L> {
        let Self { vector: Vec3 { x, y, z }, scalar: w } = self;
        let (x2, y2, z2) = (x + x, y + y, z + z);
        let (xx, yy, zz) = (x * x2, y * y2, z * z2);
        let (xy, xz, yz) = (x * y2, x * z2, y * z2);
        let (wx, wy, wz) = (w * x2, w * y2, w * z2);
        Mat3 {
            x: Vec3::new(L::one() - (yy + zz), xy + wz, xz - wy),
            y: Vec3::new(xy - wz, L::one() - (xx + zz), yz + wx),
            z: Vec3::new(xz + wy, yz - wx, L::one() - (xx + yy)),
        }
    }
}

impl<L: Wide> Mul for Quat<L> {
    type Output = Self;

    #[inline(always)]
    fn mul(self, other: Self) -> Self {
        Self {
            vector: (other.vector * self.scalar + self.vector * other.scalar)
                + self.vector.cross(other.vector),
            scalar: self.scalar * other.scalar - self.vector.dot(other.vector),
        }
    }
}

impl<L: Wide> Mul<Vec3<L>> for Quat<L> {
    type Output = Vec3<L>;

    #[inline(always)]
    fn mul(self, point: Vec3<L>) -> Vec3<L> {
        let sweep = self.vector.cross(point + point);
        point + sweep * self.scalar + self.vector.cross(sweep)
    }
}

impl From<glam::Quat> for Quat<f32> {
    fn from(rotation: glam::Quat) -> Self {
        Self { vector: rotation.xyz().into(), scalar: rotation.w }
    }
}

impl From<Quat<f32>> for glam::Quat {
    fn from(Quat { vector, scalar }: Quat<f32>) -> Self {
        Self::from_xyzw(vector.x, vector.y, vector.z, scalar)
    }
}
