//! Fluid in Salva, with DFSPH and its default settings. It runs on the current rayon pool.

use std::sync::{Arc, Mutex};

use phalanx_scenes::glam::Vec3;
use phalanx_scenes::{GRAVITY, Pose, Simulation, TIMESTEP};
use salva3d::geometry::ParticlesContacts;
use salva3d::math::Vector;
use salva3d::object::interaction_groups::InteractionGroups;
use salva3d::object::{Boundary, Fluid, FluidHandle};
use salva3d::solver::{DFSPHSolver, NonPressureForce};
use salva3d::{LiquidWorld, TimestepManager};

/// Salva takes whatever step it is given. This comes nearest to the 5 ms of its examples.
const SUBSTEPS: u32 = 3;

pub struct Salva {
    world: LiquidWorld,
    fluid: FluidHandle,
    gauge: DensityGauge,
}

impl Salva {
    pub fn new(fluid: &phalanx_scenes::Fluid) -> Self {
        let (radius, groups) = (fluid.spacing / 2.0, InteractionGroups::default());
        let solver: DFSPHSolver = DFSPHSolver::new();
        let mut world = LiquidWorld::new(solver, radius, fluid.support() / fluid.spacing, 1.0);
        world.add_boundary(Boundary::new(vectors(fluid.wall_particles()), groups));

        let mut water = Fluid::new(vectors(fluid.particles()), radius, fluid.density, groups);
        // With its default, which is a fifth less, the lattice would start by falling in on itself.
        water.volumes.fill(fluid.spacing.powi(3));
        let gauge = DensityGauge::default();
        water.nonpressure_forces.push(Box::new(gauge.clone()));
        Self { fluid: world.add_fluid(water), world, gauge }
    }
}

impl Simulation for Salva {
    fn step(&mut self) {
        for _ in 0..SUBSTEPS {
            self.world.step(TIMESTEP / SUBSTEPS as f32, &GRAVITY.to_array().into());
        }
    }

    fn poses(&self) -> Vec<Pose> {
        Vec::new()
    }

    fn particles(&self) -> Vec<Vec3> {
        let positions = self.world.fluids()[self.fluid].positions.iter();
        positions.map(|position| Vec3::from_slice(position.as_slice())).collect()
    }

    fn own_densities(&self) -> Option<Vec<f32>> {
        Some(self.gauge.0.lock().ok()?.clone())
    }
}

/// Salva shows its densities only to forces, so this is a force that just notes them.
#[derive(Clone, Default)]
struct DensityGauge(Arc<Mutex<Vec<f32>>>);

impl NonPressureForce for DensityGauge {
    fn solve(
        &mut self,
        _: &TimestepManager,
        _: f32,
        _: &ParticlesContacts,
        _: &ParticlesContacts,
        fluid: &mut Fluid,
        _: &[Boundary],
        densities: &[f32],
    ) {
        let relative = densities.iter().map(|density| density / fluid.density0).collect();
        *self.0.lock().expect("nothing panics while it holds the lock") = relative;
    }
}

fn vectors(points: Vec<Vec3>) -> Vec<Vector<f32>> {
    points.iter().map(|point| point.to_array().into()).collect()
}
