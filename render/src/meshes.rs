//! Meshes on the GPU.

use std::sync::Arc;

use bytemuck::{Pod, Zeroable};
use phalanx::animation::{Mesh, SkinnedMesh};
use phalanx::glam::{Vec2, Vec3, Vec4};
use wgpu::BufferUsages;

use crate::cache::{Cache, address};
use crate::error::Result;
use crate::gpu::Gpu;

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Vertex {
    position: Vec3,
    normal: Vec3,
    uv: Vec2,
    color: Vec4,
}

/// One of the joints that a vertex follows.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Influence {
    joint: u32,
    weight: f32,
}

#[derive(Clone)]
pub struct GpuMesh {
    pub vertices: wgpu::Buffer,
    pub indices: wgpu::Buffer,
    pub index_count: u32,
    /// A skinned one's.
    pub influences: Option<wgpu::BindGroup>,
}

impl GpuMesh {
    pub fn new(gpu: &Gpu, mesh: &Mesh) -> Result<Self> {
        Ok(Self {
            vertices: vertex_buffer(gpu, mesh, &[])?,
            indices: gpu.buffer(BufferUsages::INDEX, &mesh.triangles)?,
            index_count: 3 * mesh.triangles.len() as u32,
            influences: None,
        })
    }
}

fn vertex_buffer(gpu: &Gpu, mesh: &Mesh, morph_weights: &[f32]) -> Result<wgpu::Buffer> {
    let mut vertices = Vec::from_iter((0..mesh.positions.len()).map(|at| Vertex {
        position: mesh.positions[at],
        normal: mesh.normals[at],
        uv: mesh.uvs.get(at).copied().unwrap_or_default(),
        color: mesh.colors.get(at).copied().unwrap_or(Vec4::ONE),
    }));
    for (target, &weight) in mesh.morph_targets.iter().zip(morph_weights) {
        vertices
            .iter_mut()
            .zip(&target.positions)
            .for_each(|(vertex, &by)| vertex.position += by * weight);
        vertices
            .iter_mut()
            .zip(&target.normals)
            .for_each(|(vertex, &by)| vertex.normal += by * weight);
    }
    gpu.buffer(BufferUsages::VERTEX | BufferUsages::STORAGE, &vertices)
}

/// Each is kept with what it was made from.
#[derive(Default)]
pub struct Meshes {
    rigid: Cache<usize, (GpuMesh, Arc<Mesh>)>,
    skinned: Cache<usize, (GpuMesh, SkinnedMesh)>,
}

impl Meshes {
    pub fn rigid(&mut self, gpu: &Gpu, mesh: &Arc<Mesh>) -> Result<GpuMesh> {
        let make = || Ok((GpuMesh::new(gpu, mesh)?, Arc::clone(mesh)));
        Ok(self.rigid.get_or_make(address(&**mesh), make)?.0.clone())
    }

    /// With its morphs applied.
    pub fn skinned(
        &mut self,
        gpu: &Gpu,
        layout: &wgpu::BindGroupLayout,
        skinned: &SkinnedMesh,
    ) -> Result<GpuMesh> {
        let mesh = skinned.mesh();
        let make = || {
            let pairs = mesh.joints.as_flattened().iter().zip(mesh.weights.as_flattened());
            let influences =
                pairs.map(|(&joint, &weight)| Influence { joint: joint.into(), weight });
            let buffer = gpu.buffer(BufferUsages::STORAGE, &Vec::from_iter(influences))?;
            let influences = Some(gpu.bind(layout, [buffer.as_entire_binding()]));
            Ok((GpuMesh { influences, ..GpuMesh::new(gpu, mesh)? }, skinned.clone()))
        };
        let mut made = self.skinned.get_or_make(address(mesh), make)?.0.clone();
        if is_morphed(skinned) {
            made.vertices = vertex_buffer(gpu, mesh, skinned.morph_weights())?;
        }
        Ok(made)
    }

    pub fn sweep(&mut self) {
        self.rigid.sweep();
        self.skinned.sweep();
    }
}

pub fn is_morphed(mesh: &SkinnedMesh) -> bool {
    mesh.morph_weights().iter().any(|&weight| weight != 0.0)
}
