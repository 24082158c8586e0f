//! Joints, one to a lane and one layout to a pack.

mod angular;
mod block;
mod compound;
mod factors;
mod freedom;
mod limit;
mod point;
mod row;
mod slider;
mod socket;
mod weld;

use phalanx_simd::Lanes;

use self::block::Block;
use self::compound::CompoundConstraint;
use super::Constraints;
use super::context::Context;
use super::schedule::ConstraintSeats;
use crate::world::joints::Layout;

#[derive(Default)]
pub(super) struct JointPack<L> {
    block: Block<L>,
    /// One for each lane, in place of the block, if that is the pack's layout.
    compounds: Vec<CompoundConstraint>,
}

/// Runs one body for a block or the other for each compound. Ball joints and sockets get copies of
/// their own, in which the layout is a constant and the loops unroll.
macro_rules! dispatch {
    ($pack:ident, |$layout:ident| $block:expr, |$compound:ident| $alone:expr) => {
        match Layout::ALL[usize::from($pack.block.seats.kind)] {
            Layout::Compound => $pack.compounds.iter_mut().for_each(|$compound| $alone),
            Layout::Ball => {
                let $layout = Layout::Ball;
                $block
            }
            Layout::Socket => {
                let $layout = Layout::Socket;
                $block
            }
            $layout => $block,
        }
    };
}

impl<L: Lanes> Constraints for JointPack<L> {
    fn seat(&mut self, seats: &ConstraintSeats) {
        self.block.seat(seats);
        let is_compound = seats.kind == Layout::Compound as u8;
        let count = if is_compound { seats.seats.taken.count_ones() } else { 0 };
        self.compounds.resize_with(count as usize, CompoundConstraint::default);
        for (lane, compound) in self.compounds.iter_mut().enumerate() {
            compound.seat(seats, lane);
        }
    }

    #[inline(always)]
    fn prepare(&mut self, context: &Context) {
        dispatch!(
            self,
            |layout| {
                self.block.read(layout, context);
                self.block.linearize(layout, context, 0.0);
                self.block.look_ahead(layout, context);
            },
            |compound| compound.prepare(context)
        );
    }

    #[inline(always)]
    fn warm_start(&mut self, context: &Context) {
        dispatch!(self, |layout| self.block.recall(layout, context), |one| one.warm_start(context));
    }

    #[inline(always)]
    fn solve(&mut self, context: &Context, _elapsed: f32) {
        dispatch!(self, |layout| self.block.steer(layout, context), |one| one.solve(context));
    }

    #[inline(always)]
    fn relax(&mut self, context: &Context, elapsed: f32) {
        dispatch!(
            self,
            |layout| {
                self.block.linearize(layout, context, elapsed);
                self.block.look_ahead(layout, context);
                self.block.settle(layout, context);
            },
            |compound| compound.relax(context, elapsed)
        );
    }

    #[inline(always)]
    fn finish(&mut self, context: &Context) {
        dispatch!(self, |layout| self.block.write(layout, context), |one| one.finish(context));
    }
}
