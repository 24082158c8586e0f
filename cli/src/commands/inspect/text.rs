//! A model for people to read: a summary, then tables that say what each array entry belongs to.

use phalanx::{BodyId, Model, Transmission};

use super::joint_kind_name;
use super::table::{align, number, table};

pub fn describe(model: &Model) -> String {
    let sections =
        [Some(summary(model)), bodies(model), joints(model), actuators(model), sensors(model)];
    sections.into_iter().flatten().collect::<Vec<_>>().join("\n\n")
}

fn summary(model: &Model) -> String {
    let (nq, nv, nu) = (model.coordinate_count(), model.dof_count(), model.actuators().len());
    let (geoms, pairs) = (model.geoms().len(), model.contact_pairs().len());
    let mass = model.bodies().iter().map(|body| body.inertial.mass).sum();
    let rows = [
        ("model", model.name().to_owned()),
        ("step", format!("{} s, {}", model.options().timestep, model.options().integrator.name())),
        ("sizes", format!("nq {nq}, nv {nv}, nu {nu}")),
        ("mass", format!("{} kg", number(mass))),
        ("geoms", format!("{geoms}; pairs that may touch: {pairs}")),
        ("sites", model.sites().len().to_string()),
        ("tendons", model.tendons().len().to_string()),
        ("equalities", model.equalities().len().to_string()),
        ("keyframes", model.keyframes().len().to_string()),
    ];
    align(&rows.map(|(label, value)| [label.to_owned(), value]))
}

fn bodies(model: &Model) -> Option<String> {
    let rows = model.bodies().iter().enumerate().skip(1).map(|(index, body)| {
        let (parent, mass) = (body_label(model, body.parent), number(body.inertial.mass));
        [index.to_string(), label(&body.name, index), parent, mass]
    });
    table(["id", "body", "parent", "mass"], rows)
}

fn joints(model: &Model) -> Option<String> {
    let rows = model.joints().iter().enumerate().map(|(index, joint)| {
        [
            joint.first_coordinate.to_string(),
            joint.first_dof.to_string(),
            label(&joint.name, index),
            joint_kind_name(joint.kind),
            body_label(model, joint.body),
            range(joint.limit.map(|_| joint.range)),
        ]
    });
    table(["qpos", "qvel", "joint", "type", "body", "range"], rows)
}

fn actuators(model: &Model) -> Option<String> {
    let rows = model.actuators().iter().enumerate().map(|(index, actuator)| {
        let target = match actuator.transmission {
            Transmission::Joint(id) => {
                format!("joint {}", label(&model.joints()[id.index()].name, id.index()))
            }
            Transmission::Tendon(id) => {
                format!("tendon {}", label(&model.tendons()[id.index()].name, id.index()))
            }
            Transmission::Site(id) => {
                format!("site {}", label(&model.sites()[id.index()].name, id.index()))
            }
            other => format!("{other:?}"),
        };
        [index.to_string(), label(&actuator.name, index), target, range(actuator.control_range)]
    });
    table(["ctrl", "actuator", "drives", "range"], rows)
}

fn sensors(model: &Model) -> Option<String> {
    let rows = model.sensors().iter().enumerate().map(|(index, sensor)| {
        [
            sensor.values.start.to_string(),
            label(&sensor.name, index),
            sensor.quantity.name().to_owned(),
        ]
    });
    table(["sensordata", "sensor", "type"], rows)
}

fn body_label(model: &Model, body: BodyId) -> String {
    label(&model.bodies()[body.index()].name, body.index())
}

fn label(name: &Option<String>, index: usize) -> String {
    name.clone().unwrap_or_else(|| format!("#{index}"))
}

fn range(bounds: Option<[f32; 2]>) -> String {
    bounds.map_or_else(String::new, |[low, high]| format!("{} to {}", number(low), number(high)))
}
