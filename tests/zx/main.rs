//! The ZX console's calls and files, against values worked out by hand and an encoder of their own.

mod bones;
mod clips;
mod encode;
mod files;
mod meshes;
mod packs;
mod support;
