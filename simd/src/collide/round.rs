//! Spheres and capsules against each other. Each case reduces to the two nearest spheres.

use super::line::{Span, support_along_line};
use super::{Capsule, Contact, Sphere};
use crate::{Mask, Vec3, Wide};

/// Capsules count as parallel when the squared sine of their angle is less than this.
const PARALLEL: f32 = 1e-8;

/// Segments count as crossing when they are nearer than this share of the two radii.
const CROSSING: f32 = 1e-4;

/// Between segments that are nearer than this share of their lengths, round-off turns the line from
/// one nearest point to the other enough to matter at their ends.
const CLOSE: f32 = 0.01;

/// One contact on the line of centres, or along x if the centres coincide.
#[inline(always)]
pub fn sphere_sphere<L: Wide>(first: Sphere<L>, second: Sphere<L>) -> [Contact<L>; 1] {
    let (normal, separation) = (second.center - first.center).direction_or(Vec3::splat(Vec3::X));
    [contact_along(normal, separation, first, second)]
}

/// The contact of two spheres whose centres are `separation` apart along `normal`.
#[inline(always)]
fn contact_along<L: Wide>(
    normal: Vec3<L>,
    separation: L,
    first: Sphere<L>,
    second: Sphere<L>,
) -> Contact<L> {
    let distance = separation - (first.radius + second.radius);
    Contact { distance, point: first.center + normal * (first.radius + distance * 0.5), normal }
}

/// One contact, with the nearest point of the capsule.
#[inline(always)]
pub fn sphere_capsule<L: Wide>(sphere: Sphere<L>, capsule: Capsule<L>) -> [Contact<L>; 1] {
    let along = capsule.clamp((sphere.center - capsule.center).dot(capsule.axis));
    sphere_sphere(sphere, capsule.sphere_at(along))
}

/// As [`sphere_capsule`], but a sphere whose centre is on the segment leaves square to it.
#[inline(always)]
pub fn sphere_capsule_manifold<L: Wide>(sphere: Sphere<L>, capsule: Capsule<L>) -> [Contact<L>; 1] {
    let Sphere { center, radius } = sphere;
    let ball = Capsule { center, axis: capsule.axis, half_length: L::zero(), radius };
    let along = capsule.clamp((center - capsule.center).dot(capsule.axis));
    [way_out(ball, capsule, [L::zero(), along], Vec3::zero())]
}

/// One contact at the nearest points; for parallel capsules, one at each end of their overlap.
#[inline(always)]
pub fn capsule_capsule<L: Wide>(first: Capsule<L>, second: Capsule<L>) -> [Contact<L>; 2] {
    let offset = second.center - first.center;
    // Cross products keep their precision as the axes line up, and 1 − cos² does not.
    let across = first.axis.cross(second.axis);
    let sine_squared = across.length_squared();
    let guess = offset.cross(second.axis).dot(across) / sine_squared;

    let parallel = sine_squared.less(L::splat(PARALLEL));
    let level = offset.dot(first.axis);
    let guess = L::select(parallel, level + second.half_length, guess);
    let mut contacts = [nearest_from(first, second, guess), Contact::absent()];

    // A capsule of no length is a sphere, and has one contact however it is turned.
    let has_two = parallel & first.half_length.min(second.half_length).greater(L::zero());
    if has_two.any() {
        let other_end = nearest_from(first, second, level - second.half_length);
        contacts[1] = Contact::select(has_two, other_end, contacts[1]);
    }
    contacts
}

/// One contact at the nearest points, or two that share a normal where the capsules lie side by
/// side, even if they are not quite parallel.
#[inline(always)]
pub fn capsule_capsule_manifold<L: Wide>(first: Capsule<L>, second: Capsule<L>) -> [Contact<L>; 2] {
    let offset = second.center - first.center;
    let (cosine, level) = (first.axis.dot(second.axis), offset.dot(first.axis));
    // Taking out the common part first keeps this square to both axes as they line up.
    let across = first.axis.cross(second.axis - first.axis * cosine.sign());
    let sine_squared = across.length_squared();
    let guess = offset.cross(second.axis).dot(across) / sine_squared;
    let skew = sine_squared.greater(L::splat(f32::EPSILON * f32::EPSILON));
    let [station, on_second] = stations_from(first, second, L::select(skew, guess, level));

    let nearest = way_out(first, second, [station, on_second], across);

    let shadow = second.half_length * cosine.abs();
    let span = Span { start: first.clamp(level - shadow), stop: first.clamp(level + shadow) };
    let [start] = sphere_capsule(first.sphere_at(span.start), second);
    let [stop] = sphere_capsule(first.sphere_at(span.stop), second);
    support_along_line(nearest, station, [start, stop], span, first.radius.min(second.radius))
}

/// The contact between the nearest points of two capsules, with a normal that parts them even if
/// their segments cross. `across` is square to both axes, or zero if they are parallel.
#[inline(always)]
fn way_out<L: Wide>(
    first: Capsule<L>,
    second: Capsule<L>,
    stations: [L; 2],
    across: Vec3<L>,
) -> Contact<L> {
    let (a, b) = (first.sphere_at(stations[0]), second.sphere_at(stations[1]));
    let between = b.center - a.center;
    let (mut normal, mut separation) = between.direction_or(first.axis);
    let close = separation.less((first.half_length + second.half_length) * CLOSE);
    if close.any() {
        let offset = second.center - first.center;
        let any_side = Contact { normal: first.axis, ..Contact::default() }.frame(Vec3::zero()).y;
        let square_to_first = first.axis.cross(between.cross(first.axis));
        let square_to_second = second.axis.cross(between.cross(second.axis));
        separation = L::select(close, L::splat(f32::NEG_INFINITY), separation);
        for candidate in [across, square_to_first, square_to_second, between] {
            let (direction, _) = candidate.direction_or(any_side);
            let level = offset.dot(direction);
            let reach = first.axis.dot(direction).abs() * first.half_length
                + second.axis.dot(direction).abs() * second.half_length;
            let wider = close & (level.abs() - reach).greater(separation);
            normal = Vec3::select(wider, direction * level.sign(), normal);
            separation = L::select(wider, level.abs() - reach, separation);
        }
    }
    contact_along(normal, separation, a, b)
}

/// Projects a position along the first segment onto the second and back, which gives the nearest
/// position along each if it is where the two lines are nearest.
#[inline(always)]
fn stations_from<L: Wide>(first: Capsule<L>, second: Capsule<L>, guess: L) -> [L; 2] {
    let offset = second.center - first.center;
    let cosine = first.axis.dot(second.axis);
    let on_second = second.clamp(first.clamp(guess) * cosine - offset.dot(second.axis));
    [first.clamp(on_second * cosine + offset.dot(first.axis)), on_second]
}

/// The contact at the positions that [`stations_from`] finds.
#[inline(always)]
fn nearest_from<L: Wide>(first: Capsule<L>, second: Capsule<L>, guess: L) -> Contact<L> {
    let offset = second.center - first.center;
    let [on_first, on_second] = stations_from(first, second, guess);
    let (a, b) = (first.sphere_at(on_first), second.sphere_at(on_second));
    let (mut normal, separation) = (b.center - a.center).direction_or(Vec3::splat(Vec3::X));

    // Where the segments cross, what is left between them is round-off. The way out is across both.
    let crossing = separation.less((a.radius + b.radius) * CROSSING);
    if crossing.any() {
        let (across, _) = first.axis.cross(second.axis).direction_or(normal);
        normal = Vec3::select(crossing, across * across.dot(offset).sign(), normal);
    }
    contact_along(normal, separation, a, b)
}
