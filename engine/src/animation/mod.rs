//! Skeletal animation: characters from glTF, clips, crowds of poses, skinning and ragdolls.
//!
//! A frame has three stages, and each works on a whole crowd. [`Poses`] samples and blends
//! [`Clip`]s, then composes them into a palette of [`BoneMatrix`]es for each character. A GPU can
//! take those as they are, or a [`Skinner`] moves a [`SkinnedMesh`] by them.
//!
//! ```no_run
//! use phalanx::animation::{BoneMatrix, Character, Poses, Skinner, VertexLayout};
//!
//! let character = Character::from_file("assets/character.glb")?;
//! let (walk, part) = (&character.clips()[0], &character.parts()[0]);
//! let mut poses = Poses::new(character.skeleton(), 100)?;
//! let mut skinner = Skinner::new(VertexLayout::NORMALS)?;
//! let mut palettes = vec![BoneMatrix::IDENTITY; 100 * part.skin.joint_count()];
//! let mut vertices = vec![0.0; 100 * 6 * part.mesh.vertex_count()];
//!
//! let playheads: Vec<_> = (0..100).map(|walker| walk.looped(0.1 * f64::from(walker))).collect();
//! poses.sample(&playheads)?;
//! poses.palettes(&part.skin, &mut palettes)?;
//! skinner.skin(&part.mesh, &palettes, &mut vertices)?;
//! # Ok::<(), phalanx::animation::AnimationError>(())
//! ```
//!
//! Animation data keeps its file's axes and units, until a placement such as [`Y_UP`] stands it in a
//! world. Work is spread over the current rayon pool, and
//! a character has the same bits in any crowd, on any number of threads and on any back end.

mod character;
mod clip;
mod error;
mod gltf;
mod matrix;
mod mesh;
mod physics;
mod poses;
mod scratch;
mod skeleton;
mod skin;
mod skinning;
pub mod zx;

pub use character::{Character, Part, Surface};
pub use clip::{Clip, Interpolation, Playhead, Property, RootMotion, Track};
pub use error::AnimationError;
pub use matrix::{BoneMatrix, BonePose};
pub use mesh::{Mesh, MorphTarget};
pub use physics::{Limb, Puppet, Ragdoll, RagdollSpec, Y_UP};
pub use poses::{BoneMask, Layer, Poses};
pub use skeleton::{Bone, Skeleton};
pub use skin::Skin;
pub use skinning::{SkinnedMesh, Skinner, VertexLayout};
