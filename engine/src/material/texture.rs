//! Images for materials.

use std::borrow::Cow;
use std::fmt;
use std::hash::{Hash, Hasher};
use std::path::Path;
use std::sync::Arc;

use super::image;
use crate::files;

/// An image of 8-bit red, green, blue and alpha, and how it is sampled. Clones share their pixels.
///
/// Rows go from the top down, and texture coordinates from 0 at the top left to 1.
#[derive(Clone, PartialEq, Eq)]
pub struct Texture {
    image: Arc<Image>,
    sampling: Sampling,
}

struct Image {
    size: [u32; 2],
    pixels: Vec<[u8; 4]>,
    /// What it was decoded from.
    file: Option<Vec<u8>>,
}

impl PartialEq for Image {
    fn eq(&self, other: &Self) -> bool {
        (self.size, &self.pixels) == (other.size, &other.pixels)
    }
}

impl Eq for Image {}

/// How a [`Texture`] is read between and beyond its pixels.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Sampling {
    /// Along u and v.
    pub wrap: [Wrap; 2],
    /// Whether magnified pixels stay sharp squares.
    pub is_pixelated: bool,
}

/// What a [`Texture`] shows beyond its edges.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Wrap {
    /// More copies.
    #[default]
    Repeat,
    /// Copies that are each the mirror image of the last.
    Mirror,
    /// The nearest edge.
    Clamp,
}

/// Why a [`Texture`] could not be made.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum TextureError {
    /// A side is zero, or over [`Texture::LONGEST_SIDE`].
    #[error("an image's sides must be from 1 to {} pixels, not {} by {}", Texture::LONGEST_SIDE, .0[0], .0[1])]
    Size([u32; 2]),
    /// The pixels do not fill the image.
    #[error("the image needs {needed} pixels, not {given}")]
    #[non_exhaustive]
    Length {
        /// Its width times its height.
        needed: usize,
        /// How many there are.
        given: usize,
    },
    /// A file cannot be read, or is not a whole PNG or JPEG.
    #[error("{0}")]
    File(String),
}

impl Texture {
    /// In pixels. Every GPU that the renderer runs on takes this.
    pub const LONGEST_SIDE: u32 = 8192;

    const MOST_FILE_BYTES: usize = 1 << 28;

    /// A texture of these pixels, row after row.
    ///
    /// # Errors
    ///
    /// If a side is zero or too long, or the pixels do not fill it.
    pub fn new(width: u32, height: u32, pixels: Vec<[u8; 4]>) -> Result<Self, TextureError> {
        Self::of([width, height], pixels, None)
    }

    /// A texture whose pixel in each column and row is what `paint` gives for them.
    ///
    /// # Errors
    ///
    /// If a side is zero or too long.
    pub fn from_fn(
        width: u32,
        height: u32,
        mut paint: impl FnMut(u32, u32) -> [u8; 4],
    ) -> Result<Self, TextureError> {
        let places = 0..pixel_count([width, height])? as u32;
        Self::new(width, height, places.map(|at| paint(at % width, at / width)).collect())
    }

    /// Decodes a PNG or a JPEG, whichever the bytes begin as.
    ///
    /// # Errors
    ///
    /// If they are neither, are corrupt or cut short, or the image is too large.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, TextureError> {
        Self::decode(bytes, pixel_count)
    }

    /// `admit` sees the size before anything is allocated for it.
    pub(super) fn decode(
        bytes: &[u8],
        admit: impl FnOnce([u32; 2]) -> Result<usize, TextureError>,
    ) -> Result<Self, TextureError> {
        let image = image::decode(bytes, |size| admit(size).map(drop), TextureError::File)?;
        let (size, file) = (image.size, (!image.is_in_inks).then(|| bytes.to_vec()));
        Self::of(size, image.widened(), file)
    }

    /// Reads a PNG or JPEG file.
    ///
    /// # Errors
    ///
    /// If it cannot be read, or as for [`from_bytes`](Self::from_bytes).
    pub fn from_file(path: impl AsRef<Path>) -> Result<Self, TextureError> {
        let path = path.as_ref();
        let fault =
            |cause: &dyn fmt::Display| TextureError::File(format!("{}: {cause}", path.display()));
        let bytes = files::read_whole(path, Self::MOST_FILE_BYTES).map_err(|why| fault(&why))?;
        Self::from_bytes(&bytes).map_err(|why| fault(&why))
    }

    fn of(
        size: [u32; 2],
        pixels: Vec<[u8; 4]>,
        file: Option<Vec<u8>>,
    ) -> Result<Self, TextureError> {
        let (needed, given) = (pixel_count(size)?, pixels.len());
        if needed != given {
            return Err(TextureError::Length { needed, given });
        }
        let image = Image { size, pixels, file };
        Ok(Self { image: Arc::new(image), sampling: Sampling::default() })
    }

    /// The same image, sampled in another way.
    #[must_use]
    pub fn with_sampling(self, sampling: Sampling) -> Self {
        Self { sampling, ..self }
    }

    /// In pixels.
    pub fn width(&self) -> u32 {
        self.image.size[0]
    }

    /// In pixels.
    pub fn height(&self) -> u32 {
        self.image.size[1]
    }

    /// Row after row. An image that had fewer channels is grey, or opaque.
    pub fn pixels(&self) -> &[[u8; 4]] {
        &self.image.pixels
    }

    pub(crate) fn pixel(&self, column: u32, row: u32) -> [u8; 4] {
        self.pixels()[(row * self.width() + column) as usize]
    }

    /// How it is read between and beyond its pixels.
    pub fn sampling(&self) -> Sampling {
        self.sampling
    }

    /// The bytes of a PNG or JPEG file of it. They are those that it was decoded from, if any glTF
    /// viewer can read them.
    pub fn encoded(&self) -> Cow<'_, [u8]> {
        let encode = || image::encode_png(self.image.size, self.pixels()).into();
        self.image.file.as_deref().map_or_else(encode, Cow::Borrowed)
    }

    /// That of [`encoded`](Self::encoded): `image/png` or `image/jpeg`.
    pub fn media_type(&self) -> &'static str {
        if self.image.file.as_deref().is_some_and(image::is_jpeg) {
            "image/jpeg"
        } else {
            "image/png"
        }
    }
}

pub(super) fn pixel_count(size: [u32; 2]) -> Result<usize, TextureError> {
    match size.iter().all(|side| (1..=Texture::LONGEST_SIDE).contains(side)) {
        true => Ok(size[0] as usize * size[1] as usize),
        false => Err(TextureError::Size(size)),
    }
}

/// It takes a few pixels, so that it costs the same at any size.
impl Hash for Texture {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        (self.image.size, self.sampling).hash(hasher);
        let stride = (self.pixels().len() / 61) | 1;
        self.pixels().iter().step_by(stride).for_each(|pixel| pixel.hash(hasher));
    }
}

impl fmt::Debug for Texture {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "Texture({} by {})", self.width(), self.height())
    }
}
