//! The pairs of shapes that have no kernel, and so are collided lane by lane.

use phalanx_simd::collide::Contact;
use phalanx_simd::{Frame, Mask, Quat, Vec3, Wide};

use super::collider::Solid;
use super::{Colliders, Found, MOST_POINTS};
use crate::dynamics::state::{pick, spread};
use crate::narrow::{ShapePair, general};

/// A distance, a point and a normal.
type Point<L> = [<L as Wide>::Array; 7];

/// A plane that was seen between two shapes, in each lane. While it still parts them they need no
/// closer look. It is a fact about the shapes, so it may be from another pack, and changes no result.
#[derive(Clone, Copy, Default)]
struct Parting<L: Wide> {
    /// Its normal in the first shape's axes, and as it was then in the second's. Zero is no plane.
    normals: [[L::Array; 3]; 2],
    /// How far the first reaches along it and the second against it, together, from their origins.
    reach: L::Array,
}

pub(super) struct General<L: Wide> {
    /// For each pair, by its rank.
    partings: Vec<Parting<L>>,
    points: Box<[Point<L>; MOST_POINTS]>,
}

impl<L: Wide> General<L> {
    pub fn new(colliders: &Colliders) -> Self {
        Self { partings: vec![Parting::default(); colliders.general_pairs], points: Box::default() }
    }

    #[inline(always)]
    pub fn collide(
        &mut self,
        colliders: &Colliders,
        [a, b]: [Solid<L>; 2],
        link_frames: &[Frame<L>],
        lanes: L::Mask,
        found: &mut Found<L>,
    ) {
        let (place, mut count) = (found.pair.rank as usize, 0);
        let rotations = [rotation_of(a, link_frames), rotation_of(b, link_frames)];
        let offset = b.placed.center - a.placed.center;
        let lanes = lanes
            & !self.partings[place].gap(rotations, offset, b).greater(L::splat(found.pair.margin));
        if !lanes.any() {
            return;
        }
        let (offset, rotations) =
            (spread(offset), [parts_of(rotations[0]), parts_of(rotations[1])]);
        for lane in lanes.lanes() {
            let pair = ShapePair {
                shapes: [&a.collider.shape, &b.collider.shape],
                rotations: rotations
                    .each_ref()
                    .map(|parts| glam::Quat::from_array(pick(parts, lane))),
                offset: pick(&offset, lane).into(),
                margin: found.pair.margin,
            };
            // Shapes that have touched are likely to again, so a plane is sought only once they do not.
            let has_plane = pick(&self.partings[place].normals[0], lane) != [0.0; 3];
            if has_plane && self.partings[place].renew(&pair, lane) {
                continue;
            }
            let touches = self.collide_lane(&pair, lane, colliders.keeps_one_point, &mut count);
            if !touches && !has_plane {
                self.partings[place].renew(&pair, lane);
            }
        }
        for (place, [distance, x, y, z, i, j, k]) in self.points[..count].iter().enumerate() {
            let point =
                a.placed.center + Vec3::new(L::from_array(x), L::from_array(y), L::from_array(z));
            let normal = Vec3::new(L::from_array(i), L::from_array(j), L::from_array(k));
            found.keep(
                place,
                Contact { distance: L::from_array(distance), point, normal },
                Vec3::zero(),
            );
        }
    }

    /// Writes one lane of the first points, and returns whether it has any. `count` is how many any lane
    /// has written.
    #[inline(never)]
    fn collide_lane(
        &mut self,
        pair: &ShapePair,
        lane: usize,
        keeps_one_point: bool,
        count: &mut usize,
    ) -> bool {
        let mut next = 0;
        general::collide(pair, &mut |manifold| {
            let mut points = manifold.points();
            if keeps_one_point {
                let deepest = points.iter().min_by(|a, b| a.distance.total_cmp(&b.distance));
                points = deepest.map_or(&[], std::slice::from_ref);
            }
            for point in points {
                if next == *count {
                    self.points[next][0].as_mut().fill(f32::INFINITY);
                    *count += 1;
                }
                let (at, normal) = (point.position, manifold.normal());
                let values = [point.distance, at.x, at.y, at.z, normal.x, normal.y, normal.z];
                self.points[next]
                    .iter_mut()
                    .zip(values)
                    .for_each(|(array, value)| array.as_mut()[lane] = value);
                next += 1;
            }
        });
        next > 0
    }
}

impl<L: Wide> Parting<L> {
    /// The shapes are at least this far apart. Turning the second can have brought it no nearer than
    /// it has the box around it.
    #[inline(always)]
    fn gap(&self, rotations: [Quat<L>; 2], offset: Vec3<L>, second: Solid<L>) -> L {
        let normal = rotations[0] * vector_of::<L>(&self.normals[0]);
        let turn = rotations[1].conjugate() * normal - vector_of::<L>(&self.normals[1]);
        let gap =
            normal.dot(offset) - L::from_array(&self.reach) - second.collider.reach_along(-turn);
        L::select(normal.length_squared().greater(L::zero()), gap, L::splat(f32::NEG_INFINITY))
    }

    /// Seeks a plane for one lane, and returns whether there is one.
    #[inline(never)]
    fn renew(&mut self, pair: &ShapePair, lane: usize) -> bool {
        let found = general::parting(pair, pick(&self.normals[0], lane).into());
        let (normal, gap) = found.unwrap_or_default();
        let in_world = pair.rotations[0] * normal;
        for (arrays, normal) in
            self.normals.iter_mut().zip([normal, pair.rotations[1].conjugate() * in_world])
        {
            arrays
                .iter_mut()
                .zip(normal.to_array())
                .for_each(|(array, value)| array.as_mut()[lane] = value);
        }
        // The slack is for the round-off of `f32`, here and in each later test.
        let size = pair.offset.length() + pair.shapes[1].bounding_radius();
        self.reach.as_mut()[lane] = in_world.dot(pair.offset) - gap + 1e-5 * size;
        found.is_some()
    }
}

#[inline(always)]
fn vector_of<L: Wide>([x, y, z]: &[L::Array; 3]) -> Vec3<L> {
    Vec3::new(L::from_array(x), L::from_array(y), L::from_array(z))
}

#[inline(always)]
fn rotation_of<L: Wide>(solid: Solid<L>, link_frames: &[Frame<L>]) -> Quat<L> {
    let mount = &solid.collider.mount;
    link_frames[mount.link].rotation * Quat::splat(mount.frame.rotation)
}

#[inline(always)]
fn parts_of<L: Wide>(Quat { vector, scalar }: Quat<L>) -> [L::Array; 4] {
    let [x, y, z] = spread(vector);
    [x, y, z, scalar.to_array()]
}
