//! Hulls, triangle meshes and terrain, with normals.

use phalanx::Heightfield;
use phalanx::animation::Mesh;
use phalanx::glam::{UVec2, Vec2, Vec3};
use rustc_hash::FxHashMap;

use super::{push_face, push_vertex};

/// Faces that meet at more than 35°, whose cosine this is, have a sharp edge between them.
const CREASE: f32 = 0.82;

/// Smooth where the surface bends gently, and sharp elsewhere.
pub fn creased(vertices: &[Vec3], triangles: &[[u32; 3]], uvs: Option<&[[Vec2; 3]]>) -> Mesh {
    /// Bounds the work at the hub of a fan of thousands.
    const MOST_NEIGHBOURS: usize = 64;

    // Each is a unit normal and an area.
    let faces = Vec::from_iter(triangles.iter().map(|triangle| {
        let [a, b, c] = triangle.map(|corner| vertices[corner as usize].as_dvec3());
        let (normal, area) = (b - a).cross(c - a).normalize_and_length();
        (normal.as_vec3(), area)
    }));
    let mut around = vec![Vec::new(); vertices.len()];
    for (corner, &vertex) in triangles.as_flattened().iter().enumerate() {
        around[vertex as usize].push(corner as u32 / 3);
    }

    let (mut mesh, mut made) = (Mesh::default(), FxHashMap::default());
    for (face, triangle) in triangles.iter().enumerate() {
        let own = faces[face].0;
        let corners = [0, 1, 2].map(|corner| {
            let vertex = triangle[corner] as usize;
            let others = around[vertex].iter().take(MOST_NEIGHBOURS).map(|&at| faces[at as usize]);
            let alike = others.filter(|(normal, _)| normal.dot(own) >= CREASE);
            let sum: phalanx::glam::DVec3 =
                alike.map(|(normal, area)| normal.as_dvec3() * area).sum();
            let normal = sum.try_normalize().map_or(own, |mean| mean.as_vec3());
            let uv = uvs.map(|uvs| uvs[face][corner]);
            let key = (
                vertex,
                normal.to_array().map(f32::to_bits),
                uv.map(|uv| uv.to_array().map(f32::to_bits)),
            );
            *made.entry(key).or_insert_with(|| {
                mesh.uvs.extend(uv);
                push_vertex(&mut mesh, vertices[vertex], normal)
            })
        });
        mesh.triangles.push(corners);
    }
    mesh
}

/// Its surface, with walls down to its bottom.
pub fn terrain(field: &Heightfield) -> Mesh {
    /// A finer field is thinned to this many cells along a side.
    const MOST_CELLS: u32 = 1024;

    let last = field.size() - 1;
    let cells = last.min(UVec2::splat(MOST_CELLS));
    let point = |at: UVec2| field.point(at.min(cells) * last / cells);
    let index = |at: UVec2| at.y * (cells.x + 1) + at.x;
    let samples = || (0..=cells.y).flat_map(|y| (0..=cells.x).map(move |x| UVec2::new(x, y)));

    let mut mesh = Mesh::default();
    for at in samples() {
        let [along_x, along_y] =
            UVec2::AXES.map(|step| point(at + step) - point(at.saturating_sub(step)));
        push_vertex(&mut mesh, point(at), along_x.cross(along_y).normalize_or(Vec3::Z));
    }
    for at in samples().filter(|at| at.cmplt(cells).all()) {
        let [a, b, c, d] = [at, at + UVec2::X, at + 1, at + UVec2::Y].map(index);
        mesh.triangles.extend([[a, b, c], [a, c, d]]);
    }

    let bottom = phalanx::Shape::Heightfield(field.clone()).bounds(Default::default()).min.z;
    let front = (0..cells.x).map(|x| UVec2::new(x, 0));
    let half = front.chain((0..cells.y).map(|y| UVec2::new(cells.x, y)));
    let rim = Vec::from_iter(
        half.clone().chain(half.map(|at| cells - at)).chain([UVec2::ZERO]).map(point),
    );
    for pair in rim.windows(2) {
        let [from, to] = [pair[0], pair[1]];
        let outward = (to - from).cross(Vec3::Z).normalize_or(Vec3::X);
        push_face(&mut mesh, &[from.with_z(bottom), to.with_z(bottom), to, from], outward);
    }
    mesh
}
