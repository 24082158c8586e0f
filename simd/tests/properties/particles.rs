//! The smoothing kernels, rows, and the nearest points that particles need.

use std::f64::consts::PI;

use glam::DVec3;
use phalanx_simd::collide::{Sphere, from_triangle, sphere_ellipsoid};
use phalanx_simd::smoothing::{Poly6, Spiky, Viscous};
use phalanx_simd::{Backend, Kernel, Lanes, Pack, Picks, Quad, Row};
use proptest::array::uniform3;
use proptest::prelude::*;

use crate::support::*;

/// By the midpoint rule, from `start` to one.
fn integral(start: f64, of: impl Fn(f64) -> f64) -> f64 {
    let width = (1.0 - start) / 4000.0;
    (0..4000).map(|at| of(start + (f64::from(at) + 0.5) * width) * width).sum()
}

fn poly6(q: f64) -> f64 {
    (Poly6::FACTOR * Poly6::shape((q * q) as f32)).into()
}

fn spiky(q: f64) -> f64 {
    (Spiky::FACTOR * Spiky::shape(q as f32)).into()
}

fn viscous(q: f64) -> f64 {
    (Viscous::FACTOR * Viscous::shape(q as f32)).into()
}

#[test]
fn each_kernel_integrates_to_its_closed_form() {
    let over_ball = |of: &dyn Fn(f64) -> f64| integral(0.0, |q| 4.0 * PI * q * q * of(q)) as f32;
    assert_near(over_ball(&poly6), 1.0, 1e-5);
    // By parts, ∫ W = 1 is ∫ −r W′ = 3, which is what makes the gradient of a linear field exact.
    assert_near(over_ball(&|q| q * spiky(q)), 3.0, 1e-5);
    // And ∫ r² ∇²W = 6 does so for the Laplacian of a quadratic one.
    assert_near(over_ball(&|q| q * q * viscous(q)), 6.0, 1e-5);
    assert_near(over_ball(&viscous), 15.0, 1e-4);
}

#[test]
fn each_kernel_integrates_over_a_plane_to_its_closed_form() {
    for distance in [0.0, 0.1, 0.25, 0.5, 0.75, 1.0] {
        let over_plane = |of: &dyn Fn(f64) -> f64| integral(distance, |q| 2.0 * PI * q * of(q));
        let single = distance as f32;
        assert_near(Poly6::over_plane(single), over_plane(&poly6), 1e-5);
        assert_near(Spiky::over_plane(single), over_plane(&|q| spiky(q) * distance / q), 1e-5);
        let along = |q: f64| spiky(q) * (q * q - distance * distance) / (2.0 * q);
        assert_near(Spiky::along_plane(single), over_plane(&along), 1e-5);
        assert_near(Viscous::over_plane(single), over_plane(&viscous), 1e-4);
    }
}

#[test]
fn each_kernel_is_zero_beyond_its_radius_and_for_nan() {
    for q in [1.0, 1.5, f64::INFINITY, f64::NAN] {
        assert_eq!([poly6(q), spiky(q), viscous(q)], [0.0; 3]);
    }
}

/// Adds each row's last value to its others.
struct Spread<'a>(&'a mut [Quad], Picks<1>);

impl Kernel for Spread<'_> {
    type Output = ();

    fn run<L: Lanes>(self) {
        for part in 0..L::PARTS {
            let mut row = self.1.gather::<L>(self.0, 0, part);
            (0..3).for_each(|axis| row.vector[axis] += row.extra);
            self.1.scatter(row, self.0, 0, part);
        }
    }
}

#[test]
fn every_back_end_puts_rows_back_where_it_took_them() {
    let row = |at: u32, added: u32| Quad([added + 1, added + 2, added + 3, at].map(|it| it as f32));
    let chosen = [9, 2, 11, 0, 5, 4, 7, 1];
    for backend in Backend::available() {
        let mut rows: Vec<_> = (0..12).map(|at| row(at, 0)).collect();
        backend.run(Spread(&mut rows, Picks::new(chosen.map(|at| [at]))));
        for (at, found) in (0..).zip(rows) {
            assert_eq!(found.0, row(at, if chosen.contains(&at) { at } else { 0 }).0);
        }
    }
}

#[test]
#[should_panic = "out of range"]
fn a_pick_past_the_end_panics() {
    Backend::fastest().run(Spread(&mut [Quad([0.0; 4]); 7], Picks::new([[7]; 8])));
}

#[test]
fn picks_find_their_rows_among_packs() {
    let mut rows = [Row::<Pack>::default(); 12];
    let picks = Picks::new([9, 2, 11, 0, 5, 4, 7, 1].map(|at| [at, 3]));
    picks.among(&mut rows).row(0, 2).extra = Pack::splat(1.0);
    picks.among(&mut rows).row(1, 7).extra = Pack::splat(2.0);
    assert_eq!(rows.map(|row| row.extra.0[0] as u8), [0, 0, 0, 2, 0, 0, 0, 0, 0, 0, 0, 1]);
}

#[test]
#[should_panic = "out of range"]
fn a_pick_past_the_last_pack_panics() {
    Picks::new([[7]; 8]).among(&mut [Row::default(); 7]);
}

fn assert_above_ellipsoid(radii: DVec3, normal: DVec3, height: f64) {
    let center = (radii * (radii * normal).normalize() + normal * height).narrow();
    let [contact] = sphere_ellipsoid(Sphere { center, radius: 0.0 }, radii.narrow());
    assert_near(contact.distance, height, 1e-4);
    assert_vector(contact.normal, -normal, 1e-3);
}

#[test]
fn the_rim_of_a_thin_ellipsoid_has_its_own_normal() {
    for height in [-0.001, 0.0, 0.001, 0.01] {
        for tilt in [0.1, 0.5, 1.0, 2.0] {
            let normal = DVec3::new(1.0, tilt, -1.0).normalize();
            assert_above_ellipsoid(DVec3::new(0.6, 0.05, 0.9), normal, height);
        }
    }
}

#[test]
fn a_far_point_beside_an_edge_is_not_drawn_to_its_corner() {
    let corners = [DVec3::ZERO, DVec3::X, DVec3::Y].map(Narrow::narrow);
    let (way, _) = from_triangle(DVec3::new(-2.0, 3e-4, 1.0).narrow(), corners, DVec3::Z.narrow());
    assert_vector(way, DVec3::new(-2.0, 0.0, 1.0), 1e-6);
}

proptest! {
    #[test]
    fn a_point_above_an_ellipsoid_is_as_far_as_it_was_raised(
        radii in uniform3(0.05..1.0), normal in direction(), height in 0.0..0.5_f64,
    ) {
        assert_above_ellipsoid(DVec3::from_array(radii), normal, height);
    }

    #[test]
    fn no_point_of_a_triangle_is_nearer_than_its_nearest(
        corners in uniform3(vector(1.0)), point in vector(2.0),
    ) {
        let [a, b, c] = corners;
        let front = (b - a).cross(c - a);
        prop_assume!(front.length() > 0.05);
        let (way, _) = from_triangle(point.narrow(), corners.map(Narrow::narrow), front.normalize().narrow());
        let (way, nearest) = (widen(way), point - widen(way));
        // It is in the triangle, and the whole triangle lies behind it as seen from the point.
        for (start, end) in [(a, b), (b, c), (c, a)] {
            prop_assert!((end - start).cross(nearest - start).dot(front) > -1e-4);
            prop_assert!((start - nearest).dot(way) < 1e-4);
        }
        prop_assert!((nearest - a).dot(front).abs() < 1e-4);
    }
}
