//! Copies many short slices one after another.

use alloc::vec::Vec;
use core::mem::MaybeUninit;

use super::{Scratch, copy_short};

/// A type that can pass through a vector register.
///
/// # Safety
///
/// It must not be zero-sized, and must have no padding and no pointers.
pub(crate) unsafe trait Plain: Copy {}

macro_rules! impl_plain {
    ($($type:ty),*) => {$(
        // SAFETY: this is a primitive number or `bool`.
        unsafe impl Plain for $type {}
    )*};
}

impl_plain!(bool, u8, u16, u32, u64, i8, i16, i32, i64, f32, f64);

/// The bytes that one move takes. Room beyond the last slice lets it be moved that way too.
const WIDE: usize = 64;

/// Appends every slice. `total` is their sum, and is only a hint.
#[inline]
pub(crate) fn push_slices(out: &mut Vec<u8>, mut slices: &[&[u8]], total: usize) {
    out.reserve(total.saturating_add(WIDE));
    while let Some(first) = slices.first() {
        out.reserve(first.len());
        let (copied, written) = join(slices, out.spare_capacity_mut());
        // SAFETY: `join` wrote that many bytes of the spare capacity.
        unsafe { out.set_len(out.len() + written) };
        slices = &slices[copied..];
    }
}

impl<T: Plain> Scratch<'_, T> {
    /// Appends slices for as long as they fit whole, and returns the rest.
    #[inline]
    pub(crate) fn join<'s, 't>(&mut self, slices: &'s [&'t [T]]) -> &'s [&'t [T]] {
        let (copied, written) = join(slices, &mut self.room[self.len..]);
        self.len += written;
        &slices[copied..]
    }
}

/// Copies slices to the start of `room` for as long as they fit whole. Returns how many slices
/// that was, and how many items.
#[inline]
fn join<T: Plain>(slices: &[&[T]], room: &mut [MaybeUninit<T>]) -> (usize, usize) {
    #[cfg(all(target_arch = "x86_64", feature = "std"))]
    if slices.len() > 1 && super::vector::has_masked_loads() {
        // SAFETY: the processor has just been found to have these instructions.
        return unsafe { join_masked(slices, room) };
    }
    join_with(slices, room, |_, _| false)
}

/// `try_copy` may copy a slice to the start of the room that is left, and says whether it did.
#[inline(always)]
fn join_with<T: Plain>(
    slices: &[&[T]],
    room: &mut [MaybeUninit<T>],
    try_copy: impl Fn(&[T], &mut [MaybeUninit<T>]) -> bool,
) -> (usize, usize) {
    let (capacity, mut left) = (room.len(), room);
    for (index, slice) in slices.iter().enumerate() {
        if !try_copy(slice, left) {
            if slice.len() > left.len() {
                return (index, capacity - left.len());
            }
            // SAFETY: `left` has room for `slice`, and cannot overlap it, being borrowed mutably.
            unsafe { copy_short(slice, left.as_mut_ptr().cast()) };
        }
        left = &mut left[slice.len()..];
    }
    (slices.len(), capacity - left.len())
}

/// A masked load reads exactly a slice's bytes, whatever its length, and so needs no branch.
#[cfg(all(target_arch = "x86_64", feature = "std"))]
#[target_feature(enable = "avx512bw,bmi2")]
fn join_masked<T: Plain>(slices: &[&[T]], room: &mut [MaybeUninit<T>]) -> (usize, usize) {
    use core::arch::x86_64::{_bzhi_u64, _mm512_maskz_loadu_epi8, _mm512_storeu_si512};

    join_with(slices, room, |slice, left| {
        let wide = WIDE / size_of::<T>();
        if slice.len() > wide || left.len() < wide {
            return false;
        }
        let (to, len) = (left.as_mut_ptr(), size_of_val(slice));
        // An empty slice may dangle. That cannot fault under the mask, but finding so is slow.
        let from = core::hint::select_unpredictable(
            len == 0,
            slices.as_ptr().cast(),
            slice.as_ptr().cast(),
        );
        // SAFETY: the mask selects the first `len` bytes, which are the slice and are initialised,
        // and masked-off bytes are not accessed. `left` has room for all `WIDE` that are stored.
        unsafe {
            _mm512_storeu_si512(
                to.cast(),
                _mm512_maskz_loadu_epi8(_bzhi_u64(u64::MAX, len as u32), from),
            )
        };
        true
    })
}
