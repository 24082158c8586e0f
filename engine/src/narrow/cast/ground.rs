//! Rays against heightfields and meshes. Neither lets a ray slip through a seam.

use glam::DVec3;

use super::{Hit, Nearest, Ray};
use crate::narrow::terrain::Surface;
use crate::shape::{HeightInterpolation, Heightfield, TriangleMesh};

pub(super) fn ray_on_mesh(ray: &Ray, mesh: &TriangleMesh, most: f64) -> Option<Hit> {
    // Without it, round-off could rule out a flat box that the ray meets on its border.
    let padding = DVec3::splat(1e-12 * (ray.origin.length() + f64::from(mesh.bounds().reach())));
    let nearest = Nearest::new(most);
    mesh.search(
        |bounds| {
            ray.through_box(bounds, padding).is_some_and(|span| span.is_within(nearest.limit()))
        },
        |triangle| nearest.offer(ray_on_triangle(ray, mesh.corners(triangle))),
    );
    nearest.hit.get()
}

/// Seen along the ray, the triangle must surround it. Triangles that share an edge get exactly
/// opposite areas for that edge, so one of them takes the ray.
fn ray_on_triangle(ray: &Ray, corners: [DVec3; 3]) -> Option<Hit> {
    let (right, up) = ray.direction.any_orthonormal_pair();
    let offsets = corners.map(|corner| corner - ray.origin);
    let [a, b, c] = offsets.map(|offset| glam::dvec2(offset.dot(right), offset.dot(up)));
    let areas = DVec3::new(b.perp_dot(c), c.perp_dot(a), a.perp_dot(b));
    if areas.min_element() < 0.0 && areas.max_element() > 0.0 {
        return None;
    }
    let depths = DVec3::from_array(offsets.map(|offset| offset.dot(ray.direction)));
    let distance = areas.dot(depths) / areas.element_sum();
    let normal = (corners[1] - corners[0]).cross(corners[2] - corners[0]);
    (distance >= 0.0).then(|| ray.hit(distance, normal * -normal.dot(ray.direction).signum()))
}

/// Walks the cells under the ray, until it is no longer above the ground.
pub(super) fn ray_on_heightfield(ray: &Ray, field: &Heightfield, most: f64) -> Option<Hit> {
    cross_heightfield(ray, field, most, 1.0)
}

/// How far a ray that starts underground goes before it comes out, by the top or any other side.
pub(super) fn ray_out_of_heightfield(ray: &Ray, field: &Heightfield) -> Option<f64> {
    let by_top = cross_heightfield(ray, field, f64::INFINITY, -1.0).map(|hit| hit.distance);
    by_top.or(ray.through_box(&field.bounds(), DVec3::ZERO).map(|span| span.exit))
}

/// `side` is 1 for a ray from above the surface, and −1 for one from below.
fn cross_heightfield(ray: &Ray, field: &Heightfield, most: f64, side: f64) -> Option<Hit> {
    let span = ray.through_box(&field.bounds(), DVec3::ZERO).filter(|span| span.is_within(most))?;
    let origin = field.to_grid(ray.origin.truncate());
    let velocity = ray.direction.truncate() / field.spacing();
    let grid_at = |distance: f64| origin + velocity * distance;
    let clearance =
        |distance: f64| side * (ray.at(distance).z - field.height_at(grid_at(distance)));
    let on_surface = |distance: f64| ray.hit(distance, field.normal_at(grid_at(distance)));

    let (mut start, last) = (span.enter.max(0.0), span.exit.min(most));
    // A ray that comes in by a side or the base may be underground already.
    if clearance(start) < -1e-9 * (1.0 + start) {
        return ray.entering(span);
    }
    let mut cell = field.cell_at(grid_at(start));
    loop {
        let to_border = [0, 1].map(|axis| {
            let border = f64::from(cell[axis] + u32::from(velocity[axis] > 0.0));
            let distance = (border - origin[axis]) / velocity[axis];
            if velocity[axis] == 0.0 { f64::INFINITY } else { distance }
        });
        let axis = usize::from(to_border[1] < to_border[0]);
        let end = to_border[axis].min(last).max(start);

        // On each side of a turning point, the clearance only rises or only falls.
        let within = grid_at(start) - cell.as_dvec2();
        let to_turn = match field.interpolation() {
            HeightInterpolation::Triangles => (within.y - within.x) / (velocity.x - velocity.y),
            HeightInterpolation::Bilinear => {
                let (rise, twist) = (field.cell(cell).rise(), field.cell(cell).twist());
                let slope = (rise + twist * glam::dvec2(within.y, within.x)).dot(velocity);
                (ray.direction.z - slope) / (2.0 * twist * velocity.element_product())
            }
        };
        let turn = (start + to_turn).max(start).min(end);
        for (above, below) in [(start, turn), (turn, end)] {
            if clearance(below) <= 0.0 {
                return Some(on_surface(root_between(above, below, clearance)));
            }
        }

        let next = cell[axis].checked_add_signed(if velocity[axis] > 0.0 { 1 } else { -1 });
        cell[axis] = next.filter(|&next| next < field.cells()[axis] && end < last)?;
        start = end;
    }
}

/// Where a quadratic, which only falls from `start` to `end`, comes down to zero.
fn root_between(start: f64, end: f64, quadratic: impl Fn(f64) -> f64) -> f64 {
    let [first, middle, last] = [start, start.midpoint(end), end].map(quadratic);
    if first <= 0.0 {
        return start;
    }
    // It is `first − fall s + bend s²`, as `s` goes from 0 to 1.
    let bend = 2.0 * (first - 2.0 * middle + last);
    let fall = first - last + bend;
    let share = 2.0 * first / (fall + (fall * fall - 4.0 * bend * first).max(0.0).sqrt());
    start + (end - start) * share.clamp(0.0, 1.0)
}
