//! The soft bodies' way through their substeps.

use phalanx_simd::{Lanes, Pack, Quad, vectorize};

use super::constraints::{Distance, Run, Volume};
use super::motion::{Sweep, exposed};
use super::schedule::Phase;
use super::state::survey;
use super::tables::{Motions, Rows, Sails, flat_mut};
use super::{Crowd, Soft, Tile};
use crate::world::fluid::Fluid;
use crate::world::parallel::for_each;
use crate::world::particles::{Movers, Round, Substep};
use crate::world::slots::Slots;

/// Takes every soft body through a round. Those that meet nothing that moves go through it alone, and
/// stay in one thread's cache. The rest keep in step with the bodies that they push.
pub(crate) fn advance<L: Lanes>(
    bodies: &mut Slots<Soft>,
    (crowd, fluids): (&mut Crowd, &mut Slots<Fluid>),
    movers: &mut Movers,
    round: Round,
) {
    let (alone, together): (Vec<_>, Vec<_>) =
        bodies.values_mut().partition(|body| body.is_alone(movers));
    for_each(alone.into_iter(), |body| {
        let (substep, count) = divide(round, body.burden.refinement);
        body.begin::<L>(&substep);
        for index in 1..=count {
            body.seams::<L>();
            body.tiles::<L>(&substep, true, index < count);
        }
    });
    let (mut crowded, mut apart): (Vec<_>, Vec<_>) =
        together.into_iter().partition(|body| body.company.is_some());
    apart.sort_by_key(|body| body.burden.refinement);
    for group in apart.chunk_by_mut(|one, other| one.burden.refinement == other.burden.refinement) {
        in_step::<L>(group, None, movers, round);
    }
    if !crowded.is_empty() {
        crowd.enter(&crowded, fluids);
        in_step::<L>(&mut crowded, Some(crowd), movers, round);
        crowd.leave(fluids);
    }
}

fn in_step<L: Lanes>(
    bodies: &mut [&mut Soft],
    mut crowd: Option<&mut Crowd>,
    movers: &mut Movers,
    round: Round,
) {
    let refinement = bodies.iter().map(|body| body.burden.refinement).fold(1, u32::max);
    let (substep, count) = divide(round, refinement);
    movers.load(round);
    for_each(bodies.iter_mut(), |body| body.begin::<L>(&substep));
    for index in 1..=count {
        movers.accelerate(count);
        for_each(bodies.iter_mut(), |body| {
            body.seams::<L>();
            body.meet_movers::<L>(movers, &substep);
        });
        if let Some(crowd) = &mut crowd {
            crowd.collide::<L>(bodies, &substep);
        }
        for body in &mut *bodies {
            body.find_grips(movers, &substep);
            body.push_movers(movers, &substep);
        }
        for_each(bodies.iter_mut(), |body| body.tiles::<L>(&substep, true, index < count));
        movers.advance(substep.span);
    }
    movers.commit(round);
}

/// The substep, and how many of them the round has.
fn divide(round: Round, refinement: u32) -> (Substep, u32) {
    let settings = &round.world.settings;
    let substep =
        Substep::new(settings.soft_substep() / refinement as f32, settings.gravity, settings);
    (substep, round.substeps * settings.soft_substeps() * refinement)
}

impl Soft {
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

    /// Finds the surfaces of the bodies that yield, for [`find_grips`](Self::find_grips).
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
