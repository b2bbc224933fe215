//! Chooses how many schema-mode records go in each block.
//!
//! The size of a block is known only once it is encoded. So each count is a guess from the block
//! before, and is halved until the block is small enough. Halving also finds a record that fails.

use core::ops::Range;

use crate::wire::limits::default_budget;

/// A record can be as small as a bit, and a block's header counts them in 32 bits.
const MOST_RECORDS: usize = 1 << 24;
/// The least of a reader's default memory budget that a block leaves for each of its records.
const LEAST_MEMORY: usize = 4096;
/// Each byte of a lone record can be a field, which takes at most about this much as a `Value`.
const MEMORY_PER_BYTE: usize = 256;
/// So few records fit the budget unless each takes 256 KiB, which is not worth measuring for.
const FEW_RECORDS: usize = 256;

pub(super) struct Sizer {
    /// The records that are still to be written.
    pub(super) left: Range<usize>,
    target_size: usize,
    count: usize,
}

impl Sizer {
    #[inline]
    pub(super) fn new(records: Range<usize>, first_count: usize, target_size: usize) -> Self {
        Self { left: records, target_size, count: first_count }
    }

    /// The records to try for the next block.
    #[inline]
    pub(super) fn next_try(&mut self) -> Option<Range<usize>> {
        self.count = self.count.clamp(1, MOST_RECORDS).min(self.left.len());
        (self.count > 0).then(|| self.left.start..self.left.start + self.count)
    }

    /// Says whether the try makes a good block, given its `size` and the `memory` for each record.
    #[inline]
    pub(super) fn accepts(&mut self, size: usize, memory: usize) -> bool {
        let readable = default_budget(size) / memory;
        if self.count > 1 && (size > 2 * self.target_size || self.count > readable) {
            self.count /= 2;
            return false;
        }
        self.left.start += self.count;
        let fitting = self.count.saturating_mul(self.target_size) / size;
        self.count = fitting.min(4 * self.count).min(readable.max(FEW_RECORDS));
        true
    }

    /// Notes that the try failed. If it was of one record, that is left out, and this says so.
    #[inline]
    pub(super) fn gives_up(&mut self) -> bool {
        let is_one = self.count == 1;
        self.left.start += usize::from(is_one);
        self.count /= 2;
        is_one
    }
}

/// What a reader may need for each of `count` records, which are `own_size` bytes in Rust and
/// `lone_size` bytes when written alone.
///
/// Constant columns take no room, so a block's size says little of what it decodes to, and a full
/// block of such records would be refused by default.
pub(super) fn memory_per_record(
    count: usize,
    own_size: usize,
    lone_size: impl FnOnce() -> usize,
) -> usize {
    let as_tree = if count > FEW_RECORDS { lone_size().saturating_mul(MEMORY_PER_BYTE) } else { 0 };
    as_tree.max(LEAST_MEMORY).max(own_size)
}
