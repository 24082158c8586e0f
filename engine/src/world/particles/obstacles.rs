//! The colliders around a soft body or a fluid, in the frame that its particles are measured in.

use glam::{Mat3, Quat, Vec3};
use phalanx_simd::{Lanes, Pack, Vec3 as Wide, vectorize};

use super::movers::{Mover, Movers, Twist};
use super::surface::{self, Facet, Surface, any_within};
use crate::pose::Pose;
use crate::shape::{Aabb, Shape};
use crate::world::body::GROUND;
use crate::world::{CollisionGroups, ContactMaterial, World};

pub(crate) struct Obstacle {
    pub shape: Shape,
    pub mover: usize,
    /// Between it and the particles.
    pub friction: f32,
    /// Whether it has been added since the last step.
    pub is_new: bool,
    /// From the mover's centre of mass, in its axes.
    local: Pose,
    /// How far its surface can advance for each radian that the mover turns.
    swing: f32,
    pub place: Place,
}

/// Where an obstacle is in the present substep.
#[derive(Default)]
pub(crate) struct Place {
    pub position: Vec3,
    pub axes: Mat3,
    /// The least and the greatest corner of its bounds.
    corners: [Vec3; 2],
    center: Vec3,
    velocity: Twist,
    /// No part of its surface advances faster.
    pub speed: f32,
    pub yields: bool,
}

impl Obstacle {
    fn follow(&mut self, mover: &Mover, origin: Vec3) {
        let (center, velocity) = (mover.center(origin), mover.velocity);
        let position = center + mover.rotation * self.local.position;
        let rotation = mover.rotation * self.local.rotation;
        let Aabb { min, max } = self.shape.bounds(rotation).translated(position);
        self.place = Place {
            position,
            axes: Mat3::from_quat(rotation),
            corners: [min, max],
            center,
            velocity,
            speed: velocity.linear.length() + velocity.angular.length() * self.swing,
            yields: mover.yields(),
        };
    }

    fn may_touch(&self, region: &Aabb) -> bool {
        let Place { position, axes, corners: [min, max], .. } = self.place;
        if let Shape::Plane = self.shape {
            let lowest = Vec3::select(axes.z_axis.cmpgt(Vec3::ZERO), region.min, region.max);
            return (lowest - position).dot(axes.z_axis) < 0.0;
        }
        Aabb::new(min, max).overlaps(region)
    }

    /// Whether it is a mesh that is closed around `point`.
    pub fn encloses(&self, point: Vec3) -> bool {
        let Shape::Mesh(mesh) = &self.shape else { return false };
        self.may_touch(&Aabb::new(point, point))
            && surface::encloses(mesh, self.place.axes.transpose() * (point - self.place.position))
    }

    #[inline(always)]
    pub fn velocity_at<L: Lanes>(&self, point: Wide<L>) -> Wide<L> {
        let Place { center, velocity, .. } = self.place;
        let spin = Wide::splat(velocity.angular.into());
        Wide::splat(velocity.linear.into()) + spin.cross(point - Wide::splat(center.into()))
    }
}

/// An obstacle's surface near a pack of particles.
#[derive(Clone, Copy)]
pub(crate) struct Meeting {
    pub pack: u32,
    pub obstacle: u32,
    pub surface: Surface,
}

impl Meeting {
    /// Splits off those at the front that are this pack's.
    #[inline(always)]
    pub fn take_front<'a>(meetings: &mut &'a [Self], pack: usize) -> &'a [Self] {
        let count = meetings.iter().take_while(|meeting| meeting.pack as usize == pack).count();
        meetings.split_off(..count).unwrap_or_default()
    }
}

#[derive(Default)]
pub(crate) struct Obstacles {
    /// The particles' frame has the world's axes, and this origin.
    pub origin: Vec3,
    pub list: Vec<Obstacle>,
}

/// What the particles collide with, and how they rub.
#[derive(Clone, Copy)]
pub(crate) struct Skin {
    pub groups: CollisionGroups,
    pub friction: f32,
}

impl Skin {
    pub fn friction_against(self, friction: f32) -> f32 {
        ContactMaterial::new(self.friction, 0.0)
            .against(ContactMaterial::new(friction, 0.0))
            .friction
    }
}

impl Obstacles {
    /// Finds those that can enter `region` within the next step.
    pub fn find(&mut self, world: &World, region: &Aabb, skin: Skin, movers: &mut Movers) {
        let mut found = Vec::new();
        world.broad_phase.grid.visit(&region.translated(self.origin), |index| found.push(index));
        found.sort_unstable();
        self.list.clear();
        for attached in found.into_iter().map(|index| &world.colliders[index]) {
            let collider = &attached.collider;
            if !collider.is_trigger && collider.groups.meets(skin.groups) {
                let mover = movers.of(attached.body, world) as usize;
                self.add(
                    movers,
                    Obstacle {
                        shape: collider.shape.clone(),
                        mover,
                        friction: skin.friction_against(collider.material.friction),
                        local: Pose::new(attached.arm, collider.pose.rotation),
                        swing: attached.swing,
                        is_new: attached.added_at == world.steps,
                        place: Place::default(),
                    },
                );
            }
        }
    }

    /// Adds six still walls that face into `tank`, which is in the world's frame.
    pub fn enclose(&mut self, world: &World, tank: &Aabb, friction: f32, movers: &mut Movers) {
        let mover = movers.of(GROUND, world) as usize;
        for (corner, sign) in [(tank.min, 1.0), (tank.max, -1.0)] {
            for axis in Vec3::AXES {
                let inward = axis * sign;
                let rotation = if inward.z < 0.0 {
                    Quat::from_xyzw(1.0, 0.0, 0.0, 0.0)
                } else {
                    Quat::from_vec4(Vec3::Z.cross(inward).extend(1.0 + inward.z)).normalize()
                };
                let (local, place) = (Pose::new(corner, rotation), Place::default());
                let wall = Obstacle {
                    shape: Shape::Plane,
                    mover,
                    friction,
                    local,
                    swing: 0.0,
                    is_new: false,
                    place,
                };
                self.add(movers, wall);
            }
        }
    }

    fn add(&mut self, movers: &Movers, mut obstacle: Obstacle) {
        obstacle.follow(&movers.list[obstacle.mover], self.origin);
        self.list.push(obstacle);
    }

    /// Puts them where their movers now are.
    pub fn follow(&mut self, movers: &Movers) {
        for obstacle in &mut self.list {
            let mover = &movers.list[obstacle.mover];
            if mover.is_moving {
                obstacle.follow(mover, self.origin);
            }
        }
    }

    pub fn greatest_speed(&self) -> f32 {
        self.list.iter().map(|obstacle| obstacle.place.speed).fold(0.0, f32::max)
    }

    /// Prepares to meet the wanted obstacles that come within `reach` of `region` in `span` seconds.
    pub fn aim(
        &self,
        search: &mut Search,
        (region, reach, span): (&Aabb, f32, f32),
        is_wanted: impl Fn(&Obstacle) -> bool,
    ) {
        search.near.clear();
        search.meetings.clear();
        for (index, obstacle) in (0..).zip(&self.list) {
            let reach = reach + obstacle.place.speed * span;
            if is_wanted(obstacle) && obstacle.may_touch(&region.grown(reach)) {
                search.near.push((index, reach));
            }
        }
    }

    /// Adds a pack's meetings to those of the search. A point that is NaN meets nothing.
    #[inline(always)]
    pub fn meet<L: Lanes>(&self, search: &mut Search, pack: usize, points: &Wide<Pack>) {
        let Search { near, meetings, facets } = search;
        for &(index, reach) in &*near {
            let obstacle = &self.list[index as usize];
            let [min, max] = obstacle.place.corners;
            if any_within::<L>(points, &Aabb::new(min, max).grown(reach)) {
                let found = |surface| {
                    meetings.push(Meeting { pack: pack as u32, obstacle: index, surface })
                };
                let placed = (&obstacle.shape, obstacle.place.position, obstacle.place.axes);
                vectorize!(L, surface::meet::<L>(placed, points, reach, facets, found));
            }
        }
    }

    /// The sleeping bodies that may touch some of `packs` within `reach`.
    pub fn sleepers<L: Lanes>(
        &self,
        (world, movers): (&World, &Movers),
        (region, reach): (&Aabb, f32),
        packs: impl Iterator<Item = Wide<Pack>>,
        found: &mut Vec<u32>,
    ) {
        let body = |obstacle: &Obstacle| movers.list[obstacle.mover].body;
        let mut search = Search::default();
        let sleeps = |obstacle: &Obstacle| world.body_at(body(obstacle)).is_sleeping();
        self.aim(&mut search, (region, reach, 0.0), sleeps);
        for points in packs {
            if search.near.is_empty() {
                return;
            }
            vectorize!(L, self.meet::<L>(&mut search, 0, &points));
            for meeting in search.meetings.drain(..) {
                found.push(body(&self.list[meeting.obstacle as usize]));
                search.near.retain(|&(index, _)| index != meeting.obstacle);
            }
        }
    }
}

/// One task's look at the obstacles.
#[derive(Default)]
pub(crate) struct Search {
    /// Each with how far away it counts.
    near: Vec<(u32, f32)>,
    /// In the order of their packs.
    pub meetings: Vec<Meeting>,
    facets: Vec<Facet>,
}

impl Search {
    pub fn is_idle(&self) -> bool {
        self.near.is_empty()
    }
}
