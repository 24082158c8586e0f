//! The plain values that calls exchange.

use phalanx::glam::Vec3;
use phalanx::{Aabb, Pose};

/// In the world's axes.
#[repr(C)]
#[derive(Clone, Copy, Default)]
#[allow(missing_docs)]
pub struct PhalanxVector {
    pub x: f32,
    pub y: f32,
    pub z: f32,
}

/// Where something is, and how it is turned.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct PhalanxPose {
    /// In metres.
    pub position: [f32; 3],
    /// With w first.
    pub quaternion: [f32; 4],
}

/// A box along the world's axes.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct PhalanxAabb {
    /// The corner with the least coordinates.
    pub min: PhalanxVector,
    /// The corner with the greatest.
    pub max: PhalanxVector,
}

impl From<PhalanxVector> for Vec3 {
    fn from(PhalanxVector { x, y, z }: PhalanxVector) -> Self {
        Self::new(x, y, z)
    }
}

impl From<Vec3> for PhalanxVector {
    fn from(Vec3 { x, y, z }: Vec3) -> Self {
        Self { x, y, z }
    }
}

impl From<&PhalanxPose> for Pose {
    fn from(&PhalanxPose { position, quaternion }: &PhalanxPose) -> Self {
        Self::from_arrays(position, quaternion)
    }
}

impl From<Pose> for PhalanxPose {
    fn from(Pose { position, rotation }: Pose) -> Self {
        Self {
            position: position.into(),
            quaternion: [rotation.w, rotation.x, rotation.y, rotation.z],
        }
    }
}

impl From<PhalanxAabb> for Aabb {
    fn from(PhalanxAabb { min, max }: PhalanxAabb) -> Self {
        Self::new(min.into(), max.into())
    }
}
