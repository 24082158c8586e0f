//! Turning a fuzzer's bytes into shapes and places.
//!
//! Collision code fails on ties: shapes that are flush, parallel or concentric, exactly or to within
//! round-off. So numbers come from a coarse grid as often as not, and are then nudged a little.

use std::array::from_fn;

use phalanx::bench::ShapePair;
use phalanx::glam::{Quat, Vec3, Vec4};
use phalanx::{ConvexHull, Shape};

/// The bytes that are left. Past their end, they read as zeros.
pub struct Draw<'a>(pub &'a [u8]);

impl Draw<'_> {
    pub fn byte(&mut self) -> u8 {
        self.0.split_off_first().copied().unwrap_or(0)
    }

    /// A whole number below `count`.
    pub fn below(&mut self, count: usize) -> usize {
        usize::from(self.byte()) % count
    }

    /// Any bits at all.
    pub fn any_float(&mut self) -> f32 {
        f32::from_le_bytes(from_fn(|_| self.byte()))
    }

    /// From −1 to 1: a multiple of a quarter, or just off one, or anything.
    pub fn signed(&mut self) -> f32 {
        let (style, coarse, fine) = (self.byte(), self.byte() as i8, self.byte() as i8);
        let on_grid = f32::from(coarse % 5) / 4.0;
        let value = match style % 4 {
            0 | 1 => on_grid,
            2 => on_grid + f32::from(fine) * 0.5_f32.powi(12 + i32::from(style / 12)),
            _ => f32::from(coarse) / 128.0 + f32::from(fine) / 32768.0,
        };
        value.clamp(-1.0, 1.0)
    }

    pub fn vector(&mut self) -> Vec3 {
        Vec3::from_array(from_fn(|_| self.signed()))
    }

    pub fn rotation(&mut self) -> Quat {
        let components = Vec4::from_array(from_fn(|_| self.signed()));
        Quat::from_vec4(components.try_normalize().unwrap_or(Vec4::W))
    }

    /// From 1/64 to 1.
    pub fn size(&mut self) -> f32 {
        (1.0 - self.signed().abs()).max(1.0 / 64.0)
    }

    /// A unit of length, from about a centimetre to about a hundred metres.
    pub fn scale(&mut self) -> f32 {
        [1.0, 0.01, 0.125, 10.0, 128.0][self.below(5)]
    }

    /// A solid that reaches at most twice `scale` from its origin.
    pub fn solid(&mut self, scale: f32) -> Shape {
        let size = Vec3::from_array(from_fn(|_| self.size())) * scale;
        match self.below(7) {
            0 => Shape::cuboid(size),
            1 => Shape::sphere(size.x),
            2 => Shape::capsule(size.x, size.z),
            3 => Shape::capsule(size.x, 0.0),
            4 => Shape::cylinder(size.x, size.z),
            5 => Shape::ellipsoid(size),
            _ => {
                let points: Vec<_> =
                    (0..4 + self.below(12)).map(|_| self.vector() * size).collect();
                ConvexHull::new(&points).map_or(Shape::cuboid(size), Shape::Hull)
            }
        }
    }

    /// The shapes, near each other. The second's place is drawn in the first's frame, so that ties
    /// survive the first's rotation.
    pub fn pair<'a>(&mut self, shapes: [&'a Shape; 2], scale: f32) -> ShapePair<'a> {
        let first = self.rotation();
        ShapePair {
            shapes,
            rotations: [first, (first * self.rotation()).normalize()],
            offset: first * self.vector() * 2.0 * scale,
            margin: [0.02, 0.0, 0.5, 10.0][self.below(4)] * scale,
        }
    }
}
