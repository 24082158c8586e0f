//! Texture coordinates for shapes that have none.

use phalanx::animation::Mesh;
use phalanx::glam::{Vec2, Vec3};
use phalanx::{Aabb, Projection};

use super::{push_fan, push_vertex};

/// For each face of a cube map: the way out through it, and the ways in which u and v grow.
const FACES: [[Vec3; 3]; 6] = [
    [Vec3::X, Vec3::NEG_Z, Vec3::NEG_Y],
    [Vec3::NEG_X, Vec3::Z, Vec3::NEG_Y],
    [Vec3::Y, Vec3::X, Vec3::Z],
    [Vec3::NEG_Y, Vec3::X, Vec3::NEG_Z],
    [Vec3::Z, Vec3::X, Vec3::NEG_Y],
    [Vec3::NEG_Z, Vec3::NEG_X, Vec3::NEG_Y],
];

/// A position and a normal.
type Corner = [Vec3; 2];

/// `scale` is what the mesh will be stretched by.
pub fn textured(mesh: &Mesh, scale: Vec3, projection: Projection) -> Mesh {
    let Aabb { min, max } = Aabb::around(mesh.positions.iter().copied());
    let to_unit = max.max(-min).max(Vec3::splat(f32::MIN_POSITIVE)).recip();
    match projection {
        Projection::Cube => cubic(mesh, to_unit),
        Projection::CubeUniform => cubic(mesh, scale),
        Projection::FlatUniform => flat(mesh, scale),
        _ => flat(mesh, to_unit),
    }
}

fn flat(mesh: &Mesh, stretch: Vec3) -> Mesh {
    let mut mesh = mesh.clone();
    let uv = |at: Vec3| Vec2::new(at.x, -at.y) / 2.0 + 0.5;
    mesh.uvs = mesh.positions.iter().map(|&at| uv(at * stretch)).collect();
    mesh
}

/// Cuts each triangle where it passes from one face's pyramid to another's.
fn cubic(mesh: &Mesh, stretch: Vec3) -> Mesh {
    /// Keeps a face's edge clear of the next face in the image.
    const INSET: f32 = 0.995;

    let mut cut = Mesh::default();
    for triangle in &mesh.triangles {
        let whole = triangle.map(|at| [mesh.positions[at as usize], mesh.normals[at as usize]]);
        for (face, [out, u, v]) in FACES.into_iter().enumerate() {
            let sides = [out + u, out - u, out + v, out - v];
            let inside =
                sides.iter().fold(whole.to_vec(), |rest, &side| clipped(&rest, side * stretch));
            let corners = Vec::from_iter(inside.iter().map(|&[position, normal]| {
                let way = position * stretch;
                let on_face =
                    Vec2::new(way.dot(u), way.dot(v)) / way.dot(out).max(f32::MIN_POSITIVE);
                let uv = on_face.clamp(Vec2::splat(-INSET), Vec2::splat(INSET)) / 2.0 + 0.5;
                cut.uvs.push(uv.with_y((face as f32 + uv.y) / FACES.len() as f32));
                push_vertex(&mut cut, position, normal.normalize_or(out))
            }));
            push_fan(&mut cut, &corners);
        }
    }
    cut
}

/// The part of a polygon that is on one side of a plane through the origin.
fn clipped(polygon: &[Corner], inward: Vec3) -> Vec<Corner> {
    let mut kept = Vec::new();
    for (&from, &to) in polygon.iter().zip(polygon.iter().cycle().skip(1)) {
        let [start, end] = [from, to].map(|[position, _]| position.dot(inward));
        kept.extend((start >= 0.0).then_some(from));
        if start * end < 0.0 {
            kept.push([0, 1].map(|part| from[part].lerp(to[part], start / (start - end))));
        }
    }
    if kept.len() < 3 { Vec::new() } else { kept }
}
