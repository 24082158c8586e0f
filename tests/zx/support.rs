//! What the tests share.

use std::fmt::Debug;

use phalanx::animation::zx::{Context, Format, MeshHandle};
use phalanx::animation::{AnimationError, BoneMatrix};

use crate::encode::{self, Vertex};

/// A quarter turn about z, which takes x to y, and then a move of 10 along z.
pub const TURN: BoneMatrix = BoneMatrix([0., 1., 0., -1., 0., 0., 0., 0., 1., 0., 0., 10.]);

pub fn at_height(y: f32) -> BoneMatrix {
    BoneMatrix([1., 0., 0., 0., 1., 0., 0., 0., 1., 0., y, 0.])
}

pub fn format(bits: u32) -> Format {
    Format::from_bits(bits).unwrap()
}

pub fn on_bone(bone: u8, position: [f32; 3]) -> Vertex {
    Vertex { position, bones: [bone, 0, 0, 0], weights: [1., 0., 0., 0.], ..Vertex::default() }
}

pub fn load(zx: &mut Context, vertices: &[Vertex], bits: u32) -> MeshHandle {
    zx.load_mesh(&encode::values(vertices, bits), format(bits)).unwrap()
}

pub fn draw(zx: &mut Context, mesh: MeshHandle) -> Vec<f32> {
    let mut out = vec![f32::NAN; zx.mesh(mesh).unwrap().drawn_length()];
    zx.draw_mesh(mesh, &mut out).unwrap();
    out
}

#[track_caller]
pub fn assert_near(values: &[f32], expected: &[f32], tolerance: f32) {
    let is_near = values.iter().zip(expected).all(|(a, b)| (a - b).abs() <= tolerance);
    assert!(is_near && values.len() == expected.len(), "{values:?} is not {expected:?}");
}

#[track_caller]
pub fn assert_refused<T: Debug>(outcome: Result<T, AnimationError>, cause: &str) {
    let message = outcome.unwrap_err().to_string();
    assert!(message.contains(cause), "{message:?} does not say {cause:?}");
}
