//! Reads list columns.

use alloc::vec::Vec;

use super::builder::{Builder, Progress, fits_stack, open_many, open_one, take_all_on_stack};
use super::sink::{Reused, Sink};
use super::write::ROW_BY_ROW_HEADS;
use crate::columns::{Blocks, ColumnHead, Counts, Items, Source, in_list, in_run};
use crate::typed::decode::{Decode, ReadColumn, ReadLists, is_leaf};
use crate::wire::raw;
use crate::{Error, Result};

/// Reads a column of lists.
pub struct Lists<'de, T: Decode<'de>> {
    lengths: Counts<'de>,
    builder: Builder<'de, T>,
    failure: Option<Error>,
}

impl<'de, T: Decode<'de>> Lists<'de, T> {
    #[inline]
    pub(crate) fn new() -> Self {
        Self { lengths: Counts::default(), builder: Builder::EMPTY, failure: None }
    }

    #[cfg(any(feature = "arrayvec", feature = "smallvec"))]
    #[inline]
    pub(crate) fn lengths(&self) -> &Counts<'de> {
        &self.lengths
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn read(&mut self, row: usize, source: &mut Source<'de>) -> Vec<T> {
        let len = self.lengths.at(row);
        if const { is_leaf::<T>() }
            && let Some((reader, start)) = self.builder.take_open(len)
        {
            return T::ListReader::read_list(reader, start..start + len, source);
        }
        let mut items = Vec::new();
        self.read_across_blocks(len, source, &mut items);
        raw::rebuilt(items)
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn read_into(&mut self, items: &mut Vec<T>, row: usize, source: &mut Source<'de>) {
        let len = self.lengths.at(row);
        if const { is_leaf::<T>() }
            && let Some((reader, start)) = self.builder.take_open(len)
        {
            return Reused::new(items, len, source).rows(reader, start..start + len, source);
        }
        let sink = &mut Reused::new(items, len, source);
        self.read_across_blocks(len, source, sink);
    }

    #[inline(never)]
    fn read_across_blocks(
        &mut self,
        len: usize,
        source: &mut Source<'de>,
        sink: &mut impl Sink<'de, T>,
    ) {
        // Building rows recurses through lists, with frames as large as the user's types.
        let checked =
            source.nesting.check_stack().and_then(|()| source.nesting.check_room_for::<T>());
        if let Err(error) = checked.and_then(|()| self.builder.take(len, source, sink)) {
            self.fail(error, source);
        }
    }

    #[cold]
    fn fail(&mut self, error: Error, source: &mut Source<'de>) {
        let error = in_list(self.lengths.iter(), self.builder.progress.first, error);
        self.builder.progress = Progress::EMPTY;
        self.failure.get_or_insert(error);
        source.failed = true;
    }
}

impl<'de, T: Decode<'de>> ReadColumn<'de> for Lists<'de, T> {
    fn open(&mut self, column: ColumnHead, source: &mut Source<'de>) -> Result<()> {
        let lengths;
        (lengths, self.builder.progress) = open_many(column, size_of::<T>(), source)?;
        self.lengths.prepare(column.rows, &mut source.pool);
        lengths.unpack(&mut self.lengths)
    }

    fn take_error(&mut self) -> Option<Error> {
        self.failure.take()
    }
}

/// Reads a list column of one row.
#[inline]
pub(crate) fn decode_list<'de, T: Decode<'de>>(
    head: u8,
    source: &mut Source<'de>,
) -> Result<Vec<T>> {
    let mut items = Vec::new();
    decode_items(open_one::<T>(head, source)?, source, &mut items).map(|()| raw::rebuilt(items))
}

/// Like [`decode_list`], over `items`.
#[inline]
pub(crate) fn decode_list_into<'de, T: Decode<'de>>(
    items: &mut Vec<T>,
    head: u8,
    source: &mut Source<'de>,
) -> Result<()> {
    let list = open_one::<T>(head, source)?;
    let mut sink = Reused::new(items, list.total, source);
    decode_items(list, source, &mut sink)
}

#[cfg_attr(not(debug_assertions), inline(always))]
pub(super) fn decode_items<'de, T: Decode<'de>>(
    list: Progress,
    source: &mut Source<'de>,
    sink: &mut impl Sink<'de, T>,
) -> Result<()> {
    let len = list.total;
    let result = match list.items {
        _ if len == 0 => return Ok(()),
        Items::Blocks(rows) if rows.is_row_by_row => Some(decode_rows(rows, source, sink)),
        Items::Run { head, at } => {
            sink.reserve(len)?;
            in_run(at, source, |source| sink.run(ColumnHead::new(head, len), source))
        }
        Items::Blocks(block) if len == 1 => Some(decode_only_item(block, source, sink)),
        Items::Blocks(_) if fits_stack::<T>(source) => {
            return take_all_on_stack(list, source, sink).map_err(in_only_list);
        }
        Items::Blocks(_) => None,
    };
    result.unwrap_or_else(|| { Builder::EMPTY }.take_all(list, source, sink)).map_err(in_only_list)
}

#[cold]
pub(super) fn in_only_list(error: Error) -> Error {
    let index = error.row();
    error.in_item(index).in_row(0)
}

#[cfg_attr(not(debug_assertions), inline(always))]
fn decode_rows<'de, T: Decode<'de>>(
    rows: Blocks,
    source: &mut Source<'de>,
    sink: &mut impl Sink<'de, T>,
) -> Result<()> {
    source.nesting.enter()?;
    source.input.pos = rows.start;
    // Our writer's lists fit. A longer one may be a claim that nested lists repeat.
    sink.reserve(rows.rows_left.min(ROW_BY_ROW_HEADS))?;
    for index in 0..rows.rows_left {
        let start = source.input.pos;
        (source.head().and_then(|head| sink.one(head, source)))
            .map_err(|error| error.at(start).in_row(index))?;
    }
    source.nesting.leave();
    if source.input.pos != rows.end {
        return Err(Error::malformed("a list's length does not fit its items", rows.length_at));
    }
    Ok(())
}

/// A block of one row needs no readers.
#[inline(never)]
fn decode_only_item<'de, T: Decode<'de>>(
    mut block: Blocks,
    source: &mut Source<'de>,
    sink: &mut impl Sink<'de, T>,
) -> Result<()> {
    source.nesting.enter()?;
    sink.reserve(1)?;
    block.read(source, |column, source| sink.one(column.head(), source))?;
    source.nesting.leave();
    Ok(())
}
