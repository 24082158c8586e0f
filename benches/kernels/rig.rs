//! A random rig, clip and mesh of the size at which skinning is quoted. `benches/versus` uses it too.

use std::array::from_fn;

use fastrand::Rng;
use phalanx::animation::{Bone, BonePose, Clip, Mesh, Skeleton, Skin, SkinnedMesh, Track};
use phalanx::glam::{Quat, Vec3};

const BONES: usize = 64;
const VERTICES: usize = 10_000;

/// Two seconds, at 30 a second.
const KEYS: usize = 61;

/// Every bone has all three tracks, and every vertex four weights on any four bones.
pub struct Rig {
    /// It is bound at rest.
    pub skin: Skin,
    /// Its keys are linear, and its scales even.
    pub clip: Clip,
    /// It has positions and normals.
    pub mesh: SkinnedMesh,
}

impl Rig {
    /// The same one each time.
    pub fn random() -> Self {
        let mut random = Rng::with_seed(0);
        let bones = (0..BONES).map(|bone| {
            let parent = (bone > 0).then(|| random.usize(bone.saturating_sub(8)..bone));
            Bone::new("", parent, BonePose::at(vector(&mut random) * 0.2))
        });
        let skeleton = Skeleton::new(bones).expect("parents come first");
        let tracks: Vec<Track> = (0..BONES).flat_map(|bone| tracks(bone, &mut random)).collect();

        let mut mesh = Mesh::default();
        for _ in 0..VERTICES {
            mesh.positions.push(vector(&mut random));
            mesh.normals.push(vector(&mut random).normalize());
            mesh.joints.push(from_fn(|_| random.u16(..BONES as u16)));
            mesh.weights.push(from_fn(|_| 0.1 + random.f32()));
        }
        Self {
            skin: Skin::at_rest(&skeleton).expect("no bone is flat"),
            clip: Clip::new("", &skeleton, tracks).expect("the tracks are valid"),
            mesh: SkinnedMesh::new(mesh, BONES).expect("the mesh is valid"),
        }
    }

    /// A time in the clip for each of so many characters.
    pub fn times(&self, characters: usize) -> Vec<f64> {
        let mut random = Rng::with_seed(1);
        (0..characters).map(|_| random.f64() * f64::from(self.clip.duration())).collect()
    }
}

fn tracks(bone: usize, random: &mut Rng) -> [Track; 3] {
    let times: [f32; KEYS] = from_fn(|key| key as f32 / 30.0);
    let mut rotation = Quat::IDENTITY;
    let rotations: [Quat; KEYS] = from_fn(|_| {
        rotation = (rotation * Quat::from_scaled_axis(vector(random) * 0.3)).normalize();
        rotation
    });
    let translations: [Vec3; KEYS] = from_fn(|_| vector(random) * 0.2);
    let scales: [Vec3; KEYS] = from_fn(|_| Vec3::splat(0.98 + 0.04 * random.f32()));
    [
        Track::translation(bone, &times, &translations),
        Track::rotation(bone, &times, &rotations),
        Track::scale(bone, &times, &scales),
    ]
}

fn vector(random: &mut Rng) -> Vec3 {
    Vec3::from_array(from_fn(|_| random.f32() - 0.5))
}
