//! How contacts and limits yield: MJCF's `solref` and `solimp`.

/// The compliance of a contact or limit.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Softness {
    /// The motion that the constraint aims for once it is violated.
    pub response: Response,
    /// How much of that motion it gets.
    pub impedance: Impedance,
}

/// The spring and damper that push a violation back: `solref`.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Response {
    /// Given by the motion that it causes.
    Timed {
        /// In seconds. A step uses at least twice its own length.
        time_constant: f32,
        /// 1 is critical damping.
        damping_ratio: f32,
    },
    /// Given by its coefficients per unit of mass, which are not negative here.
    Direct {
        /// In 1/s².
        stiffness: f32,
        /// In 1/s.
        damping: f32,
    },
}

impl Default for Response {
    /// Critically damped, with a time constant of 20 ms.
    fn default() -> Self {
        Self::Timed { time_constant: 0.02, damping_ratio: 1.0 }
    }
}

/// A constraint's strength, from 0 to 1, as a sigmoid of its violation: `solimp`.
///
/// The values are kept as given; a step clamps them to their valid ranges.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Impedance {
    /// The strength at no violation.
    pub initial: f32,
    /// The strength at a violation of `width` or more.
    pub saturated: f32,
    /// In metres or radians.
    pub width: f32,
    /// Where the sigmoid's two halves meet, as a share of `width`.
    pub midpoint: f32,
    /// The exponent of each half; 1 makes a straight ramp.
    pub power: f32,
}

impl Default for Impedance {
    /// From 0.9 to 0.95 over a millimetre.
    fn default() -> Self {
        Self { initial: 0.9, saturated: 0.95, width: 0.001, midpoint: 0.5, power: 2.0 }
    }
}
