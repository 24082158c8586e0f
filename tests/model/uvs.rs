//! Meshes' texture coordinates.

use phalanx::Model;
use phalanx::glam::{Vec2, Vec3};

use crate::support::*;

const CORNERS: [Vec3; 4] =
    [Vec3::ZERO, Vec3::X, Vec3::new(0.0, 2.0, 0.0), Vec3::new(0.0, 0.0, 3.0)];
const UVS: [[f32; 2]; 4] = [[0.0, 0.25], [1.0, 0.0], [0.5, 1.0], [0.75, 0.125]];
/// The second has no area.
const FACES: [[u32; 3]; 5] = [[0, 2, 1], [1, 1, 2], [0, 1, 3], [0, 3, 2], [1, 2, 3]];

fn load_mesh(attributes: &str, files: &[(&str, &[u8])]) -> Model {
    let world = body(r#"<geom type="mesh" mesh="m"/>"#);
    load_with(&format!(r#"<asset><mesh name="m" {attributes}/></asset>{world}"#), files)
}

/// Its texture coordinates are listed backwards, and its v runs up.
fn obj() -> String {
    let vertices = CORNERS.map(|Vec3 { x, y, z }| format!("v {x} {y} {z}\n")).concat();
    let uvs = String::from_iter(UVS.iter().rev().map(|[u, v]| format!("vt {u} {}\n", 1.0 - v)));
    let face = |face: [u32; 3]| face.map(|at| format!("{}/-{}", at + 1, at + 1)).join(" ");
    vertices + &uvs + &FACES.map(|corners| format!("f {}\n", face(corners))).concat()
}

/// Each corner must have the coordinates of the vertex that it was drawn at.
#[track_caller]
fn assert_mapped(model: &Model, scale: Vec3) {
    assert_warns(model, &[]);
    let geom = &model.geoms()[0];
    let (mesh, uvs) = (geom.mesh.as_ref().unwrap(), geom.uvs.as_ref().unwrap());
    assert_eq!((mesh.triangles().len(), uvs.len()), (4, 4));
    for (&vertex, &uv) in mesh.triangles().as_flattened().iter().zip(uvs.as_flattened()) {
        let place = geom.pose.position + geom.pose.rotation * mesh.vertices()[vertex as usize];
        let drawn = CORNERS.iter().position(|&corner| place.distance(corner * scale) < 1e-4);
        assert_eq!(uv, Vec2::from(UVS[drawn.unwrap()]));
    }
}

#[test]
fn an_objs_coordinates_stay_with_their_corners_even_in_a_mirror() {
    let text = obj();
    let files = [("a.obj", text.as_bytes())];
    assert_mapped(&load_mesh(r#"file="a.obj""#, &files), Vec3::ONE);
    assert_mapped(&load_mesh(r#"file="a.obj" scale="1 -1 1""#, &files), Vec3::new(1.0, -1.0, 1.0));
}

#[test]
fn texcoord_follows_vertices_into_faces_or_a_hull() {
    let numbers = r#"vertex="0 0 0 1 0 0 0 2 0 0 0 3" texcoord="0 .25 1 0 .5 1 .75 .125""#;
    assert_mapped(&load_mesh(numbers, &[]), Vec3::ONE);
    let faces = r#"face="0 2 1 1 1 2 0 1 3 0 3 2 1 2 3""#;
    assert_mapped(&load_mesh(&format!("{numbers} {faces}"), &[]), Vec3::ONE);
}

#[test]
fn an_msh_file_gives_a_mesh_and_its_coordinates() {
    let floats = CORNERS.iter().flat_map(Vec3::to_array).chain(UVS.concat()).map(f32::to_bits);
    let words = [4, 0, 4, 5].into_iter().chain(floats).chain(FACES.concat());
    let bytes: Vec<u8> = words.flat_map(u32::to_le_bytes).collect();
    assert_mapped(&load_mesh(r#"file="a.msh""#, &[("a.msh", &bytes)]), Vec3::ONE);

    let folder = Folder::new("msh");
    folder.write("a.msh", &bytes[..bytes.len() - 4]);
    let cut =
        Model::from_file(folder.write_model("m.xml", r#"<asset><mesh file="a.msh"/></asset>"#));
    assert_fails(cut, phalanx::ModelErrorKind::Invalid, "cut short");
}

#[test]
fn bad_coordinates_are_a_warning_and_leave_the_physics_as_it_was() {
    let load_obj = |text: &str| load_mesh(r#"file="a.obj""#, &[("a.obj", text.as_bytes())]);
    let whole = load_obj(&obj());
    for (good, bad) in [
        ("vt 1 1", "vt 1 x"),
        ("vt 1 1", "vt 1 nan"),
        ("4/-4", "4/9"),
        ("4/-4", "4/-9"),
        ("4/-4", "4"),
    ] {
        let model = load_obj(&obj().replacen(good, bad, 1));
        assert_warns(&model, &["a.obj: its texture coordinates are left out"]);
        assert_eq!(model.geoms()[0].uvs, None);
        assert_eq!(model.geoms()[0].mesh, whole.geoms()[0].mesh);
        assert_eq!(model.bodies(), whole.bodies());
    }
    let short = load_mesh(r#"vertex="0 0 0 1 0 0 0 2 0 0 0 3" texcoord="0 1""#, &[]);
    assert_warns(&short, &["each vertex needs two numbers"]);
}
