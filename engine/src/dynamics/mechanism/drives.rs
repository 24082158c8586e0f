//! The actuators, with their transmissions resolved.

use phalanx_simd::Vec3;

use super::support::Support;
use super::tendons::Tendons;
use crate::dynamics::skeleton::{Landmarks, Skeleton};
use crate::model::{Activation, Actuator, Feature, Joint, JointKind, Model, Transmission};

pub(crate) struct Drives {
    /// In the order of the controls.
    pub drives: Vec<Drive>,
    pub moments: Vec<f32>,
    pub is_on: bool,
    /// The drives whose moment arms change with the positions.
    pub moving: Vec<usize>,
    /// The drives that have an activation, in its order.
    pub activations: Vec<(usize, Activation)>,
    /// Degrees of freedom, and tendons, whose summed actuator force is bounded, with their drives.
    pub bounded_dofs: Vec<(usize, Vec<usize>, [f32; 2])>,
    pub bounded_tendons: Vec<(Vec<usize>, [f32; 2])>,
}

/// An [`Actuator`] with its transmission resolved. An absent range is an infinite one.
pub(crate) struct Drive {
    pub support: Support,
    pub length: Length,
    pub activation: Option<Activation>,
    pub control_range: [f32; 2],
    pub force_range: [f32; 2],
}

pub(crate) enum Length {
    /// A free joint's, or a site's.
    Zero,
    Joint {
        coordinate: usize,
        gear: f32,
    },
    Tendon {
        index: usize,
        gear: f32,
    },
    /// A ball joint's rotation vector along the gear. It lives on a circle.
    Circular {
        first_coordinate: usize,
        gear: Vec3<f32>,
    },
}

pub(crate) const UNBOUNDED: [f32; 2] = [f32::NEG_INFINITY, f32::INFINITY];

impl Drives {
    pub fn new(
        model: &Model,
        skeleton: &Skeleton,
        landmarks: &Landmarks,
        tendons: &Tendons,
    ) -> Self {
        let (actuators, mut moments) = (model.actuators().iter().enumerate(), Vec::new());
        let drives = model.actuators().iter().map(|actuator| {
            let Actuator { gear, activation, .. } = *actuator;
            let (support, length) = match actuator.transmission {
                Transmission::Joint(id) => {
                    let terms = (model[id].first_dof..).zip(gear).take(model[id].kind.dof_count());
                    (
                        Support::new(terms.collect(), &mut moments),
                        Length::of_joint(&model[id], gear),
                    )
                }
                Transmission::Tendon(id) => (
                    Support::varying(&tendons.all[id.index()].support.dofs, &mut moments),
                    Length::Tendon { index: id.index(), gear: gear[0] },
                ),
                Transmission::Site(id) => {
                    let dofs = skeleton.dofs_moving_any([landmarks.sites[id.index()].link]);
                    (Support::varying(&dofs, &mut moments), Length::Zero)
                }
            };
            let [control_range, force_range] = [actuator.control_range, actuator.force_range]
                .map(|range| range.unwrap_or(UNBOUNDED));
            Drive { support, length, activation, control_range, force_range }
        });
        let pulling = |wanted: &dyn Fn(Transmission) -> bool| {
            Vec::from_iter(
                actuators.clone().filter(|(_, one)| wanted(one.transmission)).map(|(at, _)| at),
            )
        };
        let bounded_tendons = model.tendon_ids().filter_map(|id| {
            let range = model[id].actuator_force_range?;
            Some((pulling(&|target| target == Transmission::Tendon(id)), range))
        });
        let bounded_dofs = model.joint_ids().filter_map(|id| {
            let range = model[id].actuator_force_range?;
            Some((model[id].first_dof, pulling(&|target| target == Transmission::Joint(id)), range))
        });
        Self {
            drives: drives.collect(),
            moments,
            is_on: model.options().has(Feature::Actuation),
            moving: pulling(&|target| !matches!(target, Transmission::Joint(_))),
            activations: actuators
                .clone()
                .filter_map(|(at, one)| Some((at, one.activation?)))
                .collect(),
            bounded_dofs: bounded_dofs.collect(),
            bounded_tendons: bounded_tendons.collect(),
        }
    }

    pub fn supports(&self) -> impl Iterator<Item = &Support> {
        self.drives.iter().map(|drive| &drive.support)
    }
}

impl Length {
    fn of_joint(&Joint { kind, first_coordinate, .. }: &Joint, [x, y, z, ..]: [f32; 6]) -> Self {
        match kind {
            JointKind::Free => Self::Zero,
            JointKind::Ball => Self::Circular { first_coordinate, gear: Vec3::new(x, y, z) },
            JointKind::Slide | JointKind::Hinge => {
                Self::Joint { coordinate: first_coordinate, gear: x }
            }
        }
    }
}
