//! Replaces a range of a message, and mends the lengths around it.

use alloc::borrow::Cow;
use alloc::vec::Vec;
use core::ops::Range;

use smallvec::SmallVec;

use crate::columns::heads::BLOCK;
use crate::columns::{Block, Blocks};
use crate::wire::varint::{self, Prefix};

/// The lists, each with one of its blocks, that hold a place. The outermost comes first.
pub(super) type Enclosures = SmallVec<[(Blocks, Option<Block>); 2]>;

pub(super) struct Splice<'a> {
    pub(super) range: Range<usize>,
    pub(super) bytes: Cow<'a, [u8]>,
    pub(super) enclosures: Enclosures,
}

impl Splice<'_> {
    #[inline]
    pub(super) fn apply(&self, message: &mut Vec<u8>, content_at: usize) {
        let old_len = message.len();
        varint::replace(message, self.range.start, self.range.len(), &self.bytes);
        if message.len() == old_len {
            return;
        }
        // Lengths stand before their content, so going outwards leaves later ones in place.
        let grown =
            |message: &Vec<u8>, start: usize, end: usize| end - start + message.len() - old_len;
        for &(list, block) in self.enclosures.iter().rev() {
            if let Some(Block { length_at, start, end: Some(end), rows }) = block {
                let len = grown(message, start, end);
                message.splice(start + len..start + len, (len..rows / 8).map(|_| 0));
                if length_at < start {
                    put_length(message, length_at..start, len.max(rows / 8));
                }
            }
            let len = grown(message, list.start, list.end);
            put_length(message, list.length_at..list.start, len);
        }
        let len = message.len() - content_at;
        put_length(message, 1..content_at, len);
    }

    /// Appends `block`, which ends at `end` and holds this splice, with the splice made.
    #[inline]
    pub(super) fn copy_block(&self, message: &[u8], block: Block, end: usize, out: &mut Vec<u8>) {
        let parts =
            [&message[block.start..self.range.start], &self.bytes, &message[self.range.end..end]];
        let len = parts.iter().map(|part| part.len()).sum::<usize>().max(block.rows / 8);
        if block.rows == BLOCK {
            varint::push(out, len);
        }
        let padded_end = out.len() + len;
        parts.iter().for_each(|part| out.extend_from_slice(part));
        out.resize(padded_end, 0);
    }
}

/// Keeps the length's width where it can, so that its content need not move again.
#[inline]
fn put_length(message: &mut Vec<u8>, room: Range<usize>, len: usize) {
    if varint::len(len) <= room.len() {
        varint::fill(&mut message[room], len);
    } else {
        varint::replace(message, room.start, room.len(), &Prefix::default().number(len, 0));
    }
}
