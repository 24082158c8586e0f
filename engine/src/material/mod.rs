//! How surfaces look: materials and their textures, as plain data. Nothing here changes the physics.

mod budget;
pub(crate) mod image;
mod packed;
mod patterns;
mod texture;

use std::sync::{Arc, LazyLock};

use glam::{Affine2, Vec2, Vec3, Vec4};

pub(crate) use budget::TextureBudget;
pub use packed::GpuMaterial;
pub use texture::{Sampling, Texture, TextureError, Wrap};

/// A surface in glTF's metallic-roughness model. Colours are linear, and each texture multiplies the
/// value that it is named for.
///
/// ```
/// use phalanx::glam::Vec4;
/// use phalanx::{Material, Texture};
///
/// let mut tiles = Material::colored(Vec4::ONE);
/// tiles.base_color_texture = Some(Texture::checkerboard(256, 8, [[230; 4], [40, 60, 90, 255]])?);
/// tiles.roughness = 0.2;
/// # Ok::<(), phalanx::TextureError>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Material {
    /// It may be empty.
    pub name: String,
    /// Red, green, blue and alpha, from 0 to 1.
    pub base_color: Vec4,
    /// From 0, for an insulator, to 1.
    pub metallic: f32,
    /// From 0, for a mirror, to 1.
    pub roughness: f32,
    /// The light that it gives off.
    pub emissive: Vec3,
    /// In sRGB, with alpha.
    pub base_color_texture: Option<Texture>,
    /// In tangent space: red points along u, and green up the image.
    pub normal_texture: Option<Texture>,
    /// Roughness is its green, and metalness its blue.
    pub metallic_roughness_texture: Option<Texture>,
    /// In sRGB.
    pub emissive_texture: Option<Texture>,
    /// Scales the slopes of the normal texture.
    pub normal_scale: f32,
    /// Texture coordinates are first multiplied by this,
    pub uv_scale: Vec2,
    /// then turned by this angle, from v towards u,
    pub uv_rotation: f32,
    /// and then moved by this.
    pub uv_offset: Vec2,
    /// What its alpha does.
    pub alpha: Alpha,
    /// Whether it can be seen from behind.
    pub is_double_sided: bool,
}

/// What the alpha of a [`Material`]'s base colour does.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Alpha {
    /// Nothing.
    Opaque,
    /// The surface has holes where its alpha is less than this.
    Mask(f32),
    /// What is behind shows through.
    Blend,
}

/// How a texture is laid on a shape that has no texture coordinates of its own.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Projection {
    /// Along z, with one copy across the shape, whatever its size.
    #[default]
    Flat,
    /// Along z, with one copy in every two metres.
    FlatUniform,
    /// From the middle outwards, onto a cube that is stretched as the shape is. The image has the cube's
    /// faces one under another, in the order +x, −x, +y, −y, +z, −z, each turned as in an OpenGL cube map.
    Cube,
    /// The same, with the cube not stretched.
    CubeUniform,
}

impl Material {
    /// An insulator of middling roughness. It blends if its alpha is less than 1.
    pub fn colored(base_color: Vec4) -> Self {
        Self {
            name: String::new(),
            base_color,
            metallic: 0.0,
            roughness: 0.5,
            emissive: Vec3::ZERO,
            base_color_texture: None,
            normal_texture: None,
            metallic_roughness_texture: None,
            emissive_texture: None,
            normal_scale: 1.0,
            uv_scale: Vec2::ONE,
            uv_rotation: 0.0,
            uv_offset: Vec2::ZERO,
            alpha: if base_color.w < 1.0 { Alpha::Blend } else { Alpha::Opaque },
            is_double_sided: false,
        }
    }

    /// The same, from a colour as a screen shows it, which is how MJCF's `rgba` gives one.
    pub fn from_srgb(rgba: Vec4) -> Self {
        let rgba = rgba.clamp(Vec4::ZERO, Vec4::ONE);
        Self::colored(rgba.truncate().map(to_linear).extend(rgba.w))
    }

    /// MJCF's default, which is a middling grey.
    pub(crate) fn unpainted() -> Arc<Self> {
        static GREY: LazyLock<Arc<Material>> =
            LazyLock::new(|| Arc::new(Material::from_srgb(Vec3::splat(0.5).extend(1.0))));
        Arc::clone(&GREY)
    }

    /// Whether all its numbers are.
    pub fn is_finite(&self) -> bool {
        let packed = GpuMaterial::new(self, &mut Vec::new());
        let scalars = [packed.metallic, packed.roughness, packed.normal_scale, packed.alpha_cutoff];
        let lists = [
            &packed.base_color[..],
            &packed.emissive,
            packed.uv_transform.as_flattened(),
            &scalars,
        ];
        lists.into_iter().flatten().all(|value| value.is_finite())
    }

    /// The base colour's, the normal, the metallic-roughness and the emissive one.
    pub fn textures(&self) -> [Option<&Texture>; 4] {
        [
            &self.base_color_texture,
            &self.normal_texture,
            &self.metallic_roughness_texture,
            &self.emissive_texture,
        ]
        .map(Option::as_ref)
    }

    /// Takes a mesh's texture coordinates to the images'.
    pub fn uv_transform(&self) -> Affine2 {
        Affine2::from_scale_angle_translation(self.uv_scale, -self.uv_rotation, self.uv_offset)
    }
}

impl Default for Material {
    /// Plain white.
    fn default() -> Self {
        Self::colored(Vec4::ONE)
    }
}

/// sRGB's transfer function, undone.
pub(crate) fn to_linear(encoded: f32) -> f32 {
    if encoded <= 0.04045 { encoded / 12.92 } else { libm::powf((encoded + 0.055) / 1.055, 2.4) }
}
