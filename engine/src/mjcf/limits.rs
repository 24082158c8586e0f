//! Limits on what the loader reads, far above real models. They bound its time, memory and stack.

/// Of a model's files together.
pub const MOST_BYTES: usize = 32 << 20;
/// Of a model's files together.
pub const MOST_ELEMENTS: usize = 200_000;
/// Of a model's files together.
pub const MOST_ATTRIBUTES: usize = 1_000_000;
/// The XML parser's check for repeats is quadratic in this.
pub const MOST_ATTRIBUTES_OF_ONE_ELEMENT: usize = 100;
/// In one file. The XML parser's handling of them is quadratic too.
pub const MOST_NAMESPACES: usize = 16;
/// In one file. A bare one is escaped for the XML parser, which makes it five bytes.
pub const MOST_AMPERSANDS: usize = 1_000_000;
/// Through includes too. The element tree is made and dropped recursively.
pub const MOST_NESTING: usize = 512;
/// Of an element or a class, whose name may be compared once for each element that inherits it.
pub const MOST_BYTES_OF_ONE_NAME: usize = 1024;
pub const MOST_INCLUDE_DEPTH: usize = 32;
pub const MOST_FILES: usize = 4096;
pub const MOST_CLASSES: usize = 10_000;
/// Of a model's meshes and heightfields together, and again of its textures.
pub const MOST_ASSET_BYTES: usize = 1 << 30;
/// Of a model's heightfields together.
pub const MOST_HEIGHTS: usize = 1 << 25;
