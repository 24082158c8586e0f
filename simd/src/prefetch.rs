//! Asking the cache for memory before it is needed.

#[cfg(target_arch = "x86_64")]
const LINE: usize = 64;

/// Has the cache fetch a value that will soon be read. It does nothing on processors other than x86-64.
#[inline(always)]
pub fn prefetch<T>(value: &T) {
    prefetch_bytes(std::ptr::from_ref(value).cast(), size_of::<T>());
}

/// The same for some bytes, whose address need not be valid.
#[inline(always)]
#[cfg_attr(not(target_arch = "x86_64"), allow(unused_variables))]
pub(crate) fn prefetch_bytes(first: *const u8, length: usize) {
    #[cfg(target_arch = "x86_64")]
    for line in 0..=length.div_ceil(LINE) {
        use std::arch::x86_64::{_MM_HINT_T0, _mm_prefetch};
        // The last byte can be a line further than the length alone says.
        let address = first.wrapping_add((LINE * line).min(length.saturating_sub(1)));
        // SAFETY: every x86-64 processor has SSE, and a prefetch faults at no address.
        unsafe { _mm_prefetch::<_MM_HINT_T0>(address.cast()) };
    }
}
