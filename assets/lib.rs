//! Phalanx's own models. They are a crate so that they go wherever a package that needs them goes.

macro_rules! texts {
    ($($name:literal),*) => { &[$(($name, include_str!(concat!($name, ".xml")))),*] };
}

/// Each one's name and MJCF text.
pub const MODELS: &[(&str, &str)] = texts!("cartpole", "humanoid", "pendulum", "quadruped");
