//! glTF's materials.

use std::f32::consts::FRAC_PI_2;
use std::fs;
use std::path::Path;
use std::sync::Arc;

use phalanx::animation::Character;
use phalanx::glam::{Vec2, Vec3, Vec4};
use phalanx::{Alpha, Material, Texture, Wrap};
use serde_json::{Value, json};

use crate::files::File;

const PIXELS: [[u8; 4]; 2] = [[1, 2, 3, 4], [5, 6, 7, 8]];

fn png() -> Vec<u8> {
    Texture::new(2, 1, PIXELS.into()).unwrap().encoded().into_owned()
}

/// Its triangle has this material, and its texture 0 is an image in a buffer view.
fn wearing(material: Value) -> File {
    let (mut file, mut image) = (File::new(), png());
    image.resize(image.len().next_multiple_of(4), 0);
    let view = file.accessor("SCALAR", 5121, image.len(), &image);
    file.json["images"] = json!([{"bufferView": view, "mimeType": "image/png"}]);
    file.json["textures"] = json!([{"source": 0}]);
    file.json["materials"] = json!([material]);
    file.primitive()["material"] = 0.into();
    file
}

fn painted() -> File {
    wearing(json!({"pbrMetallicRoughness": {
        "baseColorFactor": [1, 0, 0, 1], "baseColorTexture": {"index": 0},
    }}))
}

#[track_caller]
fn material_of(character: Character) -> Arc<Material> {
    assert_eq!(character.warnings(), [""; 0]);
    character.parts()[0].material.clone()
}

#[test]
fn every_part_of_a_material_is_read() {
    let transform = json!({"offset": [0.5, 0], "rotation": FRAC_PI_2, "scale": [2, 3]});
    let mut file = wearing(json!({
        "name": "tin", "alphaMode": "MASK", "alphaCutoff": 0.25, "doubleSided": true,
        "pbrMetallicRoughness": {
            "baseColorFactor": [0.1, 0.2, 0.3, 0.4], "metallicFactor": 0.5, "roughnessFactor": 0.6,
            "baseColorTexture": {"index": 1.0, "extensions": {"KHR_texture_transform": transform}},
            "metallicRoughnessTexture": {"index": 0, "texCoord": 0},
        },
        "normalTexture": {"index": 0, "scale": 2},
        "emissiveTexture": {"index": 0}, "emissiveFactor": [1, 0.5, 0],
        "extensions": {"KHR_materials_emissive_strength": {"emissiveStrength": 4}},
    }));
    file.json["textures"] = json!([{"source": 0}, {"source": 0, "sampler": 0}]);
    file.json["samplers"] = json!([{"wrapS": 33071, "wrapT": 33648, "magFilter": 9728}]);
    let tin = material_of(file.load().unwrap());
    assert_eq!((&*tin.name, tin.alpha, tin.is_double_sided), ("tin", Alpha::Mask(0.25), true));
    assert_eq!(tin.base_color, Vec4::new(0.1, 0.2, 0.3, 0.4));
    assert_eq!([tin.metallic, tin.roughness, tin.normal_scale], [0.5, 0.6, 2.0]);
    assert_eq!(tin.emissive, Vec3::new(4.0, 2.0, 0.0));
    // Scaled to (2, 3), turned anticlockwise as the image is seen to (3, −2), and moved.
    assert!(tin.uv_transform().transform_point2(Vec2::ONE).abs_diff_eq(Vec2::new(3.5, -2.0), 1e-6));

    let textures @ [color, normal, ..] = tin.textures().map(Option::unwrap);
    assert_eq!(color.pixels(), PIXELS);
    assert!(textures.iter().all(|texture| std::ptr::eq(texture.pixels(), color.pixels())));
    let sampling = color.sampling();
    assert_eq!((sampling.wrap, sampling.is_pixelated), ([Wrap::Clamp, Wrap::Mirror], true));
    assert_eq!(normal.sampling(), Default::default());
}

#[test]
fn an_empty_material_is_opaque_rough_white_metal() {
    let mut expected = Material::default();
    (expected.metallic, expected.roughness) = (1.0, 1.0);
    assert_eq!(*material_of(wearing(json!({})).load().unwrap()), expected);
}

#[test]
fn parts_share_materials_and_unused_images_are_not_opened() {
    let mut file = wearing(json!({"alphaMode": "BLEND"}));
    file.json["images"][0] = json!({"uri": "absent.png"});
    let (dressed, mut bare) = (file.primitive().clone(), file.primitive().clone());
    bare.as_object_mut().unwrap().remove("material");
    file.json["meshes"][0]["primitives"] = json!([dressed, bare, dressed, bare]);
    let character = file.load().unwrap();
    let [a, b, c, d] = std::array::from_fn(|index| &character.parts()[index].material);
    assert!(Arc::ptr_eq(a, c) && Arc::ptr_eq(b, d));
    assert_eq!(**b, Material::default());
    assert_eq!(material_of(character).alpha, Alpha::Blend);
}

#[test]
fn specular_glossiness_gives_an_insulator_of_its_diffuse_colour() {
    let glossy = json!({"diffuseFactor": [0, 1, 0, 1], "diffuseTexture": {"index": 0}, "glossinessFactor": 0.75});
    let file = wearing(json!({"extensions": {"KHR_materials_pbrSpecularGlossiness": glossy}}));
    let material = material_of(file.load().unwrap());
    assert_eq!(material.base_color, Vec4::new(0.0, 1.0, 0.0, 1.0));
    assert_eq!([material.metallic, material.roughness], [0.0, 0.25]);
    assert!(material.base_color_texture.is_some());
}

#[test]
fn an_image_may_be_in_a_data_uri_or_beside_the_file() {
    let folder =
        Path::new(env!("CARGO_TARGET_TMPDIR")).join(format!("maps-{}", std::process::id()));
    fs::create_dir_all(&folder).unwrap();
    fs::write(folder.join("my map.png"), png()).unwrap();
    let data = String::from_iter(png().iter().map(|byte| format!("%{byte:02x}")));
    for uri in [&format!("data:image/png,{data}"), "my%20map.png"] {
        let mut file = painted();
        file.json["images"][0] = json!({"uri": uri});
        fs::write(folder.join("a.glb"), file.glb()).unwrap();
        let material = material_of(Character::from_file(folder.join("a.glb")).unwrap());
        assert_eq!(material.base_color_texture.as_ref().unwrap().pixels(), PIXELS);
    }
    fs::remove_dir_all(folder).unwrap();
}

#[test]
fn a_texture_that_cannot_be_made_is_a_warning_and_a_plain_colour() {
    let reference = "/materials/0/pbrMetallicRoughness/baseColorTexture";
    for (place, value, cause) in [
        ("/images/0", json!({"uri": "a.png"}), r#"image 0 is left out: "a.png" is another file"#),
        ("/images/0", json!({"bufferView": 0}), "neither a PNG nor a JPEG"),
        ("/images/0", json!({"bufferView": 99}), "the buffer view is 99"),
        ("/images/0", json!(7), "neither a uri nor a bufferView"),
        ("/images", json!("none"), "texture 0, source: it must be an index below 0"),
        (
            "/textures/0",
            json!({"extensions": {"EXT_texture_webp": {"source": 0}}}),
            "no PNG or JPEG",
        ),
        (reference, json!({"index": 1}), "baseColorTexture, index"),
        (reference, json!(0), "an object with an index"),
        (reference, json!({"index": 0, "texCoord": 1}), "only TEXCOORD_0"),
    ] {
        let mut file = painted();
        *file.json.pointer_mut(place).unwrap() = value;
        let character = file.load().unwrap();
        assert!(
            matches!(character.warnings(), [one] if one.contains(cause)),
            "{:?}",
            character.warnings()
        );
        let material = &character.parts()[0].material;
        assert_eq!((material.base_color.y, &material.base_color_texture), (0.0, &None));
    }
}

#[test]
fn bad_values_are_warnings_and_a_lost_map_leaves_no_glow_or_metal() {
    let file = wearing(json!({
        "alphaMode": "blend", "emissiveFactor": [1, 1, 1], "emissiveTexture": {"index": 9},
        "pbrMetallicRoughness": {
            "baseColorFactor": [1, 0], "roughnessFactor": 1e99, "metallicRoughnessTexture": {"index": 9},
        },
    }));
    let (character, mut expected) = (file.load().unwrap(), Material::default());
    expected.roughness = 1.0;
    assert_eq!((character.warnings().len(), &*character.parts()[0].material), (5, &expected));
}

#[test]
fn a_mesh_keeps_its_uvs_and_colours() {
    let mut file = painted();
    file.primitive()["attributes"]["TEXCOORD_0"] =
        file.floats("VEC2", &[0.25, 0.5].repeat(3)).into();
    file.primitive()["attributes"]["COLOR_0"] =
        file.floats("VEC3", &[0.1, 0.2, 0.3].repeat(3)).into();
    let character = file.load().unwrap();
    let mesh = character.parts()[0].mesh.mesh();
    assert_eq!(mesh.uvs, [Vec2::new(0.25, 0.5); 3]);
    assert_eq!(mesh.colors, [Vec4::new(0.1, 0.2, 0.3, 1.0); 3]);
}
