//! Clipping a segment, and resting a capsule on both ends of what is left.

use super::Contact;
use crate::Wide;

/// Two contacts can share a normal when the cosine between their own is above this: about 8°.
const SAME_NORMAL: f32 = 0.99;

/// The ends of a span stand in for the nearest point if it is nearer by less than this share of
/// the radius.
const SAG: f32 = 0.01;

/// Two contacts are one when they are closer together than this share of the radius.
const DISTINCT: f32 = 0.05;

/// A stretch of a line, by distance along it. It is empty if it starts after it stops.
#[derive(Clone, Copy)]
pub(super) struct Span<L> {
    pub start: L,
    pub stop: L,
}

impl<L: Wide> Span<L> {
    /// A segment, measured from its midpoint.
    #[inline(always)]
    pub fn whole(half_length: L) -> Self {
        Self { start: -half_length, stop: half_length }
    }

    /// Where `|level + rate·t| ≤ reach`.
    #[inline(always)]
    pub fn slab(level: L, rate: L, reach: L) -> Self {
        let inverse_rate = L::one() / L::splat(1e-20).max(rate.abs());
        let level = level * rate.sign();
        Self { start: (-reach - level) * inverse_rate, stop: (reach - level) * inverse_rate }
    }

    /// The part that is also in that [`slab`](Self::slab).
    #[inline(always)]
    pub fn within(self, level: L, rate: L, reach: L) -> Self {
        let slab = Self::slab(level, rate, reach);
        Self { start: self.start.max(slab.start), stop: self.stop.min(slab.stop) }
    }
}

/// The one or two contacts that support a capsule, all with the normal of the `nearest`, which is
/// at `station`. `ends` are the contacts at the ends of the `span` that faces the other shape.
///
/// When a capsule lies level, its nearest point leaps about with round-off and the ends do not,
/// so they are preferred.
#[inline(always)]
pub(super) fn support_along_line<L: Wide>(
    nearest: Contact<L>,
    station: L,
    ends: [Contact<L>; 2],
    span: Span<L>,
    radius: L,
) -> [Contact<L>; 2] {
    let normal = nearest.normal;
    let mut ends = ends;
    for end in &mut ends {
        let usable =
            span.start.less(span.stop) & end.normal.dot(normal).greater(L::splat(SAME_NORMAL));
        end.distance = L::select(usable, end.distance, L::splat(f32::INFINITY));
    }
    let (to_start, to_stop) = (station - span.start, span.stop - station);
    let start_is_closer = to_start.less(to_stop);
    let close = Contact::select(start_is_closer, ends[0], ends[1]);
    let mut far = Contact::select(start_is_closer, ends[1], ends[0]);
    let distinct = to_start.max(to_stop).greater(radius * DISTINCT);
    far.distance = L::select(distinct, far.distance, L::splat(f32::INFINITY));

    let sag = close.distance.min(far.distance) - nearest.distance;
    let both_usable = close.distance.max(far.distance).less(L::splat(f32::INFINITY));
    let level = both_usable & sag.less(radius * SAG);
    let mut contacts = [Contact::select(level, close, nearest), far];
    for contact in &mut contacts {
        contact.distance -= sag.only(level);
        contact.normal = normal;
    }
    contacts
}
