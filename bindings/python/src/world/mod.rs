//! One large scene, whose handles cross as numbers.
//!
//! A class's methods must all stand in one block, so the calls on its parts are functions that take it.

pub mod bodies;
pub mod colliders;
mod fluid;
pub mod joints;
pub mod queries;
pub mod sensors;
mod settings;
mod shape;
mod snapshot;
mod soft;

use phalanx::{ColliderHandle, Event, InstanceHandle, InstanceRef, WorldSettings};
use pyo3::prelude::*;
use pyo3::types::PyDict;

pub use self::fluid::Fluid;
pub use self::shape::Shape;
use self::snapshot::{Cast, Owned};
pub use self::soft::SoftBody;
use crate::model::Model;
use crate::threads::Threads;
use crate::values::{Floats, Place, nth, place, pose};
use crate::{field, refused};

#[pyclass(module = "phalanx._native")]
pub struct World {
    pub world: phalanx::World,
    threads: Threads,
    cast: Cast,
}

#[pymethods]
impl World {
    #[new]
    fn new(preset: &str, changes: &Bound<PyDict>, threads: usize) -> PyResult<Self> {
        let settings = settings::changed(settings::preset(preset)?, changes)?;
        Ok(Self {
            world: phalanx::World::new(settings).map_err(refused)?,
            threads: Threads(threads),
            cast: Cast::default(),
        })
    }

    #[staticmethod]
    fn settings_for<'py>(python: Python<'py>, model: &Model) -> PyResult<Bound<'py, PyDict>> {
        settings::named(python, &WorldSettings::for_model(&model.model))
    }

    fn settings<'py>(&self, python: Python<'py>) -> PyResult<Bound<'py, PyDict>> {
        settings::named(python, self.world.settings())
    }

    fn set_settings(&mut self, changes: &Bound<PyDict>) -> PyResult<()> {
        let settings = settings::changed(*self.world.settings(), changes)?;
        self.world.set_settings(settings).map_err(refused)
    }

    fn step(&mut self, python: Python, steps: usize) -> PyResult<()> {
        self.threads.run(python, || (0..steps).for_each(|_| self.world.step()))
    }

    fn advance(&mut self, python: Python, seconds: f32) -> PyResult<u32> {
        self.threads.run(python, || self.world.advance(seconds))?.map_err(refused)
    }

    fn time(&self) -> f64 {
        self.world.time()
    }

    fn state_hash(&self) -> u64 {
        self.world.state_hash()
    }

    fn threads(&self) -> usize {
        self.threads.0
    }

    fn snapshot(&self, python: Python) -> (Vec<u8>, Vec<Py<PyAny>>) {
        self.cast.save(python, &self.world)
    }

    fn restore(&mut self, bytes: &[u8], models: Vec<Owned>) -> PyResult<()> {
        self.cast.restore(&mut self.world, bytes, models)
    }

    fn bodies(&self) -> Vec<u64> {
        self.world.bodies().map(|body| body.handle().to_bits()).collect()
    }

    fn joints(&self) -> Vec<u64> {
        self.world.joints().map(|joint| joint.handle().to_bits()).collect()
    }

    fn soft_bodies(&self) -> Vec<u64> {
        self.world.soft_bodies().map(|body| body.handle().to_bits()).collect()
    }

    fn fluids(&self) -> Vec<u64> {
        self.world.fluids().map(|fluid| fluid.handle().to_bits()).collect()
    }

    /// Each with its `phalanx.Model`.
    fn instances(&self, python: Python) -> Vec<(u64, Py<PyAny>)> {
        let owned = self.world.instances().filter_map(|instance| {
            Some((instance.handle().to_bits(), self.cast.owner(python, instance.model())?))
        });
        owned.collect()
    }

    /// Each one's kind, its colliders, and their bodies or else what has diverged.
    fn drain_events(&mut self) -> Vec<(&'static str, Vec<u64>, Vec<u64>)> {
        let events = Vec::from_iter(self.world.drain_events());
        let body = |collider| self.world.collider(collider).map_or(0, |own| own.body().to_bits());
        let described = events.into_iter().filter_map(|event| {
            let between = |pair: [ColliderHandle; 2]| {
                Some((
                    event.name(),
                    pair.map(ColliderHandle::to_bits).into(),
                    pair.map(body).into(),
                ))
            };
            let about = |handle| Some((event.name(), Vec::new(), vec![handle]));
            match event {
                Event::ContactBegan(pair) | Event::ContactEnded(pair) => between(pair),
                Event::TriggerEntered { trigger, other, .. }
                | Event::TriggerLeft { trigger, other, .. } => between([trigger, other]),
                Event::Diverged(body) => about(body.to_bits()),
                Event::SoftBodyDiverged(body) => about(body.to_bits()),
                Event::FluidDiverged(fluid) => about(fluid.to_bits()),
                _ => None,
            }
        });
        described.collect()
    }

    fn spawn(&mut self, model: Owned, place: Place) -> PyResult<u64> {
        let instance = self.world.spawn(&model.0.model, pose(place)).map_err(refused)?;
        self.cast.add(model);
        Ok(instance.to_bits())
    }

    fn despawn(&mut self, instance: u64) -> PyResult<()> {
        self.world.despawn(InstanceHandle::from_bits(instance)).map_err(refused)?;
        self.cast.prune(&self.world);
        Ok(())
    }

    fn get(&self, instance: u64, name: &str) -> PyResult<Vec<f32>> {
        Ok(self.instance(instance)?.get(field(name)?))
    }

    fn set(&mut self, instance: u64, name: &str, values: Floats) -> PyResult<()> {
        let mut instance =
            self.world.instance_mut(InstanceHandle::from_bits(instance)).map_err(refused)?;
        instance.set(field(name)?, values.as_slice()?).map_err(refused)
    }

    fn instance_body(&self, instance: u64, index: usize) -> PyResult<(u64, Place)> {
        let instance = self.instance(instance)?;
        let found = instance.body(nth(instance.model().body_ids(), index)?);
        let (body, frame) = found.ok_or_else(|| refused("the model has no such body"))?;
        Ok((body.to_bits(), place(frame)))
    }
}

impl World {
    fn instance(&self, instance: u64) -> PyResult<InstanceRef<'_>> {
        self.world.instance(InstanceHandle::from_bits(instance)).map_err(refused)
    }
}
