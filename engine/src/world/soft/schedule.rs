//! Dividing a soft body's constraints among windows, colours and packs.
//!
//! Particles are numbered so that every constraint's lie close together. The rows are cut into tiles
//! that are at least twice as long as that distance. So a constraint lies either within a tile, or
//! within a seam: the window of a tile's length that straddles a cut. Tiles are disjoint slices, and so
//! are seams, so threads need no locks or atomics, and a window's colours run while it is in cache.

use std::array::from_fn;

use phalanx_simd::{Pack, Picks};

use super::Elasticity;
use super::tables::{Constraints, Dampers, Materials};
use crate::columns::Columns;

/// A tile has at least so many rows, which with their constraints' packs stay in a core's own cache.
const SHORTEST_TILE: usize = 1024;

/// After so many colours, what is left around a few crowded particles goes one to a pack.
const MOST_COLORS: usize = 128;

/// One constraint, over rows.
#[derive(Clone, Copy)]
pub(super) struct Constraint<const N: usize> {
    pub corners: [u32; N],
    pub rest: f32,
    pub elasticity: Elasticity,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Phase {
    Tiles,
    Seams,
}

/// How many packs of one family each window has. In the columns the tiles' come first.
#[derive(Default)]
pub(super) struct Windows([Vec<usize>; 2]);

impl Windows {
    /// Where a phase's packs start, and how many each of its windows has.
    pub fn of(&self, phase: Phase) -> (usize, &[usize]) {
        let before = if phase == Phase::Seams { self.0[0].iter().sum() } else { 0 };
        (before, &self.0[phase as usize])
    }
}

/// How the rows are cut.
#[derive(Clone, Copy)]
pub(super) struct Tiling {
    /// A multiple of a pack.
    pub length: usize,
    pub count: usize,
}

impl Tiling {
    /// For so many rows, of which no constraint's are further apart than `reach`.
    ///
    /// If the mesh repeats every `period` rows, so will the tiles where they can, and then be bundled.
    pub fn new(rows: usize, reach: usize, period: usize) -> Self {
        let length = rows.div_ceil((rows / SHORTEST_TILE.max(2 * reach)).max(1));
        let unit = period * (Pack::WIDTH >> period.trailing_zeros().min(Pack::WIDTH.ilog2()));
        let length = length.next_multiple_of(if unit <= 2 * length { unit } else { Pack::WIDTH });
        Self { length, count: rows.div_ceil(length) }
    }

    /// The first row of a window.
    pub fn start(self, phase: Phase, window: usize) -> usize {
        window * self.length + phase as usize * self.length / 2
    }

    /// Adds the packs of one family to the columns. Each window solves `kinds` in the order given.
    pub fn seat<const N: usize>(
        self,
        kinds: &[Vec<Constraint<N>>],
        columns: &mut Columns,
    ) -> Windows {
        let mut lists =
            [self.count, self.count - 1].map(|count| vec![vec![Vec::new(); kinds.len()]; count]);
        for (kind, constraints) in kinds.iter().enumerate() {
            for constraint in constraints {
                let tiles = constraint.corners.map(|row| row as usize / self.length);
                let window = tiles.into_iter().min().unwrap_or(0);
                let phase = if tiles == [window; N] { Phase::Tiles } else { Phase::Seams };
                let corners = constraint.corners.map(|row| row - self.start(phase, window) as u32);
                lists[phase as usize][window][kind].push(Constraint { corners, ..*constraint });
            }
        }
        let mut packs = Vec::new();
        let counts = lists.map(|windows| {
            let count_packs = |kinds: Vec<Vec<_>>| {
                let before = packs.len();
                kinds
                    .into_iter()
                    .for_each(|list| self.color(list, |lanes| packs.push(pack(lanes))));
                packs.len() - before
            };
            windows.into_iter().map(count_packs).collect()
        });
        columns.extend(packs.into_iter());
        Windows(counts)
    }

    /// Hands over the constraints in packs, colour by colour. What would not fill a colour's last pack
    /// waits for the next colour.
    fn color<const N: usize>(
        self,
        mut left: Vec<Constraint<N>>,
        mut put: impl FnMut(&[Constraint<N>]),
    ) {
        let mut colors = vec![MOST_COLORS; self.length];
        for color in 0..MOST_COLORS {
            let is_free = |constraint: &mut Constraint<N>| {
                let is_free = constraint.corners.iter().all(|&row| colors[row as usize] != color);
                constraint
                    .corners
                    .iter()
                    .filter(|_| is_free)
                    .for_each(|&row| colors[row as usize] = color);
                is_free
            };
            let mut chosen: Vec<_> = left.extract_if(.., is_free).collect();
            if chosen.len() > Pack::WIDTH {
                left.splice(..0, chosen.drain(chosen.len() / Pack::WIDTH * Pack::WIDTH..));
            }
            chosen.chunks(Pack::WIDTH).for_each(&mut put);
        }
        left.chunks(1).for_each(put);
    }
}

fn pack<const N: usize>(lanes: &[Constraint<N>]) -> (Constraints<N>, Dampers<N>, Materials<N>) {
    let (idle_count, idle) =
        (Pack::WIDTH - lanes.len(), Constraint { elasticity: Elasticity::SLACK, ..lanes[0] });
    let lanes: [_; Pack::WIDTH] =
        from_fn(|lane| lane.checked_sub(idle_count).map_or(idle, |at| lanes[at]));
    let constraints = Constraints {
        corners: Picks::new(lanes.map(|lane| lane.corners)),
        idle: idle_count,
        rest: Pack(lanes.map(|lane| lane.rest)),
        tuning: Pack::default(),
    };
    let materials = Materials {
        rest: constraints.rest,
        compliance: Pack(lanes.map(|lane| lane.elasticity.compliance)),
        damping: Pack(lanes.map(|lane| lane.elasticity.damping)),
    };
    (constraints, Dampers::default(), materials)
}
