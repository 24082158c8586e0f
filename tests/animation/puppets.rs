//! Skins on robots.

use phalanx::animation::{
    Bone, BoneMatrix, BonePose, Mesh, Poses, Puppet, Skeleton, Skin, SkinnedMesh, VertexLayout,
    Y_UP,
};
use phalanx::glam::{Quat, Vec3};
use phalanx::{Batch, Field, Model, Pose};

use crate::support::assert_close;
use crate::{assert_says, assert_turned, chain, composed, skinned};

fn frames(batch: &mut Batch, model: &Model) -> [Vec<f32>; 2] {
    [Field::Xpos, Field::Xquat].map(|field| {
        let mut values = vec![0.0; field.len(model)];
        batch.read(&[field], &mut values).unwrap();
        values
    })
}

#[test]
fn a_robots_own_skeleton_takes_the_pose_of_each_body() {
    let model = scenes::bundled("humanoid");
    let skeleton = Puppet::skeleton_of(&model).unwrap();
    let mut puppet =
        Puppet::new(&skeleton, &model, Pose::IDENTITY, model.body_ids().enumerate()).unwrap();
    let [xpos, xquat] = frames(&mut scenes::mid_episode(Batch::new(&model, 1).unwrap()), &model);
    let mut pose = skeleton.rest_pose();
    puppet.read(&xpos, &xquat, &mut pose).unwrap();
    for (body, matrix) in composed(&skeleton, &pose).into_iter().enumerate() {
        let [w, x, y, z] = xquat.as_chunks().0[body];
        assert_close(matrix.translation(), xpos.as_chunks().0[body], 1e-5);
        assert_turned(matrix.to_pose().rotation, Quat::from_xyzw(x, y, z, w), 1e-5);
    }
    assert_says(puppet.read(&xpos[1..], &xquat, &mut pose), &["xpos"]);
    assert_says(Puppet::by_name(&chain(2), &model, Pose::IDENTITY), &["bones with a body"]);
}

#[test]
fn a_sleeve_in_other_axes_and_units_bends_with_a_hinge() {
    let xml = r#"<mujoco><worldbody><body name="upper"><joint type="slide" axis="0 1 0"/><geom size=".1"/>
        <body name="lower" pos="0 0 1"><joint axis="0 1 0"/><geom size=".1"/></body>
    </body></worldbody></mujoco>"#;
    let model = Model::from_xml(xml).unwrap();
    let up = BonePose::at(Vec3::Y * 100.0);
    let bones = [
        ("cuff", Some(1), up),
        ("lower", Some(2), up),
        ("upper", Some(3), BonePose::IDENTITY),
        ("armature", None, BonePose::IDENTITY),
    ];
    let skeleton =
        Skeleton::new(bones.map(|(name, parent, rest)| Bone::new(name, parent, rest))).unwrap();
    let mut mesh = Mesh::new(vec![Vec3::Y * 200.0, Vec3::ZERO], vec![]);
    (mesh.joints, mesh.weights) = (vec![[0; 4], [3; 4]], vec![[1.0; 4]; 2]);
    let placement = BonePose::new(Vec3::ZERO, Y_UP, Vec3::splat(0.01));
    let mut puppet = Puppet::by_name(&skeleton, &model, placement).unwrap();

    let mut batch = Batch::new(&model, 1).unwrap();
    batch.set(Field::Qpos, &[3.0, 0.5]).unwrap();
    let ([xpos, xquat], mut pose) = (frames(&mut batch, &model), skeleton.rest_pose());
    puppet.read(&xpos, &xquat, &mut pose).unwrap();
    let (mut poses, mut palette) = (Poses::new(&skeleton, 1).unwrap(), [BoneMatrix::IDENTITY; 4]);
    poses.set(0, &pose).unwrap();
    poses.place(0, puppet.placement()).unwrap();
    poses.palettes(&Skin::at_rest(&skeleton).unwrap(), &mut palette).unwrap();
    let out = skinned(VertexLayout::POSITIONS, &SkinnedMesh::new(mesh, 4).unwrap(), &palette);
    assert_close(Vec3::from_slice(&out), [0.5_f32.sin(), 3.0, 1.0 + 0.5_f32.cos()], 1e-5);
    assert_close(Vec3::from_slice(&out[3..]), [0.0, 3.0, 0.0], 1e-5);
}
