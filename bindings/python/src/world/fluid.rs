//! A world's fluids. Their settings cross as dictionaries, and a box as its two corners.

use numpy::PyReadwriteArray1;
use phalanx::glam::Vec3;
use phalanx::{Aabb, Emitter, FluidHandle, FluidMut, FluidRef, FluidSettings, WorldError};
use pyo3::prelude::*;
use pyo3::types::PyDict;

use super::World;
use super::settings::plain_fields;
use crate::values::{Floats, groups};
use crate::{copy_into, refused};

type Corners = [[f32; 3]; 2];

#[pyclass(frozen, module = "phalanx._native")]
pub struct Fluid {
    world: Py<World>,
    handle: FluidHandle,
}

#[pymethods]
impl Fluid {
    #[new]
    fn new(world: Py<World>, handle: u64) -> Self {
        Self { world, handle: FluidHandle::from_bits(handle) }
    }

    #[staticmethod]
    fn add(mut world: PyRefMut<World>, changes: &Bound<PyDict>) -> PyResult<u64> {
        let settings = changed(FluidSettings::default(), changes)?;
        Ok(world.world.add_fluid(settings).map_err(refused)?.to_bits())
    }

    fn remove(&self, python: Python) -> PyResult<()> {
        self.world.try_borrow_mut(python)?.world.remove_fluid(self.handle).map_err(refused)
    }

    fn settings<'py>(&self, python: Python<'py>) -> PyResult<Bound<'py, PyDict>> {
        let settings = self.look(python, |fluid| *fluid.settings())?;
        let FluidSettings { gravity, tank, groups, .. } = settings;
        let (triple, named) = (<(f32, f32, f32)>::from, read_plain_fields(python, &settings)?);
        named.set_item("gravity", gravity.map(triple))?;
        named.set_item("tank", tank.map(|tank| (triple(tank.min), triple(tank.max))))?;
        named.set_item("groups", (groups.member_of, groups.accepts))?;
        Ok(named)
    }

    fn set_settings(&self, python: Python, changes: &Bound<PyDict>) -> PyResult<()> {
        let settings = changed(self.look(python, |fluid| *fluid.settings())?, changes)?;
        self.change(python, |mut fluid| fluid.set_settings(settings))
    }

    fn spacing(&self, python: Python) -> PyResult<f32> {
        self.look(python, |fluid| fluid.spacing())
    }

    fn particle_count(&self, python: Python) -> PyResult<usize> {
        self.look(python, |fluid| fluid.particle_count())
    }

    fn read(&self, python: Python, name: &str, out: PyReadwriteArray1<f32>) -> PyResult<()> {
        let particles = self.look(python, |fluid| fluid.particles())?.into_iter();
        let values: Vec<f32> = match name {
            "positions" => particles.flat_map(|particle| particle.position.to_array()).collect(),
            "velocities" => particles.flat_map(|particle| particle.velocity.to_array()).collect(),
            "densities" => particles.map(|particle| particle.density).collect(),
            "pressures" => particles.map(|particle| particle.pressure).collect(),
            other => return Err(refused(format_args!("a fluid has no {other:?}"))),
        };
        copy_into(out, &values)
    }

    fn fill(&self, python: Python, block: Corners, velocity: [f32; 3]) -> PyResult<usize> {
        self.change(python, |mut fluid| fluid.fill(region(block), velocity.into()))
    }

    /// A row is a position, a velocity and a radius.
    fn set_emitters(&self, python: Python, rows: Floats) -> PyResult<()> {
        let emitters = Vec::from_iter(rows.as_slice()?.as_chunks().0.iter().map(
            |&[x, y, z, velocity @ .., radius]: &[f32; 7]| {
                Emitter::new(Vec3::new(x, y, z), velocity.into(), radius)
            },
        ));
        self.change(python, |mut fluid| fluid.set_emitters(&emitters))
    }

    fn set_drains(&self, python: Python, drains: Vec<Corners>) -> PyResult<()> {
        let drains = Vec::from_iter(drains.into_iter().map(region));
        self.change(python, |mut fluid| fluid.set_drains(&drains))
    }
}

impl Fluid {
    fn look<T>(&self, python: Python, read: impl FnOnce(FluidRef) -> T) -> PyResult<T> {
        self.world.try_borrow(python)?.world.fluid(self.handle).map(read).map_err(refused)
    }

    fn change<T>(
        &self,
        python: Python,
        write: impl FnOnce(FluidMut) -> Result<T, WorldError>,
    ) -> PyResult<T> {
        let world = &mut self.world.try_borrow_mut(python)?.world;
        world.fluid_mut(self.handle).and_then(write).map_err(refused)
    }
}

fn changed(mut settings: FluidSettings, changes: &Bound<PyDict>) -> PyResult<FluidSettings> {
    let mut spacing = None;
    for (name, value) in changes {
        match name.extract::<String>()?.as_str() {
            "spacing" => spacing = Some(value.extract()?),
            "gravity" => settings.gravity = value.extract::<Option<[f32; 3]>>()?.map(Vec3::from),
            "tank" => settings.tank = value.extract::<Option<Corners>>()?.map(region),
            "groups" => settings.groups = groups(value.extract()?),
            name => set_plain_field(&mut settings, name, &value)?,
        }
    }
    // It comes last, because the mass that it gives depends on the rest density.
    Ok(spacing.map_or(settings, |spacing| settings.spaced(spacing)))
}

plain_fields! {
    FluidSettings:    rest_density, gas_constant, exponent, viscosity, artificial_viscosity, smoothing_radius,
    particle_mass, wall_stiffness, wall_damping, friction, courant_number, most_particles
}

fn region([min, max]: Corners) -> Aabb {
    Aabb::new(min.into(), max.into())
}
