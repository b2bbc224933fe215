//! Scratch space on the stack.

use core::mem::MaybeUninit;

use super::Plain;
use super::append::fill;
use super::join::join;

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

    /// Starts with what `map` gives for each of `items`. Panics if they do not fit.
    #[inline(always)]
    pub(crate) fn mapped<P>(
        room: &'a mut [MaybeUninit<T>],
        items: &[P],
        map: impl FnMut(&P) -> T,
    ) -> Self {
        fill(room, items, map);
        Self { room, len: items.len() }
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

impl<T: Plain> Scratch<'_, T> {
    /// Appends slices for as long as they fit whole, and returns the rest.
    #[inline]
    pub(crate) fn join<'s, 't>(&mut self, slices: &'s [&'t [T]]) -> &'s [&'t [T]] {
        let (rest, written) = join(slices, &mut self.room[self.len..]);
        self.len += written;
        rest
    }
}
