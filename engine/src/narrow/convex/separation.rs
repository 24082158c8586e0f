//! How far apart two convex solids are, or how deep they overlap.

use glam::DVec3;

use super::gjk::Search;
use super::{Contact, Convex, epa};

/// Where two solids are nearest, or overlap least.
#[derive(Clone, Copy)]
pub(in crate::narrow) struct Separation {
    /// A unit vector from the first towards the second.
    pub normal: DVec3,
    /// The gap along the normal.
    pub distance: f64,
    /// On the first one's surface.
    pub point: DVec3,
}

impl Separation {
    /// `None` unless the distance is less than `limit`.
    pub fn between(first: &Convex, second: &Convex, limit: f64) -> Option<Self> {
        let radii = first.radius + second.radius;
        let mut search = Search::new(first, second);
        let simplex = search.approach_origin(limit + radii);
        let are_cores_apart = search.gap > 0.0 || search.gap >= limit + radii;
        let on_core = if are_cores_apart {
            simplex.nearest.on_first
        } else {
            epa::expand(&mut search, simplex)
        };
        let Search { normal, gap, .. } = search;
        let (distance, point) = (gap - radii, on_core + normal * first.radius);
        (distance < limit).then_some(Self { normal, distance, point })
    }

    /// An axis and the gap along it, which is at least `limit` if any is. `guess` is tried first.
    pub fn parting(first: &Convex, second: &Convex, limit: f64, guess: DVec3) -> (DVec3, f64) {
        let radii = first.radius + second.radius;
        let mut search = Search::new(first, second);
        search.normal = guess.normalize_or(search.normal);
        search.approach_origin(limit + radii);
        (search.normal, search.gap - radii)
    }

    pub fn contact(&self) -> Contact {
        Contact { point: self.point, distance: self.distance }
    }
}
