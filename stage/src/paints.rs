//! Materials for the things that have none of their own.

use std::sync::{Arc, LazyLock};

use phalanx::glam::Vec4;
use phalanx::{Material, Texture};

/// From a colour written as `0xRRGGBB` in sRGB.
fn paint(name: &str, color: u32, roughness: f32) -> Material {
    let [_, red, green, blue] = color.to_be_bytes().map(|channel| f32::from(channel) / 255.0);
    let mut material = Material::from_srgb(Vec4::new(red, green, blue, 1.0));
    (material.name, material.roughness) = (name.to_owned(), roughness);
    material
}

macro_rules! paints {
    ($($name:ident = $material:expr;)*) => {$(
        pub fn $name() -> Arc<Material> {
            static SHARED: LazyLock<Arc<Material>> = LazyLock::new(|| Arc::new($material));
            Arc::clone(&SHARED)
        }
    )*};
}

paints! {
    floor = checkered();
    fixture = paint("fixture", 0xa9b1bc, 0.7);
    frame = paint("frame", 0x4a5361, 0.5);
    water = paint("water", 0x0f74c8, 0.25);
    contact = paint("contact", 0xff3b30, 1.0);
    joint = paint("joint", 0x00d5e8, 1.0);
    pull = paint("pull", 0xffd60a, 1.0);
}

fn checkered() -> Material {
    let mut material = paint("floor", 0xffffff, 0.9);
    let greys = [[196, 201, 208, 255], [176, 183, 193, 255]];
    material.base_color_texture = Texture::checkerboard(256, 2, greys).ok();
    material
}

/// One of a few colours, for something that moves. Neighbours in a row or a grid seldom have the same.
pub fn bright(index: usize) -> Arc<Material> {
    static ALL: LazyLock<[Arc<Material>; 7]> = LazyLock::new(|| {
        let colors = [
            ("red", 0xe0564a),
            ("blue", 0x3d85c6),
            ("yellow", 0xf2bd42),
            ("green", 0x4fae86),
            ("orange", 0xee8844),
            ("violet", 0x8a72c9),
            ("cream", 0xefe6d5),
        ];
        colors.map(|(name, color)| {
            let mut material = paint(name, color, 0.55);
            material.is_double_sided = true;
            Arc::new(material)
        })
    });
    Arc::clone(&ALL[index % ALL.len()])
}
