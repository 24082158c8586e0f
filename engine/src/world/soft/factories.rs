//! The mesh of each form of soft body.

use glam::{UVec3, Vec2, Vec3};

use super::SoftConstraint::{Bend, Shear, Structural};
use super::mesh::{Mesh, require_few_enough, six_volumes};
use super::spec::Form;
use crate::world::error::{Result, finite, positive, require};

/// A cell's five tetrahedra, by the bits x, y and z of their corners. The first is the middle one.
const CELL: [[u32; 4]; 5] = [[0, 3, 5, 6], [1, 0, 3, 5], [2, 0, 3, 6], [4, 0, 5, 6], [7, 3, 5, 6]];

impl Mesh {
    pub fn new(form: &Form) -> Result<Self> {
        let mesh = match form {
            &Form::Cloth { corner, size, resolution } => cloth(corner, size, resolution)?,
            &Form::Cube { center, size, resolution } => cube(center, size, resolution)?,
            Form::Rope(points) => rope(points)?,
            Form::Triangles(vertices, triangles) => {
                let mut mesh = Self::welded(vertices)?;
                mesh.add_triangles(triangles)?;
                mesh
            }
            Form::Tetrahedra(vertices, tetrahedra) => {
                let mut mesh = Self::welded(vertices)?;
                mesh.add_tetrahedra(tetrahedra)?;
                mesh.shares.fill(0.0);
                for corners in mesh.tetrahedra.clone() {
                    mesh.share_out(corners, six_volumes(mesh.corners(corners)));
                }
                mesh
            }
        };
        mesh.without_empty_edges()
    }
}

fn cloth(corner: Vec3, size: Vec2, [across, along]: [u32; 2]) -> Result<Mesh> {
    positive("a cloth's width", size.x)?;
    positive("a cloth's height", size.y)?;
    let step = size / (resolution(&[across, along])? - 1.0).truncate();
    let sites = (0..along).flat_map(|y| (0..across).map(move |x| (x, y)));
    let points = sites.clone().map(|(x, y)| (Vec2::new(x as f32, y as f32) * step).extend(0.0));
    let mut mesh = Mesh::of_points(finite("a cloth's corner", corner)?, points.collect());
    mesh.period = across.min(along);
    for (x, y) in sites {
        let at = |right: u32, up: u32| {
            (x + right < across && y + up < along).then(|| (y + up) * across + x + right)
        };
        for (kind, ends) in [
            (Structural, at(0, 0).zip(at(1, 0))),
            (Structural, at(0, 0).zip(at(0, 1))),
            (Shear, at(0, 0).zip(at(1, 1))),
            (Shear, at(1, 0).zip(at(0, 1))),
            (Bend, at(0, 0).zip(at(2, 0))),
            (Bend, at(0, 0).zip(at(0, 2))),
        ] {
            mesh.edges[kind as usize].extend(ends.map(<[u32; 2]>::from));
        }
        if let [Some(a), Some(b), Some(c), Some(d)] = [at(0, 0), at(1, 0), at(1, 1), at(0, 1)] {
            mesh.triangles.extend([[a, b, c], [a, c, d]]);
        }
    }
    Ok(mesh)
}

fn cube(center: Vec3, size: f32, side: u32) -> Result<Mesh> {
    let step = positive("a cube's size", size)? / (resolution(&[side; 3])? - 1.0);
    let sites = |side: u32| {
        (0..side.pow(3)).map(move |at| UVec3::new(at % side, at / side % side, at / side / side))
    };
    let points = sites(side).map(|site| site.as_vec3() * step - size / 2.0);
    let mut mesh = Mesh::of_points(finite("a cube's centre", center)?, points.collect());
    mesh.period = 2 * side * side;
    let tetrahedra = sites(side - 1).flat_map(|cell| {
        // Every other cell is mirrored, so that its faces' diagonals match its neighbours'.
        let corner = move |bits: u32| {
            let bits = bits ^ (cell.element_sum() & 1);
            (cell + UVec3::new(bits & 1, bits >> 1 & 1, bits >> 2)).dot(UVec3::new(
                1,
                side,
                side * side,
            ))
        };
        CELL.map(|corners| corners.map(corner))
    });
    mesh.add_tetrahedra(&tetrahedra.collect::<Vec<_>>())?;
    Ok(mesh)
}

fn rope(points: &[Vec3]) -> Result<Mesh> {
    require(points.len() >= 2, "a rope's points", "two or more", points.len())?;
    let mut mesh = Mesh::of_vertices(points)?;
    for (kind, stride) in [(Structural, 1), (Bend, 2)] {
        let edges = (stride..points.len() as u32).map(|end| [end - stride, end]);
        mesh.edges[kind as usize] = edges.collect();
    }
    Ok(mesh)
}

/// The counts as the first values of a vector, once they are known to be sensible.
fn resolution(counts: &[u32]) -> Result<Vec3> {
    let least = counts.iter().copied().min().unwrap_or(0);
    require(least >= 2, "a soft body's resolution", "at least 2 each way", least)?;
    require_few_enough(counts.iter().map(|&count| f64::from(count)).product())?;
    Ok(Vec3::from_array([0, 1, 2].map(|axis| counts[axis % counts.len()] as f32)))
}
