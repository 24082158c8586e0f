//! `<default>`: classes of settings, each a copy of its parent with some attributes overwritten.

use std::collections::BTreeMap;

use super::actuator::{self, ActuatorSettings};
use super::assets::{MaterialSettings, MeshSettings, TextureSettings};
use super::contact::PairSettings;
use super::cosmetic;
use super::element::{Attributes, Element};
use super::equality::EqualitySettings;
use super::geom::{GeomSettings, SiteSettings};
use super::joint::JointSettings;
use super::limits::MOST_CLASSES;
use super::settings::Conventions;
use super::tendon::TendonSettings;
use crate::model::error::{Quoted, Result};

const MAIN: &str = "main";

#[derive(Clone, Default)]
pub struct Class<'a> {
    pub joint: JointSettings,
    pub geom: GeomSettings<'a>,
    pub site: SiteSettings<'a>,
    pub tendon: TendonSettings<'a>,
    pub actuator: ActuatorSettings,
    pub pair: PairSettings,
    pub equality: EqualitySettings,
    pub mesh: MeshSettings,
    pub material: MaterialSettings<'a>,
    pub texture: TextureSettings<'a>,
}

impl<'a> Class<'a> {
    /// Reads the children of a `<default>`, except for nested classes.
    fn update(
        &mut self,
        element: &'a Element,
        conventions: &Conventions,
        warnings: &mut Vec<String>,
    ) -> Result<()> {
        let tags = [
            "default joint geom site tendon",
            actuator::SUPPORTED_TAGS,
            actuator::UNSUPPORTED_SHORTCUTS,
            "camera light material texture mesh flex pair equality",
        ];
        element.check_children(&tags.join(" "), "")?;
        for child in element.children.iter().filter(|child| child.tag() != "default") {
            element.only_child(child.tag())?;
            let mut attributes = child.attributes();
            match child.tag() {
                "joint" => self.joint.update(attributes)?,
                "geom" => self.geom.update(attributes, conventions)?,
                "site" => self.site.update(attributes, conventions, warnings)?,
                "tendon" => {
                    child.check_children("", "")?;
                    self.tendon.update(attributes, warnings)?;
                }
                "pair" => self.pair.update(attributes)?,
                "equality" => self.equality.update(attributes)?,
                "mesh" => self.mesh.update(&mut attributes).and(attributes.finish_leaf())?,
                "material" => {
                    cosmetic::check(child).and(self.material.update(&mut attributes, warnings))?
                }
                "texture" => {
                    cosmetic::check(child)?;
                    self.texture.update(&mut attributes, warnings);
                }
                "camera" | "light" => cosmetic::check(child)?,
                // Whatever could inherit from it is refused.
                "flex" => {}
                _ => self.actuator.update(attributes)?,
            }
        }
        Ok(())
    }
}

/// Every class, by name.
pub struct Classes<'a>(BTreeMap<&'a str, Class<'a>>);

impl<'a> Classes<'a> {
    pub fn read(
        root: &'a Element,
        conventions: &Conventions,
        warnings: &mut Vec<String>,
    ) -> Result<Self> {
        let mut classes = BTreeMap::from([(MAIN, Class::default())]);
        // In the order of the text: a later top-level section changes `main`, but not the classes
        // that were already made from it.
        let sections = root.children_tagged("default").rev();
        let mut pending: Vec<_> = sections.map(|section| (section, None)).collect();
        while let Some((element, parent)) = pending.pop() {
            let name = class_name(element, parent.is_none())?;
            let mut class = classes[parent.unwrap_or(MAIN)].clone();
            if parent.is_some() {
                class.actuator = class.actuator.for_child();
            }
            class.update(element, conventions, warnings)?;
            if classes.insert(name, class).is_some() && parent.is_some() {
                let cause = format_args!("the class {} is repeated", Quoted(name));
                return Err(element.label.invalid(cause));
            }
            if classes.len() > MOST_CLASSES {
                return Err(element.label.too_many("default classes", MOST_CLASSES));
            }
            let nested = element.children_tagged("default").rev();
            pending.extend(nested.map(|child| (child, Some(name))));
        }
        Ok(Self(classes))
    }

    pub fn main(&self) -> &Class<'a> {
        &self.0[MAIN]
    }

    /// The class that an attribute names, if it is given.
    pub fn named_by(
        &self,
        attributes: &mut Attributes,
        attribute: &'static str,
    ) -> Result<Option<&Class<'a>>> {
        let Some(name) = attributes.text(attribute) else { return Ok(None) };
        let unknown = || attributes.element.label.unknown("class", name, self.0.keys().copied());
        self.0.get(name).map(Some).ok_or_else(unknown)
    }

    /// Starts on an element: its class, which replaces the inherited one, and its attributes.
    pub fn open<'s>(
        &'s self,
        element: &'a Element,
        inherited: &'s Class<'a>,
    ) -> Result<(&'s Class<'a>, Attributes<'a>)> {
        let mut attributes = element.attributes();
        attributes.pass_over("name");
        Ok((self.named_by(&mut attributes, "class")?.unwrap_or(inherited), attributes))
    }
}

fn class_name(element: &Element, is_top_level: bool) -> Result<&str> {
    let mut attributes = element.attributes();
    let name = attributes.text("class");
    attributes.finish()?;
    if !is_top_level {
        return element.required("class", name);
    }
    let cause = "the top-level class is \"main\"; nest this one in another <default>";
    element.label.require(name.is_none_or(|name| name == MAIN), cause)?;
    Ok(MAIN)
}
