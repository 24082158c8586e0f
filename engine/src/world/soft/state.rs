//! Reading and writing single particles, and keeping a soft body's summary of them true.

use glam::Vec3;
use phalanx_simd::{Lanes, Pack, vectorize};
use xxhash_rust::xxh3::Xxh3;

use super::Soft;
use super::tables::{Motions, Previous, Rows, flat, flat_mut};
use crate::world::error::{Result, WorldError};
use crate::world::parallel::for_each;
use crate::world::particles::{Survey, Tally};

/// A row's pack, and its lane there.
pub(super) fn seat(row: usize) -> (usize, usize) {
    (row / Pack::WIDTH, row % Pack::WIDTH)
}

impl Soft {
    pub(super) fn row_of(&self, particle: u32) -> Result<usize> {
        let row = self.rows_of.get(particle as usize).ok_or_else(|| WorldError::Mesh {
            element: "particle",
            index: particle as usize,
            fault: format!("is out of range: the soft body has {}", self.rows_of.len()),
        });
        row.map(|&row| row as usize)
    }

    pub(super) fn pin(&mut self, row: usize) {
        self.set_hold(row, 0.0, false);
        self.set_velocity(row, Vec3::ZERO);
    }

    pub(super) fn release(&mut self, row: usize) {
        let mass = self.particles[row].mass;
        self.set_hold(row, if mass > 0.0 { mass.recip() } else { 0.0 }, mass > 0.0);
    }

    pub(super) fn set_hold(&mut self, row: usize, inverse_mass: f32, collides: bool) {
        let (pack, lane) = seat(row);
        self.columns.get_mut::<Rows>()[pack].0[lane].0[3] = inverse_mass;
        let exemption = &mut self.columns.get_mut::<Motions>()[pack].exemption.0[lane];
        let was_exempt =
            std::mem::replace(exemption, if collides { 0.0 } else { f32::NAN }).is_nan();
        if was_exempt {
            self.attachments.retain(|attachment| attachment.row != row);
        }
        if self.particles[row].mass > 0.0 {
            self.held = self.held + usize::from(!collides) - usize::from(was_exempt);
        }
        self.tuned_for = None;
    }

    /// In the body's own frame.
    pub(super) fn set_position(&mut self, row: usize, position: Vec3) {
        let (pack, lane) = seat(row);
        self.columns.get_mut::<Rows>()[pack].0[lane].set_vector(position);
        self.columns.get_mut::<Previous>()[pack].0.0[lane].set_vector(position);
        self.columns.get_mut::<Motions>()[pack].start.set_lane(lane, position);
        self.is_surveyed = false;
    }

    pub(super) fn set_velocity(&mut self, row: usize, velocity: Vec3) {
        let (pack, lane) = seat(row);
        self.columns.get_mut::<Motions>()[pack].velocity.set_lane(lane, velocity);
        self.is_surveyed = false;
    }

    /// Brings the surveys of the body and its tiles up to date.
    pub(super) fn take_survey<L: Lanes>(&mut self) {
        if !self.is_surveyed {
            let motions = self.columns.get::<Motions>();
            let tiles = motions.chunks(self.tiling.length / Pack::WIDTH).zip(&mut self.tiles);
            for_each(tiles, |(motions, tile)| tile.survey = vectorize!(L, survey::<L>(motions)));
        }
        self.survey =
            self.tiles.iter().map(|tile| tile.survey).fold(Survey::default(), Survey::merged);
        self.is_surveyed = true;
    }

    /// Moves the origin to the nearest whole metres, once the body has left it.
    pub(super) fn recenter<L: Lanes>(&mut self) {
        let (middle, origin) =
            (self.survey.bounds.min.midpoint(self.survey.bounds.max), self.obstacles.origin);
        if middle.abs().max_element() > 1.0 && middle.is_finite() {
            self.obstacles.origin = (origin + middle).round();
            let shift = self.obstacles.origin - origin;
            for row in 0..self.count {
                let position = flat(&self.columns.get::<Rows>())[row].vector();
                self.set_position(row, position - shift);
            }
            self.take_survey::<L>();
        }
    }

    /// If the step has made any particle overflow, pins them all where they were. Returns whether so.
    pub fn freeze_if_diverged<L: Lanes>(&mut self) -> bool {
        self.take_survey::<L>();
        let has_diverged = self.survey.sound < self.count;
        if has_diverged {
            self.attachments.clear();
            for row in 0..self.count {
                let (pack, lane) = seat(row);
                let position = self.columns.get::<Previous>()[pack].0.0[lane].vector();
                self.set_position(row, position);
                self.pin(row);
            }
            self.distances.reset(&self.columns);
            self.volumes.reset(&self.columns);
        }
        has_diverged
    }

    pub(super) fn remember_positions(&mut self) {
        let (rows, mut previous) = (self.columns.get::<Rows>(), self.columns.get_mut::<Previous>());
        flat_mut(bytemuck::cast_slice_mut(&mut previous)).copy_from_slice(flat(&rows));
    }

    pub fn hash(&self, hash: &mut Xxh3) {
        let motions = self.columns.get::<Motions>();
        for (pack, lane) in (0..self.count).map(seat) {
            let Motions { start, velocity, .. } = &motions[pack];
            hash.update(bytemuck::bytes_of(&[start.lane(lane) + 0.0, velocity.lane(lane) + 0.0]));
        }
        hash.update(bytemuck::bytes_of(&self.obstacles.origin));
    }
}

#[inline(always)]
pub(super) fn survey<L: Lanes>(motions: &[Motions]) -> Survey {
    let mut tally = Tally::<L>::new();
    for Motions { start, velocity, .. } in motions {
        for part in 0..L::PARTS {
            tally.add(
                phalanx_simd::Vec3::load(start, part),
                phalanx_simd::Vec3::load(velocity, part),
            );
        }
    }
    tally.finish()
}
