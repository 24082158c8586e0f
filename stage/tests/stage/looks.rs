use std::sync::Arc;

use phalanx::glam::{Quat, Vec2, Vec3, Vec4};
use phalanx::{
    Aabb, Collider, FluidSettings, Material, RigidBody, Shape, SoftBody, World, WorldSettings,
};
use phalanx_stage::{Look, Stage};

use crate::assert_spans;
use crate::worlds::show;

fn paint(color: Vec3) -> Arc<Material> {
    Arc::new(Material::from_srgb(Vec4::from((color, 1.0))))
}

fn world() -> World {
    World::new(WorldSettings::default()).unwrap()
}

#[test]
fn a_colliders_look_wins_over_its_bodys_until_it_is_taken_back() {
    let (mut world, mut stage) = (world(), Stage::new());
    let body = world.add_body(RigidBody::dynamic().collider(Shape::sphere(1.0))).unwrap();
    let nose = Collider::new(Shape::sphere(1.0)).position(Vec3::X * 3.0);
    let nose = world.add_collider(body, nose).unwrap();
    let [red, green, blue] = Vec3::AXES.map(paint);
    let worn = |stage: &mut Stage| {
        show(stage, &world);
        let pieces = stage.props.iter().flat_map(|prop| prop.pieces.iter());
        Vec::from_iter(pieces.map(|piece| Arc::clone(&piece.material)))
    };
    let plain = worn(&mut stage).remove(0);
    stage.set_look(nose, Look::Actor(red.clone()));
    assert_eq!(worn(&mut stage), [plain, red]);

    stage.set_look(body, Look::Actor(green.clone()));
    stage.set_look(nose, Look::Backdrop(blue.clone()));
    assert_eq!(worn(&mut stage), [green.clone(), blue]);
    assert_spans(stage.bounds().unwrap(), [-1.0; 3], [1.0; 3]);

    stage.set_look(nose, Look::Hidden);
    assert_eq!(worn(&mut stage).len(), 1);
    assert_eq!(stage.remove_look(nose), Some(Look::Hidden));
    assert_eq!(worn(&mut stage), [green.clone(), green]);
}

#[test]
fn soft_bodies_and_fluids_wear_their_looks() {
    let (mut world, mut stage, red) = (world(), Stage::new(), paint(Vec3::X));
    let cube = world.add_soft_body(SoftBody::cube(Vec3::ZERO, 2.0, 2, 1.0, 100.0)).unwrap();
    let rope = world.add_soft_body(SoftBody::rope(&[Vec3::X * 3.0, Vec3::X * 3.1], 1.0, 100.0));
    let block = Aabb::new(Vec3::splat(5.0), Vec3::splat(5.5));
    let mut settings = FluidSettings::with_spacing(0.25);
    settings.tank = Some(block.grown(1.0));
    let (rope, fluid) = (rope.unwrap(), world.add_fluid(settings).unwrap());
    world.fluid_mut(fluid).unwrap().fill(block, Vec3::ZERO).unwrap();
    let mut show_in = |look: Look| {
        stage.set_look(cube, look.clone());
        stage.set_look(rope, look.clone());
        stage.set_look(fluid, look);
        show(&mut stage, &world);
        let sheets = stage.sheets.iter().map(|sheet| &sheet.material);
        let materials = sheets.chain(stage.particles.iter().map(|all| &all.material));
        let reds = materials.filter(|material| Arc::ptr_eq(material, &red)).count();
        let is_picked = stage.pick(Vec3::new(0.1, 0.2, 9.0), Vec3::NEG_Z).is_some();
        (reds, stage.props.len(), stage.bounds().is_some(), is_picked)
    };
    assert_eq!(show_in(Look::Actor(red.clone())), (3, 1, true, true));
    assert_eq!(show_in(Look::Backdrop(red.clone())), (3, 1, false, false));
    assert_eq!(show_in(Look::Hidden), (0, 0, false, false));
}

#[test]
fn a_texture_covers_a_cloth_once_however_that_is_turned() {
    let (mut world, mut stage) = (world(), Stage::new());
    let cloth = SoftBody::cloth(Vec3::ONE, Vec2::new(2.0, 1.0), [3, 2], 1.0, 100.0);
    let cloth = world.add_soft_body(cloth.rotation(Quat::from_rotation_y(1.0))).unwrap();
    stage.set_look(cloth, Look::Actor(paint(Vec3::X)));
    show(&mut stage, &world);
    let expected = [1.0, 0.0].map(|v| [0.0, 0.5, 1.0].map(|u| Vec2::new(u, v)));
    assert_eq!(stage.sheets[0].mesh().uvs, expected.as_flattened());
}
