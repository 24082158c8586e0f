//! The kernels that give manifolds, against distances in `f64`.

use std::f64::consts::{FRAC_PI_2, TAU};

use glam::{DQuat, DVec3};
use phalanx_simd::collide::{self, Contact};
use proptest::prelude::*;

use crate::collision::{ROUND_OFF, capsule_gap, witnesses};
use crate::solids::{Solid, solid};
use crate::support::{assert_near, assert_vector, direction, magnitude, vector, widen};

/// The contacts that exist, the nearest first.
fn present(contacts: &[Contact<f32>]) -> Vec<Contact<f32>> {
    let mut present: Vec<_> = contacts.iter().copied().filter(|c| c.distance.is_finite()).collect();
    present.sort_by(|a, b| a.distance.total_cmp(&b.distance));
    assert!(present.iter().all(|contact| contact.normal == contacts[0].normal));
    present
}

/// The gap between two boxes' shadows on a direction. A segment is a box with no width.
fn gap_along(direction: DVec3, [a, b]: [(Solid, DVec3); 2]) -> f64 {
    let reach =
        |(solid, size): (Solid, DVec3)| (solid.rotation.inverse() * direction).abs().dot(size);
    (b.0.center - a.0.center).dot(direction) - reach(a) - reach(b)
}

/// The widest gap on any direction that is square to two of the six edges.
fn widest_gap(boxes: [(Solid, DVec3); 2]) -> f64 {
    let edges = boxes.map(|(solid, _)| DVec3::AXES.map(|axis| solid.rotation * axis)).concat();
    let directions =
        edges.iter().flat_map(|a| edges.iter().filter_map(|&b| a.cross(b).try_normalize()));
    directions.map(|direction| gap_along(direction, boxes)).fold(f64::MIN, f64::max)
}

/// The least distance from an edge of one box to another box.
fn edges_to_box(edged: Solid, target: Solid) -> f64 {
    let size = edged.half_extents();
    let mut least = f64::INFINITY;
    for axis in 0..3 {
        for (u, v) in [(1.0, 1.0), (1.0, -1.0), (-1.0, 1.0), (-1.0, -1.0)] {
            let middle = (DVec3::AXES[(axis + 1) % 3] * u + DVec3::AXES[(axis + 2) % 3] * v) * size;
            let rotation = edged.rotation * DQuat::from_rotation_arc(DVec3::Z, DVec3::AXES[axis]);
            let edge =
                Solid { center: edged.place(middle), rotation, half_length: size[axis], ..edged };
            least = least.min(edge.least_on_segment(|point| target.distance_as_box(point)));
        }
    }
    least
}

fn boxes(a: Solid, b: Solid) -> Vec<Contact<f32>> {
    present(&collide::box_box(a.cuboid(), b.cuboid(), f32::INFINITY))
}

/// `upper`, placed over the top of `lower` and turned from being level with it.
fn on_top(lower: Solid, upper: Solid, aside: DVec3, height: f64, turn: DQuat) -> Solid {
    let center = lower.place(aside.with_z(lower.half_length + height));
    Solid { center, rotation: lower.rotation * turn, ..upper }
}

proptest! {
    #[test]
    fn a_sphere_meets_a_boxs_nearest_point_from_inside_or_out(a in solid(), b in solid()) {
        let [contact] = collide::sphere_box(a.sphere(), b.cuboid());
        assert_near(contact.distance, b.distance_as_box(a.center) - a.radius, ROUND_OFF);
        let [on_sphere, on_box] = witnesses(contact);
        prop_assert!(a.distance_as_sphere(on_sphere).abs() < 1e-5);
        prop_assert!(b.distance_as_box(on_box).abs() < 1e-5);
    }

    #[test]
    fn a_capsule_leaves_a_box_by_the_shortest_way(a in solid(), b in solid()) {
        let both = [(a, DVec3::Z * a.half_length), (b, b.half_extents())];
        let clearance = a.least_on_segment(|point| b.distance_as_box(point));
        let height = if clearance > 0.0 { clearance } else { widest_gap(both) };
        let contacts = present(&collide::capsule_box(a.capsule(), b.cuboid()));
        assert_near(contacts[0].distance, height - a.radius, 3e-5);
        prop_assume!(height.abs() > 1e-2);
        assert_near(gap_along(widen(contacts[0].normal), both) as f32, height, 1e-4);
        if contacts.len() == 1 {
            prop_assert!(b.distance_as_box(witnesses(contacts[0])[1]).abs() < 1e-4);
        }
    }

    #[test]
    fn a_capsule_lies_on_a_face_from_edge_to_edge(
        cuboid in solid(), height in -0.01..0.3, tilt in magnitude(-9.0, -2.0), aside in -0.25..0.25,
    ) {
        let rod = Solid { radius: 0.1, half_length: 1.0, ..cuboid };
        let turn = DQuat::from_rotation_y(FRAC_PI_2 + tilt);
        let rod = on_top(cuboid, rod, DVec3::Y * aside, height, turn);
        let contacts = present(&collide::capsule_box(rod.capsule(), cuboid.cuboid()));
        prop_assert_eq!(contacts.len(), 2);
        assert_vector(contacts[0].normal, -cuboid.axis(), tilt + 1e-2);
        assert_near((contacts[0].point - contacts[1].point).length(), 2.0 * cuboid.radius, 2e-2);
    }

    #[test]
    fn a_capsule_lies_along_an_edge_on_two_points(cuboid in solid(), angle in 0.01..1.56_f64) {
        let outward = DVec3::new(angle.cos(), angle.sin(), 0.0);
        let center = cuboid.place(cuboid.half_extents().with_z(0.0) + outward * 0.1);
        let rod = Solid { center, radius: 0.1, half_length: 1.0, ..cuboid };
        let contacts = present(&collide::capsule_box(rod.capsule(), cuboid.cuboid()));
        prop_assert_eq!(contacts.len(), 2);
        assert_vector(contacts[0].normal, cuboid.rotation * -outward, 1e-4);
        assert_near((contacts[0].point - contacts[1].point).length(), 2.0 * cuboid.half_length, 1e-4);
    }

    #[test]
    fn a_capsules_manifold_keeps_its_distance_at_any_angle(
        a in solid(), b in solid(), about in direction(), angle in magnitude(-8.0, 0.5),
    ) {
        let b = Solid { rotation: DQuat::from_axis_angle(about, angle) * a.rotation, ..b };
        let contacts = present(&collide::capsule_capsule_manifold(a.capsule(), b.capsule()));
        assert_near(contacts[0].distance, capsule_gap(a, b), ROUND_OFF);
    }

    #[test]
    fn nearly_parallel_capsules_touch_at_both_ends_of_their_overlap(
        a in solid(), about in direction(), angle in magnitude(-8.0, -2.0), shift in -0.5..0.5_f64,
    ) {
        let a = Solid { half_length: 0.5, radius: 0.1, ..a };
        let rotation = DQuat::from_axis_angle(about, angle) * a.rotation;
        let b = Solid { center: a.place(DVec3::new(0.2, 0.0, shift)), rotation, ..a };
        let contacts = present(&collide::capsule_capsule_manifold(a.capsule(), b.capsule()));
        prop_assert_eq!(contacts.len(), 2);
        assert_near((contacts[0].point - contacts[1].point).length(), 1.0 - shift.abs(), 1e-2);
    }

    #[test]
    fn capsules_on_one_line_part_sideways(a in solid(), shift in -1.0..1.0) {
        let b = Solid { center: a.place(DVec3::Z * shift * a.half_length), ..a };
        let [contact, _] = collide::capsule_capsule_manifold(a.capsule(), b.capsule());
        assert_near(contact.distance, -2.0 * a.radius, ROUND_OFF);
        assert_near(contact.normal.dot(a.capsule().axis), 0.0, ROUND_OFF);
    }

    #[test]
    fn boxes_part_by_the_shortest_way_or_meet_at_their_nearest_points(a in solid(), b in solid()) {
        let both = [a, b].map(|solid| (solid, solid.half_extents()));
        let (contacts, gap) = (boxes(a, b), widest_gap(both));
        let gap = if gap > 0.0 { edges_to_box(a, b).min(edges_to_box(b, a)) } else { gap };
        assert_near(contacts[0].distance, gap, 1e-3);
        assert_near(gap_along(widen(contacts[0].normal), both) as f32, gap, 1e-3);
        // The bias towards faces can turn the normal a little, which tells over a wide gap.
        for contact in contacts {
            let [on_first, on_second] = witnesses(contact);
            prop_assert!(a.distance_as_box(on_first).abs() < 3e-2);
            prop_assert!(b.distance_as_box(on_second).abs() < 3e-2);
        }
    }

    #[test]
    fn aligned_equal_boxes_give_the_shallow_depth_at_four_corners(
        a in solid(), gap in -0.01..0.01, turn in vector(1.0), noise in magnitude(-10.0, -5.0),
    ) {
        let b = on_top(a, a, DVec3::ZERO, a.half_length + gap, DQuat::from_scaled_axis(turn * noise));
        let contacts = boxes(a, b);
        prop_assert_eq!(contacts.len(), 4);
        for contact in contacts {
            assert_near(contact.distance, gap, 2e-5);
            assert_vector(contact.normal, a.axis(), 2e-5);
            let local = a.rotation.inverse() * (widen(contact.point) - a.center);
            prop_assert!((local.abs() - a.half_extents()).truncate().length() < 1e-4);
        }
    }

    #[test]
    fn a_turned_and_slightly_tilted_box_stands_on_four_spread_points(
        a in solid(), heading in 0.0..TAU, tilt in vector(0.01), aside in vector(0.1),
    ) {
        let a = Solid { radius: 0.3, half_length: 0.3, ..a };
        let turn = DQuat::from_scaled_axis(tilt) * DQuat::from_rotation_z(heading);
        let points: Vec<_> = boxes(a, on_top(a, a, aside, 0.3, turn)).iter().map(|c| widen(c.point)).collect();
        prop_assert_eq!(points.len(), 4);
        // The greatest of these is the area that they enclose. The faces overlap by 0.25 or more.
        let areas = [[1, 2, 3], [2, 3, 1], [3, 1, 2]]
            .map(|[i, j, k]| (points[i] - points[0]).cross(points[j] - points[k]).length() / 2.0);
        prop_assert!(areas.iter().any(|&area| area > 0.15), "{areas:?}");
    }

    #[test]
    fn a_box_on_its_edge_has_two_points_within_the_margin(a in solid(), tilt in 0.1..1.4_f64) {
        let floor = Solid { radius: 2.0, ..a };
        let height = a.radius * tilt.sin() + a.half_length * tilt.cos();
        let a = on_top(floor, a, DVec3::ZERO, height, DQuat::from_rotation_y(tilt));
        let contacts = present(&collide::box_box(floor.cuboid(), a.cuboid(), 1e-3));
        prop_assert_eq!(contacts.len(), 2);
        assert_near((contacts[0].point - contacts[1].point).length(), 0.6, 1e-4);
    }

    #[test]
    fn a_plane_touches_the_face_that_holds_a_boxs_lowest_corner(plane in solid(), a in solid()) {
        let contacts = present(&collide::plane_box_face(plane.plane(), a.cuboid()));
        let lowest = gap_along(plane.axis(), [(plane, DVec3::ZERO), (a, a.half_extents())]);
        assert_near(contacts[0].distance, lowest, ROUND_OFF);
        let middle = contacts.iter().map(|&contact| witnesses(contact)[1]).sum::<DVec3>() / 4.0;
        prop_assert!(a.distance_as_box(middle).abs() < ROUND_OFF);
    }
}
