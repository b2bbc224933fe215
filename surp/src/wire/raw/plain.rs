//! Numbers as the bytes that they are in memory.

use alloc::vec::Vec;

/// A type whose values are nothing but initialised bytes.
///
/// # Safety
///
/// It must not be zero-sized, and must have no padding and no pointers.
pub(crate) unsafe trait Plain: Copy {}

/// A plain type for which any bytes are a value.
///
/// # Safety
///
/// Every bit pattern must be valid.
pub(crate) unsafe trait Number: Plain {}

// SAFETY: a `bool` is one initialised byte.
unsafe impl Plain for bool {}

macro_rules! impl_number {
    ($($type:ty),*) => {$(
        // SAFETY: a primitive number has no padding and no pointers.
        unsafe impl Plain for $type {}
        // SAFETY: every bit pattern is a number.
        unsafe impl Number for $type {}
    )*};
}

impl_number!(u8, u16, u32, u64, usize, i8, i16, i32, i64, isize, f32, f64);

/// In the platform's byte order.
#[inline]
pub(crate) fn as_bytes<T: Plain>(items: &[T]) -> &[u8] {
    // SAFETY: every byte of a plain type is initialised, and bytes need no alignment.
    unsafe { core::slice::from_raw_parts(items.as_ptr().cast(), size_of_val(items)) }
}

/// Appends `numbers` in little-endian order.
#[inline(always)]
pub(crate) fn push_numbers<T: Plain>(out: &mut Vec<u8>, numbers: &[T]) {
    let start = out.len();
    super::extend_short(out, as_bytes(numbers));
    if cfg!(target_endian = "big") {
        out[start..].chunks_exact_mut(size_of::<T>()).for_each(<[u8]>::reverse);
    }
}
