//! The density pass, which also lists each pack's neighbours and walls for the passes after it.
//!
//! `ρᵢ = Σⱼ m W(rᵢⱼ)`, and then what the walls stand in for.

use phalanx_simd::smoothing::Poly6;
use phalanx_simd::{Lanes, Mask, Pack, Quad, Row, Vec3};

use super::corners::weigh;
use super::laws::Laws;
use super::tables::{Neighbours, Sorted, VACANT, rows};
use crate::shape::Aabb;
use crate::world::particles::{Grid, Obstacles, Search, Tally};

/// The pressure is that of the density so many substeps on. This is a bulk viscosity: it stops sound
/// from ringing through the liquid for seconds, and does nothing to a flow that keeps its volume.
const FORESIGHT: f32 = 0.5;

/// For each part of each pack in turn, the sorted particles that any of its lanes can reach.
#[derive(Default)]
pub(super) struct Lists {
    /// It only grows, so that it need not be cleared.
    entries: Vec<u32>,
    ends: Vec<u32>,
    /// For each of the walls that the packs have met, how much of its push counts.
    pub shares: Vec<Pack>,
}

impl Lists {
    pub fn iter(&self) -> impl Iterator<Item = &[u32]> {
        self.ends.iter().scan(0, |start, &end| {
            Some(&self.entries[std::mem::replace(start, end as usize)..end as usize])
        })
    }
}

pub(super) struct Density<'a> {
    pub laws: &'a Laws,
    pub grid: &'a Grid,
    pub obstacles: &'a Obstacles,
    pub sorted: &'a [Sorted],
    /// Not sorted yet.
    pub flows: &'a [Quad],
}

impl Density<'_> {
    #[inline(always)]
    pub fn bounds<L: Lanes>(&self, first: usize, count: usize) -> Aabb {
        let mut tally = Tally::<L>::new();
        for Sorted(places) in &self.sorted[first..first + count] {
            for part in 0..L::PARTS {
                tally.add(Row::load(places, part).vector, Vec3::zero());
            }
        }
        tally.finish().bounds
    }

    #[inline(always)]
    pub fn run<L: Lanes>(
        &self,
        first: usize,
        neighbours: &mut [Neighbours],
        lists: &mut Lists,
        search: &mut Search,
    ) {
        lists.ends.clear();
        lists.shares.clear();
        for (pack, Neighbours(neighbours)) in (first..).zip(neighbours) {
            let (mut points, known) = (Vec3::default(), search.meetings.len());
            for part in 0..L::PARTS {
                Row::<L>::load(&self.sorted[pack].0, part).vector.store(&mut points, part);
            }
            self.obstacles.meet::<L>(search, pack, &points);
            lists.shares.resize(search.meetings.len(), Pack::default());
            let (runs, order) = (self.grid.near(pack), &self.grid.order()[pack * Pack::WIDTH..]);
            let flow =
                |lane: usize| order.get(lane).map_or(VACANT, |&from| self.flows[from as usize]);
            for part in 0..L::PARTS {
                let position = Vec3::<L>::load(&points, part);
                let density = self.of_fluid(position, &runs, lists)
                    + weigh::<L>(
                        self.laws,
                        &search.meetings[known..],
                        &mut lists.shares[known..],
                        part,
                    );
                let Row { vector: velocity, extra: before } = Row::<L>::read(part, flow);
                let rise = density - before.max(L::splat(self.laws.settings.rest_density));
                let pressure = self.laws.pressure(density + rise * FORESIGHT);
                Row::new(position, pressure).write(part, |lane, row| neighbours[lane].place = row);
                Row::new(velocity, L::one() / density)
                    .write(part, |lane, row| neighbours[lane].flow = row);
            }
        }
    }

    #[inline(always)]
    fn of_fluid<L: Lanes>(
        &self,
        position: Vec3<L>,
        runs: &[std::ops::Range<usize>],
        lists: &mut Lists,
    ) -> L {
        let mut end = lists.ends.last().map_or(0, |&end| end as usize);
        let room = end + runs.iter().map(ExactSizeIterator::len).sum::<usize>();
        if lists.entries.len() < room {
            lists.entries.resize(room, 0);
        }
        let (places, entries): (&[Quad], _) = (rows(self.sorted), &mut lists.entries[..]);
        let mut sum = L::zero();
        for run in runs {
            for (other, place) in run.clone().zip(&places[run.clone()]) {
                let square = self.laws.square_reach(position - Row::splat(place).vector);
                sum += Poly6::shape(square);
                // A branch here would be wrong about as often as right.
                entries[end] = other as u32;
                end += usize::from(square.less(L::one()).any());
            }
        }
        lists.ends.push(end as u32);
        sum * self.laws.density_factor
    }
}
