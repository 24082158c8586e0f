//! Drawing a frame: the shadow map, and then the picture.

use std::sync::Arc;

use phalanx::animation::Surface;
use phalanx::{Material, Texture};
use phalanx_stage::{Skinned, Stage};
use wgpu::{BindingResource, BufferUsages, TextureFormat, TextureUsages};

use crate::canvas::{Canvas, ShadowMap};
use crate::draws::{Collector, Frame};
use crate::error::{RenderError, Result};
use crate::globals::Globals;
use crate::gpu::{Gpu, plain_texture};
use crate::materials::Materials;
use crate::meshes::Meshes;
use crate::pipelines::Pipelines;
use crate::{Camera, skinning};

/// Draws stages. It keeps the meshes and textures of the last one on the GPU, so use one for all frames.
pub struct Renderer {
    pub(crate) gpu: Gpu,
    pipelines: Pipelines,
    meshes: Meshes,
    materials: Materials,
    shadow_map: ShadowMap,
    canvas: Option<Canvas>,
}

impl Renderer {
    /// A renderer on the fastest adapter, which may be a software one. It needs no display.
    ///
    /// # Errors
    ///
    /// If there is no adapter, or it cannot be opened.
    pub fn new() -> Result<Self> {
        Gpu::new(&Gpu::instance(), None).map(Self::on)
    }

    pub(crate) fn on(gpu: Gpu) -> Self {
        let (pipelines, shadow_map) = (Pipelines::new(&gpu), ShadowMap::new(&gpu));
        let (meshes, materials) = Default::default();
        Self { gpu, pipelines, meshes, materials, shadow_map, canvas: None }
    }

    /// What the driver calls its adapter.
    pub fn adapter_name(&self) -> String {
        self.gpu.adapter.get_info().name
    }

    /// A picture of this width and height, in sRGB. [`Texture::encoded`] makes a PNG of it.
    ///
    /// # Errors
    ///
    /// If a side is zero or too long, the camera is not valid, or the driver fails.
    pub fn picture(&mut self, stage: &Stage, camera: &Camera, size: [u32; 2]) -> Result<Texture> {
        let longest = self.gpu.device.limits().max_texture_dimension_2d.min(Texture::LONGEST_SIDE);
        if !size.iter().all(|side| (1..=longest).contains(side)) {
            return Err(RenderError::Size { size, longest });
        }
        let usage = TextureUsages::RENDER_ATTACHMENT | TextureUsages::COPY_SRC;
        let picture = self.gpu.device.create_texture(&plain_texture(
            size,
            TextureFormat::Rgba8UnormSrgb,
            usage,
        ));
        let mut commands = self.draw(stage, camera, None, &picture)?;

        let [width, height] = size;
        let stride = (4 * width).next_multiple_of(wgpu::COPY_BYTES_PER_ROW_ALIGNMENT);
        let usage = BufferUsages::MAP_READ | BufferUsages::COPY_DST;
        let buffer = &self.gpu.blank_buffer(usage, u64::from(stride) * u64::from(height));
        let layout =
            wgpu::TexelCopyBufferLayout { bytes_per_row: Some(stride), ..Default::default() };
        commands.copy_texture_to_buffer(
            picture.as_image_copy(),
            wgpu::TexelCopyBufferInfo { buffer, layout },
            picture.size(),
        );
        let bytes = self.gpu.finish_and_read(commands, buffer)?;
        let rows = Vec::from_iter(
            bytes.chunks(stride as usize).map(|row| &row.as_chunks().0[..width as usize]),
        );
        Texture::new(width, height, rows.concat()).map_err(RenderError::driver)
    }

    /// The vertices of a skinned mesh, as the vertex shader moves them.
    ///
    /// # Errors
    ///
    /// If the driver fails.
    pub fn skin(&mut self, skinned: &Skinned) -> Result<Surface> {
        self.meshes.sweep();
        skinning::read_back(&self.gpu, &mut self.pipelines, &mut self.meshes, skinned)
    }

    /// The commands that draw a stage. A caption's base colour texture goes in the top left corner.
    pub(crate) fn draw(
        &mut self,
        stage: &Stage,
        camera: &Camera,
        caption: Option<&Arc<Material>>,
        picture: &wgpu::Texture,
    ) -> Result<wgpu::CommandEncoder> {
        if !camera.is_valid() {
            return Err(RenderError::Camera);
        }
        let globals = Globals::new(camera, [picture.width(), picture.height()]);
        let frame = self.collect(stage, caption, &globals)?;
        let instances = self.gpu.buffer(BufferUsages::VERTEX, &frame.instances)?;
        let canvas = self.canvas.take().filter(|canvas| canvas.suits(picture));
        let canvas = canvas.unwrap_or_else(|| Canvas::new(&self.gpu, picture));

        let mut commands = self.gpu.device.create_command_encoder(&Default::default());
        self.fill(
            self.shadow_map.pass(&mut commands),
            None,
            globals.of_the_sun(),
            &frame,
            &instances,
        )?;
        self.fill(
            canvas.pass(&mut commands, picture),
            Some(picture.format()),
            globals,
            &frame,
            &instances,
        )?;
        self.canvas = Some(canvas);
        Ok(commands)
    }

    fn collect(
        &mut self,
        stage: &Stage,
        caption: Option<&Arc<Material>>,
        globals: &Globals,
    ) -> Result<Frame> {
        let Self { gpu, pipelines, meshes, materials, .. } = self;
        let (layouts, (frame, open)) = (&pipelines.layouts, Default::default());
        let frame = Collector { gpu, layouts, meshes, materials, globals, frame, open }
            .collect(stage, caption);
        meshes.sweep();
        materials.sweep();
        frame
    }

    /// Draws a frame in a picture of some format, or with `None` in the shadow map.
    fn fill(
        &mut self,
        mut pass: wgpu::RenderPass,
        format: Option<TextureFormat>,
        globals: Globals,
        frame: &Frame,
        instances: &wgpu::Buffer,
    ) -> Result<()> {
        let Self { gpu, pipelines, shadow_map: ShadowMap { depths, stand_in, sampler }, .. } = self;
        let globals = gpu.buffer(BufferUsages::UNIFORM, &[globals])?;
        let shadows =
            BindingResource::TextureView(if format.is_some() { depths } else { stand_in });
        let resources = [globals.as_entire_binding(), shadows, BindingResource::Sampler(sampler)];
        pass.set_bind_group(0, &gpu.bind(&pipelines.layouts.globals, resources), &[]);
        pass.set_bind_group(2, &frame.palettes.bind(gpu, pipelines)?, &[]);

        for draw in frame.draws.iter().filter(|draw| draw.casts_shadows || format.is_some()) {
            pass.set_pipeline(pipelines.get(gpu, draw.style, format));
            pass.set_bind_group(1, &draw.material, &[]);
            if !draw.place.is_empty() {
                pass.set_vertex_buffer(0, instances.slice(draw.place.clone()));
            }
            match &draw.mesh {
                Some(mesh) => {
                    pass.set_bind_group(3, &mesh.influences, &[]);
                    pass.set_vertex_buffer(1, mesh.vertices.slice(..));
                    pass.set_index_buffer(mesh.indices.slice(..), wgpu::IndexFormat::Uint32);
                    pass.draw_indexed(0..mesh.index_count, 0, 0..draw.instance_count);
                }
                None => pass.draw(0..4, 0..draw.instance_count),
            }
        }
        Ok(())
    }
}

impl std::fmt::Debug for Renderer {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(formatter, "Renderer on {}", self.adapter_name())
    }
}
