//! The `wide` back end, whose instructions are fixed when the crate is built.

use std::ops::{Add, BitAnd, BitOr, BitXor, Div, Mul, Neg, Not, Sub};

use bytemuck::cast;
use wide::{f32x4, f32x8};

use super::{Lanes, Mask, Wide, derived_operators, rows_of_packs};
use crate::{Pack, Quad};

#[derive(Clone, Copy, Debug, Default)]
pub struct Portable(f32x8);

/// Each lane has all of its bits set, or none.
#[derive(Clone, Copy, Debug)]
pub struct PortableMask(f32x8);

macro_rules! forward_operators {
    ($type:ty: $($operator:ident $method:ident),*) => {$(
        impl $operator for $type {
            type Output = Self;

            #[inline(always)]
            fn $method(self, other: Self) -> Self {
                Self(self.0.$method(other.0))
            }
        }
    )*};
}

forward_operators!(Portable: Add add, Sub sub, Mul mul, Div div);
forward_operators!(PortableMask: BitAnd bitand, BitOr bitor, BitXor bitxor);
derived_operators!(Portable);

impl Neg for Portable {
    type Output = Self;

    #[inline(always)]
    fn neg(self) -> Self {
        Self(self.0 ^ f32x8::splat(-0.0))
    }
}

impl Not for PortableMask {
    type Output = Self;

    #[inline(always)]
    fn not(self) -> Self {
        self ^ Self::splat(true)
    }
}

impl Wide for Portable {
    type Mask = PortableMask;
    type Array = [f32; 8];

    const WIDTH: usize = 8;

    #[inline(never)]
    fn vectorize<R>(body: impl FnOnce() -> R) -> R {
        body()
    }

    #[inline(always)]
    fn splat(value: f32) -> Self {
        Self(f32x8::splat(value))
    }

    #[inline(always)]
    fn from_array(values: &[f32; 8]) -> Self {
        Self(f32x8::from_array(*values))
    }

    #[inline(always)]
    fn to_array(self) -> [f32; 8] {
        self.0.to_array()
    }

    rows_of_packs!();

    #[inline(always)]
    fn sqrt(self) -> Self {
        Self(self.0.sqrt())
    }

    #[inline(always)]
    fn abs(self) -> Self {
        Self(self.0.abs())
    }

    #[inline(always)]
    fn less(self, other: Self) -> PortableMask {
        PortableMask(self.0.simd_lt(other.0))
    }

    #[inline(always)]
    fn equal(self, other: Self) -> PortableMask {
        PortableMask(self.0.simd_eq(other.0))
    }

    #[inline(always)]
    fn select(mask: PortableMask, chosen: Self, otherwise: Self) -> Self {
        Self(mask.0.select(chosen.0, otherwise.0))
    }
}

impl Lanes for Portable {
    #[inline(always)]
    fn load(pack: &Pack, _part: usize) -> Self {
        Self(f32x8::from_array(pack.0))
    }

    #[inline(always)]
    fn store(self, pack: &mut Pack, _part: usize) {
        pack.0 = self.0.to_array();
    }

    #[inline(always)]
    fn from_quads(_part: usize, row: impl Fn(usize) -> Quad) -> [Self; 4] {
        let low = f32x4::transpose(cast([row(0), row(1), row(2), row(3)]));
        let high = f32x4::transpose(cast([row(4), row(5), row(6), row(7)]));
        let column = |index: usize| Self(cast([low[index], high[index]]));
        [column(0), column(1), column(2), column(3)]
    }

    #[inline(always)]
    fn to_quads([a, b, c, d]: [Self; 4], _part: usize, mut put: impl FnMut(usize, Quad)) {
        let [a, b, c, d]: [[f32x4; 2]; 4] = cast([a.0, b.0, c.0, d.0]);
        for half in 0..2 {
            let rows = f32x4::transpose([a[half], b[half], c[half], d[half]]);
            for (lane, row) in (4 * half..).zip(rows) {
                put(lane, cast(row));
            }
        }
    }
}

impl Mask for PortableMask {
    const WIDTH: usize = 8;

    #[inline(always)]
    fn splat(value: bool) -> Self {
        Self(f32x8::splat(f32::from_bits(if value { u32::MAX } else { 0 })))
    }

    #[inline(always)]
    fn bits(self) -> u32 {
        self.0.to_bitmask()
    }
}
