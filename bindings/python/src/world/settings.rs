//! A world's settings, which cross as dictionaries.

use phalanx::WorldSettings;
use pyo3::prelude::*;
use pyo3::types::PyDict;

use crate::values::{backend_named, chosen};

/// Reads and writes the settings that are one number or flag each, under their fields' names.
macro_rules! plain_fields {
    ($Settings:ty: $($field:ident),*) => {
        fn read_plain_fields<'py>(python: Python<'py>, of: &$Settings) -> PyResult<Bound<'py, PyDict>> {
            let named = PyDict::new(python);
            $(named.set_item(stringify!($field), of.$field)?;)*
            Ok(named)
        }

        fn set_plain_field(of: &mut $Settings, name: &str, value: &Bound<PyAny>) -> PyResult<()> {
            match name {
                $(stringify!($field) => of.$field = value.extract()?,)*
                _ => return Err(crate::refused(format_args!("there is no setting {name:?}"))),
            }
            Ok(())
        }
    };
}
pub(super) use plain_fields;

plain_fields! {
    WorldSettings: timestep, contact_iterations, substeps, soft_timestep, soft_refinement,
    baumgarte, push_out_speed, bounce_speed, sleeping, sleep_speed, sleep_delay
}

pub fn preset(name: &str) -> PyResult<WorldSettings> {
    let presets = [
        ("default", WorldSettings::default()),
        ("fast", WorldSettings::fast()),
        ("accurate", WorldSettings::accurate()),
        ("game", WorldSettings::game()),
    ];
    chosen("the preset", name, &presets)
}

pub fn named<'py>(python: Python<'py>, settings: &WorldSettings) -> PyResult<Bound<'py, PyDict>> {
    let named = read_plain_fields(python, settings)?;
    named.set_item("gravity", <(f32, f32, f32)>::from(settings.gravity))?;
    named.set_item("backend", settings.backend.map(|backend| backend.name()))?;
    Ok(named)
}

pub fn changed(mut settings: WorldSettings, changes: &Bound<PyDict>) -> PyResult<WorldSettings> {
    for (name, value) in changes {
        match name.extract::<String>()?.as_str() {
            "gravity" => settings.gravity = value.extract::<[f32; 3]>()?.into(),
            "backend" => {
                let word = value.extract::<Option<String>>()?;
                settings.backend = word.as_deref().map(backend_named).transpose()?;
            }
            name => set_plain_field(&mut settings, name, &value)?,
        }
    }
    Ok(settings)
}
