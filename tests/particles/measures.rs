//! Small pieces of cloth and water, and what is measured of them.

use phalanx::glam::{Vec2, Vec3};
use phalanx::{
    Aabb, BodyKind, ConvexHull, FluidHandle, FluidParticle, FluidSettings, Shape, SoftBody,
    SoftBodyHandle, TriangleMesh, World,
};

use crate::support::{GRAVITY, peak};

pub const SPACING: f32 = 0.05;

/// From the origin to a corner.
pub fn up_to(corner: impl Into<Vec3>) -> Aabb {
    Aabb::new(Vec3::ZERO, corner.into())
}

pub fn water_in(tank: Aabb) -> FluidSettings {
    let mut settings = FluidSettings::with_spacing(SPACING);
    settings.tank = Some(tank);
    settings
}

pub fn pour(world: &mut World, settings: FluidSettings, block: Aabb) -> FluidHandle {
    let fluid = world.add_fluid(settings).unwrap();
    world.fluid_mut(fluid).unwrap().fill(block, Vec3::ZERO).unwrap();
    fluid
}

pub fn drops(world: &World, fluid: FluidHandle) -> Vec<FluidParticle> {
    world.fluid(fluid).unwrap().particles()
}

pub fn top_speed(world: &World, fluid: FluidHandle) -> f32 {
    most(drops(world, fluid).iter().map(|drop| drop.velocity.length()))
}

/// Kinetic and potential, for each kilogram.
pub fn energy(world: &World, fluid: FluidHandle) -> f32 {
    let own = |it: &FluidParticle| GRAVITY * it.position.z + it.velocity.length_squared() / 2.0;
    mean(drops(world, fluid).iter().map(own))
}

/// Steps, and checks that the fluid never has more energy than it had, as it would if it burst.
#[track_caller]
pub fn assert_gains_no_energy(world: &mut World, fluid: FluidHandle, seconds: f32) {
    let (before, highest) =
        (energy(world, fluid), peak(world, seconds, |world| energy(world, fluid)));
    assert!(highest < 1.01 * before, "from {before} to {highest} J/kg");
}

/// A level square of 200 g about the z axis, that does not stretch.
pub fn sheet(width: f32, side: u32, height: f32) -> SoftBody {
    let corner = Vec3::new(-width / 2.0, -width / 2.0, height);
    SoftBody::cloth(corner, Vec2::splat(width), [side; 2], 0.2, f32::INFINITY)
}

pub fn corners_of(side: u32) -> [u32; 4] {
    [0, side - 1, side * (side - 1), side * side - 1]
}

pub fn points(world: &World, body: SoftBodyHandle) -> Vec<Vec3> {
    world.soft_body(body).unwrap().positions()
}

pub fn middle(world: &World, body: SoftBodyHandle) -> Vec3 {
    let points = points(world, body);
    points.iter().sum::<Vec3>() / points.len() as f32
}

pub fn mean(values: impl IntoIterator<Item = f32>) -> f32 {
    let values: Vec<f32> = values.into_iter().collect();
    values.iter().sum::<f32>() / values.len() as f32
}

/// NaN, if any is.
pub fn most(values: impl IntoIterator<Item = f32>) -> f32 {
    values.into_iter().fold(f32::MIN, |most, it| if it > most || it.is_nan() { it } else { most })
}

pub fn least(values: impl IntoIterator<Item = f32>) -> f32 {
    -most(values.into_iter().map(|value| -value))
}

/// Of everything in the world: linear, and angular about the origin.
pub fn momentum(world: &World) -> [Vec3; 2] {
    let mut total = [Vec3::ZERO; 2];
    let mut add = |mass: f32, position: Vec3, velocity: Vec3, spin: Vec3| {
        total = [total[0] + velocity * mass, total[1] + position.cross(velocity) * mass + spin];
    };
    for body in world.bodies().filter(|body| body.kind() == BodyKind::Dynamic) {
        let spin = body.inertia() * body.angular_velocity();
        add(body.mass(), body.center_of_mass(), body.linear_velocity(), spin);
    }
    for body in world.soft_bodies() {
        for ((mass, position), velocity) in
            body.masses().into_iter().zip(body.positions()).zip(body.velocities())
        {
            add(mass, position, velocity, Vec3::ZERO);
        }
    }
    for fluid in world.fluids() {
        for drop in fluid.particles() {
            add(fluid.settings().particle_mass, drop.position, drop.velocity, Vec3::ZERO);
        }
    }
    total
}

fn box_corners(half_extents: Vec3) -> Vec<Vec3> {
    let sign = |bit: u32| (bit & 1) as f32 * 2.0 - 1.0;
    (0..8)
        .map(|bits| Vec3::new(sign(bits), sign(bits >> 1), sign(bits >> 2)) * half_extents)
        .collect()
}

/// A closed box of triangles that face outwards, or with `is_hollow` inwards.
pub fn mesh_box(half_extents: Vec3, is_hollow: bool) -> Shape {
    let quads =
        [[0, 2, 3, 1], [4, 5, 7, 6], [0, 1, 5, 4], [2, 6, 7, 3], [0, 4, 6, 2], [1, 3, 7, 5]];
    let triangles = quads.into_iter().flat_map(|[a, b, c, d]| [[a, b, c], [a, c, d]]);
    let triangles: Vec<_> =
        triangles.map(|[a, b, c]| if is_hollow { [a, c, b] } else { [a, b, c] }).collect();
    Shape::Mesh(TriangleMesh::new(&box_corners(half_extents), &triangles).unwrap())
}

/// One of each kind that a dynamic body can have, with its volume. Each reaches from 0.15 m below
/// its origin to 0.15 m above, and holds a ball of that radius.
pub fn solids() -> [(Shape, f32); 6] {
    use std::f32::consts::PI;
    let (radius, half_extents) = (0.15_f32, Vec3::new(0.2, 0.18, 0.15));
    let (ball, brick) = (4.0 / 3.0 * PI * radius.powi(3), 8.0 * half_extents.element_product());
    [
        (Shape::sphere(radius), ball),
        (Shape::capsule(radius, 0.001), ball + PI * radius * radius * 0.002),
        (Shape::cylinder(0.22, radius), PI * 0.22 * 0.22 * 0.3),
        (Shape::ellipsoid(half_extents), brick * PI / 6.0),
        (Shape::cuboid(half_extents), brick),
        (Shape::Hull(ConvexHull::new(&box_corners(half_extents)).unwrap()), brick),
    ]
}
