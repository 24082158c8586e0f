//! Materials and the looks of vertices.

use std::sync::Arc;

use phalanx::glam::{Vec2, Vec3, Vec4};
use phalanx::{Alpha, Material, Pose, Sampling, Texture, Wrap};
use phalanx_stage::{Origin, Piece, Prop};
use serde_json::json;

use crate::support::{File, prop, triangle};

fn texture(shade: u8) -> Texture {
    Texture::from_fn(4, 2, |x, y| [shade, x as u8, y as u8, 255]).unwrap()
}

#[test]
fn a_material_keeps_its_textures_and_is_stored_once() {
    let mut sampling = Sampling::default();
    (sampling.wrap, sampling.is_pixelated) = ([Wrap::Mirror, Wrap::Clamp], true);
    let mut material = Material::colored(Vec4::new(0.25, 0.5, 0.75, 0.5));
    material.base_color_texture = Some(texture(0));
    material.normal_texture = Some(texture(1));
    material.metallic_roughness_texture = Some(texture(2));
    material.emissive_texture = Some(texture(0).with_sampling(sampling));
    (material.emissive, material.normal_scale) = (Vec3::new(4.0, 2.0, 0.0), 0.5);
    (material.uv_scale, material.uv_rotation, material.uv_offset) =
        (Vec2::splat(3.0), 0.5, Vec2::X);
    (material.alpha, material.is_double_sided) = (Alpha::Mask(0.25), true);
    let mut mesh = triangle();
    (mesh.uvs, mesh.tangents) = (vec![Vec2::ZERO, Vec2::X, Vec2::Y], vec![Vec4::X + Vec4::W; 3]);
    let piece = Piece::new(Arc::new(mesh), Arc::new(material.clone()));
    let file = File::record("textures", 1, |_, stage| {
        let copy = |id| Prop::new(Origin::Other(id), Pose::IDENTITY, [piece.clone()]);
        stage.props.extend((0..3).map(copy));
    });

    let counts =
        ["meshes", "materials", "textures", "images", "samplers"].map(|list| file.count(list));
    assert_eq!(counts, [1, 1, 4, 3, 2]);
    let (json, pbr) =
        (&file.json["materials"][0], &file.json["materials"][0]["pbrMetallicRoughness"]);
    let slots = [
        &pbr["baseColorTexture"],
        &json["normalTexture"],
        &pbr["metallicRoughnessTexture"],
        &json["emissiveTexture"],
    ];
    let item =
        |list: &str, index: &serde_json::Value| &file.json[list][index.as_u64().unwrap() as usize];
    for (slot, due) in slots.into_iter().zip(material.textures()) {
        let image = item("images", &item("textures", &slot["index"])["source"]);
        let decoded = Texture::from_bytes(file.view(&image["bufferView"])).unwrap();
        assert_eq!(decoded.pixels(), due.unwrap().pixels());
        let transform = json!({"scale": [3.0, 3.0], "rotation": 0.5, "offset": [1.0, 0.0]});
        assert_eq!(slot["extensions"]["KHR_texture_transform"], transform);
    }
    let sampler = item("samplers", &item("textures", &slots[3]["index"])["sampler"]);
    assert_eq!(["wrapS", "wrapT", "magFilter"].map(|key| &sampler[key]), [33648, 33071, 9728]);
    assert_eq!(pbr["baseColorFactor"], json!([0.25, 0.5, 0.75, 0.5]));
    assert_eq!(json["normalTexture"]["scale"], 0.5);
    assert_eq!(json["emissiveFactor"], json!([1.0, 0.5, 0.0]));
    assert_eq!(json["extensions"]["KHR_materials_emissive_strength"]["emissiveStrength"], 4.0);
    assert_eq!((&json["alphaMode"], &json["alphaCutoff"]), (&json!("MASK"), &json!(0.25)));
    assert_eq!(json["doubleSided"], true);
    assert_eq!(file.count("extensionsUsed"), 2);
}

#[test]
fn values_are_brought_within_what_gltf_allows() {
    let mut material = Material::colored(Vec4::new(2.0, -1.0, f32::NAN, 0.5));
    (material.metallic, material.roughness) = (7.0, f32::NAN);
    (material.emissive, material.uv_rotation) = (Vec3::new(-1.0, f32::INFINITY, 0.5), f32::NAN);
    material.base_color_texture = Some(texture(0));
    let mut mesh = triangle();
    mesh.normals = vec![Vec3::ZERO, Vec3::Z * 3.0, Vec3::NAN];
    (mesh.colors, mesh.uvs) = (vec![Vec4::new(0.5, 2.0, -1.0, 1.0); 3], vec![Vec2::ONE]);
    let file = File::record("wild", 1, |_, stage| {
        let mut wild = prop(0, "wild", Vec3::ZERO, Material::default());
        wild.pieces = [Piece::new(Arc::new(mesh.clone()), Arc::new(material.clone()))].into();
        stage.props.push(wild);
    });

    let (json, pbr) =
        (&file.json["materials"][0], &file.json["materials"][0]["pbrMetallicRoughness"]);
    assert_eq!(pbr["baseColorFactor"], json!([1.0, 0.0, 0.0, 0.5]));
    assert_eq!([&pbr["metallicFactor"], &pbr["roughnessFactor"]], [1.0, 0.0]);
    assert_eq!(json["emissiveFactor"], json!([0.0, 0.0, 0.5]));
    assert_eq!(json["alphaMode"], "BLEND");
    let attribute =
        |name| file.floats(&file.json["meshes"][0]["primitives"][0]["attributes"][name]);
    assert_eq!(attribute("NORMAL"), [0.0, 0.0, 1.0].repeat(3));
    assert_eq!(attribute("COLOR_0"), [0.5, 1.0, 0.0, 1.0].repeat(3));
    assert_eq!(attribute("TEXCOORD_0"), [0.0; 6]);
}
