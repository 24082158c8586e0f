//! `<asset>`: meshes, heightfields, materials and textures.

mod builtin;
mod heightfield;
mod material;
mod mesh;
mod mesh_files;
mod palette;
mod survey;
mod texture;

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::fmt::Display;
use std::path::{Path, PathBuf};
use std::sync::Arc;

pub use material::MaterialSettings;
pub use mesh::MeshSettings;
use palette::{Declared, Palette};
use texture::Images;
pub use texture::TextureSettings;

use super::cosmetic::{self, Warnings};
use super::defaults::Classes;
use super::element::Element;
use super::files::Store;
use super::limits::MOST_ASSET_BYTES;
use super::settings::Conventions;
use crate::model::error::{Label, ModelError, ModelErrorKind, Quoted, Result};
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

    fn insert(&mut self, element: &Element, asset: T) -> Result<()> {
        let name = element.required("name", name_of(element))?;
        let repeated =
            element.label.invalid(format_args!("the name {} is repeated", Quoted(&name)));
        self.0.insert(name, asset).map_or(Ok(()), |_| Err(repeated))
    }
}

/// An asset with no name has its file's.
fn name_of(element: &Element) -> Option<String> {
    let file = element.attributes().text("file").map(|file| file.replace('\\', "/"));
    let stem = || Some(Path::new(&file?).file_stem()?.to_string_lossy().into_owned());
    element.label.name.clone().or_else(stem)
}

impl<'a> Assets<'a> {
    /// Reads every `<asset>` section. `directory` is the main file's.
    pub fn read(
        root: &'a Element,
        (store, directory): (Store<'a>, &Path),
        conventions: &Conventions,
        classes: &Classes<'a>,
        warnings: &mut Vec<String>,
    ) -> Result<Self> {
        let folder = |name: &str| directory.join(name.replace('\\', "/"));
        let mut files = Files {
            store,
            directory: folder(conventions.mesh_directory()),
            strips_paths: conventions.strips_paths,
            bytes: 0,
            counted: "MiB of meshes and heightfields",
        };
        survey::check(root, &files)?;
        let (mut meshes, mut heightfields) = (Shelf::default(), Shelf::default());
        let (mut declared, mut heights, mut has_warned) = (Declared::default(), 0, false);
        for section in root.children_tagged("asset") {
            section.attributes().finish()?;
            section.check_children("texture material skin mesh hfield", "model")?;
            for element in &section.children {
                match element.tag() {
                    "mesh" => {
                        let (class, mut attributes) = classes.open(element, classes.main())?;
                        let mut material = None;
                        warnings.excuse(cosmetic::reference(
                            &mut attributes,
                            "material",
                            &mut material,
                        ));
                        let (mesh, is_limited) =
                            class.mesh.clone().read_asset(attributes, &mut files, warnings)?;
                        if is_limited && !std::mem::replace(&mut has_warned, true) {
                            warnings.push(
                                element.label.warning(
                                    "maxhullvert may keep other vertices than MuJoCo does",
                                ),
                            );
                        }
                        meshes.insert(element, (Arc::new(mesh), material))?;
                    }
                    "hfield" => {
                        let field = heightfield::read(element, &mut files, &mut heights)?;
                        heightfields.insert(element, field)?;
                    }
                    _ => declare(element, classes, &mut declared, warnings)?,
                }
            }
        }
        let directory = folder(conventions.texture_directory());
        let images =
            Images::new(Files { directory, bytes: 0, counted: "MiB of textures", ..files });
        Ok(Self { palette: Palette::new(declared, images).into(), meshes, heightfields })
    }
}

/// Notes a material or a texture. Nothing can refer to one that has no name, such as a skybox.
fn declare<'a>(
    element: &'a Element,
    classes: &Classes<'a>,
    declared: &mut Declared<'a>,
    warnings: &mut Vec<String>,
) -> Result<()> {
    cosmetic::check(element)?;
    let label = &element.label;
    if let ("material", Some(name)) = (element.tag(), &label.name) {
        let (class, mut attributes) = classes.open(element, classes.main())?;
        let mut settings = class.material.clone();
        settings.update(&mut attributes, warnings)?;
        declared.materials.insert(name, (label, settings));
    } else if let ("texture", Some(name)) = (element.tag(), name_of(element)) {
        let mut attributes = element.attributes();
        let class = warnings.excuse(classes.named_by(&mut attributes, "class")).flatten();
        let mut settings = class.unwrap_or(classes.main()).texture.clone();
        settings.update(&mut attributes, warnings);
        declared.textures.insert(name, (label, settings));
    }
    Ok(())
}

/// Finds and reads assets' files, within a limit on their total size.
pub struct Files<'a> {
    store: Store<'a>,
    directory: PathBuf,
    strips_paths: bool,
    bytes: usize,
    /// What the limit is of, for its message.
    counted: &'static str,
}

struct File {
    path: PathBuf,
    bytes: Vec<u8>,
}

impl Files<'_> {
    fn locate(&self, name: &str, blame: &Label) -> PathBuf {
        let bare = name.rsplit(['/', '\\']).next().filter(|_| self.strips_paths);
        self.store.locate(&self.directory, bare.unwrap_or(name), blame)
    }

    fn read(&mut self, name: &str, blame: &Label) -> Result<File> {
        let path = self.locate(name, blame);
        let room = MOST_ASSET_BYTES - self.bytes;
        if self.store.length(&path).is_ok_and(|length| length > room as u64) {
            return Err(blame.too_many(self.counted, MOST_ASSET_BYTES >> 20));
        }
        let bytes = self.store.read_at_most(&path, room).map_err(|error| {
            let cause = format_args!("cannot read {}: {error}", path.display());
            blame.error(ModelErrorKind::Unreadable, cause)
        })?;
        self.bytes += bytes.len();
        Ok(File { path, bytes })
    }
}

impl File {
    /// The last word of its media type if that is given, and otherwise its extension.
    fn format(&self, content_type: Option<&str>) -> String {
        let given = content_type.and_then(|kind| kind.rsplit(['/', '.']).next());
        given.or(self.path.extension().and_then(|end| end.to_str())).unwrap_or("").to_lowercase()
    }

    fn fault(&self, blame: &Label, cause: impl Display) -> ModelError {
        blame.invalid(format_args!("{}: {cause}", self.path.display()))
    }
}
