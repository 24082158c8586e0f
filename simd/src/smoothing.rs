//! The kernels of smoothed particle hydrodynamics, from Müller, Charypar and Gross (2003).
//!
//! Each is a function of a distance `r`, and is zero beyond the smoothing radius `h`. They are taken
//! in `q = r / h` and without their constant factors, which a sum over neighbours applies once.

use std::f32::consts::PI;

use crate::Lanes;

/// `W = 315 / (64π h³) · (1 − q²)³`, for density.
#[derive(Clone, Copy, Debug)]
pub struct Poly6;

/// `−dW/dr = 45 / (π h⁴) · (1 − q)²`, for pressure. It does not vanish as particles meet.
#[derive(Clone, Copy, Debug)]
pub struct Spiky;

/// `∇²W = 45 / (π h⁵) · (1 − q)`, for viscosity. It is never negative.
#[derive(Clone, Copy, Debug)]
pub struct Viscous;

impl Poly6 {
    /// What [`shape`](Self::shape) is to be multiplied by, for `h = 1`.
    pub const FACTOR: f32 = 315.0 / (64.0 * PI);

    /// From `q²`.
    #[inline(always)]
    pub fn shape<L: Lanes>(square: L) -> L {
        let room = room(square);
        room * room * room
    }

    /// Its integral over a plane at the distance `q`, for `h = 1`.
    #[inline(always)]
    pub fn over_plane<L: Lanes>(distance: L) -> L {
        let room = room(distance * distance);
        (room * room) * (room * room) * (315.0 / 256.0)
    }
}

impl Spiky {
    /// What [`shape`](Self::shape) is to be multiplied by, for `h = 1`.
    pub const FACTOR: f32 = 45.0 / PI;

    /// From `q`.
    #[inline(always)]
    pub fn shape<L: Lanes>(distance: L) -> L {
        room(distance) * room(distance)
    }

    /// The integral of its part along the normal over a plane at the distance `q`, for `h = 1`.
    #[inline(always)]
    pub fn over_plane<L: Lanes>(distance: L) -> L {
        Self::shape(distance) * room(distance) * distance * 30.0
    }

    /// The same for its part along a direction in the plane, times the offset in that direction.
    #[inline(always)]
    pub fn along_plane<L: Lanes>(distance: L) -> L {
        Self::shape(distance) * Self::shape(distance) * (L::one() + distance * 4.0) * 1.5
    }
}

impl Viscous {
    /// What [`shape`](Self::shape) is to be multiplied by, for `h = 1`.
    pub const FACTOR: f32 = 45.0 / PI;

    /// From `q`.
    #[inline(always)]
    pub fn shape<L: Lanes>(distance: L) -> L {
        room(distance)
    }

    /// Its integral over a plane at the distance `q`, for `h = 1`.
    #[inline(always)]
    pub fn over_plane<L: Lanes>(distance: L) -> L {
        Spiky::shape(distance) * (L::one() + distance + distance) * 15.0
    }
}

/// What is left of one, or zero. It is zero for NaN too.
#[inline(always)]
fn room<L: Lanes>(value: L) -> L {
    (L::one() - value).max(L::zero())
}
