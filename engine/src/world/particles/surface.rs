//! The nearest surface of any shape, for a pack of points.

use glam::{Mat3, Vec3};
use phalanx_simd::collide::{
    Capsule, Contact, Cuboid, Cylinder, Sphere, from_triangle, sphere_box, sphere_capsule_manifold,
    sphere_cylinder, sphere_ellipsoid, sphere_sphere,
};
use phalanx_simd::{Lanes, Mask, Mat3 as WideMat3, Pack, Vec3 as Wide};

use crate::shape::{Aabb, ConvexHull, Heightfield, Shape, TriangleMesh};

/// A point meets at most so many of a mesh's surfaces: those of a corner.
const MOST_SURFACES: usize = 3;

/// Facets are one surface if the cosine between their normals is more than this.
const ALIKE: f32 = 0.8;

/// A plane for each of eight points.
#[derive(Clone, Copy, Default)]
pub(crate) struct Surface {
    /// Outwards.
    pub normal: Wide<Pack>,
    /// The point's height above it, or infinity if there is none within reach.
    pub distance: Pack,
}

impl Surface {
    #[inline(always)]
    pub fn load<L: Lanes>(&self, part: usize) -> (Wide<L>, L) {
        (Wide::load(&self.normal, part), L::load(&self.distance, part))
    }

    /// Returns whether any of these lanes is within reach.
    #[inline(always)]
    fn store<L: Lanes>(
        &mut self,
        part: usize,
        (normal, distance): (Wide<L>, L),
        reach: f32,
    ) -> bool {
        let is_near = distance.less(L::splat(reach));
        normal.only(is_near).store(&mut self.normal, part);
        L::select(is_near, distance, L::splat(f32::INFINITY)).store(&mut self.distance, part);
        is_near.any()
    }

    /// The lanes that have a plane, with its normal and distance.
    pub fn lanes(&self) -> impl Iterator<Item = (usize, Vec3, f32)> {
        let near = (0..Pack::WIDTH).filter(|&lane| self.distance.0[lane] < f32::INFINITY);
        near.map(|lane| (lane, self.normal.lane(lane), self.distance.0[lane]))
    }
}

/// One triangle's nearest points.
pub(super) struct Facet {
    surface: Surface,
    /// One in the lanes whose point is over its face, and not beside it.
    is_faced: Pack,
}

/// Hands over a placed shape's surfaces that are within `reach` of any of the points.
#[inline(always)]
pub(super) fn meet<L: Lanes>(
    (shape, position, axes): (&Shape, Vec3, Mat3),
    points: &Wide<Pack>,
    reach: f32,
    facets: &mut Vec<Facet>,
    mut found: impl FnMut(Surface),
) {
    let (position, axes) = (Wide::splat(position.into()), widen(axes));
    if let Shape::Mesh(mesh) = shape {
        let mut local = Wide::default();
        for part in 0..L::PARTS {
            (axes.transpose() * (Wide::load(points, part) - position)).store(&mut local, part);
        }
        facets_near::<L>(mesh, &local, reach, facets);
        for _ in 0..MOST_SURFACES {
            let Some(surface) = take_nearest::<L>(facets, axes, reach) else { break };
            found(surface);
        }
        return;
    }
    let (mut surface, mut is_near) = (Surface::default(), false);
    for part in 0..L::PARTS {
        let offset = Wide::<L>::load(points, part) - position;
        is_near |= surface.store(part, nearest(shape, axes, offset), reach);
    }
    if is_near {
        found(surface);
    }
}

#[inline(always)]
fn widen<L: Lanes>(axes: Mat3) -> WideMat3<L> {
    WideMat3::splat(WideMat3 {
        x: axes.x_axis.into(),
        y: axes.y_axis.into(),
        z: axes.z_axis.into(),
    })
}

/// The outward normal and the distance, for a point that is `offset` from the shape's origin.
#[inline(always)]
fn nearest<L: Lanes>(shape: &Shape, axes: WideMat3<L>, offset: Wide<L>) -> (Wide<L>, L) {
    let (point, center) = (Sphere { center: offset, radius: L::zero() }, Wide::zero());
    let [Contact { normal, distance, .. }] = match *shape {
        Shape::Sphere { radius } => {
            sphere_sphere(point, Sphere { center, radius: L::splat(radius) })
        }
        Shape::Capsule { radius, half_length } => {
            let (radius, half_length) = (L::splat(radius), L::splat(half_length));
            sphere_capsule_manifold(point, Capsule { center, axis: axes.z, half_length, radius })
        }
        Shape::Cylinder { radius, half_length } => {
            let (radius, half_length) = (L::splat(radius), L::splat(half_length));
            sphere_cylinder(point, Cylinder { center, axes, half_length, radius })
        }
        Shape::Box { half_extents } => sphere_box(
            point,
            Cuboid { center, axes, half_extents: Wide::splat(half_extents.into()) },
        ),
        Shape::Ellipsoid { radii } => {
            let local = Sphere { center: axes.transpose() * offset, ..point };
            let [contact] = sphere_ellipsoid(local, Wide::splat(radii.into()));
            [Contact { normal: axes * contact.normal, ..contact }]
        }
        Shape::Hull(ref hull) => {
            let (normal, distance) = nearest_of_hull(hull, axes.transpose() * offset);
            return (axes * normal, distance);
        }
        Shape::Heightfield(ref field) => {
            let (normal, distance) = over_ground(field, axes.transpose() * offset);
            return (axes * normal, distance);
        }
        Shape::Plane | Shape::Mesh(_) => return (axes.z, offset.dot(axes.z)),
    };
    (-normal, distance)
}

/// The nearest point of the wedge of two faces: the one that the point is highest above, and the one
/// that it then overhangs most. That is exact beside an edge, and a little short beside a corner.
#[inline(always)]
fn nearest_of_hull<L: Lanes>(hull: &ConvexHull, point: Wide<L>) -> (Wide<L>, L) {
    /// Faces with a smaller squared sine between them have no edge to speak of.
    const PARALLEL: f32 = 1e-4;

    let planes = || {
        hull.polygons()
            .iter()
            .map(|face| (face.normal.as_vec3(), face.height_of(glam::DVec3::ZERO) as f32))
    };
    let (mut normal, mut distance) = (Wide::zero(), L::splat(f32::NEG_INFINITY));
    for (own, offset) in planes() {
        let own = Wide::splat(own.into());
        let height = point.dot(own) + L::splat(offset);
        normal = Wide::select(height.greater(distance), own, normal);
        // In this order, NaN stays NaN.
        distance = distance.max(height);
    }
    let (foot, mut beyond, mut most) = (point - normal * distance, Wide::zero(), L::zero());
    for (own, offset) in planes() {
        let own = Wide::splat(own.into());
        let (along, overhang) = (own - normal * own.dot(normal), foot.dot(own) + L::splat(offset));
        let steps = overhang / along.length_squared().max(L::splat(PARALLEL));
        let square = (steps * overhang)
            .only(overhang.greater(L::zero()) & along.length_squared().greater(L::splat(PARALLEL)));
        beyond = Wide::select(square.greater(most), along * steps, beyond);
        most = square.max(most);
    }
    let (outward, length) = (normal * distance + beyond).direction_or(normal);
    let is_beside = distance.greater(L::zero()) & most.greater(L::zero());
    (Wide::select(is_beside, outward, normal), L::select(is_beside, length, distance))
}

/// The tangent plane straight above or below the point.
#[inline(always)]
fn over_ground<L: Lanes>(field: &Heightfield, point: Wide<L>) -> (Wide<L>, L) {
    let (mut points, mut surface) = (Wide::default(), Surface::default());
    point.store(&mut points, 0);
    for lane in 0..L::WIDTH {
        let (point, bottom) = (points.lane(lane), field.bounds().min.z);
        let ground = field.height(point.truncate()).zip(field.normal(point.truncate()));
        let ground = ground.filter(|_| point.z > bottom);
        let (height, normal) = ground.unwrap_or((f32::NEG_INFINITY, Vec3::Z));
        surface.normal.set_lane(lane, normal);
        surface.distance.0[lane] = (point.z - height) * normal.z;
    }
    surface.load(0)
}

/// Each triangle's nearest point, in the mesh's frame. From behind, only its face counts.
#[inline(always)]
fn facets_near<L: Lanes>(
    mesh: &TriangleMesh,
    points: &Wide<Pack>,
    reach: f32,
    facets: &mut Vec<Facet>,
) {
    facets.clear();
    let is_wanted =
        |bounds: &Aabb| phalanx_simd::vectorize!(L, any_within::<L>(points, &bounds.grown(reach)));
    mesh.search(is_wanted, |triangle| {
        let corners = triangle.map(|corner| mesh.vertices()[corner as usize]);
        facets.extend(phalanx_simd::vectorize!(L, facet::<L>(corners, points, reach)));
    });
}

#[inline(always)]
fn facet<L: Lanes>([a, b, c]: [Vec3; 3], points: &Wide<Pack>, reach: f32) -> Option<Facet> {
    let front = Wide::splat((b - a).cross(c - a).try_normalize()?.into());
    let corners = [Wide::splat(a.into()), Wide::splat(b.into()), Wide::splat(c.into())];
    let (mut surface, mut is_faced, mut is_near) = (Surface::default(), Pack::default(), false);
    for part in 0..L::PARTS {
        let (way, is_over_face) = from_triangle(Wide::<L>::load(points, part), corners, front);
        let ((outward, length), height) = (way.direction_or(front), way.dot(front));
        let counts = (is_over_face | !height.less(L::zero())) & length.less(L::splat(reach));
        let distance = L::select(is_over_face, height, length);
        let distance = L::select(counts, distance, L::splat(f32::INFINITY));
        is_near |=
            surface.store(part, (Wide::select(is_over_face, front, outward), distance), reach);
        L::one().only(is_over_face).store(&mut is_faced, part);
    }
    is_near.then_some(Facet { surface, is_faced })
}

/// The nearest facet of each lane, turned by `axes`. Those that it hides or resembles are struck out.
#[inline(always)]
fn take_nearest<L: Lanes>(facets: &mut [Facet], axes: WideMat3<L>, reach: f32) -> Option<Surface> {
    let (mut surface, mut is_near, none) = (Surface::default(), false, L::splat(f32::INFINITY));
    let tolerance = L::splat(reach * 1e-3);
    for part in 0..L::PARTS {
        let (mut normal, mut distance, mut least) = (Wide::zero(), none, none);
        for facet in &*facets {
            let (own_normal, own_distance) = facet.surface.load::<L>(part);
            // Of two facets that lie back to back, the one that faces the point wins.
            let rank = own_distance.abs() + tolerance.only(own_distance.less(L::zero()));
            let is_nearer = rank.less(least);
            normal = Wide::select(is_nearer, own_normal, normal);
            distance = L::select(is_nearer, own_distance, distance);
            least = rank.min(least);
        }
        for facet in &mut *facets {
            let (own_normal, own_distance) = facet.surface.load::<L>(part);
            let cosine = own_normal.dot(normal);
            let stands_out = (distance - own_distance * cosine).greater(tolerance);
            let is_faced = L::load(&facet.is_faced, part).greater(L::zero());
            let stays = cosine.less(L::splat(ALIKE))
                & own_distance.greater(L::zero())
                & (stands_out | (is_faced & cosine.greater(L::splat(-ALIKE))));
            L::select(stays, own_distance, none).store(&mut facet.surface.distance, part);
        }
        is_near |= surface.store(part, (axes * normal, distance), reach);
    }
    is_near.then_some(surface)
}

/// Whether the triangles straight above and below a point both have their backs to it.
pub(crate) fn encloses(mesh: &TriangleMesh, point: Vec3) -> bool {
    let column = Aabb::new(point.with_z(f32::NEG_INFINITY), point.with_z(f32::INFINITY));
    let mut nearest = [(f32::INFINITY, false); 2];
    mesh.search(
        |bounds| bounds.overlaps(&column),
        |triangle| {
            let [a, b, c] = triangle.map(|corner| mesh.vertices()[corner as usize] - point);
            let weights = Vec3::new(b.cross(c).z, c.cross(a).z, a.cross(b).z);
            let upward = weights.element_sum();
            if upward != 0.0 && (weights * upward).min_element() >= 0.0 {
                let height = weights.dot(Vec3::new(a.z, b.z, c.z)) / upward;
                let side = &mut nearest[usize::from(height > 0.0)];
                if height.abs() < side.0 {
                    *side = (height.abs(), height * upward > 0.0);
                }
            }
        },
    );
    nearest.iter().all(|&(_, is_behind)| is_behind)
}

#[inline(always)]
pub(super) fn any_within<L: Lanes>(points: &Wide<Pack>, bounds: &Aabb) -> bool {
    let mut any = false;
    for part in 0..L::PARTS {
        let point = Wide::<L>::load(points, part);
        let mut is_within = L::Mask::splat(true);
        for axis in 0..3 {
            let (low, high) = (L::splat(bounds.min[axis]), L::splat(bounds.max[axis]));
            is_within = is_within & low.less(point[axis]) & point[axis].less(high);
        }
        any |= is_within.any();
    }
    any
}
