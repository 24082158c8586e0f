//! The stages in which soft bodies and fluids take part in a step, and push on everything else.

use phalanx_simd::{Kernel, Lanes};
use xxhash_rust::xxh3::Xxh3;

use super::World;
use super::events::Event;
use super::fluid::Fluid;
use super::handles::{FluidHandle, SoftBodyHandle};
use super::particles::{Movers, Room, Round};
use super::settings::parts_within;
use super::slots::Slots;
use super::soft::{self, Crowd, Soft};
use super::solver::{Solver, Stretch};
use crate::shape::Aabb;

#[derive(Default)]
pub(super) struct Particles {
    pub soft_bodies: Slots<Soft>,
    pub fluids: Slots<Fluid>,
    movers: Movers,
    pub crowd: Crowd,
}

impl Particles {
    pub fn count(&self) -> usize {
        let soft = self.soft_bodies.iter().map(|(_, body)| body.count);
        soft.chain(self.fluids.iter().map(|(_, fluid)| fluid.count)).sum()
    }

    pub fn hash(&self, hash: &mut Xxh3) {
        self.soft_bodies.iter().for_each(|(_, body)| body.hash(hash));
        self.fluids.iter().for_each(|(_, fluid)| fluid.hash(hash));
    }

    /// What the soft bodies take up of a region in a fluid's frame.
    pub fn rooms(&self, fluid: &Fluid, region: &Aabb) -> Vec<Room> {
        self.soft_bodies.iter().filter_map(|(_, body)| room_of(body, fluid, region)).collect()
    }

    fn is_empty(&self) -> bool {
        self.soft_bodies.len() + self.fluids.len() == 0
    }

    fn surroundings<L: Lanes>(&mut self, world: &mut World) {
        let mut woken = Vec::new();
        self.movers.clear();
        for body in self.soft_bodies.values_mut() {
            body.look_around::<L>(world, &mut self.movers, &mut woken);
        }
        for fluid in self.fluids.values_mut() {
            fluid.look_around::<L>(world, &mut self.movers, &mut woken);
            let new = self.soft_bodies.iter().filter(|(_, body)| body.added_at == world.steps);
            let rooms = new.filter_map(|(_, body)| room_of(body, fluid, &fluid.region));
            let rooms = Vec::from_iter(rooms);
            fluid.make_way::<L>(&rooms);
        }
        self.crowd.invite(&mut self.soft_bodies, &self.fluids);
        self.soft_bodies.values_mut().for_each(|body| body.brace(world, &mut self.movers));
        woken.into_iter().for_each(|body| world.rouse(body));
    }

    /// Returns whether any rigid body has diverged.
    fn solve<L: Lanes>(&mut self, world: &mut World, solver: &mut dyn Solver) -> bool {
        let (substeps, timestep) = (world.settings.substeps, world.settings.timestep);
        self.movers.load(world, 0.0, 1);
        if !self.movers.list.iter().any(|mover| mover.yields()) {
            self.rounds::<L>(world, 0.0, timestep);
            return solver.solve(world, Stretch::Whole);
        }
        let span = timestep / substeps as f32;
        (0..substeps).fold(false, |has_diverged, substep| {
            self.movers.note_start(&world.tables);
            solver.solve(world, Stretch::Opening(substep));
            self.rounds::<L>(world, span * substep as f32, span);
            solver.solve(world, Stretch::Closing(substep)) || has_diverged
        })
    }

    /// Takes all the particles through `span` seconds, from `elapsed` seconds into the step.
    fn rounds<L: Lanes>(&mut self, world: &World, elapsed: f32, span: f32) {
        let Self { soft_bodies, fluids, movers, crowd } = self;
        // Every one of the bodies' substeps has a whole number of rounds, or the other way about.
        let substep = world.settings.timestep / world.settings.substeps as f32;
        let count = if crowd.longest_round < span {
            parts_within(span, substep) * parts_within(substep, crowd.longest_round)
        } else {
            1
        };
        movers.load(world, elapsed, count);
        for index in 0..count {
            let round =
                Round { world, span: span / count as f32, is_first: elapsed == 0.0 && index == 0 };
            soft::advance::<L>(soft_bodies, (crowd, fluids), movers, round);
            for fluid in fluids.values_mut().filter(|fluid| fluid.count > 0) {
                fluid.advance::<L>(movers, round);
            }
            movers.end_round(round.span);
        }
        movers.commit(&world.tables);
    }

    fn upkeep<L: Lanes>(&mut self, world: &mut World) {
        for mover in self.movers.list.iter().filter(|mover| mover.is_touched) {
            world.wake(mover.body);
        }
        let diverged = self.soft_bodies.keys_where(Soft::freeze_if_diverged::<L>);
        world.events.extend(diverged.map(|key| Event::SoftBodyDiverged(SoftBodyHandle(key))));
        let diverged: Vec<_> = self.fluids.keys_where(|fluid| fluid.upkeep::<L>(world)).collect();
        world.events.extend(diverged.into_iter().map(|key| Event::FluidDiverged(FluidHandle(key))));
    }
}

fn room_of(body: &Soft, fluid: &Fluid, region: &Aabb) -> Option<Room> {
    let laws = &fluid.laws;
    body.room((fluid.obstacles.origin, region), laws.spacing / 2.0, laws.settings.groups)
}

impl World {
    /// Finds what each soft body and fluid can reach in this step, and wakes it.
    pub(super) fn surroundings(&mut self) {
        self.run_particles(Stage::Surroundings);
    }

    /// Takes everything through the substeps. Returns whether any rigid body has diverged.
    pub(super) fn solve_with_particles(&mut self, solver: &mut dyn Solver) -> bool {
        if self.particles.is_empty() {
            return solver.solve(self, Stretch::Whole);
        }
        self.run_particles(Stage::Solve(solver))
    }

    /// Keeps touched bodies awake, quarantines what has diverged, and runs drains and emitters.
    pub(super) fn particle_upkeep(&mut self) {
        self.run_particles(Stage::Upkeep);
    }

    fn run_particles(&mut self, stage: Stage) -> bool {
        !self.particles.is_empty() && self.backend.run(Run(self, stage))
    }
}

enum Stage<'a> {
    Surroundings,
    Solve(&'a mut dyn Solver),
    Upkeep,
}

/// Gives a stage its back end's lanes.
struct Run<'a, 'b>(&'a mut World, Stage<'b>);

impl Kernel for Run<'_, '_> {
    type Output = bool;

    fn run<L: Lanes>(self) -> bool {
        let Self(world, stage) = self;
        let (mut particles, mut has_diverged) = (std::mem::take(&mut world.particles), false);
        match stage {
            Stage::Surroundings => particles.surroundings::<L>(world),
            Stage::Solve(solver) => has_diverged = particles.solve::<L>(world, solver),
            Stage::Upkeep => particles.upkeep::<L>(world),
        }
        world.particles = particles;
        has_diverged
    }
}
