//! Finds the items of a list column.

use super::fixed::Bools;
use super::heads::{self, BLOCK, Kind};
use super::ints::{Ints, Lengths};
use super::packed::PackedRows;
use super::source::{Block, ColumnHead, Source};
use super::text::Spans;
use crate::wire::input::Input;
use crate::{Error, Result};

#[derive(Clone, Copy)]
pub(crate) struct ListHead<'de> {
    pub(crate) lengths: Lengths<'de>,
    pub(crate) items: Items,
}

#[derive(Clone, Copy)]
pub(crate) enum Items {
    /// One column of all items, whose `head` is just before `at`. Bytes count as a run of `u8`.
    Run {
        head: u8,
        at: usize,
    },
    Blocks(Blocks),
}

/// The blocks of a list that are still to come.
#[derive(Clone, Copy, Default)]
pub(crate) struct Blocks {
    /// Where the byte length of all blocks stands, and where they start.
    pub(crate) length_at: usize,
    pub(crate) start: usize,
    pub(crate) pos: usize,
    pub(crate) end: usize,
    pub(crate) rows_left: usize,
    /// Whether each item is a block of its own, with no length before it.
    pub(crate) is_row_by_row: bool,
}

impl<'de> ListHead<'de> {
    /// Passes over a whole column of lists or bytes, without looking into its blocks.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn parse(column: ColumnHead, source: &mut Source<'de>) -> Result<Self> {
        let lengths = Lengths::parse(&mut source.input, column.total())?;
        Ok(Self { lengths, items: Items::parse(column.head(), lengths.total, source)? })
    }
}

impl<'de> From<Spans<'de>> for ListHead<'de> {
    /// Bytes are also lists of integers.
    fn from(spans: Spans<'de>) -> Self {
        Self {
            lengths: spans.lengths,
            items: Items::Run { head: heads::UNSIGNED, at: spans.start },
        }
    }
}

impl Items {
    /// Passes over the `total` items of the list column whose lengths were just read.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn parse(head: u8, total: usize, source: &mut Source<'_>) -> Result<Self> {
        let at = source.input.pos;
        let (items, start) = if head == heads::BYTES || total == 0 {
            source.input.take(total)?;
            (Self::Run { head: heads::UNSIGNED, at }, at)
        } else if head == heads::RUN_LIST {
            (Self::Run { head: skip_run(total, source)?, at: at + 1 }, at + 1)
        } else {
            let len = source.input.varint()?;
            let start = source.input.pos;
            source.input.take(len)?;
            let is_row_by_row = head == heads::ROW_LIST;
            let blocks = Blocks {
                length_at: at,
                start,
                pos: start,
                end: start + len,
                rows_left: total,
                is_row_by_row,
            };
            (Self::Blocks(blocks), start)
        };
        if total / 8 > source.input.pos - start {
            return Err(free_items(at));
        }
        Ok(items)
    }
}

#[inline]
fn skip_run(count: usize, source: &mut Source<'_>) -> Result<u8> {
    let head = source.input.byte()?;
    match Kind::of(head) {
        Some(Kind::Float) => {
            _ = source.input.take_bits(count, if head == heads::F32 { 32 } else { 64 })?
        }
        Some(Kind::Int) => _ = Ints::parse(&mut source.input, head, count)?,
        Some(Kind::Bool) => _ = Bools::parse(&mut source.input, head, count)?,
        Some(Kind::Packed) => _ = PackedRows::parse(&mut source.input, count)?,
        _ => return Err(Error::unassigned_head(head, source.input.pos - 1)),
    }
    Ok(head)
}

impl Blocks {
    #[inline]
    pub(crate) fn next_rows(&self) -> usize {
        self.rows_left.min(if self.is_row_by_row { 1 } else { BLOCK })
    }

    /// Finds the next block. There must be rows left.
    #[inline]
    pub(crate) fn next(&self, data: &[u8]) -> Result<Block> {
        let length_at = self.pos;
        if self.is_row_by_row {
            return Ok(Block { length_at, start: self.pos, end: None, rows: 1 });
        }
        let rows = self.next_rows();
        let mut input = Input { data: &data[..self.end], pos: self.pos };
        let len = if rows == BLOCK { input.varint()? } else { input.remaining() };
        let start = input.pos;
        // Later blocks need their bytes too, or lists nested in this one could all claim the same.
        if input.take(len)?.len() < rows / 8 || input.remaining() < (self.rows_left - rows) / 8 {
            return Err(free_items(start));
        }
        Ok(Block { length_at, start, end: Some(input.pos), rows })
    }

    /// Moves past `block`, whose column was found to end at `column_end`.
    #[inline]
    pub(crate) fn advance(&mut self, block: Block, column_end: usize, data: &[u8]) -> Result<()> {
        let end = block.end.unwrap_or(column_end);
        (self.pos, self.rows_left) = (end, self.rows_left - block.rows);
        let is_padded =
            data.get(column_end..end).is_some_and(|padding| padding.iter().all(|&byte| byte == 0));
        if !is_padded || end > self.end || (self.rows_left == 0 && end < self.end) {
            return Err(Error::malformed("a block's length does not fit its content", block.start));
        }
        Ok(())
    }
}

#[cold]
fn free_items(offset: usize) -> Error {
    Error::malformed("a list has more items than its bytes can hold", offset)
}
