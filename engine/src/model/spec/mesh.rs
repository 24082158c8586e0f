//! A mesh that geoms can share, with its mass properties and its convex hull.

use std::sync::{Arc, OnceLock};

use glam::{DVec3, Vec2, Vec3};
use rustc_hash::FxHashMap;

use crate::model::error::{Label, ModelError, Result};
use crate::pose::PrecisePose;
use crate::shape::{
    ConvexHull, MassProperties, ShapeError, Solid, SolidKind, TriangleMesh, principal_axes,
};

/// A mesh whose volume is less than this share of its size cubed is flat.
const LEAST_VOLUME: f64 = 1e-9;

/// Where a mesh's mass is taken to be.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum MeshInertia {
    /// Between each triangle and the middle, which is right for a convex mesh.
    Legacy,
    /// Inside a closed surface.
    Exact,
    /// Inside its convex hull.
    Convex,
    /// On its surface.
    Shell,
}

/// A mesh as its file gives it.
pub(crate) struct MeshGeometry {
    pub vertices: Vec<Vec3>,
    pub triangles: Vec<[u32; 3]>,
    pub uvs: Option<Uvs>,
}

/// Texture coordinates, from an image's top left.
pub(crate) enum Uvs {
    OfVertices(Vec<Vec2>),
    /// For each triangle.
    OfCorners(Vec<[Vec2; 3]>),
}

impl MeshGeometry {
    /// Reverses each triangle, which a mirrored mesh needs.
    pub fn turn_inside_out(&mut self) {
        self.triangles.iter_mut().for_each(|triangle| triangle.swap(1, 2));
        if let Some(Uvs::OfCorners(corners)) = &mut self.uvs {
            corners.iter_mut().for_each(|triangle| triangle.swap(1, 2));
        }
    }

    /// Says what was wrong with them, if anything.
    pub fn drop_faulty_uvs(&mut self) -> Option<&'static str> {
        let (uvs, needed) = match self.uvs.as_ref()? {
            Uvs::OfVertices(uvs) => (&uvs[..], self.vertices.len()),
            Uvs::OfCorners(uvs) => (uvs.as_flattened(), 3 * self.triangles.len()),
        };
        let fault = if uvs.len() != needed {
            "each vertex needs two numbers"
        } else if !uvs.iter().all(|uv| uv.is_finite()) {
            "they are not all finite"
        } else {
            return None;
        };
        self.uvs = None;
        Some(fault)
    }

    /// The surface of a hull of its vertices.
    fn wrapped(self, hull: &ConvexHull) -> Self {
        let key = |vertex: &Vec3| (vertex + 0.0).to_array().map(f32::to_bits);
        let uvs = self.uvs.and_then(|uvs| {
            let Uvs::OfVertices(uvs) = uvs else { return None };
            let uv_at = FxHashMap::from_iter(self.vertices.iter().map(key).zip(uvs));
            hull.vertices().iter().map(|vertex| uv_at.get(&key(vertex)).copied()).collect()
        });
        let (vertices, triangles) = (hull.vertices().to_vec(), hull.triangles().collect());
        Self { vertices, triangles, uvs: uvs.map(Uvs::OfVertices) }
    }

    /// For the triangles that a [`TriangleMesh`] has kept.
    fn corner_uvs(&self) -> Option<Arc<[[Vec2; 3]]>> {
        let (uvs, triangles) = (self.uvs.as_ref()?, self.triangles.iter().enumerate());
        let kept =
            triangles.filter(|&(_, &triangle)| TriangleMesh::keeps(&self.vertices, triangle));
        let corners = kept.map(|(index, triangle)| match uvs {
            Uvs::OfVertices(uvs) => triangle.map(|vertex| uvs[vertex as usize]),
            Uvs::OfCorners(uvs) => uvs[index],
        });
        Some(corners.collect())
    }
}

#[derive(Debug)]
pub(crate) struct MeshAsset {
    /// Its centre of mass and principal axes, in the frame that it was drawn in.
    pub frame: PrecisePose,
    /// In that principal frame.
    pub surface: TriangleMesh,
    /// For the corners of each of its triangles.
    pub uvs: Option<Arc<[[Vec2; 3]]>>,
    /// What a density multiplies: its volume, or a shell's area.
    pub measure: f64,
    /// For a mass of one kilogram.
    pub unit_moments: DVec3,
    /// What messages blame, and the start of what they say, which names the file.
    blame: (Label, String),
    most_hull_vertices: usize,
    hull: OnceLock<Result<ConvexHull, ShapeError>>,
}

impl MeshAsset {
    /// With no triangles, the surface is the vertices' hull. Faulty texture coordinates must have been dropped.
    pub fn new(
        mut geometry: MeshGeometry,
        inertia: MeshInertia,
        most_hull_vertices: usize,
        blame: (Label, String),
    ) -> Result<Self> {
        let fault = |error: ShapeError| fault(&blame, error);
        let hull_of =
            |vertices: &[Vec3]| ConvexHull::coarse(vertices, most_hull_vertices).map_err(fault);
        if geometry.triangles.is_empty() {
            let hull = hull_of(&geometry.vertices)?;
            geometry = geometry.wrapped(&hull);
        }
        let drawn = TriangleMesh::new(&geometry.vertices, &geometry.triangles).map_err(fault)?;
        let mass = match inertia {
            MeshInertia::Convex => hull_of(drawn.vertices())?.mass_properties(),
            _ => weigh(&drawn, inertia),
        };
        let size = f64::from(drawn.bounds().max.distance(drawn.bounds().min));
        if !(mass.mass > LEAST_VOLUME * size * size * size || inertia == MeshInertia::Shell) {
            let cause = "it is flat or inside out, so it encloses no volume";
            return Err(self::fault(&blame, cause));
        }

        let (rotation, unit_moments) = principal_axes(mass.inertia / mass.mass);
        let frame = PrecisePose { position: mass.center, rotation };
        let surface =
            drawn.moved(|at| (rotation.conjugate() * (at.as_dvec3() - mass.center)).as_vec3());
        let (measure, hull) = (mass.mass, OnceLock::new());
        Ok(Self {
            frame,
            surface,
            uvs: geometry.corner_uvs(),
            measure,
            unit_moments,
            blame,
            most_hull_vertices,
            hull,
        })
    }

    /// Made when it is first asked for.
    pub fn hull(&self) -> Result<ConvexHull> {
        let make = || ConvexHull::coarse(self.surface.vertices(), self.most_hull_vertices);
        self.hull.get_or_init(make).clone().map_err(|error| fault(&self.blame, error))
    }

    /// A primitive that stands for the box with the same inertia.
    pub fn fitted(&self, kind: SolidKind) -> Solid {
        let spread = self.unit_moments.element_sum() - 2.0 * self.unit_moments;
        let half_extents = (1.5 * spread).map(|square| square.max(0.0).sqrt());
        let radius = half_extents.x.midpoint(half_extents.y);
        match kind {
            SolidKind::Sphere => {
                Solid { kind, half_extents: DVec3::splat(half_extents.element_sum() / 3.0) }
            }
            SolidKind::Capsule => Solid::elongated(kind, radius, half_extents.z - radius / 2.0),
            SolidKind::Cylinder => Solid::elongated(kind, radius, half_extents.z),
            _ => Solid { kind, half_extents },
        }
    }
}

fn fault((label, source): &(Label, String), cause: impl std::fmt::Display) -> ModelError {
    label.invalid(format_args!("{source}{cause}"))
}

/// At a density of one.
fn weigh(mesh: &TriangleMesh, inertia: MeshInertia) -> MassProperties {
    let position = |corner: u32| mesh.vertices()[corner as usize].as_dvec3();
    let triangles = || mesh.triangles().iter().map(|triangle| triangle.map(position));
    let shell = MassProperties::of_shell(triangles(), position(0));
    match inertia {
        MeshInertia::Shell => shell,
        MeshInertia::Legacy => {
            // MuJoCo finds the centre from the surface's middle, and then the rest from that centre.
            let center = MassProperties::swept(triangles(), shell.center).center;
            let whole = MassProperties::swept(triangles(), center);
            MassProperties { mass: whole.mass, center, inertia: whole.inertia_about(center) }
        }
        _ => MassProperties::within(triangles(), shell.center),
    }
}
