use phalanx::glam::{Vec2, Vec3, Vec4};
use phalanx::{Alpha, Material, Shape, Texture};

use crate::support::*;

fn textured(colors: [[u8; 4]; 2]) -> Material {
    let mut material = Material::default();
    material.base_color_texture = Some(Texture::checkerboard(64, 2, colors).unwrap());
    material
}

fn plain(color: [u8; 4]) -> Option<Texture> {
    Some(Texture::new(1, 1, vec![color]).unwrap())
}

#[test]
fn a_checker_shows_its_two_colours_with_the_first_at_the_top_left() {
    let mut material = textured([[220, 0, 0, 255], [0, 0, 220, 255]]);
    let picture = Picture::of(&floor_of(material.clone()));
    assert!(is_red(picture.at(-1.0, 1.0)) && is_red(picture.at(1.0, -1.0)));
    assert!(is_blue(picture.at(1.0, 1.0)) && is_blue(picture.at(-1.0, -1.0)));

    material.uv_scale = Vec2::new(2.0, 1.0);
    let doubled = Picture::of(&floor_of(material));
    assert!(
        is_red(doubled.at(-1.5, 1.0))
            && is_blue(doubled.at(-0.5, 1.0))
            && is_red(doubled.at(0.5, 1.0))
    );
}

#[test]
fn a_textures_colours_are_srgb_and_a_materials_are_linear() {
    let mut painted = Material::default();
    painted.base_color_texture = plain([188, 188, 188, 255]);
    let halved = Material::colored(Vec4::new(0.5, 0.5, 0.5, 1.0));
    let [first, second] = [painted, halved].map(|one| Picture::of(&floor_of(one)).at(0.0, 0.0));
    assert!(first.abs_diff_eq(second, 1.5), "{first} {second}");
}

#[test]
fn a_normal_texture_that_leans_towards_the_sun_is_the_brighter() {
    let leaning = |red, green| {
        let mut material = grey();
        material.normal_texture = plain([red, green, 218, 255]);
        Picture::of(&floor_of(material)).at(0.0, 0.0).y
    };
    // The sun is towards −y, which is down the image, and a little towards −x.
    assert!(leaning(128, 38) > 1.3 * leaning(128, 218));
    assert!(leaning(38, 128) > 1.05 * leaning(218, 128));
}

#[test]
fn a_metal_has_no_diffuse_colour_and_the_textures_blue_says_what_is_metal() {
    let mut material = grey();
    (material.metallic, material.roughness) = (1.0, 0.1);
    let shown = |material: &Material| Picture::of(&floor_of(material.clone())).at(0.0, 0.0);
    // A level mirror shows the sky, which is bluer than sunlight.
    let metal = shown(&material);
    material.metallic_roughness_texture = plain([255, 255, 0, 255]);
    let insulator = shown(&material);
    assert!(metal.z > metal.x + 5.0 && insulator.x > metal.x + 15.0, "{metal} {insulator}");
}

#[test]
fn a_smooth_ball_has_a_highlight_and_a_rough_one_has_none() {
    let brightest = |roughness| {
        let (mut stage, mut material) = (phalanx_stage::Stage::new(), Material::colored(Vec4::W));
        material.roughness = roughness;
        add(&mut stage, &Shape::sphere(3.0), at(0.0, 0.0, 0.0), material);
        Picture::of(&stage).0.pixels().iter().map(|pixel| pixel[0]).max().unwrap()
    };
    assert!(brightest(0.2) > 230 && brightest(1.0) < 90);
}

#[test]
fn an_emissive_surface_glows() {
    let mut material = Material::colored(Vec4::W);
    material.emissive = Vec3::ONE;
    material.emissive_texture = plain([0, 0, 255, 255]);
    assert!(is_blue(Picture::of(&floor_of(material)).at(0.0, 0.0)));
}

#[test]
fn alpha_is_ignored_or_cuts_holes_or_blends() {
    let seen_through = |alpha| {
        let (mut stage, mut material) =
            (floor_of(Material::colored(BLUE)), textured([[220, 0, 0, 100]; 2]));
        material.alpha = alpha;
        add(&mut stage, &Shape::cuboid(Vec3::new(3.0, 3.0, 0.01)), at(0.0, 0.0, 0.1), material);
        Picture::of(&stage).at(0.0, 0.0)
    };
    assert!(is_red(seen_through(Alpha::Opaque)) && is_red(seen_through(Alpha::Mask(0.3))));
    assert!(is_blue(seen_through(Alpha::Mask(0.5))));
    let mixed = seen_through(Alpha::Blend);
    assert!(mixed.x > 2.0 * mixed.y && mixed.z > 2.0 * mixed.y, "{mixed}");
}

#[test]
fn the_packed_material_is_laid_out_as_the_shaders() {
    use phalanx::GpuMaterial;
    use wgpu::naga;

    let source = concat!(
        include_str!("../../src/shaders/lighting.wgsl"),
        include_str!("../../src/shaders/material.wgsl")
    );
    let module = naga::front::wgsl::parse_str(source).unwrap();
    let (_, found) =
        module.types.iter().find(|(_, ty)| ty.name.as_deref() == Some("Material")).unwrap();
    let naga::TypeInner::Struct { members, span } = &found.inner else { panic!("it is no struct") };
    let in_shader =
        members.iter().map(|member| (member.name.as_deref().unwrap(), member.offset as usize));

    macro_rules! offsets {
        ($($field:ident)*) => { [$((stringify!($field), std::mem::offset_of!(GpuMaterial, $field))),*] };
    }
    let in_rust = offsets!(base_color emissive metallic texture_indices uv_transform roughness normal_scale alpha_cutoff flags);
    assert_eq!(Vec::from_iter(in_shader), in_rust);
    assert_eq!(*span as usize, size_of::<GpuMaterial>());
}
