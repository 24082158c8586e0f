//! Phalanx's own models. They are a crate so that they go wherever a package that needs them goes.
//!
//! It is internal to Phalanx, and has no stable API.

/// The MJCF text of a four-legged robot.
pub const QUADRUPED: &str = include_str!("quadruped.xml");

/// A skinned figure as a `.glb` file, with the clips `walk`, `run`, `idle` and `wave`.
pub const CHARACTER: &[u8] = include_bytes!("character.glb");

/// Each robot's name and MJCF text.
pub const MODELS: &[(&str, &str)] = &[
    ("cartpole", include_str!("cartpole.xml")),
    ("humanoid", include_str!("humanoid.xml")),
    ("pendulum", include_str!("pendulum.xml")),
    ("quadruped", QUADRUPED),
];
