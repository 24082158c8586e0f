//! Guesses carried from one evaluation to the next. They halve the solver's iterations.
//!
//! The column starts with a slot for each row that can have a guess. Then come the keys of some seats for
//! contacts, and then their guesses. Contacts share a seat only in a model that can have very many. The
//! last one then keeps it, and the others start as new ones do.

use std::ops::Range;

use phalanx_simd::Lanes;

use super::contacts::Contacts;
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
    fn seat(&self, key: u32) -> (usize, f32, Range<usize>) {
        let seat = (key % self.seats as u32) as usize;
        let guess = self.slots + self.seats + seat * self.width;
        (self.slots + seat, f32::from_bits(1.0_f32.to_bits() + key), guess..guess + self.width)
    }
}

impl<L: Lanes> Contacts<L> {
    /// Gives each contact the guess that its key had, or that of one with no force yet.
    #[inline(always)]
    pub fn recall(&mut self, layout: &WarmLayout, column: ColumnRef) {
        for contact in self.all_mut() {
            let (seat, key, places) = layout.seat(contact.key);
            contact.cone.guess = [L::zero(); 6];
            let lanes = column.get::<L>(seat).equal(L::splat(key)) & contact.lanes();
            for (row, place) in places.enumerate().take(contact.dimensions) {
                contact.cone.guess[row] =
                    L::select(lanes, column.get(place), -contact.cone.slack[row]);
            }
            contact.linearize();
        }
    }
}

impl<L: Lanes> Constraints<L> {
    /// Keeps the guesses for the next evaluation. Zero is the guess that a row holds.
    #[inline(always)]
    pub fn remember(&self, layout: &WarmLayout, mut column: ColumnMut) {
        for index in 0..layout.slots + layout.seats {
            column.set(index, L::zero());
        }
        self.rows.remember(&mut column);
        for contact in self.contacts.all() {
            let ((seat, key, places), lanes) = (layout.seat(contact.key), contact.lanes());
            column.overwrite(seat, L::splat(key), lanes);
            for (row, place) in places.enumerate().take(contact.dimensions) {
                column.overwrite(place, contact.cone.guess[row], lanes);
            }
        }
    }
}
