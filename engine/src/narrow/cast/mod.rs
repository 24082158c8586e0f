//! Rays, moving solids and overlaps against one shape, in that shape's frame.
//!
//! A plane is the half-space below it, and a heightfield is solid down to its base. A mesh is only
//! its triangles, and both of their sides count.

mod ground;
mod ray;
mod sweep;
#[cfg(test)]
mod tests;

use std::cell::Cell;

use glam::{DVec3, Vec3};

use super::convex::Convex;
use crate::pose::{Pose, PrecisePose};
use crate::shape::Shape;
use ray::Ray;
use sweep::Sweep;

/// Where a ray or a moving solid first meets its target.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Impact {
    /// How far it had gone.
    pub distance: f32,
    pub point: Vec3,
    /// A unit vector out of the target.
    pub normal: Vec3,
}

/// The first impact of a ray that goes at `most` so far. One that starts inside has an impact at
/// its origin, whose normal is against its direction.
pub(crate) fn cast_ray(
    target: &Shape,
    origin: Vec3,
    unit_direction: Vec3,
    most: f32,
) -> Option<Impact> {
    let ray = Ray::new(origin.as_dvec3(), unit_direction)?;
    let hit = match target {
        Shape::Heightfield(field) => ground::ray_on_heightfield(&ray, field, most.into()),
        Shape::Mesh(mesh) => ground::ray_on_mesh(&ray, mesh, most.into()),
        _ => ray.through(target).and_then(|span| ray.entering(span)),
    };
    hit?.within(most)
}

/// How far a ray goes before it crosses the surface, from outside or from within a solid.
pub(crate) fn distance_to_surface(
    target: &Shape,
    origin: Vec3,
    unit_direction: Vec3,
) -> Option<f32> {
    if !target.is_solid() {
        let distance = cast_ray(target, origin, unit_direction, f32::INFINITY)?.distance;
        let (Shape::Heightfield(field), 0.0) = (target, distance) else { return Some(distance) };
        let ray = Ray::new(origin.as_dvec3(), unit_direction)?;
        return ground::ray_out_of_heightfield(&ray, field).map(|distance| distance as f32);
    }
    let span = Ray::new(origin.as_dvec3(), unit_direction)?.through(target)?;
    [span.enter, span.exit].into_iter().find(|&distance| distance >= 0.0).map(|at| at as f32)
}

/// The first impact of a solid that moves at `most` so far from `pose`, without turning. One that
/// starts in overlap has an impact at once, whose normal is the way out.
pub(crate) fn cast_shape(
    target: &Shape,
    moving: &Shape,
    pose: Pose,
    unit_direction: Vec3,
    most: f32,
) -> Option<Impact> {
    let sweep = Sweep::new(Convex::new(moving, pose.precise())?, unit_direction)?;
    let hit = match target {
        Shape::Plane => sweep.on_plane(),
        Shape::Heightfield(field) => sweep.on_heightfield(field, most.into()),
        Shape::Mesh(mesh) => sweep.on_mesh(mesh, most.into()),
        _ => sweep.on_convex(&Convex::new(target, PrecisePose::default())?, most.into()),
    };
    hit?.within(most)
}

/// Whether a solid at `pose` shares a point with the target.
pub(crate) fn overlaps(target: &Shape, other: &Shape, pose: Pose) -> bool {
    cast_shape(target, other, pose, Vec3::Z, 0.0).is_some()
}

/// An [`Impact`] before rounding.
#[derive(Clone, Copy)]
struct Hit {
    distance: f64,
    point: DVec3,
    normal: DVec3,
}

impl Hit {
    fn within(self, most: f32) -> Option<Impact> {
        let distance = self.distance as f32;
        let (point, normal) = (self.point.as_vec3(), self.normal.as_vec3());
        (distance <= most && distance.is_finite()).then_some(Impact { distance, point, normal })
    }
}

/// The nearest hit so far, which a search both reads to prune and updates.
struct Nearest {
    hit: Cell<Option<Hit>>,
    most: f64,
}

impl Nearest {
    fn new(most: f64) -> Self {
        Self { hit: Cell::new(None), most }
    }

    /// No further hit is of use.
    fn limit(&self) -> f64 {
        self.hit.get().map_or(self.most, |hit| hit.distance)
    }

    fn offer(&self, hit: Option<Hit>) {
        if hit.is_some_and(|hit| hit.distance <= self.limit()) {
            self.hit.set(hit);
        }
    }
}
