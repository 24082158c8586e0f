//! Rows that keep joints within their ranges.

use std::ops::Range;

use phalanx_simd::{Lanes, Mask};

use super::rows::Row;
use super::softness::SoftLaw;
use super::{InverseWeights, Rows};
use crate::dynamics::skeleton::Skeleton;
use crate::dynamics::state::State;
use crate::model::{Joint, JointKind, Model};

pub(crate) struct Limits(Vec<JointLimit>);

struct JointLimit {
    is_ball: bool,
    first_coordinate: usize,
    first_dof: usize,
    reach: Range<usize>,
    /// The range with the margin taken off each end.
    low: f32,
    high: f32,
    /// Two if that crosses them over, and otherwise one.
    ends_at_once: u8,
    law: SoftLaw,
    /// Names the lower end's row; the upper end's is the next.
    key: f32,
}

impl Limits {
    /// The rows take keys from 1 to [`Self::most_rows`].
    pub fn new(model: &Model, skeleton: &Skeleton, weights: &InverseWeights) -> Self {
        let limited = model.joints().iter().filter_map(|joint| Some((joint, joint.limit?)));
        let limits = limited.enumerate().map(|(index, (joint, limit))| {
            let &Joint { kind, first_coordinate, first_dof, range, .. } = joint;
            let (low, high) = (range[0] + limit.margin, range[1] - limit.margin);
            let timestep = model.options().timestep;
            JointLimit {
                is_ball: kind == JointKind::Ball,
                first_coordinate,
                first_dof,
                reach: skeleton.dofs[first_dof].root..first_dof + kind.dof_count(),
                low,
                high,
                ends_at_once: if low > high { 2 } else { 1 },
                law: SoftLaw::new(&limit.softness, weights.of_joint(joint), timestep),
                key: (2 * index + 1) as f32,
            }
        });
        Self(limits.collect())
    }

    pub fn most_rows(&self) -> usize {
        2 * self.0.len()
    }

    #[inline(always)]
    pub fn add_rows<L: Lanes>(&self, state: &State, rows: &mut Rows<L>) {
        for limit in &self.0 {
            if limit.is_ball {
                limit.add_cone(state, rows);
            } else {
                limit.add_stops(state, rows);
            }
        }
    }
}

impl JointLimit {
    #[inline(always)]
    fn add_stops<L: Lanes>(&self, state: &State, rows: &mut Rows<L>) {
        let position = state.positions.get::<L>(self.first_coordinate);
        let (above_low, below_high) =
            (position - L::splat(self.low), L::splat(self.high) - position);
        // The nearer end first, so that one pass serves the lanes at either.
        let mut violation = below_high.min(above_low);
        if !violation.less(L::zero()).any() {
            return;
        }
        let mut upper = below_high.less(above_low);
        for _ in 0..self.ends_at_once {
            let sign = L::select(upper, -L::one(), L::one());
            let key = L::splat(self.key) + L::one().only(upper);
            let speed = state.velocities.get::<L>(self.first_dof) * sign;
            rows.add_row(
                Row { law: &self.law, key, violation, speed, reach: &self.reach },
                #[inline(always)]
                |lanes, directions, place| directions[self.first_dof][place] += sign.only(lanes),
            );
            (upper, violation) = (!upper, below_high.max(above_low));
        }
    }

    #[inline(always)]
    fn add_cone<L: Lanes>(&self, state: &State, rows: &mut Rows<L>) {
        let (axis, angle) = state.positions.rotation::<L>(self.first_coordinate).to_axis_angle();
        let violation = L::splat(self.high) - angle;
        if violation.less(L::zero()).any() {
            let speed = -axis.dot(state.velocities.vector(self.first_dof));
            let key = L::splat(self.key);
            rows.add_row(
                Row { law: &self.law, key, violation, speed, reach: &self.reach },
                #[inline(always)]
                |lanes, directions, place| {
                    for k in 0..3 {
                        directions[self.first_dof + k][place] -= axis[k].only(lanes);
                    }
                },
            );
        }
    }
}
