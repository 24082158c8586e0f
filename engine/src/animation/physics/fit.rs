//! Capsules for the points that each bone carries.

use glam::{DMat3, DVec3, Vec3};

use crate::animation::Skeleton;

/// A bone whose points span less than this share of the whole figure hands them to its parent.
const LEAST_SPAN: f32 = 0.08;

/// The share of its points that lie within a capsule's radius of its axis.
const ENCLOSED: f64 = 0.7;

/// No capsule is thinner than this share of the whole figure.
const LEAST_RADIUS: f32 = 0.01;

pub(super) struct Capsule {
    pub ends: [Vec3; 2],
    pub radius: f32,
}

/// Each bone that is large enough to be a limb, parents first. `clouds` has each bone's points.
pub(super) fn capsules(skeleton: &Skeleton, mut clouds: Vec<Vec<Vec3>>) -> Vec<(usize, Capsule)> {
    let size = span(clouds.iter().flatten());
    let mut found = Vec::new();
    for bone in skeleton.parents_first().rev() {
        let mut cloud = std::mem::take(&mut clouds[bone]);
        if span(cloud.iter()) > LEAST_SPAN * size {
            found.push((bone, around(&cloud, LEAST_RADIUS * size)));
        } else if let Some(parent) = skeleton.bones()[bone].parent {
            clouds[parent].append(&mut cloud);
        }
    }
    found.reverse();
    found
}

/// The longest side of the box around some points.
pub(super) fn span<'a>(points: impl Iterator<Item = &'a Vec3>) -> f32 {
    let grow = |(low, high): (Vec3, Vec3), &point: &Vec3| (low.min(point), high.max(point));
    let (low, high) = points.fold((Vec3::INFINITY, Vec3::NEG_INFINITY), grow);
    (high - low).max_element().max(0.0)
}

/// Along the points' principal axis.
fn around(cloud: &[Vec3], least_radius: f32) -> Capsule {
    let center = cloud.iter().map(|point| point.as_dvec3()).sum::<DVec3>() / cloud.len() as f64;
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
