//! The pairs of shapes that are collided in all lanes at once.

use phalanx_simd::collide::*;
use phalanx_simd::{Mask, Vec3, Wide, vectorize};

use super::Found;
use super::collider::Solid;
use crate::narrow::Kind;
use crate::shape::Shape;

/// Keeps a pair's contacts. If it has no kernel, returns the lanes in which it may have some.
#[inline(always)]
pub(super) fn collide<L: Wide>(a: Solid<L>, b: Solid<L>, found: &mut Found<L>) -> Option<L::Mask> {
    let (any, margin) = (Vec3::zero(), found.pair.margin);
    match found.pair.kind {
        Kind::PlaneSphere => found.keep_all(plane_sphere(a.plane(), b.sphere()), any),
        Kind::PlaneCapsule => {
            found.keep_all(plane_capsule(a.plane(), b.capsule()), b.placed.axes.z)
        }
        Kind::PlaneCylinder => found.keep_all(plane_cylinder(a.plane(), b.cylinder()), any),
        Kind::PlaneBox => found.keep_all(plane_box(a.plane(), b.cuboid()), any),
        Kind::SphereSphere => found.keep_all(sphere_sphere(a.sphere(), b.sphere()), any),
        Kind::SphereCapsule => found.keep_all(sphere_capsule(a.sphere(), b.capsule()), any),
        Kind::SphereCylinder => found.keep_all(sphere_cylinder(a.sphere(), b.cylinder()), any),
        Kind::SphereBox => found.keep_all(sphere_box(a.sphere(), b.cuboid()), any),
        Kind::CapsuleCapsule => found.keep_all(capsule_capsule(a.capsule(), b.capsule()), any),
        // The rest cost enough that a closer look at their bounds pays.
        Kind::CapsuleBox | Kind::BoxBox | Kind::General => {
            let lanes = a.may_touch(b, margin);
            if lanes.any() {
                return vectorize!(L, collide_costly(a, b, lanes, found));
            }
        }
    }
    None
}

#[inline(always)]
fn collide_costly<L: Wide>(
    a: Solid<L>,
    b: Solid<L>,
    lanes: L::Mask,
    found: &mut Found<L>,
) -> Option<L::Mask> {
    let margin = L::splat(found.pair.margin);
    let contacts: &[Contact<L>] = match (&a.collider.shape, &b.collider.shape) {
        (Shape::Capsule { .. }, Shape::Box { .. }) => &capsule_box(a.capsule(), b.cuboid()),
        (Shape::Capsule { .. }, Shape::Cylinder { .. }) => {
            &capsule_cylinder(a.capsule(), b.cylinder())
        }
        (Shape::Box { .. }, Shape::Box { .. }) => &box_box(a.cuboid(), b.cuboid(), margin),
        _ => return Some(lanes),
    };
    for (place, &contact) in contacts.iter().enumerate() {
        // These may understate a gap, and what a lane gets must not depend on why the kernel ran.
        let distance = L::select(lanes, contact.distance, L::splat(f32::INFINITY));
        found.keep(place, Contact { distance, ..contact }, Vec3::zero());
    }
    None
}
