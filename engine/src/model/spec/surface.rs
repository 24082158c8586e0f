//! What a geom brings to a contact, or an explicit pair in its place.

use super::Widen;
use crate::model::error::Label;
use crate::model::{Impedance, Response, Softness};

/// A geom's contact parameters.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Surface {
    pub category: u32,
    pub affinity: u32,
    pub priority: i32,
    pub dimensions: i32,
    /// Mixed with the other geom's even where this one alone would be frictionless.
    pub friction: [f64; 3],
    pub margin: f64,
    pub compliance: Compliance,
}

impl Default for Surface {
    fn default() -> Self {
        Self {
            category: 1,
            affinity: 1,
            priority: 0,
            dimensions: 3,
            friction: [1.0, 0.005, 0.0001],
            margin: 0.0,
            compliance: Compliance::default(),
        }
    }
}

impl Surface {
    /// Whether its masks let it touch anything at all.
    pub fn is_tangible(&self) -> bool {
        self.category | self.affinity != 0
    }

    pub fn can_touch(&self, other: &Self) -> bool {
        (self.category & other.affinity) | (other.category & self.affinity) != 0
    }
}

/// A [`Softness`] in the form in which MJCF inherits and mixes it.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Compliance {
    /// `solref`: a time constant and a damping ratio, or a stiffness and a damping, both negated.
    pub response: [f64; 2],
    /// `solimp`: the fields of [`Impedance`], in order.
    pub impedance: [f64; 5],
}

impl Compliance {
    pub fn is_timed(&self) -> bool {
        self.response[0] > 0.0
    }

    /// Whether both numbers of the response are of one form.
    pub fn is_consistent(&self) -> bool {
        self.is_timed() == (self.response[1] > 0.0)
    }

    /// An inconsistent response becomes the default one, as in MuJoCo.
    pub fn rounded(&self) -> Softness {
        let [first, second] = self.response.map(|value| value as f32);
        let response = match self.is_timed() {
            _ if !self.is_consistent() => Response::default(),
            true => Response::Timed { time_constant: first, damping_ratio: second },
            false => Response::Direct { stiffness: first.abs(), damping: second.abs() },
        };
        let [initial, saturated, width, midpoint, power] = self.impedance.map(|value| value as f32);
        Softness { response, impedance: Impedance { initial, saturated, width, midpoint, power } }
    }
}

impl Default for Compliance {
    fn default() -> Self {
        Softness::default().into()
    }
}

impl From<Softness> for Compliance {
    /// A response with a wrong sign becomes NaN, which the compiler refuses; left as it is, it
    /// would pass for the other form.
    fn from(softness: Softness) -> Self {
        let response = match softness.response {
            Response::Timed { time_constant, damping_ratio } => [time_constant, damping_ratio]
                .map(|value| if value > 0.0 { value } else { f32::NAN }),
            Response::Direct { stiffness, damping } => {
                [stiffness, damping].map(|value| if value >= 0.0 { -value } else { f32::NAN })
            }
        };
        let Impedance { initial, saturated, width, midpoint, power } = softness.impedance;
        let impedance = [initial, saturated, width, midpoint, power];
        Self { response: response.widen(), impedance: impedance.widen() }
    }
}

/// Describes an explicit [`ContactPair`](crate::ContactPair). It passes every filter, and takes
/// nothing from its geoms' surfaces.
#[derive(Clone, Debug)]
#[must_use]
pub struct PairSpec {
    pub(crate) label: Label,
    pub(crate) geoms: [String; 2],
    pub(crate) dimensions: i32,
    pub(crate) friction: [f64; 5],
    pub(crate) margin: f64,
    pub(crate) compliance: Compliance,
    /// Zeros stand for the compliance's own.
    pub(crate) friction_response: [f64; 2],
}

impl PairSpec {
    /// Two named geoms, with a sliding friction of 1.
    pub fn new(first: impl Into<String>, second: impl Into<String>) -> Self {
        let Surface { dimensions, friction: [slide, twist, roll], margin, compliance, .. } =
            Surface::default();
        Self {
            label: Label::new("pair"),
            geoms: [first.into(), second.into()],
            dimensions,
            friction: [slide, slide, twist, roll, roll],
            margin,
            compliance,
            friction_response: [0.0; 2],
        }
    }

    /// Sets how many motions its contacts resist: 1, 3, 4 or 6.
    pub fn dimensions(self, dimensions: u8) -> Self {
        Self { dimensions: dimensions.into(), ..self }
    }

    /// Sets its friction: sliding along each tangent, torsion, and rolling about each tangent.
    pub fn friction(self, coefficients: [f32; 5]) -> Self {
        Self { friction: coefficients.widen(), ..self }
    }

    /// Makes the geoms push each other from this far apart.
    pub fn margin(self, margin: f32) -> Self {
        Self { margin: margin.widen(), ..self }
    }

    /// Sets how its contacts yield.
    pub fn softness(self, softness: Softness) -> Self {
        Self { compliance: softness.into(), ..self }
    }
}

/// How two geoms of equal priority agree on a [`Softness`]: MJCF's `solmix`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum SoftnessMixing {
    /// The mean of each number, except that a direct response wins over a timed one, and two
    /// direct ones give the larger stiffness and the larger damping.
    #[default]
    Average,
    /// As two springs in series, so that the softer surface dominates.
    Series,
}
