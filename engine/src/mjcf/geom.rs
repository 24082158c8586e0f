//! `<geom>` and `<site>`, which describe a placed shape in the same words.

use glam::DVec3;

use super::assets::Assets;
use super::cosmetic::{Looks, Warnings};
use super::element::Attributes;
use super::settings::Conventions;
use super::unsupported::{Neutral, Refusals};
use crate::model::error::{Label, Result};
use crate::model::spec::Form;
use crate::model::{GeomSpec, SiteSpec, checked_pose};
use crate::pose::{PrecisePose, SHORTEST_DIRECTION};
use crate::shape::{Shape, Solid, SolidKind};

const TYPES: [&str; 9] =
    ["plane", "sphere", "capsule", "ellipsoid", "cylinder", "box", "mesh", "hfield", "sdf"];

/// The attributes that geoms and sites share.
#[derive(Clone)]
struct Figure<'a> {
    /// One of [`TYPES`].
    kind: &'static str,
    size: [f64; 3],
    pose: PrecisePose,
    segment: Option<[f64; 6]>,
    looks: Looks<'a>,
}

impl<'a> Figure<'a> {
    fn sphere(size: f64) -> Self {
        let (pose, looks) = Default::default();
        Self { kind: "sphere", size: [size; 3], pose, segment: None, looks }
    }

    fn update(&mut self, attributes: &mut Attributes<'a>, conventions: &Conventions) -> Result<()> {
        self.kind = attributes.word("type", &TYPES)?.unwrap_or(self.kind);
        attributes.set_leading("size", &mut self.size)?;
        attributes.set("pos", &mut self.pose.position)?;
        attributes.set("fromto", &mut self.segment)?;
        if let Some(rotation) = conventions.angles.read_rotation(attributes)? {
            self.pose.rotation = rotation;
        }
        self.looks.update(attributes)
    }

    fn resolve(&self, label: &Label) -> Result<(Solid, PrecisePose)> {
        let kind = SolidKind::ALL.into_iter().find(|kind| kind.name() == self.kind);
        let kind = kind.ok_or_else(|| label.unsupported(format_args!("type={:?}", self.kind)))?;
        let [radius, half_length, _] = self.size;

        let Some(segment) = self.segment else {
            let solid = match kind {
                SolidKind::Sphere => Solid::elongated(kind, radius, radius),
                SolidKind::Capsule | SolidKind::Cylinder => {
                    Solid::elongated(kind, radius, half_length)
                }
                _ => Solid { kind, half_extents: self.size.into() },
            };
            return Ok((solid, self.pose));
        };
        let (start, end) = (DVec3::from_slice(&segment[..3]), DVec3::from_slice(&segment[3..]));
        let length = start.distance(end);
        let can_stretch = !matches!(kind, SolidKind::Plane | SolidKind::Sphere);
        label.require(can_stretch, "fromto needs a capsule, cylinder, box or ellipsoid")?;
        label.require(self.pose.position == DVec3::ZERO, "pos and fromto cannot both be given")?;
        label.require(length >= SHORTEST_DIRECTION, "the two points of fromto coincide")?;
        Ok((Solid::elongated(kind, radius, length / 2.0), PrecisePose::between(start, end)))
    }
}

const UNSUPPORTED_IN_GEOM: &[(&str, Neutral)] = &[
    ("shellinertia", Neutral::FALSE),
    ("fluidshape", Neutral::Word("none", &["ellipsoid"])),
    ("surfacevel", Neutral::Zeros(6)),
    ("adhesion", Neutral::ZERO),
];

/// A geom's attributes, as a class hands them down.
#[derive(Clone)]
pub struct GeomSettings<'a> {
    figure: Figure<'a>,
    /// Holds the mass and the surface; the figure supplies the rest.
    spec: GeomSpec,
    mesh: Option<&'a str>,
    heightfield: Option<&'a str>,
    fit_scale: f64,
    refusals: Refusals,
}

impl Default for GeomSettings<'_> {
    fn default() -> Self {
        Self {
            figure: Figure::sphere(0.0),
            spec: GeomSpec::new(Shape::Plane),
            mesh: None,
            heightfield: None,
            fit_scale: 1.0,
            refusals: Refusals::default(),
        }
    }
}

impl<'a> GeomSettings<'a> {
    pub fn update(
        &mut self,
        mut attributes: Attributes<'a>,
        conventions: &Conventions,
    ) -> Result<()> {
        self.figure.update(&mut attributes, conventions)?;
        attributes.set("density", &mut self.spec.density)?;
        attributes.set("mass", &mut self.spec.mass)?;
        attributes.set("group", &mut self.spec.group)?;
        attributes.set("fitscale", &mut self.fit_scale)?;
        self.mesh = attributes.text("mesh").or(self.mesh);
        self.heightfield = attributes.text("hfield").or(self.heightfield);
        self.update_surface(&mut attributes)?;
        self.refusals.read(&mut attributes, UNSUPPORTED_IN_GEOM)?;
        // MuJoCo itself ignores a geom's `solmix`; the last needs a fluid shape.
        attributes.pass_over("castshadow user solmix fluidcoef");
        attributes.element.check_children("", "plugin")?;
        attributes.finish()
    }

    fn update_surface(&mut self, attributes: &mut Attributes) -> Result<()> {
        let surface = &mut self.spec.surface;
        attributes.set("contype", &mut surface.category)?;
        attributes.set("conaffinity", &mut surface.affinity)?;
        attributes.set("condim", &mut surface.dimensions)?;
        attributes.set("priority", &mut surface.priority)?;
        attributes.set("margin", &mut surface.margin)?;
        attributes.set_leading("solref", &mut surface.compliance.response)?;
        attributes.set_leading("solimp", &mut surface.compliance.impedance)?;
        attributes.set_leading("friction", &mut surface.friction)?;
        read_gap(attributes, &mut self.refusals)
    }

    pub fn into_spec(
        self,
        label: &Label,
        conventions: &Conventions,
        assets: &Assets<'a>,
        warnings: &mut Vec<String>,
    ) -> Result<GeomSpec> {
        let (form, pose) = self.form(label, conventions, assets)?;
        let (mut palette, mut looks) = (assets.palette.borrow_mut(), self.figure.looks);
        let is_visible = palette.is_visible(&looks, label)?;
        self.refusals.check()?;
        if looks.material.is_none() && self.mesh.is_some() && self.figure.kind != "hfield" {
            looks.material = assets.meshes.find("mesh", self.mesh, label)?.1;
        }
        let (material, projection) = palette.dress(&looks, label, warnings);
        let label = label.clone();
        let mut spec =
            GeomSpec { label, form, pose, is_visible, material, projection, ..self.spec };
        if !conventions.weighs_group(spec.group) {
            spec.mass = Some(0.0);
        }
        Ok(spec)
    }

    fn form(
        &self,
        label: &Label,
        conventions: &Conventions,
        assets: &Assets,
    ) -> Result<(Form, PrecisePose)> {
        let Figure { kind, pose, segment, .. } = self.figure;
        if kind == "hfield" {
            let field = assets.heightfields.find("hfield", self.heightfield, label)?;
            return Ok((Form::Made(Shape::Heightfield(field.clone())), pose));
        }
        label.require(self.heightfield.is_none(), "hfield needs type=\"hfield\"")?;
        if kind != "mesh" && self.mesh.is_none() {
            let (solid, pose) = self.figure.resolve(label)?;
            // A plane's size is only for drawing, but MuJoCo insists on its grid's spacing.
            let is_drawable = solid.kind != SolidKind::Plane || solid.half_extents.z > 0.0;
            label.require(is_drawable, "the third size of a plane must be positive")?;
            return Ok((Form::Primitive(solid), pose));
        }

        let (mesh, _) = assets.meshes.find("mesh", self.mesh, label)?;
        label.require(segment.is_none(), "fromto cannot be given with a mesh")?;
        let pose = checked_pose(label, pose)? * mesh.frame;
        if kind == "mesh" {
            return Ok((Form::Asset(mesh.clone()), pose));
        } else if conventions.fits_bounds {
            return Err(label.unsupported("fitting a primitive to a mesh with fitaabb"));
        }
        label.require(kind != "plane", "a plane cannot be fitted to a mesh")?;
        let mut solid = mesh.fitted(self.figure.resolve(label)?.0.kind);
        solid.half_extents *= self.fit_scale;
        Ok((Form::Primitive(solid), pose))
    }
}

/// A positive gap only adds contacts that carry no force.
pub fn read_gap(attributes: &mut Attributes, refusals: &mut Refusals) -> Result<()> {
    let gap = attributes.get::<f64>("gap")?;
    refusals.refuse_if(attributes, "gap", gap.is_some_and(|gap| gap < 0.0));
    Ok(())
}

/// A site's attributes, as a class hands them down.
#[derive(Clone)]
pub struct SiteSettings<'a> {
    figure: Figure<'a>,
    group: i32,
    refusals: Refusals,
}

impl Default for SiteSettings<'_> {
    fn default() -> Self {
        Self { figure: Figure::sphere(0.005), group: 0, refusals: Refusals::default() }
    }
}

impl<'a> SiteSettings<'a> {
    pub fn update(
        &mut self,
        mut attributes: Attributes<'a>,
        conventions: &Conventions,
        warnings: &mut Vec<String>,
    ) -> Result<()> {
        self.figure.update(&mut attributes, conventions)?;
        self.refusals.read(&mut attributes, &[("mesh", Neutral::Absent)])?;
        warnings.excuse(attributes.set("group", &mut self.group));
        attributes.pass_over("user");
        attributes.finish_leaf()
    }

    pub fn into_spec(
        self,
        label: &Label,
        assets: &Assets<'a>,
        warnings: &mut Vec<String>,
    ) -> Result<SiteSpec> {
        let (solid, pose) = self.figure.resolve(label)?;
        let mut palette = assets.palette.borrow_mut();
        palette.is_visible(&self.figure.looks, label)?;
        self.refusals.check()?;
        label.require(solid.kind != SolidKind::Plane, "a site cannot be a plane")?;
        label.require(solid.half_extents.min_element() > 0.0, "each size must be positive")?;
        let (material, _) = palette.dress(&self.figure.looks, label, warnings);
        Ok(SiteSpec {
            label: label.clone(),
            pose,
            shape: solid.rounded(),
            group: self.group,
            material,
        })
    }
}
