//! Clips, and their tracks.

use numpy::{PyReadonlyArray1, PyReadwriteArray1};
use phalanx::Pose;
use phalanx::animation::{self, Interpolation, Playhead, Property, RootMotion, Track};
use pyo3::prelude::*;

use super::{NewFloats, Skeleton, flat};
use crate::refused;
use crate::values::Floats;

/// Its bone, property, times, values and interpolation.
type Keys<Name, Numbers> = (usize, Name, Numbers, Numbers, Name);

const PROPERTIES: &[(&str, Property)] = &[
    ("translation", Property::Translation),
    ("rotation", Property::Rotation),
    ("scale", Property::Scale),
    ("morph_weights", Property::MorphWeights),
];

const INTERPOLATIONS: &[(&str, Interpolation)] = &[
    ("step", Interpolation::Step),
    ("linear", Interpolation::Linear),
    ("cubic", Interpolation::Cubic),
];

#[pyclass(frozen, module = "phalanx._native")]
pub struct Clip(pub animation::Clip);

#[pymethods]
impl Clip {
    #[new]
    fn new(
        python: Python,
        name: &str,
        skeleton: &Skeleton,
        tracks: Vec<Keys<String, Floats>>,
    ) -> PyResult<Self> {
        let tracks = tracks.into_iter().map(track).collect::<PyResult<Vec<_>>>()?;
        python.detach(|| animation::Clip::new(name, &skeleton.0, tracks)).map(Self).map_err(refused)
    }

    fn name(&self) -> &str {
        self.0.name()
    }

    fn duration(&self) -> f32 {
        self.0.duration()
    }

    fn tracks<'py>(&self, python: Python<'py>) -> Vec<Keys<&'static str, NewFloats<'py>>> {
        let keys = |Track { bone, property, interpolation, times, values, .. }: &Track| {
            let mut values = values.clone();
            if *property == Property::Rotation {
                values.chunks_mut(4).for_each(|quaternion| quaternion.rotate_right(1));
            }
            let (times, values) = (flat(python, times), flat(python, &values));
            let interpolation = name_of(INTERPOLATIONS, *interpolation);
            (*bone, name_of(PROPERTIES, *property), times, values, interpolation)
        };
        self.0.tracks().iter().map(keys).collect()
    }

    fn for_skeleton(&self, python: Python, skeleton: &Skeleton) -> PyResult<Self> {
        python.detach(|| self.0.for_skeleton(&skeleton.0)).map(Self).map_err(refused)
    }

    fn with_root_motion(&self, bone: usize, up: [f32; 3], turns: bool) -> PyResult<Self> {
        let motion = RootMotion::new(bone, up.into()).turns(turns);
        self.0.with_root_motion(motion).map(Self).map_err(refused)
    }

    /// Writes a position and a quaternion for each pair of times.
    fn travel(
        &self,
        python: Python,
        spans: PyReadonlyArray1<f64>,
        mut out: PyReadwriteArray1<f32>,
    ) -> PyResult<()> {
        let (spans, out) = (spans.as_slice()?.as_chunks().0, out.as_slice_mut()?.as_chunks_mut().0);
        python.detach(|| {
            for (&[from, to], row) in spans.iter().zip(out) {
                let Pose { position, rotation } = self.0.travel(from, to).map_err(refused)?;
                let ([x, y, z], [i, j, k, w]) = (position.to_array(), rotation.to_array());
                *row = [x, y, z, w, i, j, k];
            }
            Ok(())
        })
    }

    /// The weights as they were given, if the clip does not move them.
    fn morph_weights(
        &self,
        bone: usize,
        moment: (f64, bool),
        mut weights: Vec<f32>,
    ) -> PyResult<Vec<f32>> {
        self.playhead(moment).morph_weights(bone, &mut weights).map_err(refused)?;
        Ok(weights)
    }
}

impl Clip {
    pub fn playhead(&self, (seconds, loops): (f64, bool)) -> Playhead<'_> {
        if loops { self.0.looped(seconds) } else { self.0.at(seconds) }
    }
}

fn track((bone, property, times, values, interpolation): Keys<String, Floats>) -> PyResult<Track> {
    let property = named("property", PROPERTIES, &property)?;
    let mut track = Track::new(bone, property, times.as_slice()?, values.as_slice()?);
    if property == Property::Rotation {
        track.values.chunks_mut(4).for_each(|quaternion| quaternion.rotate_left(1));
    }
    Ok(track.interpolation(named("interpolation", INTERPOLATIONS, &interpolation)?))
}

fn named<T: Copy>(what: &str, choices: &[(&str, T)], name: &str) -> PyResult<T> {
    choices.iter().find(|choice| choice.0 == name).map(|choice| choice.1).ok_or_else(|| {
        let names = Vec::from_iter(choices.iter().map(|choice| choice.0)).join(", ");
        refused(format_args!("a track's {what} must be one of {names}, not {name:?}"))
    })
}

fn name_of<T: PartialEq>(choices: &[(&'static str, T)], value: T) -> &'static str {
    choices.iter().find(|choice| choice.1 == value).map_or("other", |choice| choice.0)
}
