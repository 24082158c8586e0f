//! Rows that keep joints within their ranges.

use phalanx_simd::{Lanes, Mask};

use super::softness::SoftLaw;
use super::{InverseWeights, Rows};
use crate::dynamics::skeleton::Skeleton;
use crate::dynamics::state::State;
use crate::model::{JointKind, Model};

pub(crate) struct Limits(Vec<JointLimit>);

struct JointLimit {
    is_ball: bool,
    first_coordinate: usize,
    first_dof: usize,
    /// The range with the margin taken off each end. If that crosses them over, both can act at once.
    low: f32,
    high: f32,
    law: SoftLaw,
    /// Names the lower end's row; the upper end's is the next.
    key: f32,
}

impl Limits {
    /// The rows take keys from 1 to [`Self::most_rows`].
    pub fn new(model: &Model, weights: &InverseWeights) -> Self {
        let limited = model.joints().iter().filter_map(|joint| Some((joint, joint.limit?)));
        let limits = limited.enumerate().map(|(index, (joint, limit))| JointLimit {
            is_ball: joint.kind == JointKind::Ball,
            first_coordinate: joint.first_coordinate,
            first_dof: joint.first_dof,
            low: joint.range[0] + limit.margin,
            high: joint.range[1] - limit.margin,
            law: SoftLaw::new(&limit.softness, weights.of_joint(joint), model.options().timestep),
            key: (2 * index + 1) as f32,
        });
        Self(limits.collect())
    }

    pub fn most_rows(&self) -> usize {
        2 * self.0.len()
    }

    #[inline(always)]
    pub fn add_rows<L: Lanes>(&self, skeleton: &Skeleton, state: &State, rows: &mut Rows<L>) {
        for limit in &self.0 {
            if limit.is_ball {
                limit.add_cone(skeleton, state, rows);
            } else {
                limit.add_stops(skeleton, state, rows);
            }
        }
    }
}

impl JointLimit {
    #[inline(always)]
    fn add_stops<L: Lanes>(&self, skeleton: &Skeleton, state: &State, rows: &mut Rows<L>) {
        let position = state.positions.get::<L>(self.first_coordinate);
        let (above_low, below_high) =
            (position - L::splat(self.low), L::splat(self.high) - position);
        // The nearer end first, so that one pass serves the lanes at either.
        let mut upper = below_high.less(above_low);
        for _ in 0..if self.low > self.high { 2 } else { 1 } {
            let violation = L::select(upper, below_high, above_low);
            if !violation.less(L::zero()).any() {
                break;
            }
            let jacobian = [(self.first_dof, L::select(upper, -L::one(), L::one()))];
            let key = L::splat(self.key) + L::one().only(upper);
            rows.add_row(skeleton, state, &self.law, key, violation, &jacobian);
            upper = !upper;
        }
    }

    #[inline(always)]
    fn add_cone<L: Lanes>(&self, skeleton: &Skeleton, state: &State, rows: &mut Rows<L>) {
        let (axis, angle) = state.positions.rotation::<L>(self.first_coordinate).to_axis_angle();
        let violation = L::splat(self.high) - angle;
        if violation.less(L::zero()).any() {
            let first = self.first_dof;
            let jacobian = [(first + 2, -axis.z), (first + 1, -axis.y), (first, -axis.x)];
            rows.add_row(skeleton, state, &self.law, L::splat(self.key), violation, &jacobian);
        }
    }
}
