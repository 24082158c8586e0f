//! Ragdolls for the rigs that modelling programs really export.

use phalanx::Pose;
use phalanx::animation::{Character, Ragdoll, RagdollSpec};
use phalanx::glam::{Quat, Vec3};
use serde_json::{Value, json};

use crate::files::File;
use crate::support::weightless;

/// A bone's parent, its height, and the heights between which it has a square tube of skin.
type Bone = (Option<usize>, f32, Option<[f32; 2]>);

/// A leg that is 2 m long, with its hips at the top.
fn leg(bones: &[Bone]) -> Character {
    let (mut file, mut nodes) = (File::new(), Vec::<Value>::new());
    let (mut positions, mut joints) = (Vec::new(), Vec::new());
    for (bone, &(parent, height, skin)) in bones.iter().enumerate() {
        let rise = height - parent.map_or(0.0, |parent| bones[parent].1);
        let children =
            Vec::from_iter((0..bones.len()).filter(|&child| bones[child].0 == Some(bone)));
        nodes.push(json!({"translation": [0.0, rise, 0.0], "children": children}));
        for end in skin.into_iter().flatten() {
            // With no inverse binds, a vertex is in its bone's frame.
            positions.extend(
                [[0.05, 0.0], [0.0, 0.05], [-0.05, 0.0], [0.0, -0.05]]
                    .map(|[x, z]| [x, end - height, z]),
            );
            joints.extend([[bone as u8; 4]; 4]);
        }
    }
    nodes.push(json!({"mesh": 0, "skin": 0}));
    (file.json["nodes"], file.json["skins"][0]["joints"]) =
        (nodes.into(), (0..bones.len()).collect());
    file.primitive()["attributes"] = json!({
        "POSITION": file.floats("VEC3", positions.as_flattened()),
        "JOINTS_0": file.accessor("VEC4", 5121, joints.len(), joints.as_flattened()),
        "WEIGHTS_0": file.floats("VEC4", &vec![0.25; 4 * joints.len()]),
    });
    file.load().unwrap()
}

/// Each joint's bone, and the bone that it hangs from.
fn joints(character: &Character) -> Vec<(usize, usize)> {
    let (mut world, rest) = (weightless(), character.skeleton().rest_pose());
    let spec = RagdollSpec::from_character(character).unwrap();
    let ragdoll = Ragdoll::new(&mut world, &spec, Pose::IDENTITY, &rest).unwrap();
    let parent = |joint| world.joint(joint).unwrap().bodies().0;
    let bone_of = |body| ragdoll.bodies().find(|&(_, own)| Some(own) == body).unwrap().0;
    let mut joints =
        Vec::from_iter(ragdoll.joints().map(|(bone, joint)| (bone, bone_of(parent(joint)))));
    joints.sort_unstable();
    joints
}

const HIPS: Bone = (None, 1.8, Some([2.0, 1.6]));
const THIGH: Bone = (Some(0), 1.6, Some([1.6, 0.9]));
const SHIN: Bone = (Some(1), 0.9, Some([0.9, 0.3]));

#[test]
fn a_bone_between_limbs_is_a_limb_even_with_no_skin() {
    assert_eq!(joints(&leg(&[HIPS, (Some(0), 1.6, None), SHIN])), [(1, 0), (2, 1)]);
}

#[test]
fn a_twist_bone_is_part_of_the_bone_that_it_lies_along() {
    let twist = (Some(1), 1.3, THIGH.2);
    assert_eq!(joints(&leg(&[HIPS, (Some(0), 1.6, None), SHIN, twist])), [(1, 0), (2, 1)]);
}

#[test]
fn a_foot_outside_the_bodys_branch_hangs_from_the_shin() {
    let foot = (None, 0.3, Some([0.3, 0.0]));
    assert_eq!(joints(&leg(&[HIPS, THIGH, SHIN, foot])), [(1, 0), (2, 1), (3, 2)]);
}

#[test]
fn a_pose_that_stretches_bones_opens_no_joint() {
    let (character, mut world) = (leg(&[HIPS, THIGH, SHIN]), weightless());
    let mut pose = character.skeleton().rest_pose();
    (pose[0].scale, pose[1].rotation) = (Vec3::splat(1.5), Quat::from_rotation_x(0.4));
    let spec = RagdollSpec::from_character(&character).unwrap();
    Ragdoll::new(&mut world, &spec, Pose::IDENTITY, &pose).unwrap();
    assert!(world.joints().all(|joint| joint.gap() < 1e-6));
}
