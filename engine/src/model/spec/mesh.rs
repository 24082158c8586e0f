//! A mesh that geoms can share, with its mass properties and its convex hull.

use std::sync::{Arc, OnceLock};

use glam::{DVec3, Vec2, Vec3};

use crate::model::error::{Label, ModelError, Result};
use crate::model::principal_axes;
use crate::pose::PrecisePose;
use crate::shape::{ConvexHull, MassProperties, ShapeError, Solid, SolidKind, TriangleMesh};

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
    /// With no triangles, the surface is the vertices' hull.
    pub fn new(
        (mut vertices, mut triangles): (Vec<Vec3>, Vec<[u32; 3]>),
        inertia: MeshInertia,
        most_hull_vertices: usize,
        blame: (Label, String),
    ) -> Result<Self> {
        let fault = |error: ShapeError| fault(&blame, error);
        let hull_of =
            |vertices: &[Vec3]| ConvexHull::coarse(vertices, most_hull_vertices).map_err(fault);
        if triangles.is_empty() {
            let hull = hull_of(&vertices)?;
            (vertices, triangles) = (hull.vertices().to_vec(), hull.triangles().collect());
        }
        let drawn = TriangleMesh::new(&vertices, &triangles).map_err(fault)?;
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
            uvs: None,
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
