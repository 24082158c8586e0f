//! Guesses carried from one evaluation to the next. They halve the solver's iterations.

use phalanx_simd::Wide;

use super::contacts::Contact;
use super::newton::Constraints;
use crate::dynamics::mechanism::warm_layout::WarmLayout;
use crate::dynamics::state::{ColumnMut, ColumnRef};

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
