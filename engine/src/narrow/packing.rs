//! Sorting pairs into packs of like kinds.

use phalanx_simd::Pack;

use super::ShapePair;
use crate::Shape;

/// The pairs that have a SIMD kernel, named in the order in which it takes the shapes.
#[derive(Clone, Copy, Debug)]
pub(super) enum Kind {
    PlaneSphere,
    PlaneCapsule,
    PlaneCylinder,
    PlaneBox,
    SphereSphere,
    SphereCapsule,
    SphereCylinder,
    SphereBox,
    CapsuleCapsule,
    CapsuleBox,
    BoxBox,
}

impl Kind {
    const COUNT: usize = Self::BoxBox as usize + 1;

    /// The kernel for these shapes, and whether it takes them in the other order.
    #[inline(always)]
    fn of([first, second]: [&Shape; 2]) -> Option<(Self, bool)> {
        use Kind::*;
        const UPPER_TRIANGLE: [[Option<Kind>; 6]; 6] = [
            [
                None,
                Some(PlaneSphere),
                Some(PlaneCapsule),
                Some(PlaneCylinder),
                Some(PlaneBox),
                None,
            ],
            [
                None,
                Some(SphereSphere),
                Some(SphereCapsule),
                Some(SphereCylinder),
                Some(SphereBox),
                None,
            ],
            [None, None, Some(CapsuleCapsule), None, Some(CapsuleBox), None],
            [None; 6],
            [None, None, None, None, Some(BoxBox), None],
            [None; 6],
        ];
        let rank = |shape: &Shape| match shape {
            Shape::Plane => 0,
            Shape::Sphere { .. } => 1,
            Shape::Capsule { .. } => 2,
            Shape::Cylinder { .. } => 3,
            Shape::Box { .. } => 4,
            _ => 5_usize,
        };
        let (first, second) = (rank(first), rank(second));
        Some((UPPER_TRIANGLE[first.min(second)][first.max(second)]?, first > second))
    }
}

/// Up to eight pairs of one kind. Spare lanes hold any pair at all, and their results are not read.
#[derive(Clone, Copy)]
pub(super) struct PairPack<'a> {
    pub kind: Kind,
    pub pairs: [&'a ShapePair<'a>; Pack::WIDTH],
    /// Where the kernel's first shape is the pair's second.
    pub swapped: [bool; Pack::WIDTH],
}

/// One block of pairs, in packs.
pub(super) struct Packing<'a> {
    packs: [PairPack<'a>; Packing::MOST_PACKS],
    used: usize,
    /// For each pair, its pack times the width, plus its lane.
    seats: [u16; Packing::BLOCK],
}

impl<'a> Packing<'a> {
    /// How many pairs are sorted at a time: enough to fill most packs of a mixed scene, and few
    /// enough that they and their contacts stay in the first-level cache.
    pub const BLOCK: usize = 128;

    /// Each kind can leave one pack part full.
    pub const MOST_PACKS: usize = Self::BLOCK / Pack::WIDTH + Kind::COUNT;

    const NO_SEAT: u16 = u16::MAX;

    pub fn new(filler: &'a ShapePair<'a>) -> Self {
        let (pairs, swapped) = ([filler; Pack::WIDTH], [false; Pack::WIDTH]);
        let pack = PairPack { kind: Kind::BoxBox, pairs, swapped };
        Self { packs: [pack; Packing::MOST_PACKS], used: 0, seats: [Self::NO_SEAT; Packing::BLOCK] }
    }

    /// Seats each pair that has a kernel in the next free lane for its kind.
    pub fn sort(&mut self, block: &'a [ShapePair<'a>]) {
        let mut next_seats = [0; Kind::COUNT];
        self.used = 0;
        for (pair, seat) in block.iter().zip(&mut self.seats) {
            let Some((kind, swapped)) = Kind::of(pair.shapes) else {
                *seat = Self::NO_SEAT;
                continue;
            };
            let mut next = next_seats[kind as usize];
            if next % Pack::WIDTH == 0 {
                next = self.used * Pack::WIDTH;
                self.packs[self.used].kind = kind;
                self.used += 1;
            }
            let (pack, lane) = (&mut self.packs[next / Pack::WIDTH], next % Pack::WIDTH);
            (pack.pairs[lane], pack.swapped[lane]) = (pair, swapped);
            *seat = next as u16;
            next_seats[kind as usize] = next + 1;
        }
    }

    pub fn packs(&self) -> &[PairPack<'a>] {
        &self.packs[..self.used]
    }

    /// The pack and lane of each pair in turn, if it has one. This runs on past a short block.
    pub fn seats(&self) -> impl Iterator<Item = Option<(usize, usize)>> {
        self.seats.iter().map(|&seat| {
            let index = usize::from(seat);
            (seat != Self::NO_SEAT).then_some((index / Pack::WIDTH, index % Pack::WIDTH))
        })
    }
}
