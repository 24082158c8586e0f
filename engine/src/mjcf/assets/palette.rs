//! A model's materials and textures. Each is made when an element first wears it, and then shared.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::material::{Finish, Layers, MaterialSettings};
use super::texture::{Images, TextureSettings};
use crate::material::{Material, Projection, Texture};
use crate::mjcf::cosmetic::{Looks, Warnings};
use crate::model::error::{Label, Quoted, Result};

/// Past this many warnings, no likely name is sought for an unknown one, which takes a search of them all.
const MOST_HINTS: usize = 32;

/// What `<asset>` declares, by name.
#[derive(Default)]
pub struct Declared<'a> {
    pub materials: BTreeMap<&'a str, (&'a Label, MaterialSettings<'a>)>,
    pub textures: BTreeMap<String, (&'a Label, TextureSettings<'a>)>,
}

pub struct Palette<'a> {
    declared: Declared<'a>,
    images: Images<'a>,
    /// `None` where it could not be made, so that it is tried and reported once.
    textures: BTreeMap<&'a str, Option<Texture>>,
    finishes: BTreeMap<&'a str, Finish>,
    /// By name and colour.
    worn: BTreeMap<(&'a str, [u64; 4]), Arc<Material>>,
}

impl<'a> Palette<'a> {
    pub fn new(declared: Declared<'a>, images: Images<'a>) -> Self {
        // The empty name stands for no material.
        let finishes = BTreeMap::from([("", Finish::default())]);
        let worn = [(("", Looks::GREY.map(f64::to_bits)), Material::unpainted())].into();
        Self { declared, images, textures: BTreeMap::new(), finishes, worn }
    }

    /// Whether an element can be seen at all. It fails if the material is unknown.
    pub fn is_visible(&self, looks: &Looks, label: &Label) -> Result<bool> {
        let Some(name) = looks.material else { return Ok(looks.rgba[3] != 0.0) };
        let materials = &self.declared.materials;
        let unknown = || label.unknown("material", name, materials.keys().copied());
        Ok(materials.get(name).ok_or_else(unknown)?.1.rgba[3] != 0.0)
    }

    /// What an element is drawn with. Its own colour wins over its material's, unless it is the default.
    pub fn dress(
        &mut self,
        looks: &Looks<'a>,
        label: &Label,
        warnings: &mut Vec<String>,
    ) -> (Arc<Material>, Projection) {
        let name = looks.material.unwrap_or_default();
        if !self.finishes.contains_key(name) {
            let finish = self.finish(name, label, warnings);
            self.finishes.insert(name, finish);
        }
        let declared = self.declared.materials.get(name).filter(|_| looks.rgba == Looks::GREY);
        let rgba = declared.map_or(looks.rgba, |(_, settings)| settings.rgba);
        let finish = &self.finishes[name];
        let worn = self.worn.entry((name, rgba.map(f64::to_bits)));
        (worn.or_insert_with(|| finish.colored(name, rgba).into()).clone(), finish.projection)
    }

    fn finish(&mut self, name: &str, wearer: &Label, warnings: &mut Vec<String>) -> Finish {
        let Some((label, settings)) = self.declared.materials.get(name).cloned() else {
            warn_of_unknown(wearer, "material", name, self.declared.materials.keys(), warnings);
            return Finish::default();
        };
        // A material has one projection, which its first layer chooses.
        let mut first_is_cube = None;
        let textures = settings.layers.map(|name| {
            let (texture, is_cube) = self.texture(name?, label, warnings)?;
            if is_cube != *first_is_cube.get_or_insert(is_cube) {
                let cause = "is left out, since 2d and cube layers cannot be mixed";
                warnings.push(label.warning(format_args!("{} {cause}", Quoted(name?))));
                return None;
            }
            Some(texture)
        });
        let budget = &mut self.images.budget;
        let finish =
            settings.finish(textures, first_is_cube == Some(true), budget).or_else(|why| {
                warnings.push(label.warning(why));
                settings.finish(Layers::default(), false, budget)
            });
        finish.unwrap_or_default()
    }

    /// And whether it is a cube.
    fn texture(
        &mut self,
        name: &'a str,
        material: &Label,
        warnings: &mut Vec<String>,
    ) -> Option<(Texture, bool)> {
        let Some((label, settings)) = self.declared.textures.get(name) else {
            warn_of_unknown(material, "texture", name, self.declared.textures.keys(), warnings);
            return None;
        };
        let build = || warnings.excuse(settings.build(label, &mut self.images));
        Some((self.textures.entry(name).or_insert_with(build).clone()?, settings.is_cube))
    }
}

fn warn_of_unknown<'k, K: AsRef<str> + 'k>(
    label: &Label,
    kind: &str,
    name: &str,
    known: impl Iterator<Item = &'k K>,
    warnings: &mut Vec<String>,
) {
    let known = known.map(K::as_ref).take_while(|_| warnings.len() < MOST_HINTS);
    warnings.push(label.unknown(kind, name, known).to_string());
}
