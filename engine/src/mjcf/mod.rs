//! Loads MJCF, MuJoCo's XML format. `docs/mjcf.md` lists what is supported and refused.
//!
//! The files become one tree of elements, which is read into the description that
//! [`ModelBuilder`] holds. What is MJCF's own (classes, degrees, "auto") ends here; whether the
//! result makes physical sense is for the model's compiler to say.

mod actuator;
mod asset_sections;
mod assets;
mod bodies;
mod bounds;
mod contact;
mod cosmetic;
mod defaults;
mod document;
mod element;
mod equality;
mod files;
mod geom;
mod joint;
mod keyframe;
mod limits;
mod orientation;
mod restraints;
mod sensor;
mod settings;
mod tendon;
mod text;
mod unsupported;

use std::path::Path;

use crate::model::error::Result;
use crate::model::spec::Description;
use crate::model::{Model, ModelBuilder, ModelError};
use assets::Assets;
use defaults::Classes;
use document::Document;
use element::Element;
pub use files::ModelFiles;
use files::Store;
use settings::Conventions;

impl Model {
    /// Loads an MJCF file with the files that it includes, and its meshes, heightfields and textures.
    ///
    /// # Errors
    ///
    /// If a file cannot be read, is wrong, is past a limit on size, or needs physics that the
    /// engine lacks. The error names the file, the line, the element and the cause.
    pub fn from_file(path: impl AsRef<Path>) -> Result<Self, ModelError> {
        load(Store(None), |store| Document::from_file(path.as_ref(), store))
    }

    /// Like [`from_file`](Self::from_file), but looks among `files` first, and keeps what it reads there.
    ///
    /// # Errors
    ///
    /// As for [`from_file`](Self::from_file).
    pub fn from_file_with(
        path: impl AsRef<Path>,
        files: &mut ModelFiles,
    ) -> Result<Self, ModelError> {
        load(Store(Some(files)), |store| Document::from_file(path.as_ref(), store))
    }

    /// Loads MJCF from text. Any other files are read relative to the working directory.
    ///
    /// ```
    /// let model = phalanx::Model::from_xml(
    ///     r#"<mujoco>
    ///          <worldbody>
    ///            <body name="ball" pos="0 0 1"> <freejoint/> <geom size="0.1" mass="2"/> </body>
    ///          </worldbody>
    ///        </mujoco>"#,
    /// )?;
    /// assert_eq!(model.dof_count(), 6);
    /// # Ok::<(), phalanx::ModelError>(())
    /// ```
    ///
    /// # Errors
    ///
    /// As for [`from_file`](Self::from_file).
    pub fn from_xml(xml: &str) -> Result<Self, ModelError> {
        load(Store(None), |store| Document::from_xml(xml, store))
    }

    /// Like [`from_xml`](Self::from_xml), but looks among `files` first, and keeps what it reads there.
    ///
    /// # Errors
    ///
    /// As for [`from_file`](Self::from_file).
    pub fn from_xml_with(xml: &str, files: &mut ModelFiles) -> Result<Self, ModelError> {
        load(Store(Some(files)), |store| Document::from_xml(xml, store))
    }
}

fn load(mut store: Store, read: impl FnOnce(&mut Store) -> Result<Document>) -> Result<Model> {
    ModelBuilder(describe(read(&mut store)?, store)?).build()
}

const SECTIONS: &str = "compiler option default asset worldbody tendon actuator contact
                        visual size statistic custom sensor equality keyframe deformable extension";

/// What holds throughout a model wherever it is written, and so is read first.
struct Context<'a> {
    conventions: Conventions,
    classes: Classes<'a>,
    assets: Assets<'a>,
}

fn describe(Document { root, directory, warnings }: Document, store: Store) -> Result<Description> {
    let name = read_model_name(&root)?.to_owned();
    let mut model = Description { label: root.label.clone(), warnings, ..Description::new(name) };
    root.check_children(SECTIONS, "")?;
    bodies::check_joint_count(&root)?;

    let conventions = Conventions::read(&root, &mut model.mass_rules)?;
    settings::read_options(&root, &mut model)?;
    let classes = Classes::read(&root, &conventions, &mut model.warnings)?;
    let assets =
        Assets::read(&root, (store, &directory), &conventions, &classes, &mut model.warnings)?;
    let context = Context { conventions, classes, assets };

    for section in &root.children {
        match section.tag() {
            "compiler" | "option" | "default" | "asset" => {}
            "worldbody" => context.read_world(section, &mut model)?,
            "tendon" => context.read_tendons(section, &mut model)?,
            "actuator" => context.read_actuators(section, &mut model)?,
            "contact" => context.read_contacts(section, &mut model)?,
            "equality" => context.read_equalities(section, &mut model)?,
            "sensor" => sensor::read_sensors(section, &mut model)?,
            "keyframe" => keyframe::read_keyframes(section, &mut model)?,
            "visual" | "size" | "statistic" | "custom" => cosmetic::check(section)?,
            _ => refuse_contents(section)?,
        }
    }
    Ok(model)
}

fn read_model_name(root: &Element) -> Result<&str> {
    match root.tag() {
        "mujoco" => {}
        "robot" => return Err(root.label.unsupported("URDF")),
        _ => return Err(root.label.invalid("the root element of an MJCF model is <mujoco>")),
    }
    let mut attributes = root.attributes();
    let name = attributes.text("model");
    attributes.finish()?;
    Ok(name.unwrap_or_default())
}

/// A section of which nothing is supported may still be empty.
fn refuse_contents(section: &Element) -> Result<()> {
    section.attributes().finish()?;
    section.children.first().map_or(Ok(()), |child| Err(child.unsupported_in(section)))
}
