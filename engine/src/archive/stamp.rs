//! Telling whether a model is the one that a snapshot was taken of.
//!
//! Its names and structure must be the same, and are hashed. Its numbers are stored, and compared to
//! within round-off, because many are derived and a later release may round them another way.

use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::Xxh3;

use super::SnapshotError;
use crate::model::{Model, Transmission};

/// Two numbers agree within this share of themselves, and this share of the largest of their kind.
const TOLERANCES: [f32; 2] = [1e-4, 1e-6];

#[derive(Serialize, Deserialize)]
pub(crate) struct Stamp {
    name: String,
    layout: u64,
    /// In the order of [`measures`].
    measures: Vec<Vec<f32>>,
}

impl Stamp {
    pub fn of(model: &Model) -> Self {
        let measures = measures(model).into_iter().map(|(_, values)| values).collect();
        Self { name: model.name().into(), layout: layout(model), measures }
    }

    /// The place of the first of `models` that it is of.
    pub fn find<'a>(
        &self,
        models: impl IntoIterator<Item = &'a Model>,
    ) -> Result<usize, SnapshotError> {
        let mut difference = "no model of that name was given".to_owned();
        for (place, model) in models.into_iter().enumerate() {
            if model.name() == self.name {
                let Some(what) = self.difference(model) else { return Ok(place) };
                difference = format!("its {what} differ");
            }
        }
        Err(SnapshotError::OtherModel { name: self.name.clone(), difference })
    }

    fn difference(&self, model: &Model) -> Option<&'static str> {
        let own = measures(model);
        if self.layout != layout(model) || self.measures.len() != own.len() {
            return Some("elements or their names");
        }
        let mut both = own.iter().zip(&self.measures);
        both.find(|((_, own), stored)| !agree(own, stored)).map(|((what, _), _)| *what)
    }
}

fn agree(own: &[f32], stored: &[f32]) -> bool {
    let sizes = own.iter().map(|value| value.abs()).filter(|size| size.is_finite());
    let floor = TOLERANCES[1] * sizes.fold(0.0, f32::max);
    let is_near = |(own, stored): (&f32, &f32)| {
        own == stored || (own - stored).abs() <= TOLERANCES[0] * own.abs().min(stored.abs()) + floor
    };
    own.len() == stored.len() && own.iter().zip(stored).all(is_near)
}

fn layout(model: &Model) -> u64 {
    let bodies = model.bodies().iter();
    let bodies = bodies.map(|it| (&it.name, [it.parent.index(), it.mocap.is_some().into()]));
    let joints = model.joints().iter();
    let joints = joints.map(|it| (&it.name, [it.body.index(), it.kind.coordinate_count()]));
    let geoms = model.geoms().iter().map(|it| (&it.name, [it.body.index(), it.is_tangible.into()]));
    let actuators = model.actuators().iter().map(|it| match it.transmission {
        Transmission::Joint(joint) => (&it.name, [0, joint.index()]),
        Transmission::Tendon(tendon) => (&it.name, [1, tendon.index()]),
        Transmission::Site(site) => (&it.name, [2, site.index()]),
    });
    let tendons = model.tendons().iter().map(|it| (&it.name, [0; 2]));
    let equalities = model.equalities().iter().map(|it| (&it.name, [1; 2]));
    let mut hash = Xxh3::new();
    let all = bodies.chain(joints).chain(geoms).chain(actuators).chain(tendons).chain(equalities);
    for (name, [first, second]) in all {
        let name = name.as_deref().unwrap_or_default();
        let numbers = [first, second, name.len()].map(|number| (number as u64).to_le_bytes());
        hash.update(numbers.as_flattened());
        hash.update(name.as_bytes());
    }
    hash.digest()
}

/// Principal axes are left out, since they can come in any order and with either sign.
fn measures(model: &Model) -> Vec<(&'static str, Vec<f32>)> {
    fn each<E, const N: usize>(elements: &[E], of: fn(&E) -> [f32; N]) -> Vec<f32> {
        elements.iter().flat_map(of).collect()
    }
    let (bodies, joints, geoms) = (model.bodies(), model.joints(), model.geoms());
    let (actuators, tendons, options) = (model.actuators(), model.tendons(), model.options());
    vec![
        ("time steps", vec![options.timestep]),
        ("gravities", options.gravity.to_array().into()),
        ("bodies' positions", each(bodies, |it| it.pose.position.into())),
        ("geoms' sizes", each(geoms, |it| [it.shape.bounding_radius(), it.shape.inner_radius()])),
        ("geoms' positions", each(geoms, |it| it.pose.position.into())),
        ("geoms' frictions", each(geoms, |it| [it.friction[0]])),
        ("masses", each(bodies, |it| [it.inertial.mass])),
        ("inertias", each(bodies, |it| [it.inertial.moments.element_sum()])),
        ("joints' axes", each(joints, |it| it.axis.into())),
        ("joints' ranges", each(joints, |it| it.range)),
        ("armatures", each(joints, |it| [it.armature])),
        ("joints' springs or dampers", each(joints, |it| [it.stiffness, it.damping])),
        ("joints' frictions", each(joints, |it| [it.friction_loss.force])),
        ("tendons' springs or dampers", each(tendons, |it| [it.stiffness, it.damping])),
        ("actuators' gears", each(actuators, |it| it.gear)),
        ("actuators' gains", each(actuators, |it| it.gain)),
        ("actuators' biases", each(actuators, |it| it.bias)),
    ]
}
