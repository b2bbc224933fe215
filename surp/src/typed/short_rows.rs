//! Collects the bytes of short strings and lists while their rows are staged.
//!
//! A row's length is in a register then, and its bytes are likely in the cache. The column is later
//! written from one piece of memory.

use crate::columns::heads::BLOCK;
use crate::wire::raw::{self, Arena, RowSize};

/// The most bytes that a row can have and be copied.
pub(super) const SHORT: usize = 64;

/// The short rows of a block, end to end.
pub struct ShortRows<'a> {
    /// A byte for each row, where the stage puts its length.
    pub(super) lengths: &'a mut [u8],
    /// The rows are in the first `len` bytes. The rest is padding.
    pub(super) bytes: &'a mut [u8],
    pub(super) len: usize,
}

impl<'a> ShortRows<'a> {
    pub(super) const SIZE: RowSize = RowSize::numbers::<[u8; 1 + SHORT]>();

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(super) fn new(arena: &mut Arena<'a>) -> Self {
        Self {
            lengths: arena.numbers(),
            bytes: arena.numbers::<[u8; SHORT]>().as_flattened_mut(),
            len: 0,
        }
    }

    /// Adds `row` if it is short, and says whether it did.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(super) fn push(&mut self, row: &[u8]) -> bool {
        // The remainder changes nothing, but shows the compiler that the window is in bounds.
        let window = self.bytes[self.len % (BLOCK * SHORT)..].first_chunk_mut();
        let is_short = window.is_some_and(|window| raw::copy_if_short(row, window));
        self.len += if is_short { row.len() } else { 0 };
        is_short
    }
}
