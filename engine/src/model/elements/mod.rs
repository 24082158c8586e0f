//! The elements of a compiled model. Units are SI, angles are radians, and every value is finite.

mod actuator;
mod body;
mod equality;
mod geom;
mod joint;
mod sensor;
mod tendon;

pub use actuator::{Activation, ActivationDynamics, Actuator, Transmission};
pub use body::{Body, Inertial, Keyframe};
pub use equality::{Coupling, Equality};
pub use geom::{ContactPair, Geom, Site};
pub use joint::{FrictionLoss, Joint, JointKind, Limit};
pub use sensor::{Object, ObjectKind, Quantity, Sensor};
pub use tendon::{Route, Tendon, Waypoint};
