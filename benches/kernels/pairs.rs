//! Random pairs of shapes for the collision kernels.

use std::array::from_fn;
use std::hint::black_box;

use phalanx_simd::collide::{self, Capsule, Contact, Cuboid, Cylinder, Plane, Sphere};
use phalanx_simd::{Backend, Kernel, Lanes, Mat3, Pack, Quat, Vec3};

/// A collision kernel.
#[derive(Clone, Copy, Debug)]
#[allow(missing_docs)]
pub enum PairKernel {
    PlaneSphere,
    PlaneCapsule,
    PlaneCylinder,
    PlaneBox,
    SphereSphere,
    SphereCapsule,
    SphereCylinder,
    CapsuleCapsule,
    CapsuleCylinder,
    PlaneBoxFace,
    SphereCapsuleManifold,
    SphereBox,
    CapsuleCapsuleManifold,
    CapsuleBox,
    BoxBox,
}

impl PairKernel {
    /// Every kernel.
    pub const ALL: &[Self] = &[
        Self::PlaneSphere,
        Self::PlaneCapsule,
        Self::PlaneCylinder,
        Self::PlaneBox,
        Self::SphereSphere,
        Self::SphereCapsule,
        Self::SphereCylinder,
        Self::CapsuleCapsule,
        Self::CapsuleCylinder,
        Self::PlaneBoxFace,
        Self::SphereCapsuleManifold,
        Self::SphereBox,
        Self::CapsuleCapsuleManifold,
        Self::CapsuleBox,
        Self::BoxBox,
    ];
}

/// Pairs of shapes that are near each other, in general position.
pub struct Pairs(Vec<[Solids; 2]>);

impl Pairs {
    /// How many pairs there are: few enough to stay in the first-level cache.
    pub const COUNT: usize = 128;

    /// The same pairs every time.
    pub fn random() -> Self {
        let mut random = fastrand::Rng::with_seed(0);
        let packs = 0..Self::COUNT / Pack::WIDTH;
        Self(packs.map(|_| from_fn(|_| Solids::random(&mut random))).collect())
    }

    /// Finds the contacts of every pair.
    pub fn collide(&self, kernel: PairKernel, backend: Backend) {
        backend.run(Collide(self, kernel));
    }
}

/// A pack of places and sizes, which each kernel takes as its own kind of shape: the centre, the
/// three axes and the half-extents.
struct Solids([[Pack; 3]; 5]);

impl Solids {
    fn random(random: &mut fastrand::Rng) -> Self {
        let mut vector = |low: f32, high: f32| {
            let [x, y, z] = from_fn(|_| low + (high - low) * random.f32());
            Vec3::new(x, y, z)
        };
        let lanes: [_; Pack::WIDTH] = from_fn(|_| {
            let Mat3 { x, y, z } = Quat::from_scaled_axis(vector(-3.0, 3.0)).to_mat3();
            [vector(-0.4, 0.4), x, y, z, vector(0.1, 0.3)]
        });
        Self(from_fn(|row| from_fn(|axis| Pack(lanes.map(|lane| lane[row][axis])))))
    }

    #[inline(always)]
    fn vector<L: Lanes>(&self, row: usize, part: usize) -> Vec3<L> {
        let [x, y, z] = &self.0[row];
        Vec3::new(L::load(x, part), L::load(y, part), L::load(z, part))
    }

    #[inline(always)]
    fn shapes<L: Lanes>(&self, part: usize) -> Shapes<L> {
        let (center, half_extents) = (self.vector(0, part), self.vector(4, part));
        let axes =
            Mat3 { x: self.vector(1, part), y: self.vector(2, part), z: self.vector(3, part) };
        let (radius, half_length) = (half_extents.x, half_extents.z);
        Shapes {
            plane: Plane { point: center, normal: axes.z },
            sphere: Sphere { center, radius },
            capsule: Capsule { center, axis: axes.z, half_length, radius },
            cylinder: Cylinder { center, axes, half_length, radius },
            cuboid: Cuboid { center, axes, half_extents },
        }
    }
}

struct Shapes<L> {
    plane: Plane<L>,
    sphere: Sphere<L>,
    capsule: Capsule<L>,
    cylinder: Cylinder<L>,
    cuboid: Cuboid<L>,
}

struct Collide<'a>(&'a Pairs, PairKernel);

impl Kernel for Collide<'_> {
    type Output = ();

    #[inline(always)]
    fn run<L: Lanes>(self) {
        // A loop for each kernel, so that each loads only what it uses.
        macro_rules! each_pair {
            ($kernel:ident($first:ident, $second:ident $(, $margin:expr)?)) => {
                for [first, second] in &self.0.0 {
                    for part in 0..L::PARTS {
                        let (first, second) = (first.shapes(part), second.shapes(part));
                        let contacts = collide::$kernel(first.$first, second.$second $(, $margin)?);
                        black_box::<&[Contact<L>]>(&contacts);
                    }
                }
            };
        }
        match self.1 {
            PairKernel::PlaneSphere => each_pair!(plane_sphere(plane, sphere)),
            PairKernel::PlaneCapsule => each_pair!(plane_capsule(plane, capsule)),
            PairKernel::PlaneCylinder => each_pair!(plane_cylinder(plane, cylinder)),
            PairKernel::PlaneBox => each_pair!(plane_box(plane, cuboid)),
            PairKernel::SphereSphere => each_pair!(sphere_sphere(sphere, sphere)),
            PairKernel::SphereCapsule => each_pair!(sphere_capsule(sphere, capsule)),
            PairKernel::SphereCylinder => each_pair!(sphere_cylinder(sphere, cylinder)),
            PairKernel::CapsuleCapsule => each_pair!(capsule_capsule(capsule, capsule)),
            PairKernel::CapsuleCylinder => each_pair!(capsule_cylinder(capsule, cylinder)),
            PairKernel::PlaneBoxFace => each_pair!(plane_box_face(plane, cuboid)),
            PairKernel::SphereCapsuleManifold => {
                each_pair!(sphere_capsule_manifold(sphere, capsule))
            }
            PairKernel::SphereBox => each_pair!(sphere_box(sphere, cuboid)),
            PairKernel::CapsuleCapsuleManifold => {
                each_pair!(capsule_capsule_manifold(capsule, capsule))
            }
            PairKernel::CapsuleBox => each_pair!(capsule_box(capsule, cuboid)),
            PairKernel::BoxBox => each_pair!(box_box(cuboid, cuboid, L::splat(0.02))),
        }
    }
}
