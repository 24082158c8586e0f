//! Loading like pairs into lanes, and reading their manifolds back.

use std::marker::PhantomData;

use phalanx_simd::collide::{Capsule, Contact, Cuboid, Cylinder, Plane, Sphere};
use phalanx_simd::{Lanes, Mask, Mat3, Pack, Quat, Vec3};

use super::found::Slot;
use super::kind::Kind;
use super::{ManifoldPoint, ShapePair};
use crate::Shape;

/// One pair for each lane, all of one kind.
pub(super) struct Group<'a, L> {
    kind: Kind,
    places: [u32; Pack::WIDTH],
    pairs: [&'a ShapePair<'a>; Pack::WIDTH],
    /// Where the kernel's first shape is the pair's second.
    swapped: [bool; Pack::WIDTH],
    lanes: PhantomData<L>,
}

impl<'a, L: Lanes> Group<'a, L> {
    #[inline(always)]
    pub fn new(kind: Kind, all: &'a [ShapePair<'a>], &places: &[u32; Pack::WIDTH]) -> Self {
        let (mut pairs, mut swapped) = ([&all[0]; Pack::WIDTH], [false; Pack::WIDTH]);
        for lane in 0..L::WIDTH {
            let pair = &all[places[lane] as usize];
            pairs[lane] = pair;
            swapped[lane] = !kind.is_alike() && pair.shapes[0].rank() > pair.shapes[1].rank();
        }
        Self { kind, places, pairs, swapped, lanes: PhantomData }
    }

    #[inline(always)]
    pub fn sides(&self) -> [Side<'_, L>; 2] {
        [Side { group: self, second: false }, Side { group: self, second: true }]
    }

    /// Writes each lane's contacts that are nearer than its margin.
    #[inline(always)]
    pub fn unpack<const N: usize>(&self, contacts: [Contact<L>; N], slots: &mut [Slot]) {
        let swapped = self.sides()[0].is_pairs_second();
        let normal = Vec3::select(swapped, -contacts[0].normal, contacts[0].normal);
        let margin = self.sides()[0].margin();
        for lane in 0..L::WIDTH {
            let manifold = &mut slots[self.places[lane] as usize].1;
            let mut count = 0;
            for contact in &contacts {
                // Which points are near is hard to predict, so all are written and those counted.
                let distance = contact.distance.lane(lane);
                let position = in_lane(contact.point, lane);
                manifold.points[count] = ManifoldPoint { position, distance };
                count += (contact.distance.less(margin).bits() >> lane & 1) as usize;
            }
            (manifold.normal, manifold.count) = (in_lane(normal, lane), count as u32);
        }
    }
}

#[inline(always)]
fn in_lane<L: Lanes>(vector: Vec3<L>, lane: usize) -> glam::Vec3 {
    glam::vec3(vector.x.lane(lane), vector.y.lane(lane), vector.z.lane(lane))
}

/// The kernel's first or second shape, in each lane. Positions are measured from the origin of the
/// pair's own first shape, whichever that is.
#[derive(Clone, Copy)]
pub(super) struct Side<'a, L> {
    group: &'a Group<'a, L>,
    second: bool,
}

impl<L: Lanes> Side<'_, L> {
    /// `N` numbers from each lane's pair. `read` is also told which of its shapes is this side's.
    #[inline(always)]
    fn gather<const N: usize>(self, read: impl Fn(&ShapePair, usize) -> [f32; N]) -> [L; N] {
        let mut rows = [Pack::default(); N];
        for lane in 0..L::WIDTH {
            let which = usize::from(self.group.swapped[lane] != self.second);
            for (row, value) in rows.iter_mut().zip(read(self.group.pairs[lane], which)) {
                row.0[lane] = value;
            }
        }
        let mut lanes = [L::zero(); N];
        for (lanes, row) in lanes.iter_mut().zip(&rows) {
            *lanes = L::load(row, 0);
        }
        lanes
    }

    #[inline(always)]
    fn is_pairs_second(self) -> L::Mask {
        if self.group.kind.is_alike() {
            return Mask::splat(self.second);
        }
        let [which] = self.gather(|_, which| [[0.0, 1.0][which]]);
        which.greater(L::zero())
    }

    #[inline(always)]
    pub fn margin(self) -> L {
        self.gather(|pair, _| [pair.margin])[0]
    }

    #[inline(always)]
    fn center(self) -> Vec3<L> {
        let [x, y, z] = self.gather(|pair, _| pair.offset.to_array());
        Vec3::new(x, y, z).only(self.is_pairs_second())
    }

    #[inline(always)]
    fn axes(self) -> Mat3<L> {
        let [x, y, z, scalar] = self.gather(|pair, which| pair.rotations[which].to_array());
        Quat { vector: Vec3::new(x, y, z), scalar }.to_mat3()
    }

    #[inline(always)]
    pub fn plane(self) -> Plane<L> {
        Plane { point: self.center(), normal: self.axes().z }
    }

    #[inline(always)]
    pub fn sphere(self) -> Sphere<L> {
        let [radius] = self.gather(|pair, which| match *pair.shapes[which] {
            Shape::Sphere { radius } => [radius],
            _ => unreachable!("a group is of one kind"),
        });
        Sphere { center: self.center(), radius }
    }

    #[inline(always)]
    pub fn capsule(self) -> Capsule<L> {
        let [radius, half_length] = self.gather(|pair, which| match *pair.shapes[which] {
            Shape::Capsule { radius, half_length } => [radius, half_length],
            _ => unreachable!("a group is of one kind"),
        });
        Capsule { center: self.center(), axis: self.axes().z, half_length, radius }
    }

    #[inline(always)]
    pub fn cylinder(self) -> Cylinder<L> {
        let [radius, half_length] = self.gather(|pair, which| match *pair.shapes[which] {
            Shape::Cylinder { radius, half_length } => [radius, half_length],
            _ => unreachable!("a group is of one kind"),
        });
        Cylinder { center: self.center(), axes: self.axes(), half_length, radius }
    }

    #[inline(always)]
    pub fn cuboid(self) -> Cuboid<L> {
        let [x, y, z] = self.gather(|pair, which| match *pair.shapes[which] {
            Shape::Box { half_extents } => half_extents.to_array(),
            _ => unreachable!("a group is of one kind"),
        });
        Cuboid { center: self.center(), axes: self.axes(), half_extents: Vec3::new(x, y, z) }
    }
}
