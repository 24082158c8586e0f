//! A solid against one triangle of a surface.
//!
//! Alone, a triangle can push in any direction from its edges and corners, and would trip whatever
//! slides on to it. The surface pushes along a normal only from where it is highest along that
//! normal. So if a neighbour climbs on from the edge or corner, the contact is a ghost, and the
//! triangle may push only along its own normal.

use glam::DVec3;

use super::Surface;
use crate::narrow::convex::{Convex, Patch, Separation};

/// A slope that counts as level, in radians. It is well above the error of a normal.
const LEVEL: f64 = 1e-3;

/// The cosine of 45°. A solid that would leave a triangle more sideways than this only grazes it.
const LEAST_FACING: f64 = std::f64::consts::FRAC_1_SQRT_2;

/// How far a patch can be trusted before the other triangles have been met.
pub(super) enum Trust {
    Sure,
    /// The solid may be deep in the triangle, or may rest on a ledge of which the triangle is the
    /// side. It counts unless the solid is pushed out, and only in other directions.
    Doubtful,
    /// It is with the triangle's plane, where that runs on from a hollow, so that a fast ball knows
    /// of a ramp before it is over it. It counts where the plane is underground.
    Extended,
    /// An overlap along a ghost's normal, which counts only if nothing else pushes the solid out.
    /// Around a sharp vertex, that can be all there is.
    Ghost,
}

/// Reports the patches between a solid and one triangle of a surface.
pub(super) fn touch<S: Surface>(
    surface: &S,
    triangle: [S::Vertex; 3],
    solid: &Convex,
    margin: f64,
    mut found: impl FnMut(Trust, Patch),
) {
    let corners @ [a, b, c] = surface.corners(triangle);
    let front = (b - a).cross(c - a).normalize();
    let clearance = (solid.extreme(-front) - a).dot(front);
    if clearance >= margin {
        return;
    }
    let facet = Convex::triangle(corners);
    let Some(separation) = Separation::between(&facet, solid, margin) else { return };
    let facing = separation.normal.dot(front);
    let alone = || Patch::between(&facet, solid, &separation);
    let along_front = || Patch::clipped(&facet, solid, front);

    if facing >= -LEVEL {
        let is_head_on = facing >= 1.0 - LEVEL * LEVEL / 2.0;
        let climb = (!is_head_on).then(|| climb(surface, triangle, corners, separation.normal));
        let Some(climb) = climb.flatten() else { return found(Trust::Sure, alone()) };
        if clearance >= 0.0 && climb.dot(front) > LEVEL {
            found(Trust::Extended, Patch::over_plane(a, front, solid));
        }
    }
    let is_in_front = (solid.center() - a).dot(front) >= 0.0;
    if facing >= LEAST_FACING || clearance >= 0.0 {
        found(Trust::Sure, along_front());
    } else if separation.distance < 0.0 && is_in_front {
        found(Trust::Doubtful, along_front());
    }
    if separation.distance < 0.0 && (is_in_front || facing > LEVEL) {
        found(Trust::Ghost, alone());
    }
}

/// The steepest way in which the surface climbs along `up` from a triangle's highest edge or
/// corner, as a unit vector. `None` if that is a ridge, a peak or the surface's border.
fn climb<S: Surface>(
    surface: &S,
    triangle: [S::Vertex; 3],
    corners: [DVec3; 3],
    up: DVec3,
) -> Option<DVec3> {
    let highest = |a: &DVec3, b: &DVec3| a.dot(up).total_cmp(&b.dot(up));
    let top = (0..3).max_by(|&a, &b| highest(&corners[a], &corners[b]))?;
    let towards = |point: DVec3| (point - corners[top]).normalize_or_zero();
    let level_edge = [(top + 1) % 3, (top + 2) % 3]
        .map(|end| (triangle[end], towards(corners[end])))
        .into_iter()
        .max_by(|a, b| highest(&a.1, &b.1))
        .filter(|(_, along)| along.dot(up) >= -LEVEL);

    let (end, along) = level_edge.unwrap_or((triangle[top], DVec3::ZERO));
    let neighbours = surface.triangles_at(triangle[top]).filter(|other| other.contains(&end));
    (neighbours.flatten())
        .filter(|vertex| !triangle.contains(vertex))
        .map(|vertex| towards(surface.position(vertex)))
        .map(|way| (way - along * way.dot(along)).normalize_or_zero())
        .max_by(highest)
        .filter(|way| way.dot(up) > LEVEL)
}
