//! Vectors in borrowed, uninitialised room, which cost nothing to make.

use alloc::vec::Vec;
use core::mem::MaybeUninit;
use core::ptr;

use bytemuck::{NoUninit, Pod};

use super::append::fill;
use super::copy::copy_numbers;
use super::join::join;
use crate::wire::input::load;

/// A vector that cannot grow. Its methods panic when it is full, unless they say otherwise.
pub struct Scratch<'a, T> {
    room: &'a mut [MaybeUninit<T>],
    /// The first `len` slots are initialised.
    len: usize,
}

impl<'a, T: Copy> Scratch<'a, T> {
    #[inline]
    pub(crate) fn new(room: &'a mut [MaybeUninit<T>]) -> Self {
        Self { room, len: 0 }
    }

    /// Has room for as many items as `words` hold.
    #[inline]
    pub(crate) fn in_words(words: &'a mut [MaybeUninit<u64>]) -> Self {
        const { assert!(size_of::<T>() > 0 && align_of::<T>() <= align_of::<u64>()) };
        let len = size_of_val(words) / size_of::<T>();
        // SAFETY: the words are aligned for `T` and cover `len` of them. `MaybeUninit` asks nothing
        // of their content.
        Self::new(unsafe { core::slice::from_raw_parts_mut(words.as_mut_ptr().cast(), len) })
    }

    /// Starts with what `map` gives for each of `items`.
    #[inline]
    pub(crate) fn mapped<P>(
        room: &'a mut [MaybeUninit<T>],
        items: &[P],
        map: impl FnMut(&P) -> T,
    ) -> Self {
        fill(room, items, map);
        Self { room, len: items.len() }
    }

    #[inline]
    pub(crate) fn spare(&self) -> usize {
        self.room.len() - self.len
    }

    #[inline]
    pub(super) fn spare_room(&mut self) -> &mut [MaybeUninit<T>] {
        // SAFETY: `len` is within `room`.
        unsafe { self.room.get_unchecked_mut(self.len..) }
    }

    /// # Safety
    ///
    /// The next `count` slots must have been initialised.
    #[cfg(all(target_arch = "x86_64", feature = "std"))]
    #[inline]
    pub(super) unsafe fn advance(&mut self, count: usize) {
        self.len += count;
    }

    /// Changes each of the last `count` items.
    #[inline(always)]
    pub(crate) fn map_last(&mut self, count: usize, map: impl Fn(T) -> T) {
        for slot in &mut self.room[self.len.saturating_sub(count)..self.len] {
            // SAFETY: slots below `len` are initialised.
            slot.write(map(unsafe { slot.assume_init() }));
        }
    }

    #[inline]
    pub(crate) fn clear(&mut self) {
        self.len = 0;
    }

    /// Appends `item`.
    #[inline]
    pub fn push(&mut self, item: T) {
        let len = self.len;
        self.room[len].write(item);
        self.len = len + 1;
    }

    /// Appends `item` if it is wanted, without a branch on that.
    #[inline]
    pub(crate) fn push_if(&mut self, is_wanted: bool, item: T) {
        let len = self.len;
        self.room[len].write(item);
        self.len = len + usize::from(is_wanted);
    }

    /// Appends `item` if it is `Some`, without a branch on that.
    #[inline]
    pub(crate) fn push_some(&mut self, item: Option<T>) {
        let len = self.len;
        self.room[len] = item.map_or(MaybeUninit::uninit(), MaybeUninit::new);
        self.len = len + usize::from(item.is_some());
    }

    /// Appends as many items as there is room for.
    #[inline(always)]
    pub(crate) fn extend(&mut self, items: impl Iterator<Item = T>) {
        let mut len = self.len;
        for (slot, item) in self.spare_room().iter_mut().zip(items) {
            slot.write(item);
            len += 1;
        }
        self.len = len;
    }

    #[inline(always)]
    pub(crate) fn extend_mapped<P>(&mut self, items: &[P], map: impl FnMut(&P) -> T) {
        fill(self.spare_room(), items, map);
        self.len += items.len();
    }

    /// Appends what `map` gives for `count` little-endian words that start `stride` bytes apart.
    /// Bytes past the end count as zero.
    #[inline(always)]
    pub(crate) fn extend_words(
        &mut self,
        bytes: &[u8],
        stride: u8,
        count: usize,
        map: impl Fn(u64) -> T,
    ) {
        let (room, stride) = (&mut self.spare_room()[..count], usize::from(stride));
        if count.checked_mul(stride).is_some_and(|last| last < bytes.len().saturating_sub(7)) {
            for (index, slot) in room.iter_mut().enumerate() {
                // SAFETY: even a word at `count * stride` would lie within `bytes`.
                let word = unsafe { bytes.as_ptr().add(index * stride).cast::<[u8; 8]>().read() };
                slot.write(map(u64::from_le_bytes(word)));
            }
        } else {
            (0..)
                .zip(room)
                .for_each(|(index, slot)| _ = slot.write(map(load(bytes, index * stride))));
        }
        self.len += count;
    }

    /// The items so far.
    #[inline]
    pub fn as_slice(&self) -> &[T] {
        // SAFETY: `len` only ever grows over slots that were just written, so it is also within
        // `room`. `MaybeUninit<T>` has the layout of `T`.
        unsafe { core::slice::from_raw_parts(self.room.as_ptr().cast(), self.len) }
    }
}

impl<T: Copy> Scratch<'_, T> {
    /// Appends slices for as long as they fit whole, and returns the rest.
    #[inline]
    pub(crate) fn join<'s, 't>(&mut self, slices: &'s [&'t [T]]) -> &'s [&'t [T]]
    where
        T: NoUninit,
    {
        let (rest, written) = join(slices, self.spare_room());
        self.len += written;
        rest
    }

    /// Appends the little-endian numbers that lie whole in `bytes`.
    #[inline]
    pub(crate) fn extend_numbers(&mut self, bytes: &[u8])
    where
        T: Pod,
    {
        let count = bytes.len() / size_of::<T>();
        copy_numbers(bytes, &mut self.spare_room()[..count]);
        self.len += count;
    }
}

/// Lends `room` to `write`, and also gives how many slots at its start that has initialised.
#[inline(always)]
pub(super) fn lend<T: Copy, R>(
    room: &mut [MaybeUninit<T>],
    write: impl FnOnce(&mut Scratch<'_, T>) -> R,
) -> (R, usize) {
    let (lent, mut scratch) = (ptr::from_ref(room), Scratch::new(room));
    let result = write(&mut scratch);
    // `write` could have put another scratch in its place. Two live rooms with the same start and
    // the same length are either one room or both empty, and an empty one has no items.
    assert!(ptr::eq(scratch.room, lent), "a lent scratch was replaced");
    (result, scratch.len)
}

/// Lets `write` append up to `count` items to `out`.
#[inline]
pub(crate) fn appending<T: Copy, R>(
    out: &mut Vec<T>,
    count: usize,
    write: impl FnOnce(&mut Scratch<'_, T>) -> R,
) -> R {
    out.reserve(count);
    let (result, written) = lend(&mut out.spare_capacity_mut()[..count], write);
    // SAFETY: that many slots of the spare capacity are initialised.
    unsafe { out.set_len(out.len() + written) };
    result
}
