//! `<texture>`: a picture or a cube, from a pattern or from image files.

use std::collections::BTreeMap;
use std::path::PathBuf;

use glam::{UVec2, UVec4};

use super::Files;
use super::builtin::{self, Face, Mark, Paints, Pattern};
use crate::material::{Texture, TextureBudget};
use crate::mjcf::cosmetic::{Warnings, reference};
use crate::mjcf::element::Attributes;
use crate::model::error::{Label, Result};

const FACE_FILES: [&str; 6] =
    ["fileright", "fileleft", "fileup", "filedown", "filefront", "fileback"];
const FACE_LETTERS: [char; 6] = ['R', 'L', 'U', 'D', 'F', 'B'];
const MOST_GRID_CELLS: u32 = 12;

/// A texture's attributes, as a class hands them down.
#[derive(Clone)]
pub struct TextureSettings<'a> {
    pub is_cube: bool,
    pattern: Option<Pattern>,
    paints: Paints,
    size: [i32; 2],
    file: Option<&'a str>,
    face_files: [Option<&'a str>; 6],
    /// The rows and columns into which `file` is cut for a cube.
    grid: [f64; 2],
    /// A letter for each of the grid's cells.
    layout: Option<&'a str>,
    /// Across and down. They act on whole files.
    flips: [bool; 2],
}

impl Default for TextureSettings<'_> {
    fn default() -> Self {
        Self {
            is_cube: true,
            pattern: None,
            paints: Paints::default(),
            size: [0; 2],
            file: None,
            face_files: [None; 6],
            grid: [1.0; 2],
            layout: None,
            flips: [false; 2],
        }
    }
}

impl<'a> TextureSettings<'a> {
    pub fn update(&mut self, attributes: &mut Attributes<'a>, warnings: &mut Vec<String>) {
        let kinds = [("2d", false), ("cube", true), ("skybox", true)];
        let patterns = [
            ("none", None),
            ("flat", Some(Pattern::Flat)),
            ("checker", Some(Pattern::Checker)),
            ("gradient", Some(Pattern::Gradient)),
        ];
        let marks = [
            ("none", Mark::None),
            ("edge", Mark::Edge),
            ("cross", Mark::Cross),
            ("random", Mark::Random),
        ];
        warnings.excuse_all([
            attributes.choose("type", kinds, &mut self.is_cube),
            attributes.choose("builtin", patterns, &mut self.pattern),
            attributes.set("rgb1", &mut self.paints.colors[0]),
            attributes.set("rgb2", &mut self.paints.colors[1]),
            attributes.choose("mark", marks, &mut self.paints.mark),
            attributes.set("markrgb", &mut self.paints.mark_color),
            attributes.set("random", &mut self.paints.mark_chance),
            attributes.set("width", &mut self.size[0]),
            attributes.set("height", &mut self.size[1]),
            reference(attributes, "file", &mut self.file),
            attributes.set("gridsize", &mut self.grid),
            reference(attributes, "gridlayout", &mut self.layout),
            attributes.set("hflip", &mut self.flips[0]),
            attributes.set("vflip", &mut self.flips[1]),
        ]);
        for (name, file) in FACE_FILES.into_iter().zip(&mut self.face_files) {
            warnings.excuse(reference(attributes, name, file));
        }
    }

    /// A cube's faces come one under another.
    pub fn build(&self, label: &Label, images: &mut Images) -> Result<Texture> {
        if let Some(pattern) = self.pattern {
            return self.draw(pattern, label, &mut images.budget);
        }
        let faces = match self.file {
            Some(file) => {
                let image = images.read(file, self.flips, label)?;
                if !self.is_cube {
                    return Ok(image);
                }
                self.cut(&image, file, label)?
            }
            None if self.is_cube => self.read_faces(label, images)?,
            None => Default::default(),
        };
        self.stack(&faces, label, &mut images.budget)
    }

    fn draw(&self, pattern: Pattern, label: &Label, budget: &mut TextureBudget) -> Result<Texture> {
        let size = if self.is_cube { [self.size[0]; 2] } else { self.size };
        label.require(size[0] > 0 && size[1] > 0, "a builtin needs a positive width and height")?;
        let [width, side] = size.map(|side| builtin::LONGEST_SIDE.min(side as u32));
        let faces = if self.is_cube { &Face::ALL.map(Some)[..] } else { &[None] };
        let height = side * faces.len() as u32;
        let count = budget.admit([width, height]).map_err(|cause| label.invalid(cause))?;
        let mut pixels = vec![[0; 4]; count];
        for (&face, pixels) in faces.iter().zip(pixels.chunks_mut(count / faces.len())) {
            self.paints.draw(pattern, face, pixels, width as usize);
        }
        Texture::new(width, height, pixels).map_err(|cause| label.invalid(cause))
    }

    /// With a grid of one cell, every face is the whole image.
    fn cut(&self, image: &Texture, file: &str, label: &Label) -> Result<[Option<Square>; 6]> {
        let [rows, columns] = self.grid.map(|count| count as u32);
        let cells = rows.saturating_mul(columns);
        label.require((1..=MOST_GRID_CELLS).contains(&cells), "gridsize needs 1 to 12 cells")?;
        let (width, height) = (image.width(), image.height());
        let side = width / columns;
        let cause =
            format!("{file}: {width} by {height} pixels are not {columns} by {rows} squares");
        label.require([side * columns, side * rows] == [width, height], &cause)?;

        let layout = self.layout.unwrap_or_default();
        let is_laid_out = layout.len() == cells as usize
            && layout.chars().all(|letter| letter == '.' || FACE_LETTERS.contains(&letter));
        label
            .require(cells == 1 || is_laid_out, "gridlayout needs one of .RLUDFB for each cell")?;
        Ok(FACE_LETTERS.map(|letter| {
            let cell = if cells == 1 { 0 } else { layout.rfind(letter)? as u32 };
            let corner = side * UVec2::new(cell % columns, cell / columns);
            Some(Square { image: image.clone(), corner, side })
        }))
    }

    fn read_faces(&self, label: &Label, images: &mut Images) -> Result<[Option<Square>; 6]> {
        let (mut faces, mut first_side) = (<[Option<Square>; 6]>::default(), None);
        for (face, file) in faces.iter_mut().zip(self.face_files) {
            let Some(file) = file else { continue };
            let image = images.read(file, self.flips, label)?;
            let side = *first_side.get_or_insert(image.width());
            let cause = format!("{file}: a cube's faces must be squares of one size");
            label.require([image.width(), image.height()] == [side; 2], &cause)?;
            *face = Some(Square { image, corner: UVec2::ZERO, side });
        }
        Ok(faces)
    }

    /// Faces are shrunk until six fit in a texture. One that is missing has the first colour.
    fn stack(
        &self,
        faces: &[Option<Square>; 6],
        label: &Label,
        budget: &mut TextureBudget,
    ) -> Result<Texture> {
        let first = faces.iter().flatten().next();
        let full = first.ok_or_else(|| label.invalid("either a file or a builtin is needed"))?.side;
        let shrink = full.div_ceil(Texture::LONGEST_SIDE / 6);
        let (side, blank) = (full / shrink, builtin::pixel(self.paints.colors[0]));
        let paint = |x, y| {
            let face = faces[(y / side) as usize].as_ref();
            face.map_or(blank, |face| face.mean(shrink * UVec2::new(x, y % side), shrink))
        };
        budget.paint([side, 6 * side], paint).map_err(|cause| label.invalid(cause))
    }
}

/// A part of an image.
struct Square {
    image: Texture,
    corner: UVec2,
    side: u32,
}

impl Square {
    /// Of the block of pixels that starts at `place`.
    fn mean(&self, place: UVec2, side: u32) -> [u8; 4] {
        let (start, count) = (self.corner + place, side * side);
        let block = (0..count).map(|at| self.image.pixel(start.x + at % side, start.y + at / side));
        let sum: UVec4 = block.map(|pixel| UVec4::from_array(pixel.map(u32::from))).sum();
        ((sum + count / 2) / count).to_array().map(|channel| channel as u8)
    }
}

/// Reads image files, each once.
pub struct Images<'a> {
    files: Files<'a>,
    pub budget: TextureBudget,
    decoded: BTreeMap<PathBuf, Texture>,
}

impl<'a> Images<'a> {
    pub fn new(files: Files<'a>) -> Self {
        Self { files, budget: TextureBudget::new(), decoded: BTreeMap::new() }
    }

    fn read(&mut self, name: &str, flips: [bool; 2], label: &Label) -> Result<Texture> {
        let path = self.files.locate(name, label);
        if !self.decoded.contains_key(&path) {
            let file = self.files.read(name, label)?;
            let image = self.budget.decode(&file.bytes).map_err(|why| file.fault(label, why))?;
            self.decoded.insert(path.clone(), image);
        }
        let image = &self.decoded[&path];
        if flips == [false; 2] {
            return Ok(image.clone());
        }
        let size = [image.width(), image.height()];
        let along = |axis: usize, at| if flips[axis] { size[axis] - 1 - at } else { at };
        let flipped = self.budget.paint(size, |x, y| image.pixel(along(0, x), along(1, y)));
        flipped.map_err(|cause| label.invalid(cause))
    }
}
