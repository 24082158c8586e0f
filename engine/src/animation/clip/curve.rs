//! Tracks baked for sampling: one property of eight bones, on one list of times.
//!
//! The list has every key of the eight tracks. Splitting a line, an arc or a cubic at further keys
//! leaves it as it was, so nothing is approximated, and a sample is one search and a few whole packs.

use std::ops::Range;

use glam::DVec4;
use phalanx_simd::{Lanes, Pack, Quat};

use super::{Interpolation, Property, Track};
use crate::animation::skeleton::PosePack;

/// The tracks that share a curve, by lane.
pub(super) type Tracks<'a> = [Option<&'a Track>; Pack::WIDTH];

pub(super) struct Curve {
    /// Which of a pose's packs it writes.
    pack: usize,
    property: Property,
    /// For each time, a pack for each number of the value.
    keys: Vec<Pack>,
    /// For each interval, the tangents at its start and at its end. Empty unless a lane is cubic.
    tangents: Vec<Pack>,
    /// Each lane's interpolation, unless all are linear.
    interpolations: Option<Box<Pack>>,
}

/// Where a time falls among keys.
#[derive(Clone, Copy)]
pub(super) struct Cursor {
    key: usize,
    /// The same key, beyond either end.
    next: usize,
    share: f32,
}

impl Cursor {
    #[inline(always)]
    pub fn seek(times: &[f32], time: f32) -> Self {
        let after = times.partition_point(|&key| key <= time);
        let (key, next) = (after.max(1) - 1, after.min(times.len() - 1));
        let share =
            if key == next { 0.0 } else { (time - times[key]) / (times[next] - times[key]) };
        Self { key, next, share }
    }
}

/// The times at which any of these tracks changes course.
pub(super) fn shared_times(tracks: &Tracks) -> Vec<f32> {
    let moving = tracks.iter().flatten().filter(|track| !track.is_constant());
    let mut times: Vec<f32> = moving.flat_map(|track| &track.times).copied().collect();
    times.sort_by(f32::total_cmp);
    times.dedup();
    if times.is_empty() { vec![0.0] } else { times }
}

/// Where a property's numbers stand among a pose's ten.
pub(super) fn numbers(property: Property) -> Range<usize> {
    match property {
        Property::Translation => 0..3,
        Property::Rotation => 3..7,
        Property::Scale => 7..10,
        Property::MorphWeights => 0..0,
    }
}

impl Curve {
    /// A lane with no track keeps its value in `rest`.
    pub fn bake(
        (pack, property): (usize, Property),
        tracks: &Tracks,
        times: &[f32],
        rest: &PosePack,
    ) -> Self {
        let rest = &rest.0[numbers(property)];
        let kinds = tracks.map(|track| match track {
            Some(track) if !track.is_constant() => track.interpolation,
            _ => Interpolation::Linear,
        });
        let intervals = if kinds.contains(&Interpolation::Cubic) { times.len() - 1 } else { 0 };
        let mut keys = rest.repeat(times.len());
        let mut tangents = vec![Pack::default(); 2 * rest.len() * intervals];
        for (lane, track) in tracks.iter().enumerate() {
            let Some(track) = track else { continue };
            let put = |(packs, value): (&mut [Pack], DVec4)| {
                packs.iter_mut().zip(value.as_vec4().to_array()).for_each(|(to, x)| to.0[lane] = x);
            };
            let values = times.iter().map(|&time| track.value(time, 0));
            keys.chunks_mut(rest.len()).zip(values).for_each(put);
            if kinds[lane] == Interpolation::Cubic {
                let ends = times.windows(2).flat_map(|span| track.tangents(span[0], span[1]));
                tangents.chunks_mut(rest.len()).zip(ends).for_each(put);
            }
        }
        let is_mixed = kinds != [Interpolation::Linear; Pack::WIDTH];
        let interpolations = is_mixed.then(|| Box::new(Pack(kinds.map(code))));
        Self { pack, property, keys, tangents, interpolations }
    }

    /// Writes its property of its eight bones.
    #[inline(always)]
    pub fn sample<L: Lanes>(&self, cursor: Cursor, pose: &mut [PosePack]) {
        let out = &mut pose[self.pack].0[numbers(self.property)];
        let share = L::splat(cursor.share);
        for part in 0..L::PARTS {
            if let Some(out) = out.first_chunk_mut() {
                let [from, to] = self.ends::<L, 4>(cursor, part);
                let mut value = Quat::from_array(from).slerp(Quat::from_array(to), share);
                if let Some(mixed) = self.mix(cursor, part, value.to_array()) {
                    value = Quat::from_array(mixed).normalize();
                }
                L::store_each(value.to_array(), out, part);
            } else if let Some(out) = out.first_chunk_mut() {
                let [mut value, to] = self.ends::<L, 3>(cursor, part);
                for number in 0..3 {
                    value[number] += (to[number] - value[number]) * share;
                }
                L::store_each(self.mix(cursor, part, value).unwrap_or(value), out, part);
            }
        }
    }

    #[inline(always)]
    fn ends<L: Lanes, const N: usize>(&self, cursor: Cursor, part: usize) -> [[L; N]; 2] {
        let keys = self.keys.as_chunks().0;
        [L::load_each(&keys[cursor.key], part), L::load_each(&keys[cursor.next], part)]
    }

    /// `linear`, with the lanes that step or are cubic put right, if there are any.
    ///
    /// ```text
    /// p = p₀ + t² (3 − 2t) (p₁ − p₀) + t (1 − t)² m₀ − t² (1 − t) m₁
    /// ```
    #[inline(always)]
    fn mix<L: Lanes, const N: usize>(
        &self,
        cursor: Cursor,
        part: usize,
        linear: [L; N],
    ) -> Option<[L; N]> {
        let kinds = L::load(self.interpolations.as_ref()?, part);
        let [mut value, to] = self.ends::<L, N>(cursor, part);
        let tangents = self.tangents.as_chunks::<N>().0;
        if let Some([leaving, arriving]) = tangents.get(2 * cursor.key..2 * cursor.key + 2) {
            let (t, rest) = (cursor.share, 1.0 - cursor.share);
            let is_cubic = kinds.equal(L::splat(code(Interpolation::Cubic)));
            for number in 0..N {
                let change = (to[number] - value[number]) * (t * t * (3.0 - 2.0 * t))
                    + L::load(&leaving[number], part) * (t * rest * rest)
                    - L::load(&arriving[number], part) * (t * t * rest);
                value[number] += change.only(is_cubic);
            }
        }
        let is_linear = kinds.equal(L::splat(code(Interpolation::Linear)));
        for number in 0..N {
            value[number] = L::select(is_linear, linear[number], value[number]);
        }
        Some(value)
    }
}

#[inline(always)]
fn code(interpolation: Interpolation) -> f32 {
    f32::from(interpolation as u8)
}
