//! Textures that are computed.

use glam::{UVec2, Vec2, Vec4};

use super::{Texture, TextureError};

/// Each is square, `size` pixels on a side, and made of two colours in sRGB.
impl Texture {
    /// `squares` squares along each side, with the first colour at the top left.
    ///
    /// # Errors
    ///
    /// If the size is zero or too large.
    pub fn checkerboard(
        size: u32,
        squares: u32,
        colors: [[u8; 4]; 2],
    ) -> Result<Self, TextureError> {
        let square = |at: u32| u64::from(at) * u64::from(squares) / u64::from(size);
        Self::from_fn(size, size, |x, y| colors[((square(x) + square(y)) % 2) as usize])
    }

    /// An even change from the first colour in the top row to the second in the bottom one.
    ///
    /// # Errors
    ///
    /// If the size is zero or too large.
    pub fn gradient(size: u32, colors: [[u8; 4]; 2]) -> Result<Self, TextureError> {
        Self::from_fn(size, size, |_, y| mixed(colors, y as f32 / (size - 1).max(1) as f32))
    }

    /// Perlin's gradient noise, with about `cells` blotches along each side. It tiles with no seam.
    ///
    /// # Errors
    ///
    /// If the size is zero or too large.
    pub fn noise(
        size: u32,
        cells: u32,
        seed: u64,
        colors: [[u8; 4]; 2],
    ) -> Result<Self, TextureError> {
        let cells = cells.clamp(1, size.max(1));
        Self::from_fn(size, size, |x, y| {
            let place = (UVec2::new(x, y).as_vec2() + 0.5) * cells as f32 / size as f32;
            mixed(colors, 0.5 + perlin(place, cells, seed) * std::f32::consts::FRAC_1_SQRT_2)
        })
    }
}

/// From −√½ to √½, and periodic in `cells`.
fn perlin(place: Vec2, cells: u32, seed: u64) -> f32 {
    let (cell, within) = (place.floor(), place - place.floor());
    let slope_from = |step: Vec2| {
        let corner = (cell + step).as_uvec2() % cells;
        let bits = xxhash_rust::xxh3::xxh3_64_with_seed(bytemuck::bytes_of(&corner), seed);
        let (sine, cosine) = libm::sincosf(bits as u16 as f32 / 65_536.0 * std::f32::consts::TAU);
        Vec2::new(cosine, sine).dot(within - step)
    };
    let fade = within * within * within * (within * (within * 6.0 - 15.0) + 10.0);
    let [a, b, c, d] = [Vec2::ZERO, Vec2::X, Vec2::Y, Vec2::ONE].map(slope_from);
    let [top, bottom] = [a + (b - a) * fade.x, c + (d - c) * fade.x];
    top + (bottom - top) * fade.y
}

/// So much of the way from the first colour to the second.
pub(crate) fn mixed(colors: [[u8; 4]; 2], share: f32) -> [u8; 4] {
    let [from, to] = colors.map(|color| Vec4::from_array(color.map(f32::from)));
    from.lerp(to, share).round().to_array().map(|channel| channel as u8)
}
