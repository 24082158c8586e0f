//! MJCF's materials, and what wears them.

use std::sync::Arc;

use phalanx::glam::{Vec2, Vec3, Vec4};
use phalanx::{Alpha, Material, Model, Projection};

use crate::support::*;

/// What sRGB's 0.5 is in linear light.
const HALF: f32 = 0.214_041_14;

const CHECKERS: &str = r#"<texture name="flat" type="2d" builtin="checker" width="2" height="2"/>
                          <texture name="cube" builtin="checker" width="2"/>"#;

/// One ball, whose material is the last of `assets` and is named "m".
fn dressed(assets: &str, files: &[(&str, &[u8])]) -> Model {
    let world = body(r#"<geom size="1" material="m"/>"#);
    load_with(&format!("<asset>{CHECKERS}{assets}</asset>{world}"), files)
}

fn material(attributes: &str) -> Arc<Material> {
    dressed(&format!(r#"<material name="m" {attributes}/>"#), &[]).geoms()[0].material.clone()
}

#[test]
fn an_elements_colour_wins_over_its_materials_unless_it_is_the_default() {
    let model = load(&format!(
        r#"<asset><material name="red" rgba="1 0.5 0 1" metallic="0.75"/></asset>{}"#,
        body(
            r#"<geom size="1" material="red"/> <geom size="1" material="red" rgba=".5 .5 .5 1"/>
               <geom size="1" material="red" rgba="0 0 1 0.25"/> <geom size="1"/>
               <geom size="1" rgba="0 1 0 1"/> <geom size="2" rgba="0 1 0 1"/>"#
        )
    ));
    let [red, also_red, blue, grey, green, also_green] =
        std::array::from_fn(|index| &model.geoms()[index].material);
    assert_close(red.base_color, [1.0, HALF, 0.0, 1.0]);
    assert_eq!((&*red.name, red.alpha), ("red", Alpha::Opaque));
    assert_eq!(blue.base_color, Vec4::new(0.0, 0.0, 1.0, 0.25));
    assert_eq!((&*blue.name, blue.alpha, blue.metallic), ("red", Alpha::Blend, 0.75));
    assert_close(grey.base_color, [HALF, HALF, HALF, 1.0]);
    assert!(Arc::ptr_eq(red, also_red) && Arc::ptr_eq(green, also_green));
}

#[test]
fn classes_hand_looks_down_to_materials_textures_sites_and_tendons() {
    let model = load(
        r#"<default>
             <site group="3" material="m"/> <tendon width="0.02" group="4" rgba="1 0 0 1"/>
             <texture type="2d" builtin="flat" width="3" height="1"/>
             <default class="rough">
               <material roughness="0.125"><layer role="rgb" texture="t"/></material>
             </default>
           </default>
           <asset><material name="m" class="rough"/><texture name="t" rgb1="1 1 1"/></asset>
           <worldbody><site name="a"/><site name="b" pos="1 0 0" group="1"/></worldbody>
           <tendon><spatial material="m"><site site="a"/><site site="b"/></spatial></tendon>"#,
    );
    let (sites, tendon) = (model.sites(), &model.tendons()[0]);
    assert_eq!([sites[0].group, sites[1].group, tendon.group], [3, 1, 4]);
    assert_eq!(reds(sites[0].material.base_color_texture.as_ref().unwrap()), [255; 3]);
    assert_eq!((tendon.width, tendon.material.roughness), (0.02, 0.125));
    assert_eq!(tendon.material.base_color, Vec4::new(1.0, 0.0, 0.0, 1.0));
    assert_warns(&model, &[]);
}

#[test]
fn a_geom_with_no_material_wears_its_meshs() {
    let model = load(
        r#"<asset>
             <mesh name="x" material="m" vertex="0 0 0 1 0 0 0 1 0 0 0 1"/>
             <material name="m"/> <material name="own"/>
           </asset>
           <worldbody><geom type="mesh" mesh="x"/><geom type="mesh" mesh="x" material="own"/></worldbody>"#,
    );
    assert_eq!([0, 1].map(|index| &*model.geoms()[index].material.name), ["m", "own"]);
}

#[test]
fn a_stronger_highlight_is_smoother_unless_roughness_is_given() {
    assert_close([material(r#"specular="0""#).roughness], [0.9]);
    assert_close([material(r#"roughness="-1""#).roughness], [0.625]);
    assert_close([material(r#"specular="1" shininess="7""#).roughness], [0.35]);
    assert_eq!(material(r#"specular="1" roughness="0""#).roughness, 0.0);
    assert_eq!(material("").metallic, 0.0);
}

#[test]
fn a_material_glows_in_its_own_colours() {
    let lamp = material(r#"rgba="1 0.5 0 1" emission="2" texture="flat""#);
    assert_close(lamp.emissive, [2.0, 2.0 * HALF, 0.0]);
    assert_eq!(lamp.emissive_texture, lamp.base_color_texture);
    assert_eq!(material("").emissive, Vec3::ZERO);
}

#[test]
fn a_textures_type_and_texuniform_choose_the_projection() {
    for (texture, is_uniform, projection, scale) in [
        ("flat", false, Projection::Flat, Vec2::new(2.0, 3.0)),
        ("flat", true, Projection::FlatUniform, Vec2::new(2.0, 3.0)),
        ("cube", false, Projection::Cube, Vec2::ONE),
        ("cube", true, Projection::CubeUniform, Vec2::ONE),
    ] {
        let attributes =
            format!(r#"texture="{texture}" texuniform="{is_uniform}" texrepeat="2 3""#);
        let model = dressed(&format!(r#"<material name="m" {attributes}/>"#), &[]);
        let geom = &model.geoms()[0];
        assert_eq!((geom.projection, geom.material.uv_scale), (projection, scale));
    }
}

#[test]
fn layers_fill_the_four_textures() {
    let model = dressed(
        r#"<texture type="2d" file="rough.png"/> <texture type="2d" file="metal.png"/>
           <material name="m">
             <layer role="rgb" texture="flat"/> <layer role="normal" texture="rough"/>
             <layer role="emissive" texture="metal"/> <layer role="occlusion" texture="cube"/>
             <layer role="roughness" texture="rough"/> <layer role="metallic" texture="metal"/>
           </material>"#,
        &[("rough.png", &grey_png(2, &[10, 20])), ("metal.png", &grey_png(1, &[30]))],
    );
    let material = &model.geoms()[0].material;
    let [color, normal, combined, glow] = material.textures().map(Option::unwrap);
    assert_eq!((color.height(), reds(normal), reds(glow)), (2, vec![10, 20], vec![30]));
    assert_eq!(combined.pixels(), [[255, 10, 30, 255], [255, 20, 30, 255]]);
    assert_eq!((material.metallic, material.roughness, material.emissive), (1.0, 1.0, Vec3::ONE));
    assert_warns(&model, &[]);
}

#[test]
fn only_an_rgba_layer_shows_through() {
    let veil = phalanx::Texture::new(1, 1, vec![[9; 4]]).unwrap();
    for (role, alpha) in [("rgb", Alpha::Opaque), ("rgba", Alpha::Blend)] {
        let assets = format!(
            r#"<texture type="2d" file="veil.png"/>
               <material name="m"><layer role="{role}" texture="veil"/></material>"#
        );
        let model = dressed(&assets, &[("veil.png", &veil.encoded())]);
        assert_eq!(model.geoms()[0].material.alpha, alpha);
    }
}

#[test]
fn a_bad_value_that_only_changes_the_looks_is_a_warning() {
    let model = dressed(
        r#"<material name="m" shininess="very" texture="falt" metallic="1">
             <layer role="normal" texture="flat"/> <layer role="emissive" texture="cube"/>
           </material>"#,
        &[],
    );
    assert_warns(&model, &["shininess", r#"did you mean "flat""#, "cannot be mixed"]);
    let material = &model.geoms()[0].material;
    assert_eq!(material.textures().map(|it| it.is_some()), [false, true, false, false]);
    assert_eq!(material.metallic, 1.0);

    let model = load(
        r#"<worldbody><site name="a" group="x"/><site name="b" pos="1 0 0"/></worldbody>
           <tendon><spatial material="no" rgba="1" width="nan"><site site="a"/><site site="b"/></spatial></tendon>"#,
    );
    assert_warns(&model, &["group", "rgba", "width", "unknown material"]);
    assert_eq!(model.tendons()[0].width, 0.003);
}
