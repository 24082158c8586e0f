//! Finding a model's elements: by name, by handle, or all in turn.

use std::collections::BTreeMap;
use std::ops::Index;

use super::error::{Label, Quoted, Result};
use super::{
    Actuator, ActuatorId, Body, BodyId, Equality, EqualityId, Geom, GeomId, Joint, JointId,
    Keyframe, KeyframeId, Model, Sensor, SensorId, Site, SiteId, Tendon, TendonId,
};

/// Each kind of element has names of its own.
#[derive(Debug, Default, PartialEq)]
pub(super) struct Names {
    pub bodies: NameTable,
    pub joints: NameTable,
    pub geoms: NameTable,
    pub sites: NameTable,
    pub tendons: NameTable,
    pub actuators: NameTable,
    pub equalities: NameTable,
    pub sensors: NameTable,
    pub keyframes: NameTable,
}

/// The place of each named element in its list.
#[derive(Debug, Default, PartialEq)]
pub(super) struct NameTable(BTreeMap<String, u32>);

impl NameTable {
    /// Records the element's name, if it has one.
    pub fn insert(&mut self, element: &Label, index: usize) -> Result<()> {
        let Some(name) = &element.name else { return Ok(()) };
        match self.0.insert(name.clone(), index as u32) {
            Some(_) => Err(element.invalid(format_args!("the name {} is repeated", Quoted(name)))),
            None => Ok(()),
        }
    }

    /// Follows a reference that `referrer` makes to an element of this `kind`.
    pub fn resolve(&self, kind: &str, name: &str, referrer: &Label) -> Result<u32> {
        let unknown = || referrer.unknown(kind, name, self.0.keys().map(String::as_str));
        self.0.get(name).copied().ok_or_else(unknown)
    }
}

macro_rules! lookup {
    ($Element:ident, $Id:ident, $list:ident, $by_name:ident, $all:ident) => {
        impl Model {
            #[doc = concat!("The [`", stringify!($Element), "`] with this name.")]
            pub fn $by_name(&self, name: &str) -> Option<$Id> {
                self.compiled.names.$list.0.get(name).copied().map($Id)
            }

            #[doc = concat!("A handle to each [`", stringify!($Element), "`], in order.")]
            pub fn $all(
                &self,
            ) -> impl ExactSizeIterator<Item = $Id> + DoubleEndedIterator + Clone + use<> {
                (0..self.compiled.$list.len() as u32).map($Id)
            }
        }

        impl Index<$Id> for Model {
            type Output = $Element;

            /// # Panics
            ///
            /// If the handle is from another model, and past the end of this one's list.
            fn index(&self, id: $Id) -> &$Element {
                &self.compiled.$list[id.index()]
            }
        }
    };
}

lookup!(Body, BodyId, bodies, body_id, body_ids);
lookup!(Joint, JointId, joints, joint_id, joint_ids);
lookup!(Geom, GeomId, geoms, geom_id, geom_ids);
lookup!(Site, SiteId, sites, site_id, site_ids);
lookup!(Tendon, TendonId, tendons, tendon_id, tendon_ids);
lookup!(Actuator, ActuatorId, actuators, actuator_id, actuator_ids);
lookup!(Equality, EqualityId, equalities, equality_id, equality_ids);
lookup!(Sensor, SensorId, sensors, sensor_id, sensor_ids);
lookup!(Keyframe, KeyframeId, keyframes, keyframe_id, keyframe_ids);
