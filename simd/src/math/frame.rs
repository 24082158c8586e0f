//! Rigid frames.

use std::ops::Mul;

use super::{Mat3, Quat, Vec3};
use crate::Wide;

/// A position and an orientation in each lane. The orientation is kept in two forms: quaternions
/// compose cheaply and have a sign, and matrices turn vectors cheaply.
#[derive(Clone, Copy, Debug)]
pub struct Frame<L> {
    /// The frame's origin.
    pub position: Vec3<L>,
    /// Its orientation.
    pub rotation: Quat<L>,
    /// The same orientation.
    pub axes: Mat3<L>,
}

impl<L: Wide> Frame<L> {
    /// A frame at `position`, turned by the unit quaternion `rotation`.
    #[inline(always)]
    pub fn new(position: Vec3<L>, rotation: Quat<L>) -> Self {
        Self { position, rotation, axes: rotation.to_mat3() }
    }

    /// The outer frame itself.
    #[inline(always)]
    pub fn identity() -> Self {
        Self { position: Vec3::zero(), rotation: Quat::identity(), axes: Mat3::identity() }
    }

    /// The same frame in every lane.
    #[inline(always)]
    pub fn splat(frame: &Frame<f32>) -> Self {
        Self {
            position: Vec3::splat(frame.position),
            rotation: Quat::splat(frame.rotation),
            axes: Mat3::splat(frame.axes),
        }
    }

    /// Takes a point from this frame to the outer one.
    #[inline(always)]
    pub fn transform_point(&self, point: Vec3<L>) -> Vec3<L> {
        self.position + self.axes * point
    }
}

impl<L: Wide> Mul for Frame<L> {
    type Output = Self;

    #[inline(always)]
    fn mul(self, inner: Self) -> Self {
        Self::new(self.transform_point(inner.position), self.rotation * inner.rotation)
    }
}
