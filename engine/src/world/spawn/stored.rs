//! Spawned models in a snapshot. All that follows from a model is derived from it again.

use std::sync::Mutex;

use super::build::{fuse_welded, is_plain};
use super::{Instance, Link};
use crate::archive::{Checked, Fault, ensure};
use crate::dynamics::{Field, Memory};
use crate::model::Model;
use crate::world::World;
use crate::world::error::positive;
use crate::world::handles::{BodyHandle, JointHandle};
use crate::world::joints::{Compound, Layout};
use crate::world::records::{InstanceRecord, LinkRecord, SlotsRecord, WorldRecord};
use crate::world::slots::{Key, NONE};

/// Those of [`InstanceRecord::fields`].
const FIELDS: [Field; 8] = [
    Field::Qpos,
    Field::Qvel,
    Field::Ctrl,
    Field::Act,
    Field::MocapPos,
    Field::MocapQuat,
    Field::EqActive,
    Field::Gravity,
];

impl World {
    /// Adds each model that is not yet among `models`.
    pub(in crate::world) fn stored_instances(
        &self,
        models: &mut Vec<Model>,
    ) -> SlotsRecord<InstanceRecord> {
        self.instances.stored(|_, instance| {
            let model =
                models.iter().position(|model| *model == instance.model).unwrap_or_else(|| {
                    models.push(instance.model.clone());
                    models.len() - 1
                });
            let guest = instance.guest();
            let Memory { timestep, unseen_forces, accelerations, warm_starts } = guest.memory();
            InstanceRecord {
                model: model as u32,
                links: instance.links.iter().map(|link| self.stored_link(link)).collect(),
                connects: instance
                    .connects
                    .iter()
                    .map(|it| it.map(|joint| joint.0.into()))
                    .collect(),
                fields: FIELDS.map(|field| guest.get(field)),
                timestep,
                unseen_forces,
                accelerations,
                warm_starts,
            }
        })
    }

    fn stored_link(&self, link: &Link) -> LinkRecord {
        let efforts = self.compound_of(link).map(|compound| {
            Vec::from_iter(
                (0..compound.dofs.len()).map(|at| [compound.forces[at], compound.dampings[at]]),
            )
        });
        LinkRecord {
            body: link.body.0.into(),
            joint: link.constraint.filter(|_| efforts.is_some()).map(|joint| joint.0.into()),
            efforts: efforts.unwrap_or_default(),
        }
    }

    pub(in crate::world) fn restore_instances(
        &mut self,
        record: &WorldRecord,
        models: &[Model],
    ) -> Checked<()> {
        self.instances = record.instances.restored(|instance| {
            let model = models.get(instance.model as usize);
            self.restored_instance(instance, model.ok_or_else(|| Fault::new(SUITS))?)
        })?;
        for (_, joint) in self.joints.infos.iter() {
            ensure(joint.compound.is_some() == (joint.layout == Some(Layout::Compound)), ONE_LINK)?;
        }
        for (_, attached) in self.colliders.iter() {
            let (body, tag) = (BodyHandle(self.bodies.key(attached.body)), attached.geom);
            let is_home = tag.is_none_or(|tag| {
                let Instance { links, places, .. } = &self.instances[tag.instance];
                links[places[tag.body.index()].0].body == body
            });
            ensure(is_home, "a model's geom must be on its own body")?;
        }
        Ok(())
    }

    fn restored_instance(&mut self, record: &InstanceRecord, model: &Model) -> Checked<Instance> {
        let (places, heads) = fuse_welded(model);
        let lengths = [&record.unseen_forces, &record.accelerations].map(Vec::len);
        let suits = FIELDS.iter().zip(&record.fields).all(|(it, own)| it.len(model) == own.len())
            && lengths == [model.dof_count(); 2]
            && record.links.len() == heads.len()
            && record.connects.len() == model.equalities().len();
        ensure(suits, SUITS)?;
        // Its motion can have overflowed, but what only the user sets cannot.
        let [positions, velocities, controls, _, inputs @ .., _] = &record.fields;
        let mut inputs = inputs.iter().flatten().chain(controls);
        ensure(inputs.all(|value| value.is_finite()), "a model's inputs must be finite")?;

        let mut instance = Instance::new(model, positive("a time step", record.timestep)?);
        let mut guest = instance.guest();
        FIELDS.iter().zip(&record.fields).for_each(|(&field, values)| guest.set(field, values));
        guest.recall(&record.unseen_forces, &record.accelerations, &record.warm_starts);
        drop(guest);
        (instance.positions, instance.velocities) = (positions.clone(), velocities.clone());
        instance.controls.clone_from(controls);
        instance.connects =
            record.connects.iter().map(|key| key.map(|key| JointHandle(key.into()))).collect();
        for (head, record) in heads.into_iter().zip(&record.links) {
            let mut link = Link::new(model, &places, head, BodyHandle(record.body.into()));
            if !is_plain(&instance.guest(), &link) {
                link.constraint = Some(self.restore_compound(&instance, &link, record)?);
            }
            instance.links.push(link);
        }
        instance.places = places;
        Ok(instance)
    }

    /// Gives a link's joint its coordinates. If it has been removed, the handle is a stale one.
    fn restore_compound(
        &mut self,
        instance: &Instance,
        link: &Link,
        record: &LinkRecord,
    ) -> Checked<JointHandle> {
        let Some(key) = record.joint else {
            return Ok(JointHandle(Key { index: NONE, generation: 0 }));
        };
        let joint = self.find_joint(JointHandle(key.into()))?;
        let info = &mut self.joints.infos[joint];
        ensure(
            info.compound.is_none() && self.bodies.key(info.bodies[1]) == link.body.0,
            ONE_LINK,
        )?;
        let mut compound = Compound::new(&instance.guest(), link.joints.clone());
        ensure(record.efforts.len() == compound.dofs.len(), SUITS)?;
        compound.resume(&instance.positions, &instance.velocities);
        for (at, &effort) in record.efforts.iter().enumerate() {
            [compound.forces[at], compound.dampings[at]] = effort;
        }
        info.compound = Some(Box::new(Mutex::new(compound)));
        Ok(JointHandle(key.into()))
    }
}

const SUITS: &str = "a spawned model's state must suit that model";
const ONE_LINK: &str = "a model's joints must each belong to one of its bodies";
