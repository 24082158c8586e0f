//! The skeletal animation calls of the Nethercore ZX console, and its asset files.
//!
//! The console keeps its state in globals and skins on a GPU. Here a [`Context`] holds the state,
//! and [`draw_mesh`](Context::draw_mesh) writes the vertices that the console would have drawn.
//!
//! ```
//! use phalanx::animation::zx::{Context, Format};
//! use phalanx::animation::{BoneMatrix, BonePose};
//! use phalanx::glam::Vec3;
//!
//! let at_height = |y: f32| BoneMatrix::from(BonePose::at(Vec3::Y * y));
//! let mut zx = Context::new()?;
//! let skeleton = zx.load_skeleton(&[at_height(0.0), at_height(-1.0)])?;
//! // One vertex, which follows bone 1 alone.
//! let vertex = [0.0, 1.5, 0.0, f32::from_bits(1), 1.0, 0.0, 0.0, 0.0];
//! let mesh = zx.load_mesh(&vertex, Format::SKINNED)?;
//!
//! zx.skeleton_bind(skeleton)?;
//! zx.set_bones(&[at_height(0.0), at_height(3.0)])?;
//! let mut drawn = [0.0; 3];
//! zx.draw_mesh(mesh, &mut drawn)?;
//! assert_eq!(drawn, [0.0, 3.5, 0.0]);
//! # Ok::<(), phalanx::animation::AnimationError>(())
//! ```

mod bones;
mod clip;
mod context;
mod files;
mod format;
mod handles;
mod mesh;
mod pack;

pub use clip::Playback;
pub use context::Context;
pub use files::{read_clip, read_mesh, read_skeleton};
pub use format::Format;
pub use handles::{ClipHandle, MeshHandle, SkeletonHandle};
pub use mesh::Drawable;

/// The most bones of a skeleton, or of one call to [`Context::set_bones`].
pub const MOST_BONES: usize = 256;

/// The most vertices of a mesh.
pub const MOST_VERTICES: usize = 1 << 22;

/// The most indices of a mesh.
pub const MOST_INDICES: usize = 1 << 24;

/// The most bytes of an asset file.
pub const MOST_BYTES: usize = 1 << 25;
