//! A plane against each solid.

use super::face::Face;
use super::{Capsule, Contact, Cuboid, Cylinder, Plane, Sphere};
use crate::{Vec3, Wide};

/// The sphere's lowest point.
#[inline(always)]
pub fn plane_sphere<L: Wide>(plane: Plane<L>, sphere: Sphere<L>) -> [Contact<L>; 1] {
    let distance = plane.height_of(sphere.center) - sphere.radius;
    let point = sphere.center - plane.normal * (sphere.radius + distance * 0.5);
    [Contact { distance, point, normal: plane.normal }]
}

/// The lowest point of each end.
#[inline(always)]
pub fn plane_capsule<L: Wide>(plane: Plane<L>, capsule: Capsule<L>) -> [Contact<L>; 2] {
    let [head] = plane_sphere(plane, capsule.sphere_at(capsule.half_length));
    let [tail] = plane_sphere(plane, capsule.sphere_at(-capsule.half_length));
    [head, tail]
}

/// The lowest point of each rim, and two more that make an equilateral triangle on the lower one.
#[inline(always)]
pub fn plane_cylinder<L: Wide>(plane: Plane<L>, cylinder: Cylinder<L>) -> [Contact<L>; 4] {
    let down = cylinder.axes.z * -cylinder.axes.z.dot(plane.normal).sign();
    let slope = down.cross(down.cross(plane.normal));
    // On a level cap the slope is only round-off, and any spoke will do.
    let level = slope.length_squared().less(L::splat(1e-12));
    let spoke = Vec3::select(level, cylinder.axes.x, slope);
    let spoke = spoke * (cylinder.radius / spoke.length());

    let lower = cylinder.center + down * cylinder.half_length;
    let upper = cylinder.center - down * cylinder.half_length;
    let behind = lower - spoke * L::splat(0.5);
    let aside = spoke.cross(down) * L::splat(0.75_f32.sqrt());
    [
        plane_point(plane, lower + spoke),
        plane_point(plane, upper + spoke),
        plane_point(plane, behind + aside),
        plane_point(plane, behind - aside),
    ]
}

/// The lower end of each of the box's four diagonals.
#[inline(always)]
pub fn plane_box<L: Wide>(plane: Plane<L>, cuboid: Cuboid<L>) -> [Contact<L>; 4] {
    let Cuboid { center, axes, half_extents } = cuboid;
    let (x, y, z) = (axes.x * half_extents.x, axes.y * half_extents.y, axes.z * half_extents.z);
    let mut contacts = [Contact::default(); 4];
    for (contact, corner) in contacts.iter_mut().zip([z + x + y, z + x - y, z - x + y, z - x - y]) {
        *contact = plane_point(plane, center - corner * corner.dot(plane.normal).sign());
    }
    contacts
}

/// The corners of the face that is turned to the plane. Unlike the lowest four, they still span a
/// thin box when it tilts.
#[inline(always)]
pub fn plane_box_face<L: Wide>(plane: Plane<L>, cuboid: Cuboid<L>) -> [Contact<L>; 4] {
    let mut contacts = [Contact::default(); 4];
    for (contact, corner) in contacts.iter_mut().zip(Face::towards(cuboid, -plane.normal).corners())
    {
        *contact = plane_point(plane, corner);
    }
    contacts
}

#[inline(always)]
fn plane_point<L: Wide>(plane: Plane<L>, point: Vec3<L>) -> Contact<L> {
    let [contact] = plane_sphere(plane, Sphere { center: point, radius: L::zero() });
    contact
}
