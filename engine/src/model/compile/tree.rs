//! Puts the bodies in depth-first order, and lists them with their geoms and sites.

use super::{Compiler, checked_pose};
use crate::model::error::Result;
use crate::model::lookup::NameTable;
use crate::model::spec::{BodySpec, GeomSpec, Parent, SiteSpec};
use crate::model::{Body, BodyId, Geom, Inertial, Site};
use crate::shape::SolidKind;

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
        let is_welded = body != BodyId::WORLD && spec.joints.is_empty();
        self.weld_roots.push(if is_welded { self.weld_roots[parent.index()] } else { body });
        self.model.names.bodies.insert(&spec.label, body.index())?;
        self.model.bodies.push(Body {
            name: spec.label.name.clone(),
            parent,
            pose: checked_pose(&spec.label, spec.pose)?.rounded(),
            inertial: Inertial::default(),
        });
        Ok(body)
    }

    fn add_attachments(&mut self, spec: &'a BodySpec, body: BodyId) -> Result<()> {
        self.add_joints(spec, body)?;
        spec.geoms.iter().try_for_each(|geom| self.add_geom(geom, body))?;
        spec.sites.iter().try_for_each(|site| self.add_site(site, body))
    }

    fn add_geom(&mut self, spec: &'a GeomSpec, body: BodyId) -> Result<()> {
        let GeomSpec { label, solid, surface, .. } = spec;
        if let Some(shape) = spec.refused_shape {
            return Err(label.unsupported(format_args!("a {shape} in a model")));
        }
        if solid.kind == SolidKind::Plane {
            let is_static = self.weld_roots[body.index()] == BodyId::WORLD;
            label.require(is_static, "a plane cannot belong to a body that moves")?;
        } else if label.finite("the size", solid.half_extents.into())?.iter().any(|&x| x <= 0.0) {
            let shape = solid.kind.name();
            return Err(label.invalid(format_args!("each size of the {shape} must be positive")));
        }
        let [amount] = label.finite("the mass or density", [spec.mass.unwrap_or(spec.density)])?;
        label.require(amount >= 0.0, "the mass or density must not be negative")?;
        let [friction] = label.finite("the friction", [surface.friction])?;
        label.require(friction >= 0.0, "the friction must not be negative")?;
        // Two margins add, and their sum too must be finite.
        label.finite("the margin", [2.0 * surface.margin])?;
        self.checked_softness(label, &surface.compliance)?;

        self.model.names.geoms.insert(label, self.model.geoms.len())?;
        self.model.geoms.push(Geom {
            name: label.name.clone(),
            body,
            pose: checked_pose(label, spec.pose)?.rounded(),
            shape: solid.rounded(),
        });
        self.geom_specs.push(spec);
        Ok(())
    }

    fn add_site(&mut self, spec: &SiteSpec, body: BodyId) -> Result<()> {
        let pose = checked_pose(&spec.label, spec.pose)?.rounded();
        self.model.names.sites.insert(&spec.label, self.model.sites.len())?;
        self.model.sites.push(Site { name: spec.label.name.clone(), body, pose });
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
