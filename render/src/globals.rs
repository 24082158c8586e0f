//! What every shader knows of the eye and the sun.

use bytemuck::{Pod, Zeroable};
use phalanx::glam::camera::rh::{proj, view};
use phalanx::glam::{Mat4, Vec2, Vec3, Vec4};

use crate::Camera;

/// The shadow map's side, in texels.
pub const SHADOW_SIZE: u32 = 2048;

/// Towards the sun, which is over the default camera's left shoulder.
const SUN: Vec3 = Vec3::new(-0.2, -0.62, 1.0);

/// As `Globals` is in `lighting.wgsl`.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Globals {
    pub to_clip: Mat4,
    pub to_shadow: Mat4,
    /// For the sun, which is infinitely far, it is a direction, with w = 0.
    pub eye: Vec4,
    pub sun: Vec3,
    /// In metres.
    pub shadow_texel: f32,
    /// From the middle of the picture to its right edge, one unit ahead of the eye.
    pub right: Vec3,
    /// How far one can see.
    pub haze: f32,
    pub up: Vec3,
    pub width: f32,
    pub forward: Vec3,
    pub height: f32,
}

impl Globals {
    pub fn new(camera: &Camera, size: [u32; 2]) -> Self {
        let [width, height] = size.map(|side| side as f32);
        let ([right, up, back], slopes) = (camera.axes(), camera.slopes(width / height));
        // Shadows fall as far around the target as can well be seen.
        let reach = 1.5 * camera.distance * slopes.length();
        Self {
            to_clip: camera.to_clip(width / height),
            to_shadow: to_shadow(camera.target, reach),
            eye: camera.eye().extend(1.0),
            sun: SUN.normalize(),
            shadow_texel: 2.0 * reach / SHADOW_SIZE as f32,
            right: right * slopes.x,
            haze: 9.0 * camera.distance,
            up: up * slopes.y,
            width,
            forward: -back,
            height,
        }
    }

    /// For drawing the shadow map.
    pub fn of_the_sun(self) -> Self {
        Self { to_clip: self.to_shadow, eye: self.sun.extend(0.0), ..self }
    }
}

/// Depth grows towards the sun, as it does towards the eye.
fn to_shadow(center: Vec3, reach: f32) -> Mat4 {
    let facing = view::look_to_mat4(Vec3::ZERO, -SUN.normalize(), Vec3::Z);
    let (center, texel) = (facing.transform_point3(center), 2.0 * reach / SHADOW_SIZE as f32);
    // It moves by whole texels, or the shadows' edges would crawl as the camera follows something.
    let Vec2 { x, y } = (center.truncate() / texel).round() * texel;
    let [near, far] = [4.0, -4.0].map(|side| side * reach - center.z);
    proj::directx::orthographic(x - reach, x + reach, y - reach, y + reach, near, far) * facing
}
