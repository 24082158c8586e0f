//! Rows that several threads read and write at once.

use std::sync::atomic::{AtomicU32, Ordering::Relaxed};

use crate::Pack;

/// A [`Pack`] that can be written through a shared reference.
///
/// A parallel solver gives each row to one thread at a time, by colouring, which the compiler
/// cannot check. Every value here is a relaxed atomic, so a mistake in that gives wrong numbers but
/// never undefined behaviour. [`Lanes::gather`](crate::Lanes::gather) and
/// [`Lanes::scatter`](crate::Lanes::scatter) move whole rows.
#[derive(Debug)]
#[repr(C, align(32))]
pub struct SharedPack([AtomicU32; Pack::WIDTH]);

impl SharedPack {
    /// Shares rows for as long as they are borrowed.
    pub fn share(rows: &mut [Pack]) -> &[Self] {
        // SAFETY: the two types have the same size and alignment, and any bits are valid for both.
        // The borrow is exclusive, so until it ends every access is through the atomics.
        unsafe { &*(std::ptr::from_mut(rows) as *const [Self]) }
    }

    /// Reads the row.
    #[inline(always)]
    pub fn get(&self) -> Pack {
        Pack(self.0.each_ref().map(|value| f32::from_bits(value.load(Relaxed))))
    }

    /// Writes the row.
    #[inline(always)]
    pub fn set(&self, row: Pack) {
        for (shared, value) in self.0.iter().zip(row.0) {
            shared.store(value.to_bits(), Relaxed);
        }
    }
}
