//! The shaders, and the pipelines made of them. Each is compiled when it is first needed.

use rustc_hash::FxHashMap;
use wgpu::{
    BindingType, BufferBindingType, ShaderStages, TextureFormat, VertexStepMode, vertex_attr_array,
};

use crate::gpu::Gpu;

pub const SAMPLES: u32 = 4;
pub const DEPTH: TextureFormat = TextureFormat::Depth32Float;

const DRAWING: &str = concat!(
    include_str!("shaders/lighting.wgsl"),
    include_str!("shaders/material.wgsl"),
    include_str!("shaders/skinning.wgsl"),
    include_str!("shaders/meshes.wgsl"),
    include_str!("shaders/particles.wgsl"),
    include_str!("shaders/screen.wgsl"),
);
const READBACK: &str =
    concat!(include_str!("shaders/skinning.wgsl"), include_str!("shaders/readback.wgsl"));

/// What is drawn, which picks the shaders.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Kind {
    Rigid,
    Skinned,
    Particles,
    Marker,
    Sky,
    Caption,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Style {
    pub kind: Kind,
    pub blends: bool,
    pub has_holes: bool,
    pub hides_backs: bool,
    pub has_color_texture: bool,
    pub has_other_textures: bool,
}

impl Style {
    pub const fn plain(kind: Kind) -> Self {
        Self {
            kind,
            blends: matches!(kind, Kind::Caption),
            has_holes: false,
            hides_backs: false,
            has_color_texture: false,
            has_other_textures: false,
        }
    }

    /// The vertex shader, and the fragment shaders for a picture and for the shadow map.
    fn entry_points(self) -> (&'static str, &'static str, Option<&'static str>) {
        let (lit, shadow) = match self.has_holes {
            true => ("lit_with_holes", Some("holes")),
            false => ("lit", None),
        };
        match self.kind {
            Kind::Rigid => ("rigid", lit, shadow),
            Kind::Skinned => ("skinned", lit, shadow),
            Kind::Particles => ("particle", "lit_particle", Some("particle_shadow")),
            Kind::Marker => ("marker", "unlit", None),
            Kind::Sky => ("whole_screen", "backdrop", None),
            Kind::Caption => ("corner", "caption", None),
        }
    }

    fn buffers(self) -> &'static [Option<wgpu::VertexBufferLayout<'static>>] {
        const fn packed(
            step_mode: VertexStepMode,
            attributes: &'static [wgpu::VertexAttribute],
        ) -> Option<wgpu::VertexBufferLayout<'static>> {
            let last = attributes[attributes.len() - 1];
            Some(wgpu::VertexBufferLayout {
                array_stride: last.offset + last.format.size(),
                step_mode,
                attributes,
            })
        }
        use VertexStepMode::{Instance, Vertex};
        type Layout = Option<wgpu::VertexBufferLayout<'static>>;
        const MESH: Layout = packed(
            Vertex,
            &vertex_attr_array![0 => Float32x3, 1 => Float32x3, 2 => Float32x2, 3 => Float32x4],
        );
        const MATRIX: Layout = packed(
            Instance,
            &vertex_attr_array![4 => Float32x3, 5 => Float32x3, 6 => Float32x3, 7 => Float32x3],
        );
        const SKIN: Layout = packed(Instance, &vertex_attr_array![4 => Uint32x3]);
        const BALL: Layout =
            packed(Instance, &vertex_attr_array![0 => Float32x3, 1 => Float32, 2 => Float32]);
        match self.kind {
            Kind::Rigid | Kind::Marker => &[MATRIX, MESH],
            Kind::Skinned => &[SKIN, MESH],
            Kind::Particles => &[BALL],
            Kind::Sky | Kind::Caption => &[],
        }
    }
}

pub struct Layouts {
    pub globals: wgpu::BindGroupLayout,
    pub material: wgpu::BindGroupLayout,
    /// One storage buffer, to be read.
    pub list: wgpu::BindGroupLayout,
    pub readback: wgpu::BindGroupLayout,
}

impl Layouts {
    fn new(gpu: &Gpu) -> Self {
        let layout = |visibility: ShaderStages, types: &[BindingType]| {
            let entries = (0..).zip(types).map(|(binding, &ty)| wgpu::BindGroupLayoutEntry {
                binding,
                visibility,
                ty,
                count: None,
            });
            let entries = &Vec::from_iter(entries);
            gpu.device
                .create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor { label: None, entries })
        };
        let buffer =
            |ty| BindingType::Buffer { ty, has_dynamic_offset: false, min_binding_size: None };
        let uniform = buffer(BufferBindingType::Uniform);
        let [read, written] =
            [true, false].map(|read_only| buffer(BufferBindingType::Storage { read_only }));
        let sampled = |sample_type, sampler| {
            let view_dimension = wgpu::TextureViewDimension::D2;
            [
                BindingType::Texture { sample_type, view_dimension, multisampled: false },
                BindingType::Sampler(sampler),
            ]
        };
        let shadow = sampled(wgpu::TextureSampleType::Depth, wgpu::SamplerBindingType::Comparison);
        let image = sampled(
            wgpu::TextureSampleType::Float { filterable: true },
            wgpu::SamplerBindingType::Filtering,
        );
        Self {
            globals: layout(ShaderStages::VERTEX_FRAGMENT, &[&[uniform], &shadow[..]].concat()),
            material: layout(
                ShaderStages::VERTEX_FRAGMENT,
                &[&[uniform], [image; 4].as_flattened()].concat(),
            ),
            list: layout(ShaderStages::VERTEX | ShaderStages::COMPUTE, &[read]),
            readback: layout(ShaderStages::COMPUTE, &[read, read, written]),
        }
    }
}

pub struct Pipelines {
    pub layouts: Layouts,
    module: wgpu::ShaderModule,
    /// By the picture's format, which the shadow map has none of.
    drawing: FxHashMap<(Style, Option<TextureFormat>), wgpu::RenderPipeline>,
    readback: Option<wgpu::ComputePipeline>,
}

impl Pipelines {
    pub fn new(gpu: &Gpu) -> Self {
        let (layouts, module) = (Layouts::new(gpu), compile(gpu, DRAWING));
        Self { layouts, module, drawing: FxHashMap::default(), readback: None }
    }

    /// For a picture of this format, or with `None` for the shadow map.
    pub fn get(
        &mut self,
        gpu: &Gpu,
        style: Style,
        format: Option<TextureFormat>,
    ) -> &wgpu::RenderPipeline {
        let Self { layouts, module, drawing, .. } = self;
        drawing.entry((style, format)).or_insert_with(|| make(gpu, layouts, module, style, format))
    }

    pub fn readback(&mut self, gpu: &Gpu) -> wgpu::ComputePipeline {
        let Layouts { readback, list, .. } = &self.layouts;
        let make = || {
            gpu.device.create_compute_pipeline(&wgpu::ComputePipelineDescriptor {
                label: None,
                layout: Some(&pipeline_layout(
                    gpu,
                    &[Some(readback), None, Some(list), Some(list)],
                )),
                module: &compile(gpu, READBACK),
                entry_point: None,
                compilation_options: Default::default(),
                cache: None,
            })
        };
        self.readback.get_or_insert_with(make).clone()
    }
}

fn compile(gpu: &Gpu, source: &str) -> wgpu::ShaderModule {
    let source = wgpu::ShaderSource::Wgsl(source.into());
    gpu.device.create_shader_module(wgpu::ShaderModuleDescriptor { label: None, source })
}

fn pipeline_layout(
    gpu: &Gpu,
    bind_group_layouts: &[Option<&wgpu::BindGroupLayout>],
) -> wgpu::PipelineLayout {
    gpu.device.create_pipeline_layout(&wgpu::PipelineLayoutDescriptor {
        bind_group_layouts,
        ..Default::default()
    })
}

fn make(
    gpu: &Gpu,
    layouts: &Layouts,
    module: &wgpu::ShaderModule,
    style: Style,
    format: Option<TextureFormat>,
) -> wgpu::RenderPipeline {
    let groups = [&layouts.globals, &layouts.material, &layouts.list, &layouts.list].map(Some);
    let group_count = match style.kind {
        Kind::Sky => 1,
        Kind::Skinned => 4,
        _ => 2,
    };
    let (vertex, in_picture, in_shadow) = style.entry_points();
    let blend = style.blends.then_some(wgpu::BlendState::ALPHA_BLENDING);
    let targets = Vec::from_iter(
        format.map(|format| Some(wgpu::ColorTargetState { blend, ..format.into() })),
    );
    let fragment = if format.is_some() { Some(in_picture) } else { in_shadow };
    let constants = &[
        ("has_color_texture", style.has_color_texture.into()),
        ("has_other_textures", style.has_other_textures.into()),
    ];
    let options = wgpu::PipelineCompilationOptions { constants, ..Default::default() };
    let is_strip = matches!(style.kind, Kind::Particles | Kind::Sky | Kind::Caption);
    gpu.device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
        label: Some(vertex),
        layout: Some(&pipeline_layout(gpu, &groups[..group_count])),
        vertex: wgpu::VertexState {
            module,
            entry_point: Some(vertex),
            compilation_options: options.clone(),
            buffers: style.buffers(),
        },
        primitive: wgpu::PrimitiveState {
            topology: if is_strip {
                wgpu::PrimitiveTopology::TriangleStrip
            } else {
                Default::default()
            },
            cull_mode: style.hides_backs.then_some(wgpu::Face::Back),
            ..Default::default()
        },
        depth_stencil: Some(wgpu::DepthStencilState {
            format: DEPTH,
            depth_write_enabled: Some(!style.blends || format.is_none()),
            depth_compare: Some(wgpu::CompareFunction::GreaterEqual),
            stencil: Default::default(),
            bias: Default::default(),
        }),
        multisample: wgpu::MultisampleState {
            count: format.map_or(1, |_| SAMPLES),
            ..Default::default()
        },
        fragment: fragment.map(|name| wgpu::FragmentState {
            module,
            entry_point: Some(name),
            compilation_options: options.clone(),
            targets: &targets,
        }),
        multiview_mask: None,
        cache: None,
    })
}
