//! MJCF's textures. The expected pixels are those of MuJoCo 4.2's `tex_data`.

use phalanx::{Model, ModelFiles, Texture};

use crate::support::*;

/// The reds of the first colour, the second and the mark.
const A: u8 = 255;
const B: u8 = 25;
const M: u8 = 127;

fn wearing(attributes: &str) -> String {
    let world = body(r#"<geom size="1" material="m"/>"#);
    format!(
        r#"<asset>
             <texture name="t" rgb1="1 0 0" rgb2="0.1 0 0" markrgb="0.5 0 0" {attributes}/>
             <material name="m" texture="t"/>
           </asset>{world}"#
    )
}

fn try_texture(attributes: &str) -> Model {
    let (square, oblong) = (grey_png(2, &[1, 2, 3, 4]), grey_png(3, &[1, 2, 3, 4, 5, 6]));
    let files: [(&str, &[u8]); 5] = [
        ("square.png", &square),
        ("oblong.png", &oblong),
        ("cut.png", &square[..40]),
        ("other.ktx", b"\xabKTX 11"),
        ("dot.png", &grey_png(1, &[7])),
    ];
    load_with(&wearing(attributes), &files)
}

#[track_caller]
fn texture_of(model: &Model) -> Texture {
    assert_warns(model, &[]);
    model.geoms()[0].material.base_color_texture.clone().unwrap()
}

#[track_caller]
fn pixels(attributes: &str) -> Vec<u8> {
    reds(&texture_of(&try_texture(attributes)))
}

#[test]
fn checkers_and_flats_are_mujocos() {
    let checker = pixels(r#"type="2d" builtin="checker" width="3" height="2""#);
    assert_eq!(checker, [A, B, B, B, A, A]);
    let (side, end) = ([A, B, B, A], [B, A, A, B]);
    assert_eq!(
        pixels(r#"builtin="checker" width="2""#),
        [side, side, side, side, end, end].concat()
    );
    assert_eq!(pixels(r#"builtin="flat" width="1" height="99""#), [A, A, A, B, A, A]);
}

#[test]
fn gradients_are_mujocos() {
    let picture = pixels(r#"type="2d" builtin="gradient" width="5" height="7""#);
    let rows = [[B; 5], [B, 50, 88, 50, B], [B, 108, 191, 108, B], [B, 140, A, 140, B]];
    assert_eq!(picture[..20], rows.concat());
    let cube = pixels(r#"builtin="gradient" width="5""#);
    let second_column = |face: usize| [0, 1, 2, 3, 4].map(|row| cube[25 * face + 5 * row + 1]);
    assert_eq!([0, 1, 4, 5].map(second_column), [[208, 182, 140, 98, 71]; 4]);
    assert_eq!([2, 3].map(second_column), [[208, 224, 233, 224, 208], [71, 55, 46, 55, 71]]);
}

#[test]
fn marks_are_mujocos() {
    let marked = |mark| pixels(&format!(r#"type="2d" builtin="flat" width="4" height="3" {mark}"#));
    assert_eq!(marked(r#"mark="edge""#), [[M; 4], [M, A, A, M], [M; 4]].concat());
    assert_eq!(marked(r#"mark="cross""#), [[A, M, M, A], [M; 4], [A, M, M, A]].concat());
    let dotted =
        pixels(r#"type="2d" builtin="flat" width="100" height="100" mark="random" random="0.2""#);
    // Within four standard deviations.
    assert!(dotted.iter().filter(|&&red| red == M).count().abs_diff(2000) < 160);
}

#[test]
fn a_large_builtin_is_drawn_smaller_with_its_marks() {
    let model =
        try_texture(r#"type="2d" builtin="flat" width="2000000000" height="3" mark="edge""#);
    assert_eq!(reds(&texture_of(&model))[512..1024], [&[M][..], &[A; 510], &[M]].concat());
}

#[test]
fn files_are_flipped_and_laid_on_cubes_as_in_mujoco() {
    assert_eq!(pixels(r#"type="2d" file="oblong.png" hflip="true""#), [3, 2, 1, 6, 5, 4]);
    assert_eq!(pixels(r#"type="2d" file="oblong.png" vflip="true""#), [4, 5, 6, 1, 2, 3]);
    assert_eq!(pixels(r#"file="square.png""#), [1, 2, 3, 4].repeat(6));
    assert_eq!(
        pixels(r#"file="oblong.png" gridsize="2 3" gridlayout="BU.LRF""#),
        [5, 4, 2, A, 6, 1]
    );
    assert_eq!(pixels(r#"fileleft="dot.png" filefront="dot.png""#), [A, 7, A, A, 7, A]);
}

#[test]
fn a_cube_too_tall_for_one_texture_is_shrunk() {
    let stripes = grey_png(1366, &[0, 100].repeat(1366 * 683));
    let cube = texture_of(&load_with(&wearing(r#"file="a.png""#), &[("a.png", &stripes)]));
    assert_eq!((cube.width(), cube.height()), (683, 6 * 683));
    assert!(reds(&cube).iter().all(|&red| red == 50));
}

#[test]
fn files_are_sought_in_texturedir_or_assetdir_and_are_kept_if_they_are_used() {
    let folder = Folder::new("textures");
    folder.write("my maps/a.png", grey_png(1, &[7]));
    folder.write("my maps/sky.png", grey_png(1, &[8]));
    for compiler in [r#"texturedir="my maps" assetdir="x""#, r#"meshdir="x" assetdir=".\my maps""#]
    {
        let sky = r#"<asset><texture type="skybox" file="sky.png"/></asset>"#;
        let sections =
            format!("<compiler {compiler}/>{sky}{}", wearing(r#"type="2d" file="a.png""#));
        let (path, mut files) = (folder.write_model("m.xml", &sections), ModelFiles::default());
        assert_eq!(reds(&texture_of(&Model::from_file_with(path, &mut files).unwrap())), [7]);
        assert_eq!(files.iter().count(), 2);
    }
}

#[test]
fn a_texture_that_cannot_be_made_is_a_warning_and_a_plain_colour() {
    for (attributes, cause) in [
        (r#"file="absent.png""#, "cannot read absent.png"),
        (r#"file="cut.png""#, "cut.png: it is not a whole PNG"),
        (r#"file="other.ktx""#, "other.ktx: it is neither a PNG nor a JPEG"),
        (r#"file="oblong.png""#, "oblong.png: 3 by 2 pixels"),
        (r#"file="oblong.png" gridsize="0 3""#, "gridsize"),
        (r#"file="oblong.png" gridsize="2 3" gridlayout="RL""#, "gridlayout"),
        (r#"fileup="dot.png" filedown="square.png""#, "square.png: a cube's faces"),
        (r#"builtin="flat" width="-1""#, "positive width"),
        (r#"type="2d""#, "either a file or a builtin"),
    ] {
        let model = try_texture(attributes);
        assert_warns(&model, &[cause]);
        assert_eq!(model.geoms()[0].material.base_color_texture, None);
    }
}

#[test]
fn textures_past_the_limit_on_pixels_are_left_out() {
    // Two files that are cut short claim all 2²⁷ pixels.
    let claim = crate::images::png_header(8192, 8192);
    let (mut assets, mut geoms) = (String::new(), String::new());
    for name in ["a", "b", "c"] {
        assets += &format!(r#"<texture type="2d" file="{name}.png"/>"#);
        assets += &format!(r#"<material name="{name}" texture="{name}"/>"#);
        geoms += &format!(r#"<geom size="1" material="{name}"/>"#);
    }
    let files = [("a.png", &claim[..]), ("b.png", &claim), ("c.png", &grey_png(1, &[7]))];
    let model = load_with(&format!("<asset>{assets}</asset>{}", body(&geoms)), &files);
    assert_warns(&model, &["a.png", "b.png", "c.png: past the limit of 134217728 pixels"]);
}
