//! `phalanx._native`. It takes flat `f32` arrays and writes into the caller's; the package's Python
//! half gives them their shapes.

mod batch;
mod model;
mod threads;
mod world;

use std::fmt::Display;

use phalanx::Field;
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;

#[pymodule]
mod _native {
    #[pymodule_export]
    use super::batch::Batch;
    #[pymodule_export]
    use super::model::{Model, ModelError};
    #[pymodule_export]
    use super::world::{Shape, World};
}

/// A request that the engine has refused.
fn refused(error: impl Display) -> PyErr {
    PyValueError::new_err(error.to_string())
}

fn field(name: &str) -> PyResult<Field> {
    name.parse().map_err(refused)
}

fn fields(names: &[String]) -> PyResult<Vec<Field>> {
    names.iter().map(|name| field(name)).collect()
}
