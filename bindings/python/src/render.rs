//! Pictures of worlds.

use std::sync::{Mutex, MutexGuard, PoisonError};

use numpy::{IntoPyArray, PyArray1};
use phalanx::Aabb;
use phalanx_render::{Camera, RenderError};
use phalanx_stage::Stage;
use pyo3::exceptions::PyRuntimeError;
use pyo3::prelude::*;

use crate::model::Model;
use crate::refused;
use crate::world::{Floats, World};

type Corners = [[f32; 3]; 2];

/// The azimuth and the elevation, and the target and the distance if they are not to come from a box.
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
    fn set_worlds(&self, model: &Model, rows: Floats) -> PyResult<Option<Corners>> {
        let rows = rows.as_slice()?;
        Ok(self.set(|stage| stage.add_worlds(&model.model, rows)))
    }

    fn set_world(&self, world: &World) -> Option<Corners> {
        self.set(|stage| stage.add_world(&world.world))
    }

    /// Red, green and blue, row after row.
    fn picture<'py>(
        &self,
        python: Python<'py>,
        size: [u32; 2],
        corners: Corners,
        aim: Aim,
    ) -> PyResult<Bound<'py, PyArray1<u8>>> {
        let ([min, max], (azimuth, elevation, target, distance)) = (corners, aim);
        let mut camera = Camera::default();
        (camera.azimuth, camera.elevation) = (azimuth, elevation);
        camera.frame(Aabb::new(min.into(), max.into()), size[0] as f32 / size[1] as f32);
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

    /// Returns the box around what `fill` has added.
    fn set(&self, fill: impl FnOnce(&mut Stage)) -> Option<Corners> {
        let (_, stage) = &mut *self.lock();
        stage.clear();
        fill(stage);
        stage.bounds().map(|bounds| [bounds.min.into(), bounds.max.into()])
    }
}

fn failed(error: RenderError) -> PyErr {
    match error {
        RenderError::Size { .. } | RenderError::Camera => refused(error),
        _ => PyRuntimeError::new_err(error.to_string()),
    }
}
