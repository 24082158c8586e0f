//! The numbers of a model that can differ from world to world.
//!
//! They stand once, in the mechanism, and each worker has a wide copy. A section that is set for any
//! world becomes a column of the batch, and is read into that copy before a pack is worked on.

mod inertias;

use std::ops::{Index, IndexMut, Range};

use phalanx_simd::{Vec3, Wide};

use super::state::{ColumnMut, ColumnRef, vector_at};
use crate::model::{Feature, Joint, Model};

macro_rules! sections {
    ($($(#[$doc:meta])* $name:ident,)*) => {
        /// One array of the parameters.
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub(crate) enum Section {
            $($(#[$doc])* $name,)*
        }

        impl Section {
            const ALL: &[Self] = &[$(Self::$name),*];
        }
    };
}

sections! {
    MocapPositions,
    MocapRotations,
    EqualityStates,
    BodyLoads,
    JointLoads,
    Gravity,
    Masses,
    Moments,
    Centers,
    Armatures,
    Stiffnesses,
    Dampings,
    FrictionLosses,
    GeomFrictions,
    PairFrictions,
    Gains,
    Biases,
    /// The rest are derived. Ten for each link, about its origin and in its axes.
    LinkInertias,
    /// How easily each body gives way to a force and to a torque, at the reference positions.
    BodyWeights,
    DofWeights,
    TendonWeights,
    /// Each actuator's force for a unit of speed, with any damping ratio worked out.
    SpeedBiases,
    /// Eight for each body, unless it is in a vacuum.
    Drags,
}

impl Section {
    /// Whether it is part of an episode, and so is reset with the state.
    pub fn is_input(self) -> bool {
        self as usize <= Self::JointLoads as usize
    }

    /// What the model must have switched on for it to be anything but zero.
    pub fn feature(self) -> Option<Feature> {
        match self {
            Self::Gravity => Some(Feature::Gravity),
            Self::Stiffnesses => Some(Feature::Springs),
            Self::Dampings => Some(Feature::Dampers),
            Self::FrictionLosses => Some(Feature::FrictionLoss),
            Self::Gains | Self::Biases => Some(Feature::Actuation),
            _ => None,
        }
    }

    /// The sections that must be derived again when it changes.
    pub fn dependents(self, model: &Model) -> Sections {
        use Section::*;
        let of_inertia = matches!(self, Masses | Moments | Centers | Armatures);
        let mut dependents = match self {
            _ if of_inertia => {
                vec![LinkInertias, BodyWeights, DofWeights, TendonWeights, SpeedBiases, Drags]
            }
            Gains | Biases => vec![SpeedBiases],
            _ => Vec::new(),
        };
        let has_tuned_springs = model.joints().iter().any(|joint| joint.spring_damper.is_some());
        if has_tuned_springs && (of_inertia || matches!(self, Stiffnesses | Dampings)) {
            dependents.extend([Stiffnesses, Dampings]);
        }
        dependents.into_iter().fold(Sections::default(), Sections::with)
    }
}

/// A set of sections.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Sections(u32);

impl Sections {
    /// Whether any section is derived from these.
    pub fn has_dependents(self, model: &Model) -> bool {
        Section::ALL
            .iter()
            .any(|&section| self.has(section) && !section.dependents(model).is_empty())
    }

    pub fn has(self, section: Section) -> bool {
        self.0 >> section as u32 & 1 == 1
    }

    pub fn is_empty(self) -> bool {
        self.0 == 0
    }

    pub fn with(self, section: Section) -> Self {
        Self(self.0 | 1 << section as u32)
    }

    pub fn union(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

#[derive(Clone)]
pub(crate) struct Parameters<L> {
    sections: [Vec<L>; Section::ALL.len()],
    /// Those that may differ from the model's.
    pub varying: Sections,
}

impl Parameters<f32> {
    /// The model's own. Those that are derived are still empty.
    pub fn given(model: &Model) -> Self {
        fn each<E, V: IntoIterator<Item = f32>>(
            all: impl IntoIterator<Item = E>,
            of: impl Fn(E) -> V,
        ) -> Vec<f32> {
            all.into_iter().flat_map(of).collect()
        }
        let by_dof = |of: fn(&Joint) -> f32| {
            each(model.joints(), |joint| std::iter::repeat_n(of(joint), joint.kind.dof_count()))
        };
        let (bodies, mocaps) = (model.bodies(), || model.mocap_bodies().map(|body| body.pose));
        let sections = std::array::from_fn(|index| match Section::ALL[index] {
            Section::MocapPositions => each(mocaps(), |pose| pose.position.to_array()),
            Section::MocapRotations => {
                each(mocaps().map(|pose| pose.rotation), |q| [q.w, q.x, q.y, q.z])
            }
            Section::EqualityStates => each(model.equalities(), |one| [f32::from(one.is_active)]),
            Section::BodyLoads => vec![0.0; 6 * bodies.len()],
            Section::JointLoads => vec![0.0; model.dof_count()],
            Section::Gravity => model.options().gravity.to_array().into(),
            Section::Masses => each(bodies, |body| [body.inertial.mass]),
            Section::Moments => each(bodies, |body| body.inertial.moments.to_array()),
            Section::Centers => each(bodies, |body| body.inertial.frame.position.to_array()),
            Section::Armatures => by_dof(|joint| joint.armature),
            Section::Stiffnesses => each(model.joints(), |joint| [joint.stiffness]),
            Section::Dampings => by_dof(|joint| joint.damping),
            Section::FrictionLosses => by_dof(|joint| joint.friction_loss.force),
            Section::GeomFrictions => each(model.geoms(), |geom| geom.friction),
            Section::PairFrictions => each(model.explicit_pairs(), |pair| pair.friction),
            Section::Gains => each(model.actuators(), |actuator| actuator.gain),
            Section::Biases => each(model.actuators(), |actuator| actuator.bias),
            _ => Vec::new(),
        });
        Self { sections, varying: Sections::default() }
    }

    pub fn widened<L: Wide>(&self) -> Parameters<L> {
        let widen = |values: &Vec<f32>| values.iter().copied().map(L::splat).collect();
        Parameters { sections: self.sections.each_ref().map(widen), varying: self.varying }
    }

    /// Where each of some sections stands in a column that holds only them.
    pub fn layout(&self, sections: Sections) -> impl Iterator<Item = (Section, Range<usize>)> {
        Section::ALL.iter().filter(move |&&one| sections.has(one)).scan(0, |end, &section| {
            *end += self[section].len();
            Some((section, *end - self[section].len()..*end))
        })
    }
}

impl<L: Wide> Parameters<L> {
    #[inline(always)]
    pub fn vector(&self, section: Section, index: usize) -> Vec3<L> {
        vector_at(&self[section], 3 * index)
    }

    /// Takes in a pack's column of the sections that vary.
    #[inline(always)]
    pub fn load(&mut self, column: ColumnRef) {
        for (index, value) in self.varying_mut().enumerate() {
            *value = column.get(index);
        }
    }

    #[inline(always)]
    pub fn store(&mut self, mut column: ColumnMut) {
        for (index, value) in self.varying_mut().enumerate() {
            column.set(index, *value);
        }
    }

    #[inline(always)]
    fn varying_mut(&mut self) -> impl Iterator<Item = &mut L> {
        let sections = self.sections.iter_mut().zip(Section::ALL);
        sections.filter(|&(_, &section)| self.varying.has(section)).flat_map(|(values, _)| values)
    }
}

impl<L> Index<Section> for Parameters<L> {
    type Output = Vec<L>;

    #[inline(always)]
    fn index(&self, section: Section) -> &Vec<L> {
        &self.sections[section as usize]
    }
}

impl<L> IndexMut<Section> for Parameters<L> {
    #[inline(always)]
    fn index_mut(&mut self, section: Section) -> &mut Vec<L> {
        &mut self.sections[section as usize]
    }
}
