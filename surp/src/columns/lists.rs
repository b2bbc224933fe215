//! Writes lists, in blocks or item by item.

use alloc::vec::Vec;
use core::ops::Range;

use super::blocks::in_list;
use super::heads::{self, BLOCK};
use super::ints::{write_lengths, write_unsigned};
use super::writer::{LENGTH_ROOM, Writer};
use crate::wire::raw::{self, Scratch};
use crate::{Error, ErrorKind, Result};

/// So many items usually take between 128 bytes and 1 KiB, where a length has two bytes.
const FEW_ITEMS: usize = 16;

/// Writes one list, with each item as a column of one row.
#[inline]
pub(crate) fn write_row_list<E>(
    items: impl ExactSizeIterator<Item = E>,
    writer: &mut Writer,
    write: impl Fn(E, &mut Writer) -> Result<()>,
) -> Result<()> {
    writer.nesting.enter()?;
    writer.out.push(heads::ROW_LIST);
    write_unsigned(&mut writer.out, items.len() as u64);
    if items.len() > 0 {
        let length_at = writer.begin_length::<1>();
        for (index, item) in items.enumerate() {
            write(item, writer).map_err(|error| error.in_item(index).in_row(0))?;
        }
        writer.end_length::<1>(length_at);
    }
    writer.nesting.leave();
    Ok(())
}

/// Writes the items with these indexes as one column. It gets them in order, though it may have to
/// start again from the first.
type WriteRange<'a> = dyn FnMut(Range<usize>, &mut Writer) -> Result<()> + 'a;

/// Lists whose head and lengths have been written, and whose items are to follow in blocks.
pub(crate) struct OpenLists {
    head_at: usize,
    total: usize,
}

/// Starts up to a block of lists.
#[inline]
pub(crate) fn begin_blocks<L>(
    lists: &[L],
    len: impl Fn(&L) -> usize,
    writer: &mut Writer,
) -> Result<OpenLists> {
    writer.nesting.enter()?;
    let head_at = writer.out.len();
    writer.out.push(heads::BLOCK_LIST);
    Ok(OpenLists { head_at, total: write_lengths(lists, len, &mut writer.out) })
}

impl OpenLists {
    /// Writes the items, which will take a reader `item_size` bytes each. They go item by item if
    /// they turn out to be [uneven](Writer::uneven). Only an error asks for the `lengths`.
    #[inline(never)]
    pub(crate) fn write(
        self,
        lengths: &dyn Fn() -> Vec<usize>,
        item_size: usize,
        writer: &mut Writer,
        write: &mut WriteRange<'_>,
    ) -> Result<()> {
        let (start, levels, due) = (writer.out.len(), writer.nesting.levels(), writer.padding_due);
        // Lists that fail within lists that failed stop trying, or each level would double the work.
        let mut is_uneven = writer.retries >= 2;
        let mut done = 0;
        let mut result = Ok(());
        if !is_uneven && self.total > 0 {
            result = self.in_blocks(&mut done, item_size, writer, write);
            is_uneven = result.is_err() && core::mem::take(&mut writer.is_uneven);
        }
        if is_uneven {
            writer.out.truncate(start);
            writer.nesting.return_to(levels);
            writer.padding_due = due;
            result = self.one_by_one(&mut done, writer, write);
        }
        result.map_err(|error| in_list(lengths().into_iter(), done, error))?;
        writer.nesting.leave();
        Ok(())
    }

    #[inline]
    fn in_blocks(
        &self,
        done: &mut usize,
        item_size: usize,
        writer: &mut Writer,
        write: &mut WriteRange<'_>,
    ) -> Result<()> {
        // A few items seldom take the long form of a length, and then need not move.
        let room = if self.total <= FEW_ITEMS { 2 } else { LENGTH_ROOM };
        let length_at = writer.out.len();
        raw::push_prefix(&mut writer.out, [0; LENGTH_ROOM], room);
        while *done < self.total {
            let end = self.total.min(*done + BLOCK);
            write_block(*done..end, item_size, writer, write)?;
            *done = end;
        }
        writer.put_length(length_at, room, writer.out.len() - length_at - room);
        Ok(())
    }

    #[cold]
    fn one_by_one(
        &self,
        done: &mut usize,
        writer: &mut Writer,
        write: &mut WriteRange<'_>,
    ) -> Result<()> {
        writer.out[self.head_at] = heads::ROW_LIST;
        if self.total > 0 {
            let (length_at, retries) = (writer.begin_length::<LENGTH_ROOM>(), writer.retries);
            writer.retries = retries.saturating_add(1);
            for index in 0..self.total {
                *done = index;
                write(index..index + 1, writer)?;
            }
            writer.retries = retries;
            writer.end_length::<LENGTH_ROOM>(length_at);
        }
        Ok(())
    }
}

/// Writes up to a block of lists whose `items` are gathered, a block at a time, for `write`.
#[inline(never)]
pub(crate) fn write_blocks<L: Copy, E: Copy, I: ExactSizeIterator<Item = E> + Clone>(
    lists: &[L],
    items: impl Fn(L) -> I + Copy,
    item_size: usize,
    writer: &mut Writer,
    write: &WriteGathered<'_, E>,
) -> Result<()> {
    let len = |&list: &L| items(list).len();
    let all = || lists.iter().flat_map(move |&list| items(list));
    let (lengths, mut rest) = (|| lists.iter().map(len).collect(), all());
    begin_blocks(lists, len, writer)?.write(&lengths, item_size, writer, &mut |indexes, writer| {
        if indexes.start == 0 {
            rest = all();
        }
        writer.with_room(indexes.len(), &mut |room, writer| {
            let mut rows = Scratch::new(&mut room[..indexes.len()]);
            rows.extend(&mut rest);
            write(rows.as_slice(), writer)
        })
    })
}

type WriteGathered<'a, E> = dyn Fn(&[E], &mut Writer) -> Result<()> + 'a;

#[inline]
fn write_block(
    rows: Range<usize>,
    item_size: usize,
    writer: &mut Writer,
    write: &mut WriteRange<'_>,
) -> Result<()> {
    let length_at = (rows.len() == BLOCK).then(|| writer.begin_length::<LENGTH_ROOM>());
    let least_end = writer.out.len() + rows.len() / 8;
    let outer_due = core::mem::take(&mut writer.padding_due);
    write(rows.clone(), writer)?;
    writer.charge(rows.len().saturating_mul(item_size));
    let due = core::mem::replace(&mut writer.padding_due, outer_due);
    let least_end = (least_end.max(writer.out.len()) + due).max(writer.len_for_budget(0));
    if writer.out.len() < least_end {
        writer.out.resize(least_end, 0);
    }
    if let Some(at) = length_at {
        writer.end_length::<LENGTH_ROOM>(at);
    }
    Ok(())
}

impl Writer {
    /// Writes the head and the lengths of lists whose items are a run, and gives their total.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn begin_run<L>(&mut self, lists: &[L], len: impl Fn(&L) -> usize) -> Result<usize> {
        self.run_head(false)?;
        Ok(write_lengths(lists, len, &mut self.out))
    }

    /// Writes the head of lists whose items are a run. Bytes do not count as a container.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn run_head(&mut self, is_bytes: bool) -> Result<()> {
        if !is_bytes {
            self.nesting.enter()?;
            self.nesting.leave();
        }
        self.out.push(if is_bytes { heads::BYTES } else { heads::RUN_LIST });
        Ok(())
    }
}

#[cold]
pub(crate) fn uneven_fields() -> Error {
    let message = "the new value lacks a field that the other rows of its column have, or has one that they lack";
    Error::new(ErrorKind::MissingField, message)
}
