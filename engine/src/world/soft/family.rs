//! One family of a soft body's constraints: lending its packs window by window, and tuning them.

use std::hash::Hash;

use hecs::{ArchetypeColumn, ArchetypeColumnMut};
use phalanx_simd::Pack;
use xxhash_rust::xxh3::Xxh3;

use super::constraints::{Family, Setting};
use super::schedule::{Constraint, Phase, Tiling, Windows};
use super::tables::{Constraints, Dampers, Materials, Rows, flat};
use super::window::{Outline, Run};
use crate::columns::Columns;
use crate::world::parallel::take_front;

pub(super) struct Seated<const N: usize> {
    windows: Windows,
    pub is_damped: bool,
}

/// A family's columns, borrowed.
pub(super) struct LentFamily<'a, const N: usize> {
    seated: &'a Seated<N>,
    packs: ArchetypeColumn<'a, Constraints<N>>,
    dampers: ArchetypeColumnMut<'a, Dampers<N>>,
}

impl<const N: usize> Seated<N> {
    pub fn new(tiling: Tiling, kinds: &[Vec<Constraint<N>>], columns: &mut Columns) -> Self {
        let is_damped =
            kinds.iter().flatten().any(|constraint| constraint.elasticity.damping > 0.0);
        Self { windows: tiling.seat(kinds, columns), is_damped }
    }

    pub fn lend<'a>(&'a self, columns: &'a Columns) -> LentFamily<'a, N> {
        LentFamily { seated: self, packs: columns.get(), dampers: columns.get_mut() }
    }

    /// Works out what follows from the substep and the particles' masses.
    pub fn tune<F: Family<N>>(
        &self,
        (columns, tiling): (&Columns, Tiling),
        span: f32,
        is_shared: impl Fn(usize) -> bool,
    ) {
        let (rows, materials) = (columns.get::<Rows>(), columns.get::<Materials<N>>());
        let (mut packs, mut dampers) =
            (columns.get_mut::<Constraints<N>>(), columns.get_mut::<Dampers<N>>());
        for (index, start) in self.starts(tiling).enumerate() {
            for lane in 0..Pack::WIDTH {
                let corners = packs[index].corners.lane(lane).map(|row| start + row);
                let damping_ratio = materials[index].damping.0[lane] / span;
                dampers[index].ratio.0[lane] = damping_ratio;
                packs[index].tuning.0[lane] = F::tuning(&Setting {
                    inverse_masses: corners.map(|row| flat(&rows)[row].extra()),
                    is_shared: corners.map(&is_shared),
                    rest: packs[index].rest.0[lane],
                    softness: materials[index].compliance.0[lane] / (span * span),
                    damping_ratio,
                });
            }
        }
    }

    /// For each pack, the row that its picks are counted from.
    pub fn starts(&self, tiling: Tiling) -> impl Iterator<Item = usize> {
        [Phase::Tiles, Phase::Seams].into_iter().flat_map(move |phase| {
            let counts = self.windows.of(phase).1.iter().enumerate();
            counts.flat_map(move |(window, &count)| {
                std::iter::repeat_n(tiling.start(phase, window), count)
            })
        })
    }

    /// Has the dampers take the body to have been at its rest shape.
    pub fn reset(&self, columns: &Columns) {
        columns.get_mut::<Dampers<N>>().iter_mut().for_each(|pack| pack.last = Pack::default());
    }
}

impl<const N: usize> LentFamily<'_, N> {
    /// One for each of the phase's windows.
    pub fn runs(&mut self, phase: Phase) -> impl ExactSizeIterator<Item = Run<'_, N>> {
        let ((first, counts), is_damped) = (self.seated.windows.of(phase), self.seated.is_damped);
        let (mut packs, mut dampers) = (&self.packs[first..], &mut self.dampers[first..]);
        counts.iter().map(move |&count| Run {
            packs: packs.split_off(..count).unwrap_or_default(),
            dampers: take_front(&mut dampers, if is_damped { count } else { 0 }),
        })
    }
}

impl Outline {
    /// One for each of the phase's windows.
    pub fn all(
        phase: Phase,
        distances: &mut LentFamily<2>,
        volumes: &mut LentFamily<4>,
    ) -> Vec<Self> {
        let outline = |(distances, volumes)| {
            let (mut hash, mut rows) = (Xxh3::new(), Vec::new());
            trace(distances, &mut hash, &mut rows);
            trace(volumes, &mut hash, &mut rows);
            let ends = rows.iter().min().zip(rows.iter().max());
            Self {
                pattern: hash.digest128(),
                rows: ends.map_or(0..0, |(&first, &last)| first..last + 1),
            }
        };
        distances.runs(phase).zip(volumes.runs(phase)).map(outline).collect()
    }
}

fn trace<const N: usize>(run: Run<N>, hash: &mut Xxh3, rows: &mut Vec<usize>) {
    (run.packs.len(), run.dampers.len()).hash(hash);
    for pack in run.packs {
        let picked: [_; Pack::WIDTH] = std::array::from_fn(|lane| pack.corners.lane(lane));
        (pack.idle, picked.as_flattened()).hash(hash);
        rows.extend(picked.as_flattened());
    }
}
