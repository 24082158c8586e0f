//! Adding, reading and changing a world's fluids.

use glam::Vec3;

use super::emitter::Nozzle;
use super::laws::Laws;
use super::tables::rank;
use super::{Emitter, Fluid, FluidSettings};
use crate::shape::Aabb;
use crate::world::World;
use crate::world::error::{Result, WorldError, valid_region};
use crate::world::handles::FluidHandle;

/// One particle of a fluid.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct FluidParticle {
    /// Where it is.
    pub position: Vec3,
    /// Its velocity.
    pub velocity: Vec3,
    /// As of the last substep, in kg/m³. At a free surface it reads less than the rest density.
    pub density: f32,
    /// What that density gives, in Pa.
    pub pressure: f32,
}

impl World {
    /// Adds a fluid that has no particles yet. Two fluids pass through each other.
    ///
    /// ```
    /// use phalanx::glam::Vec3;
    /// use phalanx::{Aabb, FluidSettings, World, WorldSettings};
    ///
    /// let mut world = World::new(WorldSettings::game())?;
    /// let mut water = FluidSettings::with_spacing(0.05);
    /// water.tank = Some(Aabb::new(Vec3::ZERO, Vec3::ONE));
    /// let water = world.add_fluid(water)?;
    /// let block = Aabb::new(Vec3::ZERO, Vec3::splat(0.25));
    /// assert_eq!(world.fluid_mut(water)?.fill(block, Vec3::ZERO)?, 125);
    /// world.step();
    /// let particles = world.fluid(water)?.particles();
    /// # Ok::<(), phalanx::WorldError>(())
    /// ```
    ///
    /// # Errors
    ///
    /// If a setting is not valid, or they would need 100,000 substeps in a step.
    pub fn add_fluid(&mut self, settings: FluidSettings) -> Result<FluidHandle> {
        let index = self.particles.fluids.insert(Fluid::new(self.laws_of(settings)?));
        Ok(FluidHandle(self.particles.fluids.key(index)))
    }

    /// Removes a fluid with its particles.
    ///
    /// # Errors
    ///
    /// If the handle is stale.
    pub fn remove_fluid(&mut self, handle: FluidHandle) -> Result<()> {
        self.particles.fluids.remove(self.find_fluid(handle)?);
        Ok(())
    }

    /// A fluid, to be read.
    ///
    /// # Errors
    ///
    /// If the handle is stale.
    pub fn fluid(&self, handle: FluidHandle) -> Result<FluidRef<'_>> {
        Ok(FluidRef { world: self, index: self.find_fluid(handle)? })
    }

    /// A fluid, to be changed.
    ///
    /// # Errors
    ///
    /// If the handle is stale.
    pub fn fluid_mut(&mut self, handle: FluidHandle) -> Result<FluidMut<'_>> {
        Ok(FluidMut { index: self.find_fluid(handle)?, world: self })
    }

    /// Every fluid.
    pub fn fluids(&self) -> impl Iterator<Item = FluidRef<'_>> {
        self.particles.fluids.iter().map(|(index, _)| FluidRef { world: self, index })
    }

    fn find_fluid(&self, handle: FluidHandle) -> Result<u32> {
        self.particles.fluids.find(handle.0).ok_or(WorldError::StaleHandle("fluid"))
    }

    fn laws_of(&self, settings: FluidSettings) -> Result<Laws> {
        let laws = Laws::new(settings)?;
        laws.suit(&self.settings).map(|()| laws)
    }
}

/// A fluid in a world.
#[derive(Clone, Copy)]
pub struct FluidRef<'a> {
    world: &'a World,
    index: u32,
}

impl<'a> FluidRef<'a> {
    /// Its handle.
    pub fn handle(self) -> FluidHandle {
        FluidHandle(self.world.particles.fluids.key(self.index))
    }

    /// What it is made of.
    pub fn settings(self) -> &'a FluidSettings {
        &self.fluid().laws.settings
    }

    /// How far apart its particles rest, in metres.
    pub fn spacing(self) -> f32 {
        self.fluid().laws.spacing
    }

    /// How many particles it has.
    pub fn particle_count(self) -> usize {
        self.fluid().count
    }

    /// Its particles, the oldest first. A block's go along x, then y, then z.
    pub fn particles(self) -> Vec<FluidParticle> {
        let fluid = self.fluid();
        let mut particles = vec![FluidParticle::default(); fluid.count];
        fluid.read(|places, flows| {
            for (place, flow) in places.iter().zip(flows) {
                particles[rank(place)] = FluidParticle {
                    position: place.vector() + fluid.obstacles.origin,
                    velocity: flow.vector(),
                    density: flow.extra(),
                    pressure: fluid.laws.pressure(flow.extra()),
                };
            }
        });
        particles
    }

    fn fluid(self) -> &'a Fluid {
        &self.world.particles.fluids[self.index]
    }
}

/// A fluid in a world, to be changed. A call that fails changes nothing.
pub struct FluidMut<'a> {
    world: &'a mut World,
    index: u32,
}

impl FluidMut<'_> {
    /// The fluid, to be read.
    pub fn get(&self) -> FluidRef<'_> {
        FluidRef { world: self.world, index: self.index }
    }

    /// Changes what it is made of. Its particles stay where they are, so a wider spacing or a smaller
    /// tank leaves them compressed, and they burst apart.
    pub fn set_settings(&mut self, settings: FluidSettings) -> Result<()> {
        self.fluid().laws = self.world.laws_of(settings)?;
        Ok(())
    }

    /// Fills a box with particles at rest density, and returns how many that took. Those that would
    /// be in a solid or a soft body, outside the tank or on top of others are left out.
    pub fn fill(&mut self, block: Aabb, velocity: Vec3) -> Result<usize> {
        let mut fluids = std::mem::take(&mut self.world.particles.fluids);
        let added = fluids[self.index].fill(self.world, block, velocity);
        self.world.particles.fluids = fluids;
        added
    }

    /// Replaces its emitters. Each takes up the rhythm of the one that had its place in the list, so
    /// a jet can be moved in every step.
    pub fn set_emitters(&mut self, emitters: &[Emitter]) -> Result<()> {
        let Fluid { nozzles, laws, .. } = self.fluid();
        let travels = nozzles.iter().map(|nozzle| nozzle.travel).chain(std::iter::repeat(0.0));
        let new = emitters
            .iter()
            .zip(travels)
            .map(|(&jet, travel)| Nozzle::new(jet, travel, laws.spacing));
        *nozzles = new.collect::<Result<_>>()?;
        Ok(())
    }

    /// Replaces its drains: boxes in which a particle is removed if a step ends there.
    pub fn set_drains(&mut self, drains: &[Aabb]) -> Result<()> {
        let drains = drains.iter().map(|&drain| valid_region("a drain", drain));
        self.fluid().drains = drains.collect::<Result<_>>()?;
        Ok(())
    }

    fn fluid(&mut self) -> &mut Fluid {
        &mut self.world.particles.fluids[self.index]
    }
}
