//! Puts the bodies in depth-first order, and lists them with their geoms and sites.

use glam::Vec2;

use super::contacts::checked_dimensions;
use super::{Compiler, checked_material, checked_pose, not_negative};
use crate::model::error::Result;
use crate::model::lookup::NameTable;
use crate::model::spec::{BodySpec, Form, GeomSpec, Parent, SiteSpec};
use crate::model::{Body, BodyId, Geom, Inertial, Site};
use crate::shape::{Shape, SolidKind};

impl<'a> Compiler<'a> {
    /// Adds the bodies, as yet massless, and returns their descriptions in the model's order.
    pub(super) fn add_bodies(&mut self) -> Result<Vec<&'a BodySpec>> {
        let specs = &self.description.bodies;
        let children = children_of_each(specs)?;
        let mut ordered = Vec::with_capacity(specs.len());
        let mut pending = vec![(0, BodyId::WORLD)];
        while let Some((listed, parent)) = pending.pop() {
            let spec = &specs[listed];
            let body = self.add_body(spec, parent)?;
            self.add_attachments(spec, body).map_err(|error| error.within(&spec.label))?;
            ordered.push(spec);
            pending.extend(children[listed].iter().rev().map(|&child| (child, body)));
        }
        Ok(ordered)
    }

    fn add_body(&mut self, spec: &BodySpec, parent: BodyId) -> Result<BodyId> {
        let body = BodyId(self.model.bodies.len() as u32);
        let is_fixed = parent == BodyId::WORLD && spec.joints.is_empty();
        let cause = "a mocap body must be a child of the world, with no joints";
        spec.label.require(is_fixed || !spec.is_mocap, cause)?;
        let [compensation] = spec.label.finite("gravcomp", [spec.gravity_compensation])?;
        let is_passive = self.description.options.has_passive_forces();

        let is_welded = body != BodyId::WORLD && spec.joints.is_empty() && !spec.is_mocap;
        self.weld_roots.push(if is_welded { self.weld_roots[parent.index()] } else { body });
        self.model.names.bodies.insert(&spec.label, body.index())?;
        self.model.bodies.push(Body {
            name: spec.label.name.clone(),
            parent,
            pose: checked_pose(&spec.label, spec.pose)?.rounded(),
            inertial: Inertial::default(),
            mocap: spec.is_mocap.then(|| {
                self.model
                    .bodies
                    .iter()
                    .rev()
                    .find_map(|body| body.mocap)
                    .map_or(0, |last| last + 1)
            }),
            gravity_compensation: if is_passive { compensation } else { 0.0 },
        });
        Ok(body)
    }

    fn add_attachments(&mut self, spec: &'a BodySpec, body: BodyId) -> Result<()> {
        self.add_joints(spec, body)?;
        spec.geoms.iter().try_for_each(|geom| self.add_geom(geom, body))?;
        spec.sites.iter().try_for_each(|site| self.add_site(site, body))
    }

    fn add_geom(&mut self, spec: &'a GeomSpec, body: BodyId) -> Result<()> {
        let GeomSpec { label, surface, .. } = spec;
        let (mut mesh, mut extent) = (None, Vec2::ZERO);
        let shape = match &spec.form {
            Form::Primitive(solid) if solid.kind == SolidKind::Plane => {
                extent = solid.half_extents.truncate().as_vec2().max(Vec2::ZERO);
                Shape::Plane
            }
            Form::Primitive(solid) => {
                if label.finite("the size", solid.half_extents.into())?.iter().any(|&x| x <= 0.0) {
                    let shape = solid.kind.name();
                    return Err(
                        label.invalid(format_args!("each size of the {shape} must be positive"))
                    );
                }
                solid.rounded()
            }
            // It gets its hull once it is known to be tangible.
            Form::Asset(asset) => Shape::Mesh(mesh.insert(asset.surface.clone()).clone()),
            Form::Made(shape) => shape.clone(),
        };
        if !shape.is_solid() && mesh.is_none() && !self.is_jointless(body) {
            let shape = shape.name();
            return Err(label.invalid(format_args!("a {shape} cannot belong to a body that moves")));
        }
        not_negative(label, "the mass or density", [spec.mass.unwrap_or(spec.density)])?;
        checked_dimensions(label, surface.dimensions)?;
        // Two margins add, and their sum too must be finite.
        label.finite("the margin", [2.0 * surface.margin])?;
        self.checked_softness(label, &surface.compliance)?;

        self.model.names.geoms.insert(label, self.model.geoms.len())?;
        self.model.geoms.push(Geom {
            name: label.name.clone(),
            body,
            pose: checked_pose(label, spec.pose)?.rounded(),
            shape,
            mesh,
            extent,
            is_tangible: false,
            is_visible: spec.is_visible,
            group: spec.group,
            material: checked_material(label, &spec.material)?,
            projection: spec.projection,
            uvs: if let Form::Asset(asset) = &spec.form { asset.uvs.clone() } else { None },
            friction: not_negative(label, "the friction", surface.friction)?,
            priority: surface.priority,
        });
        self.geom_specs.push(spec);
        if surface.is_tangible() { self.make_tangible(self.geom_specs.len() - 1) } else { Ok(()) }
    }

    pub(super) fn make_tangible(&mut self, geom: usize) -> Result<()> {
        self.model.geoms[geom].is_tangible = true;
        if let Form::Asset(asset) = &self.geom_specs[geom].form {
            self.model.geoms[geom].shape = Shape::Hull(asset.hull()?);
        }
        Ok(())
    }

    fn add_site(&mut self, spec: &SiteSpec, body: BodyId) -> Result<()> {
        let pose = checked_pose(&spec.label, spec.pose)?.rounded();
        self.model.names.sites.insert(&spec.label, self.model.sites.len())?;
        spec.shape.validate().map_err(|error| spec.label.invalid(error))?;
        spec.label.require(spec.shape.is_solid(), "a site's shape must be a solid")?;
        self.model.sites.push(Site {
            name: spec.label.name.clone(),
            body,
            pose,
            shape: spec.shape.clone(),
            group: spec.group,
            material: checked_material(&spec.label, &spec.material)?,
        });
        Ok(())
    }
}

/// The places in `specs` of each body's children. As a parent must come first, there are no cycles.
fn children_of_each(specs: &[BodySpec]) -> Result<Vec<Vec<usize>>> {
    let mut children = vec![Vec::new(); specs.len()];
    let mut earlier = NameTable::default();
    earlier.insert(&specs[0].label, 0)?;
    for (listed, spec) in specs.iter().enumerate().skip(1) {
        let parent = match &spec.parent {
            Parent::Listed(parent) => *parent,
            Parent::Named(name) => earlier.resolve("earlier body", name, &spec.label)? as usize,
        };
        children[parent].push(listed);
        earlier.insert(&spec.label, listed)?;
    }
    Ok(children)
}
