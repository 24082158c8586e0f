//! Materials, with their textures, samplers and images. Nothing that is wrong with them is an error.

use std::borrow::Cow;
use std::path::Path;
use std::sync::Arc;

use glam::{Vec2, Vec3, Vec4};
use gltf::json::Index;
use rustc_hash::FxHashMap;
use serde_json::Value;

use super::document::{Document, fetch};
use super::fields::Field;
use crate::material::{Alpha, Material, Sampling, Texture, TextureBudget, Wrap};

/// Makes each material and decodes each image once, when a primitive first needs it.
pub(super) struct MaterialReader<'a> {
    document: &'a Document<'a>,
    folder: Option<&'a Path>,
    budget: TextureBudget,
    materials: FxHashMap<Option<usize>, Arc<Material>>,
    /// `None` where it could not be made, as in the next.
    textures: FxHashMap<usize, Option<Texture>>,
    images: FxHashMap<usize, Option<Texture>>,
}

impl<'a> MaterialReader<'a> {
    pub fn new(document: &'a Document<'a>, folder: Option<&'a Path>) -> Self {
        let (materials, textures, images) = Default::default();
        Self { document, folder, budget: TextureBudget::new(), materials, textures, images }
    }

    pub fn get(&mut self, index: Option<usize>, warnings: &mut Vec<String>) -> Arc<Material> {
        if !self.materials.contains_key(&index) {
            let material = index.map(|index| self.material(index, warnings)).unwrap_or_default();
            self.materials.insert(index, material.into());
        }
        self.materials[&index].clone()
    }

    fn material(&mut self, index: usize, warnings: &mut Vec<String>) -> Material {
        let source = Field::item(&self.document.looks["materials"], "material", index);
        if source.read("an object", Value::as_object, warnings).is_none() {
            return Material::default();
        }
        let mut material = self.surface(&source, warnings);
        let name = source.at("name").read("a string", Value::as_str, warnings);
        material.name = name.unwrap_or_default().to_owned();

        let normal = source.at("normalTexture");
        material.normal_texture = self.follow(&normal, warnings);
        material.normal_scale = normal.at("scale").number(warnings).unwrap_or(1.0);

        let glow = source.at("emissiveTexture");
        material.emissive_texture = self.follow(&glow, warnings);
        let color = source.at("emissiveFactor").numbers(warnings).map_or(Vec3::ZERO, Vec3::from);
        let strength = source.extension("KHR_materials_emissive_strength").at("emissiveStrength");
        let strength = strength.number(warnings).unwrap_or(1.0).max(0.0);
        // Without the texture that says where it glows, all of it would.
        if glow.is_given() == material.emissive_texture.is_some() {
            material.emissive = strength * color.clamp(Vec3::ZERO, Vec3::ONE);
        }

        let mask = Alpha::Mask(source.at("alphaCutoff").number(warnings).unwrap_or(0.5));
        let modes = [("OPAQUE", Alpha::Opaque), ("MASK", mask), ("BLEND", Alpha::Blend)];
        material.alpha = source.at("alphaMode").choice(modes, warnings).unwrap_or(Alpha::Opaque);
        let sides = source.at("doubleSided").read("true or false", Value::as_bool, warnings);
        material.is_double_sided = sides.unwrap_or(false);
        material
    }

    /// The base colour, metalness and roughness. The specular-glossiness model stands in, as an
    /// insulator, where it alone gives a colour.
    fn surface(&mut self, source: &Field, warnings: &mut Vec<String>) -> Material {
        let usual = source.at("pbrMetallicRoughness");
        let glossy = source.extension("KHR_materials_pbrSpecularGlossiness");
        let share =
            |field: Field, warnings: &mut _| field.number(warnings).unwrap_or(1.0).clamp(0.0, 1.0);
        let (mut color, mut picture) = (usual.at("baseColorFactor"), usual.at("baseColorTexture"));
        let mut material = Material::default();
        if glossy.is_given() && !color.is_given() && !picture.is_given() {
            (color, picture) = (glossy.at("diffuseFactor"), glossy.at("diffuseTexture"));
            material.roughness = 1.0 - share(glossy.at("glossinessFactor"), warnings);
        } else {
            let map = usual.at("metallicRoughnessTexture");
            material.metallic_roughness_texture = self.follow(&map, warnings);
            material.roughness = share(usual.at("roughnessFactor"), warnings);
            // Without the texture that says where it is metal, all of it would be.
            if map.is_given() == material.metallic_roughness_texture.is_some() {
                material.metallic = share(usual.at("metallicFactor"), warnings);
            }
        }
        let color = color.numbers(warnings).map_or(Vec4::ONE, Vec4::from);
        material.base_color = color.clamp(Vec4::ZERO, Vec4::ONE);
        material.base_color_texture = self.follow(&picture, warnings);

        let transform = picture.extension("KHR_texture_transform");
        material.uv_scale = transform.at("scale").numbers(warnings).map_or(Vec2::ONE, Vec2::from);
        material.uv_rotation = transform.at("rotation").number(warnings).unwrap_or(0.0);
        material.uv_offset = transform.at("offset").numbers(warnings).unwrap_or_default().into();
        material
    }

    /// The texture that a material refers to.
    fn follow(&mut self, reference: &Field, warnings: &mut Vec<String>) -> Option<Texture> {
        reference.read("an object with an index", |value| value.get("index"), warnings)?;
        let moved = reference.extension("KHR_texture_transform").at("texCoord");
        let set = if moved.is_given() { moved } else { reference.at("texCoord") };
        if set.number(warnings).is_some_and(|set| set != 0.0) {
            warnings.push(set.warning("only TEXCOORD_0 is read, so the texture is left out"));
            return None;
        }
        let index = reference.at("index").index_into(&self.document.looks["textures"], warnings)?;
        if !self.textures.contains_key(&index) {
            let texture = self.texture(index, warnings);
            self.textures.insert(index, texture);
        }
        self.textures[&index].clone()
    }

    fn texture(&mut self, index: usize, warnings: &mut Vec<String>) -> Option<Texture> {
        let looks = &self.document.looks;
        let texture = Field::item(&looks["textures"], "texture", index);
        if !texture.at("source").is_given() {
            warnings.push(texture.warning("it has no PNG or JPEG source, and is left out"));
        }
        let source = texture.at("source").index_into(&looks["images"], warnings)?;
        if !self.images.contains_key(&source) {
            let image = self.image(&looks["images"][source]);
            let warn = |cause| warnings.push(format!("image {source} is left out: {cause}"));
            self.images.insert(source, image.map_err(warn).ok());
        }
        let sampler = texture.at("sampler").index_into(&looks["samplers"], warnings);
        let sampler = sampler.map(|index| Field::item(&looks["samplers"], "sampler", index));
        let sampling = sampler.map(|sampler| sampling(&sampler, warnings)).unwrap_or_default();
        Some(self.images[&source].clone()?.with_sampling(sampling))
    }

    fn image(&mut self, image: &Value) -> Result<Texture, String> {
        let view = image["bufferView"].as_u64().and_then(|index| index.try_into().ok());
        let bytes: Cow<[u8]> = match (view, image["uri"].as_str()) {
            (Some(view), _) => {
                self.document.view_bytes(Index::new(view)).map_err(|why| why.to_string())?.into()
            }
            (None, Some(uri)) => fetch(uri, self.folder, self.budget.bytes_left())?.into(),
            (None, None) => return Err("it has neither a uri nor a bufferView".to_owned()),
        };
        let file = image["uri"].as_str().filter(|uri| !uri.starts_with("data:"));
        self.budget.decode(&bytes).map_err(|cause| match file {
            Some(file) => format!("{file:?}: {cause}"),
            None => cause.to_string(),
        })
    }
}

/// The codes are OpenGL's.
fn sampling(sampler: &Field, warnings: &mut Vec<String>) -> Sampling {
    let wraps = [(10497, Wrap::Repeat), (33648, Wrap::Mirror), (33071, Wrap::Clamp)];
    let wrap =
        ["wrapS", "wrapT"].map(|key| sampler.at(key).choice(wraps, warnings).unwrap_or_default());
    let is_pixelated = sampler.at("magFilter").choice([(9728, true), (9729, false)], warnings);
    Sampling { wrap, is_pixelated: is_pixelated.unwrap_or(false) }
}
