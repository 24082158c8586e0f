//! One group's way through a step's substeps.

use std::ops::Range;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use phalanx_simd::{Lanes, vectorize};

use super::contacts::ContactPack;
use super::context::Context;
use super::joints::JointPack;
use super::schedule::BodySeats;
use super::team::{self, Block, Member};
use super::{Constraints, bodies};
use crate::world::parallel::take_front;

/// Has the team do something to each pack of some blocks, in a function with the lanes' instructions.
macro_rules! each {
    ($member:expr, $blocks:expr, |$pack:ident| $work:expr) => {
        $member.share($blocks, |packs| {
            vectorize!(L, {
                for $pack in packs {
                    $work;
                }
            })
        })
    };
}

/// A stretch of a step. Particles push on bodies between the two halves of each substep.
#[derive(Clone, Copy)]
pub(crate) enum Stretch {
    Whole,
    /// A substep as far as the warm start, by its number.
    Opening(u32),
    /// The rest of it.
    Closing(u32),
}

/// A group's packs, divided for a team.
pub(super) struct Group<'a, L> {
    team_size: usize,
    bodies: Vec<Block<'a, BodySeats>>,
    joints: Colored<'a, JointPack<L>>,
    contacts: Colored<'a, ContactPack<L>>,
}

/// The blocks of one family of constraints.
pub(super) struct Colored<'a, P> {
    blocks: Vec<Block<'a, P>>,
    colors: Vec<Range<usize>>,
}

impl<'a, P> Colored<'a, P> {
    /// Takes a group's packs off the front of `packs`.
    pub fn new(packs: &mut &'a mut [P], colors: &[Range<usize>], team_size: usize) -> Self {
        let mut blocks = Vec::new();
        let colors = colors.iter().map(|color| {
            let start = blocks.len();
            blocks.extend(team::blocks(take_front(packs, color.len()), team_size));
            start..blocks.len()
        });
        Self { colors: colors.collect(), blocks }
    }

    fn colors(&self) -> impl Iterator<Item = &[Block<'a, P>]> {
        self.colors.iter().map(|color| &self.blocks[color.clone()])
    }
}

impl<'a, L: Lanes> Group<'a, L> {
    pub fn new(
        bodies: &'a mut [BodySeats],
        joints: Colored<'a, JointPack<L>>,
        contacts: Colored<'a, ContactPack<L>>,
        team_size: usize,
    ) -> Self {
        Self { team_size, bodies: team::blocks(bodies, team_size).collect(), joints, contacts }
    }

    pub fn has_team(&self) -> bool {
        self.team_size > 1
    }

    pub fn solve(&self, context: &Context, stretch: Stretch, has_diverged: &AtomicBool) {
        team::gather(self.team_size, |member| match stretch {
            Stretch::Opening(substep) => self.open(member, context, substep),
            Stretch::Closing(substep) => self.close(member, context, substep, has_diverged),
            Stretch::Whole => (0..context.settings.substeps).for_each(|substep| {
                self.open(member, context, substep);
                self.close(member, context, substep, has_diverged);
            }),
        });
    }

    fn open(&self, member: &mut Member, context: &Context, substep: u32) {
        if substep == 0 {
            self.prepare(member, context);
        }
        self.forces(member, context, substep == 0);
        self.warm_start(member, context);
    }

    fn close(
        &self,
        member: &mut Member,
        context: &Context,
        substep: u32,
        has_diverged: &AtomicBool,
    ) {
        let elapsed = substep as f32 * context.span;
        for _ in 0..context.settings.contact_iterations {
            self.joints(member, context, elapsed);
            self.contacts(member, context, elapsed);
        }
        self.integration(member, context);
        self.relaxation(member, context, elapsed + context.span);
        if substep + 1 == context.settings.substeps {
            self.restitution(member, context);
            self.finish(member, context, has_diverged);
        }
    }

    fn prepare(&self, member: &mut Member, context: &Context) {
        each!(member, &self.joints.blocks, |pack| pack.prepare(context));
        each!(member, &self.contacts.blocks, |pack| pack.prepare(context));
    }

    fn forces(&self, member: &mut Member, context: &Context, is_first: bool) {
        each!(member, &self.bodies, |pack| {
            if is_first {
                bodies::set_course::<L>(context, pack);
            }
            bodies::forces::<L>(context, &pack.seats)
        });
    }

    fn warm_start(&self, member: &mut Member, context: &Context) {
        for color in self.joints.colors() {
            each!(member, color, |pack| pack.warm_start(context));
        }
        for color in self.contacts.colors() {
            each!(member, color, |pack| pack.warm_start(context));
        }
    }

    fn joints(&self, member: &mut Member, context: &Context, elapsed: f32) {
        for color in self.joints.colors() {
            each!(member, color, |pack| pack.solve(context, elapsed));
        }
    }

    fn contacts(&self, member: &mut Member, context: &Context, elapsed: f32) {
        for color in self.contacts.colors() {
            each!(member, color, |pack| pack.solve(context, elapsed));
        }
    }

    fn integration(&self, member: &mut Member, context: &Context) {
        each!(member, &self.bodies, |pack| bodies::integration::<L>(context, &pack.seats));
    }

    fn relaxation(&self, member: &mut Member, context: &Context, elapsed: f32) {
        for color in self.joints.colors() {
            each!(member, color, |pack| pack.relax(context, elapsed));
        }
        for color in self.contacts.colors() {
            each!(member, color, |pack| pack.relax(context, elapsed));
        }
    }

    fn restitution(&self, member: &mut Member, context: &Context) {
        for color in self.contacts.colors() {
            each!(member, color, |pack| {
                pack.restitution(context);
                pack.finish(context)
            });
        }
    }

    fn finish(&self, member: &mut Member, context: &Context, has_diverged: &AtomicBool) {
        each!(member, &self.joints.blocks, |pack| pack.finish(context));
        each!(member, &self.bodies, |pack| if bodies::finish::<L>(context, pack) {
            has_diverged.store(true, Relaxed);
        });
    }
}
