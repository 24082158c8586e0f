//! `<asset>`: reading each element with its class's settings.

use std::path::Path;
use std::sync::Arc;

use super::assets::{
    Assets, Declared, Files, Images, Palette, Shelf, heightfield, name_of, survey,
};
use super::cosmetic::{self, Warnings};
use super::defaults::Classes;
use super::element::Element;
use super::files::Store;
use super::settings::Conventions;
use crate::model::error::Result;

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
