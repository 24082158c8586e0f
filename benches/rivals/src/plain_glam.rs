//! Skinning, sampling and composing as they are usually written with glam: the peer of `skin`.

use phalanx::animation::{Property, Track};
use phalanx::glam::{Affine3A, Quat, Vec3, Vec3A};

use crate::rig::Rig;

struct Vertex {
    position: Vec3A,
    normal: Vec3A,
    joints: [u16; 4],
    weights: [f32; 4],
}

struct Keys<T> {
    times: Vec<f32>,
    values: Vec<T>,
}

impl<T: Copy> Keys<T> {
    #[inline(always)]
    fn at(&self, time: f32, between: impl Fn(T, T, f32) -> T) -> T {
        let next = self.times.partition_point(|&key| key <= time).clamp(1, self.times.len() - 1);
        let share = (time - self.times[next - 1]) / (self.times[next] - self.times[next - 1]);
        between(self.values[next - 1], self.values[next], share.clamp(0.0, 1.0))
    }
}

struct Bone {
    parent: Option<usize>,
    inverse_bind: Affine3A,
    translation: Keys<Vec3>,
    rotation: Keys<Quat>,
    scale: Keys<Vec3>,
}

pub struct Plain {
    vertices: Vec<Vertex>,
    /// Parents come first.
    bones: Vec<Bone>,
}

impl Plain {
    pub fn new(rig: &Rig) -> Self {
        let mesh = rig.mesh.mesh();
        let vertex = |at: usize| Vertex {
            position: mesh.positions[at].into(),
            normal: mesh.normals[at].into(),
            joints: mesh.joints[at],
            weights: mesh.weights[at],
        };
        let bones = rig.clip.skeleton().bones().iter().enumerate().map(|(index, bone)| {
            let track = |property| {
                let is_it = |track: &&Track| (track.bone, track.property) == (index, property);
                rig.clip.tracks().iter().find(is_it).expect("each bone has each track")
            };
            Bone {
                parent: bone.parent,
                inverse_bind: rig.skin.inverse_binds()[index].into(),
                translation: keys(track(Property::Translation), Vec3::from_array),
                rotation: keys(track(Property::Rotation), Quat::from_array),
                scale: keys(track(Property::Scale), Vec3::from_array),
            }
        });
        Self { vertices: (0..mesh.positions.len()).map(vertex).collect(), bones: bones.collect() }
    }

    #[inline(always)]
    pub fn skin(&self, palettes: &[Affine3A], out: &mut [[f32; 6]]) {
        let instances = palettes.chunks(self.bones.len()).zip(out.chunks_mut(self.vertices.len()));
        for (palette, out) in instances {
            for (vertex, out) in self.vertices.iter().zip(out) {
                let mut sum = Affine3A::ZERO;
                for influence in 0..4 {
                    let matrix = &palette[usize::from(vertex.joints[influence])];
                    let weight = vertex.weights[influence];
                    let term = (matrix.matrix3 * weight, matrix.translation * weight);
                    (sum.matrix3, sum.translation) = match influence {
                        0 => term,
                        _ => (sum.matrix3 + term.0, sum.translation + term.1),
                    };
                }
                sum.transform_point3a(vertex.position).write_to_slice(&mut out[..3]);
                sum.transform_vector3a(vertex.normal).normalize().write_to_slice(&mut out[3..]);
            }
        }
    }

    /// `models` is scratch for one character.
    #[inline(always)]
    pub fn animate(&self, times: &[f64], models: &mut [Affine3A], palettes: &mut [Affine3A]) {
        for (&time, palette) in times.iter().zip(palettes.chunks_mut(self.bones.len())) {
            for (index, bone) in self.bones.iter().enumerate() {
                let local = Affine3A::from_scale_rotation_translation(
                    bone.scale.at(time as f32, Vec3::lerp),
                    bone.rotation.at(time as f32, Quat::slerp),
                    bone.translation.at(time as f32, Vec3::lerp),
                );
                models[index] = bone.parent.map_or(local, |parent| models[parent] * local);
                palette[index] = models[index] * bone.inverse_bind;
            }
        }
    }
}

fn keys<T, const N: usize>(track: &Track, value: fn([f32; N]) -> T) -> Keys<T> {
    let values = track.values.as_chunks().0.iter().copied().map(value).collect();
    Keys { times: track.times.clone(), values }
}
