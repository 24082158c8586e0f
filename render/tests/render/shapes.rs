use std::f32::consts::{FRAC_PI_2, PI};

use phalanx::glam::{Quat, Vec2, Vec3};
use phalanx::{
    ConvexHull, HeightInterpolation, Heightfield, Material, Model, Pose, Shape, SoftBody,
    TriangleMesh, World, WorldSettings,
};
use phalanx_stage::{Origin, Particles, Stage};

use crate::support::*;

#[track_caller]
fn assert_covers(stage: &Stage, area: f32) {
    let covered = Picture::of(stage).red_area();
    assert!((covered / area - 1.0).abs() < 0.06, "{covered} for {area}");
}

#[test]
fn every_shape_covers_the_area_of_its_outline() {
    let octahedron =
        Vec::from_iter(Vec3::AXES.into_iter().flat_map(|axis| [axis, -axis]).map(|at| at * 1.5));
    let triangle =
        TriangleMesh::new(&[Vec3::ZERO, Vec3::X * 1.8, Vec3::Y * 1.8], &[[0, 1, 2]]).unwrap();
    let terrain = Heightfield::new(
        2,
        3,
        Vec2::new(1.0, 3.0),
        vec![0.0, 0.1, 0.0, 0.0, 0.0, 0.1],
        HeightInterpolation::Triangles,
    );
    let (upright, lying) = (Quat::IDENTITY, Quat::from_rotation_x(FRAC_PI_2));
    for (shape, rotation, area) in [
        (Shape::sphere(1.0), upright, PI),
        (Shape::Ellipsoid { radii: Vec3::new(1.5, 0.7, 0.2) }, upright, PI * 1.5 * 0.7),
        (Shape::capsule(0.5, 1.0), lying, 2.0 + PI / 4.0),
        (Shape::cylinder(0.5, 1.5), lying, 3.0),
        (Shape::cylinder(1.0, 0.1), upright, PI),
        (Shape::cuboid(Vec3::new(1.5, 0.5, 0.1)), upright, 3.0),
        (Shape::Hull(ConvexHull::new(&octahedron).unwrap()), upright, 4.5),
        (Shape::Mesh(triangle), upright, 1.62),
        (Shape::Heightfield(terrain.unwrap()), upright, 6.0),
    ] {
        let mut stage = Stage::new();
        add(&mut stage, &shape, Pose::new(Vec3::ZERO, rotation), Material::colored(RED));
        println!("{shape:?}");
        assert_covers(&stage, area);
    }
}

#[test]
fn instances_of_one_piece_each_have_their_place() {
    let mut stage = Stage::new();
    add(&mut stage, &Shape::sphere(0.5), at(-1.0, 1.0, 0.0), Material::colored(RED));
    let mut mirrored = stage.props[0].clone();
    stage.props.push(mirrored.clone());
    stage.props[1].pose = at(1.0, 1.0, 0.0);
    (mirrored.pose, mirrored.scale) = (at(1.0, -1.0, 0.0), Vec3::new(-1.0, 1.0, 1.0));
    stage.props.push(mirrored);
    let picture = Picture::of(&stage);
    assert_eq!(
        [(-1.0, 1.0), (1.0, 1.0), (1.0, -1.0), (-1.0, -1.0)].map(|(x, y)| is_red(picture.at(x, y))),
        [true, true, true, false]
    );
    assert!(picture.at(1.0, -1.0).abs_diff_eq(picture.at(1.0, 1.0), 12.0));
}

#[test]
fn a_particle_is_a_ball_that_sinks_into_a_floor() {
    let mut stage = floor_of(grey());
    stage.particles.push(Particles::new(
        Origin::Other(0),
        vec![Vec3::ZERO],
        1.0,
        Material::colored(RED).into(),
    ));
    assert_covers(&stage, PI);
    stage.particles[0].positions[0].z = -0.6;
    assert_covers(&stage, PI * 0.64);
}

#[test]
fn cloth_is_seen_from_both_sides() {
    let (mut world, mut stage) = (World::new(WorldSettings::default()).unwrap(), Stage::new());
    world
        .add_soft_body(SoftBody::cloth(
            Vec3::new(-1.0, -1.0, 0.0),
            Vec2::splat(2.0),
            [4, 4],
            1.0,
            100.0,
        ))
        .unwrap();
    stage.add_world(&world);
    assert_covers(&stage, 4.0);
    let mut below = overhead();
    below.elevation *= -1.0;
    assert!((Picture::from(&stage, &below).red_area() - 4.0).abs() < 0.2);
}

#[test]
fn a_tendon_is_drawn_between_its_sites() {
    use phalanx::{Batch, BodySpec, SiteSpec, TendonSpec};

    let site = |name, x| SiteSpec::new(name).position(Vec3::X * x);
    let rope = TendonSpec::spatial("rope")
        .site("a")
        .site("b")
        .width(0.25)
        .material(Material::colored(RED));
    let posts = BodySpec::new("posts").site(site("a", -1.5)).site(site("b", 1.5));
    let model: Model = phalanx::ModelBuilder::new("").body(posts).tendon(rope).build().unwrap();
    let mut stage = Stage::new();
    stage.add_batch(&Batch::new(&model, 1).unwrap(), 1);
    assert_covers(&stage, 1.5);
}
