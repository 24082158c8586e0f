//! Finds a patch's contacts: the corners of where two features overlap, as seen along its normal.

use glam::DVec3;

use super::feature::{Corners, EDGE_ON, Feature};
use super::{Contact, Convex, Patch, Separation};

impl Patch {
    /// Between two solids. Its least distance is that of their separation.
    pub fn between(first: &Convex, second: &Convex, separation: &Separation) -> Self {
        let mut patch = Self::clipped(first, second, separation.normal);
        for contact in &mut patch.contacts {
            contact.distance = contact.distance.max(separation.distance);
        }
        patch.reach_down_to(separation.contact());
        patch
    }

    /// Between a solid and the plane through `origin`. Its least distance is the true one.
    pub fn over_plane(origin: DVec3, normal: DVec3, solid: &Convex) -> Self {
        let contact = |on_core: DVec3| {
            let height = (on_core - origin).dot(normal);
            Contact { point: on_core - normal * height, distance: height - solid.radius }
        };
        let mut patch = Self::new(normal, solid.size);
        patch.contacts.extend(solid.feature(-normal).corners.into_iter().map(contact));
        patch.reach_down_to(contact(solid.support(-normal)));
        patch
    }

    /// Between the features of two solids that face each other along `normal`. It may be empty.
    pub fn clipped(first: &Convex, second: &Convex, normal: DVec3) -> Self {
        let size = first.size.min(second.size);
        let mut patch = Self::new(normal, size);
        let mut add = |on_core: DVec3, gap: f64| {
            let distance = gap - first.radius - second.radius;
            patch.contacts.push(Contact { point: on_core + normal * first.radius, distance });
        };
        let (near, far) = (first.feature(normal), second.feature(-normal));
        let (near_cosine, far_cosine) = (near.normal.dot(normal), -far.normal.dot(normal));
        // The bias keeps parallel faces from taking turns, which would reorder the contacts.
        if near_cosine >= EDGE_ON && near_cosine >= far_cosine - 1e-3 {
            for (corner, gap) in over_face(&near, far.corners, normal, size) {
                add(corner - normal * gap, gap);
            }
        } else if far_cosine >= EDGE_ON {
            for (corner, gap) in over_face(&far, near.corners, -normal, size) {
                add(corner, gap);
            }
        } else if let [start, end] = near.corners[..] {
            along_edge([start, end], far.corners, normal, size).for_each(|(at, gap)| add(at, gap));
        }
        patch
    }
}

/// Clips `corners` to what lies over a face along `up`. Gives each with its height over the face.
fn over_face(
    face: &Feature,
    mut corners: Corners,
    up: DVec3,
    size: f64,
) -> impl Iterator<Item = (DVec3, f64)> {
    // An edge that lies along the face's border must not be lost to an error in the normal.
    let slack = size * if corners.len() == 2 { 1e-3 } else { 1e-6 };
    let middle = face.corners.iter().sum::<DVec3>() / face.corners.len() as f64;
    for (start, end) in sides(&face.corners) {
        let sideways = (end - start).cross(up).normalize_or_zero();
        let outwards = sideways * sideways.dot(start - middle).signum();
        corners = cut(&corners, |corner| (corner - start).dot(outwards) - slack);
    }
    let height = move |corner: DVec3| (corner - middle).dot(face.normal) / up.dot(face.normal);
    corners.into_iter().map(move |corner| (corner, height(corner)))
}

/// Clips `corners` to the length of an edge, and keeps those that are over it along `up`, as when
/// two logs lie together. Gives the points of the edge under them, with their heights.
fn along_edge(
    [start, end]: [DVec3; 2],
    corners: Corners,
    up: DVec3,
    size: f64,
) -> impl Iterator<Item = (DVec3, f64)> {
    let edge = end - start;
    let level = edge.reject_from_normalized(up);
    let share = move |corner: DVec3| (corner - start).dot(level) / level.length_squared();
    let corners = cut(&cut(&corners, |corner| -share(corner)), |corner| share(corner) - 1.0);
    corners.into_iter().filter_map(move |corner| {
        let foot = start + edge * share(corner);
        // So far aside, round surfaces are 0.25% of their radius further apart than is reported.
        let is_over = (corner - foot).reject_from_normalized(up).length() <= 0.1 * size;
        is_over.then(|| (foot, (corner - foot).dot(up)))
    })
}

/// The part of a polygon, segment or point where an affine function is not positive.
fn cut(corners: &[DVec3], excess: impl Fn(DVec3) -> f64) -> Corners {
    let mut kept = Corners::new();
    for (index, (start, end)) in sides(corners).enumerate() {
        let (from, to) = (excess(start), excess(end));
        // Round-off alone could overfill the list, with corners that add nothing.
        if from <= 0.0 {
            _ = kept.try_push(start);
        }
        let is_way_back = corners.len() == 2 && index == 1;
        if from * to < 0.0 && !is_way_back {
            _ = kept.try_push(start.lerp(end, from / (from - to)));
        }
    }
    kept
}

fn sides(corners: &[DVec3]) -> impl Iterator<Item = (DVec3, DVec3)> {
    corners.iter().copied().zip(corners.iter().copied().cycle().skip(1))
}
