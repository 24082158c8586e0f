//! The substeps: forces, constraints and integration, on packs of bodies and constraints.

// See the same in `dynamics`: these loops are short, and index arrays of one length.
#![allow(clippy::needless_range_loop)]

mod bodies;
mod contacts;
mod context;
mod friction;
mod joints;
mod program;
mod schedule;
mod team;

use std::marker::PhantomData;
use std::sync::atomic::AtomicBool;

use bytemuck::Pod;
use hecs::{ArchetypeColumnMut, Component};
use phalanx_simd::{Backend, Kernel, Lanes, SharedPack};
use rayon::prelude::*;

use self::contacts::ContactPack;
use self::context::Context;
use self::joints::JointPack;
pub(super) use self::program::Stretch;
use self::program::{Colored, Group};
use self::schedule::{ConstraintSeats, Schedule, Seating};
use super::World;
use super::body::tables::{
    Displacement, Load, Massiveness, Mobility, Placement, Previous, Velocity,
};
use super::parallel::take_front;

/// A group has a team only if each member would get this many bodies.
const BODIES_A_MEMBER: usize = 100;

/// A pack of constraints of one family, and what a step asks of it, in order.
trait Constraints: Component + Default {
    /// Takes its lanes' constraints and bodies, when the schedule has changed.
    fn seat(&mut self, seats: &ConstraintSeats);

    /// Reads its constraints and their bodies, at the start of a step.
    fn prepare(&mut self, context: &Context);

    /// Applies the last substep's impulses.
    fn warm_start(&mut self, context: &Context);

    /// Corrects where the bodies are heading, in the substep that starts at `elapsed`.
    fn solve(&mut self, context: &Context, elapsed: f32);

    /// Takes back the velocity that corrections gave, once the bodies have moved on to `elapsed`.
    fn relax(&mut self, context: &Context, elapsed: f32);

    /// Writes back what outlives the step.
    fn finish(&mut self, context: &Context);
}

/// The solver behind an interface that hides which back end runs it.
pub(super) trait Solver: Send + Sync {
    /// Moves the awake dynamic bodies through a stretch of a step. Returns whether any has diverged.
    fn solve(&mut self, world: &mut World, stretch: Stretch) -> bool;

    /// The bodies that the last call moved.
    fn awake_bodies(&self) -> &[u32];

    /// Those of them that went further from their course than their core is thick.
    fn strays(&self) -> Vec<u32>;
}

pub(super) fn new_solver(backend: Backend) -> Box<dyn Solver> {
    struct Build;

    impl Kernel for Build {
        type Output = Box<dyn Solver>;

        fn run<L: Lanes>(self) -> Box<dyn Solver> {
            let schedule = Schedule::new(L::WIDTH);
            Box::new(LaneSolver::<L> { schedule, pool: Pool::default(), lanes: PhantomData })
        }
    }

    backend.run(Build)
}

struct LaneSolver<L> {
    schedule: Schedule,
    pool: Pool,
    lanes: PhantomData<L>,
}

impl<L: Lanes> Solver for LaneSolver<L> {
    fn solve(&mut self, world: &mut World, stretch: Stretch) -> bool {
        self.reschedule(world);
        let (tables, settings) = (&world.tables, &world.settings);
        let (mut placements, mut previous) =
            (tables.column_mut::<Placement>(), tables.column_mut::<Previous>());
        let (mut displacements, mut velocities) =
            (tables.column_mut::<Displacement>(), tables.column_mut::<Velocity>());
        let (mut mobilities, mut massiveness) =
            (tables.column_mut::<Mobility>(), tables.column_mut::<Massiveness>());
        let mut loads = tables.column_mut::<Load>();
        let span = settings.timestep / settings.substeps as f32;
        self.solve_groups(
            stretch,
            &Context {
                settings,
                span,
                rate: span.recip(),
                placements: share(&mut placements),
                previous: share(&mut previous),
                displacements: share(&mut displacements),
                velocities: share(&mut velocities),
                mobilities: share(&mut mobilities),
                massiveness: share(&mut massiveness),
                loads: share(&mut loads),
                contacts: share(&mut world.contacts.records),
                joints: share(&mut world.joints.records),
                joint_infos: &world.joints.infos,
            },
        )
    }

    fn awake_bodies(&self) -> &[u32] {
        &self.schedule.awake
    }

    fn strays(&self) -> Vec<u32> {
        let packs = self.schedule.bodies.iter().filter(|pack| pack.strayed != 0);
        let strays = packs.flat_map(|pack| {
            let lanes = (0..L::WIDTH).filter(|lane| pack.strayed >> lane & 1 != 0);
            lanes.map(|lane| pack.seats.items[lane])
        });
        strays.collect()
    }
}

impl<L: Lanes> LaneSolver<L> {
    fn reschedule(&mut self, world: &mut World) {
        let islands_changed = std::mem::take(&mut world.islands.changed);
        if islands_changed {
            self.schedule.seat_bodies(world);
        }
        if std::mem::take(&mut world.joints.changed) || islands_changed {
            self.schedule.seat_joints(world);
            self.pool.seat::<JointPack<L>>(&self.schedule.joints);
        }
        if std::mem::take(&mut world.pairs.changed) || islands_changed {
            self.schedule.seat_contacts(world);
            self.pool.seat::<ContactPack<L>>(&self.schedule.contacts);
        }
    }

    /// Large groups are solved in turn, each by all the threads; then the small ones, a thread each.
    fn solve_groups(&mut self, stretch: Stretch, context: &Context) -> bool {
        let Schedule { bodies, groups, joints, contacts, awake, .. } = &mut self.schedule;
        let threads =
            if awake.len() >= 2 * BODIES_A_MEMBER { rayon::current_num_threads() } else { 1 };
        let mut contact_packs = self.pool.packs::<ContactPack<L>>();
        let mut contact_packs = contact_packs.as_deref_mut().unwrap_or_default();
        let mut joint_packs = self.pool.packs::<JointPack<L>>();
        let mut joint_packs = joint_packs.as_deref_mut().unwrap_or_default();
        let mut bodies = &mut bodies[..];

        let groups = groups.iter().enumerate().map(|(index, packs)| {
            let count = packs.len() * L::WIDTH;
            let is_large = count * threads * 2 > awake.len();
            let team_size = if is_large { (count / BODIES_A_MEMBER).clamp(1, threads) } else { 1 };
            let joints = Colored::new(&mut joint_packs, &joints.colors[index], team_size);
            let contacts = Colored::new(&mut contact_packs, &contacts.colors[index], team_size);
            Group::new(take_front(&mut bodies, packs.len()), joints, contacts, team_size)
        });
        let (large, small): (Vec<_>, Vec<_>) =
            groups.partition(|group| threads == 1 || group.has_team());

        let has_diverged = AtomicBool::new(false);
        large.iter().for_each(|group| group.solve(context, stretch, &has_diverged));
        if !small.is_empty() {
            small
                .par_iter()
                .with_max_len(1)
                .for_each(|group| group.solve(context, stretch, &has_diverged));
        }
        has_diverged.into_inner()
    }
}

fn share<T: Pod>(column: &mut [T]) -> &[SharedPack] {
    SharedPack::share(bytemuck::cast_slice_mut(column))
}

/// Packs of constraints: an entity each, and an archetype for each family. It only ever grows.
#[derive(Default)]
struct Pool(hecs::World);

impl Pool {
    fn packs<P: Constraints>(&self) -> Option<ArchetypeColumnMut<'_, P>> {
        self.0.archetypes().find_map(|archetype| archetype.get::<&mut P>())
    }

    fn seat<P: Constraints>(&mut self, seating: &Seating) {
        for _ in self.packs::<P>().map_or(0, |packs| packs.len())..seating.packs.len() {
            self.0.spawn((P::default(),));
        }
        let mut packs = self.packs::<P>();
        for (pack, seats) in packs.as_deref_mut().unwrap_or_default().iter_mut().zip(&seating.packs)
        {
            pack.seat(seats);
        }
    }
}
