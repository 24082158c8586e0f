//! Ray casts, shape casts and overlaps.
//!
//! The broad phase's boxes are refitted whenever a body is added, moved or stepped, so queries need
//! no structure of their own, and never see a stale one.

mod request;

use glam::{Quat, Vec3};
pub use request::{Hit, QueryFilter, Ray};

use super::World;
use super::body::tables::Placement;
use super::broad::Path;
use super::error::{Result, require, valid_pose};
use super::handles::{BodyHandle, ColliderHandle};
use super::parallel::map_chunks;
use crate::narrow::cast;
use crate::pose::{Pose, PrecisePose};
use crate::shape::{Aabb, Shape};

const RAYS_A_TASK: usize = 64;

impl World {
    /// The first collider along a ray.
    ///
    /// ```
    /// use phalanx::glam::Vec3;
    /// use phalanx::{QueryFilter, Ray, RigidBody, Shape, World, WorldSettings};
    ///
    /// let mut world = World::new(WorldSettings::game())?;
    /// let ball = world.add_body(RigidBody::dynamic().collider(Shape::sphere(0.5)))?;
    /// let down = Ray::new(Vec3::Z * 2.0, Vec3::NEG_Z);
    /// let hit = world.cast_ray(down, QueryFilter::default())?.unwrap();
    /// assert_eq!((hit.body, hit.distance, hit.normal), (ball, 1.5, Vec3::Z));
    /// # Ok::<(), phalanx::WorldError>(())
    /// ```
    ///
    /// # Errors
    ///
    /// If the ray is not valid, or the filter's handle is stale.
    pub fn cast_ray(&self, ray: Ray, filter: QueryFilter) -> Result<Option<Hit>> {
        let ray = ray.validated()?;
        self.with_view(filter, |view| view.cast_ray(ray))
    }

    /// What [`cast_ray`](Self::cast_ray) gives for each ray, found on the current rayon pool.
    ///
    /// # Errors
    ///
    /// If any ray is not valid, or the filter's handle is stale.
    pub fn cast_rays(&self, rays: &[Ray], filter: QueryFilter) -> Result<Vec<Option<Hit>>> {
        let rays = rays.iter().map(|ray| ray.validated()).collect::<Result<Vec<_>>>()?;
        self.with_view(filter, |view| {
            let cast =
                |rays: &[Ray]| rays.iter().map(|&ray| view.cast_ray(ray)).collect::<Vec<_>>();
            map_chunks(&rays, RAYS_A_TASK, cast).concat()
        })
    }

    /// The first collider that a shape meets as its origin moves along `path`, without turning.
    ///
    /// # Errors
    ///
    /// If a value is not valid, the shape is not solid, or the filter's handle is stale.
    pub fn cast_shape(
        &self,
        shape: &Shape,
        rotation: Quat,
        path: Ray,
        filter: QueryFilter,
    ) -> Result<Option<Hit>> {
        let path = path.validated()?;
        let pose = valid_probe(shape, Pose::new(path.origin, rotation))?;
        self.with_view(filter, |view| {
            view.first_hit(shape.bounds(pose.rotation), path, |target, into_target, along, most| {
                cast::cast_shape(
                    target,
                    shape,
                    (into_target * pose.precise()).rounded(),
                    along,
                    most,
                )
            })
        })
    }

    /// Every collider that shares a point with a shape, sorted by handle.
    ///
    /// # Errors
    ///
    /// If a value is not valid, the shape is not solid, or the filter's handle is stale.
    pub fn overlaps(
        &self,
        shape: &Shape,
        pose: Pose,
        filter: QueryFilter,
    ) -> Result<Vec<ColliderHandle>> {
        let pose = valid_probe(shape, pose)?;
        self.with_view(filter, |view| {
            let mut found = Vec::new();
            let region = shape.bounds(pose.rotation).translated(pose.position);
            self.broad_phase.grid.visit(&region, |collider| {
                if let Some((target, frame)) = view.see(collider)
                    && cast::overlaps(target, shape, (frame.inverse() * pose.precise()).rounded())
                {
                    found.push(ColliderHandle(self.colliders.key(collider)));
                }
            });
            found.sort_unstable();
            found
        })
    }

    fn with_view<R>(&self, filter: QueryFilter, look: impl FnOnce(&View) -> R) -> Result<R> {
        let excluded = filter.excluded.map(|body| self.find_body(body)).transpose()?;
        let placements = self.tables.column();
        Ok(look(&View { world: self, placements: &placements, filter, excluded }))
    }
}

/// The pose with its rotation normalised.
fn valid_probe(shape: &Shape, pose: Pose) -> Result<Pose> {
    shape.validate()?;
    require(shape.is_solid(), "a query's shape", "solid", format_args!("a {}", shape.name()))?;
    valid_pose("a query's pose", pose)
}

/// A world, through a filter.
struct View<'a> {
    world: &'a World,
    placements: &'a [Placement],
    filter: QueryFilter,
    excluded: Option<u32>,
}

impl View<'_> {
    /// A collider's shape and frame, unless the filter hides it.
    fn see(&self, collider: u32) -> Option<(&Shape, PrecisePose)> {
        let attached = &self.world.colliders[collider];
        let is_seen = self.excluded != Some(attached.body)
            && (self.filter.sees_triggers || !attached.collider.is_trigger)
            && self.filter.groups.is_none_or(|groups| groups.meets(attached.collider.groups));
        is_seen.then(|| {
            let Placement { position, rotation, .. } = self.placements[attached.body as usize];
            let on_body = Pose::new(attached.arm, attached.collider.pose.rotation);
            (&attached.collider.shape, Pose::new(position, rotation).precise() * on_body.precise())
        })
    }

    fn cast_ray(&self, ray: Ray) -> Option<Hit> {
        let start = Pose::new(ray.origin, Quat::IDENTITY).precise();
        self.first_hit(
            Aabb::new(Vec3::ZERO, Vec3::ZERO),
            ray,
            |target, into_target, along, most| {
                cast::cast_ray(target, (into_target * start).position.as_vec3(), along, most)
            },
        )
    }

    /// Moves `bounds` along `ray`. For each collider on the way, `cast` is given its shape, the
    /// transform into its frame, the direction in that frame, and how far is still worth going.
    fn first_hit(
        &self,
        bounds: Aabb,
        ray: Ray,
        cast: impl Fn(&Shape, PrecisePose, Vec3, f32) -> Option<cast::Impact>,
    ) -> Option<Hit> {
        let (world, path) = (self.world, Path::new(bounds, ray.origin, ray.direction));
        let mut first: Option<Hit> = None;
        world.broad_phase.grid.visit_along(&path, ray.range, |collider, most| {
            let (target, frame) = self.see(collider)?;
            let into_target = frame.inverse();
            let along = (into_target.rotation * ray.direction.as_dvec3()).as_vec3();
            let impact = cast(target, into_target, along, most)?;
            let hit = Hit {
                collider: ColliderHandle(world.colliders.key(collider)),
                body: BodyHandle(world.bodies.key(world.colliders[collider].body)),
                distance: impact.distance,
                point: (frame.position + frame.rotation * impact.point.as_dvec3()).as_vec3(),
                normal: (frame.rotation * impact.normal.as_dvec3()).as_vec3(),
            };
            // The handle breaks ties, so that the answer does not depend on the grid's history.
            let rank = |hit: Hit| (hit.distance, hit.collider);
            if first.is_none_or(|first| rank(hit) < rank(first)) {
                first = Some(hit);
            }
            Some(impact.distance)
        });
        first
    }
}
