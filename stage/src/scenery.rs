//! The things that a stage holds, other than characters.

use std::sync::Arc;

use phalanx::animation::Mesh;
use phalanx::glam::{Affine3A, Quat, Vec2, Vec3};
use phalanx::{
    Aabb, BodyHandle, BodyId, FluidHandle, InstanceHandle, Material, Pose, SoftBodyHandle, TendonId,
};

/// What a thing on a stage stands for. It stays the same from frame to frame.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Origin {
    /// A world's body that is no part of a spawned model.
    Body(BodyHandle),
    /// A model's body.
    Link(Owner, BodyId),
    /// One straight piece of a model's tendon.
    Tendon(Owner, TendonId, usize),
    /// Cloth, a rope or a soft solid.
    SoftBody(SoftBodyHandle),
    /// A fluid's particles.
    Fluid(FluidHandle),
    /// The outline of a fluid's tank.
    Tank(FluidHandle),
    /// Anything else, by a number of the caller's choice.
    Other(u64),
}

/// Which copy of a model.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Owner {
    /// A batch's world.
    World(usize),
    /// One that was spawned.
    Instance(InstanceHandle),
}

/// What a [`Prop`] is there for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Role {
    /// To be looked at. A camera frames it.
    Actor,
    /// To stand around the actors.
    Backdrop,
    /// To explain. It is drawn unlit over the rest, and is not recorded.
    Marker,
}

/// Something rigid.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Prop {
    /// What it stands for.
    pub origin: Origin,
    /// It may be empty.
    pub name: Arc<str>,
    /// Its frame on the stage.
    pub pose: Pose,
    /// Stretches it along its own axes.
    pub scale: Vec3,
    /// What it is made of.
    pub pieces: Arc<[Piece]>,
    /// What it is there for.
    pub role: Role,
}

impl Prop {
    /// An actor with no name.
    pub fn new(origin: Origin, pose: Pose, pieces: impl Into<Arc<[Piece]>>) -> Self {
        let (name, pieces) = (Arc::default(), pieces.into());
        Self { origin, name, pose, scale: Vec3::ONE, pieces, role: Role::Actor }
    }

    /// Each piece, with what takes its mesh to the stage.
    pub fn placed_pieces(&self) -> impl Iterator<Item = (&Piece, Affine3A)> {
        let outer = transform(self.pose, self.scale);
        self.pieces.iter().map(move |piece| (piece, outer * transform(piece.pose, piece.scale)))
    }

    /// A box around it.
    pub fn bounds(&self) -> Aabb {
        Aabb::around(self.placed_pieces().flat_map(|(piece, placement)| {
            let Aabb { min, max } = piece.bounds;
            let center = placement.transform_point3(min.midpoint(max));
            let reach = placement.matrix3.abs() * ((max - min) / 2.0);
            [center - reach, center + reach]
        }))
    }
}

fn transform(pose: Pose, scale: Vec3) -> Affine3A {
    Affine3A::from_scale_rotation_translation(scale, pose.rotation, pose.position)
}

/// One mesh of a [`Prop`]. Pieces that share a mesh and a material are drawn in one call, and stored once.
#[derive(Clone, Debug)]
pub struct Piece {
    /// It may be empty.
    pub name: String,
    /// How it looks.
    pub material: Arc<Material>,
    /// Its frame in the prop's.
    pub pose: Pose,
    /// Stretches the mesh along its own axes.
    pub scale: Vec3,
    mesh: Arc<Mesh>,
    /// Of the mesh.
    bounds: Aabb,
}

impl Piece {
    /// A piece at its prop's origin.
    ///
    /// # Panics
    ///
    /// If the mesh has not a normal for each vertex, or a triangle's vertex is out of range.
    pub fn new(mesh: Arc<Mesh>, material: Arc<Material>) -> Self {
        assert_drawable(&mesh);
        let bounds = Aabb::around(mesh.positions.iter().copied());
        Self { name: String::new(), material, pose: Pose::IDENTITY, scale: Vec3::ONE, mesh, bounds }
    }

    /// Its triangles.
    pub fn mesh(&self) -> &Arc<Mesh> {
        &self.mesh
    }
}

fn assert_drawable(mesh: &Mesh) {
    let count = mesh.positions.len();
    assert_eq!(mesh.normals.len(), count, "a mesh that is drawn needs a normal for each vertex");
    let is_in_range = mesh.triangles.as_flattened().iter().all(|&at| (at as usize) < count);
    assert!(is_in_range, "a triangle has a vertex that its mesh has not");
}

/// A plane. It is drawn as far as can be seen, and recorded as far as anything goes.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Floor {
    /// It may be empty.
    pub name: Arc<str>,
    /// The plane is this frame's z = 0, seen from above.
    pub pose: Pose,
    /// How far it reaches at most along x and y, which may be infinite.
    pub extent: Vec2,
    /// The size that one unit of its texture coordinates covers.
    pub tile: Vec2,
    /// How it looks.
    pub material: Arc<Material>,
}

impl Floor {
    /// An endless one, of grey squares with sides of a metre.
    pub fn checkered(pose: Pose) -> Self {
        let (extent, tile) = (Vec2::INFINITY, Vec2::splat(2.0));
        Self { name: "floor".into(), pose, extent, tile, material: crate::paints::floor() }
    }

    /// The part of it that is under a box, as two triangles on the stage. There may be none.
    pub fn mesh_under(&self, bounds: Aabb) -> Option<Mesh> {
        let back = self.pose.inverse();
        let Aabb { min, max } = Aabb::around(bounds.corners().map(|at| back.transform_point(at)));
        let (min, max) = (min.truncate().max(-self.extent), max.truncate().min(self.extent));
        (min.cmplt(max).all() && (max - min).is_finite()).then(|| {
            let places = [min, Vec2::new(max.x, min.y), max, Vec2::new(min.x, max.y)];
            let positions = places.map(|at| self.pose.transform_point(at.extend(0.0)));
            let mut mesh = Mesh::new(positions.into(), vec![[0, 1, 2], [0, 2, 3]]);
            mesh.normals = vec![(self.pose.rotation * Vec3::Z).normalize(); 4];
            mesh.uvs = places.map(|at| Vec2::new(at.x, -at.y) / self.tile + 0.5).into();
            mesh
        })
    }
}

/// A surface whose every vertex moves: cloth, or the skin of a soft solid.
#[derive(Clone, Debug)]
pub struct Sheet {
    /// What it stands for.
    pub origin: Origin,
    /// How it looks.
    pub material: Arc<Material>,
    /// Whether a camera leaves it out of its frame.
    pub is_backdrop: bool,
    mesh: Mesh,
}

impl Sheet {
    /// A sheet whose vertices are given on the stage.
    ///
    /// # Panics
    ///
    /// As [`Piece::new`].
    pub fn new(origin: Origin, mesh: Mesh, material: Arc<Material>) -> Self {
        assert_drawable(&mesh);
        Self { origin, material, is_backdrop: false, mesh }
    }

    /// Its triangles.
    pub fn mesh(&self) -> &Mesh {
        &self.mesh
    }
}

/// Balls of one size: a fluid, or a rope.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Particles {
    /// What they stand for.
    pub origin: Origin,
    /// Their centres.
    pub positions: Vec<Vec3>,
    /// How far each one's colour is turned to white, from 0 to 1. It may be empty.
    pub foam: Vec<f32>,
    /// In metres.
    pub radius: f32,
    /// How they look. Its textures are not used.
    pub material: Arc<Material>,
    /// Whether a camera leaves them out of its frame.
    pub is_backdrop: bool,
}

impl Particles {
    /// With no foam.
    pub fn new(origin: Origin, positions: Vec<Vec3>, radius: f32, material: Arc<Material>) -> Self {
        Self { origin, positions, foam: Vec::new(), radius, material, is_backdrop: false }
    }
}

/// Stretches pieces that have a radius of 1, and go from z = −1 to 1, between two points.
pub(crate) fn rod(
    origin: Origin,
    [from, to]: [Vec3; 2],
    radius: f32,
    pieces: &Arc<[Piece]>,
) -> Prop {
    let rotation = Quat::from_rotation_arc(Vec3::Z, (to - from).normalize_or(Vec3::Z));
    let prop = Prop::new(origin, Pose::new(from.midpoint(to), rotation), Arc::clone(pieces));
    Prop { scale: Vec3::new(radius, radius, from.distance(to) / 2.0), ..prop }
}
