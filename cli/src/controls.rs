//! Random controls that depend only on the seed, the world's index and the tick.
//!
//! Each world has its own SplitMix64 sequence. Any term of such a sequence can be computed without
//! the ones before it, so there is no state to keep, and threads can share the work in any way.

use phalanx::Model;
use rayon::prelude::*;

/// The steps in a tick, for which one control is held. Noise drawn afresh at each step would
/// average out, and the robots would hardly move.
pub const HOLD: u64 = 5;

/// The range of an actuator that has none of its own.
const DEFAULT_RANGE: [f32; 2] = [-1.0, 1.0];

pub struct RandomControls {
    seed: u64,
    ranges: Vec<[f32; 2]>,
}

impl RandomControls {
    pub fn new(model: &Model, seed: u64) -> Self {
        let ranges = model.actuators().iter().map(|actuator| actuator.control_range);
        Self { seed, ranges: ranges.map(|range| range.unwrap_or(DEFAULT_RANGE)).collect() }
    }

    /// Fills `controls`, of shape (worlds, `ticks`, actuators), from `first_tick` on.
    pub fn fill(&self, controls: &mut [f32], first_tick: u64, ticks: usize) {
        if controls.is_empty() {
            return;
        }
        let actuators = self.ranges.len();
        // Scrambled first, or seeds a multiple of the increment apart would share their worlds.
        let root = splitmix(self.seed, 0);
        controls.par_chunks_mut(ticks * actuators).enumerate().for_each(|(world, controls)| {
            let world_seed = splitmix(root, world as u64);
            let mut index = first_tick.wrapping_mul(actuators as u64);
            for (control, &[low, high]) in controls.iter_mut().zip(self.ranges.iter().cycle()) {
                let share = unit_interval(splitmix(world_seed, index));
                *control = low * (1.0 - share) + high * share;
                index = index.wrapping_add(1);
            }
        });
    }
}

/// Term `index` of the SplitMix64 sequence that starts from `seed`.
fn splitmix(seed: u64, index: u64) -> u64 {
    let bits = seed.wrapping_add(index.wrapping_add(1).wrapping_mul(0x9e37_79b9_7f4a_7c15));
    let bits = (bits ^ (bits >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    let bits = (bits ^ (bits >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
    bits ^ (bits >> 31)
}

/// Uniform over [0, 1), from as many of the top bits as an `f32` holds exactly.
fn unit_interval(bits: u64) -> f32 {
    (bits >> (u64::BITS - f32::MANTISSA_DIGITS)) as f32 / (1 << f32::MANTISSA_DIGITS) as f32
}

#[cfg(test)]
mod tests {
    use super::*;

    const RANGES: [[f32; 2]; 2] = [[-1.0, 1.0], [2.0, 6.0]];

    fn draw(worlds: usize, first_tick: u64, ticks: usize) -> Vec<f32> {
        let mut controls = vec![0.0; worlds * ticks * RANGES.len()];
        RandomControls { seed: 7, ranges: RANGES.to_vec() }.fill(&mut controls, first_tick, ticks);
        controls
    }

    #[test]
    fn a_worlds_controls_do_not_depend_on_how_many_worlds_there_are() {
        let (few, many) = (draw(3, 0, 5), draw(40, 0, 5));
        assert_eq!(few, many[..few.len()]);
    }

    #[test]
    fn controls_do_not_depend_on_how_the_ticks_are_divided() {
        assert_eq!(draw(1, 0, 10), [draw(1, 0, 3), draw(1, 3, 7)].concat());
    }

    #[test]
    fn controls_spread_evenly_over_each_range_from_world_to_world() {
        let controls = draw(4000, 0, 1);
        for (actuator, [low, high]) in RANGES.into_iter().enumerate() {
            let mut quarters = [0; 4];
            for control in controls.iter().skip(actuator).step_by(RANGES.len()) {
                quarters[(4.0 * (control - low) / (high - low)).floor() as usize] += 1;
            }
            assert!(quarters.iter().all(|count| (900..1100).contains(count)), "{quarters:?}");
        }
    }
}
