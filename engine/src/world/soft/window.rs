//! Solving the constraints of windows, in either of two ways that give the same bits.
//!
//! By itself, a window has a constraint in each lane, and most of its time goes to gathering rows.
//! Windows whose constraints pick the same rows, as a cloth's tiles do or copies of one body, are
//! bundled instead: each has a lane, so their rows are transposed once and nothing is gathered.

use std::array::from_fn;
use std::cell::Cell;
use std::ops::Range;

use phalanx_simd::{Lanes, Pack, Picked, Quad, Row, Vec3, vectorize};

use super::constraints::{Damper, Distance, Family, Volume};
use super::tables::{Constraints, Dampers};
use crate::world::parallel::for_each;

/// A bundle costs about as much as this many windows that are solved by themselves.
const SMALLEST_BUNDLE: usize = 3;

/// What windows must have in common to be bundled.
#[derive(Clone)]
pub(super) struct Outline {
    /// A hash of the rows that its constraints pick, and of which families are damped.
    pub pattern: u128,
    /// They pick none outside these.
    pub rows: Range<usize>,
}

/// A window's packs of one family.
pub(super) struct Run<'a, const N: usize> {
    pub packs: &'a [Constraints<N>],
    /// Empty if none of the body's constraints of this family has damping.
    pub dampers: &'a mut [Dampers<N>],
}

pub(super) struct Window<'a> {
    pub outline: &'a Outline,
    pub rows: &'a mut [Quad],
    pub distances: Run<'a, 2>,
    pub volumes: Run<'a, 4>,
    pub scratch: &'a mut Vec<Row<Pack>>,
}

/// Works on the jobs in bundles of equal `key`, which are made smaller if `threads` would go short.
pub(super) fn in_bundles<T: Send, K: Ord>(
    jobs: &mut [T],
    threads: usize,
    key: impl Fn(&T) -> K,
    work: impl Fn(&mut [T]) + Send + Sync,
) {
    jobs.sort_by_key(&key);
    let width = jobs.len().div_ceil(threads).min(Pack::WIDTH);
    let width = if width < SMALLEST_BUNDLE { 1 } else { width };
    let alike = jobs.chunk_by_mut(|one, other| key(one) == key(other));
    for_each(alike.flat_map(|alike| alike.chunks_mut(width)), work);
}

/// They must all have one pattern, and be no more than a pack has lanes.
pub(super) fn solve<L: Lanes>(windows: &mut [Window]) {
    if windows.len() < SMALLEST_BUNDLE {
        for Window { rows, distances, volumes, .. } in windows {
            vectorize!(L, volumes.solve::<L, Volume>(rows));
            vectorize!(L, distances.solve::<L, Distance>(rows));
        }
        return;
    }
    let (count, picked) = (windows.len(), windows[0].outline.rows.clone());
    let mut scratch = std::mem::take(windows[0].scratch);
    scratch.resize(scratch.len().max(picked.end), Row::default());
    let mut lanes = windows.iter_mut().map(|Window { rows, distances, volumes, .. }| {
        (cells(&mut rows[picked.clone()]), distances.shared(), volumes.shared())
    });
    // Spare lanes repeat the last, and write back what it does.
    let mut last = Default::default();
    let lanes: [_; Pack::WIDTH] = from_fn(|_| {
        last = lanes.next().unwrap_or(last);
        last
    });
    let (rows, distances, volumes) =
        (lanes.map(|it| it.0), lanes.map(|it| it.1), lanes.map(|it| it.2));
    for part in 0..count.div_ceil(L::WIDTH) {
        vectorize!(L, read::<L>(rows, &mut scratch[picked.clone()], part));
        vectorize!(L, solve_bundle::<L, Volume, 4>(&volumes, &mut scratch, part));
        vectorize!(L, solve_bundle::<L, Distance, 2>(&distances, &mut scratch, part));
        vectorize!(L, write::<L>(&scratch[picked.clone()], rows, part));
    }
    *windows[0].scratch = scratch;
}

/// A [`Run`] that several lanes can hold.
type Shared<'a, const N: usize> = (&'a [Constraints<N>], &'a [Cell<Dampers<N>>]);

impl<const N: usize> Run<'_, N> {
    #[inline(always)]
    fn solve<L: Lanes, F: Family<N>>(&mut self, rows: &mut [Quad]) {
        for (index, pack) in self.packs.iter().enumerate() {
            for part in 0..L::PARTS {
                let mut corners = [Row::<L>::default(); N];
                for (pick, corner) in corners.iter_mut().enumerate() {
                    *corner = pack.corners.gather(rows, pick, part);
                }
                let (rest, tuning) = (L::load(&pack.rest, part), L::load(&pack.tuning, part));
                let pull = if let Some(Dampers { ratio, last }) = self.dampers.get_mut(index) {
                    let mut damper =
                        Damper { ratio: L::load(ratio, part), last: L::load(last, part) };
                    let pull = F::measure(&corners, rest, tuning, Some(&mut damper));
                    damper.last.store(last, part);
                    pull
                } else {
                    F::measure(&corners, rest, tuning, None)
                };
                F::correct(&mut corners, &pull);
                for (pick, &corner) in corners.iter().enumerate() {
                    pack.corners.scatter(corner, rows, pick, part);
                }
            }
        }
    }

    pub fn reborrow(&mut self) -> Run<'_, N> {
        Run { packs: self.packs, dampers: self.dampers }
    }

    fn shared(&mut self) -> Shared<'_, N> {
        (self.packs, cells(self.dampers))
    }
}

/// A pack's constraints are all measured before any is corrected, so that their divisions overlap.
#[inline(always)]
fn solve_bundle<L: Lanes, F: Family<N>, const N: usize>(
    runs: &[Shared<N>; Pack::WIDTH],
    rows: &mut [Row<Pack>],
    part: usize,
) {
    let (packs, dampers) = (runs.map(|run| &run.0[..runs[0].0.len()]), runs.map(|run| run.1));
    let mut pulls = [F::Pull::<L>::default(); Pack::WIDTH];
    for (index, Constraints { corners: picks, idle, .. }) in packs[0].iter().enumerate() {
        let mut picked = picks.among(rows);
        let rests = across::<L>(part, |lane| packs[lane][index].rest);
        let tunings = across::<L>(part, |lane| packs[lane][index].tuning);
        if dampers[0].is_empty() {
            for seat in *idle..Pack::WIDTH {
                pulls[seat] =
                    F::measure(&load(&mut picked, seat, part), rests[seat], tunings[seat], None);
            }
        } else {
            let own = dampers.map(|dampers| &dampers[index]);
            let ratios = across::<L>(part, |lane| own[lane].get().ratio);
            let mut lasts = across::<L>(part, |lane| own[lane].get().last);
            for seat in *idle..Pack::WIDTH {
                let (corners, mut damper) = (
                    load(&mut picked, seat, part),
                    Damper { ratio: ratios[seat], last: lasts[seat] },
                );
                pulls[seat] = F::measure(&corners, rests[seat], tunings[seat], Some(&mut damper));
                lasts[seat] = damper.last;
            }
            for (half, &values) in lasts.as_chunks().0.iter().enumerate() {
                L::to_quads(values, part, |lane, quad| {
                    let mut pack = own[lane].get();
                    bytemuck::cast_mut::<_, [Quad; 2]>(&mut pack.last)[half] = quad;
                    own[lane].set(pack);
                });
            }
        }
        #[expect(clippy::needless_range_loop, reason = "skipping costs more than a range")]
        for seat in *idle..Pack::WIDTH {
            let mut corners = load(&mut picked, seat, part);
            F::correct(&mut corners, &pulls[seat]);
            for (pick, corner) in corners.iter().enumerate() {
                corner.vector.store(&mut picked.row(pick, seat).vector, part);
            }
        }
    }
}

#[inline(always)]
fn load<L: Lanes, const N: usize>(picked: &mut Picked<N>, seat: usize, part: usize) -> [Row<L>; N] {
    let mut corners = [Row::default(); N];
    for (pick, corner) in corners.iter_mut().enumerate() {
        let row = picked.row(pick, seat);
        *corner = Row::new(Vec3::load(&row.vector, part), L::load(&row.extra, part));
    }
    corners
}

/// From a pack for each window, to the windows' values for each of its seats.
#[inline(always)]
fn across<L: Lanes>(part: usize, pack: impl Fn(usize) -> Pack) -> [L; Pack::WIDTH] {
    let halves = |lane: usize| bytemuck::cast::<_, [Quad; 2]>(pack(lane));
    let [a, b, c, d] = L::from_quads(part, |lane| halves(lane)[0]);
    let [e, f, g, h] = L::from_quads(part, |lane| halves(lane)[1]);
    [a, b, c, d, e, f, g, h]
}

#[inline(always)]
fn read<L: Lanes>(windows: [&[Cell<Quad>]; Pack::WIDTH], rows: &mut [Row<Pack>], part: usize) {
    let windows = windows.map(|window| &window[..rows.len()]);
    for (index, row) in rows.iter_mut().enumerate() {
        let Row { vector, extra } = Row::<L>::read(part, |lane| windows[lane][index].get());
        vector.store(&mut row.vector, part);
        extra.store(&mut row.extra, part);
    }
}

#[inline(always)]
fn write<L: Lanes>(rows: &[Row<Pack>], windows: [&[Cell<Quad>]; Pack::WIDTH], part: usize) {
    let windows = windows.map(|window| &window[..rows.len()]);
    for (index, row) in rows.iter().enumerate() {
        Row::new(Vec3::<L>::load(&row.vector, part), L::load(&row.extra, part))
            .write(part, |lane, quad| windows[lane][index].set(quad));
    }
}

fn cells<T>(items: &mut [T]) -> &[Cell<T>] {
    Cell::from_mut(items).as_slice_of_cells()
}
