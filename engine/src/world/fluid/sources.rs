//! Where particles come from and go to: blocks, emitters and drains.

use glam::{Mat3, UVec3, Vec3};
use phalanx_simd::{Lanes, Quad};

use super::emitter::{MOST_SPACINGS, Nozzle};
use super::lattice::Lattice;
use super::tables::{Flows, Places, VACANT, add_packs, place, rank, rows_mut};
use super::{Emitter, Fluid};
use crate::shape::Aabb;
use crate::world::World;
use crate::world::error::{Result, require, valid_region};
use crate::world::particles::{Movers, Obstacles, Survey, encloses};

/// A new particle keeps this share of a spacing from those that are there. An emitter's last layer
/// may have drifted, so it asks for less.
const BLOCK_ROOM: f32 = 0.99;
const EMITTER_ROOM: f32 = 0.85;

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
        let mut lattice = Lattice::new(corner, Mat3::IDENTITY, counts.as_uvec3(), spacing);
        for room in world.particles.rooms(self, &lattice.bounds()) {
            room.balls.iter().for_each(|&(point, reach)| lattice.make_room(point, reach / spacing));
            room.surface
                .iter()
                .for_each(|surface| lattice.strike_out(|site| encloses(surface, site)));
        }
        self.avoid_solids::<f32>(world, &mut lattice);
        Ok(self.admit(lattice, velocity, BLOCK_ROOM))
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
        if layers == 0 {
            return;
        }
        let middle = self.locate(position) + direction * (travel + spacing / 2.0);
        let corner = middle - (across + up) * half * spacing;
        let mut disc =
            Lattice::new(corner, Mat3::from_cols(across, up, direction), counts, spacing);
        disc.strike_out(|site| site.distance(middle) > radius * 1.001);
        for _ in 0..layers {
            if self.count >= self.laws.settings.most_particles {
                return;
            }
            // What a solid strikes out stays so further on, or a fast jet would start behind a wall.
            self.avoid_solids::<L>(world, &mut disc);
            self.admit(disc.clone(), velocity, EMITTER_ROOM);
            disc.advance();
        }
    }

    /// Where a point of the world is in the particles' frame. An empty fluid moves that near it.
    fn locate(&mut self, point: Vec3) -> Vec3 {
        if self.count == 0 {
            self.obstacles.origin = point.round();
        }
        point - self.obstacles.origin
    }

    fn avoid_solids<L: Lanes>(&self, world: &World, lattice: &mut Lattice) {
        let region = lattice.bounds().grown(self.laws.spacing);
        let mut obstacles = Obstacles { origin: self.obstacles.origin, list: Vec::new() };
        Self::find_walls(&self.laws, &mut obstacles, &region, (world, &mut Movers::default()));
        lattice.avoid::<L>(&obstacles);
    }

    /// Puts a particle on each free site that has room for it, and returns how many that was.
    fn admit(&mut self, mut lattice: Lattice, velocity: Vec3, room: f32) -> usize {
        let region = lattice.bounds().grown(self.laws.spacing);
        self.read(|places, _| {
            let near =
                places.iter().map(Quad::vector).filter(|&at| region.contains(&Aabb::new(at, at)));
            near.for_each(|point| lattice.make_room(point, room));
        });

        let sites =
            lattice.free_sites().take(self.laws.settings.most_particles.saturating_sub(self.count));
        let (first, added) = (self.count, sites.clone().count());
        self.count += added;
        let missing = self.packs().saturating_sub(self.columns.get::<Places>().len());
        add_packs(&mut self.columns, missing);
        let (mut places, mut flows) =
            (self.columns.get_mut::<Places>(), self.columns.get_mut::<Flows>());
        for (row, site) in (first..).zip(sites) {
            rows_mut(&mut places)[row] = place(site, row as u32);
            rows_mut(&mut flows)[row] = Quad::new(velocity, self.laws.settings.rest_density);
            self.survey = self.survey.merged(Survey::of(site, velocity));
        }
        added
    }

    /// Keeps the particles whose position and velocity are wanted, and closes up their ranks.
    pub(super) fn retain(&mut self, mut is_wanted: impl FnMut(Vec3, Vec3) -> bool) {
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
