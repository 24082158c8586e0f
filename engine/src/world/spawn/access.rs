//! Reading and changing a spawned model.

use glam::Vec3;
use phalanx_simd::Force;

use super::Instance;
use crate::dynamics::{Field, Pressing};
use crate::model::{BodyId, Model, Object, Quantity, SiteId};
use crate::pose::Pose;
use crate::world::error::{Result, WorldError, require};
use crate::world::handles::{BodyHandle, InstanceHandle};
use crate::world::{BodyRef, QueryFilter, Ray, World};

/// A spawned model. Its arrays are laid out as MuJoCo's are, in the frame that it was spawned at.
#[derive(Clone, Copy)]
pub struct InstanceRef<'a> {
    world: &'a World,
    index: u32,
    instance: &'a Instance,
}

impl<'a> InstanceRef<'a> {
    /// Its handle.
    pub fn handle(self) -> InstanceHandle {
        InstanceHandle(self.world.instances.key(self.index))
    }

    /// What it was spawned from.
    pub fn model(self) -> &'a Model {
        &self.instance.model
    }

    /// `qpos`, as the last step left it or as it was set.
    pub fn positions(self) -> &'a [f32] {
        &self.instance.positions
    }

    /// `qvel`, likewise.
    pub fn velocities(self) -> &'a [f32] {
        &self.instance.velocities
    }

    /// `ctrl`.
    pub fn controls(self) -> &'a [f32] {
        &self.instance.controls
    }

    /// The body that one of the model's is part of, and its frame in that. Welded bodies share one.
    pub fn body(self, body: BodyId) -> Option<(BodyHandle, Pose)> {
        let &(link, place) = self.instance.places.get(body.index())?;
        Some((self.instance.links[link].body, place))
    }

    /// Any field, as a [`Batch`](crate::Batch) would give it: `Sensordata`, say.
    ///
    /// Accelerations and contact forces are their means over the last step. Rangefinders meet this
    /// world's colliders.
    pub fn get(self, field: Field) -> Vec<f32> {
        let needs_contacts = matches!(
            field,
            Field::Sensordata | Field::CfrcExt | Field::ContactForce | Field::QfrcConstraint
        );
        let contacts = if needs_contacts { self.contacts() } else { Vec::new() };
        let mut values = self.instance.guest().read(field, contacts);
        for sensor in self.instance.model.sensors().iter().filter(|_| field == Field::Sensordata) {
            if let (Quantity::Rangefinder, Object::Site(site)) = (sensor.quantity, sensor.object) {
                let most = sensor.cutoff.unwrap_or(f32::INFINITY);
                values[sensor.values.start] =
                    self.range_from(site).unwrap_or(-1.0).clamp(-most, most);
            }
        }
        values
    }

    fn range_from(self, site: SiteId) -> Option<f32> {
        let site = &self.instance.model[site];
        let (body, place) = self.body(site.body)?;
        let frame = self.world.body(body).ok()?.pose() * (place * site.pose);
        let ray = Ray::new(frame.position, frame.rotation * Vec3::Z);
        Some(self.world.cast_ray(ray, QueryFilter::default().excluding(body)).ok()??.distance)
    }

    /// Each point at which one of its bodies is touched, in its own world's frame.
    fn contacts(self) -> Vec<Pressing<f32>> {
        let mut bodies = self
            .instance
            .links
            .iter()
            .filter_map(|link| self.world.body(link.body).ok())
            .peekable();
        let back = bodies.peek().map_or(Pose::IDENTITY, |base| base.pose().inverse());
        let mut pressings = Vec::new();
        for contact in bodies.flat_map(BodyRef::contacts) {
            let tag = self.world.colliders[contact.collider.0.index].geom;
            let Some(tag) = tag.filter(|tag| tag.instance == self.index) else { continue };
            let pressure: f32 = contact.points().iter().map(|point| point.normal_force).sum();
            for point in contact.points().iter().filter(|point| point.normal_force > 0.0) {
                let linear = back.rotation * contact.force * (point.normal_force / pressure);
                pressings.push(Pressing {
                    bodies: [Some(tag.body.index()), None],
                    point: (back.position + back.rotation * point.position).into(),
                    normal: (back.rotation * contact.normal).into(),
                    wrench: Force { linear: linear.into(), ..Force::default() },
                });
            }
        }
        pressings
    }
}

/// A spawned model, to be changed.
pub struct InstanceMut<'a> {
    world: &'a mut World,
    index: u32,
}

impl InstanceMut<'_> {
    /// Moves its bodies at once to `qpos`, and gives them `qvel`.
    ///
    /// # Errors
    ///
    /// If a length is wrong, a value is not finite, or one of its bodies is gone or no longer dynamic.
    pub fn set_state(&mut self, positions: &[f32], velocities: &[f32]) -> Result<()> {
        let instance = &self.world.instances[self.index];
        valid_array("qpos", positions, instance.positions.len())?;
        valid_array("qvel", velocities, instance.velocities.len())?;
        self.world.pose_instance(self.index, positions, velocities)
    }

    /// Sets `ctrl`, which lasts until it is set again. A change wakes its bodies.
    ///
    /// # Errors
    ///
    /// If the length is wrong, or a value is not finite.
    pub fn set_controls(&mut self, controls: &[f32]) -> Result<()> {
        self.set(Field::Ctrl, controls)
    }

    /// Sets `Qpos`, `Qvel`, `Ctrl`, `Act`, `MocapPos`, `MocapQuat` or `EqActive`. A change wakes its bodies.
    ///
    /// # Errors
    ///
    /// If it is another field, or as for [`set_state`](Self::set_state).
    pub fn set(&mut self, field: Field, values: &[f32]) -> Result<()> {
        use Field::{Act, Ctrl, EqActive, MocapPos, MocapQuat, Qpos, Qvel};

        let instance = &mut self.world.instances[self.index];
        let is_allowed =
            matches!(field, Qpos | Qvel | Ctrl | Act | MocapPos | MocapQuat | EqActive);
        let rule = "qpos, qvel, ctrl, act, mocap_pos, mocap_quat or eq_active";
        require(is_allowed, "a spawned model's field that is set", rule, field)?;
        valid_array(field.name(), values, field.len(&instance.model))?;
        match field {
            Qpos => {
                return self
                    .set_state(values, &self.world.instances[self.index].velocities.clone());
            }
            Qvel => {
                return self.set_state(&self.world.instances[self.index].positions.clone(), values);
            }
            Ctrl if instance.controls == values => return Ok(()),
            Ctrl => instance.controls.copy_from_slice(values),
            MocapPos | MocapQuat => {
                self.world.place_mocap_bodies(self.index, Some((field, values)))?
            }
            _ => {}
        }
        self.world.instances[self.index].guest().set(field, values);
        let instances = std::mem::take(&mut self.world.instances);
        instances[self.index].jointed_links().for_each(|link| self.world.wake_link(link));
        self.world.instances = instances;
        Ok(())
    }
}

fn valid_array(what: &'static str, values: &[f32], length: usize) -> Result<()> {
    let lengths = format_args!("{} values for {length}", values.len());
    require(values.len() == length, what, "as long as the model's", lengths)?;
    values.iter().try_for_each(|&value| require(value.is_finite(), what, "finite", value))
}

impl World {
    /// A spawned model, to be read.
    ///
    /// # Errors
    ///
    /// If the handle is stale.
    pub fn instance(&self, handle: InstanceHandle) -> Result<InstanceRef<'_>> {
        let index = self.find_instance(handle)?;
        Ok(InstanceRef { world: self, index, instance: &self.instances[index] })
    }

    /// A spawned model, to be changed.
    ///
    /// # Errors
    ///
    /// If the handle is stale.
    pub fn instance_mut(&mut self, handle: InstanceHandle) -> Result<InstanceMut<'_>> {
        Ok(InstanceMut { index: self.find_instance(handle)?, world: self })
    }

    /// Every spawned model.
    pub fn instances(&self) -> impl Iterator<Item = InstanceRef<'_>> {
        self.instances.iter().map(|(index, instance)| InstanceRef { world: self, index, instance })
    }

    pub(super) fn find_instance(&self, handle: InstanceHandle) -> Result<u32> {
        self.instances.find(handle.0).ok_or(WorldError::StaleHandle("instance"))
    }
}
