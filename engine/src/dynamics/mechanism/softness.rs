//! From a constraint's violation to its row's compliance and bias.

use phalanx_simd::Wide;

use crate::model::{Feature, Options, Response, Softness};

/// An impedance or a midpoint of 0 or 1 would divide by zero.
const UNIT_RANGE: (f32, f32) = (1e-4, 0.9999);

/// MuJoCo's floor under divisors.
const TINY: f32 = 1e-15;

/// A compliance is at least this share of its row's response, or `f32` would lose the mass beside it.
pub(crate) const LEAST_SHARE: f32 = 1e-5;

/// The compliance of a row that nothing can move.
pub(crate) const LEAST_COMPLIANCE: f32 = TINY;

/// A [`Softness`] baked for one time step. For a violation `r` and an inverse weight `w`:
///
/// ```text
/// d = impedance(|r|)        R = w (1 − d) / d        b = damping · Jv + stiffness · d · r
/// ```
#[derive(Clone, Copy)]
pub(crate) struct SoftLaw {
    pub damping: f32,
    stiffness: f32,
    /// The impedance at no violation, and how much it rises over the ramp.
    initial: f32,
    rise: f32,
    inverse_width: f32,
    midpoint: f32,
    /// The reciprocals of the ramp's parts before and after the midpoint.
    inverse_spans: [f32; 2],
    power: f32,
}

impl SoftLaw {
    pub fn new(softness: &Softness, options: &Options) -> Self {
        let unit = |value: f32| value.clamp(UNIT_RANGE.0, UNIT_RANGE.1);
        let impedance = &softness.impedance;
        let (initial, saturated) = (unit(impedance.initial), unit(impedance.saturated));
        let (stiffness, damping) = match softness.response {
            Response::Timed { time_constant, damping_ratio } => {
                // A faster response than this is unstable at the time step.
                let is_safe = options.has(Feature::SafeResponse);
                let time_constant =
                    time_constant.max(if is_safe { 2.0 * options.timestep } else { TINY });
                let period = time_constant * damping_ratio;
                (1.0 / (period * period).max(TINY), 2.0 / time_constant)
            }
            Response::Direct { stiffness, damping } => (stiffness, damping),
        };
        let midpoint = unit(impedance.midpoint);
        let has_ramp = impedance.width > TINY;
        Self {
            damping: damping / saturated,
            stiffness: stiffness / (saturated * saturated),
            initial: if has_ramp { initial } else { 0.5 * (initial + saturated) },
            rise: if has_ramp { saturated - initial } else { 0.0 },
            inverse_width: 1.0 / impedance.width.max(TINY),
            midpoint,
            inverse_spans: [1.0 / midpoint, 1.0 / (1.0 - midpoint)],
            power: impedance.power.max(1.0),
        }
    }

    /// `R / w`, and the part of the bias `b` that each unit of violation causes.
    #[inline(always)]
    pub fn respond<L: Wide>(&self, violation: L) -> (L, L) {
        let along = (violation.abs() * self.inverse_width).min(L::one());
        let impedance = L::splat(self.initial) + self.sigmoid(along) * self.rise;
        ((L::one() - impedance) / impedance, impedance * self.stiffness)
    }

    /// `R / w` with no violation.
    #[inline(always)]
    pub fn at_rest(&self) -> f32 {
        (1.0 - self.initial) / self.initial
    }

    /// Two power curves that meet at the midpoint, from (0, 0) to (1, 1).
    #[inline(always)]
    fn sigmoid<L: Wide>(&self, along: L) -> L {
        if self.power == 1.0 {
            return along;
        }
        let early = along.less(L::splat(self.midpoint));
        let from_end = L::select(early, along, L::one() - along);
        let [before, after] = self.inverse_spans;
        let share = from_end * L::select(early, L::splat(before), L::splat(after));
        let curve = if self.power == 2.0 {
            from_end * share
        } else {
            from_end * share.map(|share| libm::powf(share, self.power - 1.0))
        };
        L::select(early, curve, L::one() - curve)
    }
}
