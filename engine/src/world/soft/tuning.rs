//! Keeping a soft body's constraints tuned to its substep, without a jolt when that is shortened.
//!
//! A shorter substep makes its edges stiffer, and what they had stretched would snap back. So each takes
//! that stretch into its rest length, which leaves its force as it was, and gives it up slowly.

use phalanx_simd::Pack;

use super::Soft;
use super::constraints::{Distance, Volume};
use super::tables::{Constraints, Materials, Rows, flat};

/// The time in which most of that stretch is given up, and after which all has been, in seconds.
const EASING: f32 = 0.25;
const EASED: f32 = 8.0 * EASING;

impl Soft {
    pub(super) fn tune(&mut self, span: f32) {
        if self.tuned_for.replace(span) == Some(span) {
            return;
        }
        let before = std::mem::replace(&mut self.last_span, span);
        if span < before {
            self.take_up_stretch(before, span);
        }
        let (tables, is_shared) =
            ((&self.columns, self.tiling), |row: usize| self.particles[row].distances > 1);
        self.distances.tune::<Distance>(tables, span, is_shared);
        self.volumes.tune::<Volume>(tables, span, is_shared);
    }

    fn take_up_stretch(&mut self, before: f32, span: f32) {
        let (rows, materials) = (self.columns.get::<Rows>(), self.columns.get::<Materials<2>>());
        let mut packs = self.columns.get_mut::<Constraints<2>>();
        for ((pack, material), start) in
            packs.iter_mut().zip(&*materials).zip(self.distances.starts(self.tiling))
        {
            for lane in pack.idle..Pack::WIDTH {
                let [first, second] = pack.corners.lane(lane).map(|row| flat(&rows)[start + row]);
                let slack = (first.extra() + second.extra()) / 2.0;
                let compliance = |span: f32| material.compliance.0[lane].max(slack * span * span);
                let stretch = first.vector().distance(second.vector()) - pack.rest.0[lane];
                let taken = stretch * (1.0 - compliance(span) / compliance(before));
                pack.rest.0[lane] += if taken.is_finite() { taken } else { 0.0 };
            }
        }
        self.easing = EASED;
    }

    pub(super) fn ease(&mut self, timestep: f32) {
        if self.easing > 0.0 {
            self.easing -= timestep;
            let kept = if self.easing > 0.0 { EASING / (EASING + timestep) } else { 0.0 };
            let (mut packs, materials) =
                (self.columns.get_mut::<Constraints<2>>(), self.columns.get::<Materials<2>>());
            for (pack, material) in packs.iter_mut().zip(&*materials) {
                for (rest, own) in pack.rest.0.iter_mut().zip(material.rest.0) {
                    *rest = own + (*rest - own) * kept;
                }
            }
        }
    }
}
