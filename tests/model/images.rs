//! Textures and materials on their own. Pillow wrote the JPEG files, from blocks of plain colour.

use phalanx::glam::{Vec2, Vec3, Vec4};
use phalanx::{Alpha, GpuMaterial, Material, Texture, TextureError};
use png::{BitDepth, ColorType};

use crate::support::reds;

const HALVES: &[u8] = include_bytes!("images/halves.jpg");
const PROGRESSIVE: &[u8] = include_bytes!("images/progressive.jpg");
const BLACK_AND_WHITE: [[u8; 4]; 2] = [[0, 0, 0, 255], [255; 4]];

/// Of two pixels in a row.
fn png(color: ColorType, depth: BitDepth, samples: &[u8]) -> Vec<u8> {
    let mut file = Vec::new();
    let mut encoder = png::Encoder::new(&mut file, 2, 1);
    encoder.set_color(color);
    encoder.set_depth(depth);
    if color == ColorType::Indexed {
        encoder.set_palette(vec![1, 2, 3, 4, 5, 6]);
        encoder.set_trns(vec![7]);
    }
    encoder.write_header().unwrap().write_image_data(samples).unwrap();
    file
}

/// A file that claims a size, and has no pixels.
pub fn png_header(width: u32, height: u32) -> Vec<u8> {
    let mut file = Vec::new();
    let encoder = png::Encoder::new(&mut file, width, height);
    encoder.write_header().unwrap().write_chunk(png::chunk::IDAT, &[]).unwrap();
    file
}

#[test]
fn a_png_of_each_colour_type_gives_four_channels() {
    use {BitDepth::*, ColorType::*};
    let cases: [(_, _, &[u8], _); 7] = [
        (Grayscale, One, &[0b0100_0000], BLACK_AND_WHITE),
        (Grayscale, Eight, &[1, 2], [[1, 1, 1, 255], [2, 2, 2, 255]]),
        (Grayscale, Sixteen, &[1, 1, 2, 2], [[1, 1, 1, 255], [2, 2, 2, 255]]),
        (GrayscaleAlpha, Eight, &[1, 2, 3, 4], [[1, 1, 1, 2], [3, 3, 3, 4]]),
        (Indexed, Eight, &[1, 0], [[4, 5, 6, 255], [1, 2, 3, 7]]),
        (Rgb, Eight, &[1, 2, 3, 4, 5, 6], [[1, 2, 3, 255], [4, 5, 6, 255]]),
        (Rgba, Eight, &[1, 2, 3, 4, 5, 6, 7, 8], [[1, 2, 3, 4], [5, 6, 7, 8]]),
    ];
    for (color, depth, samples, pixels) in cases {
        let texture = Texture::from_bytes(&png(color, depth, samples)).unwrap();
        assert_eq!(texture.pixels(), pixels, "{color:?}");
    }
}

#[test]
fn a_jpeg_gives_its_colours_and_is_kept_as_it_was() {
    let is_near = |a: [u8; 4], b: [u8; 4]| a.iter().zip(b).all(|(a, b)| a.abs_diff(b) <= 3);
    for file in [HALVES, PROGRESSIVE] {
        let texture = Texture::from_bytes(file).unwrap();
        assert_eq!((texture.width(), texture.height()), (32, 16));
        assert!(is_near(texture.pixels()[0], [200, 40, 40, 255]));
        assert!(is_near(texture.pixels()[511], [40, 40, 200, 255]));
        assert_eq!((&*texture.encoded(), texture.media_type()), (file, "image/jpeg"));
    }
    let inked = Texture::from_bytes(include_bytes!("images/cmyk.jpg")).unwrap();
    assert!(is_near(inked.pixels()[0], [200, 40, 40, 255]));
    assert!(inked.encoded().starts_with(b"\x89PNG") && inked.media_type() == "image/png");
    let grey = Texture::from_bytes(include_bytes!("images/grey.jpg")).unwrap();
    assert!(grey.pixels().iter().all(|&pixel| is_near(pixel, [90, 90, 90, 255])));
}

#[test]
fn a_file_that_is_cut_short_is_refused_unless_its_pixels_are_all_there() {
    for file in [&png(ColorType::Rgb, BitDepth::Eight, &[1, 2, 3, 4, 5, 6]), HALVES, PROGRESSIVE] {
        let whole = Texture::from_bytes(file).unwrap();
        for length in 0..file.len() {
            let cut = Texture::from_bytes(&file[..length]).ok();
            assert!(cut.is_none_or(|cut| cut == whole), "at {length} of {}", file.len());
        }
    }
}

#[test]
fn a_header_that_claims_a_huge_size_is_refused_for_that() {
    let size = [1 << 20, 1 << 30];
    assert_eq!(Texture::from_bytes(&png_header(size[0], size[1])), Err(TextureError::Size(size)));
    let mut jpeg = HALVES.to_vec();
    let frame = jpeg.windows(2).position(|marker| marker == [0xff, 0xc0]).unwrap();
    jpeg[frame + 5..frame + 9].fill(0xff);
    assert_eq!(Texture::from_bytes(&jpeg), Err(TextureError::Size([65535; 2])));
    assert_eq!(Texture::gradient(0, BLACK_AND_WHITE), Err(TextureError::Size([0; 2])));
    assert!(matches!(Texture::new(2, 2, vec![[0; 4]]), Err(TextureError::Length { .. })));
}

#[test]
fn checkerboards_and_gradients_start_with_their_first_colour() {
    let (upper, lower) = ([0, 0, 255, 255], [255, 255, 0, 0]);
    let board = Texture::checkerboard(4, 2, BLACK_AND_WHITE).unwrap();
    assert_eq!(reds(&board), [upper, upper, lower, lower].concat());
    let gradient = Texture::gradient(4, BLACK_AND_WHITE).unwrap();
    assert_eq!(reds(&gradient), [[0; 4], [85; 4], [170; 4], [255; 4]].concat());
}

#[test]
fn noise_follows_its_seed_and_has_no_seam() {
    let noise = |seed| reds(&Texture::noise(64, 4, seed, BLACK_AND_WHITE).unwrap());
    let greys = noise(1);
    assert!(greys == noise(1) && greys != noise(2));
    assert!(greys.iter().max().unwrap() - greys.iter().min().unwrap() > 100);
    let at = |x: usize, y: usize| greys[y % 64 * 64 + x % 64];
    let step_after = |line| {
        let steps = (0..64).map(|along| {
            let across = at(line, along).abs_diff(at(line + 1, along));
            across.max(at(along, line).abs_diff(at(along, line + 1)))
        });
        steps.max().unwrap()
    };
    assert!(step_after(63) <= (0..63).map(step_after).max().unwrap());
}

#[test]
fn a_packed_material_has_the_layout_of_its_wgsl() {
    let [old, new] = [1, 2].map(|size| Texture::gradient(size, BLACK_AND_WHITE).unwrap());
    let mut material = Material::colored(Vec4::new(0.1, 0.2, 0.3, 0.4));
    (material.emissive, material.metallic) = (Vec3::new(1.0, 2.0, 3.0), 0.5);
    (material.roughness, material.normal_scale) = (0.6, 0.7);
    (material.uv_scale, material.uv_offset) = (Vec2::new(4.0, 5.0), Vec2::new(6.0, 7.0));
    (material.alpha, material.is_double_sided) = (Alpha::Mask(0.8), true);
    (material.base_color_texture, material.emissive_texture) =
        (Some(new.clone()), Some(old.clone()));

    let mut textures = vec![old.clone()];
    let packed = [GpuMaterial::new(&material, &mut textures)];
    let words = GpuMaterial::as_bytes(&packed).as_chunks::<4>().0;
    let floats = Vec::from_iter(words.iter().copied().map(f32::from_ne_bytes));
    let integers = Vec::from_iter(words.iter().copied().map(i32::from_ne_bytes));
    assert_eq!(floats[..8], [0.1, 0.2, 0.3, 0.4, 1.0, 2.0, 3.0, 0.5]);
    assert_eq!(integers[8..12], [1, -1, -1, 0]);
    assert_eq!(floats[12..21], [4.0, 0.0, 0.0, 5.0, 6.0, 7.0, 0.6, 0.7, 0.8]);
    assert_eq!(integers[21..], [2, 0, 0]);
    assert_eq!(textures, [old, new]);
}
