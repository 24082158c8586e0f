//! Spatial algebra: the motion of, the force on and the inertia of a rigid body.
//!
//! Each value is taken about some reference point, and `about` moves that point by an offset.
//! Values that are combined must share their point and axes.

use std::ops::Mul;

use super::{Mat3, Symmetric3, Vec3, vector_space};
use crate::Wide;

/// A velocity or an acceleration.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Motion<L> {
    /// The rotation.
    pub angular: Vec3<L>,
    /// The translation of the body's particle at the reference point.
    pub linear: Vec3<L>,
}

/// A wrench or a momentum.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Force<L> {
    /// The moment about the reference point.
    pub angular: Vec3<L>,
    /// The resultant.
    pub linear: Vec3<L>,
}

/// The ten numbers that describe a mass distribution.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Inertia<L> {
    /// The inertia tensor about the reference point.
    pub rotational: Symmetric3<L>,
    /// The mass times the centre of mass's offset from the reference point.
    pub moment: Vec3<L>,
    /// The mass.
    pub mass: L,
}

vector_space!(Motion { angular: Vec3<L>, linear: Vec3<L> });
vector_space!(Force { angular: Vec3<L>, linear: Vec3<L> });
vector_space!(Inertia { rotational: Symmetric3<L>, moment: Vec3<L>, mass: L });

impl<L: Wide> Motion<L> {
    /// A rotation about the line along `axis` that passes `through` a point.
    #[inline(always)]
    pub fn turn(axis: Vec3<L>, through: Vec3<L>) -> Self {
        Self { angular: axis, linear: through.cross(axis) }
    }

    /// A translation.
    #[inline(always)]
    pub fn slide(linear: Vec3<L>) -> Self {
        Self { angular: Vec3::zero(), linear }
    }

    /// The same motion about a point `offset` away.
    #[inline(always)]
    pub fn about(self, offset: Vec3<L>) -> Self {
        Self { angular: self.angular, linear: self.linear + self.angular.cross(offset) }
    }

    /// The rate at which `other` changes when it is carried along by this velocity.
    #[inline(always)]
    pub fn cross(self, other: Self) -> Self {
        Self {
            angular: self.angular.cross(other.angular),
            linear: self.angular.cross(other.linear) + self.linear.cross(other.angular),
        }
    }

    /// The power of `force` along this motion.
    #[inline(always)]
    pub fn dot(self, force: Force<L>) -> L {
        self.angular.dot(force.angular) + self.linear.dot(force.linear)
    }
}

impl<L: Wide> Force<L> {
    /// The same force about a point `offset` away.
    #[inline(always)]
    pub fn about(self, offset: Vec3<L>) -> Self {
        Self { angular: self.angular + self.linear.cross(offset), linear: self.linear }
    }
}

impl<L: Wide> Inertia<L> {
    /// A body about its centre of mass, in its principal axes.
    #[inline(always)]
    pub fn principal(mass: L, moments: Vec3<L>) -> Self {
        let rotational = Symmetric3 { diagonal: moments, upper: Vec3::zero() };
        Self { rotational, moment: Vec3::zero(), mass }
    }

    /// The same body about a point `offset` away.
    #[inline(always)]
    pub fn about(self, offset: Vec3<L>) -> Self {
        let half_shift = offset * (self.mass * 0.5);
        let midway = self.moment - half_shift;
        Self {
            rotational: self.rotational - Symmetric3::parallel_axis(offset, midway),
            moment: midway - half_shift,
            mass: self.mass,
        }
    }

    /// The body turned about the reference point.
    #[inline(always)]
    pub fn rotated(self, rotation: Mat3<L>) -> Self {
        Self {
            rotational: self.rotational.rotated(rotation),
            moment: rotation * self.moment,
            mass: self.mass,
        }
    }

    /// The momentum of a rotation about the reference point.
    #[inline(always)]
    pub fn turning(self, angular: Vec3<L>) -> Force<L> {
        Force { angular: self.rotational * angular, linear: angular.cross(self.moment) }
    }

    /// The momentum of a translation.
    #[inline(always)]
    pub fn sliding(self, linear: Vec3<L>) -> Force<L> {
        Force { angular: self.moment.cross(linear), linear: linear * self.mass }
    }
}

impl<L: Wide> Mul<Motion<L>> for Inertia<L> {
    type Output = Force<L>;

    #[inline(always)]
    #[allow(clippy::suspicious_arithmetic_impl)]
    fn mul(self, motion: Motion<L>) -> Force<L> {
        self.turning(motion.angular) + self.sliding(motion.linear)
    }
}
