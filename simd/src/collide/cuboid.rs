//! Spheres and capsules against a box. The work is done in the box's own frame.

use super::line::{Span, support_along_line};
use super::{Capsule, Contact, Cuboid, Sphere};
use crate::{Vec3, Wide};

/// Nearer to the box than this share of its distance from the centre, the way from a segment to
/// the surface is mostly round-off.
const GRAZING: f32 = 1e-5;

/// One contact, with the nearest point of the box's surface.
#[inline(always)]
pub fn sphere_box<L: Wide>(sphere: Sphere<L>, cuboid: Cuboid<L>) -> [Contact<L>; 1] {
    let center = cuboid.axes.transpose() * (sphere.center - cuboid.center);
    let past = center.abs() - cuboid.half_extents;
    let past_face = past.x.max(past.y).max(past.z);
    let mut face = Vec3::zero();
    for axis in 0..3 {
        face = Vec3::select(past[axis].equal(past_face), unit(axis) * center[axis].sign(), face);
    }
    let (outward, gap) = beyond(cuboid.half_extents, center).direction_or(face);
    let height = L::select(past_face.greater(L::zero()), gap, past_face);
    [Contact::from_surface(sphere, cuboid.axes * outward, height)]
}

/// One contact at the nearest points, or two where the capsule lies along a face or an edge. They
/// share a normal, which is the shortest way out even if the capsule's segment enters the box.
#[inline(always)]
pub fn capsule_box<L: Wide>(capsule: Capsule<L>, cuboid: Cuboid<L>) -> [Contact<L>; 2] {
    let (to_local, half_extents) = (cuboid.axes.transpose(), cuboid.half_extents);
    let center = to_local * (capsule.center - cuboid.center);
    let mut capsule = Capsule { center, axis: to_local * capsule.axis, ..capsule };

    // A segment that enters the box is lifted clear by the shortest way, so that one method serves.
    let (way_out, separation) = widest_gap(capsule, half_extents);
    let grazing = (center.length() + capsule.half_length) * GRAZING;
    let enters = !separation.greater(grazing);
    let lift = (capsule.radius + grazing - separation).only(enters);
    capsule.center += way_out * lift;

    let station = nearest_station(capsule, half_extents);
    let sphere = capsule.sphere_at(station);
    let overhang = beyond(half_extents, sphere.center);
    let (outward, height) = overhang.direction_or(way_out);
    let outward = Vec3::select(enters, way_out, outward);
    let nearest = Contact::from_surface(sphere, outward, height);

    let mut span = Span::whole(capsule.half_length);
    for axis in 0..3 {
        // The nearest face or edge runs along the axes that the normal does not. A capsule that
        // overhangs it a little still lies on it.
        let bounds = outward[axis].abs().less(L::splat(0.5));
        let reach = half_extents[axis] + overhang[axis].abs() * 2.0;
        let reach = L::select(bounds, reach, L::splat(f32::INFINITY));
        span = span.within(capsule.center[axis], capsule.axis[axis], reach);
    }
    let ends = [
        from_outside(capsule.sphere_at(span.start), half_extents),
        from_outside(capsule.sphere_at(span.stop), half_extents),
    ];

    let mut contacts = support_along_line(nearest, station, ends, span, capsule.radius);
    for contact in &mut contacts {
        contact.distance -= lift;
        contact.point = cuboid.center + cuboid.axes * (contact.point - way_out * (lift * 0.5));
        contact.normal = cuboid.axes * contact.normal;
    }
    contacts
}

/// The unit vector along one of the box's own axes.
#[inline(always)]
pub(super) fn unit<L: Wide>(axis: usize) -> Vec3<L> {
    Vec3::splat([Vec3::X, Vec3::Y, Vec3::Z][axis])
}

/// The way to `point` from the nearest point of the solid box: zero inside it.
#[inline(always)]
pub(super) fn beyond<L: Wide>(half_extents: Vec3<L>, mut point: Vec3<L>) -> Vec3<L> {
    for axis in 0..3 {
        let inside = point[axis].clamp(-half_extents[axis], half_extents[axis]);
        point[axis] -= inside;
    }
    point
}

#[inline(always)]
fn from_outside<L: Wide>(sphere: Sphere<L>, half_extents: Vec3<L>) -> Contact<L> {
    let (outward, height) = beyond(half_extents, sphere.center).direction_or(Vec3::zero());
    Contact::from_surface(sphere, outward, height)
}

/// The direction out of the box along which the segment is furthest from it, and that separation.
/// If they overlap, these six axes hold the shortest way out.
#[inline(always)]
fn widest_gap<L: Wide>(capsule: Capsule<L>, half_extents: Vec3<L>) -> (Vec3<L>, L) {
    let (mut widest, mut separation) = (Vec3::zero(), L::splat(f32::NEG_INFINITY));
    for axis in 0..3 {
        let face = unit(axis);
        let (across_edge, _) = face.cross(capsule.axis).direction_or(face);
        for direction in [face, across_edge] {
            let level = direction.dot(capsule.center);
            let reach = direction.abs().dot(half_extents)
                + direction.dot(capsule.axis).abs() * capsule.half_length;
            let gap = level.abs() - reach;
            widest = Vec3::select(gap.greater(separation), direction * level.sign(), widest);
            separation = gap.max(separation);
        }
    }
    (widest, separation)
}

/// How far along a segment that is clear of the box it comes nearest.
///
/// The slope of the squared distance rises along the segment, and is linear between the places
/// where the segment crosses the planes of the faces. So two of those bracket its zero exactly.
#[inline(always)]
fn nearest_station<L: Wide>(capsule: Capsule<L>, half_extents: Vec3<L>) -> L {
    let (mut low, mut high) = (-capsule.half_length, capsule.half_length);
    for axis in 0..3 {
        let slab = Span::slab(capsule.center[axis], capsule.axis[axis], half_extents[axis]);
        for crossing in [slab.start, slab.stop] {
            let station = crossing.clamp(low, high);
            let falling = slope_at(capsule, half_extents, station).less(L::zero());
            low = L::select(falling, station, low);
            high = L::select(falling, high, station);
        }
    }
    let fall = -slope_at(capsule, half_extents, low);
    let rise = slope_at(capsule, half_extents, high);
    let share = L::select(rise.greater(L::zero()), fall / (fall + rise), L::one());
    low + (high - low) * share.only(fall.greater(L::zero()))
}

#[inline(always)]
fn slope_at<L: Wide>(capsule: Capsule<L>, half_extents: Vec3<L>, station: L) -> L {
    beyond(half_extents, capsule.sphere_at(station).center).dot(capsule.axis)
}
