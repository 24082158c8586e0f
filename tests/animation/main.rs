//! Skeletons, clips, skinning, glTF and ragdolls, held against `f64` and against mechanics.

mod against_f64;
mod blending;
mod clips;
mod errors;
mod files;
mod gltf;
mod materials;
mod puppets;
mod ragdolls;
mod reference;
mod rigs;
mod skinning;
#[allow(dead_code)]
#[path = "../world/support.rs"]
mod support;

use phalanx::animation::{
    AnimationError, Bone, BoneMatrix, BonePose, Character, Playhead, Poses, Skeleton, SkinnedMesh,
    Skinner, VertexLayout,
};
use phalanx::glam::{Quat, Vec3};

fn character() -> Character {
    Character::from_file(scenes::root().join("assets/character.glb")).unwrap()
}

/// Bones a metre apart, up the y axis.
fn chain(bones: usize) -> Skeleton {
    let bone = |index: usize| {
        let rest = BonePose::at(if index == 0 { Vec3::ZERO } else { Vec3::Y });
        Bone::new(format!("bone {index}"), index.checked_sub(1), rest)
    };
    Skeleton::new((0..bones).map(bone)).unwrap()
}

fn pose_of(poses: &Poses, character: usize) -> Vec<BonePose> {
    let mut pose = poses.skeleton().rest_pose();
    poses.get(character, &mut pose).unwrap();
    pose
}

fn sampled(playhead: Playhead) -> Vec<BonePose> {
    let mut poses = Poses::new(playhead.clip().skeleton(), 1).unwrap();
    poses.sample(&[playhead]).unwrap();
    pose_of(&poses, 0)
}

fn composed(skeleton: &Skeleton, pose: &[BonePose]) -> Vec<BoneMatrix> {
    let mut matrices = skeleton.rest_matrices();
    skeleton.compose(pose, &mut matrices).unwrap();
    matrices
}

fn skinned(layout: VertexLayout, mesh: &SkinnedMesh, palettes: &[BoneMatrix]) -> Vec<f32> {
    let vertices = palettes.len() / mesh.joint_count() * mesh.vertex_count();
    let mut out = vec![0.0; vertices * layout.stride()];
    Skinner::new(layout).unwrap().skin(mesh, palettes, &mut out).unwrap();
    out
}

#[track_caller]
fn assert_turned(actual: Quat, expected: Quat, tolerance: f32) {
    let error = 2.0 * (actual - expected).length().min((actual + expected).length());
    assert!(error <= tolerance, "{actual} is {error} from {expected}");
}

#[track_caller]
fn assert_says<T>(result: Result<T, AnimationError>, words: &[&str]) {
    let message = result.err().expect("it should be refused").to_string();
    assert!(words.iter().all(|word| message.contains(word)), "{message}");
}
