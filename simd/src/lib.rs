//! SIMD lanes, wide maths, and collision and smoothing kernels for the Phalanx physics engine.
//!
//! It is internal to Phalanx, and has no stable API.
//!
//! A kernel is written once, generic over [`Lanes`], and a [`Backend`] runs it with the
//! instructions that the processor has. Every operation is a correctly rounded IEEE 754 one, in a
//! fixed order, so all back ends give the same bits.
//!
//! ```
//! use phalanx_simd::{Backend, Kernel, Lanes, Pack};
//!
//! struct Roots<'a>(&'a mut Pack);
//!
//! impl Kernel for Roots<'_> {
//!     type Output = ();
//!
//!     #[inline(always)]
//!     fn run<L: Lanes>(self) {
//!         for part in 0..L::PARTS {
//!             L::load(self.0, part).sqrt().store(self.0, part);
//!         }
//!     }
//! }
//!
//! let mut pack = Pack::splat(9.0);
//! Backend::fastest().run(Roots(&mut pack));
//! assert_eq!(pack, Pack::splat(3.0));
//! ```

mod backend;
pub mod collide;
mod lanes;
mod math;
mod pack;
mod picks;
mod prefetch;
mod rows;
mod shared;
pub mod smoothing;
mod streams;

pub use backend::{Backend, Kernel, PairedKernel};
pub use lanes::{Lanes, Mask, Wide};
pub use math::{
    Affine, Force, Frame, Inertia, Mat3, Motion, Quat, Stiffness, Symmetric3, Transform, Vec3,
    atan2, sin_cos,
};
pub use pack::{Pack, Quad};
pub use picks::{Picked, Picks};
pub use prefetch::prefetch;
pub use rows::Row;
pub use shared::SharedPack;
pub use streams::Streams;
