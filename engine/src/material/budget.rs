//! A limit on the memory that one model's or one character's textures take.

use super::texture::pixel_count;
use super::{Texture, TextureError};

/// What is left to spend. An image that turns out to be corrupt has spent its share too, so this also
/// bounds the time.
pub(crate) struct TextureBudget {
    pixels: usize,
    bytes: usize,
}

impl TextureBudget {
    const MOST_PIXELS: usize = 1 << 27;
    const MOST_BYTES: usize = 1 << 30;

    pub fn new() -> Self {
        Self { pixels: Self::MOST_PIXELS, bytes: Self::MOST_BYTES }
    }

    /// The length of the longest file that may yet be decoded.
    pub fn bytes_left(&self) -> usize {
        self.bytes
    }

    /// Accounts for an image that is about to be made, and counts its pixels.
    pub fn admit(&mut self, size: [u32; 2]) -> Result<usize, TextureError> {
        let count = pixel_count(size)?;
        spend(&mut self.pixels, count, Self::MOST_PIXELS, "pixels")?;
        Ok(count)
    }

    /// [`Texture::from_fn`], within the budget.
    pub fn paint(
        &mut self,
        size: [u32; 2],
        paint: impl FnMut(u32, u32) -> [u8; 4],
    ) -> Result<Texture, TextureError> {
        self.admit(size)?;
        Texture::from_fn(size[0], size[1], paint)
    }

    /// [`Texture::from_bytes`], within the budget.
    pub fn decode(&mut self, bytes: &[u8]) -> Result<Texture, TextureError> {
        spend(&mut self.bytes, bytes.len(), Self::MOST_BYTES, "bytes")?;
        Texture::decode(bytes, |size| self.admit(size))
    }
}

fn spend(left: &mut usize, amount: usize, most: usize, unit: &str) -> Result<(), TextureError> {
    let past = || TextureError::File(format!("past the limit of {most} {unit} of textures"));
    *left = left.checked_sub(amount).ok_or_else(past)?;
    Ok(())
}
