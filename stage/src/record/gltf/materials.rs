//! Materials, and their textures, samplers and images.

use std::collections::BTreeSet;

use phalanx::glam::Vec2;
use phalanx::{Alpha, Material, Sampling, Texture, Wrap};
use rustc_hash::FxHashMap;
use serde_json::{Value, json};

use super::buffer::Buffer;
use super::document::{Document, List};
use super::meshes::share;
use crate::record::subject::address;

const EMISSIVE_STRENGTH: &str = "KHR_materials_emissive_strength";
const TEXTURE_TRANSFORM: &str = "KHR_texture_transform";

/// OpenGL's codes for filters.
const NEAREST: u32 = 9728;
const LINEAR: u32 = 9729;
const LINEAR_MIPMAP_LINEAR: u32 = 9987;

/// A list that has an item once for each key.
struct Table<K> {
    list: List,
    indices: FxHashMap<K, usize>,
}

impl<K> Default for Table<K> {
    fn default() -> Self {
        Self { list: List::default(), indices: FxHashMap::default() }
    }
}

impl<K: Eq + std::hash::Hash> Table<K> {
    fn index_of(&mut self, key: K, make: impl FnOnce() -> Value) -> usize {
        *self.indices.entry(key).or_insert_with(|| self.list.push(make()))
    }
}

#[derive(Default)]
pub struct Materials {
    /// By address, and whether it has its textures.
    materials: Table<(usize, bool)>,
    textures: Textures,
    extensions: BTreeSet<&'static str>,
}

#[derive(Default)]
struct Textures {
    textures: Table<Texture>,
    samplers: Table<Sampling>,
    /// By a texture with the default sampling.
    images: Table<Texture>,
}

impl Materials {
    pub fn index_of<'a>(&mut self, material: &'a Material, buffer: &mut Buffer<'a>) -> usize {
        self.materials.index_of((address(material), true), || {
            let mut json = factors(material, &mut self.extensions);
            let slots = [
                "baseColorTexture",
                "normalTexture",
                "metallicRoughnessTexture",
                "emissiveTexture",
            ];
            for (slot, texture) in slots.into_iter().zip(material.textures()) {
                let Some(texture) = texture else { continue };
                let mut info = json!({"index": self.textures.index_of(texture, buffer)});
                if let Some(transform) = uv_transform(material) {
                    info["extensions"][TEXTURE_TRANSFORM] = transform;
                    self.extensions.insert(TEXTURE_TRANSFORM);
                }
                if slot == "normalTexture" {
                    info["scale"] = finite_or(material.normal_scale, 1.0).into();
                }
                match slot {
                    "normalTexture" | "emissiveTexture" => json[slot] = info,
                    _ => json["pbrMetallicRoughness"][slot] = info,
                }
            }
            json
        })
    }

    pub fn index_without_textures(&mut self, material: &Material) -> usize {
        self.materials
            .index_of((address(material), false), || factors(material, &mut self.extensions))
    }

    pub fn describe(&self, document: &mut Document) {
        document.set_list("materials", &self.materials.list);
        document.set_list("textures", &self.textures.textures.list);
        document.set_list("samplers", &self.textures.samplers.list);
        document.set_list("images", &self.textures.images.list);
        if !self.extensions.is_empty() {
            document.set("extensionsUsed", json!(self.extensions));
        }
    }
}

impl Textures {
    fn index_of<'a>(&mut self, texture: &'a Texture, buffer: &mut Buffer<'a>) -> usize {
        self.textures.index_of(texture.clone(), || {
            let image = texture.clone().with_sampling(Sampling::default());
            let source = self.images.index_of(image, || {
json!({"bufferView": buffer.file(texture.encoded()), "mimeType": texture.media_type()})
            });
            let sampler =
                self.samplers.index_of(texture.sampling(), || sampler(texture.sampling()));
            json!({"source": source, "sampler": sampler})
        })
    }
}

/// All of a material but its textures.
fn factors(material: &Material, extensions: &mut BTreeSet<&str>) -> Value {
    let glow = material.emissive.map(|light| finite_or(light, 0.0).max(0.0));
    let strength = glow.max_element().max(1.0);
    let mut json = json!({
        "pbrMetallicRoughness": {
            "baseColorFactor": material.base_color.to_array().map(share),
            "metallicFactor": share(material.metallic),
            "roughnessFactor": share(material.roughness),
        },
        "emissiveFactor": (glow / strength).to_array(),
        "doubleSided": material.is_double_sided,
    });
    if !material.name.is_empty() {
        json["name"] = material.name.as_str().into();
    }
    if strength > 1.0 {
        json["extensions"][EMISSIVE_STRENGTH] = json!({"emissiveStrength": strength});
        extensions.insert(EMISSIVE_STRENGTH);
    }
    match material.alpha {
        Alpha::Mask(cutoff) => {
            json["alphaMode"] = "MASK".into();
            json["alphaCutoff"] = finite_or(cutoff, 0.5).max(0.0).into();
        }
        Alpha::Blend => json["alphaMode"] = "BLEND".into(),
        _ => {}
    }
    json
}

/// `None` if it does nothing.
fn uv_transform(material: &Material) -> Option<Value> {
    let scale = material.uv_scale.map(|scale| finite_or(scale, 1.0));
    let rotation = finite_or(material.uv_rotation, 0.0);
    let offset = material.uv_offset.map(|offset| finite_or(offset, 0.0));
    ((scale, rotation, offset) != (Vec2::ONE, 0.0, Vec2::ZERO)).then(
        || json!({"scale": scale.to_array(), "rotation": rotation, "offset": offset.to_array()}),
    )
}

fn sampler(sampling: Sampling) -> Value {
    let [along_u, along_v] = sampling.wrap.map(|wrap| match wrap {
        Wrap::Repeat => 10497,
        Wrap::Mirror => 33648,
        Wrap::Clamp => 33071,
    });
    json!({
        "wrapS": along_u,
        "wrapT": along_v,
        "magFilter": if sampling.is_pixelated { NEAREST } else { LINEAR },
        "minFilter": LINEAR_MIPMAP_LINEAR,
    })
}

fn finite_or(value: f32, otherwise: f32) -> f32 {
    if value.is_finite() { value } else { otherwise }
}
