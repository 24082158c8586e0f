//! The part of a core that would rest on a plane: a face, an edge or a point.

use std::f64::consts::FRAC_1_SQRT_2;

use arrayvec::ArrayVec;
use glam::{DVec2, DVec3};

use super::{Convex, Core};
use crate::shape::{ConvexHull, Face};

/// A face whose normal has a smaller cosine than this with a direction is seen edge-on.
pub(super) const EDGE_ON: f64 = 0.05;

/// Clipping a face to another adds at most a corner for each of the other's sides.
pub(super) const MOST_CORNERS: usize = 2 * Face::LONGEST_OUTLINE;

pub(super) type Corners = ArrayVec<DVec3, MOST_CORNERS>;

pub(super) struct Feature {
    /// A face's run round it, one way or the other.
    pub corners: Corners,
    /// A face's outward unit normal. Edges and points have zero.
    pub normal: DVec3,
}

impl Convex<'_> {
    /// The feature that is furthest along a unit `direction`. It is as large as may be, since what
    /// is tilted now may lie flat before contacts are found again.
    pub(super) fn feature(&self, direction: DVec3) -> Feature {
        let mut feature = self.core.feature(self.axes.transpose() * direction);
        feature.normal = self.axes * feature.normal;
        feature.corners.iter_mut().for_each(|corner| *corner = self.place(*corner));
        feature
    }
}

impl Core<'_> {
    fn feature(&self, direction: DVec3) -> Feature {
        match *self {
            Self::Point | Self::Ellipsoid { .. } => {
                Feature::new([self.support(direction)], DVec3::ZERO)
            }
            Self::Segment { half_length } => Feature::along_z(DVec2::ZERO, half_length),
            Self::Cylinder { radius, half_length } if direction.z.abs() < FRAC_1_SQRT_2 => {
                Feature::along_z(direction.truncate().normalize() * radius, half_length)
            }
            Self::Cylinder { radius, half_length } => {
                let side = direction.z.signum();
                let rim = dodecagon().map(|corner| (corner * radius).extend(side * half_length));
                Feature::new(rim, DVec3::Z * side)
            }
            Self::Box { half_extents } => {
                let axis = direction.abs().max_position();
                let [normal, u, v] = [0, 1, 2].map(|step| DVec3::AXES[(axis + step) % 3]);
                let normal = normal * direction[axis].signum();
                let corners = [u + v, v - u, -u - v, u - v];
                Feature::new(corners.map(|corner| (normal + corner) * half_extents), normal)
            }
            Self::Hull(hull) => {
                let face = resting_face(hull, direction);
                Feature::new(face.outline.iter().map(|&corner| hull.vertex(corner)), face.normal)
            }
            Self::Triangle(mut corners) => {
                let [a, b, c] = corners;
                let normal = (b - a).cross(c - a).normalize();
                if normal.dot(direction).abs() >= EDGE_ON {
                    return Feature::new(corners, normal * normal.dot(direction).signum());
                }
                corners.sort_by(|a, b| b.dot(direction).total_cmp(&a.dot(direction)));
                Feature::new([corners[0], corners[1]], DVec3::ZERO)
            }
        }
    }
}

impl Feature {
    fn new(corners: impl IntoIterator<Item = DVec3>, normal: DVec3) -> Self {
        Self { corners: corners.into_iter().collect(), normal }
    }

    fn along_z(place: DVec2, half_length: f64) -> Self {
        Self::new([place.extend(-half_length), place.extend(half_length)], DVec3::ZERO)
    }
}

/// Stands for a unit circle. It turns with its cylinder, so contacts stay put as that wobbles.
fn dodecagon() -> impl Iterator<Item = DVec2> {
    let step = DVec2::new(0.75_f64.sqrt(), 0.5);
    std::iter::successors(Some(DVec2::X), move |corner| Some(corner.rotate(step))).take(12)
}

/// Of the two faces along the most level edge at the furthest vertex, the more level one.
///
/// The most level face of all need not hold that edge, and a blade would then rock from end to end.
fn resting_face(hull: &ConvexHull, direction: DVec3) -> &Face {
    let tip = hull.furthest_vertex(direction);
    // The signed square of its sine, which needs no root.
    let slope = |to: u32| {
        let edge = hull.vertex(to) - hull.vertex(tip);
        edge.dot(direction) * edge.dot(direction).abs() / edge.length_squared()
    };
    let mut best = (&hull.polygons()[0], [f64::NEG_INFINITY; 2]);
    for face in hull.polygons_at(tip) {
        let Some(at) = face.corners.iter().position(|&corner| corner == tip) else { continue };
        let count = face.corners.len();
        let [before, after] = [count - 1, 1].map(|step| slope(face.corners[(at + step) % count]));
        let levelness = [before.max(after), face.normal.dot(direction)];
        if levelness > best.1 {
            best = (face, levelness);
        }
    }
    best.0
}
