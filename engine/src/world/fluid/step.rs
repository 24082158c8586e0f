//! A fluid's way through its substeps.

use phalanx_simd::{Lanes, Pack, Quad, vectorize};

use super::Fluid;
use super::density::{Density, Lists};
use super::emitter::Barrel;
use super::forces::Forces;
use super::tables::{Flows, Neighbours, Places, Sorted, VACANT, rows, rows_mut};
use super::walls::Walls;
use crate::world::parallel::for_each;
use crate::world::particles::{Hash, Movers, Round, Search, Substep, Survey};

const PACKS_A_TASK: usize = 64;
const ROWS_A_TASK: usize = PACKS_A_TASK * Pack::WIDTH;

/// What one run of packs hands from pass to pass.
#[derive(Default)]
#[repr(align(64))]
pub(super) struct Task {
    lists: Lists,
    search: Search,
    survey: Survey,
}

impl Fluid {
    pub fn advance<L: Lanes>(&mut self, movers: &mut Movers, round: Round) {
        let (substep, count) = self.divide(round);
        let barrels = self.barrels(substep.timestep);
        self.hash_particles();
        movers.rewind();
        for _ in 0..count {
            movers.accelerate(count);
            self.obstacles.follow(movers);
            self.sort();
            self.density::<L>(substep.span);
            self.forces::<L>(substep, &barrels);
            self.yielding_walls(movers, substep);
            self.integration::<L>(substep);
            movers.advance(substep.span);
        }
    }

    #[cfg(feature = "bench")]
    pub fn run_pass<L: Lanes>(&mut self, pass: crate::bench::Pass, round: Round) {
        use crate::bench::Pass;

        let (substep, _) = self.divide(round);
        match pass {
            Pass::Sort => self.sort(),
            Pass::Density => self.density::<L>(substep.span),
            Pass::Forces => self.forces::<L>(substep, &[]),
            Pass::Integration => self.integration::<L>(substep),
            _ => {}
        }
    }

    /// The substep, and how many of them the round has.
    fn divide(&self, round: Round) -> (Substep, u32) {
        let (settings, bounds) = (&round.world.settings, self.survey.bounds);
        let gravity = self.laws.gravity(settings);
        let head = gravity.abs().dot(bounds.max - bounds.min);
        let count = self.laws.substeps(round.span, self.survey.speed, head);
        (Substep::new(round.span / count as f32, gravity, settings), count)
    }

    /// Of the emitters, unless they have paused.
    fn barrels(&self, timestep: f32) -> Vec<Barrel> {
        let running =
            self.nozzles.iter().filter(|_| self.count < self.laws.settings.most_particles);
        let (origin, spacing) = (self.obstacles.origin, self.laws.spacing);
        running.map(|nozzle| Barrel::new(&nozzle.emitter, origin, spacing, timestep)).collect()
    }

    /// Chooses a hash for the particles as they lie. Integration keeps their buckets up to date.
    fn hash_particles(&mut self) {
        let hash = Hash::new(&self.survey.bounds, self.count, self.laws.settings.smoothing_radius);
        self.tasks.resize_with(self.count.div_ceil(ROWS_A_TASK), Task::default);
        self.grid.buckets.resize(self.count, 0);
        let places = self.columns.get::<Places>();
        let tasks = self.grid.buckets.chunks_mut(ROWS_A_TASK).zip(places.chunks(PACKS_A_TASK));
        for_each(tasks, |(buckets, places)| fill_buckets(hash, buckets, rows(places)));
        self.grid.hash = hash;
    }

    fn sort(&mut self) {
        self.grid.sort();
        let (places, mut sorted) = (self.columns.get::<Places>(), self.columns.get_mut::<Sorted>());
        let (places, sorted): (&[Quad], _) = (rows(&places), rows_mut(&mut sorted[..self.packs()]));
        sorted[self.count..].fill(VACANT);
        let tasks = sorted.chunks_mut(ROWS_A_TASK).zip(self.grid.order().chunks(ROWS_A_TASK));
        for_each(tasks, |(sorted, order)| {
            sorted.iter_mut().zip(order).for_each(|(row, &from)| *row = places[from as usize]);
        });
    }

    fn density<L: Lanes>(&mut self, span: f32) {
        let packs = self.packs();
        let (sorted, flows) = (self.columns.get::<Sorted>(), self.columns.get::<Flows>());
        let mut neighbours = self.columns.get_mut::<Neighbours>();
        let (laws, grid, obstacles) = (&self.laws, &self.grid, &self.obstacles);
        let pass = Density { laws, grid, obstacles, sorted: &sorted, flows: rows(&flows) };
        let reach = laws.wall_reach().max(laws.spacing + self.survey.speed * span);
        let tasks = neighbours[..packs].chunks_mut(PACKS_A_TASK).zip(&mut self.tasks);
        for_each(tasks.enumerate(), |(index, (neighbours, Task { lists, search, survey }))| {
            let first = index * PACKS_A_TASK;
            survey.bounds = vectorize!(L, pass.bounds::<L>(first, neighbours.len()));
            obstacles.aim(search, (&survey.bounds, reach, span), |_| true);
            vectorize!(L, pass.run::<L>(first, neighbours, lists, search));
        });
    }

    fn forces<L: Lanes>(&mut self, substep: Substep, barrels: &[Barrel]) {
        let packs = self.packs();
        let (neighbours, mut flows) =
            (self.columns.get::<Neighbours>(), self.columns.get_mut::<Flows>());
        let sorted: &[Sorted] = &self.columns.get::<Sorted>();
        let pass = Forces { laws: &self.laws, neighbours: &neighbours, substep };
        let tasks = flows[..packs].chunks_mut(PACKS_A_TASK).zip(&self.tasks);
        for_each(tasks.enumerate(), |(index, (flows, task))| {
            let first = index * PACKS_A_TASK;
            vectorize!(L, pass.run::<L>(first, flows, &task.lists));
            for barrel in
                barrels.iter().filter(|barrel| barrel.bounds().overlaps(&task.survey.bounds))
            {
                vectorize!(L, barrel.drive::<L>(&sorted[first..], flows));
            }
        });
    }

    /// Each impulse changes the body that the next particle meets, so these go one by one.
    fn yielding_walls(&mut self, movers: &mut Movers, substep: Substep) {
        if !self.obstacles.list.iter().any(|obstacle| obstacle.place.yields) {
            return;
        }
        let (sorted, mut flows) = (self.columns.get::<Sorted>(), self.columns.get_mut::<Flows>());
        let walls = Walls { laws: &self.laws, obstacles: &self.obstacles, substep };
        for meeting in
            self.tasks.iter().flat_map(|task| task.search.meetings.iter().zip(&task.lists.shares))
        {
            let pack = meeting.0.pack as usize;
            walls.exchange(meeting, &sorted[pack], &mut flows[pack], movers);
        }
    }

    fn integration<L: Lanes>(&mut self, substep: Substep) {
        let (packs, hash) = (self.packs(), self.grid.hash);
        let sorted = self.columns.get::<Sorted>();
        let (mut places, mut flows) =
            (self.columns.get_mut::<Places>(), self.columns.get_mut::<Flows>());
        let walls = Walls { laws: &self.laws, obstacles: &self.obstacles, substep };
        let state = places[..packs].chunks_mut(PACKS_A_TASK).zip(flows.chunks_mut(PACKS_A_TASK));
        let tasks = state.zip(self.grid.buckets.chunks_mut(ROWS_A_TASK)).zip(&mut self.tasks);
        let sorted: &[Sorted] = &sorted;
        for_each(tasks.enumerate(), |(index, (((places, flows), buckets), task))| {
            let (first, meetings) =
                (index * PACKS_A_TASK, (&task.search.meetings[..], &task.lists.shares[..]));
            task.survey = vectorize!(L, {
                let survey = walls.integrate::<L>(first, meetings, &sorted[first..], places, flows);
                fill_buckets(hash, buckets, rows(places));
                survey
            });
        });
        self.survey =
            self.tasks.iter().map(|task| task.survey).fold(Survey::default(), Survey::merged);
    }
}

#[inline(always)]
fn fill_buckets(hash: Hash, buckets: &mut [u32], places: &[Quad]) {
    for (bucket, place) in buckets.iter_mut().zip(places) {
        *bucket = hash.bucket(place.vector());
    }
}
