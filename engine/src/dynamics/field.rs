//! The arrays that a batch exchanges with its user.

use std::fmt;
use std::str::FromStr;

use super::Stage;
use crate::model::Model;

/// What an array's first axis counts.
#[derive(Clone, Copy)]
enum Per {
    Coordinate,
    Dof,
    Actuator,
    Body,
    Joint,
    Geom,
    Site,
    Tendon,
}

macro_rules! fields {
    ($($(#[$doc:meta])* $field:ident = $name:literal, $per:ident x $width:literal, $stage:expr;)*) => {
        /// An array that describes each world, named and laid out as in MuJoCo.
        ///
        /// Quaternions have w first, matrices are by rows, and spatial vectors have their angular
        /// part first. A body's *tree* is the child of the world that it hangs from, with all below.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        #[non_exhaustive]
        pub enum Field {
            $($(#[$doc])* $field,)*
        }

        impl Field {
            /// Every field.
            pub const ALL: &[Self] = &[$(Self::$field),*];

            /// MuJoCo's name for it.
            pub const fn name(self) -> &'static str {
                match self { $(Self::$field => $name),* }
            }

            /// The last stage that it needs.
            pub(super) const fn stage(self) -> Option<Stage> {
                use Stage::*;
                match self { $(Self::$field => $stage),* }
            }

            const fn layout(self) -> (Per, usize) {
                match self { $(Self::$field => (Per::$per, $width)),* }
            }
        }
    };
}

fields! {
    /// Joint positions.
    Qpos = "qpos", Coordinate x 1, None;
    /// Joint velocities.
    Qvel = "qvel", Dof x 1, None;
    /// Controls.
    Ctrl = "ctrl", Actuator x 1, None;
    /// Each tendon's length.
    TenLength = "ten_length", Tendon x 1, None;
    /// Each body's position.
    Xpos = "xpos", Body x 3, Some(Kinematics);
    /// Each body's orientation, as a quaternion.
    Xquat = "xquat", Body x 4, Some(Kinematics);
    /// Each body's orientation, as a matrix.
    Xmat = "xmat", Body x 9, Some(Kinematics);
    /// Each body's centre of mass.
    Xipos = "xipos", Body x 3, Some(Kinematics);
    /// Each body's principal axes of inertia.
    Ximat = "ximat", Body x 9, Some(Kinematics);
    /// Each joint's anchor, before its own motion.
    Xanchor = "xanchor", Joint x 3, Some(Kinematics);
    /// Each joint's axis, before its own motion.
    Xaxis = "xaxis", Joint x 3, Some(Kinematics);
    /// Each geom's position.
    GeomXpos = "geom_xpos", Geom x 3, Some(Kinematics);
    /// Each geom's orientation.
    GeomXmat = "geom_xmat", Geom x 9, Some(Kinematics);
    /// Each site's position.
    SiteXpos = "site_xpos", Site x 3, Some(Kinematics);
    /// Each site's orientation.
    SiteXmat = "site_xmat", Site x 9, Some(Kinematics);
    /// The centre of mass of each body with all that it carries.
    SubtreeCom = "subtree_com", Body x 3, Some(Kinematics);
    /// Each body's inertia about its tree's centre of mass, in the world's axes: the tensor's xx,
    /// yy, zz, xy, xz and yz, the mass times its own centre's offset, and the mass.
    Cinert = "cinert", Body x 10, Some(Kinematics);
    /// Each degree of freedom's motion about its tree's centre of mass.
    Cdof = "cdof", Dof x 6, Some(Kinematics);
    /// Each body's velocity about its tree's centre of mass.
    Cvel = "cvel", Body x 6, Some(Velocities);
    /// The rate of change of [`Cdof`](Self::Cdof) that the joints before it cause.
    CdofDot = "cdof_dot", Dof x 6, Some(Velocities);
    /// The joint forces that would balance gravity, Coriolis and centrifugal forces.
    QfrcBias = "qfrc_bias", Dof x 1, Some(Inertia);
    /// The joint forces of springs, dampers and the medium.
    QfrcPassive = "qfrc_passive", Dof x 1, Some(Forces);
    /// The joint forces of actuators.
    QfrcActuator = "qfrc_actuator", Dof x 1, Some(Forces);
    /// Joint accelerations if there were no contacts or limits.
    QaccSmooth = "qacc_smooth", Dof x 1, Some(Forces);
    /// Joint accelerations.
    Qacc = "qacc", Dof x 1, Some(Sweeps);
}

impl Field {
    /// The shape of one world's array.
    pub fn shape(self, model: &Model) -> Vec<usize> {
        match self.layout() {
            (per, 1) => vec![per.count(model)],
            (per, width) => vec![per.count(model), width],
        }
    }

    /// How many values one world has.
    pub fn len(self, model: &Model) -> usize {
        let (per, width) = self.layout();
        per.count(model) * width
    }

    /// How many values one world has in all of `fields`: the length of a row that holds them.
    pub fn total_len(fields: &[Self], model: &Model) -> usize {
        fields.iter().map(|field| field.len(model)).sum()
    }
}

impl Per {
    fn count(self, model: &Model) -> usize {
        match self {
            Self::Coordinate => model.coordinate_count(),
            Self::Dof => model.dof_count(),
            Self::Actuator => model.actuators().len(),
            Self::Body => model.bodies().len(),
            Self::Joint => model.joints().len(),
            Self::Geom => model.geoms().len(),
            Self::Site => model.sites().len(),
            Self::Tendon => model.tendons().len(),
        }
    }
}

impl fmt::Display for Field {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.pad(self.name())
    }
}

impl FromStr for Field {
    type Err = UnknownField;

    fn from_str(name: &str) -> Result<Self, UnknownField> {
        let field = Self::ALL.iter().find(|field| field.name() == name);
        field.copied().ok_or_else(|| UnknownField(name.to_owned()))
    }
}

/// A name that no [`Field`] has.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("no field is named {0:?}; the fields are {names}", names = all_names())]
pub struct UnknownField(String);

fn all_names() -> String {
    Field::ALL.iter().map(|field| field.name()).collect::<Vec<_>>().join(", ")
}
