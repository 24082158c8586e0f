//! Ties actuators to what they pull on.

use super::{Compiler, checked_bounds, not_negative};
use crate::model::error::Result;
use crate::model::spec::{ActuatorSpec, Target};
use crate::model::{
    Activation, ActivationDynamics, Actuator, Feature, JointId, SiteId, TendonId, Transmission,
};

impl Compiler<'_> {
    pub(super) fn add_actuators(&mut self) -> Result<()> {
        let mut activations = 0;
        for (index, spec) in self.description.actuators.iter().enumerate() {
            self.model.names.actuators.insert(&spec.label, index)?;
            self.model.actuators.push(self.actuator(spec, activations)?);
            activations += usize::from(spec.dynamics.is_some());
        }
        Ok(())
    }

    fn actuator(&self, spec: &ActuatorSpec, activation_index: usize) -> Result<Actuator> {
        let ActuatorSpec { label, .. } = spec;
        let transmission = self.transmission(spec)?;
        label.require(!spec.bias[2].is_nan(), "the damping, kv, must not be negative")?;
        let law = [label.finite("each gain", spec.gain)?, label.finite("each gain", spec.bias)?];
        let [gain, bias] = if self.has(Feature::Actuation) { law } else { Default::default() };

        let (mut control_range, mut activation_range) = (spec.control_range, spec.activation_range);
        if let Some(range) = self.inherited_range(spec, transmission)? {
            let integrates = spec.dynamics == Some(ActivationDynamics::Integrator);
            let heir = if integrates { &mut activation_range } else { &mut control_range };
            let cause = "inheritrange cannot be given with the range that it would set";
            label.require(heir.replace(range).is_none(), cause)?;
        }
        let range = checked_bounds(label, "the activation range", activation_range)?;
        let cause = "only an actuator with dynamics can have an activation range";
        label.require(range.is_none() || spec.dynamics.is_some(), cause)?;
        if let Some(ActivationDynamics::Filter(time) | ActivationDynamics::ExactFilter(time)) =
            spec.dynamics
        {
            label.require(time.is_normal() && time > 0.0, "the time constant must be positive")?;
        }
        let control_range = checked_bounds(label, "the control range", control_range)?;
        Ok(Actuator {
            name: label.name.clone(),
            transmission,
            gear: label.finite("the gear", spec.gear)?,
            gain,
            bias,
            activation: spec.dynamics.map(|dynamics| Activation {
                index: activation_index,
                dynamics,
                range,
                is_early: spec.is_early,
            }),
            control_range: control_range.filter(|_| self.has(Feature::ControlClamping)),
            force_range: checked_bounds(label, "the force range", spec.force_range)?
                .filter(|_| self.has(Feature::Actuation)),
        })
    }

    fn transmission(&self, spec: &ActuatorSpec) -> Result<Transmission> {
        let (names, ActuatorSpec { label, target, .. }) = (&self.model.names, spec);
        Ok(match spec.target_kind {
            Target::Joint => {
                Transmission::Joint(JointId(names.joints.resolve("joint", target, label)?))
            }
            Target::Tendon => {
                Transmission::Tendon(TendonId(names.tendons.resolve("tendon", target, label)?))
            }
            Target::Site => Transmission::Site(SiteId(names.sites.resolve("site", target, label)?)),
        })
    }

    /// The range that a position servo takes from its target, if it asks for that.
    fn inherited_range(
        &self,
        spec: &ActuatorSpec,
        target: Transmission,
    ) -> Result<Option<[f64; 2]>> {
        let (label, scale) = (&spec.label, spec.inherited_range);
        not_negative(label, "inheritrange", [scale])?;
        if scale == 0.0 || spec.gain != [-spec.bias[1], 0.0, 0.0] {
            return Ok(None);
        }
        let range = match target {
            Transmission::Joint(joint) => self.model.joints[joint.index()].range,
            Transmission::Tendon(tendon) => self.model.tendons[tendon.index()].range,
            Transmission::Site(_) => [0.0; 2],
        };
        let [low, high] = range.map(f64::from);
        label.require(low < high, "inheritrange needs a joint or a tendon that has a range")?;
        Ok(Some([-scale, scale].map(|side| low.midpoint(high) + side * (high - low) / 2.0)))
    }
}
