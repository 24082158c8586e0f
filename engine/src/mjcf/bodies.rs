//! `<worldbody>` and the tree of `<body>` and `<frame>` elements under it.

use glam::{DMat3, DVec3};

use super::defaults::Class;
use super::element::{Attributes, Element};
use super::joint::read_free_joint;
use super::unsupported::{Neutral, Refusals};
use super::{Context, cosmetic};
use crate::model::error::Result;
use crate::model::spec::{Description, Inertia, InertialSpec, Parent};
use crate::model::{BodySpec, GeomSpec, MOST_DOFS, SiteSpec, checked_pose};
use crate::pose::PrecisePose;

const CHILDREN: &str = "body frame inertial joint freejoint geom site camera light";
const UNSUPPORTED_CHILDREN: &str = "replicate attach composite flexcomp plugin";
const UNSUPPORTED_IN_FRAME: &[(&str, Neutral)] =
    &[("scale", Neutral::Ones(3)), ("massscale", Neutral::ZERO)];

/// An element in a body, with what the `<frame>`s around it give it.
#[derive(Clone, Copy)]
struct Framed<'a, 's> {
    element: &'a Element,
    class: &'s Class<'a>,
    frame: Option<PrecisePose>,
}

impl Framed<'_, '_> {
    /// Takes a pose from the innermost frame to the body's.
    fn place(&self, pose: PrecisePose) -> PrecisePose {
        self.frame.map_or(pose, |frame| frame * pose)
    }
}

/// Refuses too many joints before memory is spent on their bodies. The compiler counts exactly.
pub(super) fn check_joint_count(root: &Element) -> Result<()> {
    let (mut pending, mut count) = (Vec::from_iter(root.children_tagged("worldbody").rev()), 0);
    while let Some(element) = pending.pop() {
        count += usize::from(matches!(element.tag(), "joint" | "freejoint"));
        if count > MOST_DOFS {
            return Err(element.label.too_many("degrees of freedom", MOST_DOFS));
        }
        pending.extend(element.children.iter().rev());
    }
    Ok(())
}

impl<'a> Context<'a> {
    pub(super) fn read_world(&self, section: &'a Element, model: &mut Description) -> Result<()> {
        section.attributes().finish()?;
        let world = Framed { element: section, class: self.classes.main(), frame: None };
        let mut pending = vec![(world, None)];
        while let Some((mut framed, parent)) = pending.pop() {
            let mut listed = 0;
            if let Some(parent) = parent {
                let body;
                (body, framed.class) = self.read_body(&framed)?;
                listed = model.bodies.len();
                model.bodies.push(BodySpec { parent: Parent::Listed(parent), ..body });
            }
            let mut contents = Vec::new();
            self.unwrap_frames(&Framed { frame: None, ..framed }, &mut contents)?;
            for child in &contents {
                let is_of_motion =
                    matches!(child.element.tag(), "joint" | "freejoint" | "inertial");
                let cause = "it must be in a <body>: the world cannot move";
                child.element.label.require(!is_of_motion || parent.is_some(), cause)?;
                self.read_attachment(child, &mut model.bodies[listed], &mut model.warnings)?;
            }
            // These specs are large, and a list of one would keep room for four.
            if parent.is_some() {
                let BodySpec { joints, geoms, sites, .. } = &mut model.bodies[listed];
                joints.shrink_to_fit();
                geoms.shrink_to_fit();
                sites.shrink_to_fit();
            }
            let bodies = contents.into_iter().filter(|child| child.element.tag() == "body");
            pending.extend(bodies.rev().map(|body| (body, Some(listed))));
        }
        Ok(())
    }

    /// Lists an element's children, with the contents of each frame in that frame's place.
    fn unwrap_frames<'s>(
        &'s self,
        outer: &Framed<'a, 's>,
        contents: &mut Vec<Framed<'a, 's>>,
    ) -> Result<()> {
        outer.element.check_children(CHILDREN, UNSUPPORTED_CHILDREN)?;
        for element in &outer.element.children {
            let child = Framed { element, ..*outer };
            if element.tag() != "frame" {
                contents.push(child);
                continue;
            }
            let (mut attributes, mut refusals) = (element.attributes(), Refusals::default());
            let (pose, class) = self.read_placement(&child, &mut attributes)?;
            refusals.read(&mut attributes, UNSUPPORTED_IN_FRAME)?;
            attributes.pass_over("scaling");
            attributes.finish().and(refusals.check())?;
            let frame = Some(checked_pose(&element.label, pose)?);
            self.unwrap_frames(&Framed { element, class, frame }, contents)?;
        }
        Ok(())
    }

    /// The pose of a body or a frame, and the class that its contents inherit.
    fn read_placement<'s>(
        &'s self,
        framed: &Framed<'a, 's>,
        attributes: &mut Attributes,
    ) -> Result<(PrecisePose, &'s Class<'a>)> {
        attributes.pass_over("name");
        let class = self.classes.named_by(attributes, "childclass")?.unwrap_or(framed.class);
        let position = attributes.get("pos")?.unwrap_or_default();
        let rotation = self.conventions.angles.read_rotation(attributes)?.unwrap_or_default();
        Ok((framed.place(PrecisePose { position, rotation }), class))
    }

    /// A body's own attributes, and the class that its contents inherit.
    fn read_body<'s>(&'s self, framed: &Framed<'a, 's>) -> Result<(BodySpec, &'s Class<'a>)> {
        let mut attributes = framed.element.attributes();
        let (pose, class) = self.read_placement(framed, &mut attributes)?;
        let mut body = BodySpec { pose, ..BodySpec::labelled(framed.element.label.clone()) };
        attributes.set("mocap", &mut body.is_mocap)?;
        attributes.set("gravcomp", &mut body.gravity_compensation)?;
        // The last three steer optimisations, two of which are refused where they are switched on.
        attributes.pass_over("user simple sleep fuse");
        attributes.finish()?;
        Ok((body, class))
    }

    /// Anything in a body but another body.
    fn read_attachment(
        &self,
        framed: &Framed<'a, '_>,
        body: &mut BodySpec,
        warnings: &mut Vec<String>,
    ) -> Result<()> {
        let (Self { conventions, classes, assets }, Framed { element, .. }) = (self, *framed);
        let label = &element.label;
        match element.tag() {
            "inertial" => {
                label.require(body.inertial.is_none(), "only one may stand in a <body>")?;
                let inertial = self.read_inertial(element)?;
                body.inertial =
                    Some(framed.frame.map_or(inertial.clone(), |at| inertial.moved(at)));
            }
            "joint" => {
                let (class, attributes) = classes.open(element, framed.class)?;
                let mut joint = class.joint.clone();
                joint.update(attributes)?;
                let mut joint = joint.into_spec(label, conventions, warnings)?;
                if let Some(PrecisePose { position, rotation }) = framed.frame {
                    (joint.anchor, joint.axis) =
                        (position + rotation * joint.anchor, rotation * joint.axis);
                }
                body.joints.push(joint);
            }
            "freejoint" => body.joints.push(read_free_joint(element)?),
            "geom" => {
                let (class, attributes) = classes.open(element, framed.class)?;
                let mut geom = class.geom.clone();
                geom.update(attributes, conventions)?;
                let geom = geom.into_spec(label, conventions, assets, warnings)?;
                body.geoms.push(GeomSpec { pose: framed.place(geom.pose), ..geom });
            }
            "site" => {
                let (class, attributes) = classes.open(element, framed.class)?;
                let mut site = class.site.clone();
                site.update(attributes, conventions, warnings)?;
                let site = site.into_spec(label, assets, warnings)?;
                body.sites.push(SiteSpec { pose: framed.place(site.pose), ..site });
            }
            "camera" | "light" => cosmetic::check(element)?,
            _ => {}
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
