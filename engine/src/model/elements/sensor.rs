//! Sensors.

use std::ops::Range;

use crate::model::{ActuatorId, BodyId, GeomId, JointId, SiteId, TendonId};

/// Something that is measured into `sensordata`.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Sensor {
    /// Unique among sensors.
    pub name: Option<String>,
    /// What it measures.
    pub quantity: Quantity,
    /// Of what.
    pub object: Object,
    /// For a frame's position, orientation or velocity, the frame that it is measured in.
    pub reference: Option<Object>,
    /// The greatest magnitude that a value can read.
    pub cutoff: Option<f32>,
    /// Where its values stand in `sensordata`.
    pub values: Range<usize>,
}

/// What a sensor is on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
#[allow(missing_docs)]
pub enum Object {
    /// A body's own frame: MJCF's `xbody`.
    Body(BodyId),
    /// A body's centre of mass and principal axes: MJCF's `body`.
    Inertial(BodyId),
    Geom(GeomId),
    Site(SiteId),
    Joint(JointId),
    Tendon(TendonId),
    Actuator(ActuatorId),
}

/// Which kind of [`Object`] a name stands for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
#[allow(missing_docs)]
pub enum ObjectKind {
    Body,
    Inertial,
    Geom,
    Site,
    Joint,
    Tendon,
    Actuator,
}

macro_rules! quantities {
    ($($(#[$doc:meta])* $quantity:ident = $name:literal, $width:literal of $kind:expr;)*) => {
        /// What a [`Sensor`] measures. A *frame* is a body's, its inertial one, a geom's or a site's.
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        #[non_exhaustive]
        pub enum Quantity {
            $($(#[$doc])* $quantity,)*
        }

        impl Quantity {
            /// Every quantity.
            pub const ALL: &[Self] = &[$(Self::$quantity),*];

            /// Its element's name in MJCF.
            pub const fn name(self) -> &'static str {
                match self { $(Self::$quantity => $name),* }
            }

            /// How many values it has.
            pub const fn width(self) -> usize {
                match self { $(Self::$quantity => $width),* }
            }

            /// What it is measured on, or `None` for any frame.
            pub(crate) const fn object_kind(self) -> Option<ObjectKind> {
                use ObjectKind::*;
                match self { $(Self::$quantity => $kind),* }
            }
        }
    };
}

quantities! {
    /// The position of a hinge or slide.
    JointPosition = "jointpos", 1 of Some(Joint);
    /// The speed of a hinge or slide.
    JointVelocity = "jointvel", 1 of Some(Joint);
    /// The sum of the actuators' forces on a hinge or slide.
    JointActuatorForce = "jointactuatorfrc", 1 of Some(Joint);
    /// A ball joint's quaternion.
    BallRotation = "ballquat", 4 of Some(Joint);
    /// A ball joint's angular velocity.
    BallVelocity = "ballangvel", 3 of Some(Joint);
    /// A tendon's length.
    TendonLength = "tendonpos", 1 of Some(Tendon);
    /// The rate of a tendon's length.
    TendonVelocity = "tendonvel", 1 of Some(Tendon);
    /// The sum of the actuators' forces on a tendon.
    TendonActuatorForce = "tendonactuatorfrc", 1 of Some(Tendon);
    /// An actuator's length.
    ActuatorLength = "actuatorpos", 1 of Some(Actuator);
    /// The rate of an actuator's length.
    ActuatorVelocity = "actuatorvel", 1 of Some(Actuator);
    /// An actuator's force, before its gear.
    ActuatorForce = "actuatorfrc", 1 of Some(Actuator);
    /// A site's acceleration less gravity, in its own axes.
    Accelerometer = "accelerometer", 3 of Some(Site);
    /// A site's velocity, in its own axes.
    Velocimeter = "velocimeter", 3 of Some(Site);
    /// A site's angular velocity, in its own axes.
    Gyro = "gyro", 3 of Some(Site);
    /// The magnetic field, in a site's axes.
    Magnetometer = "magnetometer", 3 of Some(Site);
    /// The sum of the normal forces of those contacts of a site's body that are in or over its zone.
    Touch = "touch", 1 of Some(Site);
    /// The force that a site's body gets from its parent, in the site's axes.
    Force = "force", 3 of Some(Site);
    /// The torque that goes with that force, about the site.
    Torque = "torque", 3 of Some(Site);
    /// How far it is along a site's z axis to a geom of another body, or −1 if there is none.
    Rangefinder = "rangefinder", 1 of Some(Site);
    /// Where a frame is.
    FramePosition = "framepos", 3 of None;
    /// How a frame is turned.
    FrameRotation = "framequat", 4 of None;
    /// A frame's x axis.
    FrameXAxis = "framexaxis", 3 of None;
    /// A frame's y axis.
    FrameYAxis = "frameyaxis", 3 of None;
    /// A frame's z axis.
    FrameZAxis = "framezaxis", 3 of None;
    /// A frame's velocity.
    FrameLinearVelocity = "framelinvel", 3 of None;
    /// A frame's angular velocity.
    FrameAngularVelocity = "frameangvel", 3 of None;
    /// A frame's acceleration less gravity, in the world's axes.
    FrameLinearAcceleration = "framelinacc", 3 of None;
    /// A frame's angular acceleration, in the world's axes.
    FrameAngularAcceleration = "frameangacc", 3 of None;
    /// The centre of mass of a body with all that it carries.
    SubtreeCenter = "subtreecom", 3 of Some(Body);
    /// The velocity of that centre.
    SubtreeVelocity = "subtreelinvel", 3 of Some(Body);
    /// The angular momentum about that centre.
    SubtreeAngularMomentum = "subtreeangmom", 3 of Some(Body);
}

impl Quantity {
    /// Whether it can be measured in a frame other than the world's.
    pub(crate) fn takes_reference(self) -> bool {
        self.object_kind().is_none()
            && !matches!(self, Self::FrameLinearAcceleration | Self::FrameAngularAcceleration)
    }
}
