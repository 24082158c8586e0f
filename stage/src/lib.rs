//! What Phalanx's worlds look like, as plain data, with no graphics dependency.
//!
//! A [`Stage`] holds one moment. For each frame, clear it and add what is to be seen. `phalanx-render`
//! draws it, and a [`Recording`] writes the frames as animated glTF.
//!
//! ```
//! use phalanx::{Batch, Model};
//! use phalanx_stage::Stage;
//!
//! let xml = r#"<mujoco><worldbody><body><freejoint/><geom size="1"/></body></worldbody></mujoco>"#;
//! let mut batch = Batch::new(&Model::from_xml(xml)?, 100)?;
//! let mut stage = Stage::new();
//! for _ in 0..10 {
//!     batch.step(10);
//!     stage.clear();
//!     stage.add_batch(&batch, 4);
//! }
//! assert_eq!(stage.props.len(), 4);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

#![forbid(unsafe_code)]

mod costume;
mod figure;
mod looks;
mod markers;
mod meshes;
mod models;
mod paints;
mod pick;
mod record;
mod scenery;
mod stage;
mod wardrobe;
mod worlds;

pub use figure::{Figure, Palette, Skinned};
pub use looks::{Look, Wearer};
pub use pick::Pick;
pub use record::{RecordError, Recording};
pub use scenery::{Floor, Origin, Owner, Particles, Piece, Prop, Role, Sheet};
pub use stage::Stage;
