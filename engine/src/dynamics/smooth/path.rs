//! A spatial tendon's way as straight pieces, to be drawn.

use std::iter;

use glam::{Quat, Vec3};
use phalanx_simd::Frame;

use super::wrap::Obstacle;
use crate::model::{Geom, Model, Route, SiteId, Tendon, Waypoint};
use crate::pose::Pose;
use crate::shape::Shape;

/// How many straight pieces stand for the way around an obstacle.
const PIECES_OF_AN_ARC: usize = 8;

impl Tendon {
    /// The two ends of each straight piece of its way, when its model's bodies have these poses.
    ///
    /// A tendon always has the same number of pieces, some of which may have no length. A fixed one
    /// has none.
    ///
    /// # Panics
    ///
    /// If it is not one of `model`'s, or there is not a pose for each body.
    pub fn path(&self, model: &Model, bodies: &[Pose]) -> Vec<[Vec3; 2]> {
        let Route::Spatial(way) = &self.route else { return Vec::new() };
        let at = |site: SiteId| (bodies[model[site].body.index()] * model[site].pose).position;
        let mut pieces = Vec::new();
        for place in 0..way.len() {
            match way[place..] {
                [Waypoint::Site(start), Waypoint::Site(end), ..] => {
                    pieces.push([start, end].map(at))
                }
                [Waypoint::Site(start), Waypoint::Wrap { geom, side }, Waypoint::Site(end), ..] => {
                    let (geom, ends) = (&model[geom], [start, end].map(at));
                    let arc =
                        around(geom, bodies[geom.body.index()] * geom.pose, ends, side.map(at));
                    let points = Vec::from_iter(iter::once(ends[0]).chain(arc).chain([ends[1]]));
                    pieces.extend(points.windows(2).map(|pair| [pair[0], pair[1]]));
                }
                _ => {}
            }
        }
        pieces
    }
}

/// Points from where the way meets an obstacle to where it leaves. If it is straight, they are its end.
fn around(
    geom: &Geom,
    pose: Pose,
    ends: [Vec3; 2],
    side: Option<Vec3>,
) -> [Vec3; PIECES_OF_AN_ARC + 1] {
    let frame = Frame::<f32>::new(pose.position.into(), pose.rotation.into());
    let wrap = Obstacle::new(&geom.shape, frame).wrap(ends.map(Into::into), side.map(Into::into));
    if !wrap.touches {
        return [ends[1]; PIECES_OF_AN_ARC + 1];
    }
    let [meets, leaves] = wrap.points.map(Vec3::from);
    let (spoke, cylinder) = (meets - pose.position, pose.rotation * Vec3::Z);
    let winding = spoke.cross(meets - ends[0]);
    let axis = match geom.shape {
        Shape::Sphere { .. } => winding.normalize_or(cylinder),
        _ => cylinder * cylinder.dot(winding).signum(),
    };
    let rise = axis.dot(leaves - meets);
    let angle = (wrap.arc * wrap.arc - rise * rise).max(0.0).sqrt() / spoke.cross(axis).length();
    std::array::from_fn(|index| {
        let share = index as f32 / PIECES_OF_AN_ARC as f32;
        pose.position + Quat::from_axis_angle(axis, angle * share) * spoke + axis * rise * share
    })
}
