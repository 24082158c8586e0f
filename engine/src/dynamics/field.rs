//! The arrays that a batch exchanges with its user.

use std::fmt;
use std::str::FromStr;

use super::Stage;
use super::parameters::Section;
use super::state::Columns;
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
    Activation,
    Mocap,
    Equality,
    ExplicitPair,
    SensorValue,
    /// An axis of space.
    Axis,
}

/// Where a field comes from.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Source {
    /// A column of the state.
    State,
    Parameter(Section),
    /// The stages up to this one.
    Derived(Stage),
}

macro_rules! fields {
    ($($(#[$doc:meta])* $field:ident = $name:literal, $per:ident x $width:literal, $source:expr;)*) => {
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

            pub(crate) const fn source(self) -> Source {
                use Section::*;
                use Source::*;
                use Stage::*;
                match self { $(Self::$field => $source),* }
            }

            const fn layout(self) -> (Per, usize) {
                match self { $(Self::$field => (Per::$per, $width)),* }
            }
        }
    };
}

fields! {
    /// Joint positions.
    Qpos = "qpos", Coordinate x 1, State;
    /// Joint velocities.
    Qvel = "qvel", Dof x 1, State;
    /// Controls.
    Ctrl = "ctrl", Actuator x 1, State;
    /// The activations of those actuators that have one.
    Act = "act", Activation x 1, State;
    /// Where each mocap body is.
    MocapPos = "mocap_pos", Mocap x 3, Parameter(MocapPositions);
    /// How each mocap body is turned.
    MocapQuat = "mocap_quat", Mocap x 4, Parameter(MocapRotations);
    /// Whether each equality is switched on: 1 or 0.
    EqActive = "eq_active", Equality x 1, Parameter(EqualityStates);
    /// A force on each body's centre of mass and then a torque, in the world's axes.
    XfrcApplied = "xfrc_applied", Body x 6, Parameter(BodyLoads);
    /// A force on each degree of freedom.
    QfrcApplied = "qfrc_applied", Dof x 1, Parameter(JointLoads);
    /// The acceleration of free fall.
    Gravity = "gravity", Axis x 1, Parameter(Gravity);
    /// Each body's mass.
    BodyMass = "body_mass", Body x 1, Parameter(Masses);
    /// Each body's principal moments of inertia.
    BodyInertia = "body_inertia", Body x 3, Parameter(Moments);
    /// Each body's centre of mass, in its own frame.
    BodyIpos = "body_ipos", Body x 3, Parameter(Centers);
    /// Each degree of freedom's rotor inertia.
    DofArmature = "dof_armature", Dof x 1, Parameter(Armatures);
    /// Each degree of freedom's damping.
    DofDamping = "dof_damping", Dof x 1, Parameter(Dampings);
    /// Each degree of freedom's dry friction.
    DofFrictionloss = "dof_frictionloss", Dof x 1, Parameter(FrictionLosses);
    /// Each joint's stiffness.
    JntStiffness = "jnt_stiffness", Joint x 1, Parameter(Stiffnesses);
    /// Each geom's sliding, torsional and rolling friction.
    GeomFriction = "geom_friction", Geom x 3, Parameter(GeomFrictions);
    /// Each explicit pair's five coefficients of friction.
    PairFriction = "pair_friction", ExplicitPair x 5, Parameter(PairFrictions);
    /// Each [`Actuator`](crate::Actuator)'s three gains.
    ActuatorGainprm = "actuator_gainprm", Actuator x 3, Parameter(Gains);
    /// Each [`Actuator`](crate::Actuator)'s three biases, with a damping ratio as it was given.
    ActuatorBiasprm = "actuator_biasprm", Actuator x 3, Parameter(Biases);
    /// The rate of each tendon's length.
    TenVelocity = "ten_velocity", Tendon x 1, Derived(Velocities);
    /// Each tendon's length.
    TenLength = "ten_length", Tendon x 1, Derived(Velocities);
    /// Each body's position.
    Xpos = "xpos", Body x 3, Derived(Kinematics);
    /// Each body's orientation, as a quaternion.
    Xquat = "xquat", Body x 4, Derived(Kinematics);
    /// Each body's orientation, as a matrix.
    Xmat = "xmat", Body x 9, Derived(Kinematics);
    /// Each body's centre of mass.
    Xipos = "xipos", Body x 3, Derived(Kinematics);
    /// Each body's principal axes of inertia.
    Ximat = "ximat", Body x 9, Derived(Kinematics);
    /// Each joint's anchor, before its own motion.
    Xanchor = "xanchor", Joint x 3, Derived(Kinematics);
    /// Each joint's axis, before its own motion.
    Xaxis = "xaxis", Joint x 3, Derived(Kinematics);
    /// Each geom's position.
    GeomXpos = "geom_xpos", Geom x 3, Derived(Kinematics);
    /// Each geom's orientation.
    GeomXmat = "geom_xmat", Geom x 9, Derived(Kinematics);
    /// Each site's position.
    SiteXpos = "site_xpos", Site x 3, Derived(Kinematics);
    /// Each site's orientation.
    SiteXmat = "site_xmat", Site x 9, Derived(Kinematics);
    /// The centre of mass of each body with all that it carries.
    SubtreeCom = "subtree_com", Body x 3, Derived(Kinematics);
    /// Each body's inertia about its tree's centre of mass, in the world's axes: the tensor's xx,
    /// yy, zz, xy, xz and yz, the mass times its own centre's offset, and the mass.
    Cinert = "cinert", Body x 10, Derived(Kinematics);
    /// Each degree of freedom's motion about its tree's centre of mass.
    Cdof = "cdof", Dof x 6, Derived(Kinematics);
    /// Each body's velocity about its tree's centre of mass.
    Cvel = "cvel", Body x 6, Derived(Velocities);
    /// The rate of change of [`Cdof`](Self::Cdof) that the joints before it cause.
    CdofDot = "cdof_dot", Dof x 6, Derived(Velocities);
    /// The joint forces that would balance gravity, Coriolis and centrifugal forces.
    QfrcBias = "qfrc_bias", Dof x 1, Derived(Bias);
    /// The joint forces of springs, dampers, the medium and gravity compensation.
    QfrcPassive = "qfrc_passive", Dof x 1, Derived(Forces);
    /// The joint forces of actuators.
    QfrcActuator = "qfrc_actuator", Dof x 1, Derived(Forces);
    /// Each actuator's force, before its gear.
    ActuatorForce = "actuator_force", Actuator x 1, Derived(Forces);
    /// Joint accelerations if there were no constraints.
    QaccSmooth = "qacc_smooth", Dof x 1, Derived(Forces);
    /// The joint forces of contacts, limits, dry friction and equalities.
    QfrcConstraint = "qfrc_constraint", Dof x 1, Derived(Solve);
    /// Joint accelerations.
    Qacc = "qacc", Dof x 1, Derived(Solve);
    /// The wrench on each body from contacts, connects, welds, spatial tendons and the user, about its tree's centre of
    /// mass.
    CfrcExt = "cfrc_ext", Body x 6, Derived(Solve);
    /// The sum of the contact forces on each body, in the world's axes. MuJoCo has no such array.
    ContactForce = "contact_force", Body x 3, Derived(Solve);
    /// Each [`Sensor`](crate::Sensor)'s values in turn.
    Sensordata = "sensordata", SensorValue x 1, Derived(Solve);
}

impl Field {
    /// Whether it can be set. The others follow from those that can.
    pub const fn is_settable(self) -> bool {
        !matches!(self.source(), Source::Derived(_))
    }

    /// The last stage that it needs.
    pub(super) fn stage(self, model: &Model) -> Option<Stage> {
        match self.source() {
            _ if self == Self::Sensordata => {
                model.sensors().iter().map(super::sensing::stage_for).max()
            }
            Source::Derived(stage) => Some(stage),
            _ => None,
        }
    }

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
            Self::Activation => model.activation_count(),
            Self::Mocap => model.mocap_bodies().count(),
            Self::Equality => model.equalities().len(),
            Self::ExplicitPair => model.explicit_pairs().len(),
            Self::SensorValue => model.sensors().last().map_or(0, |sensor| sensor.values.end),
            Self::Axis => 3,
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

impl<T> Columns<T> {
    /// The column that holds a field, if it is part of the state.
    pub fn of(self, field: Field) -> Option<T> {
        match field {
            Field::Qpos => Some(self.positions),
            Field::Qvel => Some(self.velocities),
            Field::Ctrl => Some(self.controls),
            Field::Act => Some(self.activations),
            _ => None,
        }
    }
}
