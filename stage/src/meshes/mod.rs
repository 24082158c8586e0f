//! Shapes as triangles, each made once.

mod facets;
mod primitives;
mod projection;

use std::sync::Arc;

use phalanx::animation::Mesh;
use phalanx::glam::{Vec2, Vec3};
use phalanx::{Material, Projection, Shape, TriangleMesh};
use rustc_hash::FxHashMap;

use crate::Piece;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Form {
    Sphere,
    Cube,
    Cylinder,
    Cone,
    /// By the bits of its half length, in radii.
    Capsule(u32),
    /// By the addresses of its vertices and of its texture coordinates.
    Shared(usize, usize),
}

#[derive(Default)]
pub(crate) struct Tessellator {
    /// The shape keeps its addresses from being used again.
    made: FxHashMap<Form, (Arc<Mesh>, Option<Shape>)>,
}

impl Tessellator {
    pub fn forget_unused(&mut self) {
        self.made.retain(|_, (mesh, _)| Arc::strong_count(mesh) > 1);
    }

    /// `None` for a plane.
    pub fn piece(
        &mut self,
        shape: &Shape,
        material: Arc<Material>,
        projection: Projection,
    ) -> Option<Piece> {
        let (mut mesh, scale) = self.scaled_mesh(shape)?;
        if material.textures().iter().any(Option::is_some) {
            mesh = Arc::new(projection::textured(&mesh, scale, projection));
        }
        let mut piece = Piece::new(mesh, material);
        piece.scale = scale;
        Some(piece)
    }

    /// A mesh that has texture coordinates for each triangle's corners.
    pub fn mapped(&mut self, mesh: &TriangleMesh, uvs: &[[Vec2; 3]]) -> Arc<Mesh> {
        let form = Form::Shared(mesh.vertices().as_ptr().addr(), uvs.as_ptr().addr());
        let make = || facets::creased(mesh.vertices(), mesh.triangles(), Some(uvs));
        self.once(form, Some(&Shape::Mesh(mesh.clone())), make)
    }

    /// Of radius 1, from z = −1 to 1, as is the [`cone`](Self::cone).
    pub fn cylinder(&mut self) -> Arc<Mesh> {
        self.once(Form::Cylinder, None, primitives::cylinder)
    }

    pub fn cone(&mut self) -> Arc<Mesh> {
        self.once(Form::Cone, None, primitives::cone)
    }

    pub fn sphere(&mut self) -> Arc<Mesh> {
        self.once(Form::Sphere, None, || primitives::capsule(0.0))
    }

    fn scaled_mesh(&mut self, shape: &Shape) -> Option<(Arc<Mesh>, Vec3)> {
        let shared = |vertices: &[Vec3]| Form::Shared(vertices.as_ptr().addr(), 0);
        Some(match *shape {
            Shape::Sphere { radius } => (self.sphere(), Vec3::splat(radius)),
            Shape::Ellipsoid { radii } => (self.sphere(), radii),
            Shape::Box { half_extents } => {
                (self.once(Form::Cube, None, primitives::cube), half_extents)
            }
            Shape::Cylinder { radius, half_length } => {
                (self.cylinder(), Vec3::new(radius, radius, half_length))
            }
            Shape::Capsule { radius, half_length } => {
                let ratio = half_length / radius;
                let make = || primitives::capsule(ratio);
                (self.once(Form::Capsule(ratio.to_bits()), None, make), Vec3::splat(radius))
            }
            Shape::Hull(ref hull) => {
                let make =
                    || facets::creased(hull.vertices(), &Vec::from_iter(hull.triangles()), None);
                (self.once(shared(hull.vertices()), Some(shape), make), Vec3::ONE)
            }
            Shape::Mesh(ref mesh) => {
                let make = || facets::creased(mesh.vertices(), mesh.triangles(), None);
                (self.once(shared(mesh.vertices()), Some(shape), make), Vec3::ONE)
            }
            Shape::Heightfield(ref field) => (Arc::new(facets::terrain(field)), Vec3::ONE),
            _ => return None,
        })
    }

    fn once(
        &mut self,
        form: Form,
        shape: Option<&Shape>,
        make: impl FnOnce() -> Mesh,
    ) -> Arc<Mesh> {
        Arc::clone(&self.made.entry(form).or_insert_with(|| (Arc::new(make()), shape.cloned())).0)
    }
}

/// Adds a vertex, and returns its index.
fn push_vertex(mesh: &mut Mesh, position: Vec3, normal: Vec3) -> u32 {
    mesh.positions.push(position);
    mesh.normals.push(normal);
    mesh.positions.len() as u32 - 1
}

/// Adds a flat convex polygon, whose corners go anticlockwise.
fn push_face(mesh: &mut Mesh, corners: &[Vec3], normal: Vec3) {
    let indices = Vec::from_iter(corners.iter().map(|&at| push_vertex(mesh, at, normal)));
    push_fan(mesh, &indices);
}

fn push_fan(mesh: &mut Mesh, corners: &[u32]) {
    mesh.triangles.extend(corners.windows(2).skip(1).map(|side| [corners[0], side[0], side[1]]));
}
