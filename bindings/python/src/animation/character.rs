//! What a glTF file holds.

use std::path::PathBuf;

use numpy::PyReadwriteArray1;
use phalanx::animation::{self, AnimationError, Part};
use pyo3::prelude::*;

use super::{Clip, Skeleton, Skin, SkinnedMesh};
use crate::model::ModelError;
use crate::threads::Threads;
use crate::{copy_into, refused};

#[pyclass(frozen, module = "phalanx._native")]
pub struct Character(pub animation::Character);

#[pymethods]
impl Character {
    #[staticmethod]
    fn from_file(python: Python, path: PathBuf) -> PyResult<Self> {
        Self::loaded(python.detach(|| animation::Character::from_file(path)))
    }

    #[staticmethod]
    fn from_bytes(python: Python, bytes: &[u8]) -> PyResult<Self> {
        Self::loaded(python.detach(|| animation::Character::from_bytes(bytes)))
    }

    #[staticmethod]
    fn bundled(python: Python) -> PyResult<Self> {
        Self::from_bytes(python, phalanx_assets::CHARACTER)
    }

    fn skeleton(&self) -> Skeleton {
        Skeleton(self.0.skeleton().clone())
    }

    fn skins(&self) -> Vec<Skin> {
        self.0.skins().iter().cloned().map(Skin).collect()
    }

    fn parts(&self) -> Vec<(usize, SkinnedMesh, Skin, bool)> {
        let split = |Part { bone, mesh, skin, is_skinned, .. }| {
            (bone, SkinnedMesh(mesh), Skin(skin), is_skinned)
        };
        self.0.parts().iter().cloned().map(split).collect()
    }

    fn clips(&self) -> Vec<Clip> {
        self.0.clips().iter().cloned().map(Clip).collect()
    }

    fn warnings(&self) -> &[String] {
        self.0.warnings()
    }

    fn surface(
        &self,
        python: Python,
        clip: Option<&Clip>,
        moment: (f64, bool),
        positions: PyReadwriteArray1<f32>,
        normals: PyReadwriteArray1<f32>,
    ) -> PyResult<()> {
        let playhead = clip.map(|clip| clip.playhead(moment));
        let surface = Threads(0).run(python, || self.0.surface(playhead))?.map_err(refused)?;
        copy_into(positions, bytemuck::cast_slice(&surface.positions))?;
        copy_into(normals, bytemuck::cast_slice(&surface.normals))
    }
}

impl Character {
    fn loaded(outcome: Result<animation::Character, AnimationError>) -> PyResult<Self> {
        outcome.map(Self).map_err(|error| ModelError::new_err(error.to_string()))
    }
}
