//! Colouring constraints, so that those of one colour share no dynamic body.
//!
//! A constraint keeps its colour for life, and colours are solved in order. That order alone decides
//! the result, so it does not matter which thread or lane a constraint is given to.

use crate::archive::{Checked, ensure};

/// The colour of a constraint whose bodies have used up all the others. These are solved one by one.
pub(super) const OVERFLOW: u8 = u64::BITS as u8;

/// Picks a colour, from the sets that the two bodies use; a body that is not dynamic has `None`.
///
/// Constraints against immovable bodies count down from the last colour. They are solved last, so
/// that what error is left is between bodies, and not between a body and the ground.
pub(super) fn free_color(used: [Option<u64>; 2]) -> u8 {
    match used {
        [Some(first), Some(second)] => (first | second).trailing_ones() as u8,
        [Some(only), None] | [None, Some(only)] => {
            (OVERFLOW - 1).checked_sub(only.leading_ones() as u8).unwrap_or(OVERFLOW)
        }
        [None, None] => OVERFLOW,
    }
}

/// The colour's bit in a body's set.
pub(super) fn color_bit(color: u8) -> u64 {
    1_u64.checked_shl(color.into()).unwrap_or(0)
}

/// Adds a stored constraint's colour to a body's set. A body that is not dynamic has `None`.
pub(super) fn claim_color(used: Option<&mut u64>, color: u8) -> Checked<()> {
    let bit = color_bit(color);
    let is_free = used.is_none_or(|used| std::mem::replace(used, *used | bit) & bit == 0);
    ensure(color <= OVERFLOW && is_free, "a body's constraints must differ in colour")
}
