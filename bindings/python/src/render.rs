//! Pictures of worlds.

use std::sync::{Mutex, MutexGuard, PoisonError};

use numpy::{IntoPyArray, PyArray1};
use phalanx_render::{Camera, RenderError};
use phalanx_stage::Stage;
use pyo3::exceptions::PyRuntimeError;
use pyo3::prelude::*;

use crate::model::Model;
use crate::refused;
use crate::values::Floats;
use crate::world::World;

#[pyclass(module = "phalanx._native")]
#[derive(Default)]
pub struct Follower(phalanx_render::Follower);

#[pymethods]
impl Follower {
    #[new]
    fn new() -> Self {
        Self::default()
    }
}

/// The azimuth and the elevation, and the target and the distance if they are not to come from a follower.
type Aim = (f32, f32, Option<[f32; 3]>, Option<f32>);

#[pyclass(frozen, module = "phalanx._native")]
pub struct Renderer(Mutex<(phalanx_render::Renderer, Stage)>);

#[pymethods]
impl Renderer {
    #[new]
    fn new(python: Python) -> PyResult<Self> {
        let renderer = python.detach(phalanx_render::Renderer::new).map_err(failed)?;
        Ok(Self(Mutex::new((renderer, Stage::new()))))
    }

    /// From rows of `xpos` and `xquat`.
    fn set_worlds(&self, model: &Model, rows: Floats) -> PyResult<()> {
        let rows = rows.as_slice()?;
        self.set(|stage| stage.add_worlds(&model.model, rows));
        Ok(())
    }

    fn set_world(&self, world: &World) {
        self.set(|stage| stage.add_world(&world.world));
    }

    /// Red, green and blue, row after row.
    fn picture<'py>(
        &self,
        python: Python<'py>,
        size: [u32; 2],
        follower: &mut Follower,
        aim: Aim,
    ) -> PyResult<Bound<'py, PyArray1<u8>>> {
        let (azimuth, elevation, target, distance) = aim;
        let view = follower.0.follow(self.lock().1.bounds());
        let mut camera = Camera::default();
        (camera.azimuth, camera.elevation) = (azimuth, elevation);
        camera.frame(view, size[0] as f32 / size[1] as f32);
        camera.target = target.map_or(camera.target, Into::into);
        camera.distance = distance.unwrap_or(camera.distance);
        let picture = python.detach(|| {
            let (renderer, stage) = &mut *self.lock();
            renderer.picture(stage, &camera, size)
        });
        let picture = picture.map_err(failed)?;
        let colors = picture.pixels().iter().flat_map(|&[red, green, blue, _]| [red, green, blue]);
        Ok(Vec::from_iter(colors).into_pyarray(python))
    }
}

impl Renderer {
    fn lock(&self) -> MutexGuard<'_, (phalanx_render::Renderer, Stage)> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn set(&self, fill: impl FnOnce(&mut Stage)) {
        let (_, stage) = &mut *self.lock();
        stage.clear();
        fill(stage);
    }
}

fn failed(error: RenderError) -> PyErr {
    match error {
        RenderError::Size { .. } | RenderError::Camera => refused(error),
        _ => PyRuntimeError::new_err(error.to_string()),
    }
}
