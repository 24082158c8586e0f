//! The patterns of a `<texture>`'s `builtin` and `mark`.

use std::f32::consts::{FRAC_PI_2, SQRT_2};
use std::ops::Range;

use glam::{Vec2, Vec3};
use xxhash_rust::xxh3::xxh3_64;

/// Of a picture or of a cube's face. The patterns are too plain to need more.
pub const LONGEST_SIDE: u32 = 512;

#[derive(Clone, Copy)]
pub enum Pattern {
    Flat,
    Checker,
    Gradient,
}

#[derive(Clone, Copy)]
pub enum Mark {
    None,
    Edge,
    Cross,
    Random,
}

/// The faces of a cube, in the order in which they are stacked.
#[derive(Clone, Copy, PartialEq)]
pub enum Face {
    Right,
    Left,
    Up,
    Down,
    Front,
    Back,
}

impl Face {
    pub const ALL: [Self; 6] =
        [Self::Right, Self::Left, Self::Up, Self::Down, Self::Front, Self::Back];
}

/// What a pattern is drawn with. The colours are in sRGB, from 0 to 1.
#[derive(Clone, Copy)]
pub struct Paints {
    pub colors: [Vec3; 2],
    pub mark: Mark,
    pub mark_color: Vec3,
    /// The chance that a pixel has a random mark.
    pub mark_chance: f32,
}

impl Default for Paints {
    fn default() -> Self {
        let colors = [0.8, 0.5].map(Vec3::splat);
        Self { colors, mark: Mark::None, mark_color: Vec3::ZERO, mark_chance: 0.01 }
    }
}

impl Paints {
    /// Fills a picture, or one face of a cube, that is `width` pixels wide.
    pub fn draw(&self, pattern: Pattern, face: Option<Face>, pixels: &mut [[u8; 4]], width: usize) {
        let mut canvas = Canvas { height: pixels.len() / width, pixels, width };
        let Canvas { width, height, .. } = canvas;
        let [first, second] = self.colors.map(pixel);
        match pattern {
            Pattern::Flat if face == Some(Face::Down) => canvas.pixels.fill(second),
            Pattern::Flat => canvas.pixels.fill(first),
            Pattern::Checker => {
                let is_swapped = matches!(face, Some(Face::Front | Face::Back));
                let [first, second] = if is_swapped { [second, first] } else { [first, second] };
                canvas.pixels.fill(second);
                canvas.fill(0..width / 2, 0..height / 2, first);
                canvas.fill(width / 2..width, height / 2..height, first);
            }
            Pattern::Gradient => canvas.shade(|place| {
                pixel(self.colors[0].lerp(self.colors[1], eased(gradient(place, face))))
            }),
        }
        self.mark(&mut canvas, face);
    }

    fn mark(&self, canvas: &mut Canvas, face: Option<Face>) {
        let (width, height, color) = (canvas.width, canvas.height, pixel(self.mark_color));
        let mut lines = |across: fn(usize) -> Range<usize>| {
            canvas.fill(across(width), 0..height, color);
            canvas.fill(0..width, across(height), color);
        };
        match self.mark {
            Mark::None => {}
            Mark::Edge => {
                lines(|_| 0..1);
                lines(|side| side - 1..side);
            }
            Mark::Cross => lines(|side| (side - 1) / 2..side / 2 + 1),
            Mark::Random => {
                let first = face.map_or(0, |face| face as usize * width * height) as u32;
                for (place, pixel) in (first..).zip(canvas.pixels.iter_mut()) {
                    let draw = f32::from(xxh3_64(&place.to_le_bytes()) as u16) / 65_536.0;
                    *pixel = if draw < self.mark_chance { color } else { *pixel };
                }
            }
        }
    }
}

/// Rounds down, as MuJoCo does.
pub fn pixel(color: Vec3) -> [u8; 4] {
    (255.0 * color.extend(1.0)).to_array().map(|channel| channel as u8)
}

/// From −1 at the first colour to 1 at the second: outwards in a picture, and by latitude on a cube.
fn gradient(place: Vec2, face: Option<Face>) -> f32 {
    let latitude = |up: f32, out: f32| libm::atan2f(up, out) / FRAC_PI_2;
    match face {
        None => 2.0 * place.length() - 1.0,
        Some(Face::Up) => -latitude(1.0, place.length()),
        Some(Face::Down) => latitude(1.0, place.length()),
        Some(_) => latitude(place.y, place.with_y(1.0).length()),
    }
}

/// The sigmoid x / √(1 + x²), stretched to take −1 to 0 and 1 to 1.
fn eased(x: f32) -> f32 {
    (0.5 + 0.5 * SQRT_2 * x / (1.0 + x * x).sqrt()).clamp(0.0, 1.0)
}

struct Canvas<'a> {
    pixels: &'a mut [[u8; 4]],
    width: usize,
    height: usize,
}

impl Canvas<'_> {
    fn fill(&mut self, columns: Range<usize>, rows: Range<usize>, color: [u8; 4]) {
        for row in rows {
            self.pixels[row * self.width..][columns.clone()].fill(color);
        }
    }

    /// `color_at` takes a place from −1 at the top left to 1 at the bottom right.
    fn shade(&mut self, color_at: impl Fn(Vec2) -> [u8; 4]) {
        let last = Vec2::new(self.width as f32, self.height as f32) - 1.0;
        for (y, row) in self.pixels.chunks_mut(self.width).enumerate() {
            for (x, pixel) in row.iter_mut().enumerate() {
                *pixel =
                    color_at((2.0 * Vec2::new(x as f32, y as f32) - last) / last.max(Vec2::ONE));
            }
        }
    }
}
