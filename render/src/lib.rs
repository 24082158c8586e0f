//! Draws a [`Stage`](phalanx_stage::Stage) with wgpu: instanced, physically based, with shadows, and
//! skinned on the GPU.
//!
//! A [`Renderer`] draws into memory, and needs no display. With the feature `window`, `view` shows a
//! simulation as it runs.
//!
//! ```no_run
//! use phalanx::{Batch, Model};
//! use phalanx_render::{Camera, Renderer};
//! use phalanx_stage::Stage;
//!
//! let batch = Batch::new(&Model::from_file("assets/quadruped.xml")?, 9)?;
//! let mut stage = Stage::new();
//! stage.add_batch(&batch, 9);
//! let mut camera = Camera::default();
//! camera.frame(stage.bounds().ok_or("nothing to see")?, 4.0 / 3.0);
//! let picture = Renderer::new()?.picture(&stage, &camera, [640, 480])?;
//! std::fs::write("robots.png", picture.encoded())?;
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

#![forbid(unsafe_code)]

mod cache;
mod camera;
mod canvas;
mod draws;
mod error;
mod follower;
mod globals;
mod gpu;
mod materials;
mod meshes;
mod pipelines;
mod renderer;
mod skinning;
#[cfg(feature = "window")]
mod viewer;

pub use camera::Camera;
pub use error::RenderError;
pub use follower::Follower;
pub use renderer::Renderer;
#[cfg(feature = "window")]
pub use viewer::{Overlays, Subject, SubjectError, view};
