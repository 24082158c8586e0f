//! Meshes and heightfields, as exporters really write them.

use std::fmt::Write;

use phalanx::glam::{Vec2, Vec3};
use phalanx::{Batch, Field, Model, ModelError, ModelErrorKind, ModelFiles, Shape};

use crate::support::*;

/// A brick of 1 × 2 × 3 m with a corner at the origin. Each face runs anticlockwise, seen from outside.
const FACES: [[usize; 4]; 6] =
    [[0, 2, 3, 1], [4, 5, 7, 6], [0, 1, 5, 4], [2, 6, 7, 3], [0, 4, 6, 2], [1, 3, 7, 5]];

fn corner(index: usize) -> Vec3 {
    Vec3::new((index & 1) as f32, (index & 2) as f32, (index >> 2) as f32 * 3.0)
}

fn triangles() -> impl Iterator<Item = [Vec3; 3]> {
    FACES.into_iter().flat_map(|[a, b, c, d]| [[a, b, c], [a, c, d]]).map(|all| all.map(corner))
}

fn binary_stl(header: &str) -> Vec<u8> {
    let mut bytes = format!("{header:80}").into_bytes();
    bytes.extend(12_u32.to_le_bytes());
    for [a, b, c] in triangles() {
        bytes.extend(
            [Vec3::ZERO, a, b, c].iter().flat_map(Vec3::to_array).flat_map(f32::to_le_bytes),
        );
        bytes.extend([0, 0]);
    }
    bytes
}

fn text_stl() -> String {
    let facets = triangles().map(|corners| {
        let vertices = corners.map(|at| format!("vertex {} {} {}\r\n", at.x, at.y, at.z)).concat();
        format!("facet normal 0 0 0\r\nouter loop\r\n{vertices}endloop\r\nendfacet\r\n")
    });
    format!("solid brick\r\n{}endsolid brick\r\n", String::from_iter(facets))
}

/// One object of quads. The first corner has this index, which may count back from the end.
fn obj(offset: Vec3, first: isize) -> String {
    let mut text = format!("mtllib absent.mtl\no brick{offset}\nvn 0 0 1\n");
    for Vec3 { x, y, z } in (0..8).map(|index| corner(index) + offset) {
        writeln!(text, "v {x} {y} {z}").unwrap();
    }
    for face in FACES {
        writeln!(text, "f {}", face.map(|at| format!("{}//1", first + at as isize)).join(" "))
            .unwrap();
    }
    text
}

fn load_mesh(
    file: &str,
    contents: impl AsRef<[u8]>,
    attributes: &str,
) -> Result<Model, ModelError> {
    let folder = Folder::new(&format!("mesh-{:?}", std::thread::current().id()));
    folder.write(&format!("my parts/{file}"), contents);
    let sections = format!(
        r#"<compiler meshdir="my parts"/><asset><mesh name="m" file="{file}" {attributes}/></asset>{}"#,
        body(r#"<geom type="mesh" mesh="m" density="1"/>"#)
    );
    Model::from_file(folder.write_model("model.xml", &sections))
}

#[track_caller]
fn assert_brick(model: Result<Model, ModelError>, center: [f32; 3]) {
    let inertial = model.unwrap().bodies()[1].inertial;
    assert_close([inertial.mass], [6.0]);
    assert_close(inertial.frame.position, center);
    assert_close(inertial.moments, [6.5, 5.0, 2.5]);
}

#[test]
fn a_mesh_path_may_hold_backslashes_spaces_and_accents() {
    let folder = Folder::new("mesh-path");
    folder.write("my parts/pièces/à part/a brick.stl", binary_stl(""));
    let sections = format!(
        r#"<compiler meshdir="my parts\pièces"/><asset><mesh file="à part\a brick.stl"/></asset>{}"#,
        body(r#"<geom type="mesh" mesh="a brick" density="1"/>"#)
    );
    assert_brick(Model::from_file(folder.write_model("model.xml", &sections)), [0.5, 1.0, 1.5]);
}

#[test]
fn every_way_to_save_a_brick_gives_its_mass_and_inertia() {
    let middle = [0.5, 1.0, 1.5];
    assert_brick(load_mesh("a.stl", binary_stl(""), ""), middle);
    assert_brick(load_mesh("a.STL", binary_stl("solid, but binary"), ""), middle);
    assert_brick(load_mesh("pièce 1.stl", text_stl(), ""), middle);
    assert_brick(load_mesh("a.obj", obj(Vec3::ZERO, 1), ""), middle);
    assert_brick(load_mesh("a.OBJ", obj(Vec3::ZERO, -8).replace('\n', "\r\n"), ""), middle);
    assert_brick(load_mesh("a.obj", format!("\u{feff}{}", obj(Vec3::ZERO, 1)), ""), middle);
    assert_brick(load_mesh("a.obj", obj(Vec3::ZERO, 1).replace('\n', "\r"), ""), middle);
    assert_brick(load_mesh("a.bin", binary_stl(""), r#"content_type="model/stl""#), middle);
}

#[test]
fn a_mirrored_mesh_keeps_its_volume() {
    for inertia in ["legacy", "exact", "convex"] {
        let attributes = format!(r#"scale="-1 1 1" inertia="{inertia}""#);
        assert_brick(load_mesh("a.stl", binary_stl(""), &attributes), [-0.5, 1.0, 1.5]);
    }
}

#[test]
fn all_the_objects_of_an_obj_file_count() {
    let two = obj(Vec3::ZERO, 1) + &obj(Vec3::X * 4.0, 9);
    for (inertia, volume) in [("exact", 12.0), ("convex", 30.0), ("shell", 44.0)] {
        let model = load_mesh("a.obj", &two, &format!("inertia={inertia:?}")).unwrap();
        assert_close([model.bodies()[1].inertial.mass], [volume]);
        assert_close(model.bodies()[1].inertial.frame.position, [2.5, 1.0, 1.5]);
    }
}

#[test]
fn a_bad_mesh_is_an_error_that_names_its_file() {
    let (stl, text, faces) = (binary_stl("solid"), text_stl(), obj(Vec3::ZERO, 1));
    let after_a_facet = text.rfind("facet normal").unwrap();
    for (file, contents, attributes, cause) in [
        ("a.stl", &stl[..stl.len() - 50], "", "cut short"),
        ("a.stl", &stl[..40], "", "cut short"),
        ("a.stl", &[], "", "cut short"),
        ("a.stl", &text.as_bytes()[..text.len() / 2], "", "cut short"),
        ("a.stl", &text.as_bytes()[..after_a_facet], "", "cut short"),
        ("a.obj", &faces.as_bytes()[..faces.find("f ").unwrap()], "", "no faces"),
        ("a.obj", &faces.as_bytes()[..faces.len() - 11], "", "cut short"),
        ("a.obj", b"v 0 0 0\nf 1 2 3", "", "malformed"),
        ("a.obj", b"v 0 0 0\nv 1 0 0\nv 1 1 0\nv 0 1 0\nf 1 2 3 4", "", "flat"),
        ("a.stl", &stl, r#"scale="1 1 0""#, "flat"),
    ] {
        assert_fails(load_mesh(file, contents, attributes), ModelErrorKind::Invalid, file);
        assert_fails(load_mesh(file, contents, attributes), ModelErrorKind::Invalid, cause);
    }
    let missing = try_load(r#"<asset><mesh file="absent.stl"/></asset>"#);
    assert_fails(missing, ModelErrorKind::Unreadable, "absent.stl");
}

#[test]
fn a_mesh_that_is_only_for_looks_changes_no_step() {
    let run = |looks: &str| {
        let model = load(&format!(
            r#"<asset><mesh name="m" vertex="0 0 0  1 0 0  0 1 0  0 0 -1"/></asset><worldbody>
               <geom type="plane" size="1 1 1"/><body pos="0 0 0.2"><freejoint/>{BALL}{looks}</body></worldbody>"#
        ));
        assert_eq!(model.contact_pairs().len(), 1);
        let mut batch = Batch::new(&model, 1).unwrap();
        batch.step(200);
        batch.get(Field::Qpos)
    };
    assert_eq!(
        run(r#"<geom type="mesh" mesh="m" contype="0" conaffinity="0" mass="0"/>"#),
        run("")
    );
}

#[test]
fn a_heightfield_is_the_same_from_a_picture_a_binary_file_or_its_numbers() {
    let folder = Folder::new("heightfields");
    let mut picture = Vec::new();
    let mut writer = png::Encoder::new(&mut picture, 3, 2).write_header().unwrap();
    writer.write_image_data(&[10, 20, 30, 40, 50, 110]).unwrap();
    drop(writer);
    let heights = [4.0, 5.0, 11.0, 1.0, 2.0, 3.0].map(f32::to_le_bytes);
    let binary = [&[2_u32, 3].map(u32::to_le_bytes)[..], &heights].concat().concat();
    folder.write("hill.png", &picture);
    folder.write("hill.bin", &binary);
    folder.write("short.png", &picture[..picture.len() - 20]);
    folder.write("short.bin", &binary[..binary.len() - 4]);

    let load = |source: &str| {
        let sections = format!(
            r#"<asset><hfield name="h" size="2 1 5 1" {source}/></asset>
               <worldbody><geom type="hfield" hfield="h"/></worldbody>"#
        );
        Model::from_file(folder.write_model("model.xml", &sections))
    };
    for source in [
        r#"file="hill.png""#,
        r#"file="hill.bin""#,
        r#"nrow="2" ncol="3" elevation="1 2 3 4 5 11""#,
    ] {
        let Shape::Heightfield(field) = &load(source).unwrap().geoms()[0].shape.clone() else {
            panic!()
        };
        // The top row of a picture is the far edge.
        let places = [-1.0, 1.0].map(|y| [-2.0, 0.0, 2.0].map(|x| Vec2::new(x, y)));
        let heights = places.map(|row| row.map(|place| field.height(place).unwrap()));
        assert_eq!(heights, [[1.5, 2.0, 5.0], [0.0, 0.5, 1.0]], "{source}");
    }
    for file in ["short.png", "short.bin"] {
        assert_fails(load(&format!("file={file:?}")), ModelErrorKind::Invalid, file);
    }
}

#[test]
fn a_model_loads_again_from_the_files_that_it_kept_once_they_are_gone() {
    let (folder, mut files) = (Folder::new("kept"), ModelFiles::default());
    folder.write("parts/brick.stl", binary_stl(""));
    folder.write_model("parts/robot.xml", r#"<asset><mesh file="brick.stl"/></asset>"#);
    let path = folder.write_model(
        "scene.xml",
        &format!(
            r#"<include file="parts/robot.xml"/>{}"#,
            body(r#"<geom type="mesh" mesh="brick"/>"#)
        ),
    );
    let model = Model::from_file_with(&path, &mut files).unwrap();
    drop(folder);
    assert_eq!(Model::from_file_with(&path, &mut files).unwrap(), model);
    assert_eq!(files.iter().count(), 3);
}
