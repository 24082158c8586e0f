//! The signed distance between two convex solids, by the Gilbert–Johnson–Keerthi algorithm.
//!
//! Along a unit `n`, the gap between two cores is `−max n·(a − b)` over their points `a` and `b`.
//! Their signed distance is the greatest such gap. Every direction that is tried gives a true
//! gap, so the best one so far is safe to use wherever the search stops.

use glam::DVec3;

use super::Convex;
use super::simplex::{Simplex, Vertex};

/// Polyhedra take about 5, and curved solids about 25.
const MOST_STEPS: usize = 64;

/// How near the true distance to come, as a share of the smaller solid. Between curved solids the
/// normal is then right to about the square root of this.
const ACCURACY: f64 = 1e-9;

/// The direction of the greatest gap that has been found between two cores.
pub(super) struct Search<'a> {
    first: &'a Convex<'a>,
    second: &'a Convex<'a>,
    pub tolerance: f64,
    pub normal: DVec3,
    pub gap: f64,
}

impl<'a> Search<'a> {
    pub fn new(first: &'a Convex<'a>, second: &'a Convex<'a>) -> Self {
        Self {
            first,
            second,
            tolerance: ACCURACY * first.size.min(second.size),
            normal: (second.center() - first.center()).normalize_or(DVec3::Z),
            gap: f64::NEG_INFINITY,
        }
    }

    /// The Minkowski difference's furthest point along a unit `direction`.
    pub fn probe(&mut self, direction: DVec3) -> Vertex {
        let on_first = self.first.support(direction);
        let point = on_first - self.second.support(-direction);
        let gap = -point.dot(direction);
        if gap > self.gap {
            (self.normal, self.gap) = (direction, gap);
        }
        Vertex { point, on_first }
    }

    /// Walks a simplex until it holds the origin or can come no nearer, or the gap is `enough`.
    pub fn approach_origin(&mut self, enough: f64) -> Simplex {
        let mut simplex = Simplex::point(self.probe(self.normal));
        for _ in 0..MOST_STEPS {
            let distance = simplex.nearest.point.length();
            if distance <= self.tolerance || self.gap >= enough {
                break;
            }
            let vertex = self.probe(-simplex.nearest.point / distance);
            if distance - self.gap <= self.tolerance {
                break;
            }
            match simplex.with(vertex) {
                next if next.distance_squared() < simplex.distance_squared() => simplex = next,
                _ => break,
            }
        }
        simplex
    }
}
