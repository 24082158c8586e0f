//! Joints, one to a lane and one layout to a pack.

mod angular;
mod block;
mod compound;
mod distance;
mod factors;
mod firmness;
mod freedom;
mod limit;
mod point;
mod row;
mod slider;
mod socket;
mod weld;

use phalanx_simd::{Lanes, vectorize};

use self::block::Block;
use self::compound::CompoundConstraint;
use self::distance::Distances;
use super::Constraints;
use super::context::Context;
use super::schedule::ConstraintSeats;
use crate::world::joints::Layout;

#[derive(Default)]
pub(super) struct JointPack<L> {
    block: Block<L>,
    /// One for each lane, in place of the block, if that is the pack's layout.
    compounds: Vec<CompoundConstraint>,
    /// Likewise for all the lanes. It is boxed so that packs of other layouts lie close together.
    distances: Option<Box<Distances<L>>>,
}

/// Runs some calls for a block or for distances, or one for each compound. The plain ball joint gets
/// copies of its own, in which the layout is a constant and the loops unroll.
///
/// Each call is a function by itself. Unoptimised, they would together overflow a thread's stack.
macro_rules! dispatch {
    (
        $pack:ident,
        |$layout:ident| [$($call:expr),*],
        |$distances:ident| [$($span:expr),*],
        |$compound:ident| $alone:expr
    ) => {
        match Layout::ALL[usize::from($pack.block.seats.kind)] {
            Layout::Compound => $pack.compounds.iter_mut().for_each(|$compound| $alone),
            Layout::Distance => {
                if let Some($distances) = &mut $pack.distances {
                    $(vectorize!(L, $span);)*
                }
            }
            Layout::Ball => {
                $(vectorize!(L, { let $layout = Layout::Ball; $call });)*
            }
            $layout => {
                $(vectorize!(L, $call);)*
            }
        }
    };
}

impl<L: Lanes> Constraints for JointPack<L> {
    fn seat(&mut self, seats: &ConstraintSeats) {
        self.block.seat(seats);
        if seats.kind == Layout::Distance as u8 {
            self.distances.get_or_insert_default().seat(seats);
        }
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
            |layout| [
                self.block.read(layout, context),
                self.block.linearize(layout, context, 0.0),
                self.block.look_ahead(layout, context)
            ],
            |distances| [distances.read(context), distances.linearize(context, 0.0)],
            |compound| compound.prepare(context)
        );
    }

    #[inline(always)]
    fn warm_start(&mut self, context: &Context) {
        dispatch!(
            self,
            |layout| [self.block.recall(layout, context)],
            |distances| [distances.recall(context)],
            |compound| compound.warm_start(context)
        );
    }

    #[inline(always)]
    fn solve(&mut self, context: &Context, _elapsed: f32) {
        dispatch!(
            self,
            |layout| [self.block.steer(layout, context)],
            |distances| [distances.steer(context)],
            |compound| compound.solve(context)
        );
    }

    #[inline(always)]
    fn relax(&mut self, context: &Context, elapsed: f32) {
        dispatch!(
            self,
            |layout| [
                self.block.linearize(layout, context, elapsed),
                if !context.is_over(elapsed) {
                    self.block.look_ahead(layout, context)
                },
                self.block.settle(layout, context)
            ],
            |distances| [distances.linearize(context, elapsed), distances.settle(context)],
            |compound| compound.relax(context, elapsed)
        );
    }

    #[inline(always)]
    fn finish(&mut self, context: &Context) {
        dispatch!(
            self,
            |layout| [self.block.write(layout, context)],
            |distances| [distances.write(context)],
            |compound| compound.finish(context)
        );
    }
}
