//! The collision kernels on shapes that are parallel, level, coincident or of no length.

use std::f64::consts::{FRAC_PI_2, TAU};

use glam::{DQuat, DVec3};
use phalanx_simd::collide::{self, Contact};
use proptest::prelude::*;

use crate::collision::{ROUND_OFF, capsule_gap, witnesses};
use crate::solids::{Solid, solid};
use crate::support::{assert_near, assert_vector, magnitude, widen};

/// Where the contacts are along a solid's axis, in order.
fn stations(solid: Solid, contacts: [Contact<f32>; 2]) -> [f32; 2] {
    let [a, b] = contacts.map(|contact| solid.distance_as_plane(widen(contact.point)) as f32);
    [a.min(b), a.max(b)]
}

/// A capsule that lies across the middle of a cylinder's cap, with its segment `height` above it.
fn lying_on(cylinder: Solid, heading: f64, height: f64, half_length: f64) -> Solid {
    let turn = DQuat::from_rotation_z(heading) * DQuat::from_rotation_y(FRAC_PI_2);
    let center = cylinder.place(DVec3::Z * (cylinder.half_length + height));
    Solid { center, rotation: cylinder.rotation * turn, radius: 0.1, half_length }
}

proptest! {
    #[test]
    fn parallel_capsules_touch_at_both_ends_of_their_overlap(
        a in solid(), b in solid(), apart in 0.05..1.0, shift in -0.95..0.95, flipped: bool,
    ) {
        let shift = shift * (a.half_length + b.half_length);
        let flip = if flipped { DQuat::from_xyzw(1.0, 0.0, 0.0, 0.0) } else { DQuat::IDENTITY };
        let center = a.place(DVec3::new(apart, 0.0, shift));
        let b = Solid { center, rotation: a.rotation * flip, ..b };
        let contacts = collide::capsule_capsule(a.capsule(), b.capsule());
        for contact in contacts {
            assert_near(contact.distance, apart - a.radius - b.radius, ROUND_OFF);
            assert_vector(contact.normal, a.rotation * DVec3::X, 2e-5);
        }
        let [start, stop] = stations(a, contacts);
        assert_near(start, (shift - b.half_length).max(-a.half_length), 2e-5);
        assert_near(stop, (shift + b.half_length).min(a.half_length), 2e-5);
    }

    #[test]
    fn a_capsule_of_no_length_is_a_sphere(a in solid(), b in solid(), parallel: bool) {
        let rotation = if parallel { b.rotation } else { a.rotation };
        let a = Solid { half_length: 0.0, rotation, ..a };
        let [against_capsule] = collide::sphere_capsule(a.sphere(), b.capsule());
        let [against_cylinder] = collide::sphere_cylinder(a.sphere(), b.cylinder());
        prop_assume!(b.polar(a.center).0 > 0.01);
        for ([contact, other], sphere, sign) in [
            (collide::capsule_capsule(a.capsule(), b.capsule()), against_capsule, 1.0),
            (collide::capsule_capsule(b.capsule(), a.capsule()), against_capsule, -1.0),
            (collide::capsule_cylinder(a.capsule(), b.cylinder()), against_cylinder, 1.0),
        ] {
            assert_near(contact.distance, sphere.distance.into(), ROUND_OFF);
            assert_vector(contact.normal, widen(sphere.normal) * sign, 1e-4);
            assert_vector(contact.point, widen(sphere.point), 1e-4);
            prop_assert_eq!(other.distance, f32::INFINITY);
        }
    }

    #[test]
    fn coincident_centres_give_the_full_depth_and_some_unit_normal(
        a in solid(), b in solid(), parallel: bool,
    ) {
        let rotation = if parallel { a.rotation } else { b.rotation };
        let b = Solid { center: a.center, rotation, ..b };
        let (round, cylinder) = (a.radius + b.radius, a.radius + b.radius.min(b.half_length));
        for (contact, depth) in [
            (collide::sphere_sphere(a.sphere(), b.sphere())[0], round),
            (collide::sphere_capsule(a.sphere(), b.capsule())[0], round),
            (collide::capsule_capsule(a.capsule(), b.capsule())[0], round),
            (collide::sphere_cylinder(a.sphere(), b.cylinder())[0], cylinder),
        ] {
            assert_near(contact.distance, -depth, ROUND_OFF);
            prop_assert!(witnesses(contact).iter().all(|point| point.is_finite()));
        }
        let [contact, _] = collide::capsule_cylinder(a.capsule(), b.cylinder());
        prop_assert!(witnesses(contact).iter().all(|point| point.is_finite()));
    }

    #[test]
    fn capsules_end_to_end_touch_along_their_axis(a in solid(), b in solid(), gap in 0.05..1.0) {
        let center = a.place(DVec3::Z * (a.half_length + gap + b.half_length));
        let b = Solid { center, rotation: a.rotation, ..b };
        let [contact, _] = collide::capsule_capsule(a.capsule(), b.capsule());
        assert_near(contact.distance, capsule_gap(a, b), ROUND_OFF);
        assert_vector(contact.normal, a.axis(), 2e-5);
    }

    #[test]
    fn an_all_but_level_cylinder_stands_on_three_points_of_its_rim(
        plane in solid(), cylinder in solid(), tilt in magnitude(-9.0, -3.0),
    ) {
        let rotation = plane.rotation * DQuat::from_rotation_x(tilt);
        let cylinder = Solid { rotation, ..cylinder };
        let [a, _, b, c] = collide::plane_cylinder(plane.plane(), cylinder.cylinder());
        let feet = [a, b, c].map(|contact| witnesses(contact)[1]);
        let cap = cylinder.place(DVec3::NEG_Z * cylinder.half_length);
        prop_assert!((feet.iter().sum::<DVec3>() / 3.0).distance(cap) < ROUND_OFF);
        for foot in feet {
            assert_near(foot.distance(cap) as f32, cylinder.radius, ROUND_OFF);
        }
        let lowest = plane.distance_as_plane(cap) - cylinder.radius * tilt;
        assert_near(a.distance, lowest, ROUND_OFF);
    }

    #[test]
    fn a_short_capsule_lies_on_a_cap_with_both_ends(
        cylinder in solid(), heading in 0.0..TAU, height in 0.01..0.3, share in 0.1..0.9,
    ) {
        let capsule = lying_on(cylinder, heading, height, share * cylinder.radius);
        let contacts = collide::capsule_cylinder(capsule.capsule(), cylinder.cylinder());
        for (station, end) in stations(capsule, contacts).into_iter().zip([-1.0, 1.0]) {
            assert_near(station, end * capsule.half_length, ROUND_OFF);
        }
        for contact in contacts {
            assert_near(contact.distance, height - capsule.radius, ROUND_OFF);
            assert_vector(contact.normal, -cylinder.axis(), ROUND_OFF);
        }
    }

    #[test]
    fn a_long_capsule_lies_on_a_cap_from_rim_to_rim(
        cylinder in solid(), heading in 0.0..TAU, height in 0.01..0.3,
    ) {
        let capsule = lying_on(cylinder, heading, height, 1.0);
        let contacts = collide::capsule_cylinder(capsule.capsule(), cylinder.cylinder());
        // The cap is taken as a 16-gon, whose sides are 2% inside the rim.
        for (station, end) in stations(capsule, contacts).into_iter().zip([-1.0, 1.0]) {
            assert_near(station, end * 0.99 * cylinder.radius, 0.0101 * cylinder.radius);
        }
        for contact in contacts {
            assert_near(contact.distance, height - capsule.radius, ROUND_OFF);
        }
    }

    #[test]
    fn a_capsule_along_a_cylinders_side_touches_it(
        a in solid(), b in solid(), gap in 0.05..0.5, shift in -0.95..0.95,
    ) {
        let local = DVec3::new(b.radius + gap, 0.0, shift * (a.half_length + b.half_length));
        let a = Solid { center: b.place(local), rotation: b.rotation, ..a };
        let [contact, _] = collide::capsule_cylinder(a.capsule(), b.cylinder());
        assert_near(contact.distance, gap - a.radius, ROUND_OFF);
        assert_vector(contact.normal, b.rotation * DVec3::NEG_X, 1e-4);
    }
}
