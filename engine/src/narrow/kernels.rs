//! Loading packs of pairs into lanes, running their kernels, and reading manifolds back.

use phalanx_simd::collide::{self, Capsule, Contact, Cuboid, Cylinder, Plane, Sphere};
use phalanx_simd::{Backend, Kernel, Lanes, Mat3, Pack, Quat, Vec3, vectorize};

use super::packing::{Kind, PairPack};
use super::{Manifold, ManifoldPoint, ShapePair};
use crate::Shape;

/// Finds each pack's contacts, near or not.
pub(super) fn run(backend: Backend, packs: &[PairPack], contacts: &mut [PackContacts]) {
    backend.run(Collide { packs, contacts });
}

/// What a kernel found for the pairs of one pack.
#[derive(Clone, Debug, Default)]
pub(super) struct PackContacts {
    /// How many of the points the kernel wrote.
    count: usize,
    normal: [Pack; 3],
    /// The position, then the distance.
    points: [[Pack; 4]; Manifold::MOST_POINTS],
}

impl PackContacts {
    /// Overwrites `manifold` with one lane's points that are nearer than `margin`.
    #[inline(always)]
    pub fn unpack(&self, lane: usize, margin: f32, manifold: &mut Manifold) {
        manifold.normal = glam::Vec3::from_array(self.normal.each_ref().map(|row| row.0[lane]));
        let mut count = 0;
        for point in self.points.iter().take(self.count) {
            let [x, y, z, distance] = point.each_ref().map(|row| row.0[lane]);
            // Which points are near is hard to predict, so all are written and those are counted.
            manifold.points[count] = ManifoldPoint { position: glam::vec3(x, y, z), distance };
            count += usize::from(distance < margin);
        }
        manifold.count = count as u32;
    }

    #[inline(always)]
    fn store<L: Lanes>(&mut self, part: usize, contacts: &[Contact<L>], swapped: L::Mask) {
        self.count = contacts.len();
        let normal = Vec3::select(swapped, -contacts[0].normal, contacts[0].normal);
        for (row, value) in self.normal.iter_mut().zip(normal.to_array()) {
            value.store(row, part);
        }
        for (rows, &Contact { point, distance, .. }) in self.points.iter_mut().zip(contacts) {
            for (row, value) in rows.iter_mut().zip([point.x, point.y, point.z, distance]) {
                value.store(row, part);
            }
        }
    }
}

struct Collide<'a, 'b> {
    packs: &'a [PairPack<'b>],
    contacts: &'a mut [PackContacts],
}

impl Kernel for Collide<'_, '_> {
    type Output = ();

    #[inline(always)]
    fn run<L: Lanes>(self) {
        for (pack, found) in self.packs.iter().zip(self.contacts) {
            // Each kernel is a function of its own, which loads only what it uses.
            macro_rules! each_part {
                (|$first:ident, $second:ident| $contacts:expr) => {
                    vectorize!(
                        L,
                        for part in 0..L::PARTS {
                            let $first = Side { pack, part, second: false };
                            let $second = Side { pack, part, second: true };
                            found.store::<L>(part, &$contacts, $first.is_pairs_second::<L>());
                        }
                    )
                };
            }
            use collide::*;
            match pack.kind {
                Kind::PlaneSphere => each_part!(|a, b| plane_sphere(a.plane(), b.sphere())),
                Kind::PlaneCapsule => each_part!(|a, b| plane_capsule(a.plane(), b.capsule())),
                Kind::PlaneCylinder => each_part!(|a, b| plane_cylinder(a.plane(), b.cylinder())),
                Kind::PlaneBox => each_part!(|a, b| plane_box_face(a.plane(), b.cuboid())),
                Kind::SphereSphere => each_part!(|a, b| sphere_sphere(a.sphere(), b.sphere())),
                Kind::SphereCapsule => each_part!(|a, b| sphere_capsule(a.sphere(), b.capsule())),
                Kind::SphereCylinder => {
                    each_part!(|a, b| sphere_cylinder(a.sphere(), b.cylinder()))
                }
                Kind::SphereBox => each_part!(|a, b| sphere_box(a.sphere(), b.cuboid())),
                Kind::CapsuleCapsule => {
                    each_part!(|a, b| capsule_capsule_manifold(a.capsule(), b.capsule()))
                }
                Kind::CapsuleBox => each_part!(|a, b| capsule_box(a.capsule(), b.cuboid())),
                Kind::BoxBox => each_part!(|a, b| box_box(a.cuboid(), b.cuboid(), a.margin())),
            }
        }
    }
}

/// The kernel's first or second shape, in one part of a pack. Positions are measured from the
/// origin of each pair's own first shape, whichever that is.
#[derive(Clone, Copy)]
struct Side<'a, 'b> {
    pack: &'a PairPack<'b>,
    part: usize,
    second: bool,
}

impl Side<'_, '_> {
    /// `N` numbers from each lane's pair. `read` is also told which of its shapes is this side's.
    #[inline(always)]
    fn gather<L: Lanes, const N: usize>(
        self,
        read: impl Fn(&ShapePair, usize) -> [f32; N],
    ) -> [L; N] {
        let mut rows = [Pack::default(); N];
        for lane in 0..L::WIDTH {
            let seat = self.part * L::WIDTH + lane;
            let values =
                read(self.pack.pairs[seat], usize::from(self.pack.swapped[seat] != self.second));
            for (row, value) in rows.iter_mut().zip(values) {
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
    fn is_pairs_second<L: Lanes>(self) -> L::Mask {
        let [which] =
            self.gather::<L, 1>(|_, which| [f32::from_bits(which as u32 * 1.0_f32.to_bits())]);
        which.greater(L::zero())
    }

    #[inline(always)]
    fn margin<L: Lanes>(self) -> L {
        self.gather(|pair, _| [pair.margin])[0]
    }

    #[inline(always)]
    fn center<L: Lanes>(self) -> Vec3<L> {
        let [x, y, z] = self.gather(|pair, _| pair.offset.to_array());
        Vec3::new(x, y, z).only(self.is_pairs_second::<L>())
    }

    #[inline(always)]
    fn axes<L: Lanes>(self) -> Mat3<L> {
        let [x, y, z, scalar] = self.gather(|pair, which| pair.rotations[which].to_array());
        Quat { vector: Vec3::new(x, y, z), scalar }.to_mat3()
    }

    #[inline(always)]
    fn plane<L: Lanes>(self) -> Plane<L> {
        Plane { point: self.center(), normal: self.axes().z }
    }

    #[inline(always)]
    fn sphere<L: Lanes>(self) -> Sphere<L> {
        let [radius] = self.gather(|pair, which| match *pair.shapes[which] {
            Shape::Sphere { radius } => [radius],
            _ => [1.0],
        });
        Sphere { center: self.center(), radius }
    }

    #[inline(always)]
    fn capsule<L: Lanes>(self) -> Capsule<L> {
        let [radius, half_length] = self.gather(|pair, which| match *pair.shapes[which] {
            Shape::Capsule { radius, half_length } => [radius, half_length],
            _ => [1.0; 2],
        });
        Capsule { center: self.center(), axis: self.axes().z, half_length, radius }
    }

    #[inline(always)]
    fn cylinder<L: Lanes>(self) -> Cylinder<L> {
        let [radius, half_length] = self.gather(|pair, which| match *pair.shapes[which] {
            Shape::Cylinder { radius, half_length } => [radius, half_length],
            _ => [1.0; 2],
        });
        Cylinder { center: self.center(), axes: self.axes(), half_length, radius }
    }

    #[inline(always)]
    fn cuboid<L: Lanes>(self) -> Cuboid<L> {
        let [x, y, z] = self.gather(|pair, which| match *pair.shapes[which] {
            Shape::Box { half_extents } => half_extents.to_array(),
            _ => [1.0; 3],
        });
        Cuboid { center: self.center(), axes: self.axes(), half_extents: Vec3::new(x, y, z) }
    }
}
