//! Wind and drag.
//!
//! A particle that meets the air at the velocity `u` feels `½ ρ C |u| (A (u·n) n + A′ u)`, where `A` is
//! its share of the surface, `n` the normal there, and `A′` a small area for skin friction.

use glam::Vec3;
use phalanx_simd::{Lanes, Pack, Vec3 as Wide};

use super::Soft;
use super::mesh::two_areas;
use super::state::seat;
use super::tables::{Rows, Sails, flat};

/// `½ ρ C` for a flat plate in air at sea level, in kg/m³.
const DRAG: f32 = 0.5 * 1.2 * 1.2;

/// `A′ / A`. It is what makes a flag stream out along the wind.
const SKIN_FRICTION: f32 = 0.02;

impl Soft {
    /// Finds each particle's normal and areas, which then serve for a whole step.
    pub(super) fn set_sails(&mut self) {
        if self.traits.wind.is_none() {
            return;
        }
        let (rows, mut sails) = (self.columns.get::<Rows>(), self.columns.get_mut::<Sails>());
        let mut areas = vec![Vec3::ZERO; self.count];
        // Only a solid's windward half is pressed on.
        let share = if self.is_solid { 1.0 / 12.0 } else { 1.0 / 6.0 };
        for face in &self.faces {
            let area = two_areas(face.map(|row| flat(&rows)[row as usize].vector())) * share;
            for &row in face {
                // A sheet's triangles need not all face one way.
                let sum = &mut areas[row as usize];
                *sum += if sum.dot(area) < 0.0 { -area } else { area };
            }
        }
        for (row, area) in areas.into_iter().enumerate() {
            let ((pack, lane), (normal, facing)) = (seat(row), area.normalize_and_length());
            let of_rope = 4.0 * self.particles[row].radius * self.thickness;
            sails[pack].normal.set_lane(lane, normal);
            sails[pack].facing.0[lane] = facing;
            sails[pack].rubbing.0[lane] =
                if self.faces.is_empty() { of_rope } else { facing * SKIN_FRICTION };
        }
    }
}

impl Sails {
    /// The change in velocity. It is implicit, so the air never drives a particle faster than itself.
    #[inline(always)]
    pub fn push<L: Lanes>(&self, part: usize, air: Wide<L>, span_over_mass: L) -> Wide<L> {
        let (normal, grip) = (Wide::load(&self.normal, part), air.length() * span_over_mass * DRAG);
        let rubbed = air * taken(grip, &self.rubbing, part);
        rubbed + normal * ((air - rubbed).dot(normal) * taken(grip, &self.facing, part))
    }
}

/// The share of the air's velocity that an area takes on.
#[inline(always)]
fn taken<L: Lanes>(grip: L, area: &Pack, part: usize) -> L {
    L::one() - L::one() / (L::one() + grip * L::load(area, part))
}
