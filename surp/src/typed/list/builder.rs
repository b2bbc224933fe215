//! Walks the items of a list column, and opens their blocks as it goes.

use alloc::boxed::Box;
use core::mem::needs_drop;

use super::sink::Sink;
use crate::Result;
use crate::columns::heads::{self, BLOCK, Kind};
use crate::columns::{ColumnHead, Items, Lengths, ListHead, Source, in_run};
use crate::typed::decode::{Decode, ReadColumn};
use crate::typed::floats;

/// How many items of a run are unpacked at once.
const WINDOW: usize = 1024;

/// Checks that `column` holds lists, and gives the depth of the items.
#[cfg_attr(not(debug_assertions), inline(always))]
fn expect_lists(column: &mut ColumnHead, source: &mut Source<'_>) -> Result<usize> {
    if !matches!(
        column.head(),
        heads::RUN_LIST | heads::BLOCK_LIST | heads::ROW_LIST | heads::BYTES
    ) {
        *column = source.expect(*column, &[Kind::List, Kind::Bytes], "a list")?;
    }
    let mut depth = source.nesting.depth;
    if column.head() != heads::BYTES {
        source.nesting.enter()?;
        depth = source.nesting.depth;
        source.nesting.leave();
    }
    Ok(depth)
}

/// Passes over a column of lists whose items take `item_size` bytes each.
pub(super) fn open_many<'de>(
    mut column: ColumnHead,
    item_size: usize,
    source: &mut Source<'de>,
) -> Result<(Lengths<'de>, Progress)> {
    let depth = expect_lists(&mut column, source)?;
    let ListHead { mut lengths, items } = ListHead::parse(column, source)?;
    let skip = lengths.keep(column)?;
    source.budget.spend(lengths.total.saturating_mul(item_size))?;
    Ok((lengths, Progress { skip, ..Progress::new(items, lengths.total, depth) }))
}

/// Passes over a lone list of `T`, which needs no column of lengths.
#[cfg_attr(not(debug_assertions), inline(always))]
pub(super) fn open_one<T>(head: u8, source: &mut Source<'_>) -> Result<Progress> {
    source.nesting.check_room_for::<T>()?;
    let mut column = ColumnHead::new(head, 1);
    let depth = expect_lists(&mut column, source)?;
    let len = Lengths::parse_total(&mut source.input, 1)?;
    let items = Items::parse(column.head(), len, source)?;
    source.budget.spend_on::<T>(len)?;
    Ok(Progress::new(items, len, depth))
}

/// How far the items of a list column have been read.
pub(super) struct Progress {
    pub(super) items: Items,
    /// How many of `items` lie before the next to be opened.
    pub(super) skip: usize,
    pub(super) total: usize,
    depth: usize,
    /// The open block holds the items from `first` to `end`, and `next` is the one to build.
    pub(super) first: usize,
    pub(super) next: usize,
    pub(super) end: usize,
}

impl Progress {
    pub(super) const EMPTY: Self = Self::new(Items::Run { head: heads::UNSIGNED, at: 0 }, 0, 0);

    const fn new(items: Items, total: usize, depth: usize) -> Self {
        Self { items, skip: 0, total, depth, first: 0, next: 0, end: 0 }
    }

    #[inline]
    fn open_block_of<'de, T: Decode<'de>>(
        &mut self,
        window: usize,
        reader: &mut T::ColumnReader,
        source: &mut Source<'de>,
    ) -> Result<()> {
        // The items were paid for long before now. Each pointer in one can lead to an allocation,
        // of which the least takes four times a pointer's size.
        let memory = size_of::<T>().saturating_mul(if needs_drop::<T>() { 4 } else { 1 });
        source.is_transposing = const { T::FLOATS.is_matrix() };
        let result = self.open_block(window, memory, reader, source);
        source.is_transposing = false;
        result
    }

    fn open_block<'de>(
        &mut self,
        window: usize,
        item_memory: usize,
        reader: &mut dyn ReadColumn<'de>,
        source: &mut Source<'de>,
    ) -> Result<()> {
        let depth = core::mem::replace(&mut source.nesting.depth, self.depth);
        self.first = self.next;
        let wanted = window.min(self.total - self.next);
        let open = |column, source: &mut Source<'de>| reader.open(column, source);
        self.end += self.items.read(&mut self.skip, wanted, source, open)?;
        source.nesting.depth = depth;
        source.budget.foresee((self.end - self.first).saturating_mul(item_memory))
    }
}

/// Builds the items of a list column. An error's row counts from `progress.first`.
pub(super) struct Builder<'de, T: Decode<'de>> {
    pub(super) progress: Progress,
    pub(super) reader: Option<Box<T::ColumnReader>>,
}

impl<'de, T: Decode<'de>> Builder<'de, T> {
    pub(super) const EMPTY: Self = Self { progress: Progress::EMPTY, reader: None };

    /// Passes over the next `len` items if they are all open, and gives their reader and first row.
    #[inline]
    pub(super) fn take_open(&mut self, len: usize) -> Option<(&mut T::ColumnReader, usize)> {
        let Progress { first, next, end, .. } = &mut self.progress;
        let reader = self.reader.as_deref_mut().filter(|_| len <= *end - *next)?;
        *next += len;
        Some((reader, *next - len - *first))
    }

    /// Gives `sink` the next `len` items, or fewer if some other list has failed.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(super) fn take(
        &mut self,
        len: usize,
        source: &mut Source<'de>,
        sink: &mut impl Sink<'de, T>,
    ) -> Result<()> {
        sink.reserve(len)?;
        if len >= BLOCK
            && let Some(result) = self.take_from_run(len, source, sink)
        {
            return result;
        }
        let mut wanted = len;
        while wanted > 0 {
            let count = wanted.min(self.progress.end - self.progress.next);
            let Some((reader, start)) = self.take_open(count).filter(|_| count > 0) else {
                if source.failed {
                    break;
                }
                self.open_block(WINDOW, source)?;
                continue;
            };
            wanted -= count;
            sink.rows(reader, start..start + count, source);
            if source.failed {
                return reader.take_error().map_or(Ok(()), Err);
            }
        }
        Ok(())
    }

    /// Opens the next block, or up to `window` items of a run.
    #[inline(never)]
    pub(super) fn open_block(&mut self, window: usize, source: &mut Source<'de>) -> Result<()> {
        let reader = source.boxed(&mut self.reader, T::column_reader)?;
        self.progress.open_block_of::<T>(window, reader, source)
    }

    /// A long list of primitives moves straight from the message to its vector.
    #[inline]
    fn take_from_run(
        &mut self,
        len: usize,
        source: &mut Source<'de>,
        sink: &mut impl Sink<'de, T>,
    ) -> Option<Result<()>> {
        let Progress { items: Items::Run { head, at }, skip, next, end, .. } = self.progress else {
            return None;
        };
        let column = ColumnHead::within_run(head, skip - (end - next), len);
        let result = in_run(at, source, |source| sink.run(column, source))?;
        // An error's row counts from this list. After it, no block is open.
        let first = if result.is_ok() { next + len } else { next };
        self.progress = Progress {
            skip: column.skip() + len,
            first,
            next: next + len,
            end: next + len,
            ..self.progress
        };
        Some(result)
    }

    /// All items of a column. No list has failed before, so none are left out.
    #[inline(never)]
    pub(super) fn take_all(
        &mut self,
        list: Progress,
        source: &mut Source<'de>,
        sink: &mut impl Sink<'de, T>,
    ) -> Result<()> {
        self.progress = list;
        self.take(self.progress.total, source, sink).map_err(|error| {
            let row = self.progress.first + error.row();
            error.in_row(row)
        })
    }
}

/// Whether a lone list of `T` can keep its reader on the stack. A short list feels an allocation.
#[inline]
pub(super) fn fits_stack<'de, T: Decode<'de>>(source: &Source<'de>) -> bool {
    let most = if const { T::FLOATS.is_matrix() } { 8192 } else { 2048 };
    size_of::<T::ColumnReader>() <= most && source.nesting.depth < 4
}

/// Like [`Builder::take_all`], with the reader on the stack.
#[inline(never)]
pub(super) fn take_all_on_stack<'de, T: Decode<'de>>(
    mut list: Progress,
    source: &mut Source<'de>,
    sink: &mut impl Sink<'de, T>,
) -> Result<()> {
    let mut reader = T::column_reader();
    sink.reserve(list.total)?;
    while list.next < list.total && !source.failed {
        let before = list.items;
        let block = list.open_block_of::<T>(WINDOW, &mut reader, source).and_then(|()| {
            sink.rows(&mut reader, 0..list.end - list.first, source);
            source.failed.then(|| reader.take_error()).flatten().map_or(Ok(()), Err)
        });
        block.map_err(|error| {
            let row = list.first + error.row();
            error.in_row(row)
        })?;
        if const { T::FLOATS.is_matrix() }
            && let (Items::Blocks(before), Items::Blocks(blocks), Some(out)) =
                (before, &mut list.items, sink.as_vec())
            && blocks.rows_left > BLOCK
        {
            list.end +=
                floats::read_like_blocks(&reader, before.pos, blocks, source.input.data, out);
        }
        list.next = list.end;
    }
    Ok(())
}
