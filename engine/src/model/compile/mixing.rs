//! Combines the surfaces of two geoms into the parameters of their contact.

use std::array;
use std::cmp::Ordering;

use super::Compiler;
use crate::model::error::Result;
use crate::model::spec::{Compliance, SoftnessMixing};
use crate::model::{ContactPair, GeomId};

impl Compiler<'_> {
    pub(super) fn mixed_pair(&self, geoms: [GeomId; 2]) -> Result<ContactPair> {
        let specs = geoms.map(|geom| self.geom_specs[geom.index()]);
        let [first, second] = specs.map(|spec| &spec.surface);
        let (dimensions, compliance) = match first.priority.cmp(&second.priority) {
            Ordering::Greater => (first.dimensions, first.compliance),
            Ordering::Less => (second.dimensions, second.compliance),
            Ordering::Equal => {
                let mix = match self.description.softness_mixing {
                    SoftnessMixing::Average => average,
                    SoftnessMixing::Series => in_series,
                };
                (
                    first.dimensions.max(second.dimensions),
                    mix(&first.compliance, &second.compliance),
                )
            }
        };
        specs[1].label.finite("the mixed response", compliance.response)?;
        specs[1].label.finite("the mixed impedance", compliance.impedance)?;
        let friction = [0, 0, 1, 2, 2].map(|kind| {
            let own = geoms.map(|geom| self.model.geoms[geom.index()].friction[kind]);
            self.model.options.friction_mixing.mix(own, [first.priority, second.priority])
        });
        Ok(ContactPair {
            geoms,
            is_explicit: false,
            margin: (first.margin + second.margin) as f32,
            dimensions: dimensions as usize,
            friction,
            softness: compliance.rounded(),
            friction_response: None,
        })
    }
}

fn average(first: &Compliance, second: &Compliance) -> Compliance {
    // Direct coefficients are negated, so the least is the strongest, and beats any timed number.
    let combine = if first.is_timed() && second.is_timed() { f64::midpoint } else { f64::min };
    Compliance {
        response: array::from_fn(|i| combine(first.response[i], second.response[i])),
        impedance: array::from_fn(|i| first.impedance[i].midpoint(second.impedance[i])),
    }
}

fn in_series(first: &Compliance, second: &Compliance) -> Compliance {
    let Spring { stiffness, damping } = Spring::of(first).in_series_with(Spring::of(second));
    let response = if !first.is_consistent() || !second.is_consistent() {
        average(first, second).response
    } else if first.is_timed() && second.is_timed() && stiffness > 0.0 && damping > 0.0 {
        [2.0 / damping, damping / (2.0 * stiffness.sqrt())]
    } else {
        [-stiffness, -damping]
    };
    // The two strengths combine as compliances do; the sigmoid's shape is averaged.
    let impedance = array::from_fn(|i| {
        let combine = if i < 2 { harmonic_mean } else { f64::midpoint };
        combine(first.impedance[i], second.impedance[i])
    });
    Compliance { response, impedance }
}

/// A response as coefficients per unit of mass.
#[derive(Clone, Copy)]
struct Spring {
    stiffness: f64,
    damping: f64,
}

impl Spring {
    fn of(compliance: &Compliance) -> Self {
        match compliance.response {
            [time_constant, ratio] if compliance.is_timed() => Self {
                stiffness: 1.0 / (time_constant * ratio * time_constant * ratio),
                damping: 2.0 / time_constant,
            },
            [stiffness, damping] => Self { stiffness: -stiffness, damping: -damping },
        }
    }

    /// `k = 2k₁k₂/(k₁ + k₂)`, and each damping ratio counts by its spring's share of the energy.
    fn in_series_with(self, other: Self) -> Self {
        let stiffness = harmonic_mean(self.stiffness, other.stiffness);
        let damping = match (self.stiffness > 0.0, other.stiffness > 0.0) {
            (true, true) => {
                let weighted =
                    other.stiffness * self.damping_ratio() + self.stiffness * other.damping_ratio();
                2.0 * stiffness.sqrt() * weighted / (self.stiffness + other.stiffness)
            }
            (false, true) => self.damping,
            (true, false) => other.damping,
            (false, false) => harmonic_mean(self.damping, other.damping),
        };
        Self { stiffness, damping }
    }

    fn damping_ratio(self) -> f64 {
        self.damping / (2.0 * self.stiffness.sqrt())
    }
}

fn harmonic_mean(first: f64, second: f64) -> f64 {
    if first > 0.0 && second > 0.0 { 2.0 * first * second / (first + second) } else { 0.0 }
}
