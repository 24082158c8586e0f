//! Loads MJCF, MuJoCo's XML format. `docs/mjcf.md` lists what is supported and refused.
//!
//! The files become one tree of elements, which is read into the description that
//! [`ModelBuilder`] holds. What is MJCF's own (classes, degrees, "auto") ends here; whether the
//! result makes physical sense is for the model's compiler to say.

mod actuator;
mod bodies;
mod bounds;
mod cosmetic;
mod defaults;
mod document;
mod element;
mod geom;
mod joint;
mod limits;
mod orientation;
mod settings;
mod tendon;
mod text;
mod unsupported;

use std::path::Path;

use crate::model::error::Result;
use crate::model::spec::{Description, Exclusion};
use crate::model::{Model, ModelBuilder, ModelError};
use cosmetic::Materials;
use defaults::Classes;
use document::Document;
use element::Element;
use settings::Conventions;

impl Model {
    /// Loads an MJCF file and the files that it includes.
    ///
    /// # Errors
    ///
    /// If a file cannot be read, is wrong, is past a limit on size, or needs physics that the
    /// engine lacks. The error names the file, the line, the element and the cause.
    pub fn from_file(path: impl AsRef<Path>) -> Result<Self, ModelError> {
        ModelBuilder(describe(Document::from_file(path.as_ref())?)?).build()
    }

    /// Loads MJCF from text. Any includes are read relative to the working directory.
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
        ModelBuilder(describe(Document::from_xml(xml)?)?).build()
    }
}

const SECTIONS: &str = "compiler option default asset worldbody tendon actuator contact
                        visual size statistic custom sensor equality keyframe deformable extension";

/// What holds throughout a model wherever it is written, and so is read first.
struct Context<'a> {
    conventions: Conventions,
    classes: Classes<'a>,
    materials: Materials<'a>,
}

fn describe(Document { root, warnings }: Document) -> Result<Description> {
    let name = read_model_name(&root)?.to_owned();
    let mut model = Description { label: root.label.clone(), warnings, ..Description::new(name) };
    root.check_children(SECTIONS, "")?;

    let conventions = Conventions::read(&root, &mut model.mass_rules)?;
    settings::read_options(&root, &mut model)?;
    let classes = Classes::read(&root, &conventions)?;
    let context = Context { conventions, classes, materials: cosmetic::read_assets(&root)? };

    for section in &root.children {
        match section.tag() {
            "compiler" | "option" | "default" | "asset" => {}
            "worldbody" => context.read_world(section, &mut model)?,
            "tendon" => context.read_tendons(section, &mut model)?,
            "actuator" => context.read_actuators(section, &mut model)?,
            "contact" => read_exclusions(section, &mut model)?,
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

impl<'a> Context<'a> {
    fn read_tendons(&self, section: &'a Element, model: &mut Description) -> Result<()> {
        section.attributes().finish()?;
        section.check_children("fixed", "spatial")?;
        for element in &section.children {
            let (class, attributes) = self.classes.open(element, self.classes.main())?;
            let mut tendon = class.tendon.clone();
            tendon.update(attributes)?;
            model.tendons.push(tendon.into_spec(
                element,
                &self.conventions,
                &mut model.warnings,
            )?);
        }
        Ok(())
    }

    fn read_actuators(&self, section: &'a Element, model: &mut Description) -> Result<()> {
        section.attributes().finish()?;
        let unsupported = format!("general plugin {}", actuator::UNSUPPORTED_SHORTCUTS);
        section.check_children(actuator::SUPPORTED_TAGS, &unsupported)?;
        for element in &section.children {
            let (class, attributes) = self.classes.open(element, self.classes.main())?;
            let settings = class.actuator.clone();
            let actuator =
                settings.read_spec(attributes, &self.conventions, &mut model.warnings)?;
            model.actuators.push(actuator);
        }
        Ok(())
    }
}

fn read_exclusions(section: &Element, model: &mut Description) -> Result<()> {
    section.attributes().finish()?;
    section.check_children("exclude", "pair")?;
    for element in &section.children {
        let mut attributes = element.attributes();
        let (first, second) = (attributes.text("body1"), attributes.text("body2"));
        attributes.pass_over("name");
        attributes.finish_leaf()?;
        let bodies = [element.required("body1", first)?, element.required("body2", second)?];
        let (label, bodies) = (element.label.clone(), bodies.map(str::to_owned));
        model.exclusions.push(Exclusion { label, bodies });
    }
    Ok(())
}

/// A section of which nothing is supported may still be empty.
fn refuse_contents(section: &Element) -> Result<()> {
    section.attributes().finish()?;
    section.children.first().map_or(Ok(()), |child| Err(child.unsupported_in(section)))
}
