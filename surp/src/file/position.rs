//! A place in a file that outlives its reader.

use super::header::{Frame, Header, error_at};
use crate::{ErrorKind, Result};

/// A place between two records of one file, to [`resume`](super::Reader::resume) from.
///
/// It holds a checksum that covers the file up to there, so another file refuses it. The default
/// is the start of any file.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Position {
    record: u64,
    /// Where a block starts that is not after the record, or 0 for none.
    pub(super) block: u64,
    /// That of the block's header.
    checksum: u64,
}

impl Position {
    #[inline]
    pub(super) fn new(record: u64, block: Option<Frame>) -> Self {
        let (block, checksum) =
            block.map_or((0, 0), |it| (it.start, it.header.next_link().checksum));
        Self { record, block, checksum }
    }

    /// The number of the next record, counted from 0.
    #[inline]
    pub fn record(self) -> u64 {
        self.record
    }

    /// The form to store. Every later release reads it.
    #[inline]
    pub fn to_bytes(self) -> [u8; 24] {
        // Mixed, so that a changed record number is refused too.
        let words = [self.record, self.block, self.checksum ^ self.record].map(u64::to_le_bytes);
        core::array::from_fn(|index| words[index / 8][index % 8])
    }

    /// Undoes [`to_bytes`](Self::to_bytes). Bytes that were changed are refused on resuming.
    #[inline]
    pub fn from_bytes(bytes: [u8; 24]) -> Self {
        let word = |index: usize| u64::from_le_bytes(bytes.as_chunks().0[index]);
        Self { record: word(0), block: word(1), checksum: word(2) ^ word(0) }
    }

    #[inline]
    pub(super) fn back(self, records: u64) -> Self {
        Self { record: self.record - records, ..self }
    }

    /// The block that this names, given the bytes that a file has there.
    #[inline]
    pub(super) fn check(self, bytes: &[u8]) -> Result<Option<Frame>> {
        let block = Header::parse(bytes).map(|header| Frame { start: self.block, header });
        if self == Self::new(self.record, block) {
            return Ok(block);
        }
        let message = "the position is from another file, or this one was rewritten since";
        Err(error_at(self.block, ErrorKind::WrongFile, message))
    }
}
