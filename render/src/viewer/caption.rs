//! Text for the corner of the window.

use std::sync::Arc;

use font8x8::{BASIC_FONTS, LATIN_FONTS, UnicodeFonts};
use phalanx::glam::{UVec2, Vec2};
use phalanx::{Material, Texture};

const CELL: UVec2 = UVec2::new(8, 12);
const MARGIN: u32 = 6;
const LONGEST_LINE: usize = 100;

/// White text on a dark panel, `zoom` pixels to a dot.
pub fn caption(text: &str, zoom: f32) -> Arc<Material> {
    let glyph = |letter| {
        BASIC_FONTS.get(letter).or_else(|| LATIN_FONTS.get(letter)).or(BASIC_FONTS.get('?'))
    };
    let lines =
        text.lines().map(|line| line.chars().take(LONGEST_LINE).filter_map(glyph).collect());
    let lines: Vec<Vec<[u8; 8]>> = lines.collect();
    let columns = lines.iter().map(Vec::len).max().unwrap_or(0);
    let size = UVec2::new(columns as u32, lines.len() as u32) * CELL + 2 * MARGIN;
    let is_inked = |at: UVec2| {
        let (cell, dot) = (at / CELL, at % CELL);
        let row = lines.get(cell.y as usize)?.get(cell.x as usize)?.get(dot.y as usize)?;
        Some(row >> dot.x & 1 == 1)
    };
    let paint = |x, y| match UVec2::new(x, y)
        .checked_sub(UVec2::new(MARGIN, MARGIN + 2))
        .and_then(is_inked)
    {
        Some(true) => [255; 4],
        _ => [16, 20, 28, 225],
    };
    let mut material = Material::default();
    material.base_color_texture = Texture::from_fn(size.x, size.y, paint).ok();
    (material.uv_scale, material.uv_offset) = (Vec2::splat(zoom), Vec2::splat(8.0 * zoom));
    Arc::new(material)
}
