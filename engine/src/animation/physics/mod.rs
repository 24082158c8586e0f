//! Where animation meets physics: bones that ride on a ragdoll's bodies, or on a robot's.

mod build;
mod fit;
mod link;
mod puppet;
mod ragdoll;
mod riders;
mod spec;
mod stored;

use std::f32::consts::FRAC_1_SQRT_2;

use glam::Quat;
pub use puppet::Puppet;
pub use ragdoll::Ragdoll;
pub use spec::{Limb, RagdollSpec};

/// Turns glTF's axes into a world's: a quarter turn about x, so y points up along z, and a character
/// that faces z comes to face −y.
///
/// Nothing applies it for you. It is the rotation of a placement that stands a character upright.
pub const Y_UP: Quat = Quat::from_xyzw(FRAC_1_SQRT_2, 0.0, 0.0, FRAC_1_SQRT_2);
