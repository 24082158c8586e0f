//! Between records and the small values that they stand for.

use phalanx_simd::Backend;

use crate::archive::Checked;
use crate::shape::Aabb;
use crate::world::handles::{BodyHandle, ColliderHandle, FluidHandle, SoftBodyHandle};
use crate::world::records::{BoxRecord, EventRecord, GroupsRecord, KeyRecord, SettingsRecord};
use crate::world::slots::Key;
use crate::world::{CollisionGroups, Event, WorldSettings};

impl From<Key> for KeyRecord {
    fn from(key: Key) -> Self {
        [key.index, key.generation]
    }
}

impl From<KeyRecord> for Key {
    fn from([index, generation]: KeyRecord) -> Self {
        Self { index, generation }
    }
}

impl Aabb {
    pub(in crate::world) fn stored(self) -> BoxRecord {
        [self.min, self.max]
    }

    pub(in crate::world) fn restored([min, max]: BoxRecord) -> Self {
        Self { min, max }
    }
}

impl CollisionGroups {
    pub(in crate::world) fn stored(self) -> GroupsRecord {
        [self.member_of, self.accepts]
    }

    pub(in crate::world) fn restored([member_of, accepts]: GroupsRecord) -> Self {
        Self { member_of, accepts }
    }
}

impl From<&WorldSettings> for SettingsRecord {
    fn from(settings: &WorldSettings) -> Self {
        Self {
            timestep: settings.timestep,
            contact_iterations: settings.contact_iterations,
            substeps: settings.substeps,
            soft_timestep: settings.soft_timestep,
            soft_refinement: settings.soft_refinement,
            baumgarte: settings.baumgarte,
            gravity: settings.gravity,
            push_out_speed: settings.push_out_speed,
            bounce_speed: settings.bounce_speed,
            sleeping: settings.sleeping,
            sleep_speed: settings.sleep_speed,
            sleep_delay: settings.sleep_delay,
        }
    }
}

impl SettingsRecord {
    pub(super) fn restored(&self, backend: Option<Backend>) -> Checked<WorldSettings> {
        let settings = WorldSettings {
            timestep: self.timestep,
            contact_iterations: self.contact_iterations,
            substeps: self.substeps,
            soft_timestep: self.soft_timestep,
            soft_refinement: self.soft_refinement,
            baumgarte: self.baumgarte,
            gravity: self.gravity,
            push_out_speed: self.push_out_speed,
            bounce_speed: self.bounce_speed,
            sleeping: self.sleeping,
            sleep_speed: self.sleep_speed,
            sleep_delay: self.sleep_delay,
            backend,
        };
        settings.validate()?;
        Ok(settings)
    }
}

impl From<Event> for EventRecord {
    fn from(event: Event) -> Self {
        let keys = |colliders: [ColliderHandle; 2]| colliders.map(|collider| collider.0.into());
        match event {
            Event::ContactBegan(colliders) => Self::ContactBegan(keys(colliders)),
            Event::ContactEnded(colliders) => Self::ContactEnded(keys(colliders)),
            Event::TriggerEntered { trigger, other } => {
                Self::TriggerEntered(keys([trigger, other]))
            }
            Event::TriggerLeft { trigger, other } => Self::TriggerLeft(keys([trigger, other])),
            Event::Diverged(body) => Self::Diverged(body.0.into()),
            Event::SoftBodyDiverged(body) => Self::SoftBodyDiverged(body.0.into()),
            Event::FluidDiverged(fluid) => Self::FluidDiverged(fluid.0.into()),
        }
    }
}

impl EventRecord {
    /// Any handle will do, since an event's can be stale.
    pub(super) fn restored(self) -> Event {
        let collider = |key: KeyRecord| ColliderHandle(key.into());
        match self {
            Self::ContactBegan(keys) => Event::ContactBegan(keys.map(collider)),
            Self::ContactEnded(keys) => Event::ContactEnded(keys.map(collider)),
            Self::TriggerEntered([trigger, other]) => {
                Event::TriggerEntered { trigger: collider(trigger), other: collider(other) }
            }
            Self::TriggerLeft([trigger, other]) => {
                Event::TriggerLeft { trigger: collider(trigger), other: collider(other) }
            }
            Self::Diverged(key) => Event::Diverged(BodyHandle(key.into())),
            Self::SoftBodyDiverged(key) => Event::SoftBodyDiverged(SoftBodyHandle(key.into())),
            Self::FluidDiverged(key) => Event::FluidDiverged(FluidHandle(key.into())),
        }
    }
}
