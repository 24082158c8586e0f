//! Recordings, read back by the engine's glTF reader.

mod characters;
mod materials;
mod morphs;
mod props;
mod support;
