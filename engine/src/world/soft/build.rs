//! From a description to tables.

use glam::Vec3;
use phalanx_simd::{Pack, Quad};
use rustc_hash::FxHashSet;

use super::SoftConstraint::{self, Bend, Shear, Structural, Volume};
use super::burden::Burden;
use super::family::Seated;
use super::mesh::{Mesh, six_volumes, sorted, two_areas};
use super::schedule::{Constraint, Phase, Tiling};
use super::tables::{Motions, Previous, Rows, Sails};
use super::window::Outline;
use super::{Particle, Soft, SoftBody};
use crate::columns::Columns;
use crate::shape::Aabb;
use crate::world::error::{Result, require};
use crate::world::particles::{Obstacles, Survey};

/// Where it meets other particles, one is a ball whose radius is at least these shares of its shortest
/// and its longest edge. Then the holes between neighbours are too small for another to pass.
pub(super) const RADIUS_SHARES: [f32; 2] = [0.5, 0.35];

impl Soft {
    pub(super) fn new(body: SoftBody, added_at: u64) -> Result<Self> {
        let body = body.validated()?;
        let mesh = Mesh::new(&body.form)?;
        let (order, rows_of, reach) = number_rows(&mesh);
        let lengths = mesh.edges[Structural as usize].iter().map(|&edge| length(&mesh, edge));
        let mean_edge = lengths.clone().map(f64::from).sum::<f64>() as f32 / lengths.len() as f32;
        let share = if mesh.tetrahedra.is_empty() { 0.5 } else { 0.05 };
        let thickness = body.thickness.unwrap_or(mean_edge * share);
        let particles = particles(&mesh, &body, &order, thickness)?;

        let middle =
            body.pose.position.as_dvec3() + body.pose.rotation.as_dquat() * mesh.anchor.as_dvec3();
        let origin = middle.round();
        let position =
            |particle: &Particle| body.pose.rotation * particle.rest + (middle - origin).as_vec3();
        let mut columns = Columns::default();
        columns.extend(particles.chunks(Pack::WIDTH).map(|particles| {
            let (mut rows, mut motions) =
                (Rows([Quad::new(Vec3::NAN, 0.0); Pack::WIDTH]), Motions::default());
            for (row, particle) in rows.0.iter_mut().zip(particles) {
                row.set_vector(position(particle));
            }
            (0..Pack::WIDTH).for_each(|lane| motions.start.set_lane(lane, rows.0[lane].vector()));
            (rows, Previous(rows), motions, Sails::default())
        }));

        // The last to be solved are met best.
        let distances = [Bend, Shear, Structural].map(|kind| {
            constraints(&mesh.edges[kind as usize], (&body, kind), &rows_of, |edge| {
                length(&mesh, edge)
            })
        });
        let volume = |corners| six_volumes(mesh.corners(corners));
        let volumes = [constraints(&mesh.tetrahedra, (&body, Volume), &rows_of, volume)];
        let (tiling, mut seen) =
            (Tiling::new(order.len(), reach, mesh.period as usize), FxHashSet::default());
        let faces = mesh.triangles.iter().map(|corners| corners.map(|at| rows_of[at as usize]));
        let mut soft = Self {
            count: order.len(),
            traits: body.traits,
            thickness,
            distances: Seated::new(tiling, &distances, &mut columns),
            volumes: Seated::new(tiling, &volumes, &mut columns),
            faces: faces.filter(|&face| seen.insert(sorted(face))).collect(),
            is_solid: !mesh.tetrahedra.is_empty(),
            area: mesh
                .triangles
                .iter()
                .map(|&face| two_areas(mesh.corners(face)).length() / 2.0)
                .sum(),
            triangles: mesh.triangles,
            largest_radius: particles.iter().map(|particle| particle.radius).fold(0.0, f32::max),
            tiles: (0..tiling.count).map(|_| Default::default()).collect(),
            obstacles: Obstacles { origin: origin.as_vec3(), list: Vec::new() },
            attachments: Vec::new(),
            outlines: Default::default(),
            added_at,
            last_span: 0.0,
            easing: 0.0,
            held: 0,
            burden: Burden::new(&body, &particles),
            grips: Vec::new(),
            changes: Vec::new(),
            survey: Survey::default(),
            region: Aabb::around([]),
            company: None,
            speed_limit: 0.0,
            tuned_for: None,
            is_surveyed: false,
            columns,
            tiling,
            particles,
            rows_of,
            source: body,
        };
        soft.outlines = [Phase::Tiles, Phase::Seams].map(|phase| {
            Outline::all(
                phase,
                &mut soft.distances.lend(&soft.columns),
                &mut soft.volumes.lend(&soft.columns),
            )
        });
        for &row in distances.iter().flatten().flat_map(|constraint| &constraint.corners) {
            soft.particles[row as usize].distances += 1;
        }
        for row in 0..soft.count {
            soft.release(row);
            soft.set_velocity(
                row,
                if soft.particles[row].mass > 0.0 { soft.source.velocity } else { Vec3::ZERO },
            );
        }
        for pin in std::mem::take(&mut soft.source.pins) {
            soft.pin(soft.row_of(pin)?);
        }
        Ok(soft)
    }
}

fn length(mesh: &Mesh, edge: [u32; 2]) -> f32 {
    let [start, end] = mesh.corners(edge);
    start.distance(end)
}

/// The vertex in each row, each vertex's row, and how far apart any constraint's rows are. The order
/// is the vertices' own or that along an axis, whichever keeps those nearest.
fn number_rows(mesh: &Mesh) -> (Vec<u32>, Vec<u32>, usize) {
    let vertices = (0..).zip(&mesh.welds).filter(|&(vertex, &weld)| vertex == weld);
    let numbered = |axis: Option<usize>| {
        let mut order: Vec<u32> = vertices.clone().map(|(vertex, _)| vertex).collect();
        if let Some(axis) = axis {
            let along = |vertex: u32| mesh.points[vertex as usize][axis];
            order.sort_by(|&a, &b| along(a).total_cmp(&along(b)));
        }
        let mut rows = vec![0; mesh.points.len()];
        (0..).zip(&order).for_each(|(row, &vertex)| rows[vertex as usize] = row);
        let rows: Vec<u32> = mesh.welds.iter().map(|&weld| rows[weld as usize]).collect();
        let reaches =
            mesh.edges.iter().flatten().map(|&[a, b]| rows[a as usize].abs_diff(rows[b as usize]));
        let reach = reaches.max().unwrap_or(0) as usize;
        (order, rows, reach)
    };
    (0..3)
        .map(|axis| numbered(Some(axis)))
        .fold(numbered(None), |best, other| if other.2 < best.2 { other } else { best })
}

fn particles(mesh: &Mesh, body: &SoftBody, order: &[u32], thickness: f32) -> Result<Vec<Particle>> {
    let mut extremes = vec![[f32::INFINITY, 0.0]; mesh.points.len()];
    for &edge in &mesh.edges[Structural as usize] {
        for end in edge {
            let ([shortest, longest], length) = (&mut extremes[end as usize], length(mesh, edge));
            (*shortest, *longest) = (shortest.min(length), longest.max(length));
        }
    }
    let mut is_outside = vec![mesh.tetrahedra.is_empty(); mesh.points.len()];
    mesh.triangles.as_flattened().iter().for_each(|&corner| is_outside[corner as usize] = true);
    let total: f64 = order.iter().map(|&vertex| f64::from(mesh.shares[vertex as usize])).sum();
    let particle = |&vertex: &u32| {
        let (vertex, share) = (vertex as usize, mesh.shares[vertex as usize]);
        let mass = (f64::from(body.mass) * f64::from(share) / total) as f32;
        let is_sound = share == 0.0 || (1e-18..1e18).contains(&mass);
        require(is_sound, "a particle's share of the mass", "from 1e-18 to 1e18 kg", mass)?;
        let [shortest, longest] = extremes[vertex];
        let radius = (shortest * RADIUS_SHARES[0]).max(longest * RADIUS_SHARES[1]).max(thickness);
        let radius = if is_outside[vertex] && share > 0.0 { radius } else { 0.0 };
        Ok(Particle { mass, radius, rest_radius: radius, rest: mesh.points[vertex], distances: 0 })
    };
    order.iter().map(particle).collect()
}

fn constraints<const N: usize>(
    elements: &[[u32; N]],
    (body, kind): (&SoftBody, SoftConstraint),
    rows_of: &[u32],
    rest: impl Fn([u32; N]) -> f32,
) -> Vec<Constraint<N>> {
    let elasticity = body.elasticity_of(kind);
    let kept = elements.iter().filter(|_| elasticity.compliance.is_finite());
    let constraint = |&corners: &[u32; N]| Constraint {
        corners: corners.map(|vertex| rows_of[vertex as usize]),
        rest: rest(corners),
        elasticity,
    };
    kept.map(constraint).collect()
}
