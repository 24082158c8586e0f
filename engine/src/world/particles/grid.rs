//! A spatial hash that sorts particles by cell, so that a pack of eight shares its neighbours.
//!
//! A point's bucket is `x + y·row + z·layer` modulo the table's size, in cells as wide as the search
//! and cut finer along x. The strides come from the particles' bounds, so while those fit the table
//! no two cells share a bucket. Since the hash is linear, the neighbours of any run of buckets are
//! nine other runs, and those are nine runs of the sorted particles. Where cells do share a bucket,
//! the runs only hold more particles that are too far away.

use std::ops::Range;

use arrayvec::ArrayVec;
use glam::Vec3;
use phalanx_simd::Pack;

use crate::shape::Aabb;

/// How many buckets a cell is cut into along x.
const CUTS: i64 = 4;

/// The table has no more buckets for each particle than this, rounded up to a power of two.
const BUCKETS_A_PARTICLE: usize = 4;
const FEWEST_BUCKETS: usize = 1024;

/// From a point to its bucket.
#[derive(Clone, Copy, Default)]
pub(crate) struct Hash {
    corner: Vec3,
    scale: Vec3,
    row: u32,
    layer: u32,
    size: u32,
}

impl Hash {
    /// One that suits `count` particles within `bounds`. It is right for any others too.
    pub fn new(bounds: &Aabb, count: usize, radius: f32) -> Self {
        // The slack keeps round-off from putting neighbours two cells apart.
        let scale = Vec3::new(CUTS as f32, 1.0, 1.0) / (radius * 1.001);
        let most = (count * BUCKETS_A_PARTICLE).max(FEWEST_BUCKETS).next_power_of_two() as u64;
        let cells = ((bounds.max - bounds.min) * scale).as_u64vec3();
        let [mut along, mut across, up] = cells.to_array().map(|count| count.min(most) + 3);
        along += CUTS as u64;
        while along * across > most / 4 {
            let longer = if along > across * CUTS as u64 { &mut along } else { &mut across };
            *longer = longer.div_ceil(2);
        }
        let size = (along * across * up).next_power_of_two().min(most) as u32;
        let corner = bounds.min.clamp(Vec3::splat(-1e4 * radius), Vec3::splat(1e4 * radius));
        Self { corner, scale, row: along as u32, layer: (along * across) as u32, size }
    }

    #[inline(always)]
    pub fn bucket(&self, point: Vec3) -> u32 {
        // Around 1.5·2²³ the bits of an `f32` count whole numbers.
        const SHIFT: f32 = 12_582_912.0;
        let cell = |value: f32| (value + SHIFT).to_bits().wrapping_sub(SHIFT.to_bits());
        let Vec3 { x, y, z } = (point - self.corner) * self.scale;
        let across = cell(y).wrapping_mul(self.row).wrapping_add(cell(z).wrapping_mul(self.layer));
        cell(x).wrapping_add(across) & (self.size - 1)
    }
}

#[derive(Default)]
pub(crate) struct Grid {
    pub hash: Hash,
    /// Each particle's, in the order given. The caller fills it, by that hash.
    pub buckets: Vec<u32>,
    /// Where each bucket starts among the sorted particles, and where the last one ends.
    starts: Vec<u32>,
    order: Vec<u32>,
}

impl Grid {
    /// Sorts by counting, which keeps the order within a bucket.
    pub fn sort(&mut self) {
        self.starts.clear();
        self.starts.resize(self.hash.size as usize + 2, 0);
        let next = &mut self.starts[1..];
        self.buckets.iter().for_each(|&bucket| next[bucket as usize] += 1);
        let mut total = 0;
        for count in next.iter_mut() {
            total += std::mem::replace(count, total);
        }
        self.order.resize(self.buckets.len(), 0);
        for (particle, &bucket) in (0..).zip(&self.buckets) {
            let place = &mut next[bucket as usize];
            self.order[*place as usize] = particle;
            *place += 1;
        }
    }

    /// Which particle stands at each sorted place.
    pub fn order(&self) -> &[u32] {
        &self.order
    }

    /// Runs of sorted places that hold, once each, all the neighbours of a pack of sorted particles.
    #[inline(always)]
    pub fn near(&self, pack: usize) -> ArrayVec<Range<usize>, 10> {
        let (count, size) = (self.order.len(), i64::from(self.hash.size));
        let bucket = |place: usize| i64::from(self.buckets[self.order[place] as usize]);
        let first = bucket(pack * Pack::WIDTH) - CUTS;
        let end = bucket(count.min((pack + 1) * Pack::WIDTH) - 1) + CUTS + 1;
        let (row, layer) = (i64::from(self.hash.row), i64::from(self.hash.layer));

        let mut runs = ArrayVec::new();
        if end - first + 2 * (row + layer) > size {
            runs.push(0..count);
            return runs;
        }
        let start_of = |bucket: i64| self.starts[bucket as usize] as usize;
        let mut done = i64::MIN;
        for up in [-layer, 0, layer] {
            for offset in [up - row, up, up + row] {
                let start = done.max(first + offset);
                done = end + offset;
                let (from, length) = (start & (size - 1), done - start);
                runs.push(start_of(from)..start_of(size.min(from + length)));
                if from + length > size {
                    runs.push(0..start_of(from + length - size));
                }
            }
        }
        runs
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Evenly spread, and the same each time.
    fn scattered(count: usize, size: Vec3) -> Vec<Vec3> {
        let steps = glam::DVec3::new(0.819_172_513_4, 0.671_043_606_7, 0.549_700_477_9);
        (0..count).map(|at| ((steps * at as f64).fract().as_vec3() - 0.3) * size).collect()
    }

    #[track_caller]
    fn assert_equals_brute_force(points: &[Vec3], bounds: Aabb) {
        const RADIUS: f32 = 0.1;
        let hash = Hash::new(&bounds, points.len(), RADIUS);
        let buckets = points.iter().map(|&point| hash.bucket(point)).collect();
        let mut grid = Grid { hash, buckets, ..Grid::default() };
        grid.sort();
        for (place, &particle) in grid.order().iter().enumerate() {
            let is_near =
                |other: &u32| points[*other as usize].distance(points[particle as usize]) < RADIUS;
            let runs = grid.near(place / Pack::WIDTH).into_iter();
            let mut found: Vec<u32> =
                runs.flatten().map(|place| grid.order()[place]).filter(is_near).collect();
            found.sort_unstable();
            assert_eq!(found, (0..points.len() as u32).filter(is_near).collect::<Vec<_>>());
        }
    }

    #[test]
    fn the_search_equals_brute_force() {
        let sizes =
            [[0.01; 3], [0.6; 3], [3.0; 3], [40.0, 0.1, 0.1], [0.1, 40.0, 0.0], [0.0, 0.0, 40.0]];
        for size in sizes.map(Vec3::from) {
            for count in [1, 7, 9, 100, 2001] {
                let points = scattered(count, size);
                assert_equals_brute_force(&points, Aabb::around(points.iter().copied()));
            }
        }
    }

    #[test]
    fn the_search_equals_brute_force_with_strays_or_stale_bounds() {
        let mut points = scattered(1500, Vec3::new(1.0, 0.7, 0.5));
        assert_equals_brute_force(&points, Aabb::new(Vec3::ZERO, Vec3::ZERO));
        points.extend([Vec3::splat(-900.0), Vec3::splat(-900.01), Vec3::X * 1e9, Vec3::Z * -1e30]);
        assert_equals_brute_force(&points, Aabb::around(points.iter().copied()));
    }
}
