//! Rigid transforms: the public `f32` one, and the `f64` one in which constants are composed.

use std::ops::Mul;

use glam::{DQuat, DVec3, Quat, Vec3};

/// The position and orientation of one frame in another.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Pose {
    /// The frame's origin, in metres.
    pub position: Vec3,
    /// Turns the frame's own axes into the outer frame's.
    pub rotation: Quat,
}

impl Pose {
    /// The outer frame itself.
    pub const IDENTITY: Self = Self::new(Vec3::ZERO, Quat::IDENTITY);

    /// A frame at `position`, turned by `rotation`.
    pub const fn new(position: Vec3, rotation: Quat) -> Self {
        Self { position, rotation }
    }

    pub(crate) fn precise(self) -> PrecisePose {
        PrecisePose {
            position: self.position.as_dvec3(),
            rotation: self.rotation.as_dquat().normalize(),
        }
    }
}

/// A [`Pose`] in `f64`. glam's `f64` types use no SIMD, so they round alike on every platform.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct PrecisePose {
    pub position: DVec3,
    pub rotation: DQuat,
}

impl PrecisePose {
    pub fn inverse(self) -> Self {
        let rotation = self.rotation.conjugate();
        Self { position: rotation * -self.position, rotation }
    }

    pub fn rounded(self) -> Pose {
        Pose::new(self.position.as_vec3(), self.rotation.as_quat())
    }
}

impl Mul for PrecisePose {
    type Output = Self;

    fn mul(self, inner: Self) -> Self {
        Self {
            position: self.position + self.rotation * inner.position,
            rotation: self.rotation * inner.rotation,
        }
    }
}
