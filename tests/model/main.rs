//! Tests of the MJCF loader and the model builder.

mod actuators;
mod assets;
mod builder;
mod contacts;
mod defaults;
mod errors;
mod files;
mod frames;
mod images;
mod inertia;
mod joints;
mod limits;
mod materials;
mod support;
mod textures;
mod unsupported;
mod uvs;
