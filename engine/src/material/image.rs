//! PNG and JPEG files.

use std::fmt::Display;
use std::io::Cursor;

use zune_jpeg::JpegDecoder;
use zune_jpeg::zune_core::bytestream::ZCursor;
use zune_jpeg::zune_core::colorspace::ColorSpace;
use zune_jpeg::zune_core::options::DecoderOptions;

/// A block of 64 samples takes at least a bit, and a sample may stand for four pixels.
const MOST_PIXELS_OF_A_JPEG_BYTE: usize = 8 * 64 * 4;

/// An image with the channels that its file has, at eight bits each.
pub(crate) struct Decoded {
    pub size: [u32; 2],
    pub channels: usize,
    /// Row after row, from the top.
    pub samples: Vec<u8>,
    /// Whether its file was in CMYK, which few other readers take.
    pub is_in_inks: bool,
}

impl Decoded {
    /// Grey, grey and alpha, or red, green and blue, as four channels.
    pub fn widened(self) -> Vec<[u8; 4]> {
        let pixel = |samples: &[u8]| match *samples {
            [grey] => [grey, grey, grey, u8::MAX],
            [grey, alpha] => [grey, grey, grey, alpha],
            [red, green, blue] => [red, green, blue, u8::MAX],
            _ => [samples[0], samples[1], samples[2], samples[3]],
        };
        self.samples.chunks_exact(self.channels).map(pixel).collect()
    }
}

pub(super) fn is_jpeg(bytes: &[u8]) -> bool {
    bytes.starts_with(&[0xff, 0xd8])
}

/// `admit` sees the size before anything is allocated for it, and `fault` is told what is wrong with a file.
pub(super) fn decode<E>(
    bytes: &[u8],
    admit: impl FnOnce([u32; 2]) -> Result<(), E>,
    fault: impl Fn(String) -> E,
) -> Result<Decoded, E> {
    if is_jpeg(bytes) {
        decode_jpeg(bytes, admit, fault)
    } else if bytes.starts_with(b"\x89PNG") {
        decode_png(bytes, admit, fault)
    } else {
        Err(fault("it is neither a PNG nor a JPEG".to_owned()))
    }
}

/// As [`decode`], for a PNG alone.
pub(crate) fn decode_png<E>(
    bytes: &[u8],
    admit: impl FnOnce([u32; 2]) -> Result<(), E>,
    fault: impl Fn(String) -> E,
) -> Result<Decoded, E> {
    let fault = |error| fault(format!("it is not a whole PNG file: {error}"));
    let mut decoder = png::Decoder::new(Cursor::new(bytes));
    decoder.set_transformations(png::Transformations::normalize_to_color8());
    let mut reader = decoder.read_info().map_err(fault)?;
    let size = [reader.info().width, reader.info().height];
    admit(size)?;
    let mut samples = vec![0; reader.output_buffer_size().unwrap_or(0)];
    let frame = reader.next_frame(&mut samples).map_err(fault)?;
    samples.truncate(frame.buffer_size());
    Ok(Decoded { size, channels: frame.color_type.samples(), samples, is_in_inks: false })
}

fn decode_jpeg<E>(
    bytes: &[u8],
    admit: impl FnOnce([u32; 2]) -> Result<(), E>,
    fault: impl Fn(String) -> E,
) -> Result<Decoded, E> {
    let cut_short = |cause: &dyn Display| fault(format!("it is not a whole JPEG file: {cause}"));
    let fault = |error| cut_short(&error);
    let options = DecoderOptions::default()
        .jpeg_set_out_colorspace(ColorSpace::RGB)
        .set_strict_mode(true)
        .set_max_width(usize::MAX)
        .set_max_height(usize::MAX);
    let mut decoder = JpegDecoder::new_with_options(ZCursor::new(bytes), options);
    decoder.decode_headers().map_err(fault)?;
    let size = decoder.info().map_or([0; 2], |info| [info.width.into(), info.height.into()]);
    admit(size)?;
    // The decoder fills the whole image before it finds that the data is missing.
    if (size[0] as usize * size[1] as usize) / MOST_PIXELS_OF_A_JPEG_BYTE > bytes.len() {
        return Err(cut_short(&"it is too short for its size"));
    }
    let samples = decoder.decode().map_err(fault)?;
    let channels = samples.len() / (size[0] as usize * size[1] as usize).max(1);
    let is_in_inks = decoder.info().is_some_and(|info| info.components == 4);
    Ok(Decoded { size, channels: channels.max(1), samples, is_in_inks })
}

pub(super) fn encode_png([width, height]: [u32; 2], pixels: &[[u8; 4]]) -> Vec<u8> {
    let mut file = Vec::new();
    let mut encoder = png::Encoder::new(&mut file, width, height);
    encoder.set_color(png::ColorType::Rgba);
    let written = encoder.write_header().and_then(|mut writer| {
        writer.write_image_data(pixels.as_flattened()).and_then(|()| writer.finish())
    });
    written.expect("the pixels fill the image, and memory takes any write");
    file
}
