//! A material as a shader reads it.

use bytemuck::{Pod, Zeroable};

use super::{Alpha, Material, Texture};

/// A [`Material`] as 96 plain bytes, with no hidden padding. They are laid out as this is in WGSL, in a
/// uniform or a storage buffer:
///
/// ```wgsl
/// struct Material {
///     base_color: vec4<f32>,
///     emissive: vec3<f32>,
///     metallic: f32,
///     texture_indices: vec4<i32>,
///     uv_transform: mat3x2<f32>,
///     roughness: f32,
///     normal_scale: f32,
///     alpha_cutoff: f32,
///     flags: u32,
/// }
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable)]
#[repr(C)]
pub struct GpuMaterial {
    /// Linear red, green, blue and alpha.
    pub base_color: [f32; 4],
    /// Linear red, green and blue.
    pub emissive: [f32; 3],
    /// From 0 to 1.
    pub metallic: f32,
    /// Where each of [`Material::textures`] is in a list of textures, or −1 if there is none.
    pub texture_indices: [i32; 4],
    /// [`Material::uv_transform`], by columns.
    pub uv_transform: [[f32; 2]; 3],
    /// From 0 to 1.
    pub roughness: f32,
    /// Scales the slopes of the normal texture.
    pub normal_scale: f32,
    /// The surface has holes where its alpha is less than this, which is zero unless it is a mask.
    pub alpha_cutoff: f32,
    /// Any of [`BLENDS`](Self::BLENDS) and [`DOUBLE_SIDED`](Self::DOUBLE_SIDED).
    pub flags: u32,
    /// Makes the size a multiple of 16. It is zero.
    padding: [u32; 2],
}

impl GpuMaterial {
    /// What is behind shows through.
    pub const BLENDS: u32 = 1;
    /// It can be seen from behind.
    pub const DOUBLE_SIDED: u32 = 2;

    /// Packs a material, and adds to `textures` those of its own that are not there yet.
    pub fn new(material: &Material, textures: &mut Vec<Texture>) -> Self {
        let mut index_of = |texture: &Texture| {
            let index = textures.iter().position(|other| other == texture);
            index.unwrap_or_else(|| {
                textures.push(texture.clone());
                textures.len() - 1
            }) as i32
        };
        let flag = |flag: u32, is_set: bool| flag * u32::from(is_set);
        Self {
            base_color: material.base_color.into(),
            emissive: material.emissive.into(),
            metallic: material.metallic,
            texture_indices: material.textures().map(|texture| texture.map_or(-1, &mut index_of)),
            uv_transform: material.uv_transform().to_cols_array_2d(),
            roughness: material.roughness,
            normal_scale: material.normal_scale,
            alpha_cutoff: if let Alpha::Mask(cutoff) = material.alpha { cutoff } else { 0.0 },
            flags: flag(Self::BLENDS, material.alpha == Alpha::Blend)
                | flag(Self::DOUBLE_SIDED, material.is_double_sided),
            padding: [0; 2],
        }
    }

    /// Some materials, ready to be copied to a GPU.
    pub fn as_bytes(materials: &[Self]) -> &[u8] {
        bytemuck::cast_slice(materials)
    }
}
