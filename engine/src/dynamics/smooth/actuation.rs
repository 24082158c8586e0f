//! From controls to forces on the degrees of freedom.

use std::f32::consts::TAU;

use phalanx_simd::{Force, Mask, Vec3, Wide};

use super::Lengths;
use crate::dynamics::Mechanism;
use crate::dynamics::kinematics::Kinematics;
use crate::dynamics::mechanism::drives::{Length, UNBOUNDED};
use crate::dynamics::parameters::{Parameters, Section};
use crate::dynamics::state::{ColumnRef, State};
use crate::model::{Activation, ActivationDynamics, Actuator, Transmission};

/// What an evaluation finds for each actuator.
pub(crate) struct Actuation<L> {
    pub readings: Vec<Reading<L>>,
    pub moments: Vec<L>,
    /// How fast each activation changes.
    pub rates: Vec<L>,
    /// The sum on each degree of freedom.
    pub on_dofs: Vec<L>,
}

#[derive(Clone, Copy, Default)]
pub(crate) struct Reading<L> {
    pub length: L,
    pub speed: L,
    pub force: L,
    /// How fast the force falls with the speed.
    pub damping: L,
}

impl<L: Wide> Actuation<L> {
    pub fn new(Mechanism { drives, skeleton, .. }: &Mechanism) -> Self {
        Self {
            readings: vec![Reading::default(); drives.drives.len()],
            moments: drives.moments.iter().copied().map(L::splat).collect(),
            rates: vec![L::zero(); drives.activations.len()],
            on_dofs: vec![L::zero(); skeleton.dofs.len()],
        }
    }

    /// Finds the moment arms, and clears `on_dofs`.
    #[inline(always)]
    pub fn transmit(
        &mut self,
        mechanism: &Mechanism,
        kinematics: &Kinematics<L>,
        tendons: &Lengths<L>,
    ) {
        self.on_dofs.fill(L::zero());
        for &index in &mechanism.drives.moving {
            let Actuator { transmission, gear: [x, y, z, i, j, k], .. } =
                mechanism.model.actuators()[index];
            if let Transmission::Tendon(tendon) = transmission {
                mechanism.tendons.all[tendon.index()].support.push(
                    &tendons.moments,
                    L::splat(x),
                    &mut self.on_dofs,
                );
            } else if let Transmission::Site(site) = transmission {
                let mount = &mechanism.landmarks.sites[site.index()];
                let frame = mount.place(&kinematics.frames);
                let wrench = Force {
                    angular: frame.axes * Vec3::splat(Vec3::new(i, j, k)),
                    linear: frame.axes * Vec3::splat(Vec3::new(x, y, z)),
                };
                kinematics.transmit(
                    &mechanism.skeleton,
                    mount.link,
                    frame.position,
                    wrench,
                    &mut self.on_dofs,
                );
            }
            mechanism.drives.drives[index].support.gather(&mut self.on_dofs, &mut self.moments);
        }
    }

    /// Finds the readings and the rates, adds the forces to `on_dofs`, and bounds those sums.
    #[inline(always)]
    pub fn actuate(
        &mut self,
        mechanism: &Mechanism,
        state: &State,
        parameters: &Parameters<L>,
        tendons: &Lengths<L>,
    ) {
        let (drives, state) = (&mechanism.drives, *state);
        let count = drives.drives.len();
        let [gains, biases] = [Section::Gains, Section::Biases]
            .map(|all| &parameters[all].as_chunks::<3>().0[..count]);
        let (speed_biases, readings) =
            (&parameters[Section::SpeedBiases], &mut self.readings[..count]);
        for index in 0..count {
            let (drive, [gain, bias]) = (&drives.drives[index], [&gains[index], &biases[index]]);
            let mut input = within(state.controls.get::<L>(index), drive.control_range);
            if let Some(activation) = &drive.activation {
                let now = state.activations.get(activation.index);
                let rate = activation.rate(now, input).only(Mask::splat(drives.is_on));
                self.rates[activation.index] = rate;
                input = if activation.is_early {
                    activation.after(now, rate, mechanism.timestep)
                } else {
                    now
                };
            }
            let (length, turns) = drive.length.measure(state.positions, &tendons.lengths, input);
            let speed = drive.support.speed(&self.moments, state.velocities);
            let by_speed = gain[2] * input + speed_biases[index];
            let wanted = (gain[0] + gain[1] * length) * input
                + (bias[0] + bias[1] * (length + turns))
                + by_speed * speed;
            let force = within(wanted, drive.force_range);
            readings[index] =
                Reading { length, speed, force, damping: -by_speed.only(force.equal(wanted)) };
        }
        if !drives.is_on {
            return self.on_dofs.fill(L::zero());
        }
        for (pulling, range) in &drives.bounded_tendons {
            self.share_out(pulling, *range);
        }
        for (drive, reading) in drives.drives.iter().zip(&self.readings) {
            drive.support.push(&self.moments, reading.force, &mut self.on_dofs);
        }
        for &(dof, ref pulling, range) in &drives.bounded_dofs {
            let wanted = self.on_dofs[dof];
            self.on_dofs[dof] = within(wanted, range);
            for &index in pulling {
                let damping = &mut self.readings[index].damping;
                *damping = damping.only(self.on_dofs[dof].equal(wanted));
            }
        }
    }

    /// Scales some actuators' forces alike, so that their sum is in a range.
    #[inline(always)]
    fn share_out(&mut self, actuators: &[usize], range: [f32; 2]) {
        let mut sum = L::zero();
        for &index in actuators {
            sum += self.readings[index].force;
        }
        let fits = within(sum, range).equal(sum);
        let share =
            L::select(fits, L::one(), (within(sum, range) / sum).only(!sum.equal(L::zero())));
        for &index in actuators {
            let reading = &mut self.readings[index];
            (reading.force, reading.damping) = (reading.force * share, reading.damping.only(fits));
        }
    }
}

impl Activation {
    #[inline(always)]
    fn rate<L: Wide>(&self, now: L, control: L) -> L {
        match self.dynamics {
            ActivationDynamics::Integrator => control,
            ActivationDynamics::Filter(time) | ActivationDynamics::ExactFilter(time) => {
                (control - now) * time.recip()
            }
        }
    }

    /// Its value a step later.
    #[inline(always)]
    pub(crate) fn after<L: Wide>(&self, now: L, rate: L, timestep: f32) -> L {
        let span = match self.dynamics {
            ActivationDynamics::ExactFilter(time) => -time * libm::expm1f(-timestep / time),
            _ => timestep,
        };
        within(now + rate * span, self.range.unwrap_or(UNBOUNDED))
    }
}

impl Length {
    /// The length, and on a circle the whole turns that would bring it nearest to `target`.
    #[inline(always)]
    fn measure<L: Wide>(&self, positions: ColumnRef, tendons: &[L], target: L) -> (L, L) {
        match *self {
            Self::Zero => (L::zero(), L::zero()),
            Self::Joint { coordinate, gear } => (positions.get::<L>(coordinate) * gear, L::zero()),
            Self::Tendon { index, gear } => (tendons[index] * gear, L::zero()),
            Self::Circular { first_coordinate, gear } => {
                let rotation = positions.rotation::<L>(first_coordinate).to_scaled_axis();
                let (length, turn) =
                    (rotation.dot(Vec3::splat(gear)), (TAU * gear.length()).max(f32::EPSILON));
                (length, ((target - length) * turn.recip()).round() * turn)
            }
        }
    }
}

#[inline(always)]
fn within<L: Wide>(value: L, [low, high]: [f32; 2]) -> L {
    value.clamp(L::splat(low), L::splat(high))
}
