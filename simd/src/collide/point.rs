//! The nearest point of an ellipsoid, and of a triangle.

use super::{Contact, Sphere};
use crate::{Vec3, Wide};

/// Enough to place the nearest point of an ellipsoid that is twenty times as long as it is thick.
const NEWTON_ROUNDS: usize = 5;

/// One contact, with the nearest point of an ellipsoid that is centred on the origin and its axes.
///
/// That point is `pᵢ rᵢ² / (t + rᵢ²)`, for the `t` at which `uᵢ = pᵢ rᵢ / (t + rᵢ²)` is a unit vector.
/// `1/|u|` is concave and nearly straight in `t`, so Newton's method closes in on it from below.
#[inline(always)]
pub fn sphere_ellipsoid<L: Wide>(sphere: Sphere<L>, radii: Vec3<L>) -> [Contact<L>; 1] {
    let (squares, scaled) = (radii.scale(radii), sphere.center.scale(radii));
    let bounds = scaled.abs() - squares;
    let lowest = squares.x.min(squares.y).min(squares.z) * -0.999;
    let bound = bounds.x.max(bounds.y).max(bounds.z).max(lowest);
    // A step from zero lands below the root too. By a thin rim, it lands far closer than the bounds.
    let mut t = newton_step(squares, scaled, L::zero()).max(bound);
    for _ in 0..NEWTON_ROUNDS {
        t += newton_step(squares, scaled, t).max(L::zero());
    }
    let towards = sphere.center.scale(reciprocals(squares, t));
    let (outward, _) = towards.direction_or(Vec3::splat(Vec3::Z));
    let height = sphere.center.dot(outward) - radii.scale(outward).length();
    [Contact::from_surface(sphere, outward, height)]
}

/// Towards `1/|u| = 1`. It is NaN at the ellipsoid's centre.
#[inline(always)]
fn newton_step<L: Wide>(squares: Vec3<L>, scaled: Vec3<L>, t: L) -> L {
    let weights = reciprocals(squares, t);
    let u = scaled.scale(weights);
    let square = u.length_squared();
    (square.sqrt() - L::one()) * square / u.scale(u).dot(weights)
}

#[inline(always)]
fn reciprocals<L: Wide>(values: Vec3<L>, added: L) -> Vec3<L> {
    let one = L::one();
    Vec3::new(one / (values.x + added), one / (values.y + added), one / (values.z + added))
}

/// The way from the nearest point of a triangle to `point`, and where that is not on an edge.
///
/// `front` is the unit normal from which the corners run anticlockwise.
#[inline(always)]
pub fn from_triangle<L: Wide>(
    point: Vec3<L>,
    [a, b, c]: [Vec3<L>; 3],
    front: Vec3<L>,
) -> (Vec3<L>, L::Mask) {
    let (mut way, mut least_rank, mut least_inward) = from_edge(point - a, b - a, front);
    for (start, end) in [(b, c), (c, a)] {
        let (other, rank, inward) = from_edge(point - start, end - start, front);
        way = Vec3::select(rank.less(least_rank), other, way);
        (least_rank, least_inward) = (least_rank.min(rank), least_inward.min(inward));
    }
    let is_over_face = !least_inward.less(L::zero());
    (Vec3::select(is_over_face, front * (point - a).dot(front), way), is_over_face)
}

/// The way from an edge that starts at the origin, a rank that is least for the nearest edge, and a
/// number that is positive on its inner side.
#[inline(always)]
fn from_edge<L: Wide>(point: Vec3<L>, edge: Vec3<L>, front: Vec3<L>) -> (Vec3<L>, L, L) {
    let (along, inward) = (point.dot(edge) / edge.length_squared(), point.dot(front.cross(edge)));
    let way = point - edge * along.clamp(L::zero(), L::one());
    // An edge that the point is beside is the nearest. By length alone, rounding could favour a corner.
    let is_beside = inward.less(L::zero()) & along.greater(L::zero()) & along.less(L::one());
    (way, way.length_squared().only(!is_beside), inward)
}
