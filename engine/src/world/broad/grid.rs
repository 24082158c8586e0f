//! A spatial hash with a level for each size of box.
//!
//! A box is kept in one cell, the one that holds its lowest corner, on the level whose cells are
//! just larger than it is. So moving it is two list operations whatever its size, and one huge or
//! tiny box does not slow down the others.

use glam::{IVec3, Vec3};
use rustc_hash::FxHashMap;

use super::Path;
use crate::shape::Aabb;
use crate::world::slots::{enlist, unlist};

/// Each level's cells are this many times as wide as the last's. A search visits every level that
/// is in use, so fewer and coarser is better, up to a point.
const GROWTH: f32 = 3.0;

/// The widths of the smallest and the largest cells, in metres. Larger boxes are in no cell.
const SMALLEST_CELL: f32 = 0.01;
const LEVELS: usize = 16;

/// A path is searched in strides of so many cells.
const STRIDE: f64 = 2.0;

/// A stride costs about as much as testing this many members. When walking has cost what testing them
/// all would, the rest of the path is one stride, so that a long and empty one ends in bounded time.
const MEMBERS_A_STRIDE: usize = 16;

pub(crate) struct Grid {
    /// By id. Entries that are not in the grid are `None`.
    homes: Vec<Option<Home>>,
    /// The last has no cells.
    levels: Vec<Level>,
}

#[derive(Clone, Copy)]
struct Home {
    bounds: Aabb,
    level: u8,
    /// Among its level's members.
    place: u32,
}

struct Level {
    cell_width: f32,
    /// No member has ever been larger than this, since the level was last empty.
    largest: Vec3,
    /// Nor has any been outside this.
    extent: Aabb,
    members: Vec<u32>,
    cells: FxHashMap<IVec3, Vec<(Aabb, u32)>>,
}

impl Default for Grid {
    fn default() -> Self {
        let widths = std::iter::successors(Some(SMALLEST_CELL), |width| Some(width * GROWTH));
        let levels = widths.take(LEVELS).chain([f32::INFINITY]).map(|cell_width| Level {
            cell_width,
            largest: Vec3::ZERO,
            extent: Aabb::around([]),
            members: Vec::new(),
            cells: FxHashMap::default(),
        });
        Self { homes: Vec::new(), levels: levels.collect() }
    }
}

impl Grid {
    #[inline]
    pub fn bounds(&self, id: u32) -> Option<&Aabb> {
        Some(&self.homes.get(id as usize)?.as_ref()?.bounds)
    }

    /// Puts an entry in the grid, or moves it.
    pub fn set(&mut self, id: u32, bounds: Aabb) {
        let size = bounds.max - bounds.min;
        let index =
            self.levels.iter().position(|level| size.cmple(Vec3::splat(level.cell_width)).all());
        let index = index.unwrap_or(LEVELS);
        if self.move_within_cell(id, index, bounds).is_none() {
            self.remove(id);
            self.insert(id, index, bounds);
        }
        let level = &mut self.levels[index];
        level.largest = level.largest.max(size);
        level.extent = level.extent.union(&bounds);
    }

    fn insert(&mut self, id: u32, index: usize, bounds: Aabb) {
        let level = &mut self.levels[index];
        if index < LEVELS {
            level.cells.entry(level.cell_of(bounds.min)).or_default().push((bounds, id));
        }
        let place = enlist(&mut level.members, id);
        self.homes.resize(self.homes.len().max(id as usize + 1), None);
        self.homes[id as usize] = Some(Home { bounds, level: index as u8, place });
    }

    /// Changes an entry's box, unless that would take it to another level or cell. A level's only member is
    /// left to be removed, which resets the level's bounds.
    fn move_within_cell(&mut self, id: u32, index: usize, bounds: Aabb) -> Option<()> {
        let (home, level) = (self.homes.get_mut(id as usize)?.as_mut()?, &mut self.levels[index]);
        let cell = level.cell_of(bounds.min);
        if usize::from(home.level) != index
            || cell != level.cell_of(home.bounds.min)
            || level.members.len() == 1
        {
            return None;
        }
        level.cells.get_mut(&cell)?.iter_mut().find(|(_, other)| *other == id)?.0 = bounds;
        home.bounds = bounds;
        Some(())
    }

    pub fn remove(&mut self, id: u32) {
        let Some(home) = self.homes.get_mut(id as usize).and_then(Option::take) else { return };
        let level = &mut self.levels[usize::from(home.level)];
        if let Some(Some(moved)) =
            unlist(&mut level.members, home.place).map(|id| &mut self.homes[id as usize])
        {
            moved.place = home.place;
        }
        if level.members.is_empty() {
            (level.largest, level.extent) = (Vec3::ZERO, Aabb::around([]));
        }
        let key = level.cell_of(home.bounds.min);
        if let Some(cell) = level.cells.get_mut(&key) {
            cell.retain(|&(_, other)| other != id);
            if cell.is_empty() {
                level.cells.remove(&key);
            }
        }
    }

    /// Visits each entry that overlaps `region`, once.
    pub fn visit(&self, region: &Aabb, mut visit: impl FnMut(u32)) {
        for level in self.levels.iter().filter(|level| !level.members.is_empty()) {
            self.visit_level(level, region, &mut visit);
        }
    }

    /// Visits each entry that `path` meets within `length`, at most once. `visit` is told the length
    /// as it stands, and may answer with a shorter one, to skip the entries beyond that.
    pub fn visit_along(
        &self,
        path: &Path,
        mut length: f32,
        mut visit: impl FnMut(u32, f32) -> Option<f32>,
    ) {
        // Large entries are few, and the likeliest to cut the path short.
        for level in self.levels.iter().rev().filter(|level| !level.members.is_empty()) {
            let Some((mut from, end)) = path.span(&level.extent, length.into()) else { continue };
            let stride = STRIDE * f64::from(level.cell_width);
            let mut done = f64::NEG_INFINITY;
            for strides_left in (0..=level.members.len() / MEMBERS_A_STRIDE).rev() {
                let to = if strides_left == 0 { end } else { end.min(from + stride) };
                self.visit_level(level, &path.bounds(from, to), &mut |id| {
                    // An entry belongs to the stride in which the path enters it.
                    let span = self.bounds(id).and_then(|own| path.span(own, length.into()));
                    if span.is_some_and(|(entry, _)| done < entry && entry <= to) {
                        length = visit(id, length).unwrap_or(length);
                    }
                });
                if to >= end.min(length.into()) {
                    break;
                }
                (from, done) = (to, to);
            }
        }
    }

    #[inline]
    fn visit_level(&self, level: &Level, region: &Aabb, visit: &mut impl FnMut(u32)) {
        let (low, high) = (level.cell_of(region.min - level.largest), level.cell_of(region.max));
        let cell_count = (high.as_dvec3() - low.as_dvec3() + 1.0).element_product();
        if level.cells.is_empty() || cell_count > level.members.len() as f64 {
            let overlaps = |&&id: &&u32| self.bounds(id).is_some_and(|own| own.overlaps(region));
            level.members.iter().filter(overlaps).for_each(|&id| visit(id));
            return;
        }
        for z in low.z..=high.z {
            for y in low.y..=high.y {
                for x in low.x..=high.x {
                    let Some(cell) = level.cells.get(&IVec3::new(x, y, z)) else { continue };
                    cell.iter()
                        .filter(|(own, _)| own.overlaps(region))
                        .for_each(|&(_, id)| visit(id));
                }
            }
        }
    }
}

impl Level {
    /// Far outside the range of `i32`, everything shares the outermost cells.
    fn cell_of(&self, point: Vec3) -> IVec3 {
        let scaled = point / self.cell_width;
        // This is `floor`, which without SSE4.1 would be a call.
        let toward_zero = scaled.as_ivec3();
        toward_zero.saturating_sub(IVec3::from(scaled.cmplt(toward_zero.as_vec3())))
    }
}
