//! Ties tendons to the joints, sites and geoms that they name.

use std::collections::BTreeSet;

use super::{Compiler, checked_bounds, checked_material, checked_range};
use crate::model::error::{Label, Quoted, Result};
use crate::model::spec::{Stop, TendonSpec};
use crate::model::{GeomId, Route, SiteId, Tendon, Waypoint};
use crate::shape::Shape;

impl Compiler<'_> {
    pub(super) fn add_tendons(&mut self) -> Result<()> {
        for (index, spec) in self.description.tendons.iter().enumerate() {
            self.model.names.tendons.insert(&spec.label, index)?;
            let tendon = self.tendon(spec)?;
            self.model.tendons.push(tendon);
        }
        Ok(())
    }

    fn tendon(&mut self, spec: &TendonSpec) -> Result<Tendon> {
        let TendonSpec { label, restraints, .. } = spec;
        let mut limit = None;
        if restraints.is_limited {
            checked_range(label, "the range", restraints.range)?;
            limit = self.limit(label, restraints)?;
        }
        let slack = spec.slack.map(|slack| label.finite("the spring length", slack)).transpose()?;
        let is_ordered = slack.is_none_or(|[shortest, longest]| shortest <= longest);
        label.require(is_ordered, "the spring lengths must not decrease")?;
        let [stiffness, damping] = self.spring_and_damper(label, restraints)?;
        let force_range = restraints.actuator_force_range;
        Ok(Tendon {
            name: label.name.clone(),
            route: if spec.is_spatial {
                self.spatial_route(spec)?
            } else {
                self.fixed_route(spec)?
            },
            range: label.finite("the range", restraints.range)?,
            limit,
            stiffness,
            damping,
            slack,
            friction_loss: self.friction_loss(label, restraints)?,
            actuator_force_range: checked_bounds(label, "the actuator force range", force_range)?,
            width: label.finite("the width", [spec.width])?[0],
            group: spec.group,
            material: checked_material(label, &spec.material)?,
        })
    }

    fn fixed_route(&self, spec: &TendonSpec) -> Result<Route> {
        spec.label.require(!spec.stops.is_empty(), "a tendon needs at least one joint")?;
        let mut seen = BTreeSet::new();
        let terms = spec.stops.iter().map(|(label, stop)| {
            let Stop::Joint { name, coefficient } = stop else {
                return Err(label.invalid("a fixed tendon has only joints"));
            };
            let joint = self.scalar_joint(name, label)?;
            if !seen.insert(joint) {
                let name = Quoted(name);
                return Err(label.invalid(format_args!("joint {name} is repeated in the tendon")));
            }
            Ok((joint, label.finite("the coefficient", [*coefficient])?[0]))
        });
        terms.collect::<Result<_>>().map(Route::Fixed)
    }

    fn spatial_route(&self, spec: &TendonSpec) -> Result<Route> {
        let waypoints = spec.stops.iter().map(|(label, stop)| self.waypoint(label, stop));
        let waypoints = waypoints.collect::<Result<Vec<_>>>()?;
        let is_pulley = |waypoint: &Waypoint| matches!(waypoint, Waypoint::Pulley(_));
        let opens_with_pulley = waypoints.first().is_some_and(is_pulley);
        for branch in waypoints[usize::from(opens_with_pulley)..].split(is_pulley) {
            let has_ends = matches!(branch, [Waypoint::Site(_), .., Waypoint::Site(_)]);
            spec.label.require(has_ends, "each branch of a tendon must start and end at a site")?;
            let is_wrap = |waypoint: &Waypoint| matches!(waypoint, Waypoint::Wrap { .. });
            if branch.windows(2).any(|pair| pair.iter().all(is_wrap)) {
                return Err(spec.label.unsupported("wrapping two geoms with no site between them"));
            }
        }
        Ok(Route::Spatial(waypoints))
    }

    fn waypoint(&self, label: &Label, stop: &Stop) -> Result<Waypoint> {
        let site = |name: &String| self.model.names.sites.resolve("site", name, label).map(SiteId);
        match stop {
            Stop::Joint { .. } => Err(label.invalid("a spatial tendon has no joints")),
            Stop::Site(name) => site(name).map(Waypoint::Site),
            Stop::Pulley(divisor) => {
                let [divisor] = label.finite("the divisor", [*divisor])?;
                label.require(
                    divisor.is_normal() && divisor > 0.0,
                    "the divisor must be positive",
                )?;
                Ok(Waypoint::Pulley(divisor))
            }
            Stop::Wrap { geom, side } => {
                let geom = GeomId(self.model.names.geoms.resolve("geom", geom, label)?);
                let shape = &self.model.geoms[geom.index()].shape;
                let is_round = matches!(shape, Shape::Sphere { .. } | Shape::Cylinder { .. });
                label.require(is_round, "a tendon can wrap only a sphere or a cylinder")?;
                Ok(Waypoint::Wrap { geom, side: side.as_ref().map(site).transpose()? })
            }
        }
    }
}
