//! The soft bodies' way through their substeps.

use phalanx_simd::{Lanes, Pack, Quad, vectorize};

use super::constraints::{Distance, Run, Volume};
use super::motion::{Substep, Sweep, exposed};
use super::schedule::Phase;
use super::state::survey;
use super::tables::{Motions, Rows, Sails, flat_mut};
use super::{Crowd, Soft, Tile};
use crate::world::World;
use crate::world::fluid::Fluid;
use crate::world::parallel::for_each;
use crate::world::particles::{Movers, Round, Skin, speed_limit};
use crate::world::slots::Slots;

/// Takes every soft body through a round. Those that meet nothing that moves go through it alone, and
/// stay in one thread's cache. The rest keep in step.
pub(crate) fn advance<L: Lanes>(
    bodies: &mut Slots<Soft>,
    (crowd, fluids): (&mut Crowd, &mut Slots<Fluid>),
    movers: &mut Movers,
    round: Round,
) {
    let (substep, count) = Substep::of(round);
    let (alone, mut together): (Vec<_>, Vec<_>) =
        bodies.values_mut().partition(|body| body.is_alone(movers));
    for_each(alone.into_iter(), |body| {
        body.begin::<L>(&substep);
        for index in 1..=count {
            body.seams::<L>();
            body.tiles::<L>(&substep, true, index < count);
        }
    });
    if together.is_empty() {
        return;
    }
    crowd.enter(&together, fluids);
    for_each(together.iter_mut(), |body| body.begin::<L>(&substep));
    for index in 1..=count {
        movers.accelerate(count);
        for_each(together.iter_mut(), |body| {
            body.seams::<L>();
            body.meet_movers::<L>(movers, &substep);
        });
        crowd.collide::<L>(&together, &substep);
        together.iter_mut().for_each(|body| body.push_movers(movers, &substep));
        for_each(together.iter_mut(), |body| body.tiles::<L>(&substep, true, index < count));
        movers.advance(substep.span);
    }
    crowd.leave(fluids);
}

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
        self.remember_positions();
        if self.traits.wind.is_some() {
            self.set_sails();
        }
        let skin = Skin { groups: self.traits.groups, friction: self.traits.friction };
        let (gravity, timestep) = (world.settings.gravity, world.settings.timestep);
        let mut speed = self.survey.speed.max(self.traits.wind.map_or(0.0, |wind| wind.length()));
        // What strikes it can throw it at things that its own speed would not reach.
        for _ in 0..2 {
            self.speed_limit = speed_limit(speed, gravity, timestep);
            self.region =
                self.survey.bounds.grown(self.largest_radius + self.speed_limit * timestep);
            self.obstacles.find(world, &self.region, skin, movers);
            if self.obstacles.greatest_speed() <= speed {
                break;
            }
            speed = self.obstacles.greatest_speed();
        }
        self.find_attached(world, movers, woken);
        let motions = self.columns.get::<Motions>();
        let near = (&self.survey.bounds, self.thickness + self.speed_limit * timestep);
        self.obstacles.sleepers::<L>(
            (world, movers),
            near,
            motions.iter().map(exposed::<f32>),
            woken,
        );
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

    fn is_alone(&self, movers: &Movers) -> bool {
        self.company.is_none()
            && self.attachments.is_empty()
            && !self.obstacles.list.iter().any(|obstacle| movers.list[obstacle.mover].is_moving)
    }

    /// Begins a round's first substep.
    pub(super) fn begin<L: Lanes>(&mut self, substep: &Substep) {
        if self.tuned_for.replace(substep.span) != Some(substep.span) {
            let (tables, is_shared) =
                ((&self.columns, self.tiling), |row: usize| self.particles[row].distances > 1);
            self.distances.tune::<Distance>(tables, substep.span, is_shared);
            self.volumes.tune::<Volume>(tables, substep.span, is_shared);
        }
        self.tiles::<L>(substep, false, true);
    }

    /// In each tile: ends a substep, or begins one and solves the constraints within the tile, or both.
    pub(super) fn tiles<L: Lanes>(&mut self, substep: &Substep, ends: bool, begins: bool) {
        let (reach, travel) = self.reaches(substep);
        let (columns, traits, obstacles) = (&self.columns, &self.traits, &self.obstacles);
        let sweep = Sweep { substep, traits, obstacles, thickness: self.thickness, ends, begins };
        let (mut rows, mut motions, sails) =
            (columns.get_mut::<Rows>(), columns.get_mut::<Motions>(), columns.get::<Sails>());
        let (mut distances, mut volumes) =
            (self.distances.lend(columns), self.volumes.lend(columns));
        let packs = self.tiling.length / Pack::WIDTH;
        let particles =
            rows.chunks_mut(packs).zip(motions.chunks_mut(packs)).zip(sails.chunks(packs));
        let runs = distances.runs(Phase::Tiles).zip(volumes.runs(Phase::Tiles));
        for_each(
            particles.zip(runs).zip(&mut self.tiles),
            |((((rows, motions), sails), runs), tile)| {
                let region = tile.survey.bounds.grown(travel);
                obstacles
                    .aim(&mut tile.search, (&region, reach, substep.span), |it| !it.place.yields);
                vectorize!(L, sweep.run::<L>(rows, motions, sails, &mut tile.search));
                if begins {
                    solve::<L>(flat_mut(rows), runs);
                } else {
                    tile.survey = vectorize!(L, survey::<L>(motions));
                }
            },
        );
    }

    pub(super) fn seams<L: Lanes>(&mut self) {
        if self.tiling.count > 1 {
            let (mut rows, length) = (self.columns.get_mut::<Rows>(), self.tiling.length);
            let (mut distances, mut volumes) =
                (self.distances.lend(&self.columns), self.volumes.lend(&self.columns));
            let runs = distances.runs(Phase::Seams).zip(volumes.runs(Phase::Seams));
            let windows = flat_mut(&mut rows)[length / 2..].chunks_mut(length);
            for_each(windows.zip(runs), |(rows, runs)| solve::<L>(rows, runs));
        }
    }

    /// Finds the surfaces of the bodies that yield, for [`push_movers`](Self::push_movers).
    fn meet_movers<L: Lanes>(&mut self, movers: &Movers, substep: &Substep) {
        self.obstacles.follow(movers);
        if !self.obstacles.list.iter().any(|obstacle| obstacle.place.yields) {
            return;
        }
        let (motions, packs) = (self.columns.get::<Motions>(), self.tiling.length / Pack::WIDTH);
        let (obstacles, (reach, travel)) = (&self.obstacles, self.reaches(substep));
        let tiles = motions.chunks(packs).zip(&mut self.tiles).enumerate();
        for_each(tiles, |(index, (motions, Tile { survey, search }))| {
            obstacles.aim(search, (&survey.bounds.grown(travel), reach, substep.span), |it| {
                it.place.yields
            });
            if !search.is_idle() {
                vectorize!(L, {
                    for (pack, motions) in (index * packs..).zip(motions) {
                        obstacles.meet::<L>(search, pack, &exposed::<L>(motions));
                    }
                });
            }
        });
    }

    /// How far a particle looks for surfaces in a substep, and how far it can go in a step.
    fn reaches(&self, substep: &Substep) -> (f32, f32) {
        (self.thickness + self.speed_limit * substep.span, self.speed_limit * substep.timestep)
    }
}

fn solve<L: Lanes>(rows: &mut [Quad], (distances, volumes): (Run<2>, Run<4>)) {
    vectorize!(L, volumes.solve::<L, Volume>(rows));
    vectorize!(L, distances.solve::<L, Distance>(rows));
}
