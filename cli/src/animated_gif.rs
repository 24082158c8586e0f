//! Writing a GIF that loops. It has one palette, so nothing flickers, and a frame holds only what changed.

use std::io::Write;

use anyhow::Result;
use color_quant::NeuQuant;
use phalanx::Texture;
use rayon::prelude::*;

/// The index after the palette's colours, which lets the last frame show.
const UNCHANGED: u8 = 255;

pub struct AnimatedGif<W: Write> {
    encoder: gif::Encoder<W>,
    palette: NeuQuant,
    fps: f64,
    frames: u32,
    /// The index of each pixel that is on the screen.
    shown: Vec<u8>,
}

impl<W: Write> AnimatedGif<W> {
    /// Its palette suits `samples`.
    pub fn new(out: W, [width, height]: [u32; 2], samples: &[Texture], fps: f64) -> Result<Self> {
        let pixels =
            Vec::from_iter(samples.iter().map(|sample| sample.pixels().as_flattened())).concat();
        // It learns from one pixel in so many.
        let stride = (pixels.len() / 800_000).clamp(1, 30) as i32;
        let palette = NeuQuant::new(stride, UNCHANGED.into(), &pixels);
        let mut encoder = gif::Encoder::new(
            out,
            width.try_into()?,
            height.try_into()?,
            &palette.color_map_rgb(),
        )?;
        encoder.set_repeat(gif::Repeat::Infinite)?;
        Ok(Self {
            encoder,
            palette,
            fps,
            frames: 0,
            shown: vec![UNCHANGED; width as usize * height as usize],
        })
    }

    pub fn add(&mut self, picture: &Texture) -> Result<()> {
        let palette = &self.palette;
        let changes = picture.pixels().par_iter().zip(&mut self.shown).map(|(pixel, shown)| {
            let index = palette.index_of(pixel) as u8;
            if std::mem::replace(shown, index) == index { UNCHANGED } else { index }
        });
        // Delays are whole hundredths of a second, so each makes up for the rounding of those before it.
        let [start, end] =
            [0, 1].map(|next| (f64::from(self.frames + next) * 100.0 / self.fps).round());
        self.frames += 1;
        Ok(self.encoder.write_frame(&gif::Frame {
            delay: (end - start) as u16,
            transparent: Some(UNCHANGED),
            width: picture.width().try_into()?,
            height: picture.height().try_into()?,
            buffer: changes.collect::<Vec<u8>>().into(),
            ..gif::Frame::default()
        })?)
    }

    pub fn finish(self) -> Result<()> {
        Ok(self.encoder.into_inner()?.flush()?)
    }
}
