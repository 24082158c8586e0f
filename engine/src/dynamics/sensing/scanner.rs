//! A set of rays, and what they can see.

use std::sync::Arc;

use glam::Vec3;

use crate::model::{BodyId, Model, Object};

/// Rays that a frame carries, for [`Batch::scan`](crate::Batch::scan): a lidar, or a scan of heights.
///
/// They meet the surface of every geom that [is visible](crate::Geom::is_visible), from outside or
/// from within, except those of the body that carries them.
#[derive(Clone, Debug, PartialEq)]
#[must_use]
pub struct Scanner {
    pub(super) frame: Object,
    /// Origins and directions.
    pub(super) rays: Vec<[Vec3; 2]>,
    pub(super) is_level: bool,
    pub(super) sight: Sight,
}

/// What rays meet.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct Sight {
    pub carrier: BodyId,
    pub range: f32,
    pub groups: Option<Arc<[i32]>>,
    pub sees_jointed: bool,
}

impl Sight {
    pub fn from_body(carrier: BodyId) -> Self {
        Self { carrier, range: f32::INFINITY, groups: None, sees_jointed: true }
    }
}

impl Scanner {
    /// No rays yet, on a body, a geom or a site.
    pub fn new(frame: Object) -> Self {
        Self { frame, rays: Vec::new(), is_level: false, sight: Sight::from_body(BodyId::WORLD) }
    }

    /// Adds a ray, given in the frame. Its direction may have any length.
    pub fn ray(mut self, origin: Vec3, direction: Vec3) -> Self {
        self.rays.push([origin, direction.as_dvec3().normalize().as_vec3()]);
        self
    }

    /// Has the rays turn only with the frame's heading about the world's z axis, and not tilt.
    pub fn level(self) -> Self {
        Self { is_level: true, ..self }
    }

    /// Has each ray end after this many metres.
    pub fn range(mut self, range: f32) -> Self {
        self.sight.range = range;
        self
    }

    /// Has the rays meet only the geoms of these [groups](crate::Geom::group).
    pub fn only_groups(mut self, groups: &[i32]) -> Self {
        self.sight.groups = Some(groups.into());
        self
    }

    /// Has the rays pass through whatever a joint moves, so that a robot sees only the terrain.
    pub fn only_ground(mut self) -> Self {
        self.sight.sees_jointed = false;
        self
    }

    /// How many rays it has.
    pub fn ray_count(&self) -> usize {
        self.rays.len()
    }

    /// What keeps it from being used with a model, if anything does.
    pub(crate) fn fault(&self, model: &Model) -> Option<&'static str> {
        let has_frame = match self.frame {
            Object::Body(body) | Object::Inertial(body) => body.index() < model.bodies().len(),
            Object::Geom(geom) => geom.index() < model.geoms().len(),
            Object::Site(site) => site.index() < model.sites().len(),
            _ => false,
        };
        let checks = [
            (has_frame, "be on a body, a geom or a site of this model"),
            (
                self.rays.as_flattened().iter().all(|one| one.is_finite()),
                "have finite rays, each with a direction",
            ),
            (self.sight.range >= 0.0, "have a range that is not negative"),
        ];
        checks.into_iter().find(|(holds, _)| !holds).map(|(_, rule)| rule)
    }
}
