//! Turning a model into bodies, colliders and joints.

use std::sync::Mutex;

use super::{Instance, Link};
use crate::dynamics::Guest;
use crate::model::{ContactPair, Inertial, Joint, JointKind, Model};
use crate::pose::Pose;
use crate::shape::principal_axes;
use crate::world::body::{GeomTag, fuse};
use crate::world::colors::OVERFLOW;
use crate::world::error::{Result, valid_pose};
use crate::world::handles::{BodyHandle, InstanceHandle, JointHandle};
use crate::world::joints::{Compound, JointInfo, JointRecord, Layout};
use crate::world::{Collider, ContactMaterial, RigidBody, RigidJoint, World};

impl World {
    /// Adds a model, at rest at its reference positions, with its own world's frame at `pose`.
    ///
    /// Its geoms touch each other as its contact pairs say, and those that are tangible touch
    /// everything else here. The time step and gravity stay this world's: see [`for_model`](crate::WorldSettings::for_model).
    ///
    /// # Errors
    ///
    /// If the pose is not valid, or a moving body has no inertia.
    pub fn spawn(&mut self, model: &Model, pose: Pose) -> Result<InstanceHandle> {
        let pose = valid_pose("a model's pose", pose)?;
        let index = self.instances.insert(Instance::new(model, self.settings.timestep));
        let handle = InstanceHandle(self.instances.key(index));
        if let Err(error) = self.add_links(index, model, pose) {
            self.despawn(handle)?;
            return Err(error);
        }
        Ok(handle)
    }

    /// Removes a spawned model, with those of its bodies that are still here.
    ///
    /// # Errors
    ///
    /// If the handle is stale.
    pub fn despawn(&mut self, handle: InstanceHandle) -> Result<()> {
        let index = self.find_instance(handle)?;
        for link in self.instances.remove(index).links {
            if self.find_body(link.body).is_ok() {
                self.remove_body(link.body)?;
            }
        }
        Ok(())
    }

    fn add_links(&mut self, instance: u32, model: &Model, pose: Pose) -> Result<()> {
        let (places, heads) = fuse_welded(model);
        let mut geoms = vec![Vec::new(); heads.len()];
        for (index, geom) in (0..).zip(model.geoms()).filter(|(_, geom)| geom.is_tangible) {
            let (link, place) = places[geom.body.index()];
            let Pose { position, rotation } = place * geom.pose;
            let collider = Collider::new(geom.shape.clone()).position(position).rotation(rotation);
            let material = ContactMaterial::new(geom.friction[0], 0.0);
            geoms[link].push((
                GeomTag { instance, geom: index, body: geom.body },
                collider.material(material),
            ));
        }
        let mut parts = vec![Vec::new(); heads.len()];
        for (body, &(link, place)) in model.bodies().iter().zip(&places) {
            parts[link].push(Inertial { frame: place * body.inertial.frame, ..body.inertial });
        }

        for ((head, geoms), parts) in heads.into_iter().zip(geoms).zip(parts) {
            let body = match head {
                0 => RigidBody::fixed(),
                _ if model.bodies()[head].mocap.is_some() => RigidBody::kinematic(),
                _ => RigidBody::dynamic().inertial(inertial_of(&parts)),
            };
            let body = body.position(pose.position).rotation(pose.rotation);
            let body =
                geoms.iter().fold(body, |body, (_, collider)| body.collider(collider.clone()));
            let body = self.add_body(body)?;
            for (&collider, (tag, _)) in self.bodies[body.0.index].colliders.iter().zip(geoms) {
                self.colliders[collider].geom = Some(tag);
            }
            self.instances[instance].links.push(Link::new(model, &places, head, body));
        }
        self.instances[instance].places = places;
        (1..self.instances[instance].links.len()).for_each(|link| self.constrain(instance, link));
        self.couple_trees(instance)?;
        self.place_mocap_bodies(instance, None)?;
        self.pose_instance(instance, model.reference_positions(), &vec![0.0; model.dof_count()])
    }

    /// Trees that a tendon or an equality may join must sleep and wake together.
    fn couple_trees(&mut self, instance: u32) -> Result<()> {
        let instance @ Instance { model, links, .. } = &self.instances[instance];
        if model.tendons().is_empty() && model.equalities().is_empty() {
            return Ok(());
        }
        let roots = instance.jointed_links().filter(|link| links[link.parent].joints.is_empty());
        for pair in Vec::from_iter(roots.map(|link| link.body)).windows(2) {
            self.add_joint(pair[0], pair[1], RigidJoint::free().collides(true))?;
        }
        Ok(())
    }

    fn constrain(&mut self, instance: u32, index: usize) {
        let links = &self.instances[instance].links;
        let link = &links[index];
        if is_plain(&self.instances[instance].guest(), link) {
            return;
        }
        let compound = Compound::new(&self.instances[instance].guest(), link.joints.clone());
        let info = JointInfo {
            bodies: [links[link.parent].body.0.index, link.body.0.index],
            frames: [link.origin, Pose::IDENTITY],
            layout: Some(Layout::Compound),
            controls: Default::default(),
            drive: None,
            compound: Some(Box::new(Mutex::new(compound))),
            // The model's contact pairs decide.
            collides: true,
            color: OVERFLOW,
        };
        let joint = self.insert_joint(info, JointRecord::default());
        self.instances[instance].links[index].constraint =
            Some(JointHandle(self.joints.infos.key(joint)));
    }
}

impl Instance {
    /// At rest, with no links yet.
    pub(super) fn new(model: &Model, timestep: f32) -> Self {
        let frictions = model.contact_pairs().iter().map(
            |&ContactPair { geoms, dimensions, friction, .. }| {
                let [one, other] = geoms.map(|geom| geom.0);
                ([one.min(other), one.max(other)], if dimensions > 1 { friction[0] } else { 0.0 })
            },
        );
        Self {
            model: model.clone(),
            links: Vec::new(),
            places: Vec::new(),
            frictions: frictions.collect(),
            connects: vec![None; model.equalities().len()],
            guest: Mutex::new(Guest::new(model, timestep)),
            positions: model.reference_positions().to_vec(),
            velocities: vec![0.0; model.dof_count()],
            controls: vec![0.0; model.actuators().len()],
        }
    }
}

impl Link {
    /// The one that starts at the model's body `head`, with no constraint yet.
    pub(super) fn new(
        model: &Model,
        places: &[(usize, Pose)],
        head: usize,
        body: BodyHandle,
    ) -> Self {
        let (parent, place) = places[model.bodies()[head].parent.index()];
        let joints = joints_of(model, head);
        let is_free =
            model.joints()[joints.clone()].iter().any(|joint| joint.kind == JointKind::Free);
        let origin = if is_free { Pose::IDENTITY } else { place * model.bodies()[head].pose };
        Self { body, parent, origin, joints, constraint: None }
    }
}

/// Whether a link needs no constraint.
pub(super) fn is_plain(guest: &Guest, link: &Link) -> bool {
    match guest.model().joints()[link.joints.clone()] {
        [
            Joint {
                kind: JointKind::Free,
                armature: 0.0,
                damping: 0.0,
                stiffness: 0.0,
                spring_damper: None,
                first_dof,
                ..
            },
        ] => !guest.may_damp(first_dof),
        _ => link.joints.is_empty(),
    }
}

/// Each body's link with its frame there, and each link's first body.
pub(super) fn fuse_welded(model: &Model) -> (Vec<(usize, Pose)>, Vec<usize>) {
    let (mut places, mut heads) = (vec![(0, Pose::IDENTITY)], vec![0]);
    for (index, body) in model.bodies().iter().enumerate().skip(1) {
        if joints_of(model, index).is_empty() && body.mocap.is_none() {
            let (link, place) = places[body.parent.index()];
            places.push((link, place * body.pose));
        } else {
            places.push((heads.len(), Pose::IDENTITY));
            heads.push(index);
        }
    }
    (places, heads)
}

fn joints_of(model: &Model, body: usize) -> std::ops::Range<usize> {
    let start_of = |body| model.joints().partition_point(|joint| joint.body.index() < body);
    start_of(body)..start_of(body + 1)
}

fn inertial_of(parts: &[Inertial]) -> Inertial {
    let whole = fuse(parts);
    let (axes, moments) = principal_axes(whole.inertia);
    let frame = Pose::new(whole.center.as_vec3(), axes.as_quat());
    Inertial { mass: whole.mass as f32, frame, moments: moments.as_vec3() }
}
