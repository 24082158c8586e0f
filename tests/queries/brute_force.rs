//! Crowds of colliders, against a look at every one of them.

use std::array::from_fn;

use fastrand::Rng;
use phalanx::glam::{DVec3, Quat, Vec3};
use phalanx::{
    BodyHandle, Collider, ColliderHandle, CollisionGroups, Pose, QueryFilter, Ray, RigidBody,
    Shape, World, WorldSettings,
};
use rayon::ThreadPoolBuilder;

/// The crowd fills a cube that reaches this far from the origin.
const REACH: f32 = 20.0;

fn vector(random: &mut Rng) -> Vec3 {
    Vec3::from_array(from_fn(|_| 2.0 * random.f32() - 1.0))
}

fn rotation(random: &mut Rng) -> Quat {
    Quat::from_array(from_fn(|_| random.f32() - 0.5)).normalize()
}

/// Spheres of many sizes, off their bodies' origins, that have drifted, been moved and been thinned.
fn crowd(random: &mut Rng) -> World {
    let mut world = World::new(WorldSettings::game()).unwrap();
    let mut add = |index: usize| {
        let radius = [0.05, 0.3, 0.4, 0.5, 1.0][index % 5] * if index < 5 { 5.0 } else { 1.0 };
        let ball = Collider::new(Shape::sphere(radius)).groups(CollisionGroups::NONE);
        let body = if index.is_multiple_of(2) {
            RigidBody::fixed()
        } else {
            RigidBody::dynamic().linear_velocity(vector(random) * 20.0)
        };
        let body = body.position(vector(random) * REACH).rotation(rotation(random));
        world.add_body(body.collider(ball.position(vector(random)))).unwrap()
    };
    let bodies: Vec<BodyHandle> = (0..2000).map(&mut add).collect();
    (0..5).for_each(|_| world.step());
    for few in bodies[5..].chunks_exact(7) {
        world.remove_body(few[0]).unwrap();
        let pose = Pose::new(vector(random) * REACH, rotation(random));
        world.body_mut(few[1]).unwrap().set_pose(pose).unwrap();
    }
    // A straggler leaves a long way that is not worth walking.
    let straggler = RigidBody::fixed().position(Vec3::X * 5e3).collider(Shape::sphere(0.4));
    world.add_body(straggler).unwrap();
    world
}

struct Ball {
    handle: ColliderHandle,
    center: DVec3,
    radius: f64,
}

impl Ball {
    fn all(world: &World) -> Vec<Self> {
        let ball = |handle| {
            let collider = world.collider(handle).unwrap();
            let &Shape::Sphere { radius } = collider.shape() else { panic!("not a sphere") };
            Self { handle, center: collider.pose().position.as_dvec3(), radius: radius.into() }
        };
        world.bodies().flat_map(|body| body.colliders()).map(ball).collect()
    }

    /// How far a sphere of this radius goes before they touch.
    fn distance(&self, origin: Vec3, direction: Vec3, radius: f32) -> Option<f64> {
        let offset = self.center - origin.as_dvec3();
        let nearest = offset.dot(direction.as_dvec3().normalize());
        let miss = offset.length_squared() - nearest * nearest;
        let half_chord = ((self.radius + f64::from(radius)).powi(2) - miss).sqrt();
        (nearest + half_chord >= 0.0).then(|| (nearest - half_chord).max(0.0))
    }
}

/// An origin, a direction and a length. Some run along an axis, and some come from far outside.
fn path(random: &mut Rng) -> (Vec3, Vec3, f32) {
    let along_axis = Vec3::AXES[random.usize(..3)] * if random.bool() { 1.0 } else { -1.0 };
    let direction = if random.u8(..4) == 0 { along_axis } else { vector(random) };
    let origin = vector(random) * REACH - direction * [0.0, 0.0, 100.0][random.usize(..3)];
    (origin, direction, [f32::INFINITY, 150.0, 5.0][random.usize(..3)])
}

#[test]
fn rays_and_moving_spheres_meet_the_nearest_ball() {
    let random = &mut Rng::with_seed(1);
    let (world, filter) = (crowd(random), QueryFilter::default());
    let (balls, mut hits) = (Ball::all(&world), 0);
    let straggling = [(Vec3::X * 30.0, Vec3::X, f32::INFINITY); 3];
    let paths = straggling.into_iter().chain((0..600).map(|_| path(random)));
    for ((origin, direction, length), radius) in paths.zip([0.0, 0.0, 0.7].into_iter().cycle()) {
        let ray = Ray::new(origin, direction).range(length);
        let hit = if radius == 0.0 {
            world.cast_ray(ray, filter)
        } else {
            world.cast_shape(&Shape::sphere(radius), Quat::IDENTITY, ray, filter)
        };
        let met = balls.iter().filter_map(|ball| {
            let distance = ball.distance(origin, direction, radius)?;
            (distance <= length.into()).then_some((distance, ball))
        });
        let nearest = met.min_by(|a, b| (a.0, a.1.handle).partial_cmp(&(b.0, b.1.handle)).unwrap());
        let hit = hit.unwrap();
        assert_eq!(hit.map(|hit| hit.collider), nearest.map(|(_, ball)| ball.handle), "{ray:?}");
        let Some((hit, (distance, ball))) = hit.zip(nearest) else { continue };
        hits += 1;
        assert!((f64::from(hit.distance) - distance).abs() < 2e-3, "{hit:?} is not at {distance}");
        let on_surface = ball.center + hit.normal.as_dvec3() * ball.radius;
        assert!(distance == 0.0 || on_surface.distance(hit.point.as_dvec3()) < 2e-3, "{hit:?}");
    }
    assert!((150..550).contains(&hits), "{hits} hits are too one-sided to tell anything");
}

#[test]
fn a_box_overlaps_the_balls_that_are_within_their_radius_of_it() {
    let random = &mut Rng::with_seed(2);
    let world = crowd(random);
    let (balls, mut count) = (Ball::all(&world), 0);
    for _ in 0..100 {
        let half_extents = vector(random).abs() * 4.0 + 0.1;
        let pose = Pose::new(vector(random) * REACH, rotation(random));
        let touched = balls.iter().filter(|ball| {
            let inside = pose.rotation.inverse() * (ball.center.as_vec3() - pose.position);
            f64::from((inside.abs() - half_extents).max(Vec3::ZERO).length()) <= ball.radius
        });
        let mut expected: Vec<_> = touched.map(|ball| ball.handle).collect();
        expected.sort();
        count += expected.len();
        let found = world.overlaps(&Shape::cuboid(half_extents), pose, QueryFilter::default());
        assert_eq!(found.unwrap(), expected);
    }
    assert!(count > 100);
}

#[test]
fn a_batch_gives_what_its_rays_give_alone() {
    let random = &mut Rng::with_seed(3);
    let (world, filter) = (crowd(random), QueryFilter::default());
    let paths = (0..300).map(|_| path(random));
    let rays: Vec<_> = paths.map(|(from, along, far)| Ray::new(from, along).range(far)).collect();
    let alone: Vec<_> = rays.iter().map(|&ray| world.cast_ray(ray, filter).unwrap()).collect();
    let pool = ThreadPoolBuilder::new().num_threads(3).build().unwrap();
    assert_eq!(pool.install(|| world.cast_rays(&rays, filter)).unwrap(), alone);
}
