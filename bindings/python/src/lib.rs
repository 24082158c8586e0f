//! `phalanx._native`. It takes flat `f32` arrays and writes into the caller's; the package's Python
//! half gives them their shapes.

mod animation;
mod batch;
mod model;
mod render;
mod threads;
mod values;
mod world;

use std::fmt::Display;

use numpy::PyReadwriteArray1;
use phalanx::Field;
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;

#[pymodule]
mod _native {
    #[pymodule_export]
    use super::animation::{Character, Clip, Poses, Puppet, Ragdoll, Skeleton, Skin, SkinnedMesh};
    #[pymodule_export]
    use super::batch::Batch;
    #[pymodule_export]
    use super::model::{Model, ModelError};
    #[pymodule_export]
    use super::render::{Follower, Renderer};
    #[pymodule_export]
    use super::world::bodies::{
        add_bodies, body_state, load_body, remove_body, set_kind, set_pose, set_velocity, states,
        wake,
    };
    #[pymodule_export]
    use super::world::colliders::{add_collider, collider_body, contacts, remove_collider};
    #[pymodule_export]
    use super::world::joints::{
        add_joint, joint_state, remove_joint, set_control, set_controls, set_drive, set_target,
    };
    #[pymodule_export]
    use super::world::queries::{cast, overlaps};
    #[pymodule_export]
    use super::world::sensors::{add_sensor, remove_sensor, sensor};
    #[pymodule_export]
    use super::world::{Fluid, Shape, SoftBody, World};

    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");
}

/// A request that the engine has refused.
fn refused(error: impl Display) -> PyErr {
    PyValueError::new_err(error.to_string())
}

/// The length can be wrong if another thread has stepped the world since `out` was made.
fn copy_into(mut out: PyReadwriteArray1<f32>, values: &[f32]) -> PyResult<()> {
    let out = out.as_slice_mut()?;
    if out.len() != values.len() {
        return Err(refused("the number of particles changed while they were being read"));
    }
    out.copy_from_slice(values);
    Ok(())
}

fn field(name: &str) -> PyResult<Field> {
    name.parse().map_err(refused)
}

fn fields(names: &[String]) -> PyResult<Vec<Field>> {
    names.iter().map(|name| field(name)).collect()
}
