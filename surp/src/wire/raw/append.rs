//! Writes into a vector's spare capacity.

use alloc::vec::Vec;
use core::mem::MaybeUninit;
use core::ops::Range;

use bytemuck::Pod;

use super::copy::copy_short;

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

/// Appends the first `len` bytes of what `map` gives for each of `items`.
#[inline(always)]
pub(crate) fn push_chunks<T, B: Pod>(
    out: &mut Vec<u8>,
    items: &[T],
    len: usize,
    mut map: impl FnMut(&T) -> B,
) {
    let (start, len) = (out.len(), len.min(size_of::<B>()));
    out.reserve(items.len().saturating_mul(len).saturating_add(size_of::<B>()));
    // SAFETY: `reserve` left room for every prefix, and for the rest of the last `B`. Each store
    // covers its prefix, so all of the new length is written.
    unsafe {
        let to = out.as_mut_ptr().add(start);
        for (index, item) in items.iter().enumerate() {
            to.add(index * len).cast::<B>().write_unaligned(map(item));
        }
        out.set_len(start + items.len() * len);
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
    bytes: impl FnMut(&T) -> [u8; N],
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

/// Appends `blocks`, and shows each to `see` while it is in a register.
///
/// The loop of [`push_each`] is not always inlined, and then misses its caller's wider vectors.
#[inline(always)]
pub(crate) fn push_blocks<const N: usize>(
    out: &mut Vec<u8>,
    blocks: &[[u8; N]],
    mut see: impl FnMut(&[u8; N]),
) {
    out.reserve(size_of_val(blocks));
    let room = out.spare_capacity_mut().as_mut_ptr().cast::<[u8; N]>();
    // SAFETY: `reserve` left room for every block, each is written, and byte arrays need no
    // alignment.
    unsafe {
        for (index, &block) in blocks.iter().enumerate() {
            see(&block);
            room.add(index).write(block);
        }
        out.set_len(out.len() + size_of_val(blocks));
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

/// Appends what `make` gives for each of `rows`, after a `check` of their end. If it panics, the earlier items are kept.
#[cfg_attr(not(debug_assertions), inline(always))]
pub(crate) fn extend_rows<T, A, B>(
    out: &mut Vec<T>,
    rows: Range<usize>,
    state: (&mut A, &mut B),
    check: impl FnOnce(&A, usize),
    make: impl FnMut(&mut A, usize, &mut B) -> T,
) {
    /// Counts in a register, where a store to the vector's length would cost one for each row.
    struct Filled<'a>(&'a mut usize, usize);

    impl Drop for Filled<'_> {
        #[inline]
        fn drop(&mut self) {
            *self.0 = self.1;
        }
    }

    struct Grown<'a, T>(&'a mut Vec<T>, usize);

    impl<T> Drop for Grown<'_, T> {
        #[inline]
        fn drop(&mut self) {
            // SAFETY: the count grows only over spare slots that were just written.
            unsafe { self.0.set_len(self.0.len() + self.1) };
        }
    }

    /// Not inlined: as arguments, the state is known not to change when a slot is written.
    #[inline(never)]
    fn fill_rows<T, A, B>(
        room: &mut [MaybeUninit<T>],
        first: usize,
        a: &mut A,
        b: &mut B,
        count: &mut usize,
        check: impl FnOnce(&A, usize),
        mut make: impl FnMut(&mut A, usize, &mut B) -> T,
    ) {
        let (mut filled, end) = (Filled(count, 0), first + room.len());
        check(a, end);
        for row in first..end {
            // SAFETY: there are as many slots as rows.
            unsafe { room.get_unchecked_mut(filled.1) }.write(make(a, row, b));
            filled.1 += 1;
        }
    }

    out.reserve(rows.len());
    let Grown(out, count) = &mut Grown(out, 0);
    let room = &mut out.spare_capacity_mut()[..rows.len()];
    fill_rows(room, rows.start, state.0, state.1, count, check, make);
}

/// Writes a slot for each item, and panics if there are too few.
///
/// As arguments the two slices are known not to overlap, which the optimiser needs. This is compiled
/// for each field of a user's type, and iterator adapters would take several times as long to build.
#[inline]
pub(super) fn fill<T, U>(room: &mut [MaybeUninit<U>], items: &[T], mut map: impl FnMut(&T) -> U) {
    assert!(items.len() <= room.len());
    let mut index = 0;
    while index < items.len() {
        room[index] = MaybeUninit::new(map(&items[index]));
        index += 1;
    }
}
