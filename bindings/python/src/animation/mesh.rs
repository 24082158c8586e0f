//! Meshes, and skinning them.

use bytemuck::Pod;
use numpy::{PyArray1, PyReadonlyArray1, PyReadwriteArray1};
use phalanx::animation::{self, Mesh, MorphTarget, Skinner, VertexLayout};
use pyo3::prelude::*;

use super::{NewFloats, flat, items};
use crate::refused;
use crate::threads::Threads;
use crate::values::Floats;

/// What `SkinnedMesh` was given. A list that was not is empty.
#[derive(FromPyObject)]
#[pyo3(from_item_all)]
struct Lists<'py> {
    positions: Floats<'py>,
    normals: Floats<'py>,
    tangents: Floats<'py>,
    uvs: Floats<'py>,
    colors: Floats<'py>,
    triangles: PyReadonlyArray1<'py, u32>,
    joints: PyReadonlyArray1<'py, u16>,
    weights: Floats<'py>,
    morph_targets: Vec<[Floats<'py>; 3]>,
}

impl Lists<'_> {
    fn mesh(&self) -> PyResult<Mesh> {
        let triangles = self.triangles.as_slice()?.as_chunks().0.to_vec();
        let mut mesh = Mesh::new(list(&self.positions)?, triangles);
        (mesh.normals, mesh.tangents) = (list(&self.normals)?, list(&self.tangents)?);
        (mesh.uvs, mesh.colors) = (list(&self.uvs)?, list(&self.colors)?);
        mesh.joints = self.joints.as_slice()?.as_chunks().0.to_vec();
        mesh.weights = list(&self.weights)?;
        for [positions, normals, tangents] in &self.morph_targets {
            let mut target = MorphTarget::default();
            (target.positions, target.normals) = (list(positions)?, list(normals)?);
            target.tangents = list(tangents)?;
            mesh.morph_targets.push(target);
        }
        Ok(mesh)
    }
}

/// A `Vec4` is aligned more strictly than an array need be, so this copies where `items` casts.
fn list<T: Pod>(values: &Floats) -> PyResult<Vec<T>> {
    Ok(bytemuck::pod_collect_to_vec(values.as_slice()?))
}

#[pyclass(frozen, module = "phalanx._native")]
pub struct SkinnedMesh(pub animation::SkinnedMesh);

#[pymethods]
impl SkinnedMesh {
    #[new]
    fn new(python: Python, lists: Lists, joint_count: usize) -> PyResult<Self> {
        let mesh = lists.mesh()?;
        python.detach(|| animation::SkinnedMesh::new(mesh, joint_count)).map(Self).map_err(refused)
    }

    fn vertex_count(&self) -> usize {
        self.0.vertex_count()
    }

    fn joint_count(&self) -> usize {
        self.0.joint_count()
    }

    fn read<'py>(&self, python: Python<'py>, name: &str) -> PyResult<NewFloats<'py>> {
        let mesh = self.0.mesh();
        Ok(match name {
            "positions" => flat(python, &mesh.positions),
            "normals" => flat(python, &mesh.normals),
            "tangents" => flat(python, &mesh.tangents),
            "uvs" => flat(python, &mesh.uvs),
            "colors" => flat(python, &mesh.colors),
            "weights" => flat(python, &mesh.weights),
            "morph_weights" => flat(python, self.0.morph_weights()),
            other => return Err(refused(format_args!("a mesh has no {other:?}"))),
        })
    }

    fn triangles<'py>(&self, python: Python<'py>) -> Bound<'py, PyArray1<u32>> {
        PyArray1::from_slice(python, self.0.mesh().triangles.as_flattened())
    }

    fn joints<'py>(&self, python: Python<'py>) -> Bound<'py, PyArray1<u32>> {
        let joints = self.0.mesh().joints.as_flattened();
        PyArray1::from_iter(python, joints.iter().map(|&joint| joint.into()))
    }

    fn morphed(&self, python: Python, weights: Vec<f32>) -> PyResult<Self> {
        python.detach(|| {
            let mut mesh = self.0.clone();
            mesh.set_morph_weights(&weights).map_err(refused)?;
            Ok(Self(mesh))
        })
    }

    /// A vertex has `stride` values, which says what they are.
    fn skin(
        &self,
        python: Python,
        palettes: Floats,
        stride: usize,
        threads: usize,
        mut out: PyReadwriteArray1<f32>,
    ) -> PyResult<()> {
        let layouts = [VertexLayout::POSITIONS, VertexLayout::NORMALS, VertexLayout::TANGENTS];
        let layout = layouts.into_iter().find(|layout| layout.stride() == stride);
        let layout =
            layout.ok_or_else(|| refused(format_args!("no vertex has {stride} values")))?;
        let (palettes, out) = (items(&palettes)?, out.as_slice_mut()?);
        let skin = || Skinner::new(layout)?.skin(&self.0, palettes, out);
        Threads(threads).run(python, skin)?.map_err(refused)
    }
}
