//! A world as bytes, and the Python objects of the models that those need beside them.

use pyo3::prelude::*;

use crate::model::Model;
use crate::refused;

/// A model's native half, and the `phalanx.Model` that has it.
pub type Owned<'py> = (PyRef<'py, Model>, Py<PyAny>);

/// The models that a world has spawned.
#[derive(Default)]
pub struct Cast(Vec<(phalanx::Model, Py<PyAny>)>);

impl Cast {
    pub fn add(&mut self, (native, owner): Owned) {
        if !self.0.iter().any(|(model, _)| *model == native.model) {
            self.0.push((native.model.clone(), owner));
        }
    }

    /// Lets go of those that are no longer in the world.
    pub fn prune(&mut self, world: &phalanx::World) {
        self.0.retain(|(model, _)| world.instances().any(|instance| instance.model() == model));
    }

    /// The `phalanx.Model` that has a model.
    pub fn owner(&self, python: Python, wanted: &phalanx::Model) -> Option<Py<PyAny>> {
        Some(self.0.iter().find(|(model, _)| model == wanted)?.1.clone_ref(python))
    }

    /// The bytes, and their models in the order that they name them.
    pub fn save(&self, python: Python, world: &phalanx::World) -> (Vec<u8>, Vec<Py<PyAny>>) {
        let snapshot = world.snapshot();
        let owners = snapshot.models().iter().filter_map(|model| self.owner(python, model));
        (snapshot.to_bytes(), owners.collect())
    }

    /// The models that are `given` are tried before those that it has.
    pub fn restore(
        &mut self,
        world: &mut phalanx::World,
        bytes: &[u8],
        given: Vec<Owned>,
    ) -> PyResult<()> {
        let own = self.0.iter().map(|(model, _)| model);
        let models =
            Vec::from_iter(given.iter().map(|(native, _)| &native.model).chain(own).cloned());
        let snapshot = phalanx::World::read_snapshot(bytes, &models).map_err(refused)?;
        world.restore(&snapshot).map_err(refused)?;
        given.into_iter().for_each(|model| self.add(model));
        self.prune(world);
        Ok(())
    }
}
