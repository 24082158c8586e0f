//! Tests of the real binary, driven as a user would drive it.

mod arrays;
mod failures;
mod forward;
mod gltf;
mod inspect;
mod record;
mod rollout;
mod run;
mod scene;
mod skin;
mod support;
