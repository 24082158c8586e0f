//! Shapes in `f64`, and their distances by brute force.

use glam::{DMat3, DQuat, DVec3};
use phalanx_simd::collide::{Capsule, Cuboid, Cylinder, Plane, Sphere};
use proptest::prelude::*;

use crate::support::{Narrow, rotation, vector};

/// A place and a size, which a test takes as whichever shape it needs. Its axis is its own z.
#[derive(Clone, Copy, Debug)]
pub struct Solid {
    pub center: DVec3,
    pub rotation: DQuat,
    pub radius: f64,
    pub half_length: f64,
}

/// Two of these overlap about as often as not.
pub fn solid() -> impl Strategy<Value = Solid> {
    (vector(0.6), rotation(), 0.02..0.6, 0.02..0.8).prop_map(
        |(center, rotation, radius, half_length)| Solid { center, rotation, radius, half_length },
    )
}

impl Solid {
    pub fn axis(self) -> DVec3 {
        self.rotation * DVec3::Z
    }

    /// Takes a point from the solid's own frame to the world's.
    pub fn place(self, local: DVec3) -> DVec3 {
        self.center + self.rotation * local
    }

    pub fn half_extents(self) -> DVec3 {
        DVec3::new(self.radius, 0.3, self.half_length)
    }

    pub fn plane(self) -> Plane<f32> {
        Plane { point: self.center.narrow(), normal: self.axis().narrow() }
    }

    pub fn sphere(self) -> Sphere<f32> {
        Sphere { center: self.center.narrow(), radius: self.radius as f32 }
    }

    pub fn capsule(self) -> Capsule<f32> {
        let Cylinder { center, axes, half_length, radius } = self.cylinder();
        Capsule { center, axis: axes.z, half_length, radius }
    }

    pub fn cylinder(self) -> Cylinder<f32> {
        let Cuboid { center, axes, half_extents } = self.cuboid();
        Cylinder { center, axes, half_length: half_extents.z, radius: half_extents.x }
    }

    pub fn cuboid(self) -> Cuboid<f32> {
        let axes = DMat3::from_quat(self.rotation).narrow();
        Cuboid { center: self.center.narrow(), axes, half_extents: self.half_extents().narrow() }
    }

    pub fn distance_as_plane(self, point: DVec3) -> f64 {
        (point - self.center).dot(self.axis())
    }

    pub fn distance_as_sphere(self, point: DVec3) -> f64 {
        point.distance(self.center) - self.radius
    }

    pub fn distance_as_capsule(self, point: DVec3) -> f64 {
        let (across, along) = self.polar(point);
        across.hypot((along - self.half_length).max(0.0)) - self.radius
    }

    pub fn distance_as_cylinder(self, point: DVec3) -> f64 {
        let (across, along) = self.polar(point);
        let (past_side, past_cap) = (across - self.radius, along - self.half_length);
        past_side.max(0.0).hypot(past_cap.max(0.0)) + past_side.max(past_cap).min(0.0)
    }

    pub fn distance_as_box(self, point: DVec3) -> f64 {
        let past = (self.rotation.inverse() * (point - self.center)).abs() - self.half_extents();
        past.max(DVec3::ZERO).length() + past.max_element().min(0.0)
    }

    /// How far a point is from the axis, and from the middle along it.
    pub fn polar(self, point: DVec3) -> (f64, f64) {
        let local = self.rotation.inverse() * (point - self.center);
        (local.truncate().length(), local.z.abs())
    }

    /// The least value of a convex function on the solid's segment, by ternary search.
    pub fn least_on_segment(self, function: impl Fn(DVec3) -> f64) -> f64 {
        let (mut low, mut high) =
            (self.place(DVec3::Z * -self.half_length), self.place(DVec3::Z * self.half_length));
        for _ in 0..60 {
            let (nearer, farther) = (low.lerp(high, 1.0 / 3.0), low.lerp(high, 2.0 / 3.0));
            if function(nearer) < function(farther) {
                high = farther;
            } else {
                low = nearer;
            }
        }
        function(low)
    }
}
