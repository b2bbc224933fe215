//! All of the crate's unsafe code: writes into spare capacity, short copies, text that is checked
//! once, wider instructions chosen at run time, and the stack pointer. Each function is safe to call with any arguments.

use alloc::string::String;
use alloc::vec::Vec;
use core::mem::MaybeUninit;

mod join;
mod vector;

pub(crate) use self::join::{Plain, push_slices};
pub(crate) use self::vector::vectorised;
use super::input::window;

/// Appends the first `len` of `bytes`. One fixed-size store is faster than a copy of `len` bytes.
#[inline(always)]
pub(crate) fn push_prefix<const N: usize>(out: &mut Vec<u8>, bytes: [u8; N], len: usize) {
    out.reserve(N);
    let start = out.len();
    // SAFETY: `reserve` left room for `N` bytes after `start`. All `N` are written, and the
    // length grows by no more than that.
    unsafe {
        out.as_mut_ptr().add(start).cast::<[u8; N]>().write(bytes);
        out.set_len(start + len.min(N));
    }
}

/// Appends `head` and the low `width` bytes of `word`.
#[inline(always)]
pub(crate) fn push_word(out: &mut Vec<u8>, head: u8, word: u64, width: usize) {
    out.reserve(9);
    let start = out.len();
    // SAFETY: `reserve` left room for nine bytes after `start`. All nine are written, and the
    // length grows by no more than that.
    unsafe {
        let to = out.as_mut_ptr().add(start);
        to.write(head);
        to.add(1).cast::<[u8; 8]>().write(word.to_le_bytes());
        out.set_len(start + 1 + width.min(8));
    }
}

/// Appends `head` and `bytes`, which are expected to be short.
#[inline(always)]
pub(crate) fn push_short(out: &mut Vec<u8>, head: u8, bytes: &[u8]) {
    out.reserve(1 + bytes.len());
    let start = out.len();
    // SAFETY: `reserve` left room for the head and `bytes` after `start`, and both are written.
    // `bytes` cannot overlap `out`, which is borrowed mutably.
    unsafe {
        let to = out.as_mut_ptr().add(start);
        to.write(head);
        copy_short(bytes, to.add(1));
        out.set_len(start + 1 + bytes.len());
    }
}

/// Appends `N` bytes for each item, in a loop that the compiler vectorises or makes a `memcpy`.
#[inline(always)]
pub(crate) fn push_each<T, const N: usize>(
    out: &mut Vec<u8>,
    items: &[T],
    bytes: impl Fn(&T) -> [u8; N],
) {
    let total = items.len().saturating_mul(N);
    out.reserve(total);
    let room = out.spare_capacity_mut()[..total].as_mut_ptr();
    // SAFETY: `room` has `total` bytes, which is `N` for each item, and byte arrays need no
    // alignment. `fill` writes every row.
    unsafe {
        fill(core::slice::from_raw_parts_mut(room.cast(), items.len()), items, bytes);
        out.set_len(out.len() + total);
    }
}

/// Like `extend` with a `map`, in a loop that the compiler vectorises or makes a `memcpy`.
#[inline(always)]
pub(crate) fn extend_mapped<T, U>(out: &mut Vec<U>, items: &[T], map: impl Fn(&T) -> U) {
    out.reserve(items.len());
    fill(&mut out.spare_capacity_mut()[..items.len()], items, map);
    // SAFETY: `fill` wrote one slot for each item.
    unsafe { out.set_len(out.len() + items.len()) };
}

/// As arguments the two slices are known not to overlap, which the optimiser needs.
#[inline]
fn fill<T, U>(room: &mut [MaybeUninit<U>], items: &[T], map: impl Fn(&T) -> U) {
    for (slot, item) in room.iter_mut().zip(items) {
        slot.write(map(item));
    }
}

/// Copies with a few overlapping moves, which beats a call to `memcpy` on short input and
/// branches on the length only coarsely. Nothing outside `from` is read.
///
/// # Safety
///
/// `to` must be valid for writes of `from.len()` items that do not overlap `from`.
#[inline(always)]
unsafe fn copy_short<T: Copy>(from: &[T], to: *mut T) {
    /// Carries padding and pointers as faithfully as `memcpy` does.
    type Byte = MaybeUninit<u8>;

    /// Requires `N <= len <= 4 * N`, and `len` valid bytes behind each pointer.
    #[inline(always)]
    unsafe fn four_moves<const N: usize>(from: *const Byte, to: *mut Byte, len: usize) {
        let last = len - N;
        // Two moves from each end meet in the middle.
        let step = N.min(last);
        for at in [0, step, last - step, last] {
            // SAFETY: `at + N <= len`, and byte arrays need no alignment.
            unsafe {
                to.add(at).cast::<[Byte; N]>().write(from.add(at).cast::<[Byte; N]>().read())
            };
        }
    }
    let (len, from, to) = (size_of_val(from), from.as_ptr().cast::<Byte>(), to.cast::<Byte>());
    // SAFETY: each arm meets the bounds of `four_moves`, or touches only bytes below `len`.
    unsafe {
        if len >= 16 {
            if len <= 64 {
                four_moves::<16>(from, to, len);
            } else {
                to.copy_from_nonoverlapping(from, len);
            }
        } else if len >= 4 {
            four_moves::<4>(from, to, len);
        } else if len > 0 {
            for at in [0, len / 2, len - 1] {
                to.add(at).write(from.add(at).read());
            }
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

/// Like `to_owned`, for text that is expected to be short.
#[inline(always)]
pub(crate) fn to_string(text: &str) -> String {
    let mut bytes = Vec::with_capacity(text.len());
    // SAFETY: the new buffer has room for `text` and cannot overlap it. Once written, it holds
    // the bytes of a `str`.
    unsafe {
        copy_short(text.as_bytes(), bytes.as_mut_ptr());
        bytes.set_len(text.len());
        String::from_utf8_unchecked(bytes)
    }
}

const SHORT_TEXT: usize = 48;

/// The `len` bytes at `at`, if they are few and ASCII. It checks a fixed window around them under
/// a mask, so that no branch depends on the length. Very short `data` has no such window.
#[inline(always)]
pub(crate) fn short_ascii(data: &[u8], at: usize, len: usize) -> Option<&str> {
    const MASKS: &[u8] = [[0x80; SHORT_TEXT], [0; SHORT_TEXT], [0x80; SHORT_TEXT]].as_flattened();
    let spare = SHORT_TEXT.checked_sub(len)?;
    let (text, bytes, mask) = match window::<SHORT_TEXT>(data, at) {
        Some(bytes) => (&bytes[..len], bytes, spare),
        None => {
            let bytes = window::<SHORT_TEXT>(data, at.checked_sub(spare)?)?;
            (&bytes[spare..], bytes, SHORT_TEXT + len)
        }
    };
    let words = |bytes: &[u8; SHORT_TEXT], index| u64::from_ne_bytes(bytes.as_chunks().0[index]);
    let mask = window::<SHORT_TEXT>(MASKS, mask)?;
    let top_bits =
        (0..SHORT_TEXT / 8).fold(0, |all, index| all | words(bytes, index) & words(mask, index));
    // SAFETY: the mask keeps the top bit of each byte of `text`, at the start or the end of the
    // window, and none was set. So they are ASCII, which is UTF-8.
    (top_bits == 0).then(|| unsafe { core::str::from_utf8_unchecked(text) })
}

#[inline(never)]
pub(crate) fn utf8(bytes: &[u8]) -> Option<&str> {
    // simdutf8 hands input below 64 bytes to the standard library, whose ASCII check is slower.
    if bytes.len() < 64 && bytes.is_ascii() {
        // SAFETY: ASCII is UTF-8.
        return Some(unsafe { core::str::from_utf8_unchecked(bytes) });
    }
    simdutf8::basic::from_utf8(bytes).ok()
}

/// Appends the rows of `bytes` that have these `lengths`, if all of it is ASCII and they add up to
/// it. Otherwise it returns false and leaves `out` as it was.
#[inline]
pub(crate) fn split_ascii<'a>(bytes: &'a [u8], lengths: &[u8], out: &mut Vec<&'a str>) -> bool {
    let is_sound = vectorised(
        #[inline(always)]
        || {
            let total: u64 = lengths.iter().map(|&len| u64::from(len)).sum();
            total == bytes.len() as u64 && bytes.iter().fold(0, |all, byte| all | byte).is_ascii()
        },
    );
    if is_sound {
        let next = core::cell::Cell::new(0);
        extend_mapped(out, lengths, |&len| {
            let start = next.replace(next.get() + usize::from(len));
            // SAFETY: the lengths add up to `bytes`, so each row is inside it. All of it is ASCII,
            // so any part is UTF-8.
            unsafe { core::str::from_utf8_unchecked(bytes.get_unchecked(start..next.get())) }
        });
    }
    is_sound
}

/// A vector in borrowed, uninitialised room, so that scratch on the stack costs nothing to make.
pub(crate) struct Scratch<'a, T> {
    room: &'a mut [MaybeUninit<T>],
    /// The first `len` slots are initialised.
    len: usize,
}

impl<'a, T: Copy> Scratch<'a, T> {
    #[inline(always)]
    pub(crate) fn new(room: &'a mut [MaybeUninit<T>]) -> Self {
        Self { room, len: 0 }
    }

    #[inline(always)]
    pub(crate) fn spare(&self) -> usize {
        self.room.len() - self.len
    }

    #[inline(always)]
    pub(crate) fn clear(&mut self) {
        self.len = 0;
    }

    /// Appends as many items as there is room for.
    #[inline(always)]
    pub(crate) fn extend(&mut self, items: impl Iterator<Item = T>) {
        let mut len = self.len;
        for (slot, item) in self.room[len..].iter_mut().zip(items) {
            slot.write(item);
            len += 1;
        }
        self.len = len;
    }

    /// Appends `item` if it is `Some`, without a branch on that. Panics when full.
    #[inline(always)]
    pub(crate) fn push_some(&mut self, item: Option<T>) {
        self.room[self.len] = item.map_or(MaybeUninit::uninit(), MaybeUninit::new);
        self.len += usize::from(item.is_some());
    }

    #[inline(always)]
    pub(crate) fn as_slice(&self) -> &[T] {
        // SAFETY: `len` only ever grows over slots that were just written, so it is also within
        // `room`. `MaybeUninit<T>` has the layout of `T`.
        unsafe { core::slice::from_raw_parts(self.room.as_ptr().cast(), self.len) }
    }
}

/// About where the stack ends now.
#[inline(always)]
pub(crate) fn stack_address() -> usize {
    // Miri has no contiguous stack to measure.
    if cfg!(miri) {
        return 0;
    }
    let address;
    // The register is read where it can be, because AddressSanitizer moves locals to the heap.
    #[cfg(target_arch = "x86_64")]
    // SAFETY: this copies a register, and touches neither memory nor flags.
    unsafe {
        core::arch::asm!("mov {}, rsp", out(reg) address, options(pure, nomem, nostack, preserves_flags));
    }
    #[cfg(target_arch = "aarch64")]
    // SAFETY: this copies a register, and touches neither memory nor flags.
    unsafe {
        core::arch::asm!("mov {}, sp", out(reg) address, options(pure, nomem, nostack, preserves_flags));
    }
    #[cfg(not(any(target_arch = "x86_64", target_arch = "aarch64")))]
    {
        let local = 0u8;
        address = core::hint::black_box(&raw const local).addr();
    }
    address
}

#[cfg(test)]
mod tests;
