//! Liquids, by weakly compressible smoothed particle hydrodynamics.
//!
//! A lane is one particle. Particles are sorted by cell in every substep, so the eight of a pack lie
//! together and share one list of neighbours, each of which is broadcast to all the lanes.

mod access;
mod calibration;
mod corners;
mod density;
mod displacement;
mod emitter;
mod forces;
mod lattice;
mod laws;
mod settings;
mod sources;
mod step;
mod stored;
mod tables;
mod walls;

pub use access::{FluidMut, FluidParticle, FluidRef};
pub use emitter::Emitter;
use glam::Vec3;
use phalanx_simd::{Lanes, Pack, Quad, Vec3 as Wide};
pub use settings::FluidSettings;
use xxhash_rust::xxh3::Xxh3;

use self::emitter::Nozzle;
use self::laws::Laws;
use self::step::Task;
use self::tables::{Flows, Places, add_packs, rows, rows_mut};
use super::World;
use super::particles::{Grid, Movers, Obstacles, Survey, speed_limit};
use crate::columns::Columns;
use crate::shape::Aabb;

pub(crate) struct Fluid {
    pub laws: Laws,
    pub count: usize,
    /// Positions are measured from its origin.
    pub obstacles: Obstacles,
    /// Where the particles can get to in this step.
    pub region: Aabb,
    columns: Columns,
    survey: Survey,
    grid: Grid,
    tasks: Vec<Task>,
    nozzles: Vec<Nozzle>,
    drains: Vec<Aabb>,
}

impl Fluid {
    fn new(laws: Laws) -> Self {
        let mut columns = Columns::default();
        add_packs(&mut columns, 0);
        Self {
            laws,
            count: 0,
            obstacles: Obstacles::default(),
            region: Aabb::around([]),
            columns,
            survey: Survey::default(),
            grid: Grid::default(),
            tasks: Vec::new(),
            nozzles: Vec::new(),
            drains: Vec::new(),
        }
    }

    /// Finds the obstacles of this step, and adds those that must wake to `woken`.
    pub fn look_around<L: Lanes>(
        &mut self,
        world: &World,
        movers: &mut Movers,
        woken: &mut Vec<u32>,
    ) {
        let timestep = world.settings.timestep;
        // A splash can be much faster than the flow that throws it.
        let speed =
            speed_limit(2.0 * self.survey.speed, self.laws.gravity(&world.settings), timestep);
        let reach = self.laws.wall_reach() + speed * timestep;
        self.region = self.survey.bounds.grown(reach);
        if self.count == 0 {
            return;
        }
        Self::find_walls(&self.laws, &mut self.obstacles, &self.region, (world, movers));
        let places = self.columns.get::<Places>();
        let packs = places[..self.packs()].iter().map(|Places(rows)| {
            let mut points = Wide::default();
            (0..Pack::WIDTH).for_each(|lane| points.set_lane(lane, rows[lane].vector()));
            points
        });
        self.obstacles.sleepers::<L>((world, movers), (&self.survey.bounds, reach), packs, woken);
    }

    fn find_walls(
        laws: &Laws,
        obstacles: &mut Obstacles,
        region: &Aabb,
        (world, movers): (&World, &mut Movers),
    ) {
        obstacles.find(world, region, laws.skin(), movers);
        if let Some(tank) = &laws.settings.tank {
            obstacles.enclose(world, tank, laws.settings.friction, movers);
        }
    }

    /// Lends each particle's position, with its rank, and its velocity, with its density.
    pub fn read<R>(&self, read: impl FnOnce(&[Quad], &[Quad]) -> R) -> R {
        let (places, flows) = (self.columns.get::<Places>(), self.columns.get::<Flows>());
        read(&rows(&places)[..self.count], &rows(&flows)[..self.count])
    }

    /// Moves some particles a little and gives them new velocities, by their place in what
    /// [`read`](Self::read) lends.
    pub fn nudge(&mut self, changes: impl Iterator<Item = (usize, Vec3, Vec3)>) {
        let (mut places, mut flows) =
            (self.columns.get_mut::<Places>(), self.columns.get_mut::<Flows>());
        for (particle, shift, velocity) in changes {
            let place = &mut rows_mut(&mut places)[particle];
            place.set_vector(place.vector() + shift);
            rows_mut(&mut flows)[particle].set_vector(velocity);
            self.survey.speed = self.survey.speed.max(velocity.length());
        }
    }

    /// Of its fastest particle.
    pub fn speed(&self) -> f32 {
        self.survey.speed
    }

    pub fn hash(&self, hash: &mut Xxh3) {
        self.read(|places, flows| {
            hash.update(bytemuck::cast_slice(places));
            hash.update(bytemuck::cast_slice(flows));
        });
    }

    fn packs(&self) -> usize {
        self.count.div_ceil(Pack::WIDTH)
    }
}
