//! Rigid transforms: the public `f32` one, and the `f64` one in which constants are composed.

use std::ops::Mul;

use glam::{DQuat, DVec3, Quat, Vec3};

/// A vector or quaternion shorter than this points nowhere. The threshold is MuJoCo's.
pub(crate) const SHORTEST_DIRECTION: f64 = 1e-7;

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

    /// A frame as MuJoCo's arrays give one, in `xpos` and `xquat`, say. The quaternion has w first.
    pub const fn from_arrays(position: [f32; 3], quaternion: [f32; 4]) -> Self {
        let [w, x, y, z] = quaternion;
        Self::new(Vec3::from_array(position), Quat::from_xyzw(x, y, z, w))
    }

    /// The outer frame in this one.
    #[must_use]
    pub fn inverse(self) -> Self {
        self.precise().inverse().rounded()
    }

    /// Where a point of this frame is in the outer one.
    pub fn transform_point(self, point: Vec3) -> Vec3 {
        (self * Self::new(point, Quat::IDENTITY)).position
    }

    pub(crate) fn precise(self) -> PrecisePose {
        PrecisePose {
            position: self.position.as_dvec3(),
            rotation: self.rotation.as_dquat().normalize(),
        }
    }
}

impl Mul for Pose {
    type Output = Self;

    /// Takes `inner`, which is given in this frame, to the outer one.
    fn mul(self, inner: Self) -> Self {
        (self.precise() * inner.precise()).rounded()
    }
}

/// A [`Pose`] in `f64`. glam's `f64` types use no SIMD, so they round alike on every platform.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct PrecisePose {
    pub position: DVec3,
    pub rotation: DQuat,
}

impl PrecisePose {
    /// The frame midway along a segment. As in MuJoCo, its z axis points at the segment's start.
    pub fn between(start: DVec3, end: DVec3) -> Self {
        let direction = (start - end).normalize_or(DVec3::Z);
        Self { position: (start + end) / 2.0, rotation: rotation_from_z(direction) }
    }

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

/// The rotation by `angle` about a unit `axis`. Unlike glam's, it is the same on every platform.
pub(crate) fn rotation_about(axis: DVec3, angle: f64) -> DQuat {
    let (sine, cosine) = libm::sincos(angle / 2.0);
    DQuat::from_vec4((axis * sine).extend(cosine))
}

/// The shortest rotation that takes z to a unit `direction`; to −z, it is half a turn about x.
pub(crate) fn rotation_from_z(direction: DVec3) -> DQuat {
    let axis = DVec3::Z.cross(direction);
    let (axis, sine) = match axis.length() {
        ..SHORTEST_DIRECTION => (DVec3::X, 0.0),
        sine => (axis / sine, sine),
    };
    rotation_about(axis, libm::atan2(sine, direction.z))
}
