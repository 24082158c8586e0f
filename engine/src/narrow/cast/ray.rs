//! Rays through convex shapes, in closed form.

use glam::{DVec3, Vec3};

use super::Hit;
use crate::shape::{Aabb, Shape};

#[derive(Clone, Copy)]
pub(super) struct Ray {
    pub origin: DVec3,
    /// A unit vector.
    pub direction: DVec3,
}

/// The stretch of a ray's whole line that is inside something convex, as distances from its origin.
#[derive(Clone, Copy)]
pub(super) struct Span {
    pub enter: f64,
    pub exit: f64,
    /// Outwards where it enters, of any length.
    normal: DVec3,
}

impl Span {
    const EVERYWHERE: Self =
        Self { enter: f64::NEG_INFINITY, exit: f64::INFINITY, normal: DVec3::ZERO };

    /// What is inside both.
    fn and(self, other: Self) -> Option<Self> {
        let later = if other.enter > self.enter { other } else { self };
        let exit = self.exit.min(other.exit);
        (later.enter <= exit).then_some(Self { exit, ..later })
    }

    /// What is inside either of two parts of one convex solid.
    fn or(self, other: Self) -> Self {
        let earlier = if other.enter < self.enter { other } else { self };
        Self { exit: self.exit.max(other.exit), ..earlier }
    }

    /// Whether some of it is between the ray's origin and `most` along it.
    pub fn is_within(self, most: f64) -> bool {
        self.exit >= 0.0 && self.enter <= most
    }
}

impl Ray {
    /// `None` unless both are finite, and the direction has a length.
    pub fn new(origin: DVec3, direction: Vec3) -> Option<Self> {
        let direction = direction.as_dvec3().try_normalize()?;
        origin.is_finite().then_some(Self { origin, direction })
    }

    pub fn at(&self, distance: f64) -> DVec3 {
        self.origin + self.direction * distance
    }

    pub fn hit(&self, distance: f64, normal: DVec3) -> Hit {
        Hit { distance, point: self.at(distance), normal: normal.normalize_or(-self.direction) }
    }

    /// Where the ray is first in a span.
    pub fn entering(&self, span: Span) -> Option<Hit> {
        if span.enter >= 0.0 {
            return Some(self.hit(span.enter, span.normal));
        }
        (span.exit >= 0.0).then(|| self.hit(0.0, -self.direction))
    }

    /// `None` if the line misses, or if the shape is not convex.
    pub fn through(&self, shape: &Shape) -> Option<Span> {
        match *shape {
            Shape::Plane => self.below(DVec3::Z, self.origin.z),
            Shape::Sphere { radius } => self.through_ball(DVec3::ZERO, radius),
            Shape::Ellipsoid { radii } => {
                self.through_quadric(DVec3::ZERO, radii.as_dvec3().recip())
            }
            Shape::Box { half_extents } => {
                self.through_box(&Aabb::new(-half_extents, half_extents), DVec3::ZERO)
            }
            Shape::Cylinder { radius, half_length } => self.through_cylinder(radius, half_length),
            Shape::Capsule { radius, half_length } => {
                let end = DVec3::Z * f64::from(half_length);
                let caps = [end, -end].map(|center| self.through_ball(center, radius));
                let parts = caps.into_iter().chain([self.through_cylinder(radius, half_length)]);
                parts.flatten().reduce(Span::or)
            }
            Shape::Hull(ref hull) => {
                hull.polygons().iter().try_fold(Span::EVERYWHERE, |span, face| {
                    span.and(self.below(face.normal, face.height_of(self.origin))?)
                })
            }
            Shape::Heightfield(_) | Shape::Mesh(_) => None,
        }
    }

    /// Through a box whose sides are moved out by `padding`.
    pub fn through_box(&self, bounds: &Aabb, padding: DVec3) -> Option<Span> {
        let (min, max) = (bounds.min.as_dvec3() - padding, bounds.max.as_dvec3() + padding);
        (0..3).try_fold(Span::EVERYWHERE, |span, axis| {
            span.and(self.between(axis, min[axis], max[axis])?)
        })
    }

    fn through_ball(&self, center: DVec3, radius: f32) -> Option<Span> {
        self.through_quadric(center, DVec3::ONE / f64::from(radius))
    }

    fn through_cylinder(&self, radius: f32, half_length: f32) -> Option<Span> {
        let tube = self.through_quadric(DVec3::ZERO, DVec3::new(1.0, 1.0, 0.0) / f64::from(radius));
        tube?.and(self.between(2, (-half_length).into(), half_length.into())?)
    }

    /// Through the points `p` for which `|scale (p − center)| ≤ 1`.
    fn through_quadric(&self, center: DVec3, scale: DVec3) -> Option<Span> {
        let (origin, direction) = ((self.origin - center) * scale, self.direction * scale);
        let speed_squared = direction.length_squared();
        if speed_squared == 0.0 {
            return (origin.length_squared() <= 1.0).then_some(Span::EVERYWHERE);
        }
        // Working from the nearest point loses no digits to a distant origin.
        let middle = -origin.dot(direction) / speed_squared;
        let room = 1.0 - (origin + direction * middle).length_squared();
        (room >= 0.0).then(|| {
            let half_chord = (room / speed_squared).sqrt();
            let (enter, exit) = (middle - half_chord, middle + half_chord);
            Span { enter, exit, normal: (origin + direction * enter) * scale }
        })
    }

    fn between(&self, axis: usize, least: f64, most: f64) -> Option<Span> {
        let (normal, origin) = (DVec3::AXES[axis], self.origin[axis]);
        self.below(normal, origin - most)?.and(self.below(-normal, least - origin)?)
    }

    /// Through the half-space under a plane, over which the origin has this `height`.
    fn below(&self, normal: DVec3, height: f64) -> Option<Span> {
        let descent = -normal.dot(self.direction);
        if descent > 0.0 {
            Some(Span { enter: height / descent, normal, ..Span::EVERYWHERE })
        } else if descent < 0.0 {
            Some(Span { exit: height / descent, ..Span::EVERYWHERE })
        } else {
            (height <= 0.0).then_some(Span::EVERYWHERE)
        }
    }
}
