//! `<material>` and its `<layer>`s, in the metallic-roughness model.

use glam::{DVec2, DVec4, Vec3};

use crate::material::{Alpha, Material, Projection, Texture, TextureBudget, TextureError};
use crate::mjcf::cosmetic::{Warnings, reference};
use crate::mjcf::element::{Attributes, Element};
use crate::model::error::Result;

/// The roles of layers that are drawn.
const ROLES: [&str; 7] = ["rgb", "rgba", "normal", "emissive", "orm", "roughness", "metallic"];
const OTHER_ROLES: [&str; 3] = ["occlusion", "opacity", "user"];

/// Something for each of [`ROLES`].
pub type Layers<T> = [Option<T>; ROLES.len()];

/// A material's attributes, as a class hands them down.
#[derive(Clone)]
pub struct MaterialSettings<'a> {
    pub rgba: [f64; 4],
    emission: f32,
    shininess: f32,
    specular: f32,
    /// Negative if it is not given, as is the next.
    metallic: f32,
    roughness: f32,
    repeats: [f64; 2],
    is_uniform: bool,
    /// The names of its textures.
    pub layers: Layers<&'a str>,
}

impl Default for MaterialSettings<'_> {
    fn default() -> Self {
        Self {
            rgba: [1.0; 4],
            emission: 0.0,
            shininess: 0.5,
            specular: 0.5,
            metallic: -1.0,
            roughness: -1.0,
            repeats: [1.0; 2],
            is_uniform: false,
            layers: Layers::default(),
        }
    }
}

impl<'a> MaterialSettings<'a> {
    /// Only a bad `rgba` is an error, because rays pass through what cannot be seen.
    pub fn update(
        &mut self,
        attributes: &mut Attributes<'a>,
        warnings: &mut Vec<String>,
    ) -> Result<()> {
        attributes.set("rgba", &mut self.rgba)?;
        warnings.excuse_all([
            attributes.set("emission", &mut self.emission),
            attributes.set("shininess", &mut self.shininess),
            attributes.set("specular", &mut self.specular),
            attributes.set("metallic", &mut self.metallic),
            attributes.set("roughness", &mut self.roughness),
            attributes.set_leading("texrepeat", &mut self.repeats),
            attributes.set("texuniform", &mut self.is_uniform),
            reference(attributes, "texture", &mut self.layers[0]),
        ]);
        warnings.excuse_all(attributes.element.children.iter().map(|layer| self.add_layer(layer)));
        Ok(())
    }

    fn add_layer(&mut self, element: &'a Element) -> Result<()> {
        let mut attributes = element.attributes();
        let role = attributes.word("role", &[&ROLES[..], &OTHER_ROLES].concat())?;
        let role = element.required("role", role)?;
        let layer = ROLES.iter().zip(&mut self.layers).find(|(other, _)| **other == role);
        layer.map_or(Ok(()), |(_, name)| reference(&mut attributes, "texture", name))
    }

    /// `textures` are those of its layers that could be made, and are all cubes or all pictures.
    pub fn finish(
        &self,
        textures: Layers<Texture>,
        is_cube: bool,
        budget: &mut TextureBudget,
    ) -> Result<Finish, TextureError> {
        let [rgb, rgba, normal, emissive, orm, roughness, metallic] = textures;
        // A layer's values stand as they are, unless a number is given to multiply them.
        let factor = |given: f32, layer: &Option<Texture>, usual: f32| match given {
            0.0.. => given.min(1.0),
            _ if layer.is_some() || orm.is_some() => 1.0,
            _ => usual,
        };
        let shows_through = |image: &Texture| image.pixels().iter().any(|pixel| pixel[3] < u8::MAX);
        let repeats = if is_cube { DVec2::ONE } else { self.repeats.into() };
        let material = Material {
            metallic: factor(self.metallic, &metallic, 0.0),
            roughness: factor(self.roughness, &roughness, self.roughness_of_highlight()),
            alpha: if rgba.as_ref().is_some_and(shows_through) {
                Alpha::Blend
            } else {
                Alpha::Opaque
            },
            base_color_texture: rgba.or(rgb),
            normal_texture: normal,
            metallic_roughness_texture: combine(orm, roughness, metallic, budget)?,
            emissive_texture: emissive,
            uv_scale: repeats.as_vec2(),
            ..Material::default()
        };
        let projection = match (is_cube, self.is_uniform) {
            (false, false) => Projection::Flat,
            (false, true) => Projection::FlatUniform,
            (true, false) => Projection::Cube,
            (true, true) => Projection::CubeUniform,
        };
        Ok(Finish { material, projection, emission: self.emission.max(0.0) })
    }

    /// From 0.9 with no highlight to 0.35 with the strongest and tightest. MuJoCo's lights show far less
    /// of a highlight than a physical one does, so authors give high values to plain plastic.
    fn roughness_of_highlight(&self) -> f32 {
        0.9 - 0.55 * (self.shininess.clamp(0.0, 1.0) * self.specular.clamp(0.0, 1.0)).sqrt()
    }
}

/// All of a material but its colour, which an element may replace.
#[derive(Default)]
pub struct Finish {
    material: Material,
    pub projection: Projection,
    emission: f32,
}

impl Finish {
    pub fn colored(&self, name: &str, rgba: [f64; 4]) -> Material {
        let plain = Material::from_srgb(DVec4::from(rgba).as_vec4());
        let mut material = Material {
            name: name.to_owned(),
            base_color: plain.base_color,
            ..self.material.clone()
        };
        if plain.alpha == Alpha::Blend {
            material.alpha = Alpha::Blend;
        }
        if material.emissive_texture.is_some() {
            material.emissive = Vec3::splat(if self.emission > 0.0 { self.emission } else { 1.0 });
        } else if self.emission > 0.0 {
            // It glows in its own colours.
            material.emissive = self.emission * plain.base_color.truncate();
            material.emissive_texture = material.base_color_texture.clone();
        }
        material
    }
}

/// Roughness as green and metalness as blue. Each is its own layer's grey, or else that channel of `orm`.
fn combine(
    orm: Option<Texture>,
    roughness: Option<Texture>,
    metallic: Option<Texture>,
    budget: &mut TextureBudget,
) -> Result<Option<Texture>, TextureError> {
    if roughness.is_none() && metallic.is_none() {
        return Ok(orm);
    }
    let images = [&orm, &roughness, &metallic].into_iter().flatten();
    let [width, height] =
        [Texture::width, Texture::height].map(|side| images.clone().map(side).fold(1, u32::max));
    let paint = |x, y| {
        let nearest =
            |image: &Texture| image.pixel(x * image.width() / width, y * image.height() / height);
        let [_, green, blue, _] = orm.as_ref().map_or([u8::MAX; 4], nearest);
        let grey =
            |layer: &Option<Texture>, usual| layer.as_ref().map_or(usual, |it| nearest(it)[0]);
        [u8::MAX, grey(&roughness, green), grey(&metallic, blue), u8::MAX]
    };
    budget.paint([width, height], paint).map(Some)
}
