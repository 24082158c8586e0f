//! Small values as they cross from Python and back. Quaternions have w first.

use numpy::PyReadonlyArray1;
use phalanx::glam::{Quat, Vec3};
use phalanx::{Backend, CollisionGroups, Pose};
use pyo3::prelude::*;

use crate::refused;

pub type Floats<'py> = PyReadonlyArray1<'py, f32>;

/// A position and a quaternion.
pub type Place = ([f32; 3], [f32; 4]);

pub fn pose((position, quaternion): Place) -> Pose {
    Pose::from_arrays(position, quaternion)
}

pub fn place(pose: Pose) -> Place {
    (pose.position.into(), quaternion(pose.rotation))
}

pub fn rotation([w, x, y, z]: [f32; 4]) -> Quat {
    Quat::from_xyzw(x, y, z, w)
}

pub fn quaternion(rotation: Quat) -> [f32; 4] {
    [rotation.w, rotation.x, rotation.y, rotation.z]
}

pub fn vectors(points: &[[f32; 3]]) -> Vec<Vec3> {
    points.iter().copied().map(Vec3::from).collect()
}

pub fn groups([member_of, accepts]: [u32; 2]) -> CollisionGroups {
    CollisionGroups { member_of, accepts }
}

/// What a word stands for. The error lists the words that are known.
pub fn chosen<T: Copy>(what: &str, word: &str, known: &[(&str, T)]) -> PyResult<T> {
    known.iter().find(|&&(name, _)| name == word).map(|&(_, value)| value).ok_or_else(|| {
        let names = Vec::from_iter(known.iter().map(|&(name, _)| name)).join(", ");
        refused(format_args!("{what} must be one of {names}, not {word:?}"))
    })
}

pub fn backend_named(name: &str) -> PyResult<Backend> {
    let known = Vec::from_iter(Backend::ALL.iter().map(|&backend| (backend.name(), backend)));
    chosen("the back end", name, &known)
}

/// The id of one of a model's elements.
pub fn nth<T>(mut ids: impl Iterator<Item = T>, index: usize) -> PyResult<T> {
    ids.nth(index).ok_or_else(|| refused(format_args!("the model has no such element as {index}")))
}
