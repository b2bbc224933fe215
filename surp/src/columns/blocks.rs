//! Walks the blocks or the run that hold the items of a list column.

use core::ops::Range;

use super::heads::{self};
use super::ints::Counts;
use super::items::{Blocks, Items, ListHead};
use super::skip::skip_column;
use super::source::{Block, ColumnHead, Source};
use crate::{Error, Result};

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

impl Items {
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

impl Blocks {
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
