//! Where some particles are, and how fast.

use glam::Vec3;
use phalanx_simd::{Lanes, Mask, Vec3 as Wide};

use crate::shape::Aabb;

#[derive(Clone, Copy)]
pub(crate) struct Survey {
    pub bounds: Aabb,
    /// The greatest.
    pub speed: f32,
    /// How many have a finite position and speed. The others count for nothing else.
    pub sound: usize,
}

impl Default for Survey {
    fn default() -> Self {
        Self { bounds: Aabb::around([]), speed: 0.0, sound: 0 }
    }
}

impl Survey {
    /// Of one sound particle.
    pub fn of(position: Vec3, velocity: Vec3) -> Self {
        Self { bounds: Aabb::new(position, position), speed: velocity.length(), sound: 1 }
    }

    pub fn merged(self, other: Self) -> Self {
        Self {
            bounds: self.bounds.union(&other.bounds),
            speed: self.speed.max(other.speed),
            sound: self.sound + other.sound,
        }
    }

    /// Whether a particle counts.
    #[inline(always)]
    pub fn is_sound<L: Lanes>(position: Wide<L>, velocity: Wide<L>) -> L::Mask {
        (position.length_squared() + velocity.length_squared()).less(L::splat(f32::INFINITY))
    }
}

/// A survey that is being taken, lane by lane.
pub(crate) struct Tally<L> {
    min: Wide<L>,
    max: Wide<L>,
    square_speed: L,
    sound: usize,
}

impl<L: Lanes> Tally<L> {
    #[inline(always)]
    pub fn new() -> Self {
        let far = Wide::splat(Vec3::INFINITY.into());
        Self { min: far, max: -far, square_speed: L::zero(), sound: 0 }
    }

    #[inline(always)]
    pub fn add(&mut self, position: Wide<L>, velocity: Wide<L>) {
        let is_sound = Survey::is_sound(position, velocity);
        for axis in 0..3 {
            // `min` and `max` pass over NaN in their first operand.
            let value = L::select(is_sound, position[axis], L::splat(f32::NAN));
            self.min[axis] = value.min(self.min[axis]);
            self.max[axis] = value.max(self.max[axis]);
        }
        self.square_speed = velocity.length_squared().only(is_sound).max(self.square_speed);
        self.sound += is_sound.bits().count_ones() as usize;
    }

    #[inline(always)]
    pub fn finish(self) -> Survey {
        let (mut min, mut max, speeds) =
            (Wide::default(), Wide::default(), self.square_speed.sqrt().to_pack());
        self.min.store(&mut min, 0);
        self.max.store(&mut max, 0);
        let lanes = (0..L::WIDTH).map(|lane| {
            // Adding zero turns −0 into 0, so that the order of the lanes cannot matter.
            let bounds = Aabb::new(min.lane(lane) + 0.0, max.lane(lane) + 0.0);
            Survey { bounds, speed: speeds.0[lane], sound: 0 }
        });
        lanes.fold(Survey { sound: self.sound, ..Survey::default() }, Survey::merged)
    }
}
