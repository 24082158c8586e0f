//! Where the solver's guesses are kept.
//!
//! The column starts with a slot for each row that can have a guess. Then come the keys of some seats for
//! contacts, and then their guesses. Contacts share a seat only in a model that can have very many. The
//! last one then keeps it, and the others start as new ones do.

#[derive(Clone, Copy)]
pub(crate) struct WarmLayout {
    pub slots: usize,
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
    pub fn seat(&self, key: u32) -> (usize, f32, usize) {
        let seat = (key % self.seats as u32) as usize;
        let guess = self.slots + self.seats + seat * self.width;
        (self.slots + seat, f32::from_bits(1.0_f32.to_bits() + key), guess)
    }
}
