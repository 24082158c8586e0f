//! What is put on a stage, judged by its geometry.

mod looks;
mod meshes;
mod models;
mod worlds;
mod zx;

use phalanx::Aabb;
use phalanx::glam::Vec3;

#[track_caller]
fn assert_spans(bounds: Aabb, min: [f32; 3], max: [f32; 3]) {
    let is_near = bounds.min.abs_diff_eq(Vec3::from(min), 1e-4)
        && bounds.max.abs_diff_eq(Vec3::from(max), 1e-4);
    assert!(is_near, "{bounds:?}");
}
