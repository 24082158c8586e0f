use phalanx::Pose;
use phalanx::animation::BoneMatrix;
use phalanx::animation::zx::{Context, Format, MeshHandle};
use phalanx::glam::{Quat, Vec3};
use phalanx_stage::{Skinned, Stage};

use crate::assert_spans;

fn shift(by: Vec3) -> BoneMatrix {
    Pose::new(by, Quat::IDENTITY).into()
}

/// Its corners are a metre along each axis. If it is skinned, the last follows the second bone.
fn triangle(zx: &mut Context, is_skinned: bool) -> MeshHandle {
    let vertices = Vec3::AXES.into_iter().zip([0, 0, 1]).flat_map(|(Vec3 { x, y, z }, bone)| {
        let values = [x, y, z, f32::from_bits(bone), 1.0, 0.0, 0.0, 0.0];
        values.into_iter().take(if is_skinned { 8 } else { 3 })
    });
    let format = if is_skinned { Format::SKINNED } else { Format::from_bits(0).unwrap() };
    zx.load_mesh(&Vec::from_iter(vertices), format).unwrap()
}

#[test]
fn a_zx_mesh_stands_at_its_placement_and_follows_its_bones_if_it_is_skinned() {
    let mut zx = Context::new().unwrap();
    let skeleton = zx.load_skeleton(&[BoneMatrix::IDENTITY, shift(Vec3::NEG_Z)]).unwrap();
    zx.skeleton_bind(skeleton).unwrap();
    zx.set_bones(&[BoneMatrix::IDENTITY, shift(Vec3::Z * 3.0)]).unwrap();
    for (is_skinned, top) in [(true, 3.0), (false, 1.0)] {
        let (mesh, mut stage) = (triangle(&mut zx, is_skinned), Stage::new());
        let skinned = Skinned::from_zx(&zx, mesh, shift(Vec3::X * 5.0), Default::default());
        stage.skinned.push(skinned.unwrap());
        assert_spans(stage.bounds().unwrap(), [5.0, 0.0, 0.0], [6.0, 1.0, top]);
    }
}

#[test]
fn a_zx_mesh_that_needs_more_bones_than_are_set_is_refused() {
    let mut zx = Context::new().unwrap();
    let mesh = triangle(&mut zx, true);
    zx.set_bones(&[BoneMatrix::IDENTITY]).unwrap();
    let refusal = Skinned::from_zx(&zx, mesh, BoneMatrix::IDENTITY, Default::default());
    assert!(refusal.unwrap_err().to_string().contains("highest joint"));
}
