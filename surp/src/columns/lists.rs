//! Writes lists, in blocks or item by item.

use alloc::vec::Vec;

use super::blocks::in_list;
use super::heads::{self, BLOCK};
use super::ints::{write_lengths, write_unsigned};
use super::writer::{LENGTH_ROOM, Writer};
use crate::wire::raw::Scratch;
use crate::{Error, ErrorKind, Result};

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

type WriteBlock<'a, E> = dyn Fn(&[E], &mut Writer) -> Result<()> + 'a;

/// Writes up to a block of lists, whose items will take a reader `item_size` bytes each. They go
/// item by item if those turn out to be [uneven](Writer::uneven).
#[inline(never)]
pub(crate) fn write_blocks<L: Copy, E: Copy, I: ExactSizeIterator<Item = E> + Clone>(
    lists: &[L],
    items: impl Fn(L) -> I + Copy,
    item_size: usize,
    writer: &mut Writer,
    write: &WriteBlock<'_, E>,
) -> Result<()> {
    let (start, levels, due) = (writer.out.len(), writer.nesting.levels(), writer.padding_due);
    // Lists that fail within lists that failed stop trying, or each level would double the work.
    if writer.retries < 2 {
        match try_blocks(lists, items, item_size, writer, write) {
            Err(_) if core::mem::take(&mut writer.is_uneven) => writer.nesting.return_to(levels),
            result => return result,
        }
    }
    writer.out.truncate(start);
    writer.padding_due = due;
    let mut all = lists.iter().flat_map(|&list| items(list));
    write_uneven(
        &mut || all.next(),
        &Vec::from_iter(lists.iter().map(|&list| items(list).len())),
        writer,
        write,
    )
}

/// A `dyn Iterator` would compile all of its methods for each type of item.
#[cold]
fn write_uneven<E>(
    next_item: &mut dyn FnMut() -> Option<E>,
    lengths: &[usize],
    writer: &mut Writer,
    write: &WriteBlock<'_, E>,
) -> Result<()> {
    let retries = writer.retries;
    writer.nesting.enter()?;
    writer.out.push(heads::ROW_LIST);
    if write_lengths(lengths, |&len| len, &mut writer.out) > 0 {
        let length_at = writer.begin_length::<LENGTH_ROOM>();
        writer.retries = retries.saturating_add(1);
        for (index, item) in core::iter::from_fn(next_item).enumerate() {
            write(&[item], writer)
                .map_err(|error| in_list(lengths.iter().copied(), index, error))?;
        }
        writer.end_length::<LENGTH_ROOM>(length_at);
    }
    writer.retries = retries;
    writer.nesting.leave();
    Ok(())
}

#[cfg_attr(not(debug_assertions), inline(always))]
fn try_blocks<L: Copy, E: Copy, I: ExactSizeIterator<Item = E> + Clone>(
    lists: &[L],
    items: impl Fn(L) -> I + Copy,
    item_size: usize,
    writer: &mut Writer,
    write: &WriteBlock<'_, E>,
) -> Result<()> {
    let len = |&list: &L| items(list).len();
    writer.nesting.enter()?;
    writer.out.push(heads::BLOCK_LIST);
    let total = write_lengths(lists, len, &mut writer.out);
    if total > 0 {
        let length_at = writer.begin_length::<LENGTH_ROOM>();
        let mut written = 0;
        let result = writer.with_room(total.min(BLOCK), &mut |room, writer| {
            let mut rows = Scratch::new(room);
            for &list in lists {
                let mut items = items(list);
                while items.len() >= rows.spare() && items.len() > 0 {
                    let taken = rows.spare();
                    rows.extend(items.clone());
                    items.nth(taken - 1);
                    write_block(rows.as_slice(), item_size, writer, write)?;
                    written += rows.as_slice().len();
                    rows.clear();
                }
                rows.extend(items);
            }
            if written < total {
                write_block(rows.as_slice(), item_size, writer, write)
            } else {
                Ok(())
            }
        });
        result.map_err(|error| in_list(lists.iter().map(len), written, error))?;
        writer.end_length::<LENGTH_ROOM>(length_at);
    }
    writer.nesting.leave();
    Ok(())
}

#[inline(never)]
fn write_block<E>(
    rows: &[E],
    item_size: usize,
    writer: &mut Writer,
    write: &WriteBlock<'_, E>,
) -> Result<()> {
    let length_at = (rows.len() == BLOCK).then(|| writer.begin_length::<LENGTH_ROOM>());
    let least_end = writer.out.len() + rows.len() / 8;
    let outer_due = core::mem::take(&mut writer.padding_due);
    write(rows, writer)?;
    writer.charge(rows.len().saturating_mul(item_size));
    let due = core::mem::replace(&mut writer.padding_due, outer_due);
    let least_end = (least_end.max(writer.out.len()) + due).max(writer.funded_len(0));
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
        self.nesting.enter()?;
        self.nesting.leave();
        self.out.push(heads::RUN_LIST);
        Ok(write_lengths(lists, len, &mut self.out))
    }
}

#[cold]
pub(crate) fn uneven_fields() -> Error {
    let message = "the new value lacks a field that the other rows of its column have, or has one that they lack";
    Error::new(ErrorKind::MissingField, message)
}
