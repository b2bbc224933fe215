//! The rows of an open column: where they lie in the message if they can be, else unpacked.

use alloc::vec::Vec;
use core::marker::PhantomData;
use core::ops::Range;
use core::ptr;

use bytemuck::{NoUninit, Pod};

use super::Scratch;
use super::copy::{SMALLEST_ALLOCATION, copy_bytes};
use super::pool::{Piece, Pool};
use super::scratch::lend;
use super::vector::prefetch_start_of;

/// Items that are borrowed at any alignment, or owned. Reading does not branch on which.
pub(crate) struct OpenColumn<'de, T> {
    /// Points to `len` items in `piece` or `heap`, or in bytes that live for `'de`.
    start: *const T,
    len: usize,
    piece: Option<Piece>,
    heap: Vec<T>,
    message: PhantomData<&'de [T]>,
}

// SAFETY: `start` is either a shared borrow of `T`s, or points to memory that this alone owns. A
// piece's count is atomic.
#[cfg(target_has_atomic = "ptr")]
unsafe impl<T: Send + Sync> Send for OpenColumn<'_, T> {}
// SAFETY: as above, and nothing changes through a shared reference.
#[cfg(target_has_atomic = "ptr")]
unsafe impl<T: Sync> Sync for OpenColumn<'_, T> {}

impl<T> Default for OpenColumn<'_, T> {
    #[inline]
    fn default() -> Self {
        Self { start: ptr::dangling(), len: 0, piece: None, heap: Vec::new(), message: PhantomData }
    }
}

impl<'de, T: Copy> OpenColumn<'de, T> {
    #[inline]
    pub(crate) fn len(&self) -> usize {
        self.len
    }

    #[inline]
    pub(crate) fn clear(&mut self) {
        self.len = 0;
    }

    /// Takes room for `count` items from `pool`, if they are few and this has no room yet.
    #[inline]
    pub(crate) fn prepare(&mut self, count: usize, pool: &mut Pool) {
        if self.piece.is_none() && self.heap.capacity() == 0 {
            self.piece = pool.piece(count.saturating_mul(size_of::<T>()));
        }
    }

    /// Replaces the items with up to `count` that `write` gives.
    #[inline(always)]
    pub(crate) fn fill<R>(
        &mut self,
        count: usize,
        write: impl FnOnce(&mut Scratch<'_, T>) -> R,
    ) -> R {
        self.len = 0;
        let room = match self.piece.as_mut().and_then(|piece| piece.room(count)) {
            Some(room) => room,
            None => {
                if self.heap.capacity() < count {
                    self.heap = Vec::with_capacity(count);
                }
                &mut self.heap.spare_capacity_mut()[..count]
            }
        };
        let (result, len) = lend(room, write);
        (self.start, self.len) = (room.as_ptr().cast(), len);
        result
    }

    /// Replaces the items with the little-endian numbers that lie whole in `bytes`.
    #[inline]
    pub(crate) fn borrow(&mut self, bytes: &'de [u8])
    where
        T: Pod,
    {
        let count = bytes.len() / size_of::<T>();
        if cfg!(target_endian = "big") {
            return self.fill(count, |out| out.extend_numbers(bytes));
        }
        (self.start, self.len) = (bytes.as_ptr().cast(), count);
    }

    /// Asks for the items to be loaded. A row reads from many columns at once, which the processor
    /// does not foresee.
    #[inline]
    pub(crate) fn prefetch(&self) {
        prefetch_start_of(self.items());
    }

    #[inline]
    fn items(&self) -> &[Unaligned<T>] {
        // SAFETY: `fill` or `borrow` left `len` valid items there, and they need no alignment.
        unsafe { core::slice::from_raw_parts(self.start.cast(), self.len) }
    }

    /// The items, in the platform's byte order.
    #[inline]
    pub(crate) fn as_bytes(&self) -> &[u8]
    where
        T: NoUninit,
    {
        // SAFETY: every byte of the items is initialised, and bytes need no alignment.
        unsafe { core::slice::from_raw_parts(self.start.cast(), size_of_val(self.items())) }
    }

    /// Panics past the end.
    #[inline]
    pub(crate) fn at(&self, row: usize) -> T {
        self.items()[row].0
    }

    #[inline]
    pub(crate) fn get(&self, row: usize) -> Option<T> {
        self.items().get(row).map(|item| item.0)
    }

    #[inline]
    pub(crate) fn iter(&self) -> impl ExactSizeIterator<Item = T> + Clone {
        self.items().iter().map(|item| item.0)
    }

    /// Like [`copy_to`](Self::copy_to), to a new vector.
    #[inline(always)]
    pub(crate) fn to_vec(&self, rows: Range<usize>) -> Vec<T> {
        let (items, few) = (&self.items()[rows.clone()], SMALLEST_ALLOCATION / size_of::<T>());
        // A copy of a fixed size has no branch on the length, which is hard to predict.
        let window =
            self.items()[rows.start..].get(..few).filter(|_| (1..=few).contains(&items.len()));
        // SAFETY: each new buffer has room for what is copied, which starts with `items`. They are
        // laid out as `T`s are.
        unsafe {
            let mut out;
            if let Some(window) = window {
                out = Vec::<T>::with_capacity(few);
                out.as_mut_ptr()
                    .cast::<Unaligned<T>>()
                    .copy_from_nonoverlapping(window.as_ptr(), few);
            } else {
                out = Vec::<T>::with_capacity(items.len());
                copy_bytes(items.as_ptr().cast(), out.as_mut_ptr().cast(), size_of_val(items));
            }
            out.set_len(items.len());
            out
        }
    }

    /// Appends `rows`, which are expected to be few, to `out`.
    #[inline(always)]
    pub(crate) fn copy_to(&self, rows: Range<usize>, out: &mut Vec<T>) {
        let (items, len) = (&self.items()[rows], out.len());
        out.reserve(items.len());
        // SAFETY: `reserve` left room for the items, which are laid out as `T`s are and cannot
        // overlap the mutably borrowed `out`.
        unsafe {
            copy_bytes(items.as_ptr().cast(), out.as_mut_ptr().add(len).cast(), size_of_val(items));
            out.set_len(len + items.len());
        }
    }
}

#[repr(C, packed)]
struct Unaligned<T>(T);

impl OpenColumn<'_, u8> {
    /// The sum of up to a block of rows, which sixteen bits hold.
    #[inline]
    pub(crate) fn sum(&self) -> usize {
        self.iter().fold(0u16, |sum, row| sum.wrapping_add(row.into())).into()
    }
}
