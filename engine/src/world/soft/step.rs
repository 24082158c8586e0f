//! The soft bodies' way through their substeps.

use phalanx_simd::{Lanes, Pack, vectorize};

use super::motion::{Turn, meet_all};
use super::passes::{constraints, lend, tiles};
use super::schedule::Phase;
use super::tables::Motions;
use super::window::in_bundles;
use super::{Crowd, Soft, Tile};
use crate::world::fluid::Fluid;
use crate::world::parallel::for_each;
use crate::world::particles::{Movers, Round, Substep};
use crate::world::settings::parts_within;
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
    let (mut small, large): (Vec<_>, Vec<_>) =
        alone.into_iter().partition(|body| body.tiling.count == 1);
    let threads = rayon::current_num_threads();
    let likeness = |body: &&mut Soft| {
        (body.burden.refinement, body.outlines[Phase::Tiles as usize][0].pattern)
    };
    in_bundles(&mut small, threads, likeness, |bundle| by_themselves::<L>(bundle, round, 1));
    for_each(large.into_iter(), |body| by_themselves::<L>(&mut [body], round, threads));

    let (mut crowded, mut apart): (Vec<_>, Vec<_>) =
        together.into_iter().partition(|body| body.company.is_some());
    apart.sort_by_key(|body| body.burden.refinement);
    for group in apart.chunk_by_mut(|one, other| one.burden.refinement == other.burden.refinement) {
        in_step::<L>(group, None, movers, round);
    }
    let circle = |body: &&mut Soft| body.company.map(|company| company.circle);
    crowded.sort_by_key(circle);
    for group in crowded.chunk_by_mut(|one, other| circle(one) == circle(other)) {
        crowd.enter(group, fluids);
        in_step::<L>(group, Some(crowd), movers, round);
        crowd.leave(fluids, round.span);
    }
}

fn by_themselves<L: Lanes>(bodies: &mut [&mut Soft], round: Round, threads: usize) {
    let (substep, count) = prepare(bodies, round);
    let mut bodies = lend(bodies, &substep);
    tiles::<L>(&mut bodies, Turn::after(0, count), threads);
    for done in 1..=count {
        constraints::<L>(&mut bodies, Phase::Seams, threads);
        tiles::<L>(&mut bodies, Turn::after(done, count), threads);
    }
}

fn in_step<L: Lanes>(
    bodies: &mut [&mut Soft],
    mut crowd: Option<&mut Crowd>,
    movers: &mut Movers,
    round: Round,
) {
    let ((substep, count), threads) = (prepare(bodies, round), rayon::current_num_threads());
    movers.rewind();
    tiles::<L>(&mut lend(bodies, &substep), Turn::after(0, count), threads);
    for done in 1..=count {
        movers.accelerate(count);
        constraints::<L>(&mut lend(bodies, &substep), Phase::Seams, threads);
        for_each(bodies.iter_mut(), |body| body.meet_movers::<L>(movers, &substep));
        if let Some(crowd) = &mut crowd {
            crowd.collide::<L>(bodies, &substep, count - done);
        }
        for body in &mut *bodies {
            body.find_grips(movers, &substep);
            body.push_movers(movers, &substep);
        }
        tiles::<L>(&mut lend(bodies, &substep), Turn::after(done, count), threads);
        movers.advance(substep.span);
    }
}

/// Readies the bodies for a round. Returns the substep that they share, and how many it has.
fn prepare(bodies: &mut [&mut Soft], round: Round) -> (Substep, u32) {
    let refinement = bodies.iter().map(|body| body.burden.refinement).fold(1, u32::max);
    let settings = &round.world.settings;
    let (usual, whole) = (settings.soft_substep(), settings.timestep);
    let count = parts_within(round.span, usual) * refinement;
    // Round-off in the round's span must not look like a change of substep.
    let span = whole / (count * (whole / round.span).round() as u32) as f32;
    for body in bodies {
        body.tune(span);
        if round.is_first {
            body.remember_positions();
            body.ease(whole);
            body.set_sails();
            if body.company.is_some() {
                body.swell();
            }
        }
    }
    (Substep::new(span, settings.gravity, settings), count)
}

impl Soft {
    fn is_alone(&self, movers: &Movers) -> bool {
        self.company.is_none()
            && self.attachments.is_empty()
            && !self.obstacles.list.iter().any(|obstacle| movers.list[obstacle.mover].is_moving)
    }

    /// If any body yields, finds all the surfaces, for [`find_grips`](Self::find_grips).
    fn meet_movers<L: Lanes>(&mut self, movers: &Movers, substep: &Substep) {
        self.obstacles.follow(movers);
        if !self.obstacles.list.iter().any(|obstacle| obstacle.place.yields) {
            return;
        }
        let (motions, packs) = (self.columns.get::<Motions>(), self.tiling.length / Pack::WIDTH);
        let (obstacles, (reach, travel)) = (&self.obstacles, self.reaches(substep));
        let tiles = motions.chunks(packs).zip(&mut self.tiles).enumerate();
        for_each(tiles, |(index, (motions, Tile { survey, search, .. }))| {
            obstacles.aim(search, (&survey.bounds.grown(travel), reach, substep.span), |_| true);
            vectorize!(L, meet_all::<L>(obstacles, search, index * packs, motions));
        });
    }

    /// How far a particle looks for surfaces in a substep, and how far it can go in a step.
    pub(super) fn reaches(&self, substep: &Substep) -> (f32, f32) {
        (self.thickness + self.speed_limit * substep.span, self.speed_limit * substep.timestep)
    }
}

#[cfg(feature = "bench")]
pub(crate) fn run_pass<L: Lanes>(
    pass: crate::bench::Pass,
    bodies: &mut Slots<Soft>,
    (crowd, fluids): (&mut Crowd, &Slots<Fluid>),
    round: Round,
) {
    use crate::bench::Pass;

    let mut bodies: Vec<_> = bodies.values_mut().collect();
    let (substep, _) = prepare(&mut bodies, round);
    match pass {
        Pass::Motion => tiles::<L>(&mut lend(&mut bodies, &substep), Turn::after(1, 1), 1),
        Pass::Constraints => {
            for phase in [Phase::Tiles, Phase::Seams] {
                constraints::<L>(&mut lend(&mut bodies, &substep), phase, 1);
            }
        }
        Pass::Crowd => {
            crowd.enter(&bodies, fluids);
            crowd.collide::<L>(&bodies, &substep, 0);
        }
        _ => {}
    }
}
