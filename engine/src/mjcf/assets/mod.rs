//! `<asset>`: meshes and heightfields, and the names of materials.

mod heightfield;
mod mesh;

use std::collections::BTreeMap;
use std::fmt::Display;
use std::path::{Path, PathBuf};
use std::sync::Arc;

pub use mesh::MeshSettings;

use super::cosmetic::{self, Materials};
use super::defaults::Classes;
use super::element::Element;
use super::files::Store;
use super::limits::MOST_ASSET_BYTES;
use super::settings::Conventions;
use crate::model::error::{Label, ModelError, ModelErrorKind, Quoted, Result};
use crate::model::spec::MeshAsset;
use crate::shape::Heightfield;

#[derive(Default)]
pub struct Assets<'a> {
    pub materials: Materials<'a>,
    pub meshes: Shelf<Arc<MeshAsset>>,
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

    /// An asset with no name has its file's.
    fn insert(&mut self, element: &Element, asset: T) -> Result<()> {
        let file = element.attributes().text("file").map(|file| file.replace('\\', "/"));
        let stem = || Some(Path::new(&file?).file_stem()?.to_string_lossy().into_owned());
        let name = element.required("name", element.label.name.clone().or_else(stem))?;
        let repeated =
            element.label.invalid(format_args!("the name {} is repeated", Quoted(&name)));
        self.0.insert(name, asset).map_or(Ok(()), |_| Err(repeated))
    }
}

impl<'a> Assets<'a> {
    /// Reads every `<asset>` section. `directory` is the main file's.
    pub fn read(
        root: &'a Element,
        (store, directory): (Store, &Path),
        conventions: &Conventions,
        classes: &Classes<'a>,
        warnings: &mut Vec<String>,
    ) -> Result<Self> {
        let mut files = Files {
            store,
            directory: directory.join(conventions.mesh_directory().replace('\\', "/")),
            strips_paths: conventions.strips_paths,
            bytes: 0,
        };
        let (mut assets, mut heights, mut has_warned) = (Self::default(), 0, false);
        for section in root.children_tagged("asset") {
            section.attributes().finish()?;
            section.check_children("texture material skin mesh hfield", "model")?;
            for element in &section.children {
                match element.tag() {
                    "mesh" => {
                        let (class, attributes) = classes.open(element, classes.main())?;
                        let (mesh, is_limited) =
                            class.mesh.clone().read_asset(attributes, &mut files)?;
                        if is_limited && !std::mem::replace(&mut has_warned, true) {
                            warnings.push(
                                element.label.warning(
                                    "maxhullvert may keep other vertices than MuJoCo does",
                                ),
                            );
                        }
                        assets.meshes.insert(element, Arc::new(mesh))?;
                    }
                    "hfield" => {
                        let field = heightfield::read(element, &mut files, &mut heights)?;
                        assets.heightfields.insert(element, field)?;
                    }
                    _ => cosmetic::check(element)?,
                }
                if let ("material", Some(name)) = (element.tag(), &element.label.name) {
                    let (class, mut attributes) = classes.open(element, classes.main())?;
                    let mut looks = class.material;
                    looks.update(&mut attributes)?;
                    assets.materials.insert(name, looks.opacity);
                }
            }
        }
        Ok(assets)
    }
}

/// Finds and reads assets' files, within a limit on their total size.
pub struct Files<'a> {
    store: Store<'a>,
    directory: PathBuf,
    strips_paths: bool,
    bytes: usize,
}

struct File {
    path: PathBuf,
    bytes: Vec<u8>,
}

impl Files<'_> {
    fn read(&mut self, name: &str, blame: &Label) -> Result<File> {
        let bare = name.rsplit(['/', '\\']).next().filter(|_| self.strips_paths);
        let path = self.store.locate(&self.directory, bare.unwrap_or(name), blame);
        let room = MOST_ASSET_BYTES - self.bytes;
        if self.store.length(&path).is_ok_and(|length| length > room as u64) {
            return Err(blame.too_many("MiB of meshes and heightfields", MOST_ASSET_BYTES >> 20));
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
