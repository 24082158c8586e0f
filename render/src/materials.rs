//! Materials and their textures on the GPU.

use std::sync::Arc;

use phalanx::glam::UVec2;
use phalanx::{GpuMaterial, Material, Sampling, Texture, Wrap};
use wgpu::util::{DeviceExt, TextureDataOrder};
use wgpu::{AddressMode, BindingResource, BufferUsages, FilterMode, TextureFormat, TextureUsages};

use crate::cache::{Cache, address};
use crate::error::Result;
use crate::gpu::{Gpu, plain_texture};

/// Which of [`Material::textures`] hold colours, and so are in sRGB.
const HOLDS_COLORS: [bool; 4] = [true, false, false, true];

type Sampled = (wgpu::TextureView, wgpu::Sampler);

#[derive(Default)]
pub struct Materials {
    /// Each is kept with what it was made from.
    bound: Cache<usize, (wgpu::BindGroup, Arc<Material>)>,
    textures: Cache<(Option<Texture>, bool), Sampled>,
}

impl Materials {
    pub fn get(
        &mut self,
        gpu: &Gpu,
        layout: &wgpu::BindGroupLayout,
        material: &Arc<Material>,
    ) -> Result<wgpu::BindGroup> {
        let mut sampled = Vec::new();
        for (texture, is_srgb) in material.textures().into_iter().zip(HOLDS_COLORS) {
            let make = || Ok(upload(gpu, texture, is_srgb));
            sampled.push(self.textures.get_or_make((texture.cloned(), is_srgb), make)?.clone());
        }
        let make = || {
            let packed =
                gpu.buffer(BufferUsages::UNIFORM, &[GpuMaterial::new(material, &mut Vec::new())])?;
            let pairs = sampled.iter().flat_map(|(view, sampler)| {
                [BindingResource::TextureView(view), BindingResource::Sampler(sampler)]
            });
            Ok((
                gpu.bind(layout, [packed.as_entire_binding()].into_iter().chain(pairs)),
                Arc::clone(material),
            ))
        };
        Ok(self.bound.get_or_make(address(&**material), make)?.0.clone())
    }

    pub fn sweep(&mut self) {
        self.bound.sweep();
        self.textures.sweep();
    }
}

/// With no texture, one pixel stands in, which is never read.
fn upload(gpu: &Gpu, texture: Option<&Texture>, is_srgb: bool) -> Sampled {
    let size = texture.map_or([1, 1], |texture| [texture.width(), texture.height()]);
    let (levels, mip_level_count) =
        mip_chain(size.into(), texture.map_or(&[[0; 4]], Texture::pixels), is_srgb);
    let format = if is_srgb { TextureFormat::Rgba8UnormSrgb } else { TextureFormat::Rgba8Unorm };
    let plain = plain_texture(size, format, TextureUsages::TEXTURE_BINDING);
    let image = gpu.device.create_texture_with_data(
        &gpu.queue,
        &wgpu::TextureDescriptor { mip_level_count, ..plain },
        TextureDataOrder::default(),
        levels.as_flattened(),
    );
    (
        image.create_view(&Default::default()),
        sampler(gpu, texture.map(Texture::sampling).unwrap_or_default()),
    )
}

fn sampler(gpu: &Gpu, sampling: Sampling) -> wgpu::Sampler {
    let [address_mode_u, address_mode_v] = sampling.wrap.map(|wrap| match wrap {
        Wrap::Repeat => AddressMode::Repeat,
        Wrap::Mirror => AddressMode::MirrorRepeat,
        Wrap::Clamp => AddressMode::ClampToEdge,
    });
    // In software, anisotropic filtering takes most of a frame.
    let is_software = gpu.adapter.get_info().device_type == wgpu::DeviceType::Cpu;
    gpu.device.create_sampler(&wgpu::SamplerDescriptor {
        address_mode_u,
        address_mode_v,
        mag_filter: if sampling.is_pixelated { FilterMode::Nearest } else { FilterMode::Linear },
        min_filter: FilterMode::Linear,
        mipmap_filter: wgpu::MipmapFilterMode::Linear,
        anisotropy_clamp: if sampling.is_pixelated || is_software { 1 } else { 16 },
        ..Default::default()
    })
}

/// An image and each halving of it, one after another, and how many they are.
fn mip_chain(mut size: UVec2, pixels: &[[u8; 4]], is_srgb: bool) -> (Vec<[u8; 4]>, u32) {
    let (mut chain, mut start, mut count) = (pixels.to_vec(), 0, 1);
    while size.max_element() > 1 {
        let (half, end) = ((size / 2).max(UVec2::ONE), chain.len());
        for at in (0..half.y).flat_map(|y| (0..half.x).map(move |x| UVec2::new(x, y))) {
            let four = [UVec2::ZERO, UVec2::X, UVec2::Y, UVec2::ONE].map(|step| {
                let from = (2 * at + step).min(size - 1);
                chain[start + (from.y * size.x + from.x) as usize]
            });
            chain.push(std::array::from_fn(|channel| {
                let values = four.iter().map(|pixel| f32::from(pixel[channel]));
                // Light adds, and not its encoding, whose square is near enough to it.
                let mean = match is_srgb && channel < 3 {
                    true => (values.map(|value| value * value).sum::<f32>() / 4.0).sqrt(),
                    false => values.sum::<f32>() / 4.0,
                };
                (mean + 0.5) as u8
            }));
        }
        (size, start, count) = (half, end, count + 1);
    }
    (chain, count)
}
