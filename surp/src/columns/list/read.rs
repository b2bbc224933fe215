//! Reads list columns.

use alloc::boxed::Box;
use alloc::vec::Vec;

use super::write::ROW_BY_ROW_HEADS;
use super::{Blocks, Items, ListHead};
use crate::columns::heads::{self, BLOCK, Kind};
use crate::columns::ints::Lengths;
use crate::columns::source::{Chunk, Source};
use crate::columns::text::Spans;
use crate::columns::traits::{Column, Decode};
use crate::wire::raw;
use crate::{Error, ErrorKind, Result};

/// How many items of a run are unpacked at once.
const WINDOW: usize = 1024;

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

/// Checks that `chunk` holds lists. Gives its head, and the depth of the items.
#[cfg_attr(not(debug_assertions), inline(always))]
fn expect_lists(chunk: Chunk, source: &mut Source<'_>) -> Result<(u8, usize)> {
    let head = match chunk.head {
        heads::RUN_LIST | heads::BLOCK_LIST | heads::ROW_LIST | heads::BYTES => chunk.head,
        _ => source.expect(chunk, &[Kind::List, Kind::Bytes], "a list")?.head,
    };
    let mut depth = source.nesting.depth;
    if head != heads::BYTES {
        source.nesting.enter()?;
        depth = source.nesting.depth;
        source.nesting.leave();
    }
    Ok((head, depth))
}

/// Passes over a column of lists whose items take `item_size` bytes each.
fn open_many<'de>(
    chunk: Chunk,
    item_size: usize,
    source: &mut Source<'de>,
) -> Result<(Lengths<'de>, Progress)> {
    let (head, depth) = expect_lists(chunk, source)?;
    let ListHead { lengths, items } = ListHead::parse(Chunk { head, ..chunk }, source)?;
    source.budget.spend(lengths.total.saturating_mul(item_size))?;
    Ok((lengths, Progress::new(items, lengths.total, depth)))
}

/// Passes over a lone list of `T`, which needs no column of lengths.
#[cfg_attr(not(debug_assertions), inline(always))]
fn open_one<T>(head: u8, source: &mut Source<'_>) -> Result<Progress> {
    let (head, depth) = expect_lists(Chunk::new(head, 1), source)?;
    let len = Lengths::parse_total(&mut source.input, 1)?;
    let items = Items::parse(head, len, source)?;
    source.budget.spend_on::<T>(len)?;
    Ok(Progress::new(items, len, depth))
}

/// How far the items of a list column have been read.
struct Progress {
    items: Items,
    total: usize,
    depth: usize,
    /// The open block holds the items from `first` to `end`, and `next` is the one to build.
    first: usize,
    next: usize,
    end: usize,
}

impl Progress {
    const EMPTY: Self = Self::new(Items::Run { head: heads::UNSIGNED, at: 0 }, 0, 0);

    const fn new(items: Items, total: usize, depth: usize) -> Self {
        Self { items, total, depth, first: 0, next: 0, end: 0 }
    }

    fn open_block<'de>(
        &mut self,
        reader: &mut dyn Column<'de>,
        source: &mut Source<'de>,
    ) -> Result<()> {
        let depth = core::mem::replace(&mut source.nesting.depth, self.depth);
        self.first = self.next;
        self.end += match &mut self.items {
            Items::Blocks(blocks) => blocks
                .read(source, |chunk, source| reader.open(chunk, source).map(|()| chunk.rows))?,
            &mut Items::Run { head, at } => {
                let chunk =
                    Chunk { head, rows: WINDOW.min(self.total - self.next), skip: self.next };
                in_run(at, source, |source| Some(reader.open(chunk, source))).unwrap_or(Ok(()))?;
                chunk.rows
            }
        };
        source.nesting.depth = depth;
        Ok(())
    }
}

/// Reads from the run at `at`, and leaves `source` where it was.
#[cfg_attr(not(debug_assertions), inline(always))]
fn in_run<'de, T>(
    at: usize,
    source: &mut Source<'de>,
    read: impl FnOnce(&mut Source<'de>) -> Option<Result<T>>,
) -> Option<Result<T>> {
    let outer = core::mem::replace(&mut source.input.pos, at);
    let result = read(source);
    source.input.pos = outer;
    Some(result?.map_err(|error| error.at(at)))
}

/// Builds the items of a list column. An error's row counts from `progress.first`.
struct Builder<'de, T: Decode<'de>> {
    progress: Progress,
    reader: Option<Box<T::ColumnReader>>,
}

impl<'de, T: Decode<'de>> Builder<'de, T> {
    const EMPTY: Self = Self { progress: Progress::EMPTY, reader: None };

    /// The next `len` items, or fewer if some other list has failed.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn take(&mut self, len: usize, source: &mut Source<'de>) -> Result<Vec<T>> {
        if len >= BLOCK
            && let Some(items) = self.take_from_run(len, source)
        {
            return items;
        }
        let mut items = Vec::with_capacity(len);
        let mut wanted = len;
        while wanted > 0 {
            let Progress { first, next, end, .. } = self.progress;
            let Some(reader) = self.reader.as_deref_mut().filter(|_| next < end) else {
                if source.failed {
                    break;
                }
                self.open_block(source)?;
                continue;
            };
            let count = wanted.min(end - next);
            self.progress.next += count;
            wanted -= count;
            T::read_rows(reader, next - first..next - first + count, source, &mut items);
            if source.failed {
                return reader.blame().map_or(Ok(items), Err);
            }
        }
        Ok(items)
    }

    #[inline(never)]
    fn open_block(&mut self, source: &mut Source<'de>) -> Result<()> {
        self.progress.open_block(source.boxed(&mut self.reader, T::column_reader)?, source)
    }

    /// A long list of primitives moves straight from the message to its vector.
    #[inline]
    fn take_from_run(&mut self, len: usize, source: &mut Source<'de>) -> Option<Result<Vec<T>>> {
        let Progress { items: Items::Run { head, at }, next, .. } = self.progress else {
            return None;
        };
        let items = in_run(at, source, |source| {
            T::decode_run(Chunk { head, rows: len, skip: next }, source)
        })?;
        // An error's row counts from this list. After it, no block is open.
        let first = if items.is_ok() { next + len } else { next };
        self.progress = Progress { first, next: next + len, end: next + len, ..self.progress };
        Some(items)
    }

    /// All items of a column. No list has failed before, so none are left out.
    #[inline(never)]
    fn take_all(&mut self, list: Progress, source: &mut Source<'de>) -> Result<Vec<T>> {
        self.progress = list;
        self.take(self.progress.total, source).map_err(|error| {
            let row = self.progress.first + error.row();
            error.in_row(row)
        })
    }
}

/// Reads a column of lists.
pub struct Lists<'de, T: Decode<'de>> {
    lengths: Vec<usize>,
    builder: Builder<'de, T>,
    failure: Option<Error>,
}

impl<'de, T: Decode<'de>> Lists<'de, T> {
    pub(crate) const EMPTY: Self =
        Self { lengths: Vec::new(), builder: Builder::EMPTY, failure: None };

    #[inline(always)]
    pub(crate) fn read(&mut self, row: usize, source: &mut Source<'de>) -> Vec<T> {
        let (len, Progress { first, next, end, .. }) =
            (self.lengths[row], &mut self.builder.progress);
        if T::IS_LEAF
            && len <= *end - *next
            && let Some(reader) = self.builder.reader.as_deref_mut()
        {
            let start = *next - *first;
            *next += len;
            return T::read_list(reader, start..start + len, source);
        }

        raw::rebuilt(self.read_across_blocks(len, source))
    }

    #[inline(never)]
    fn read_across_blocks(&mut self, len: usize, source: &mut Source<'de>) -> Vec<T> {
        // Building rows recurses through lists, with frames as large as the user's types.
        match source.nesting.check_stack().and_then(|()| self.builder.take(len, source)) {
            Ok(items) => items,
            Err(error) => {
                self.fail(error, source);
                Vec::new()
            }
        }
    }

    #[cold]
    fn fail(&mut self, error: Error, source: &mut Source<'de>) {
        let error = in_list(self.lengths.iter().copied(), self.builder.progress.first, error);
        self.builder.progress = Progress::EMPTY;
        self.failure.get_or_insert(error);
        source.failed = true;
    }
}

impl<'de, T: Decode<'de>> Column<'de> for Lists<'de, T> {
    #[inline(always)]
    fn assert_rows(&self, rows: usize) {
        assert!(rows <= self.lengths.len());
    }

    fn open(&mut self, chunk: Chunk, source: &mut Source<'de>) -> Result<()> {
        let lengths;
        (lengths, self.builder.progress) = open_many(chunk, size_of::<T>(), source)?;
        lengths.unpack(&mut self.lengths)
    }

    fn blame(&mut self) -> Option<Error> {
        self.failure.take()
    }
}

/// Reads a list column of one row.
#[inline]
pub(crate) fn decode_list<'de, T: Decode<'de>>(
    head: u8,
    source: &mut Source<'de>,
) -> Result<Vec<T>> {
    decode_items(open_one::<T>(head, source)?, source)
}

#[cfg_attr(not(debug_assertions), inline(always))]
fn decode_items<'de, T: Decode<'de>>(list: Progress, source: &mut Source<'de>) -> Result<Vec<T>> {
    let len = list.total;
    let items = match list.items {
        _ if len == 0 => return Ok(Vec::new()),
        Items::Blocks(rows) if rows.is_row_by_row => Some(decode_rows(rows, source)),
        Items::Run { head, at } => {
            in_run(at, source, |source| T::decode_run(Chunk::new(head, len), source))
        }
        Items::Blocks(block) if len == 1 => Some(decode_only_item(block, source)),
        Items::Blocks(_) => None,
    };
    items.unwrap_or_else(|| { Builder::EMPTY }.take_all(list, source)).map_err(in_only_list)
}

#[cold]
fn in_only_list(error: Error) -> Error {
    let index = error.row();
    error.in_item(index).in_row(0)
}

#[cfg_attr(not(debug_assertions), inline(always))]
fn decode_rows<'de, T: Decode<'de>>(rows: Blocks, source: &mut Source<'de>) -> Result<Vec<T>> {
    source.nesting.enter()?;
    source.input.pos = rows.start;
    // Our writer's lists fit. A longer one may be a claim that nested lists repeat.
    let mut items = Vec::with_capacity(rows.rows_left.min(ROW_BY_ROW_HEADS));
    for index in 0..rows.rows_left {
        items.push(source.one().map_err(|error| error.in_row(index))?);
    }
    source.nesting.leave();
    if source.input.pos != rows.end {
        return Err(Error::malformed("a list's length does not fit its items", rows.length_at));
    }
    Ok(items)
}

/// A block of one row needs no readers.
#[inline(never)]
fn decode_only_item<'de, T: Decode<'de>>(
    mut block: Blocks,
    source: &mut Source<'de>,
) -> Result<Vec<T>> {
    source.nesting.enter()?;
    let item = block.read(source, |chunk, source| T::decode_one(chunk.head, source))?;
    source.nesting.leave();
    Ok(alloc::vec![item])
}

#[cold]
fn wrong_length(expected: usize, found: usize) -> Error {
    Error::wrong_length(format_args!("an array of {expected}"), found)
}

/// Reads a column of arrays. It builds all items when opened, so that a row is never short of any.
pub struct Arrays<'de, T: Decode<'de>, const N: usize> {
    builder: Builder<'de, T>,
    items: alloc::vec::IntoIter<T>,
}

impl<'de, T: Decode<'de>, const N: usize> Arrays<'de, T, N> {
    pub(crate) fn new() -> Self {
        Self { builder: Builder::EMPTY, items: Default::default() }
    }

    #[inline]
    pub(crate) fn read(&mut self) -> [T; N] {
        assert!(self.items.len() >= N, "every row has been built");
        core::array::from_fn(|_| self.items.next().expect("enough items are left"))
    }
}

impl<'de, T: Decode<'de>, const N: usize> Column<'de> for Arrays<'de, T, N> {
    fn open(&mut self, chunk: Chunk, source: &mut Source<'de>) -> Result<()> {
        let (lengths, list) = open_many(chunk, size_of::<T>(), source)?;
        lengths.unpack(&mut source.lengths)?;
        if let Some(row) = source.lengths.iter().position(|&len| len != N) {
            return Err(wrong_length(N, source.lengths[row]).in_row(row));
        }
        let items = self.builder.take_all(list, source);
        self.items = items
            .map_err(|error| in_list(core::iter::repeat_n(N, chunk.rows), 0, error))?
            .into_iter();
        Ok(())
    }
}

/// Reads an array column of one row.
#[inline]
pub(crate) fn decode_array<'de, T: Decode<'de>, const N: usize>(
    head: u8,
    source: &mut Source<'de>,
) -> Result<[T; N]> {
    let list = open_one::<T>(head, source)?;
    if list.total != N {
        return Err(wrong_length(N, list.total));
    }
    if let (Items::Run { head, at }, 1..) = (list.items, N)
        && let Some(array) = in_run(at, source, |source| T::decode_array(head, source))
    {
        return array.map_err(in_only_list);
    }
    decode_items(list, source)?.try_into().map_err(|items: Vec<T>| wrong_length(N, items.len()))
}

/// The rows of a list column as bytes, if that is how they lie.
fn as_spans<'de>(chunk: Chunk, source: &mut Source<'de>) -> Result<Spans<'de>> {
    let (lengths, list) = open_many(chunk, 0, source)?;
    match list.items {
        Items::Run { head: heads::UNSIGNED, at } => {
            Ok(Spans { lengths, bytes: &source.input.data[at..][..lengths.total], start: at })
        }
        _ => Err(Error::new(
            ErrorKind::TypeMismatch,
            "this list was not written as bytes, so it cannot be borrowed",
        )),
    }
}

/// Reads a column of bytes without copying them.
#[derive(Default)]
pub struct Slices<'de>(pub(crate) Vec<&'de [u8]>);

impl<'de> Column<'de> for Slices<'de> {
    #[inline(always)]
    fn assert_rows(&self, rows: usize) {
        assert!(rows <= self.0.len());
    }

    fn open(&mut self, chunk: Chunk, source: &mut Source<'de>) -> Result<()> {
        as_spans(chunk, source)?.split(source, &mut self.0)
    }
}

pub(crate) fn decode_slice<'de>(head: u8, source: &mut Source<'de>) -> Result<&'de [u8]> {
    let bytes = as_spans(Chunk::new(head, 1), source)?.bytes;
    source.budget.spend(bytes.len()).map(|()| bytes)
}
