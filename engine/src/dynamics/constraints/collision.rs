//! Finding where the geoms touch.

use phalanx_simd::collide::{self, Capsule, Contact, Cuboid, Cylinder, Plane, Sphere};
use phalanx_simd::{Frame, Lanes, Mask, Mat3, Vec3};

use crate::dynamics::skeleton::{Mount, Skeleton};
use crate::model::{ContactPair, GeomId, Model};
use crate::shape::{PairKind, Shape};

/// The geoms that can touch something, and the pairs that they form.
pub(crate) struct Colliders {
    colliders: Vec<Collider>,
    /// In the order of the model's contact pairs.
    pairs: Vec<Pair>,
}

struct Collider {
    mount: Mount,
    /// The radius, half-length or half-extents, as far as the shape has them.
    radius: f32,
    half_extents: Vec3<f32>,
    /// The radius of a sphere that holds the shape.
    bound: f32,
    symmetry: Symmetry,
}

/// How much of a shape's orientation matters.
#[derive(Clone, Copy, PartialEq)]
enum Symmetry {
    Spherical,
    Axial,
    None,
}

struct Pair {
    kind: PairKind,
    colliders: [usize; 2],
    margin: f32,
    /// The shapes cannot touch while the second's centre is farther than this from the first's, or
    /// from its surface if that is a plane.
    reach: f32,
}

/// A contact that at least one lane has.
pub(crate) struct Touch<L> {
    /// Which of the model's contact pairs it belongs to, and which of that pair's contacts it is.
    pub pair: usize,
    pub place: u8,
    pub contact: Contact<L>,
    /// The direction for the first friction tangent, or zero if any will do.
    pub tangent_hint: Vec3<L>,
}

pub(crate) struct Collision<L> {
    pub touches: Vec<Touch<L>>,
    /// Where each collider is. Only the axes that its symmetry leaves are kept up to date.
    placed: Vec<Placed<L>>,
    /// Room for the index of every pair.
    near: Vec<usize>,
}

#[derive(Clone, Copy, Default)]
struct Placed<L> {
    center: Vec3<L>,
    axes: Mat3<L>,
}

impl Colliders {
    pub fn new(model: &Model, skeleton: &Skeleton) -> Self {
        let mut colliders = Vec::new();
        let mut collider_of = vec![None; model.geoms().len()];
        let mut pairs = Vec::new();
        for pair in model.contact_pairs() {
            let indices = pair.geoms.map(|id: GeomId| {
                *collider_of[id.index()].get_or_insert_with(|| {
                    let geom = &model[id];
                    colliders
                        .push(Collider::new(&geom.shape, skeleton.mount(geom.body, geom.pose)));
                    colliders.len() - 1
                })
            });
            let bounds: f32 = indices.iter().map(|&index| colliders[index].bound).sum();
            pairs.push(Pair {
                kind: kind_of(model, pair),
                colliders: indices,
                margin: pair.margin,
                // The slack keeps round-off from hiding a contact that the kernel would find.
                reach: bounds * 1.001 + pair.margin.max(0.0),
            });
        }
        Self { colliders, pairs }
    }
}

pub(super) fn kind_of(model: &Model, pair: &ContactPair) -> PairKind {
    let [first, second] = pair.geoms.map(|geom| &model[geom].shape);
    PairKind::of(first, second).expect("a model lists only pairs that have a kernel, in its order")
}

impl PairKind {
    #[inline(always)]
    fn has_plane(self) -> bool {
        matches!(
            self,
            Self::PlaneSphere | Self::PlaneCapsule | Self::PlaneCylinder | Self::PlaneBox
        )
    }
}

impl Collider {
    fn new(shape: &Shape, mount: Mount) -> Self {
        let along_z = |half_length: f32| Vec3::Z * half_length;
        let (radius, half_extents, symmetry) = match *shape {
            Shape::Plane => (0.0, Vec3::zero(), Symmetry::Axial),
            Shape::Sphere { radius } => (radius, Vec3::zero(), Symmetry::Spherical),
            Shape::Capsule { radius, half_length } => {
                (radius, along_z(half_length), Symmetry::Axial)
            }
            Shape::Cylinder { radius, half_length } => {
                (radius, along_z(half_length), Symmetry::None)
            }
            Shape::Box { half_extents: extents } | Shape::Ellipsoid { radii: extents } => {
                (0.0, extents.into(), Symmetry::None)
            }
            Shape::Hull(_) | Shape::Heightfield(_) | Shape::Mesh(_) => {
                unreachable!("a model holds only primitives")
            }
        };
        Self { mount, radius, half_extents, bound: radius + half_extents.length(), symmetry }
    }
}

impl<L: Lanes> Collision<L> {
    pub fn new(colliders: &Colliders, expected_touches: usize) -> Self {
        Self {
            touches: Vec::with_capacity(expected_touches),
            placed: vec![Placed::default(); colliders.colliders.len()],
            near: vec![0; colliders.pairs.len()],
        }
    }

    /// Finds `touches`, from the links' frames.
    #[inline(always)]
    pub fn collide(&mut self, colliders: &Colliders, link_frames: &[Frame<L>]) {
        self.place(&colliders.colliders, link_frames);
        let near_count = self.cull(&colliders.pairs);
        self.touches.clear();
        for &index in &self.near[..near_count] {
            let pair = &colliders.pairs[index];
            let [first, second] = pair.colliders;
            let a = Solid { collider: &colliders.colliders[first], placed: &self.placed[first] };
            let b = Solid { collider: &colliders.colliders[second], placed: &self.placed[second] };
            let margin = pair.margin;
            narrow_phase(
                pair.kind,
                a,
                b,
                Found { touches: &mut self.touches, pair: index, margin },
            );
        }
    }

    #[inline(always)]
    fn place(&mut self, colliders: &[Collider], link_frames: &[Frame<L>]) {
        for (Collider { mount, symmetry, .. }, placed) in colliders.iter().zip(&mut self.placed) {
            let link = &link_frames[mount.link];
            placed.center = link.transform_point(Vec3::splat(mount.frame.position));
            match symmetry {
                Symmetry::Spherical => {}
                Symmetry::Axial => placed.axes.z = link.axes * Vec3::splat(mount.frame.axes.z),
                Symmetry::None => placed.axes = link.axes * Mat3::splat(mount.frame.axes),
            }
        }
    }

    /// Lists the pairs whose bounds overlap in some lane, and returns how many there are. The
    /// outcome is hard to predict, so it moves a counter instead of taking a branch.
    #[inline(always)]
    fn cull(&mut self, pairs: &[Pair]) -> usize {
        let (placed, near) = (&self.placed[..], &mut self.near[..]);
        let mut count = 0;
        for (index, pair) in pairs.iter().enumerate() {
            let first = &placed[pair.colliders[0]];
            let offset = placed[pair.colliders[1]].center - first.center;
            let overlaps = if pair.kind.has_plane() {
                offset.dot(first.axes.z).less(L::splat(pair.reach))
            } else {
                offset.length_squared().less(L::splat(pair.reach * pair.reach))
            };
            near[count] = index;
            count += usize::from(overlaps.any());
        }
        count
    }
}

#[inline(always)]
fn narrow_phase<L: Lanes>(kind: PairKind, a: Solid<L>, b: Solid<L>, found: Found<L>) {
    use collide::*;
    let any = Vec3::zero();
    match kind {
        PairKind::PlaneSphere => found.keep(plane_sphere(a.plane(), b.sphere()), any),
        PairKind::PlaneCapsule => {
            found.keep(plane_capsule(a.plane(), b.capsule()), b.placed.axes.z)
        }
        PairKind::PlaneCylinder => found.keep(plane_cylinder(a.plane(), b.cylinder()), any),
        PairKind::PlaneBox => found.keep(plane_box(a.plane(), b.cuboid()), any),
        PairKind::SphereSphere => found.keep(sphere_sphere(a.sphere(), b.sphere()), any),
        PairKind::SphereCapsule => found.keep(sphere_capsule(a.sphere(), b.capsule()), any),
        PairKind::SphereCylinder => found.keep(sphere_cylinder(a.sphere(), b.cylinder()), any),
        PairKind::CapsuleCapsule => found.keep(capsule_capsule(a.capsule(), b.capsule()), any),
        PairKind::CapsuleCylinder => found.keep(capsule_cylinder(a.capsule(), b.cylinder()), any),
    }
}

/// Where one pair's contacts go.
struct Found<'a, L> {
    touches: &'a mut Vec<Touch<L>>,
    pair: usize,
    margin: f32,
}

impl<L: Lanes> Found<'_, L> {
    #[inline(always)]
    fn keep<const N: usize>(self, contacts: [Contact<L>; N], tangent_hint: Vec3<L>) {
        for (place, contact) in (0..).zip(contacts) {
            if contact.distance.less(L::splat(self.margin)).any() {
                self.touches.push(Touch { pair: self.pair, place, contact, tangent_hint });
            }
        }
    }
}

/// A collider in its place, seen as the shape that its pair's kernel expects.
#[derive(Clone, Copy)]
struct Solid<'a, L> {
    collider: &'a Collider,
    placed: &'a Placed<L>,
}

impl<L: Lanes> Solid<'_, L> {
    #[inline(always)]
    fn plane(self) -> Plane<L> {
        Plane { point: self.placed.center, normal: self.placed.axes.z }
    }

    #[inline(always)]
    fn sphere(self) -> Sphere<L> {
        Sphere { center: self.placed.center, radius: L::splat(self.collider.radius) }
    }

    #[inline(always)]
    fn capsule(self) -> Capsule<L> {
        let Cylinder { center, axes, half_length, radius } = self.cylinder();
        Capsule { center, axis: axes.z, half_length, radius }
    }

    #[inline(always)]
    fn cylinder(self) -> Cylinder<L> {
        let Cuboid { center, axes, half_extents } = self.cuboid();
        Cylinder { center, axes, half_length: half_extents.z, radius: self.sphere().radius }
    }

    #[inline(always)]
    fn cuboid(self) -> Cuboid<L> {
        let Placed { center, axes } = *self.placed;
        Cuboid { center, axes, half_extents: Vec3::splat(self.collider.half_extents) }
    }
}
