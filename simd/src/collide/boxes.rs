//! A box against a box: the separating-axis test finds the normal, and the faces that the boxes
//! turn to each other give the points.

use super::cuboid::{beyond, unit};
use super::face::{Face, overlap};
use super::{Contact, Cuboid};
use crate::{Mask, Mat3, Vec3, Wide};

/// The first box's faces are preferred to the second's, and faces to edges, by this share of the
/// least half-extent, so that round-off does not switch a resting pair's normal.
const BIAS: f32 = 1e-3;

/// A bound on the round-off of a projection, as a share of the lengths that go into it.
const ROUND_OFF: f32 = 4e-7;

/// Up to four well-spread contacts that share a normal. Of those further than `margin`, only the
/// nearest can be among them.
#[inline(always)]
pub fn box_box<L: Wide>(first: Cuboid<L>, second: Cuboid<L>, margin: L) -> [Contact<L>; 4] {
    let bias = thinnest(first).min(thinnest(second)) * BIAS;
    let (mut axis, mut separation) = separating_axis(first, second, bias);

    // Boxes that are apart can also be nearest between a corner and an edge, or two corners.
    let mut middle = (first.center + second.center) * L::splat(0.5);
    let mut corner_gap = L::splat(f32::MAX);
    let apart = separation.greater(-bias);
    if apart.any() {
        let [on_first, on_second] = nearest_at_a_corner(first, second);
        let (direction, length) = (on_second - on_first).direction_or(axis.direction);
        let gap = (second.center - first.center).dot(direction)
            - (reach(first, direction) + reach(second, direction));
        let gap = L::select(apart, gap, L::splat(f32::NEG_INFINITY));
        axis.consider(Axis { direction, separation: gap }, bias);
        separation = gap.max(separation);
        corner_gap = L::select(apart, length, corner_gap);
        middle = Vec3::select(apart, (on_first + on_second) * L::splat(0.5), middle);
    }

    let normal = axis.direction;
    let (near, far) = (Face::towards(first, normal), Face::towards(second, -normal));
    let mut contacts = overlap(near, far, normal, margin);

    // Seen along the normal, the nearest points can be on the very border of the overlap, and lost.
    let missed = (corner_gap + bias).less(least_distance(&contacts));
    contacts[0] = Contact::select(
        missed,
        Contact { distance: corner_gap, point: middle, normal },
        contacts[0],
    );

    // No distance may overstate the gap, which the bias could otherwise make it do.
    let least = least_distance(&contacts);
    let mut pending = L::Mask::splat(true);
    for contact in &mut contacts {
        let nearest = pending & contact.distance.equal(least);
        contact.distance = L::select(nearest, least.min(separation), contact.distance);
        pending = pending & !nearest;
    }
    contacts
}

#[inline(always)]
fn least_distance<L: Wide>([a, b, c, d]: &[Contact<L>; 4]) -> L {
    a.distance.min(b.distance).min(c.distance.min(d.distance))
}

/// The best so far of the axes that have been tried.
#[derive(Clone, Copy)]
struct Axis<L> {
    direction: Vec3<L>,
    separation: L,
}

impl<L: Wide> Axis<L> {
    #[inline(always)]
    fn none() -> Self {
        Self { direction: Vec3::zero(), separation: L::splat(f32::NEG_INFINITY) }
    }

    /// Takes `other` where it separates better by more than `bias`.
    #[inline(always)]
    fn consider(&mut self, other: Self, bias: L) {
        let better = (other.separation - bias).greater(self.separation);
        self.direction = Vec3::select(better, other.direction, self.direction);
        self.separation = L::select(better, other.separation, self.separation);
    }
}

/// The preferred one of the 15 axes, and the greatest separation along any.
#[inline(always)]
fn separating_axis<L: Wide>(first: Cuboid<L>, second: Cuboid<L>, bias: L) -> (Axis<L>, L) {
    // Everything is in the first box's frame.
    let to_local = first.axes.transpose();
    let (offset, turn) = (to_local * (second.center - first.center), to_local * second.axes);
    let spread = Mat3 { x: turn.x.abs(), y: turn.y.abs(), z: turn.z.abs() };
    let (a, b) = (first.half_extents, second.half_extents);
    let (turn, spread, reach_of_second) = (turn.columns(), spread.columns(), spread * b);
    let noise = (a + b + offset.abs()).dot(Vec3::splat(Vec3::new(1.0, 1.0, 1.0))) * ROUND_OFF;

    let [mut own_face, mut other_face, mut edges] = [Axis::none(); 3];
    for i in 0..3 {
        let separation = offset[i].abs() - (a[i] + reach_of_second[i]);
        own_face.consider(Axis { direction: unit(i), separation }, L::zero());
        let separation = offset.dot(turn[i]).abs() - (b[i] + a.dot(spread[i]));
        other_face.consider(Axis { direction: turn[i], separation }, L::zero());
        edges.consider(across_edges(offset, turn, a, b, i, noise), L::zero());
    }

    let mut best = own_face;
    best.consider(other_face, bias);
    best.consider(edges, bias);
    best.direction = first.axes * (best.direction * best.direction.dot(offset).sign());
    (best, own_face.separation.max(other_face.separation).max(edges.separation))
}

/// The best of the three axes that are square to the first box's axis `i` and one of the second's.
#[inline(always)]
fn across_edges<L: Wide>(
    offset: Vec3<L>,
    turn: [Vec3<L>; 3],
    first: Vec3<L>,
    second: Vec3<L>,
    i: usize,
    noise: L,
) -> Axis<L> {
    let mut best = Axis::none();
    let (next, last) = ((i + 1) % 3, (i + 2) % 3);
    for j in 0..3 {
        let mut across = Vec3::zero();
        (across[next], across[last]) = (-turn[j][last], turn[j][next]);
        let (k, l) = ((j + 1) % 3, (j + 2) % 3);
        let reach =
            across.abs().dot(first) + (second[k] * turn[l][i].abs() + second[l] * turn[k][i].abs());
        // Dividing by the sine magnifies round-off. Counted against the axis, it rules out edges
        // that are parallel.
        let inverse_sine = L::one() / across.length();
        let separation = (across.dot(offset).abs() - reach - noise) * inverse_sine;
        best.consider(Axis { direction: across * inverse_sine, separation }, L::zero());
    }
    best
}

/// The nearest points of two boxes, among those where one of the points is a corner.
#[inline(always)]
fn nearest_at_a_corner<L: Wide>(first: Cuboid<L>, second: Cuboid<L>) -> [Vec3<L>; 2] {
    let (corner_of_first, from_second) = nearest_corner(first, second);
    let (corner_of_second, from_first) = nearest_corner(second, first);
    let is_firsts = from_second.length_squared().less(from_first.length_squared());
    [
        Vec3::select(is_firsts, corner_of_first, corner_of_second - from_first),
        Vec3::select(is_firsts, corner_of_first - from_second, corner_of_second),
    ]
}

/// The corner of `cuboid` that is nearest to `target`, and the way to it from there.
#[inline(always)]
fn nearest_corner<L: Wide>(cuboid: Cuboid<L>, target: Cuboid<L>) -> (Vec3<L>, Vec3<L>) {
    let to_local = target.axes.transpose();
    let (center, axes) = (to_local * (cuboid.center - target.center), to_local * cuboid.axes);
    let size = cuboid.half_extents;
    let (x, y, z) = (axes.x * size.x, axes.y * size.y, axes.z * size.z);
    let (mut nearest, mut least) = (center, L::splat(f32::INFINITY));
    for diagonal in [z + x + y, z + x - y, z - x + y, z - x - y] {
        for corner in [center + diagonal, center - diagonal] {
            let square = beyond(target.half_extents, corner).length_squared();
            nearest = Vec3::select(square.less(least), corner, nearest);
            least = square.min(least);
        }
    }
    (target.center + target.axes * nearest, target.axes * beyond(target.half_extents, nearest))
}

/// How far a box reaches from its centre along a unit direction.
#[inline(always)]
fn reach<L: Wide>(cuboid: Cuboid<L>, direction: Vec3<L>) -> L {
    (cuboid.axes.transpose() * direction).abs().dot(cuboid.half_extents)
}

#[inline(always)]
fn thinnest<L: Wide>(cuboid: Cuboid<L>) -> L {
    let Vec3 { x, y, z } = cuboid.half_extents;
    x.min(y).min(z)
}
