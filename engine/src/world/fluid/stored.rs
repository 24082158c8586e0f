//! A fluid in a snapshot. Its particles keep their order, since that is the order of the next sums.

use phalanx_simd::Quad;

use super::emitter::Nozzle;
use super::laws::Laws;
use super::tables::{Flows, Places, add_packs, place, rank, rows_mut};
use super::{Emitter, Fluid, FluidSettings};
use crate::archive::{Checked, ensure};
use crate::shape::Aabb;
use crate::world::CollisionGroups;
use crate::world::error::{finite, not_negative, positive, valid_region};
use crate::world::particles::Survey;
use crate::world::records::{DropRecord, EmitterRecord, FluidRecord};

impl Fluid {
    pub fn stored(&self) -> FluidRecord {
        let particle = |(place, flow): (&Quad, &Quad)| DropRecord {
            position: place.vector(),
            velocity: flow.vector(),
            density: flow.extra(),
            rank: rank(place) as u32,
        };
        let emitter = |&Nozzle { emitter: Emitter { position, velocity, radius }, travel }| {
            EmitterRecord { position, velocity, radius, travel }
        };
        let settings = &self.laws.settings;
        FluidRecord {
            rest_density: settings.rest_density,
            gas_constant: settings.gas_constant,
            exponent: settings.exponent,
            viscosity: settings.viscosity,
            artificial_viscosity: settings.artificial_viscosity,
            smoothing_radius: settings.smoothing_radius,
            particle_mass: settings.particle_mass,
            gravity: settings.gravity,
            tank: settings.tank.map(Aabb::stored),
            wall_stiffness: settings.wall_stiffness,
            wall_damping: settings.wall_damping,
            friction: settings.friction,
            groups: settings.groups.stored(),
            courant_number: settings.courant_number,
            most_particles: settings.most_particles as u32,
            origin: self.obstacles.origin,
            particles: self.read(|places, flows| places.iter().zip(flows).map(particle).collect()),
            emitters: self.nozzles.iter().map(emitter).collect(),
            drains: self.drains.iter().map(|drain| drain.stored()).collect(),
        }
    }

    pub fn restored(record: &FluidRecord) -> Checked<Self> {
        let mut fluid = Self::new(Laws::new(settings(record))?);
        fluid.obstacles.origin = finite("a fluid's origin", record.origin)?;
        for &EmitterRecord { position, velocity, radius, travel } in &record.emitters {
            // Its radius suited the spacing when it was set, but that can have changed since.
            finite("an emitter's position", position)?;
            positive("an emitter's speed", velocity.length())?;
            positive("an emitter's radius", radius)?;
            not_negative("an emitter's travel", travel)?;
            fluid
                .nozzles
                .push(Nozzle { emitter: Emitter::new(position, velocity, radius), travel });
        }
        for &drain in &record.drains {
            fluid.drains.push(valid_region("a drain", Aabb::restored(drain))?);
        }
        fluid.restore_particles(&record.particles)?;
        Ok(fluid)
    }

    fn restore_particles(&mut self, particles: &[DropRecord]) -> Checked<()> {
        self.count = particles.len();
        let (packs, mut is_free) = (self.packs(), vec![true; self.count]);
        add_packs(&mut self.columns, packs);
        let (mut places, mut flows) =
            (self.columns.get_mut::<Places>(), self.columns.get_mut::<Flows>());
        for (row, &DropRecord { position, velocity, density, rank }) in particles.iter().enumerate()
        {
            let is_own = is_free.get_mut(rank as usize).is_some_and(std::mem::take);
            ensure(is_own, "each of a fluid's particles must have a rank of its own")?;
            rows_mut(&mut places)[row] = place(finite("a position", position)?, rank);
            rows_mut(&mut flows)[row] = Quad::new(finite("a velocity", velocity)?, density);
            self.survey = self.survey.merged(Survey::of(position, velocity));
        }
        Ok(())
    }
}

fn settings(record: &FluidRecord) -> FluidSettings {
    FluidSettings {
        rest_density: record.rest_density,
        gas_constant: record.gas_constant,
        exponent: record.exponent,
        viscosity: record.viscosity,
        artificial_viscosity: record.artificial_viscosity,
        smoothing_radius: record.smoothing_radius,
        particle_mass: record.particle_mass,
        gravity: record.gravity,
        tank: record.tank.map(Aabb::restored),
        wall_stiffness: record.wall_stiffness,
        wall_damping: record.wall_damping,
        friction: record.friction,
        groups: CollisionGroups::restored(record.groups),
        courant_number: record.courant_number,
        most_particles: record.most_particles as usize,
    }
}
