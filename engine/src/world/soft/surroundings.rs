//! What a soft body can meet in a step.

use phalanx_simd::Lanes;

use super::Soft;
use super::motion::exposed;
use super::tables::Motions;
use crate::world::particles::{Movers, Skin, speed_limit};
use crate::world::{World, WorldSettings};

impl Soft {
    /// Prepares for a step: finds its obstacles, and adds those that must wake to `woken`.
    pub fn look_around<L: Lanes>(
        &mut self,
        world: &World,
        movers: &mut Movers,
        woken: &mut Vec<u32>,
    ) {
        self.take_survey::<L>();
        self.recenter::<L>();
        let timestep = world.settings.timestep;
        let mut speed = self.survey.speed.max(self.traits.wind.map_or(0.0, |wind| wind.length()));
        // What strikes it can throw it at things that its own speed would not reach.
        for _ in 0..2 {
            self.find_obstacles(world, movers, speed);
            if self.obstacles.greatest_speed() <= speed {
                break;
            }
            speed = self.obstacles.greatest_speed();
        }
        self.find_attached(world, movers, woken);
        self.burden.load = self.mass_around(movers);
        let motions = self.columns.get::<Motions>();
        let near = (&self.survey.bounds, self.thickness + self.speed_limit * timestep);
        self.obstacles.sleepers::<L>(
            (world, movers),
            near,
            motions.iter().map(exposed::<f32>),
            woken,
        );
    }

    /// Prepares for the particles that it may meet, and chooses its substep.
    pub fn brace(&mut self, world: &World, movers: &mut Movers) {
        let (settings, speed) =
            (&world.settings, self.company.map_or(0.0, |company| company.speed));
        if speed_limit(speed, settings.gravity, settings.timestep) > self.speed_limit {
            self.find_obstacles(world, movers, speed);
        }
        self.burden.refine(self.is_solid || self.held > 0, settings);
    }

    /// Those that it can reach if it is, or is made, as fast as `speed`.
    fn find_obstacles(&mut self, world: &World, movers: &mut Movers, speed: f32) {
        let WorldSettings { gravity, timestep, .. } = world.settings;
        self.speed_limit = speed_limit(speed, gravity, timestep);
        self.region = self.survey.bounds.grown(self.largest_radius + self.speed_limit * timestep);
        let skin = Skin { groups: self.traits.groups, friction: self.traits.friction };
        self.obstacles.find(world, &self.region, skin, movers);
    }

    /// Of the bodies that it can touch, or is attached to.
    fn mass_around(&self, movers: &Movers) -> f32 {
        let attached = self.attachments.iter().map(|attachment| attachment.mover);
        let mut near: Vec<_> =
            self.obstacles.list.iter().map(|obstacle| obstacle.mover).chain(attached).collect();
        near.sort_unstable();
        near.dedup();
        near.into_iter().map(|mover| movers.list[mover].mass()).sum()
    }

    /// Lets go of bodies that have been removed.
    fn find_attached(&mut self, world: &World, movers: &mut Movers, woken: &mut Vec<u32>) {
        let mut loose = Vec::new();
        for attachment in &mut self.attachments {
            let Some(body) = world.bodies.find(attachment.body) else {
                loose.push(attachment.row);
                continue;
            };
            attachment.mover = movers.of(body, world) as usize;
            attachment.arm = attachment.anchor - world.bodies[body].center;
            woken.push(body);
        }
        loose.into_iter().for_each(|row| self.release(row));
    }
}
