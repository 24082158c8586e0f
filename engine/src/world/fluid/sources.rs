//! Where particles come from and go to: blocks, emitters and drains.

use glam::{IVec3, Mat3, UVec3, Vec3};
use phalanx_simd::{Lanes, Pack, Quad, Vec3 as Wide, vectorize};

use super::emitter::{MOST_SPACINGS, Nozzle};
use super::tables::{Flows, Places, VACANT, add_packs, place, rank, rows_mut};
use super::{Emitter, Fluid};
use crate::shape::Aabb;
use crate::world::World;
use crate::world::error::{Result, require, valid_region};
use crate::world::particles::{Movers, Obstacles, Search, Survey};

/// A new particle keeps this share of a spacing from those that are there. An emitter's last layer
/// may have drifted, so it asks for less.
const BLOCK_ROOM: f32 = 0.99;
const EMITTER_ROOM: f32 = 0.85;

/// And this share from solids, a little short of where it would rest.
const WALL_ROOM: f32 = 0.485;

/// Sites for new particles, a spacing apart.
struct Lattice {
    /// The first site.
    corner: Vec3,
    axes: Mat3,
    counts: UVec3,
    spacing: f32,
    is_free: Vec<bool>,
}

impl Lattice {
    fn new(corner: Vec3, axes: Mat3, counts: UVec3, spacing: f32) -> Self {
        Self {
            corner,
            axes,
            counts,
            spacing,
            is_free: vec![true; counts.element_product() as usize],
        }
    }

    fn site(&self, index: usize) -> Vec3 {
        let (index, UVec3 { x: row, y: rows, .. }) = (index as u32, self.counts);
        self.at(UVec3::new(index % row, index / row % rows, index / row / rows).as_vec3())
    }

    fn at(&self, steps: Vec3) -> Vec3 {
        self.corner + self.axes * steps * self.spacing
    }

    fn bounds(&self) -> Aabb {
        Aabb::around(
            corners().map(|corner| self.at(corner.as_vec3() * (self.counts - 1).as_vec3())),
        )
    }

    fn strike_out(&mut self, is_taken: impl Fn(Vec3) -> bool) {
        for index in 0..self.is_free.len() {
            self.is_free[index] &= !is_taken(self.site(index));
        }
    }

    /// Strikes out the sites within `room` of a point, which is no more than a spacing.
    fn make_room(&mut self, point: Vec3, room: f32) {
        let (steps, counts) =
            (self.axes.transpose() * (point - self.corner) / self.spacing, self.counts.as_ivec3());
        for site in corners().map(|corner| steps.floor().as_ivec3() + corner) {
            let is_site = site.cmpge(IVec3::ZERO).all() && site.cmplt(counts).all();
            if is_site && site.as_vec3().distance(steps) < room {
                self.is_free[((site.z * counts.y + site.y) * counts.x + site.x) as usize] = false;
            }
        }
    }

    fn avoid<L: Lanes>(&mut self, obstacles: &Obstacles) {
        let mut search = Search::default();
        obstacles.aim(&mut search, (&self.bounds(), WALL_ROOM * self.spacing, 0.0), |_| true);
        for first in (0..self.is_free.len()).step_by(Pack::WIDTH) {
            let (mut points, last) = (Wide::default(), self.is_free.len() - 1);
            let index = |lane: usize| last.min(first + lane);
            (0..Pack::WIDTH).for_each(|lane| points.set_lane(lane, self.site(index(lane))));
            vectorize!(L, obstacles.meet::<L>(&mut search, 0, &points));
            for meeting in search.meetings.drain(..) {
                meeting.surface.lanes().for_each(|(lane, ..)| self.is_free[index(lane)] = false);
            }
        }
        for mesh in obstacles.list.iter().filter(|obstacle| !obstacle.shape.is_solid()) {
            self.strike_out(|site| mesh.encloses(site));
        }
    }
}

/// Of the unit cube.
fn corners() -> impl Iterator<Item = IVec3> {
    (0..8).map(|bits| IVec3::new(bits & 1, bits >> 1 & 1, bits >> 2))
}

impl Fluid {
    /// Returns how many particles it has added.
    pub(super) fn fill(&mut self, world: &World, block: Aabb, velocity: Vec3) -> Result<usize> {
        let (block, spacing) = (valid_region("a block", block)?, self.laws.spacing);
        require(velocity.length().is_finite(), "a velocity", "finite", velocity)?;
        let size = block.max - block.min;
        let round_off = block.min.abs().max(block.max.abs()) * f32::EPSILON + spacing * 1e-3;
        let counts = ((size + round_off) / spacing).floor();
        require(
            counts.min_element() >= 1.0,
            "a block's size",
            "at least a spacing each way",
            size,
        )?;
        let total = counts.as_dvec3().element_product() + self.count as f64;
        let fits = total <= self.laws.settings.most_particles as f64;
        require(fits, "a fluid's particles with this block", "at most its most_particles", total)?;

        let corner = self.locate(block.min) + spacing / 2.0;
        let lattice = Lattice::new(corner, Mat3::IDENTITY, counts.as_uvec3(), spacing);
        Ok(self.admit::<f32>(world, lattice, velocity, BLOCK_ROOM))
    }

    /// Runs the drains and emitters after a step. Returns whether any particle had diverged.
    pub fn upkeep<L: Lanes>(&mut self, world: &World) -> bool {
        let (has_diverged, origin) = (self.survey.sound < self.count, self.obstacles.origin);
        let drains = self.drains.iter().map(|drain| drain.translated(-origin));
        let drains: Vec<_> = drains.filter(|drain| drain.overlaps(&self.survey.bounds)).collect();
        if has_diverged || !drains.is_empty() {
            self.retain(|position, velocity| {
                let point = Aabb::new(position, position);
                Survey::is_sound::<f32>(position.into(), velocity.into())
                    && !drains.iter().any(|drain| drain.contains(&point))
            });
        }
        (0..self.nozzles.len()).for_each(|nozzle| self.emit::<L>(world, nozzle));
        has_diverged
    }

    fn emit<L: Lanes>(&mut self, world: &World, nozzle: usize) {
        let (Nozzle { emitter, travel }, spacing) = (&mut self.nozzles[nozzle], self.laws.spacing);
        let (Emitter { position, velocity, radius }, direction) =
            (*emitter, emitter.velocity.normalize());
        *travel += velocity.length() * world.settings.timestep;
        let layers = (*travel / spacing).min(MOST_SPACINGS) as u32;
        *travel %= spacing;
        let (travel, (across, up)) = (*travel, direction.any_orthonormal_pair());
        let half = (radius / spacing).min(MOST_SPACINGS).floor();
        let counts = UVec3::new(2 * half as u32 + 1, 2 * half as u32 + 1, 1);
        for layer in (0..layers).rev() {
            if self.count >= self.laws.settings.most_particles {
                return;
            }
            let middle = self.locate(position) + direction * (travel + layer as f32 * spacing);
            let corner = middle - (across + up) * half * spacing;
            let mut disc =
                Lattice::new(corner, Mat3::from_cols(across, up, direction), counts, spacing);
            disc.strike_out(|site| site.distance(middle) > radius.max(spacing / 2.0) * 1.001);
            self.admit::<L>(world, disc, velocity, EMITTER_ROOM);
        }
    }

    /// Where a point of the world is in the particles' frame. An empty fluid moves that near it.
    fn locate(&mut self, point: Vec3) -> Vec3 {
        if self.count == 0 {
            self.obstacles.origin = point.round();
        }
        point - self.obstacles.origin
    }

    /// Puts a particle on each site that has room for it, and returns how many that was.
    fn admit<L: Lanes>(
        &mut self,
        world: &World,
        mut lattice: Lattice,
        velocity: Vec3,
        room: f32,
    ) -> usize {
        let region = lattice.bounds().grown(self.laws.spacing);
        let mut obstacles = Obstacles { origin: self.obstacles.origin, list: Vec::new() };
        Self::find_walls(&self.laws, &mut obstacles, &region, (world, &mut Movers::default()));
        lattice.avoid::<L>(&obstacles);
        self.read(|places, _| {
            let near =
                places.iter().map(Quad::vector).filter(|&at| region.contains(&Aabb::new(at, at)));
            near.for_each(|point| lattice.make_room(point, room));
        });

        let free = (0..lattice.is_free.len()).filter(|&index| lattice.is_free[index]);
        let sites = free.take(self.laws.settings.most_particles.saturating_sub(self.count));
        let (first, added) = (self.count, sites.clone().count());
        self.count += added;
        let missing = self.packs().saturating_sub(self.columns.get::<Places>().len());
        add_packs(&mut self.columns, missing);
        let (mut places, mut flows) =
            (self.columns.get_mut::<Places>(), self.columns.get_mut::<Flows>());
        for (row, site) in (first..).zip(sites.map(|index| lattice.site(index))) {
            rows_mut(&mut places)[row] = place(site, row as u32);
            rows_mut(&mut flows)[row] = Quad::new(velocity, self.laws.settings.rest_density);
            self.survey = self.survey.merged(Survey::of(site, velocity));
        }
        added
    }

    /// Keeps the particles whose position and velocity are wanted, and closes up their ranks.
    fn retain(&mut self, is_wanted: impl Fn(Vec3, Vec3) -> bool) {
        let (mut places, mut flows) =
            (self.columns.get_mut::<Places>(), self.columns.get_mut::<Flows>());
        let (places, flows) = (rows_mut(&mut places), rows_mut(&mut flows));
        let (mut kept, mut gone) = (0, Vec::new());
        self.survey = Survey::default();
        for row in 0..self.count {
            let (position, velocity) = (places[row].vector(), flows[row].vector());
            if is_wanted(position, velocity) {
                (places[kept], flows[kept]) = (places[row], flows[row]);
                self.survey = self.survey.merged(Survey::of(position, velocity));
                kept += 1;
            } else {
                gone.push(rank(&places[row]));
            }
        }
        gone.sort_unstable();
        for row in &mut places[..kept] {
            let older_gone = gone.partition_point(|&other| other < rank(row));
            *row = place(row.vector(), (rank(row) - older_gone) as u32);
        }
        places[kept..self.count].fill(VACANT);
        self.count = kept;
    }
}
