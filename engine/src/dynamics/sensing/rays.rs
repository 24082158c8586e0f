//! Rays against a model's geoms, one world to a lane.

use phalanx_simd::{Frame, Mask, Mat3, Vec3, Wide, vectorize};

use super::Report;
use super::scanner::{Scanner, Sight};
use crate::dynamics::state::{pick, spread};
use crate::model::Geom;
use crate::narrow::cast::distance_to_surface;
use crate::shape::Shape;

impl<L: Wide> Report<'_, L> {
    /// Writes how far each of a scanner's rays goes.
    #[inline(always)]
    pub fn scan(&mut self, scanner: &Scanner) {
        let (carrier, Frame { position, mut axes, .. }) = self.locate(scanner.frame);
        if scanner.is_level {
            let Mat3 { x, z, .. } = Mat3::identity();
            let (heading, _) = Vec3 { z: L::zero(), ..axes.x }.direction_or(x);
            axes = Mat3 { x: heading, y: z.cross(heading), z };
        }
        let sight = Sight { carrier, ..scanner.sight.clone() };
        for &[origin, direction] in &scanner.rays {
            let origin = position + axes * Vec3::splat(origin.into());
            let distance = self.cast(origin, axes * Vec3::splat(direction.into()), &sight);
            self.out.value(distance);
        }
    }

    /// How far a ray goes, or −1 if it meets nothing.
    #[inline(always)]
    pub(super) fn cast(&mut self, origin: Vec3<L>, direction: Vec3<L>, sight: &Sight) -> L {
        vectorize!(L, {
            let (mechanism, frames) = (self.mechanism, &self.dynamics.kinematics.frames);
            if !std::mem::replace(&mut self.has_geoms, true) {
                self.scratch.geoms.clear();
                for mount in &mechanism.landmarks.geoms {
                    self.scratch.geoms.push(mount.place(frames));
                }
            }
            let mut nearest = L::splat(sight.range);
            for (geom, frame) in mechanism.model.geoms().iter().zip(&self.scratch.geoms) {
                let is_seen = geom.is_visible
                    && geom.body != sight.carrier
                    && (sight.sees_jointed
                        || mechanism.skeleton.link_of(geom.body)
                            < mechanism.skeleton.first_jointed)
                    && sight.groups.as_ref().is_none_or(|groups| groups.contains(&geom.group));
                if is_seen {
                    nearest = meet(geom, frame, origin - frame.position, direction, nearest);
                }
            }
            // A world that has diverged reads NaN.
            L::select(nearest.less(L::splat(sight.range)), nearest, origin.x * 0.0 - L::one())
        })
    }
}

/// The lesser of `nearest` and how far a ray goes to a geom. `origin` is from the geom's.
#[inline(always)]
fn meet<L: Wide>(
    geom: &Geom,
    frame: &Frame<L>,
    origin: Vec3<L>,
    direction: Vec3<L>,
    nearest: L,
) -> L {
    let (radius, ahead) = (L::splat(geom.shape.bounding_radius() * 1.001), -origin.dot(direction));
    let passes = origin.cross(direction).length_squared().less(radius * radius);
    let lanes = passes & (ahead + radius).greater(L::zero()) & (ahead - radius).less(nearest);
    if !lanes.any() {
        return nearest;
    }
    let (origin, direction) = (frame.axes.transpose() * origin, frame.axes.transpose() * direction);
    if geom.shape == Shape::Plane {
        let distance = -origin.z / direction.z;
        let mut hits =
            direction.z.less(L::zero()) & !origin.z.less(L::zero()) & distance.less(nearest);
        for axis in (0..2).filter(|&axis| geom.extent[axis] > 0.0) {
            hits = hits
                & !(origin[axis] + direction[axis] * distance)
                    .abs()
                    .greater(L::splat(geom.extent[axis]));
        }
        return L::select(hits, distance, nearest);
    }
    let drawn = geom.mesh.clone().map(Shape::Mesh);
    let (origin, direction, mut nearest) = (spread(origin), spread(direction), nearest.to_array());
    for lane in lanes.lanes() {
        let shape = drawn.as_ref().unwrap_or(&geom.shape);
        let distance =
            distance_to_surface(shape, pick(&origin, lane).into(), pick(&direction, lane).into());
        nearest.as_mut()[lane] = nearest.as_ref()[lane].min(distance.unwrap_or(f32::INFINITY));
    }
    L::from_array(&nearest)
}
