//! The faces of boxes, and the contacts where two of them overlap.

use super::line::Span;
use super::{Contact, Cuboid};
use crate::{Mat3, Vec3, Wide};

/// A face is widened by this share for clipping, so that round-off loses no edge that is flush.
const FLUSH: f32 = 1e-5;

/// Depths are compared as if the overlap sloped by this much, so that on level faces the same
/// corner comes first every time. No edge is likely to be square to it.
const TIE_BREAK: [f32; 2] = [8e-4, 5e-4];

/// A point adds nothing if it is within this share of the smaller face's width of the others.
const DISTINCT: f32 = 2e-3;

/// A rectangle.
#[derive(Clone, Copy)]
pub(super) struct Face<L> {
    center: Vec3<L>,
    /// Outward.
    normal: Vec3<L>,
    /// Unit vectors along its sides.
    sides: [Vec3<L>; 2],
    half_sides: [L; 2],
}

impl<L: Wide> Face<L> {
    /// The face that is turned most nearly in `direction`. It holds the furthest corner that way.
    #[inline(always)]
    pub fn towards(cuboid: Cuboid<L>, direction: Vec3<L>) -> Self {
        let Cuboid { center, axes, half_extents } = cuboid;
        let along = axes.transpose() * direction;
        let size = along.abs();
        let is_x = size.x.greater(size.y.max(size.z));
        let is_z = !is_x & !size.y.greater(size.z);
        let sign = L::select(is_x, along.x, L::select(is_z, along.z, along.y)).sign();
        let normal = Vec3::select(is_x, axes.x, Vec3::select(is_z, axes.z, axes.y)) * sign;
        let Vec3 { x, y, z } = half_extents;
        Self {
            center: center + normal * L::select(is_x, x, L::select(is_z, z, y)),
            normal,
            sides: [Vec3::select(is_x, axes.y, axes.x), Vec3::select(is_z, axes.y, axes.z)],
            half_sides: [L::select(is_x, y, x), L::select(is_z, y, z)],
        }
    }

    /// Its corners.
    #[inline(always)]
    pub fn corners(self) -> [Vec3<L>; 4] {
        let (u, v) = (self.sides[0] * self.half_sides[0], self.sides[1] * self.half_sides[1]);
        [self.center + u + v, self.center - u + v, self.center - u - v, self.center + u - v]
    }
}

/// Up to four corners of the overlap of two faces as it is seen along `normal`: the nearest, and
/// of those within `margin`, the ones that enclose the most with it.
#[inline(always)]
pub(super) fn overlap<L: Wide>(
    near: Face<L>,
    far: Face<L>,
    normal: Vec3<L>,
    margin: L,
) -> [Contact<L>; 4] {
    // In these coordinates x and y run along the near face's sides, and z along the normal.
    let rise = near.normal * (L::one() / near.normal.dot(normal));
    let [u, v] = near.sides;
    let (x, y) = (u - rise * u.dot(normal), v - rise * v.dot(normal));
    let to_local = Mat3 { x, y, z: rise }.transpose();
    let center = to_local * (far.center - near.center);
    let arms =
        [to_local * far.sides[0] * far.half_sides[0], to_local * far.sides[1] * far.half_sides[1]];

    let [width, height] = near.half_sides;
    let narrowest = width.min(height).min(far.half_sides[0].min(far.half_sides[1]));
    let chosen = spread(clip(center, arms, near.half_sides), margin, narrowest * DISTINCT);
    let mut contacts = [Contact::default(); 4];
    for (contact, corner) in contacts.iter_mut().zip(chosen) {
        let point = near.center + u * corner.x + v * corner.y + normal * (corner.z * 0.5);
        *contact = Contact { distance: corner.z, point, normal };
    }
    contacts
}

/// The corners of the part of a parallelogram that is over a rectangle about the origin: both ends
/// of each clipped edge, and the rectangle's own. Those that do not exist have an infinite z.
#[inline(always)]
fn clip<L: Wide>(center: Vec3<L>, arms: [Vec3<L>; 2], half_sides: [L; 2]) -> [Vec3<L>; 12] {
    let [a, b] = arms;
    let [width, height] = half_sides;
    let mut corners = [Vec3::zero(); 12];
    for (edge, (out, along)) in [(a, b), (b, a), (-a, b), (-b, a)].into_iter().enumerate() {
        let middle = center + out;
        let span = Span::whole(L::one()).within(middle.x, along.x, width * (1.0 + FLUSH)).within(
            middle.y,
            along.y,
            height * (1.0 + FLUSH),
        );
        let exists = span.start.less(span.stop);
        corners[2 * edge] = present(middle + along * span.start, exists);
        corners[2 * edge + 1] = present(middle + along * span.stop, exists);
    }

    let inverse_area = L::one() / area(a, b);
    let rectangle = [(width, height), (-width, height), (-width, -height), (width, -height)];
    for (corner, (x, y)) in corners[8..].iter_mut().zip(rectangle) {
        let from_center = Vec3::new(x, y, L::zero()) - center;
        let (s, t) = (area(from_center, b) * inverse_area, area(a, from_center) * inverse_area);
        let covered = s.abs().max(t.abs()).less(L::one());
        *corner = present(Vec3::new(x, y, center.z + a.z * s + b.z * t), covered);
    }
    corners
}

/// The lowest corner, the furthest from it, the furthest from their line, and the one that adds the
/// most to that triangle. Each must be more than `apart` from those before it.
#[inline(always)]
fn spread<L: Wide>(corners: [Vec3<L>; 12], margin: L, apart: L) -> [Vec3<L>; 4] {
    let mut lowest = Best::above(L::splat(f32::NEG_INFINITY));
    for corner in corners {
        lowest.consider(corner, corner.x * TIE_BREAK[0] + corner.y * TIE_BREAK[1] - corner.z);
    }
    let first = lowest.corner;

    let mut furthest = Best::above(apart * apart);
    for corner in corners {
        let Vec3 { x, y, .. } = corner - first;
        furthest.consider(corner, (x * x + y * y).only(corner.z.less(margin)));
    }
    let (second, least_area) = (furthest.corner, furthest.score.sqrt() * apart);

    let has_second = second.z.less(margin);
    let mut widest = Best::above(least_area);
    for corner in corners {
        let score = area(second - first, corner - first).abs();
        widest.consider(corner, score.only(has_second & corner.z.less(margin)));
    }
    let third = widest.corner;

    let has_third = third.z.less(margin);
    let outward = -area(second - first, third - first).sign();
    let sides = [(second - first) * outward, (third - second) * outward, (first - third) * outward];
    let mut outermost = Best::above(least_area);
    for corner in corners {
        let score = area(sides[0], corner - first)
            .max(area(sides[1], corner - second))
            .max(area(sides[2], corner - first));
        outermost.consider(corner, score.only(has_third & corner.z.less(margin)));
    }
    [first, second, third, outermost.corner]
}

/// The corner with the highest score so far.
struct Best<L> {
    corner: Vec3<L>,
    score: L,
}

impl<L: Wide> Best<L> {
    /// No corner, until one scores more than this.
    #[inline(always)]
    fn above(score: L) -> Self {
        Self { corner: Vec3::new(L::zero(), L::zero(), L::splat(f32::INFINITY)), score }
    }

    #[inline(always)]
    fn consider(&mut self, corner: Vec3<L>, score: L) {
        self.corner = Vec3::select(score.greater(self.score), corner, self.corner);
        self.score = score.max(self.score);
    }
}

#[inline(always)]
fn present<L: Wide>(corner: Vec3<L>, exists: L::Mask) -> Vec3<L> {
    Vec3 { z: L::select(exists, corner.z, L::splat(f32::INFINITY)), ..corner }
}

/// The signed area of the parallelogram on two vectors, as it is seen along z.
#[inline(always)]
fn area<L: Wide>(a: Vec3<L>, b: Vec3<L>) -> L {
    a.x * b.y - a.y * b.x
}
