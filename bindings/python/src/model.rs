//! A model, with the files that it came from.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use phalanx::{Field, ModelFiles};
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use pyo3::types::{PyBytes, PyDict};

pyo3::create_exception!(
    phalanx,
    ModelError,
    PyValueError,
    "A model cannot be read, is wrong, or needs what the engine lacks."
);

#[pyclass(frozen, module = "phalanx._native")]
pub struct Model {
    pub model: phalanx::Model,
    files: ModelFiles,
}

#[pymethods]
impl Model {
    /// `source` is a path, or with `is_xml` the text itself.
    #[new]
    fn new(
        python: Python,
        source: &str,
        is_xml: bool,
        given: BTreeMap<PathBuf, Bound<PyBytes>>,
    ) -> PyResult<Self> {
        let mut files = ModelFiles::default();
        given.into_iter().for_each(|(path, bytes)| files.insert(path, bytes.as_bytes().to_vec()));
        let model = python.detach(|| match is_xml {
            true => phalanx::Model::from_xml_with(source, &mut files),
            false => phalanx::Model::from_file_with(source, &mut files),
        });
        Ok(Self { model: model.map_err(|error| ModelError::new_err(error.to_string()))?, files })
    }

    #[staticmethod]
    fn bundled() -> BTreeMap<&'static str, &'static str> {
        phalanx_assets::MODELS.iter().copied().collect()
    }

    fn files(&self) -> BTreeMap<&Path, &[u8]> {
        self.files.iter().collect()
    }

    fn warnings(&self) -> &[String] {
        self.model.warnings()
    }

    fn shapes(&self) -> BTreeMap<&'static str, Vec<usize>> {
        Field::ALL.iter().map(|field| (field.name(), field.shape(&self.model))).collect()
    }

    fn names(&self) -> BTreeMap<&'static str, Vec<Option<&str>>> {
        macro_rules! names {
            ($($kind:literal => $list:ident),*) => {
                [$(($kind, self.model.$list().iter().map(|one| one.name.as_deref()).collect())),*].into()
            };
        }
        names!("body" => bodies, "joint" => joints, "geom" => geoms, "site" => sites, "tendon" => tendons,
            "actuator" => actuators, "equality" => equalities, "sensor" => sensors, "keyframe" => keyframes)
    }

    /// What no field holds, under MuJoCo's names.
    fn constants<'py>(&self, python: Python<'py>) -> PyResult<Bound<'py, PyDict>> {
        fn each<'a, E, T>(elements: &'a [E], value: impl Fn(&'a E) -> T) -> Vec<T> {
            elements.iter().map(value).collect()
        }
        let (model, all) = (&self.model, PyDict::new(python));
        all.set_item("name", model.name())?;
        // As text, so that 0.002 does not become 0.0020000001.
        all.set_item("timestep", model.options().timestep.to_string())?;
        all.set_item("qpos0", model.reference_positions())?;
        all.set_item("jnt_qposadr", each(model.joints(), |joint| joint.first_coordinate))?;
        all.set_item("jnt_dofadr", each(model.joints(), |joint| joint.first_dof))?;
        all.set_item("jnt_range", each(model.joints(), |joint| joint.range))?;
        all.set_item(
            "actuator_ctrlrange",
            each(model.actuators(), |one| one.control_range.unwrap_or_default()),
        )?;
        all.set_item("sensor_adr", each(model.sensors(), |sensor| sensor.values.start))?;
        all.set_item("sensor_dim", each(model.sensors(), |sensor| sensor.values.len()))?;
        all.set_item("key_qpos", each(model.keyframes(), |key| &key.positions))?;
        all.set_item("key_ctrl", each(model.keyframes(), |key| &key.controls))?;
        Ok(all)
    }
}
