//! Which bones are limbs, and a capsule for the points that each carries.

use glam::{DMat3, DVec3, Vec3};

use crate::animation::Skeleton;

/// A bone whose points span less than this share of the whole figure hands them to its parent.
const LEAST_SPAN: f32 = 0.08;

/// Unless it lies between two limbs, and is longer than this share.
const LEAST_LINK: f32 = 0.04;

/// The middle of a twist bone's points is within this share of its parent's length of that bone.
const TWIST_REACH: f32 = 0.2;

/// A bone with more children than this is no arm or leg.
const MOST_SIBLINGS: usize = 16;

/// The share of its points that lie within a capsule's radius of its axis.
const ENCLOSED: f64 = 0.7;

/// No capsule is thinner than this share of the whole figure.
const LEAST_RADIUS: f32 = 0.015;

pub(super) struct Capsule {
    pub ends: [Vec3; 2],
    pub radius: f32,
}

impl Capsule {
    fn distance_to(&self, point: Vec3) -> f32 {
        distance_to_segment(point, self.ends) - self.radius
    }
}

/// Each bone that is to be a limb, parents first. `clouds` has each bone's points.
pub(super) fn capsules(skeleton: &Skeleton, mut clouds: Vec<Vec<Vec3>>) -> Vec<(usize, Capsule)> {
    let (size, origins) = (span(clouds.iter().flatten()), origins(skeleton));
    merge_twist_bones(skeleton, &origins, &mut clouds);
    let mut is_limb = vec![false; clouds.len()];
    let mut is_under_points = vec![false; clouds.len()];
    for bone in skeleton.parents_first() {
        let parent = skeleton.bones()[bone].parent;
        is_under_points[bone] =
            parent.is_some_and(|up| is_under_points[up] || !clouds[up].is_empty());
    }
    // For each bone, the joints of the nearest limbs below it.
    let mut sockets = vec![Vec::new(); clouds.len()];
    for bone in skeleton.parents_first().rev() {
        // A clip that turns a long bone between two limbs moves the lower one's joint, so that bone
        // must be a limb too, however little skin it has.
        let is_far = |socket: &Vec3| socket.distance(origins[bone]) > LEAST_LINK * size;
        let is_link = is_under_points[bone] && sockets[bone].iter().any(is_far);
        is_limb[bone] = span(clouds[bone].iter()) > LEAST_SPAN * size;
        if is_link && !is_limb[bone] {
            is_limb[bone] = true;
            clouds[bone].extend(sockets[bone].iter().chain([&origins[bone]]));
        }
        let Some(parent) = skeleton.bones()[bone].parent else { continue };
        if is_limb[bone] {
            sockets[parent].push(origins[bone]);
        } else {
            hand_up(&mut clouds, bone, parent);
            hand_up(&mut sockets, bone, parent);
        }
    }
    let limbs = skeleton.parents_first().filter(|&bone| is_limb[bone]);
    limbs.map(|bone| (bone, around(&clouds[bone], LEAST_RADIUS * size))).collect()
}

/// A bone that ends a branch, and whose points lie along the way from its parent to a sibling, only
/// spreads that parent's twist.
fn merge_twist_bones(skeleton: &Skeleton, origins: &[Vec3], clouds: &mut [Vec<Vec3>]) {
    // For each bone, its children that have points or lead to some.
    let mut branches = vec![Vec::new(); clouds.len()];
    for bone in skeleton.parents_first().rev() {
        let has_points = !clouds[bone].is_empty() || !branches[bone].is_empty();
        if let Some(parent) = skeleton.bones()[bone].parent.filter(|_| has_points) {
            branches[parent].push(bone);
        }
    }
    for (parent, children) in
        branches.iter().enumerate().filter(|(_, own)| own.len() <= MOST_SIBLINGS)
    {
        for &leaf in children.iter().filter(|&&child| branches[child].is_empty()) {
            let center = center(&clouds[leaf]).as_vec3();
            let lies_along = |&sibling: &usize| {
                let ends = [origins[parent], origins[sibling]];
                distance_to_segment(center, ends) < TWIST_REACH * ends[0].distance(ends[1])
            };
            if children.iter().filter(|&&other| other != leaf).any(lies_along) {
                hand_up(clouds, leaf, parent);
            }
        }
    }
}

/// For each limb that has none above it, but for the root, the bone of the limb that it is to hang from.
///
/// Control rigs export arms or feet outside the body's own branch. Such a branch hangs from the limb
/// nearest to its joint, and the root is the top of the branch with the most limbs.
pub(super) fn adoptions(skeleton: &Skeleton, limbs: &[(usize, Capsule)]) -> Vec<Option<usize>> {
    let (origins, mut branches) = (origins(skeleton), Vec::<Vec<usize>>::new());
    let (mut limb_of, mut branch_of) = (vec![None; origins.len()], vec![None; origins.len()]);
    limbs.iter().enumerate().for_each(|(limb, &(bone, _))| limb_of[bone] = Some(limb));
    for bone in skeleton.parents_first() {
        branch_of[bone] = skeleton.bones()[bone].parent.and_then(|parent| branch_of[parent]);
        if let Some(limb) = limb_of[bone] {
            let branch = *branch_of[bone].get_or_insert(branches.len());
            branches.resize(branches.len().max(branch + 1), Vec::new());
            branches[branch].push(limb);
        }
    }

    // Prim's algorithm. Each branch that is still loose has its distance from the rest.
    let mut parents = vec![None; limbs.len()];
    let mut loose = Vec::from_iter(branches.into_iter().map(|branch| (f32::INFINITY, branch)));
    let mut next = (0..loose.len()).rev().max_by_key(|&branch| loose[branch].1.len());
    while let Some((_, joined)) = next.map(|branch| loose.remove(branch)) {
        for (distance, branch) in &mut loose {
            for (bone, capsule) in joined.iter().map(|&limb| &limbs[limb]) {
                let own = capsule.distance_to(origins[limbs[branch[0]].0]);
                if own < *distance {
                    (*distance, parents[branch[0]]) = (own, Some(*bone));
                }
            }
        }
        next = (0..loose.len()).min_by(|&one, &other| loose[one].0.total_cmp(&loose[other].0));
    }
    parents
}

/// Where each bone is at rest.
pub(super) fn origins(skeleton: &Skeleton) -> Vec<Vec3> {
    skeleton.rest_matrices().iter().map(|bone| bone.translation()).collect()
}

fn hand_up(lists: &mut [Vec<Vec3>], bone: usize, parent: usize) {
    let mut own = std::mem::take(&mut lists[bone]);
    // The longer list stays where it is, so that a long chain does not copy it at every bone.
    if own.len() > lists[parent].len() {
        std::mem::swap(&mut own, &mut lists[parent]);
    }
    lists[parent].append(&mut own);
}

fn distance_to_segment(point: Vec3, [start, end]: [Vec3; 2]) -> f32 {
    let (direction, length) = (end - start).normalize_and_length();
    point.distance(start + direction * (point - start).dot(direction).max(0.0).min(length))
}

fn center(cloud: &[Vec3]) -> DVec3 {
    cloud.iter().map(|point| point.as_dvec3()).sum::<DVec3>() / cloud.len() as f64
}

/// The longest side of the box around some points.
pub(super) fn span<'a>(points: impl Iterator<Item = &'a Vec3>) -> f32 {
    let grow = |(low, high): (Vec3, Vec3), &point: &Vec3| (low.min(point), high.max(point));
    let (low, high) = points.fold((Vec3::INFINITY, Vec3::NEG_INFINITY), grow);
    (high - low).max_element().max(0.0)
}

/// Along the points' principal axis.
fn around(cloud: &[Vec3], least_radius: f32) -> Capsule {
    let center = center(cloud);
    let offsets = || cloud.iter().map(|point| point.as_dvec3() - center);
    let outer =
        |offset: DVec3| DMat3::from_cols(offset * offset.x, offset * offset.y, offset * offset.z);
    // Squaring a matrix again and again leaves only its leading eigenvector in its columns.
    let mut power: DMat3 = offsets().map(outer).sum();
    for _ in 0..8 {
        power /= power.diagonal().element_sum();
        power *= power;
    }
    let axis = power.col(power.diagonal().max_position()).normalize();

    let mut distances: Vec<f64> = offsets().map(|offset| offset.cross(axis).length()).collect();
    let rank = (distances.len() as f64 * ENCLOSED) as usize;
    let radius = distances.select_nth_unstable_by(rank, f64::total_cmp).1.max(least_radius.into());
    let along = || offsets().map(|offset| offset.dot(axis));
    let (low, high) = (along().fold(0.0, f64::min), along().fold(0.0, f64::max));
    let (middle, reach) = ((low + high) / 2.0, ((high - low) / 2.0 - radius).max(0.0));
    let ends = [middle - reach, middle + reach].map(|end| (center + axis * end).as_vec3());
    Capsule { ends, radius: radius as f32 }
}
