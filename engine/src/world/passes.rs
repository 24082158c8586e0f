//! Runs the passes of soft bodies and fluids one at a time, for this project's benchmarks.

use phalanx_simd::{Kernel, Lanes};

use super::particles::Round;
use super::{World, soft};

/// A part of a substep of particles. After a step, and those before it here, each can be repeated.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Pass {
    /// A fluid's particles are hashed, and sorted by cell.
    Sort,
    /// Their densities, neighbours and walls.
    Density,
    /// Pressure, viscosity and gravity.
    Forces,
    /// The walls' push, and the move.
    Integration,
    /// Soft bodies' particles end a substep against the colliders.
    Motion,
    /// Their distances and volumes.
    Constraints,
    /// Their collisions with other particles.
    Crowd,
}

impl Pass {
    /// Does it for all of the world's particles.
    pub fn run(self, world: &mut World) {
        world.backend.run(Run(world, self));
    }
}

struct Run<'a>(&'a mut World, Pass);

impl Kernel for Run<'_> {
    type Output = ();

    fn run<L: Lanes>(self) {
        let Self(world, pass) = self;
        let mut particles = std::mem::take(&mut world.particles);
        let round = Round { world, span: world.settings.timestep, is_first: false };
        particles.fluids.values_mut().for_each(|fluid| fluid.run_pass::<L>(pass, round));
        let crowd = (&mut particles.crowd, &particles.fluids);
        soft::run_pass::<L>(pass, &mut particles.soft_bodies, crowd, round);
        world.particles = particles;
    }
}
