//! Palettes on the GPU, and reading back the vertices that they move.

use bytemuck::{Pod, Zeroable};
use phalanx::animation::{BoneMatrix, Surface};
use phalanx::glam::{Vec3, Vec4};
use phalanx_stage::{Palette, Skinned};
use wgpu::BufferUsages;

use crate::error::Result;
use crate::gpu::Gpu;
use crate::meshes::Meshes;
use crate::pipelines::Pipelines;

/// Where one instance's palette is among a frame's matrices, as `Skin` is in `skinning.wgsl`.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Skin {
    first_joint: u32,
    /// [`RAW`] if there are none.
    first_inverse_bind: u32,
    /// For each vertex.
    influence_count: u32,
}

const RAW: u32 = u32::MAX;

/// A frame's palettes, one after another.
#[derive(Default)]
pub struct Palettes {
    matrices: Vec<BoneMatrix>,
    /// Where the last inverse binds are. A crowd has the same ones again and again.
    last_binds: std::ops::Range<usize>,
}

impl Palettes {
    pub fn add(&mut self, skinned: &Skinned) -> Skin {
        let (joints, first_inverse_bind) = match skinned.palette() {
            Palette::Raw(matrices) => (matrices, RAW),
            Palette::Bound { joints, inverse_binds } => {
                if self.matrices[self.last_binds.clone()] != *inverse_binds {
                    self.last_binds =
                        self.matrices.len()..self.matrices.len() + inverse_binds.len();
                    self.matrices.extend(inverse_binds);
                }
                (joints, self.last_binds.start as u32)
            }
        };
        let first_joint = self.matrices.len() as u32;
        self.matrices.extend(joints);
        Skin {
            first_joint,
            first_inverse_bind,
            influence_count: 4 * skinned.mesh().mesh().joint_sets() as u32,
        }
    }

    pub fn bind(&self, gpu: &Gpu, pipelines: &Pipelines) -> Result<wgpu::BindGroup> {
        let buffer = gpu.buffer(BufferUsages::STORAGE, &self.matrices)?;
        Ok(gpu.bind(&pipelines.layouts.list, [buffer.as_entire_binding()]))
    }
}

/// Runs the function that the vertex shader runs, once for each vertex.
pub fn read_back(
    gpu: &Gpu,
    pipelines: &mut Pipelines,
    meshes: &mut Meshes,
    skinned: &Skinned,
) -> Result<Surface> {
    /// As in `readback.wgsl`.
    const WORKGROUP: u32 = 256;

    let (mut palettes, count) = (Palettes::default(), skinned.mesh().vertex_count());
    let skin = gpu.buffer(BufferUsages::STORAGE, &[palettes.add(skinned)])?;
    let mesh = meshes.skinned(gpu, &pipelines.layouts.list, skinned.mesh())?;
    let size = (count * size_of::<[Vec4; 2]>()) as u64;
    let moved = gpu.blank_buffer(BufferUsages::STORAGE | BufferUsages::COPY_SRC, size);
    let copy = gpu.blank_buffer(BufferUsages::MAP_READ | BufferUsages::COPY_DST, size);

    let mut commands = gpu.device.create_command_encoder(&Default::default());
    let mut pass = commands.begin_compute_pass(&Default::default());
    pass.set_pipeline(&pipelines.readback(gpu));
    let buffers = [&skin, &mesh.vertices, &moved].map(wgpu::Buffer::as_entire_binding);
    pass.set_bind_group(0, &gpu.bind(&pipelines.layouts.readback, buffers), &[]);
    pass.set_bind_group(2, &palettes.bind(gpu, pipelines)?, &[]);
    pass.set_bind_group(3, &mesh.influences, &[]);
    pass.dispatch_workgroups((count as u32).div_ceil(WORKGROUP), 1, 1);
    drop(pass);
    commands.copy_buffer_to_buffer(&moved, 0, &copy, 0, size);

    let mut surface = Surface::default();
    for bytes in gpu.finish_and_read(commands, &copy)?.chunks_exact(size_of::<[Vec4; 2]>()) {
        let [position, normal]: [Vec3; 2] =
            bytemuck::pod_read_unaligned::<[Vec4; 2]>(bytes).map(Vec4::truncate);
        surface.positions.push(position);
        surface.normals.push(normal);
    }
    Ok(surface)
}
