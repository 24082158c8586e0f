//! The passes of a substep over the tiles and seams of some soft bodies.

use hecs::{ArchetypeColumn, ArchetypeColumnMut};
use phalanx_simd::{Lanes, Pack, vectorize};

use super::family::LentFamily;
use super::motion::{Sweep, Turn};
use super::schedule::{Phase, Tiling};
use super::state::survey;
use super::tables::{Motions, Rows, Sails, flat_mut};
use super::window::{self, Outline, Window, in_bundles};
use super::{Soft, Tile};
use crate::world::particles::Substep;

/// A soft body's columns, borrowed for as many passes as nothing else needs them.
pub(super) struct Lent<'a> {
    sweep: Sweep<'a>,
    /// How far a particle looks for surfaces in a substep, and how far it can go in a step.
    reaches: (f32, f32),
    tiling: Tiling,
    outlines: &'a [Vec<Outline>; 2],
    tiles: &'a mut [Tile],
    rows: ArchetypeColumnMut<'a, Rows>,
    motions: ArchetypeColumnMut<'a, Motions>,
    sails: ArchetypeColumn<'a, Sails>,
    distances: LentFamily<'a, 2>,
    volumes: LentFamily<'a, 4>,
}

pub(super) fn lend<'a>(bodies: &'a mut [&mut Soft], substep: &'a Substep) -> Vec<Lent<'a>> {
    let lend = |body: &'a mut &mut Soft| {
        let reaches = body.reaches(substep);
        let Soft {
            columns,
            traits,
            obstacles,
            thickness,
            tiling,
            outlines,
            tiles,
            distances,
            volumes,
            ..
        } = &mut **body;
        Lent {
            sweep: Sweep { substep, traits, obstacles, thickness: *thickness },
            reaches,
            tiling: *tiling,
            outlines,
            tiles,
            rows: columns.get_mut(),
            motions: columns.get_mut(),
            sails: columns.get(),
            distances: distances.lend(columns),
            volumes: volumes.lend(columns),
        }
    };
    bodies.iter_mut().map(lend).collect()
}

/// In each tile, takes the particles through a turn. If that begins a substep, it then solves the
/// constraints within the tile, while that is in cache.
pub(super) fn tiles<L: Lanes>(bodies: &mut [Lent], turn: Turn, threads: usize) {
    let mut jobs = Vec::with_capacity(bodies.iter().map(|body| body.tiling.count).sum());
    for body in bodies {
        let packs = body.tiling.length / Pack::WIDTH;
        let particles = body
            .rows
            .chunks_mut(packs)
            .zip(body.motions.chunks_mut(packs))
            .zip(body.sails.chunks(packs));
        let runs = body.distances.runs(Phase::Tiles).zip(body.volumes.runs(Phase::Tiles));
        let tiles = body.outlines[Phase::Tiles as usize].iter().zip(&mut *body.tiles);
        let shared = (&body.sweep, body.reaches);
        jobs.extend(
            tiles
                .zip(particles)
                .zip(runs)
                .map(|((tile, particles), runs)| (tile, particles, runs, shared)),
        );
    }
    in_bundles(
        &mut jobs,
        threads,
        |((outline, _), ..)| outline.pattern,
        |bundle| {
            let mut windows = arrayvec::ArrayVec::<_, { Pack::WIDTH }>::new();
            for (
                (outline, tile),
                ((rows, motions), sails),
                (distances, volumes),
                (sweep, (reach, travel)),
            ) in bundle
            {
                let near = (&tile.survey.bounds.grown(*travel), *reach, sweep.substep.span);
                sweep.obstacles.aim(&mut tile.search, near, |obstacle| !obstacle.place.yields);
                vectorize!(L, sweep.run::<L>(turn, (rows, motions, sails), &mut tile.search));
                if turn.begins {
                    let (distances, volumes) = (distances.reborrow(), volumes.reborrow());
                    windows.push(Window {
                        outline,
                        rows: flat_mut(rows),
                        distances,
                        volumes,
                        scratch: &mut tile.scratch,
                    });
                } else {
                    tile.survey = vectorize!(L, survey::<L>(motions));
                }
            }
            window::solve::<L>(&mut windows);
        },
    );
}

/// Solves the constraints of one phase.
pub(super) fn constraints<L: Lanes>(bodies: &mut [Lent], phase: Phase, threads: usize) {
    let mut windows = Vec::new();
    for body in bodies.iter_mut().filter(|body| !body.outlines[phase as usize].is_empty()) {
        let rows =
            flat_mut(&mut body.rows)[body.tiling.start(phase, 0)..].chunks_mut(body.tiling.length);
        let runs = body.distances.runs(phase).zip(body.volumes.runs(phase));
        let all = body.outlines[phase as usize].iter().zip(&mut *body.tiles).zip(rows).zip(runs);
        windows.extend(all.map(|(((outline, tile), rows), (distances, volumes))| Window {
            outline,
            rows,
            distances,
            volumes,
            scratch: &mut tile.scratch,
        }));
    }
    if !windows.is_empty() {
        in_bundles(&mut windows, threads, |window| window.outline.pattern, window::solve::<L>);
    }
}
