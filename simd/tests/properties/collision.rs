//! The collision kernels on shapes in general position, against distances in `f64`.

use glam::{DQuat, DVec3};
use phalanx_simd::collide::{self, Contact};
use proptest::prelude::*;

use crate::solids::{Solid, solid};
use crate::support::{Narrow, assert_near, assert_vector, direction, magnitude, vector, widen};

pub const ROUND_OFF: f64 = 2e-6;

/// The points half the distance behind a contact and ahead of it, which are on the two surfaces.
pub fn witnesses(contact: Contact<f32>) -> [DVec3; 2] {
    assert_near(contact.normal.length(), 1.0, ROUND_OFF);
    let half = widen(contact.normal) * f64::from(contact.distance) / 2.0;
    [widen(contact.point) - half, widen(contact.point) + half]
}

/// Checks a contact between two shapes that are given by their signed distances.
#[track_caller]
fn assert_contact(
    contact: Contact<f32>,
    distance: f64,
    first: impl Fn(DVec3) -> f64,
    second: impl Fn(DVec3) -> f64,
) {
    assert_near(contact.distance, distance, ROUND_OFF);
    let [on_first, on_second] = witnesses(contact);
    // Round-off turns a normal most when the centres or segments all but meet.
    let gaps = [first(on_first), second(on_second)];
    assert!(gaps.iter().all(|gap| gap.abs() < 1e-3), "{contact:?} is {gaps:?} off the surfaces");
}

/// Checks that a plane's contacts are with exactly these points of the other shape, in any order.
#[track_caller]
fn assert_touches(plane: Solid, contacts: &[Contact<f32>], points: &[DVec3], tolerance: f64) {
    assert_eq!(contacts.len(), points.len());
    for &point in points {
        let miss = |contact: &&Contact<f32>| witnesses(**contact)[1].distance(point);
        let contact = contacts.iter().min_by(|a, b| miss(a).total_cmp(&miss(b))).unwrap();
        assert!(miss(&contact) <= tolerance, "{point} is not among {contacts:?}");
        assert_near(contact.distance, plane.distance_as_plane(point), tolerance);
        assert_vector(contact.normal, plane.axis(), ROUND_OFF);
    }
}

pub fn capsule_gap(first: Solid, second: Solid) -> f64 {
    first.least_on_segment(|point| second.distance_as_capsule(point)) - first.radius
}

proptest! {
    #[test]
    fn a_plane_touches_a_spheres_lowest_point(plane in solid(), sphere in solid()) {
        let contacts = collide::plane_sphere(plane.plane(), sphere.sphere());
        assert_touches(plane, &contacts, &[sphere.center - plane.axis() * sphere.radius], ROUND_OFF);
    }

    #[test]
    fn a_plane_touches_both_ends_of_a_capsule(plane in solid(), capsule in solid()) {
        let contacts = collide::plane_capsule(plane.plane(), capsule.capsule());
        let lowest = [1.0, -1.0].map(|end| {
            capsule.place(DVec3::Z * end * capsule.half_length) - plane.axis() * capsule.radius
        });
        assert_touches(plane, &contacts, &lowest, ROUND_OFF);
    }

    #[test]
    fn a_plane_touches_a_boxs_four_lowest_corners(plane in solid(), cuboid in solid()) {
        let signs = |bits: u32| DVec3::from_array([1, 2, 4].map(|bit| f64::from(bits & bit != 0)));
        let corner = |bits| cuboid.place((2.0 * signs(bits) - 1.0) * cuboid.half_extents());
        let mut corners: Vec<_> = (0..8).map(corner).collect();
        corners.sort_by(|&a, &b| plane.distance_as_plane(a).total_cmp(&plane.distance_as_plane(b)));
        prop_assume!((corners[4] - corners[3]).dot(plane.axis()) > ROUND_OFF);
        let contacts = collide::plane_box(plane.plane(), cuboid.cuboid());
        assert_touches(plane, &contacts, &corners[..4], ROUND_OFF);
    }

    #[test]
    fn a_plane_touches_a_cylinders_rims(plane in solid(), cylinder in solid()) {
        let down = cylinder.rotation.inverse() * -plane.axis();
        prop_assume!(down.truncate().length() > 0.02 && down.z.abs() > ROUND_OFF);
        let spoke = down.with_z(0.0).normalize() * cylinder.radius;
        let lower = DVec3::Z * cylinder.half_length.copysign(down.z);
        let third = DQuat::from_rotation_z(std::f64::consts::TAU / 3.0);
        let points =
            [lower + spoke, spoke - lower, lower + third * spoke, lower + third.inverse() * spoke];
        let contacts = collide::plane_cylinder(plane.plane(), cylinder.cylinder());
        assert_touches(plane, &contacts, &points.map(|point| cylinder.place(point)), 2e-5);
    }

    #[test]
    fn spheres_meet_on_their_line_of_centres(a in solid(), b in solid()) {
        let [contact] = collide::sphere_sphere(a.sphere(), b.sphere());
        let distance = b.distance_as_sphere(a.center) - a.radius;
        assert_contact(contact, distance, |p| a.distance_as_sphere(p), |p| b.distance_as_sphere(p));
    }

    #[test]
    fn a_sphere_meets_a_capsules_nearest_point(a in solid(), b in solid()) {
        let [contact] = collide::sphere_capsule(a.sphere(), b.capsule());
        let distance = b.distance_as_capsule(a.center) - a.radius;
        assert_contact(contact, distance, |p| a.distance_as_sphere(p), |p| b.distance_as_capsule(p));
    }

    #[test]
    fn a_sphere_meets_a_cylinders_nearest_point_from_inside_or_out(a in solid(), b in solid()) {
        let [contact] = collide::sphere_cylinder(a.sphere(), b.cylinder());
        let distance = b.distance_as_cylinder(a.center) - a.radius;
        assert_contact(contact, distance, |p| a.distance_as_sphere(p), |p| b.distance_as_cylinder(p));
    }

    #[test]
    fn crossed_capsules_meet_at_their_nearest_points(a in solid(), b in solid()) {
        let distance = capsule_gap(a, b);
        prop_assume!(a.axis().cross(b.axis()).length() > 1e-3);
        prop_assume!(distance + a.radius + b.radius > 1e-3);
        let [contact, other] = collide::capsule_capsule(a.capsule(), b.capsule());
        assert_contact(contact, distance, |p| a.distance_as_capsule(p), |p| b.distance_as_capsule(p));
        prop_assert_eq!(other.distance, f32::INFINITY);
    }

    #[test]
    fn capsules_keep_their_distance_as_they_line_up(
        a in solid(), b in solid(), about in direction(), angle in magnitude(-8.0, -1.0),
    ) {
        let b = Solid { rotation: DQuat::from_axis_angle(about, angle) * a.rotation, ..b };
        let [one, other] = collide::capsule_capsule(a.capsule(), b.capsule());
        assert_near(one.distance.min(other.distance), capsule_gap(a, b), ROUND_OFF);
    }

    #[test]
    fn a_capsule_meets_a_cylinder_at_its_nearest_or_deepest_point(a in solid(), b in solid()) {
        let height = a.least_on_segment(|point| b.distance_as_cylinder(point));
        let [contact, other] = collide::capsule_cylinder(a.capsule(), b.cylinder());
        prop_assume!(other.distance == f32::INFINITY);
        assert_near(contact.distance, height - a.radius, ROUND_OFF);
        if height > 1e-2 {
            let (first, second) = (|p| a.distance_as_capsule(p), |p| b.distance_as_cylinder(p));
            assert_contact(contact, height - a.radius, first, second);
        }
    }

    #[test]
    fn a_contacts_frame_is_a_rotation_that_follows_the_hint(
        normal in direction(), hint in vector(1.0),
    ) {
        let contact = Contact { normal: normal.narrow(), ..Contact::default() };
        for hint in [hint, DVec3::ZERO, normal] {
            let [x, y, z] = contact.frame(hint.narrow()).columns();
            assert_vector(x, normal, ROUND_OFF);
            assert_near(y.length(), 1.0, ROUND_OFF);
            assert_near(y.dot(x), 0.0, ROUND_OFF);
            assert_vector(z, normal.cross(widen(y)), 1e-3);
            if normal.cross(hint).length() > 0.1 {
                assert_vector(y, hint.reject_from(normal).normalize(), 5.0 * ROUND_OFF);
            }
        }
    }
}
