use phalanx::glam::{Quat, Vec3};
use phalanx::{
    Aabb, Collider, FluidSettings, Model, Pose, RigidBody, RigidJoint, Shape, SoftBody, World,
    WorldSettings,
};
use phalanx_stage::{Look, Stage};

use crate::assert_spans;

fn world() -> World {
    World::new(WorldSettings::default()).unwrap()
}

pub fn show(stage: &mut Stage, world: &World) {
    stage.clear();
    stage.add_world(world);
}

#[test]
fn a_body_is_shown_as_it_now_is_unless_it_is_hidden() {
    let (mut world, mut stage) = (world(), Stage::new());
    world.add_body(RigidBody::fixed().collider(Shape::Plane)).unwrap();
    let body = world
        .add_body(RigidBody::dynamic().collider(Shape::sphere(1.0)).position(Vec3::Z * 5.0))
        .unwrap();
    show(&mut stage, &world);
    assert_spans(stage.bounds().unwrap(), [-1.0, -1.0, 4.0], [1.0, 1.0, 6.0]);
    let (color, floors) = (stage.props[0].pieces[0].material.clone(), stage.floors.len());

    world.add_collider(body, Collider::new(Shape::sphere(2.0))).unwrap();
    show(&mut stage, &world);
    assert_spans(stage.bounds().unwrap(), [-2.0, -2.0, 3.0], [2.0, 2.0, 7.0]);
    assert_eq!((&stage.props[0].pieces[1].material, floors), (&color, 1));

    stage.set_look(body, Look::Hidden);
    show(&mut stage, &world);
    assert_eq!(stage.bounds(), None);
}

#[test]
fn a_spawned_model_is_shown_once_by_its_own_geoms() {
    let xml = r#"<mujoco><worldbody><body name="arm" pos="0 0 1"><joint/><geom size="0.1"/>
        <body name="hand" pos="1 0 0"><geom size="0.1"/></body></body></worldbody></mujoco>"#;
    let (mut world, mut stage) = (world(), Stage::new());
    world.spawn(&Model::from_xml(xml).unwrap(), Pose::new(Vec3::Y, Quat::IDENTITY)).unwrap();
    show(&mut stage, &world);
    assert_eq!(Vec::from_iter(stage.props.iter().map(|prop| &*prop.name)), ["arm", "hand"]);
    assert_spans(stage.bounds().unwrap(), [-0.1, 0.9, 0.9], [1.1, 1.1, 1.1]);
}

#[test]
fn soft_solids_ropes_and_fluids_are_all_shown() {
    let (mut world, mut stage) = (world(), Stage::new());
    world.add_soft_body(SoftBody::cube(Vec3::ZERO, 2.0, 3, 1.0, 100.0)).unwrap();
    show(&mut stage, &world);
    assert_spans(stage.bounds().unwrap(), [-1.0; 3], [1.0; 3]);

    world.add_soft_body(SoftBody::rope(&[Vec3::X * 3.0, Vec3::X * 3.1], 1.0, 100.0)).unwrap();
    let fluid = world.add_fluid(FluidSettings::with_spacing(0.25)).unwrap();
    let poured = world
        .fluid_mut(fluid)
        .unwrap()
        .fill(Aabb::new(Vec3::splat(5.0), Vec3::splat(6.0)), Vec3::ZERO)
        .unwrap();
    show(&mut stage, &world);
    assert_eq!(Vec::from_iter(stage.particles.iter().map(|all| all.positions.len())), [2, poured]);
}

#[test]
fn a_distance_joint_is_marked_from_one_anchor_to_the_other() {
    let (mut world, mut stage) = (world(), Stage::new());
    let body = world.add_body(RigidBody::dynamic().collider(Shape::sphere(0.1))).unwrap();
    world.add_joint(None, body, RigidJoint::distance(Vec3::Z * 2.0, Vec3::ZERO)).unwrap();
    stage.mark_world_joints(&world, 0.1);
    assert_spans(stage.props.last().unwrap().bounds(), [-0.04, -0.04, 0.0], [0.04, 0.04, 2.0]);
}
