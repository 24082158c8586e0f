use std::f32::consts::PI;
use std::sync::Arc;

use phalanx::glam::{Vec2, Vec3};
use phalanx::{
    Batch, BodySpec, ConvexHull, GeomSpec, Material, ModelBuilder, Projection, Shape, Texture,
};
use phalanx_stage::{Piece, Stage};

fn textured(shape: Shape, projection: Projection) -> Piece {
    let mut material = Material::default();
    material.base_color_texture = Some(Texture::new(1, 6, vec![[0; 4]; 6]).unwrap());
    let body =
        BodySpec::new("body").geom(GeomSpec::new(shape).material(material).projection(projection));
    let mut stage = Stage::new();
    stage.add_batch(&Batch::new(&ModelBuilder::new("").body(body).build().unwrap(), 1).unwrap(), 1);
    stage.props[0].pieces[0].clone()
}

fn octahedron() -> Shape {
    Shape::Hull(
        ConvexHull::new(&Vec::from_iter(Vec3::AXES.into_iter().flat_map(|axis| [axis, -axis])))
            .unwrap(),
    )
}

#[test]
fn every_solid_is_closed_faces_outwards_and_has_its_volume() {
    for (shape, volume) in [
        (Shape::sphere(2.0), 32.0 / 3.0 * PI),
        (Shape::Ellipsoid { radii: Vec3::new(1.0, 2.0, 3.0) }, 8.0 * PI),
        (Shape::capsule(0.5, 1.0), PI / 2.0 + PI / 6.0),
        (Shape::cylinder(0.5, 2.0), PI),
        (Shape::cuboid(Vec3::new(1.0, 2.0, 3.0)), 48.0),
        (octahedron(), 4.0 / 3.0),
    ] {
        let plain = Stage::new().piece(&shape, Arc::default()).unwrap();
        for piece in [plain, textured(shape.clone(), Projection::Cube)] {
            let (mesh, mut enclosed) = (piece.mesh(), 0.0);
            for triangle in &mesh.triangles {
                // From a point off the centre, a hole would change the sum.
                let [a, b, c] = triangle.map(|at| mesh.positions[at as usize] * piece.scale - 10.0);
                enclosed += f64::from(a.dot((b - a).cross(c - a))) / 6.0;
            }
            assert!((enclosed / f64::from(volume) - 0.99).abs() < 0.012, "{shape:?}: {enclosed}");
            assert!(
                mesh.positions
                    .iter()
                    .zip(&mesh.normals)
                    .all(|(at, normal)| normal.is_normalized() && normal.dot(*at) > 0.0)
            );
        }
    }
}

#[test]
fn a_hulls_edges_stay_sharp() {
    let piece = Stage::new().piece(&octahedron(), Arc::default()).unwrap();
    assert!(
        piece
            .mesh()
            .normals
            .iter()
            .all(|normal| normal.abs().abs_diff_eq(Vec3::ONE.normalize(), 1e-5))
    );
}

#[test]
fn a_cube_texture_gives_each_side_of_a_box_its_own_face() {
    let piece = textured(Shape::cuboid(Vec3::new(1.0, 2.0, 3.0)), Projection::Cube);
    let (mesh, order) =
        (piece.mesh(), [Vec3::X, Vec3::NEG_X, Vec3::Y, Vec3::NEG_Y, Vec3::Z, Vec3::NEG_Z]);
    assert!(!mesh.uvs.is_empty());
    for (uv, normal) in mesh.uvs.iter().zip(&mesh.normals) {
        assert_eq!(order[(uv.y * 6.0) as usize], *normal);
    }
}

#[test]
fn a_flat_texture_spans_a_shape_or_two_metres() {
    let span = |projection| {
        let uvs = textured(Shape::cuboid(Vec3::new(3.0, 2.0, 1.0)), projection).mesh().uvs.clone();
        uvs.iter().fold(Vec2::MIN, |a, &b| a.max(b)) - uvs.iter().fold(Vec2::MAX, |a, &b| a.min(b))
    };
    assert_eq!(
        [Projection::Flat, Projection::FlatUniform].map(span),
        [Vec2::ONE, Vec2::new(3.0, 2.0)]
    );
}
