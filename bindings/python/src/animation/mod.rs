//! Skeletal animation. A pose crosses as ten numbers with w first in its quaternion, and a matrix as
//! the engine's twelve.

mod character;
mod clip;
mod mesh;
mod poses;
mod puppet;
mod ragdoll;
mod skeleton;

use bytemuck::Pod;
use numpy::PyArray1;
use phalanx::animation::BonePose;
use phalanx::glam::{Quat, Vec3};
use pyo3::prelude::*;

pub use self::character::Character;
pub use self::clip::Clip;
pub use self::mesh::SkinnedMesh;
pub use self::poses::Poses;
pub use self::puppet::Puppet;
pub use self::ragdoll::Ragdoll;
pub use self::skeleton::{Skeleton, Skin};
use crate::refused;
use crate::values::Floats;

type NewFloats<'py> = Bound<'py, PyArray1<f32>>;

/// An array as vectors or matrices.
fn items<'a, T: Pod>(values: &'a Floats) -> PyResult<&'a [T]> {
    bytemuck::try_cast_slice(values.as_slice()?).map_err(refused)
}

fn flat<'py, T: Pod>(python: Python<'py>, items: &[T]) -> NewFloats<'py> {
    PyArray1::from_slice(python, bytemuck::cast_slice(items))
}

fn bone_pose(&[x, y, z, w, i, j, k, scale @ ..]: &[f32; 10]) -> BonePose {
    BonePose::new(Vec3::new(x, y, z), Quat::from_xyzw(i, j, k, w), scale.into())
}

fn pose_row(&BonePose { translation, rotation, scale }: &BonePose) -> [f32; 10] {
    let ([x, y, z], [i, j, k, w]) = (translation.to_array(), rotation.to_array());
    [x, y, z, w, i, j, k, scale.x, scale.y, scale.z]
}
