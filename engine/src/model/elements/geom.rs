//! Shapes on bodies, and the pairs of them that can touch.

use std::sync::Arc;

use glam::Vec2;

use crate::material::{Material, Projection};
use crate::model::{BodyId, GeomId, Response, Softness};
use crate::pose::Pose;
use crate::shape::{Shape, TriangleMesh};

/// A shape fixed to a body.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Geom {
    /// Unique among geoms.
    pub name: Option<String>,
    /// The body that carries it.
    pub body: BodyId,
    /// Its frame in the body's. A mesh asset's is at its centre of mass, in its principal axes.
    pub pose: Pose,
    /// Its shape. For a mesh asset that is the convex hull, unless the geom is not tangible.
    pub shape: Shape,
    /// A mesh asset's own triangles, which rays meet in place of the hull.
    pub mesh: Option<TriangleMesh>,
    /// How far a plane reaches along x and y for rays. Zero is no bound; contacts never have one.
    pub extent: Vec2,
    /// Whether it can touch anything. If not, it costs nothing in a step.
    pub is_tangible: bool,
    /// Whether rays meet it. They pass through one that is wholly transparent.
    pub is_visible: bool,
    /// A number by which rays can be made to pass over it. As in MuJoCo, 0, 1 and 2 are drawn.
    pub group: i32,
    /// How it looks.
    pub material: Arc<Material>,
    /// How its material's textures are laid on it. `uvs` take the place of a flat projection.
    pub projection: Projection,
    /// Texture coordinates for the corners of each of its `mesh`'s triangles, if the asset has them.
    pub uvs: Option<Arc<[[Vec2; 3]]>>,
    /// Its coefficients of sliding, torsional and rolling friction. The last two are lengths.
    pub friction: [f32; 3],
    /// Against a geom of lower priority, its friction and softness hold unmixed.
    pub priority: i32,
}

/// Two geoms that may touch, with their contact parameters.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct ContactPair {
    /// The two geoms. A contact's normal points from the first to the second.
    pub geoms: [GeomId; 2],
    /// Whether its parameters were given, and not mixed from those of the geoms.
    pub is_explicit: bool,
    /// The distance below which they push each other.
    pub margin: f32,
    /// How many motions a contact resists: 1 has no friction, 3 sliding, 4 torsion too, 6 rolling too.
    pub dimensions: usize,
    /// Sliding along each tangent, torsion, and rolling about each tangent.
    pub friction: [f32; 5],
    /// How the contact yields.
    pub softness: Softness,
    /// Under elliptic cones, a response for the friction in place of the softness's.
    pub friction_response: Option<Response>,
}

/// A named frame on a body.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Site {
    /// Unique among sites.
    pub name: Option<String>,
    /// The body that carries it.
    pub body: BodyId,
    /// Its frame in the body's.
    pub pose: Pose,
    /// The zone in which a touch sensor on it feels contacts.
    pub shape: Shape,
    /// As for a geom.
    pub group: i32,
    /// How it looks.
    pub material: Arc<Material>,
}
