//! Copies that are too short to repay a call to `memcpy`.

use alloc::vec::Vec;
use core::mem::MaybeUninit;

use bytemuck::{NoUninit, Pod};

/// What the usual allocators set aside for any request, however small.
pub(super) const SMALLEST_ALLOCATION: usize = 3 * size_of::<usize>();

/// Carries padding and pointers as faithfully as `memcpy` does.
type Byte = MaybeUninit<u8>;

/// Copies `len` bytes with two to four moves of `WIDTH` bytes, which meet in the middle.
///
/// # Safety
///
/// `len` must be from `WIDTH` to `MOVES * WIDTH`, and each pointer valid for that many bytes.
#[inline(always)]
pub(super) unsafe fn overlapping_moves<const WIDTH: usize, const MOVES: usize>(
    from: *const Byte,
    to: *mut Byte,
    len: usize,
) {
    const { assert!(matches!(MOVES, 2..=4)) };
    let last = len - WIDTH;
    let step = WIDTH.min(last);
    let starts = match MOVES {
        2 => &[0, last][..],
        3 => &[0, last / 2, last],
        _ => &[0, step, last - step, last],
    };
    for &at in starts {
        // SAFETY: `at + WIDTH <= len`, and byte arrays need no alignment.
        unsafe {
            to.add(at).cast::<[Byte; WIDTH]>().write(from.add(at).cast::<[Byte; WIDTH]>().read());
        }
    }
}

/// # Safety
///
/// `to` must be valid for writes of `from.len()` items that do not overlap `from`.
#[inline(always)]
pub(super) unsafe fn copy_short<T: Copy>(from: &[T], to: *mut T) {
    // SAFETY: the caller's promise, in bytes.
    unsafe { copy_bytes(from.as_ptr().cast(), to.cast(), size_of_val(from)) }
}

/// Copies with a few overlapping moves, which beats a call to `memcpy` on short input and
/// branches on the length only coarsely. Nothing outside the `len` bytes is read.
///
/// # Safety
///
/// As for [`core::ptr::copy_nonoverlapping`].
#[inline(always)]
pub(super) unsafe fn copy_bytes(from: *const Byte, to: *mut Byte, len: usize) {
    // SAFETY: each arm meets the bounds of `overlapping_moves`, or touches only bytes below `len`.
    unsafe {
        if len >= 16 {
            if len <= 48 {
                overlapping_moves::<16, 3>(from, to, len);
            } else if len <= 64 {
                overlapping_moves::<16, 4>(from, to, len);
            } else {
                to.copy_from_nonoverlapping(from, len);
            }
        } else if len >= 4 {
            overlapping_moves::<4, 4>(from, to, len);
        } else if len > 0 {
            for at in [0, len / 2, len - 1] {
                to.add(at).write(from.add(at).read());
            }
        }
    }
}

/// Fills all of `room` with the little-endian numbers at the start of `bytes`, or panics.
#[inline]
pub(super) fn copy_numbers<T: Pod>(bytes: &[u8], room: &mut [MaybeUninit<T>]) {
    let (bytes, to) = (&bytes[..size_of_val(room)], room.as_mut_ptr().cast::<u8>());
    // SAFETY: `room` is as long as `bytes`, and cannot overlap them, being borrowed mutably.
    unsafe {
        copy_short(bytes, to);
        if cfg!(target_endian = "big") {
            let copied = core::slice::from_raw_parts_mut(to, bytes.len());
            copied.chunks_exact_mut(size_of::<T>()).for_each(<[u8]>::reverse);
        }
    }
}

/// Like `extend_from_slice`, for items that are expected to be few.
#[inline(always)]
pub(crate) fn extend_short<T: Copy>(out: &mut Vec<T>, items: &[T]) {
    out.reserve(items.len());
    // SAFETY: `reserve` left room for `items`, which cannot overlap the mutably borrowed `out`.
    unsafe {
        copy_short(items, out.as_mut_ptr().add(out.len()));
        out.set_len(out.len() + items.len());
    }
}

/// Like `to_vec`, for items that are expected to be few.
#[inline(always)]
pub(crate) fn to_vec<T: Copy>(items: &[T]) -> Vec<T> {
    let mut copy = Vec::with_capacity(items.len());
    // SAFETY: the new buffer has room for `items`, and cannot overlap them.
    unsafe {
        copy_short(items, copy.as_mut_ptr());
        copy.set_len(items.len());
    }
    copy
}

/// The same vector, moved a word at a time. One that a call has just returned is in memory, and
/// moving it on with a wider load stalls until the stores of its three words have retired.
#[inline]
pub(crate) fn rebuilt<T>(items: Vec<T>) -> Vec<T> {
    let mut items = core::mem::ManuallyDrop::new(items);
    // SAFETY: these are the parts of a vector that is not used or dropped again.
    unsafe { Vec::from_raw_parts(items.as_mut_ptr(), items.len(), items.capacity()) }
}

/// In the platform's byte order.
#[inline]
pub(crate) fn as_bytes<T: NoUninit>(items: &[T]) -> &[u8] {
    bytemuck::must_cast_slice(items)
}

/// Appends `numbers` in little-endian order.
#[inline(always)]
pub(crate) fn push_numbers<T: NoUninit>(out: &mut Vec<u8>, numbers: &[T]) {
    let start = out.len();
    extend_short(out, as_bytes(numbers));
    if cfg!(target_endian = "big") {
        out[start..].chunks_exact_mut(size_of::<T>()).for_each(<[u8]>::reverse);
    }
}

/// Copies `bytes` to the start of `room`, if they fit, and says whether they did.
#[inline(always)]
pub(crate) fn copy_if_short(bytes: &[u8], room: &mut [u8; 64]) -> bool {
    let fits = bytes.len() <= room.len();
    if fits {
        // SAFETY: `room` is long enough, and cannot overlap `bytes`, being borrowed mutably.
        unsafe { copy_short(bytes, room.as_mut_ptr()) };
    }
    fits
}

/// What `option` holds, or else the default, with no branch. An option is hard to predict.
#[inline(always)]
pub(crate) fn some_or_default<T: Copy + Default>(option: &Option<T>) -> T {
    let default = T::default();
    let place = core::hint::select_unpredictable(
        option.is_some(),
        option.as_slice().as_ptr(),
        &raw const default,
    );
    // SAFETY: the pointer is to the value of a `Some`, or else to `default`.
    unsafe { *place }
}
