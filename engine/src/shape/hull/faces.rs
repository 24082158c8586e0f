//! Merges a hull's triangles into polygons, so that a flat side rests on all of its corners.

use glam::{DVec2, DVec3, Vec3};

use super::quickhull::{Triangle, neighbours};

/// A flat side of a hull.
#[derive(Debug, PartialEq)]
pub(crate) struct Face {
    /// A unit vector, outwards.
    pub normal: DVec3,
    /// The plane's distance from the origin, along the normal.
    offset: f64,
    /// Indices of vertices, anticlockwise as seen from outside.
    pub corners: Vec<u32>,
    /// The corners that contacts are clipped to: all, or those that best keep the face's shape.
    pub outline: Vec<u32>,
}

impl Face {
    pub const LONGEST_OUTLINE: usize = 16;

    /// How far a point is outside this face's plane.
    pub fn height_of(&self, point: DVec3) -> f64 {
        self.normal.dot(point) - self.offset
    }
}

/// The vertices and faces of a hull. A face takes in every point within `tolerance` of its plane.
pub(super) fn merge(
    points: &[Vec3],
    mut triangles: Vec<Triangle>,
    tolerance: f64,
) -> (Vec<Vec3>, Vec<Face>) {
    let position = |index: u32| points[index as usize].as_dvec3();
    let neighbours = neighbours(points.len(), &triangles);

    // The largest triangles have the truest normals, so they found the faces.
    let area = |triangle: &Triangle| triangle.normal.as_dvec3().length_squared();
    triangles.sort_by(|a, b| area(b).total_cmp(&area(a)));
    let mut planes_at = vec![Vec::new(); points.len()];
    let mut faces = Vec::new();
    for (plane, triangle) in triangles.iter().enumerate() {
        let [a, b, c] = triangle.corners.map(|corner| &planes_at[corner]);
        if a.iter().any(|shared| [b, c].iter().all(|at| at.binary_search(shared).is_ok())) {
            continue;
        }
        let normal = triangle.normal.as_dvec3().normalize();
        let height = |&index: &u32| normal.dot(position(index));
        // On a convex surface, the points near a supporting plane are joined to each other.
        let mut offset = height(&(triangle.corners[0] as u32));
        let (least, (across, along)) = (offset - tolerance, normal.any_orthonormal_pair());
        let (mut in_plane, mut pending) = (Vec::new(), vec![triangle.corners[0] as u32]);
        while let Some(index) = pending.pop() {
            if height(&index) >= least && planes_at[index as usize].last() != Some(&plane) {
                planes_at[index as usize].push(plane);
                offset = offset.max(height(&index));
                let place = DVec2::new(across.dot(position(index)), along.dot(position(index)));
                in_plane.push(Corner { index, place });
                pending.extend(neighbours.of(index));
            }
        }

        let mut polygon = convex_polygon(in_plane);
        if polygon.len() >= 3 {
            let corners = simplify(&mut polygon, tolerance, usize::MAX);
            let outline = simplify(&mut polygon, tolerance, Face::LONGEST_OUTLINE);
            faces.push(Face { normal, offset, corners, outline });
        }
    }
    (keep_corners(points, &mut faces), faces)
}

/// A point in the plane of a face.
#[derive(Clone, Copy)]
struct Corner {
    index: u32,
    place: DVec2,
}

/// The outermost points, anticlockwise, by Andrew's monotone chain.
fn convex_polygon(mut points: Vec<Corner>) -> Vec<Corner> {
    points.sort_by(|a, b| a.place.x.total_cmp(&b.place.x).then(a.place.y.total_cmp(&b.place.y)));
    let mut polygon = Vec::new();
    for _half in 0..2 {
        let start = polygon.len();
        for &next in &points {
            while let [.., Corner { place: before, .. }, Corner { place, .. }] = polygon[start..]
                && (place - before).perp_dot(next.place - place) <= 0.0
            {
                polygon.pop();
            }
            polygon.push(next);
        }
        polygon.pop();
        points.reverse();
    }
    polygon
}

/// Cuts off the corners that stand out least, until at `most` remain and each stands out by more
/// than the `tolerance`. Returns their indices.
fn simplify(polygon: &mut Vec<Corner>, tolerance: f64, most: usize) -> Vec<u32> {
    while polygon.len() > 3 {
        let count = polygon.len();
        let prominence = |at: usize| {
            let [before, place, after] = [count - 1, 0, 1].map(|k| polygon[(at + k) % count].place);
            let chord = after - before;
            let along = ((place - before).dot(chord) / chord.length_squared()).clamp(0.0, 1.0);
            (at, place.distance(before + chord * along))
        };
        match (0..count).map(prominence).min_by(|a, b| a.1.total_cmp(&b.1)) {
            Some((at, least)) if least <= tolerance || count > most => polygon.remove(at),
            _ => break,
        };
    }
    polygon.iter().map(|corner| corner.index).collect()
}

/// The points that are corners of faces. The faces are made to index this list.
fn keep_corners(points: &[Vec3], faces: &mut [Face]) -> Vec<Vec3> {
    let mut used: Vec<u32> = faces.iter().flat_map(|face| &face.corners).copied().collect();
    used.sort_unstable();
    used.dedup();
    for face in faces {
        for corner in face.corners.iter_mut().chain(&mut face.outline) {
            *corner = used.partition_point(|index| index < corner) as u32;
        }
    }
    used.iter().map(|&index| points[index as usize]).collect()
}
