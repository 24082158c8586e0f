//! Meshes, heightfields, materials and textures.

mod builtin;
mod files;
pub mod heightfield;
mod material;
mod mesh;
mod mesh_files;
mod palette;
pub mod survey;
mod texture;

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::path::Path;
use std::sync::Arc;

use files::File;
pub use files::Files;
pub use material::MaterialSettings;
pub use mesh::MeshSettings;
pub use palette::{Declared, Palette};
pub use texture::Images;
pub use texture::TextureSettings;

use super::element::Element;
use crate::model::error::{Label, Quoted, Result};
use crate::model::spec::MeshAsset;
use crate::shape::Heightfield;

pub struct Assets<'a> {
    pub palette: RefCell<Palette<'a>>,
    /// Each with the material of the geoms that name none.
    pub meshes: Shelf<(Arc<MeshAsset>, Option<&'a str>)>,
    pub heightfields: Shelf<Heightfield>,
}

/// Assets of one kind, by name.
pub struct Shelf<T>(BTreeMap<String, T>);

impl<T> Default for Shelf<T> {
    fn default() -> Self {
        Self(BTreeMap::new())
    }
}

impl<T> Shelf<T> {
    /// Follows a geom's reference, which it must make.
    pub fn find(&self, kind: &str, name: Option<&str>, geom: &Label) -> Result<&T> {
        let missing = || geom.invalid(format_args!("the attribute {kind:?} is missing"));
        let name = name.ok_or_else(missing)?;
        self.0.get(name).ok_or_else(|| geom.unknown(kind, name, self.0.keys().map(String::as_str)))
    }

    pub fn insert(&mut self, element: &Element, asset: T) -> Result<()> {
        let name = element.required("name", name_of(element))?;
        let repeated =
            element.label.invalid(format_args!("the name {} is repeated", Quoted(&name)));
        self.0.insert(name, asset).map_or(Ok(()), |_| Err(repeated))
    }
}

/// An asset with no name has its file's.
pub fn name_of(element: &Element) -> Option<String> {
    let file = element.attributes().text("file").map(|file| file.replace('\\', "/"));
    let stem = || Some(Path::new(&file?).file_stem()?.to_string_lossy().into_owned());
    element.label.name.clone().or_else(stem)
}
