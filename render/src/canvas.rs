//! What the passes draw on.

use wgpu::{LoadOp, Operations, StoreOp, TextureFormat, TextureUsages, TextureView};

use crate::globals::SHADOW_SIZE;
use crate::gpu::{Gpu, plain_texture};
use crate::pipelines::{DEPTH, SAMPLES};

/// The samples of a picture's colours and depths.
pub struct Canvas {
    size: wgpu::Extent3d,
    format: TextureFormat,
    colors: TextureView,
    depths: TextureView,
}

impl Canvas {
    pub fn new(gpu: &Gpu, picture: &wgpu::Texture) -> Self {
        let [colors, depths] = [picture.format(), DEPTH].map(|format| {
            let plain = plain_texture(
                [picture.width(), picture.height()],
                format,
                TextureUsages::RENDER_ATTACHMENT,
            );
            let sampled = wgpu::TextureDescriptor { sample_count: SAMPLES, ..plain };
            gpu.device.create_texture(&sampled).create_view(&Default::default())
        });
        Self { size: picture.size(), format: picture.format(), colors, depths }
    }

    pub fn suits(&self, picture: &wgpu::Texture) -> bool {
        (self.size, self.format) == (picture.size(), picture.format())
    }

    /// A pass that ends with its samples merged into `picture`.
    pub fn pass<'a>(
        &self,
        commands: &'a mut wgpu::CommandEncoder,
        picture: &wgpu::Texture,
    ) -> wgpu::RenderPass<'a> {
        commands.begin_render_pass(&wgpu::RenderPassDescriptor {
            color_attachments: &[Some(wgpu::RenderPassColorAttachment {
                view: &self.colors,
                depth_slice: None,
                resolve_target: Some(&picture.create_view(&Default::default())),
                ops: Operations {
                    load: LoadOp::Clear(wgpu::Color::BLACK),
                    store: StoreOp::Discard,
                },
            })],
            depth_stencil_attachment: cleared(&self.depths, StoreOp::Discard),
            ..Default::default()
        })
    }
}

/// The depths that the sun sees.
pub struct ShadowMap {
    pub depths: TextureView,
    /// Is bound in their place while they are drawn.
    pub stand_in: TextureView,
    pub sampler: wgpu::Sampler,
}

impl ShadowMap {
    pub fn new(gpu: &Gpu) -> Self {
        let [depths, stand_in] = [SHADOW_SIZE, 1].map(|side| {
            let usage = TextureUsages::RENDER_ATTACHMENT | TextureUsages::TEXTURE_BINDING;
            gpu.device
                .create_texture(&plain_texture([side; 2], DEPTH, usage))
                .create_view(&Default::default())
        });
        let sampler = gpu.device.create_sampler(&wgpu::SamplerDescriptor {
            mag_filter: wgpu::FilterMode::Linear,
            min_filter: wgpu::FilterMode::Linear,
            compare: Some(wgpu::CompareFunction::GreaterEqual),
            ..Default::default()
        });
        Self { depths, stand_in, sampler }
    }

    pub fn pass<'a>(&self, commands: &'a mut wgpu::CommandEncoder) -> wgpu::RenderPass<'a> {
        let depth_stencil_attachment = cleared(&self.depths, StoreOp::Store);
        commands.begin_render_pass(&wgpu::RenderPassDescriptor {
            depth_stencil_attachment,
            ..Default::default()
        })
    }
}

fn cleared(
    view: &TextureView,
    store: StoreOp,
) -> Option<wgpu::RenderPassDepthStencilAttachment<'_>> {
    let depth_ops = Some(Operations { load: LoadOp::Clear(0.0), store });
    Some(wgpu::RenderPassDepthStencilAttachment { view, depth_ops, stencil_ops: None })
}
