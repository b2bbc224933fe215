//! Finds the items of a list column.

use core::ops::Range;

use super::heads::{self, BLOCK, Kind};
use super::ints::{Counts, Lengths};
use super::skip::skip_column;
use super::source::{ColumnHead, Source};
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

/// Where one block is.
#[derive(Clone, Copy)]
pub(crate) struct Block {
    /// Where its byte length stands. That is `start` if it has none.
    pub(crate) length_at: usize,
    pub(crate) start: usize,
    /// Where its padding ends. A lone row has none, and ends with its column.
    pub(crate) end: Option<usize>,
    pub(crate) rows: usize,
}

impl Block {
    /// The zeros that are there for a reader's memory budget, given where the column ends.
    pub(crate) fn padding(&self, column_end: usize) -> usize {
        let needed = column_end.max(self.start + self.rows / 8);
        self.end.map_or(0, |end| end.saturating_sub(needed))
    }
}

impl Source<'_> {
    /// The share of padding for the wanted rows of `column`, which [`Items::read`] just gave.
    pub(crate) fn padding_after(&self, column: ColumnHead) -> usize {
        let padding = self.block.map_or(0, |block| block.padding(self.input.pos));
        share(padding, column.wanted(), column.total())
    }

    /// The padding of the open block, for the first who asks. It is found by passing over the block.
    #[cfg(target_has_atomic = "ptr")]
    pub(crate) fn claim_padding(&mut self) -> usize {
        let is_padded =
            |block: &Block| block.end.is_some_and(|end| self.input.data[..end].ends_with(&[0]));
        let Some(block) = self.block.take().filter(is_padded) else { return 0 };
        let outer = (self.input.pos, self.nesting.levels());
        self.input.pos = block.start;
        self.nesting.return_to((0, 0));
        // A block that cannot be passed is left for its reader to report.
        let passed = self.column(block.rows).and_then(|column| skip_column(column, self));
        let padding = passed.map_or(0, |()| block.padding(self.input.pos));
        self.input.pos = outer.0;
        self.nesting.return_to(outer.1);
        padding
    }
}

/// The part of `amount` that falls to `rows` out of `total`. The parts of all rows add up exactly.
pub(crate) fn share(amount: usize, rows: Range<usize>, total: usize) -> usize {
    let before = |row: usize| (amount as u128 * row as u128 / total as u128) as usize;
    if amount == 0 { 0 } else { before(rows.end) - before(rows.start) }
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

    /// Gives `read` the next column, of which at most `wanted` rows are wanted once `skip` items
    /// are passed. Says how many that is, and leaves `source` where it was.
    #[inline]
    pub(crate) fn read<'de>(
        &mut self,
        skip: &mut usize,
        wanted: usize,
        source: &mut Source<'de>,
        read: impl FnOnce(ColumnHead, &mut Source<'de>) -> Result<()>,
    ) -> Result<usize> {
        match self {
            &mut Self::Run { head, at } => {
                let column = ColumnHead::within_run(head, *skip, wanted);
                *skip += wanted;
                let outer_block = source.block.take();
                let result = in_run(at, source, |source| Some(read(column, source)));
                source.block = outer_block;
                result.transpose().map(|_| wanted)
            }
            Self::Blocks(blocks) => {
                blocks.skip_to(skip, source)?;
                let skip = core::mem::take(skip);
                let rows = wanted.min(blocks.next_rows() - skip);
                blocks
                    .read(source, |column, source| read(column.only(skip, rows), source))
                    .map(|()| rows)
            }
        }
    }
}

#[inline]
fn skip_run(count: usize, source: &mut Source<'_>) -> Result<u8> {
    let head = source.input.byte()?;
    match Kind::of(head) {
        Some(Kind::Float) => {
            _ = source.input.take_bits(count, if head == heads::F32 { 32 } else { 64 })?
        }
        Some(Kind::Int | Kind::Bool | Kind::Packed) => {
            skip_column(ColumnHead::new(head, count), source)?
        }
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

    /// Reads the next block with `read`, and leaves `source` where it was.
    #[inline]
    pub(crate) fn read<'de, T>(
        &mut self,
        source: &mut Source<'de>,
        read: impl FnOnce(ColumnHead, &mut Source<'de>) -> Result<T>,
    ) -> Result<T> {
        let block = self.next(source.input.data)?;
        let outer = core::mem::replace(&mut source.input.pos, block.start);
        let outer_block = source.block.replace(block);
        let value =
            read(source.column(block.rows)?, source).map_err(|error| error.at(block.start))?;
        self.advance(block, source.input.pos, source.input.data)?;
        (source.input.pos, source.block) = (outer, outer_block);
        Ok(value)
    }

    /// Moves on to the block that holds `item`, which then counts from that block's start.
    #[inline]
    pub(crate) fn skip_to(&mut self, item: &mut usize, source: &mut Source<'_>) -> Result<()> {
        while *item >= self.next_rows() {
            *item -= self.next_rows();
            self.skip(source)?;
        }
        Ok(())
    }

    /// Moves past the next block, by its length where it has one.
    #[inline]
    pub(crate) fn skip(&mut self, source: &mut Source<'_>) -> Result<()> {
        let block = self.next(source.input.data)?;
        match block.end {
            Some(end) => self.advance(block, end, source.input.data),
            None => self.read(source, skip_column),
        }
    }
}

#[cold]
fn free_items(offset: usize) -> Error {
    Error::malformed("a list has more items than its bytes can hold", offset)
}

/// Turns the row of an error, in a block that starts at item `first`, into a list's row and an
/// index in the path.
#[cold]
pub(crate) fn in_list(lengths: impl Iterator<Item = usize>, first: usize, error: Error) -> Error {
    let mut index = first + error.row();
    for (row, len) in lengths.enumerate() {
        if index < len {
            return error.in_item(index).in_row(row);
        }
        index -= len;
    }
    error.in_row(0)
}

/// Reads from the run at `at`, and leaves `source` where it was.
#[cfg_attr(not(debug_assertions), inline(always))]
pub(crate) fn in_run<'de, T>(
    at: usize,
    source: &mut Source<'de>,
    read: impl FnOnce(&mut Source<'de>) -> Option<Result<T>>,
) -> Option<Result<T>> {
    let outer = core::mem::replace(&mut source.input.pos, at);
    let result = read(source);
    source.input.pos = outer;
    Some(result?.map_err(|error| error.at(at)))
}

impl<'de> ListHead<'de> {
    /// Unpacks the lengths of the lists that `column` wants, and gives `read` each column of their
    /// items.
    pub(crate) fn for_each(
        &mut self,
        column: ColumnHead,
        source: &mut Source<'de>,
        mut read: impl FnMut(ColumnHead, &mut Source<'de>) -> Result<()>,
    ) -> Result<Counts<'de>> {
        let (mut skip, mut lengths, mut done) = (self.lengths.keep(column)?, Counts::default(), 0);
        self.lengths.unpack(&mut lengths)?;
        let levels = usize::from(column.head() != heads::BYTES);
        (0..levels).try_for_each(|_| source.nesting.enter())?;
        while done < self.lengths.total {
            let rows = self.items.read(&mut skip, self.lengths.total - done, source, &mut read);
            done += rows.map_err(|error| in_list(lengths.iter(), done, error))?;
        }
        source.nesting.depth -= levels;
        Ok(lengths)
    }
}
