//! `<worldbody>` and the tree of `<body>` elements under it.

use glam::{DMat3, DVec3};

use super::defaults::Class;
use super::element::Element;
use super::joint::read_free_joint;
use super::unsupported::{Neutral, Refusals};
use super::{Context, cosmetic};
use crate::model::BodySpec;
use crate::model::error::Result;
use crate::model::spec::{Description, Inertia, InertialSpec, Parent};

const UNSUPPORTED_CHILDREN: &str = "frame replicate attach composite flexcomp plugin";
const UNSUPPORTED: &[(&str, Neutral)] = &[("mocap", Neutral::FALSE), ("gravcomp", Neutral::ZERO)];

impl<'a> Context<'a> {
    pub(super) fn read_world(&self, section: &'a Element, model: &mut Description) -> Result<()> {
        section.attributes().finish()?;
        for tag in ["joint", "freejoint", "inertial"] {
            if let Some(child) = section.children_tagged(tag).next() {
                return Err(child.label.invalid("it must be in a <body>: the world cannot move"));
            }
        }
        let main = self.classes.main();
        self.read_contents(section, main, &mut model.bodies[0], &mut model.warnings)?;

        let top_level = section.children_tagged("body").rev();
        let mut pending: Vec<_> = top_level.map(|body| (body, 0, main)).collect();
        while let Some((element, parent, inherited)) = pending.pop() {
            let (mut body, class) = self.read_body(element, inherited)?;
            body.parent = Parent::Listed(parent);
            self.read_contents(element, class, &mut body, &mut model.warnings)?;
            let listed = model.bodies.len();
            model.bodies.push(body);
            pending.extend(element.children_tagged("body").rev().map(|body| (body, listed, class)));
        }
        Ok(())
    }

    /// A body's own attributes, and the class that its contents inherit.
    fn read_body<'s>(
        &'s self,
        element: &Element,
        inherited: &'s Class<'a>,
    ) -> Result<(BodySpec, &'s Class<'a>)> {
        let mut body = BodySpec::labelled(element.label.clone());
        let mut attributes = element.attributes();
        let class = self.classes.named_by(&mut attributes, "childclass")?.unwrap_or(inherited);
        attributes.set("pos", &mut body.pose.position)?;
        let rotation = self.conventions.angles.read_rotation(&mut attributes)?;
        body.pose.rotation = rotation.unwrap_or_default();
        let mut refusals = Refusals::default();
        refusals.read(&mut attributes, UNSUPPORTED)?;
        // The last three steer optimisations, two of which are refused where they are switched on.
        attributes.pass_over("name user simple sleep fuse");
        attributes.finish()?;
        refusals.check()?;
        Ok((body, class))
    }

    /// Everything in a body but other bodies.
    fn read_contents(
        &self,
        element: &'a Element,
        inherited: &Class<'a>,
        body: &mut BodySpec,
        warnings: &mut Vec<String>,
    ) -> Result<()> {
        let Self { conventions, classes, materials } = self;
        let allowed = "body inertial joint freejoint geom site camera light";
        element.check_children(allowed, UNSUPPORTED_CHILDREN)?;
        if let Some(inertial) = element.only_child("inertial")? {
            body.inertial = Some(self.read_inertial(inertial)?);
        }
        for child in &element.children {
            let label = &child.label;
            match child.tag() {
                "joint" => {
                    let (class, attributes) = classes.open(child, inherited)?;
                    let mut joint = class.joint.clone();
                    joint.update(attributes)?;
                    body.joints.push(joint.into_spec(label, conventions, warnings)?);
                }
                "freejoint" => body.joints.push(read_free_joint(child)?),
                "geom" => {
                    let (class, attributes) = classes.open(child, inherited)?;
                    let mut geom = class.geom.clone();
                    geom.update(attributes, conventions)?;
                    body.geoms.push(geom.into_spec(label, conventions, materials)?);
                }
                "site" => {
                    let (class, attributes) = classes.open(child, inherited)?;
                    let mut site = class.site.clone();
                    site.update(attributes, conventions)?;
                    body.sites.push(site.into_spec(label, materials)?);
                }
                "camera" | "light" => cosmetic::check(child)?,
                _ => {}
            }
        }
        Ok(())
    }

    fn read_inertial(&self, element: &Element) -> Result<InertialSpec> {
        let label = &element.label;
        let mut attributes = element.attributes();
        let mass = attributes.get("mass")?;
        let centre = attributes.get("pos")?;
        let axes = self.conventions.angles.read_rotation(&mut attributes)?;
        let moments: Option<DVec3> = attributes.get("diaginertia")?;
        let tensor = attributes.get::<[f64; 6]>("fullinertia")?;
        attributes.finish_leaf()?;

        let inertia = match tensor {
            Some([xx, yy, zz, xy, xz, yz]) => {
                let cause = "fullinertia cannot be given with diaginertia or an orientation";
                label.require(moments.is_none() && axes.is_none(), cause)?;
                Inertia::Tensor(DMat3::from_cols_array(&[xx, xy, xz, xy, yy, yz, xz, yz, zz]))
            }
            None => Inertia::Principal {
                axes: axes.unwrap_or_default(),
                moments: moments.unwrap_or_default(),
            },
        };
        Ok(InertialSpec {
            label: label.clone(),
            mass: element.required("mass", mass)?,
            centre: element.required("pos", centre)?,
            inertia,
        })
    }
}
