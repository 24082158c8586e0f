//! Guesses carried from one evaluation to the next. They halve the solver's iterations.
//!
//! The column starts with a slot for each row that can have a guess. Then come the keys of some seats for
//! contacts, and then their guesses. Contacts share a seat only in a model that can have very many. The
//! last one then keeps it, and the others start as new ones do.

use phalanx_simd::Wide;

use super::contacts::Contact;
use super::newton::Constraints;
use crate::dynamics::state::{ColumnMut, ColumnRef};

#[derive(Clone, Copy)]
pub(crate) struct WarmLayout {
    slots: usize,
    pub seats: usize,
    /// How many values a contact's guess has.
    width: usize,
}

impl WarmLayout {
    pub fn new(slots: usize, seats: usize, resists_turning: bool) -> Self {
        Self { slots, seats, width: if resists_turning { 6 } else { 3 } }
    }

    pub fn len(&self) -> usize {
        self.slots + self.seats * (1 + self.width)
    }

    /// Where a contact's key stands, that key as a number that is not zero, and where its guess stands.
    #[inline(always)]
    fn seat(&self, key: u32) -> (usize, f32, usize) {
        let seat = (key % self.seats as u32) as usize;
        let guess = self.slots + self.seats + seat * self.width;
        (self.slots + seat, f32::from_bits(1.0_f32.to_bits() + key), guess)
    }
}

impl<L: Wide> Contact<L> {
    /// Takes the guess that its key had, or that of a contact with no force yet.
    #[inline(always)]
    pub fn recall<const N: usize>(&mut self, layout: &WarmLayout, column: ColumnRef) {
        let (seat, key, first) = layout.seat(self.key);
        let lanes = column.get::<L>(seat).equal(L::splat(key)) & self.lanes();
        for row in 0..N {
            self.cone.guess[row] = L::select(lanes, column.get(first + row), -self.cone.slack[row]);
        }
        self.cone.linearize::<N>(self.cone.guess, self.cone.response);
    }
}

impl<L: Wide> Constraints<L> {
    /// Keeps the guesses for the next evaluation. Zero is the guess that a row holds.
    #[inline(always)]
    pub fn remember(&self, layout: &WarmLayout, mut column: ColumnMut) {
        column.clear::<L>(layout.slots + layout.seats);
        self.rows.remember(&mut column);
        for contact in self.contacts.all() {
            let ((seat, key, first), lanes) = (layout.seat(contact.key), contact.lanes());
            column.overwrite(seat, L::splat(key), lanes);
            for row in 0..if contact.dimensions > 3 { 6 } else { contact.dimensions } {
                column.overwrite(first + row, contact.cone.guess[row], lanes);
            }
        }
    }
}
