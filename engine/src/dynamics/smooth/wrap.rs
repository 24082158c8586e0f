//! The shortest way around a sphere or an endless cylinder.
//!
//! Both come down to a circle in a plane: across the cylinder, or through the sphere's centre and the
//! two ends. From the centre, each end sees the circle's horizon at an angle `acos(r / distance)`.
//! What is left of the angle from one end to the other, after those two, is spent on the circle.

use phalanx_simd::{Frame, Mask, Mat3, Vec3, Wide, atan2};

use crate::shape::Shape;

/// Halvings that place a point on the circle to the precision of `f32`.
const BISECTIONS: usize = 22;

pub(super) struct Obstacle<L> {
    frame: Frame<L>,
    radius: L,
    is_sphere: bool,
}

pub(super) struct Wrap<L: Wide> {
    /// Where the way is not straight. Elsewhere the rest is zero.
    pub touches: L::Mask,
    /// Where it meets the obstacle and leaves it, and the length between.
    pub points: [Vec3<L>; 2],
    pub arc: L,
}

impl<L: Wide> Obstacle<L> {
    #[inline(always)]
    pub fn new(shape: &Shape, frame: Frame<L>) -> Self {
        let (Shape::Sphere { radius } | Shape::Cylinder { radius, .. }) = *shape else {
            unreachable!("a model's tendons wrap only these")
        };
        Self { frame, radius: L::splat(radius), is_sphere: matches!(shape, Shape::Sphere { .. }) }
    }

    #[inline(always)]
    pub fn wrap(&self, ends: [Vec3<L>; 2], side: Option<Vec3<L>>) -> Wrap<L> {
        let center = self.frame.position;
        let axes = if self.is_sphere { self.plane_through(ends, side) } else { self.frame.axes };
        let [start, end] =
            [axes.transpose() * (ends[0] - center), axes.transpose() * (ends[1] - center)];
        let flat = [level(start), level(end)];

        let mut way = match side {
            None => self.around(flat, angle(flat[0], flat[1])),
            Some(side) => {
                let seen = level(axes.transpose() * (side - center));
                let way = self.around(flat, angle(flat[0], seen) + angle(seen, flat[1]));
                let is_inside = (side - center).length().less(self.radius);
                if is_inside.any() { self.through(flat).or_else(is_inside, way) } else { way }
            }
        };
        way.touches = way.touches & flat[0].length().min(flat[1].length()).greater(self.radius);

        // Unrolled, the way is a straight line, so it climbs along a cylinder at one rate.
        let [before, after] =
            [(way.points[0] - flat[0]).length(), (way.points[1] - flat[1]).length()];
        let slope = (end.z - start.z) / (before + way.arc + after);
        (way.points[0].z, way.points[1].z) = (start.z + slope * before, end.z - slope * after);
        Wrap {
            touches: way.touches,
            points: [
                (center + axes * way.points[0]).only(way.touches),
                (center + axes * way.points[1]).only(way.touches),
            ],
            arc: (way.arc * (L::one() + slope * slope).sqrt()).only(way.touches),
        }
    }

    /// Axes whose x and y span both ends. If those are in line with the centre, the side decides.
    #[inline(always)]
    fn plane_through(&self, ends: [Vec3<L>; 2], side: Option<Vec3<L>>) -> Mat3<L> {
        let Frame { position, axes, .. } = self.frame;
        let (x, _) = (ends[0] - position).direction_or(axes.x);
        let mut z = x.cross(axes.y);
        for towards in [position + axes.z, side.unwrap_or(ends[1]), ends[1]] {
            let across = x.cross((towards - position).direction_or(x).0);
            z = Vec3::select(across.length_squared().greater(L::splat(1e-12)), across, z);
        }
        let (y, _) = z.cross(x).direction_or(axes.y);
        Mat3 { x, y, z: x.cross(y) }
    }

    /// The way that winds through this angle about the centre.
    #[inline(always)]
    fn around(&self, ends: [Vec3<L>; 2], winding: L) -> Wrap<L> {
        let (radius, mut spent, mut points) = (self.radius, winding.abs(), ends);
        for (point, sense) in points.iter_mut().zip([winding.sign(), -winding.sign()]) {
            let square = point.length_squared();
            let tangent = (square - radius * radius).sqrt();
            spent -= atan2(tangent, radius);
            let sideways = Vec3::new(-point.y, point.x, L::zero()) * sense;
            *point = (*point * radius + sideways * tangent) * (radius / square);
        }
        Wrap { touches: spent.greater(L::zero()), points, arc: spent * radius }
    }

    /// The way that must reach the disc, as through a ring. It bends at one point of the rim.
    #[inline(always)]
    fn through(&self, [start, end]: [Vec3<L>; 2]) -> Wrap<L> {
        let along = (-start.dot(end - start) / (end - start).length_squared()).max(L::zero());
        let nearest = start + (end - start) * along.min(L::one());
        let (mut low, mut high) = (start.direction_or(end).0, end.direction_or(start).0);
        let sense = start.cross(end).z.sign();
        let mut point = Vec3::zero();
        for _ in 0..BISECTIONS {
            let (middle, _) = (low + high).direction_or(low);
            point = middle * self.radius;
            let pull =
                (start - point).direction_or(middle).0 + (end - point).direction_or(middle).0;
            let goes_on = (middle.cross(pull).z * sense).greater(L::zero());
            (low, high) = (Vec3::select(goes_on, middle, low), Vec3::select(goes_on, high, middle));
        }
        Wrap { touches: nearest.length().greater(self.radius), points: [point; 2], arc: L::zero() }
    }
}

impl<L: Wide> Wrap<L> {
    /// This one in some lanes, and the other in the rest.
    #[inline(always)]
    fn or_else(self, lanes: L::Mask, other: Self) -> Self {
        Self {
            touches: (self.touches & lanes) | (other.touches & !lanes),
            points: [
                Vec3::select(lanes, self.points[0], other.points[0]),
                Vec3::select(lanes, self.points[1], other.points[1]),
            ],
            arc: L::select(lanes, self.arc, other.arc),
        }
    }
}

#[inline(always)]
fn level<L: Wide>(point: Vec3<L>) -> Vec3<L> {
    Vec3 { z: L::zero(), ..point }
}

/// About z, from −π to π.
#[inline(always)]
fn angle<L: Wide>(from: Vec3<L>, to: Vec3<L>) -> L {
    atan2(from.cross(to).z, from.dot(to))
}
