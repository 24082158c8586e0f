//! `<hfield>`, from a PNG, from MuJoCo's binary format or from its own numbers.

use glam::Vec2;

use super::{File, Files};
use crate::material::image::{Decoded, decode_png};
use crate::mjcf::element::Element;
use crate::mjcf::limits::MOST_HEIGHTS;
use crate::model::error::{Label, Result};
use crate::shape::{HeightInterpolation, Heightfield};

/// Rows, columns, and the samples from the least y up.
type Samples = (usize, usize, Vec<f32>);

/// `total` counts the heights of the model's fields so far.
pub fn read(element: &Element, files: &mut Files, total: &mut usize) -> Result<Heightfield> {
    let (label, mut attributes) = (&element.label, element.attributes());
    let (file, content_type) = (attributes.text("file"), attributes.text("content_type"));
    let rows = attributes.get::<u32>("nrow")?.unwrap_or(0) as usize;
    let columns = attributes.get::<u32>("ncol")?.unwrap_or(0) as usize;
    let elevation: Option<Vec<f32>> = attributes.get("elevation")?;
    let size = attributes.get::<[f64; 4]>("size")?;
    attributes.pass_over("name");
    attributes.finish_leaf()?;
    let [x, y, top, base] = element.required("size", size)?.map(|size| size as f32);
    label.require(x.min(y).min(top).min(base) > 0.0, "each size must be positive")?;

    let mut admit = |rows: usize, columns: usize| {
        *total = total.saturating_add(rows.saturating_mul(columns));
        if *total > MOST_HEIGHTS { Err(label.too_many("heights", MOST_HEIGHTS)) } else { Ok(()) }
    };
    let file = file.map(|name| files.read(name, label)).transpose()?;
    let (rows, columns, mut heights) = if let Some(file) = &file {
        let is_alone = rows == 0 && columns == 0 && elevation.is_none();
        label.require(is_alone, "a file cannot be given with nrow, ncol or elevation")?;
        let decode = if file.format(content_type) == "png" { read_png } else { read_binary };
        decode(file, label, &mut admit)?
    } else {
        admit(rows, columns)?;
        let heights = elevation.unwrap_or_else(|| vec![0.0; rows * columns]);
        (rows, columns, heights.chunks(columns.max(1)).rev().flatten().copied().collect())
    };

    let lowest = f64::from(heights.iter().copied().fold(f32::INFINITY, f32::min));
    let span = f64::from(heights.iter().copied().fold(f32::NEG_INFINITY, f32::max)) - lowest;
    let scale = if span > 0.0 { f64::from(top) / span } else { 0.0 };
    heights.iter_mut().for_each(|height| *height = ((f64::from(*height) - lowest) * scale) as f32);
    let spacing = 2.0 * Vec2::new(x, y) / (Vec2::new(columns as f32, rows as f32) - 1.0);
    Heightfield::new(rows, columns, spacing, heights, HeightInterpolation::Triangles)
        .and_then(|field| field.with_thickness(base))
        .map_err(|error| {
            file.map_or_else(|| label.invalid(&error), |file| file.fault(label, &error))
        })
}

type Admit<'a> = &'a mut dyn FnMut(usize, usize) -> Result<()>;

/// As in MuJoCo, a height is the top eight bits of a pixel's first channel.
fn read_png(file: &File, label: &Label, admit: Admit) -> Result<Samples> {
    let admit = |[columns, rows]: [u32; 2]| admit(rows as usize, columns as usize);
    let Decoded { size, channels, samples, .. } =
        decode_png(&file.bytes, admit, |cause| file.fault(label, cause))?;
    let [columns, rows] = size.map(|side| side as usize);
    let lines = samples.chunks(columns * channels).rev();
    let greys = lines.flat_map(|line| line.iter().step_by(channels));
    Ok((rows, columns, greys.map(|&grey| grey.into()).collect()))
}

/// Two 32-bit counts, of rows and columns, and then the heights as `f32`.
fn read_binary(file: &File, label: &Label, admit: Admit) -> Result<Samples> {
    let ([rows, columns, heights @ ..], []) = file.bytes.as_chunks() else {
        return Err(file.fault(label, "the heightfield is cut short"));
    };
    let [rows, columns] = [rows, columns].map(|&count| u32::from_le_bytes(count) as usize);
    admit(rows, columns)?;
    Ok((rows, columns, heights.iter().map(|&height| f32::from_le_bytes(height)).collect()))
}
