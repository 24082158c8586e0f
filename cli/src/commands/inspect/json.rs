//! A model for programs to read, named and laid out as in MuJoCo's `mjModel`.

use std::iter;

use anyhow::Result;
use phalanx::{Batch, Field, Joint, Model};
use serde::Serialize;

use super::joint_kind_name;

#[derive(Serialize)]
pub struct Description<'a> {
    name: &'a str,
    timestep: f32,
    integrator: &'static str,
    gravity: [f32; 3],
    nq: usize,
    nv: usize,
    nu: usize,
    nbody: usize,
    njnt: usize,
    ngeom: usize,
    nsite: usize,
    ntendon: usize,
    na: usize,
    nmocap: usize,
    neq: usize,
    nsensor: usize,
    nkey: usize,
    qpos0: &'a [f32],
    qpos_spring: &'a [f32],
    body_names: Vec<Option<&'a str>>,
    body_parentid: Vec<usize>,
    body_mass: Vec<f32>,
    body_ipos: Vec<[f32; 3]>,
    body_inertia: Vec<[f32; 3]>,
    jnt_names: Vec<Option<&'a str>>,
    jnt_type: Vec<String>,
    jnt_bodyid: Vec<usize>,
    jnt_qposadr: Vec<usize>,
    jnt_dofadr: Vec<usize>,
    jnt_limited: Vec<bool>,
    jnt_range: Vec<[f32; 2]>,
    jnt_stiffness: Vec<f32>,
    dof_armature: Vec<f32>,
    dof_damping: Vec<f32>,
    geom_names: Vec<Option<&'a str>>,
    site_names: Vec<Option<&'a str>>,
    tendon_names: Vec<Option<&'a str>>,
    actuator_names: Vec<Option<&'a str>>,
    actuator_ctrllimited: Vec<bool>,
    actuator_ctrlrange: Vec<[f32; 2]>,
    eq_names: Vec<Option<&'a str>>,
    sensor_names: Vec<Option<&'a str>>,
    sensor_adr: Vec<usize>,
    sensor_dim: Vec<usize>,
    key_names: Vec<Option<&'a str>>,
    key_qpos: Vec<&'a [f32]>,
    key_ctrl: Vec<&'a [f32]>,
}

impl<'a> Description<'a> {
    pub fn of(model: &'a Model) -> Result<Self> {
        // A spring that is given by its time constant has no stiffness until the inertia is known.
        let is_tuned = model.joints().iter().any(|joint| joint.spring_damper.is_some());
        let tuned = is_tuned.then(|| Batch::new(model, 1)).transpose()?;
        let get = |field| tuned.as_ref().map(|batch| batch.get(field));
        let (bodies, joints, actuators) = (model.bodies(), model.joints(), model.actuators());
        Ok(Self {
            name: model.name(),
            timestep: model.options().timestep,
            integrator: model.options().integrator.name(),
            gravity: model.options().gravity.into(),
            nq: model.coordinate_count(),
            nv: model.dof_count(),
            nu: actuators.len(),
            nbody: bodies.len(),
            njnt: joints.len(),
            ngeom: model.geoms().len(),
            nsite: model.sites().len(),
            ntendon: model.tendons().len(),
            na: model.activation_count(),
            nmocap: model.mocap_bodies().count(),
            neq: model.equalities().len(),
            nsensor: model.sensors().len(),
            nkey: model.keyframes().len(),
            qpos0: model.reference_positions(),
            qpos_spring: model.spring_positions(),
            body_names: each(bodies, |body| body.name.as_deref()),
            body_parentid: each(bodies, |body| body.parent.index()),
            body_mass: each(bodies, |body| body.inertial.mass),
            body_ipos: each(bodies, |body| body.inertial.frame.position.into()),
            body_inertia: each(bodies, |body| body.inertial.moments.into()),
            jnt_names: each(joints, |joint| joint.name.as_deref()),
            jnt_type: each(joints, |joint| joint_kind_name(joint.kind)),
            jnt_bodyid: each(joints, |joint| joint.body.index()),
            jnt_qposadr: each(joints, |joint| joint.first_coordinate),
            jnt_dofadr: each(joints, |joint| joint.first_dof),
            jnt_limited: each(joints, |joint| joint.limit.is_some()),
            jnt_range: each(joints, |joint| joint.range),
            jnt_stiffness: get(Field::JntStiffness)
                .unwrap_or_else(|| each(joints, |joint| joint.stiffness)),
            dof_armature: each_dof(joints, |joint| joint.armature),
            dof_damping: get(Field::DofDamping)
                .unwrap_or_else(|| each_dof(joints, |joint| joint.damping)),
            geom_names: each(model.geoms(), |geom| geom.name.as_deref()),
            site_names: each(model.sites(), |site| site.name.as_deref()),
            tendon_names: each(model.tendons(), |tendon| tendon.name.as_deref()),
            actuator_names: each(actuators, |actuator| actuator.name.as_deref()),
            actuator_ctrllimited: each(actuators, |actuator| actuator.control_range.is_some()),
            actuator_ctrlrange: each(actuators, |actuator| {
                actuator.control_range.unwrap_or_default()
            }),
            eq_names: each(model.equalities(), |equality| equality.name.as_deref()),
            sensor_names: each(model.sensors(), |sensor| sensor.name.as_deref()),
            sensor_adr: each(model.sensors(), |sensor| sensor.values.start),
            sensor_dim: each(model.sensors(), |sensor| sensor.values.len()),
            key_names: each(model.keyframes(), |key| key.name.as_deref()),
            key_qpos: each(model.keyframes(), |key| &key.positions[..]),
            key_ctrl: each(model.keyframes(), |key| &key.controls[..]),
        })
    }
}

fn each<'a, E, T>(elements: &'a [E], value: impl Fn(&'a E) -> T) -> Vec<T> {
    elements.iter().map(value).collect()
}

fn each_dof(joints: &[Joint], value: impl Fn(&Joint) -> f32) -> Vec<f32> {
    joints.iter().flat_map(|joint| iter::repeat_n(value(joint), joint.kind.dof_count())).collect()
}
