//! The one-lane back end, which also lets constants be stored in the wide maths' own types.

use super::{Lanes, Mask, Wide, rows_of_packs};
use crate::{Pack, Quad};

impl Wide for f32 {
    type Mask = bool;
    type Array = [f32; 1];

    const WIDTH: usize = 1;

    #[inline(never)]
    fn vectorize<R>(body: impl FnOnce() -> R) -> R {
        body()
    }

    #[inline(always)]
    fn splat(value: f32) -> Self {
        value
    }

    #[inline(always)]
    fn from_array(values: &[f32; 1]) -> Self {
        values[0]
    }

    #[inline(always)]
    fn to_array(self) -> [f32; 1] {
        [self]
    }

    rows_of_packs!();

    #[inline(always)]
    fn sqrt(self) -> Self {
        f32::sqrt(self)
    }

    #[inline(always)]
    fn abs(self) -> Self {
        f32::abs(self)
    }

    #[inline(always)]
    fn less(self, other: Self) -> bool {
        self < other
    }

    #[inline(always)]
    fn equal(self, other: Self) -> bool {
        self == other
    }

    #[inline(always)]
    fn select(mask: bool, chosen: Self, otherwise: Self) -> Self {
        if mask { chosen } else { otherwise }
    }
}

impl Lanes for f32 {
    #[inline(always)]
    fn load(pack: &Pack, part: usize) -> Self {
        pack.0[part % Pack::WIDTH]
    }

    #[inline(always)]
    fn store(self, pack: &mut Pack, part: usize) {
        pack.0[part % Pack::WIDTH] = self;
    }

    #[inline(always)]
    fn from_quads(part: usize, row: impl Fn(usize) -> Quad) -> [Self; 4] {
        row(part % Pack::WIDTH).0
    }

    #[inline(always)]
    fn to_quads(columns: [Self; 4], part: usize, mut put: impl FnMut(usize, Quad)) {
        put(part % Pack::WIDTH, Quad(columns));
    }
}

impl Mask for bool {
    const WIDTH: usize = 1;

    #[inline(always)]
    fn splat(value: bool) -> Self {
        value
    }

    #[inline(always)]
    fn bits(self) -> u32 {
        self.into()
    }
}
