//! How deeply bodies overlap. It uses no engine's collision code, so that none marks its own work.

use glam::{Mat3, Vec3};

use crate::{Body, Pose, Solid};

/// The depth of each overlapping pair that has a dynamic body in it.
pub fn depths(bodies: &[Body], poses: &[Pose]) -> Vec<f32> {
    let mut solids: Vec<Placed> = bodies.iter().zip(poses).map(Placed::new).collect();
    solids.sort_by(|a, b| a.least_x().total_cmp(&b.least_x()));
    let mut depths = Vec::new();
    for (index, a) in solids.iter().enumerate() {
        let later = solids[index + 1..].iter().take_while(|b| b.least_x() <= a.center.x + a.reach);
        let near = later.filter(|b| {
            (a.is_dynamic || b.is_dynamic) && a.center.distance(b.center) < a.reach + b.reach
        });
        depths.extend(near.map(|b| depth(a, b)).filter(|&depth| depth > 0.0));
    }
    depths
}

/// Every point within `radius` of a box. That box is a segment for a capsule, and a point for a sphere.
struct Placed {
    center: Vec3,
    axes: Mat3,
    half_extents: Vec3,
    radius: f32,
    reach: f32,
    is_dynamic: bool,
}

impl Placed {
    fn new((body, pose): (&Body, &Pose)) -> Self {
        let (half_extents, radius) = match body.solid {
            Solid::Sphere { radius } => (Vec3::ZERO, radius),
            Solid::Capsule { radius, half_length } => (Vec3::Z * half_length, radius),
            Solid::Cuboid { half_extents } => (half_extents, 0.0),
        };
        let (center, axes) = (pose.position, Mat3::from_quat(pose.rotation.normalize()));
        let reach = half_extents.length() + radius;
        Self { center, axes, half_extents, radius, reach, is_dynamic: body.density.is_some() }
    }

    fn least_x(&self) -> f32 {
        self.center.x - self.reach
    }

    fn signed_distance(&self, point: Vec3) -> f32 {
        let beyond = (self.axes.transpose() * (point - self.center)).abs() - self.half_extents;
        beyond.max(Vec3::ZERO).length() + beyond.max_element().min(0.0) - self.radius
    }

    fn half_width_along(&self, direction: Vec3) -> f32 {
        (self.axes.transpose() * direction).abs().dot(self.half_extents)
    }
}

fn depth(a: &Placed, b: &Placed) -> f32 {
    match (a.radius > 0.0, b.radius > 0.0) {
        (true, _) => round_depth(a, b),
        (_, true) => round_depth(b, a),
        _ => box_depth(a, b),
    }
}

/// The distance to a convex solid is convex along a segment, so a search by thirds finds its least.
fn round_depth(round: &Placed, other: &Placed) -> f32 {
    let distance = |along: f32| other.signed_distance(round.center + round.axes.z_axis * along);
    let (mut low, mut high) = (-round.half_extents.z, round.half_extents.z);
    while high - low > 1e-5 {
        let third = (high - low) / 3.0;
        if distance(low + third) < distance(high - third) {
            high -= third;
        } else {
            low += third;
        }
    }
    round.radius - distance(low)
}

/// The least overlap along the fifteen axes that can separate two boxes.
fn box_depth(a: &Placed, b: &Placed) -> f32 {
    let [ours, theirs] = [a, b].map(|solid| [0, 1, 2].map(|axis| solid.axes.col(axis)));
    let across = ours.into_iter().flat_map(|edge| theirs.map(|other| edge.cross(other)));
    let directions = ours.into_iter().chain(theirs).chain(across).filter_map(Vec3::try_normalize);
    let overlaps = directions.map(|direction| {
        let apart = direction.dot(b.center - a.center).abs();
        a.half_width_along(direction) + b.half_width_along(direction) - apart
    });
    overlaps.fold(f32::INFINITY, f32::min)
}

#[cfg(test)]
mod tests {
    use std::f32::consts::{FRAC_PI_2, FRAC_PI_4, SQRT_2};

    use glam::Quat;

    use super::*;

    #[test]
    fn depths_are_those_of_geometry() {
        let sphere = Solid::Sphere { radius: 0.5 };
        let capsule = Solid::Capsule { radius: 0.25, half_length: 1.0 };
        let cube = Solid::Cuboid { half_extents: Vec3::splat(0.5) };
        let turned = |position, rotation| Pose { position, rotation };
        let cases = [
            (sphere, sphere, Pose::at(Vec3::X * 0.9), 0.1),
            (cube, sphere, Pose::at(Vec3::new(0.74, 0.82, 0.0)), 0.1),
            (cube, capsule, Pose::at(Vec3::Z * 1.7), 0.05),
            (capsule, capsule, turned(Vec3::splat(0.4), Quat::from_rotation_x(FRAC_PI_2)), 0.1),
            (cube, cube, turned(Vec3::X, Quat::from_rotation_z(FRAC_PI_4)), (SQRT_2 - 1.0) / 2.0),
            (cube, cube, Pose::at(Vec3::X * 1.01), 0.0),
        ];
        for (first, second, pose, expected) in cases {
            let bodies = [first, second].map(|solid| Body {
                solid,
                pose,
                density: Some(1.0),
                setting: None,
            });
            let found: f32 = depths(&bodies, &[Pose::at(Vec3::ZERO), pose]).iter().sum();
            assert!((found - expected).abs() < 1e-4, "{first:?} and {second:?}: {found}");
        }
    }
}
