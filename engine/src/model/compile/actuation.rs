//! Ties tendons and actuators to the joints that they name.

use std::collections::BTreeSet;

use super::{Compiler, checked_range};
use crate::model::error::{Quoted, Result};
use crate::model::spec::{ActuatorSpec, Law, Target, TendonSpec, Term};
use crate::model::{Actuator, JointId, Tendon, TendonId, Transmission};

impl Compiler<'_> {
    pub(super) fn add_tendons(&mut self) -> Result<()> {
        for (index, spec) in self.description.tendons.iter().enumerate() {
            self.model.names.tendons.insert(&spec.label, index)?;
            self.model.tendons.push(self.tendon(spec)?);
        }
        Ok(())
    }

    pub(super) fn add_actuators(&mut self) -> Result<()> {
        for (index, spec) in self.description.actuators.iter().enumerate() {
            self.model.names.actuators.insert(&spec.label, index)?;
            self.model.actuators.push(self.actuator(spec)?);
        }
        Ok(())
    }

    fn tendon(&self, spec: &TendonSpec) -> Result<Tendon> {
        spec.label.require(!spec.terms.is_empty(), "a tendon needs at least one joint")?;
        let mut seen = BTreeSet::new();
        let mut joints = Vec::new();
        for Term { label, joint: name, coefficient } in &spec.terms {
            let joint = JointId(self.model.names.joints.resolve("joint", name, label)?);
            let name = Quoted(name);
            if self.model.joints[joint.index()].kind.dof_count() != 1 {
                return Err(label.invalid(format_args!("joint {name} must be a hinge or a slide")));
            }
            if !seen.insert(joint) {
                return Err(label.invalid(format_args!("joint {name} is repeated in the tendon")));
            }
            let [coefficient] = label.finite("the coefficient", [*coefficient])?;
            joints.push((joint, coefficient));
        }
        Ok(Tendon { name: spec.label.name.clone(), joints })
    }

    fn actuator(&self, spec: &ActuatorSpec) -> Result<Actuator> {
        let ActuatorSpec { label, target, .. } = spec;
        let names = &self.model.names;
        let transmission = match spec.target_kind {
            Target::Joint => {
                Transmission::Joint(JointId(names.joints.resolve("joint", target, label)?))
            }
            Target::Tendon => {
                Transmission::Tendon(TendonId(names.tendons.resolve("tendon", target, label)?))
            }
        };
        let coefficients = match spec.law {
            Law::Motor => [1.0, 0.0, 0.0],
            Law::Position { stiffness, damping } => [stiffness, stiffness, damping],
            Law::Velocity { damping } => [damping, 0.0, damping],
        };
        let [gain, stiffness, damping] = label.finite("each gain", coefficients)?;
        if let Law::Position { .. } = spec.law {
            label.require(damping >= 0.0, "the damping, kv, must not be negative")?;
        }
        let bounds = |what, range: Option<_>| range.map(|range| checked_range(label, what, range));
        Ok(Actuator {
            name: label.name.clone(),
            transmission,
            gear: label.finite("the gear", spec.gear)?,
            gain,
            stiffness,
            damping,
            control_range: bounds("the control range", spec.control_range).transpose()?,
            force_range: bounds("the force range", spec.force_range).transpose()?,
        })
    }
}
