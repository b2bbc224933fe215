//! Writes list columns.

use super::in_list;
use crate::Result;
use crate::columns::heads::{self, BLOCK};
use crate::columns::ints::{write_lengths, write_unsigned};
use crate::columns::record::in_field;
use crate::columns::traits::{Encode, ListForm};
use crate::columns::writer::{LENGTH_ROOM, Writer, keep_shorter};
use crate::wire::raw::Scratch;

/// A lone list is written row by row if that takes at most this many heads. Columns would save
/// few bytes there, and cost more to set up than the rows take to write.
pub(super) const ROW_BY_ROW_HEADS: usize = 32;

#[cfg_attr(not(debug_assertions), inline(always))]
fn is_light<T: Encode>(len: usize) -> bool {
    let fits = |left| len * (ROW_BY_ROW_HEADS - left) <= ROW_BY_ROW_HEADS;
    len <= ROW_BY_ROW_HEADS && T::weigh(ROW_BY_ROW_HEADS).is_some_and(fits)
}

/// Writes up to a block of lists that are slices.
#[inline(always)]
pub(crate) fn write_slices<T: Encode>(lists: &[&[T]], writer: &mut Writer) -> Result<()> {
    if T::LIST_FORM == ListForm::Blocks {
        return write_iterators(lists, |list| list.iter(), writer);
    }
    let total = begin_run(T::LIST_FORM, lists, |list| list.len(), writer)?;
    if total > 0 {
        T::encode_run_of_slices(lists, total, &mut writer.out);
    }
    Ok(())
}

/// Writes up to a block of lists of any kind.
#[inline(always)]
pub(crate) fn write_iterators<'r, L: Copy, T: Encode + 'r, I>(
    lists: &[L],
    items: impl Fn(L) -> I + Copy,
    writer: &mut Writer,
) -> Result<()>
where
    I: ExactSizeIterator<Item = &'r T> + Clone,
{
    if T::LIST_FORM != ListForm::Blocks {
        let total = begin_run(T::LIST_FORM, lists, |&list| items(list).len(), writer)?;
        if total > 0 {
            T::encode_run(lists.iter().flat_map(|&list| items(list)), total, &mut writer.out);
        }
        return Ok(());
    }
    let as_blocks = |writer: &mut Writer| {
        write_blocks(lists, items, writer, |rows, writer| match rows {
            [row] => row.encode_one(writer),
            _ => T::encode_column(rows, writer),
        })
    };
    match *lists {
        [list] if is_light::<T>(items(list).len()) => {
            write_light(items(list), writer, T::encode_one, as_blocks)
        }
        _ => as_blocks(writer),
    }
}

/// Writes up to a block of maps, as lists of pairs.
pub(crate) fn write_maps<'r, L: Copy, K: Encode + 'r, V: Encode + 'r, I>(
    maps: &[L],
    entries: impl Fn(L) -> I + Copy,
    writer: &mut Writer,
) -> Result<()>
where
    I: ExactSizeIterator<Item = (&'r K, &'r V)> + Clone,
{
    let as_blocks = |writer: &mut Writer| {
        write_blocks(maps, entries, writer, |rows, writer| {
            writer.begin_record(2)?;
            K::encode_field(rows, |row| row.0, writer).map_err(|error| in_field(error, "0"))?;
            V::encode_field(rows, |row| row.1, writer).map_err(|error| in_field(error, "1"))?;
            writer.end_record()
        })
    };
    match *maps {
        [map] if is_light::<(K, V)>(entries(map).len()) => {
            write_light(entries(map), writer, |entry, writer| entry.encode_one(writer), as_blocks)
        }
        _ => as_blocks(writer),
    }
}

#[cfg_attr(not(debug_assertions), inline(always))]
fn begin_run<L>(
    form: ListForm,
    lists: &[L],
    len: impl Fn(&L) -> usize,
    writer: &mut Writer,
) -> Result<usize> {
    if form == ListForm::Bytes {
        writer.out.push(heads::BYTES);
    } else {
        writer.nesting.enter()?;
        writer.nesting.leave();
        writer.out.push(heads::RUN_LIST);
    }
    Ok(write_lengths(lists, len, &mut writer.out))
}

/// Only a column can have a dictionary, so `dedup` tries blocks too. Light items hold no blocks,
/// which keeps the double work from nesting.
#[cfg_attr(not(debug_assertions), inline(always))]
fn write_light<E>(
    items: impl ExactSizeIterator<Item = E>,
    writer: &mut Writer,
    write: impl Fn(E, &mut Writer) -> Result<()>,
    as_blocks: impl FnOnce(&mut Writer) -> Result<()>,
) -> Result<()> {
    let (start, len) = (writer.out.len(), items.len());
    write_rows(items, writer, write)?;
    if writer.options.dedup && len > 1 {
        let middle = writer.out.len();
        as_blocks(writer)?;
        keep_shorter(&mut writer.out, start, middle);
    }
    Ok(())
}

#[inline]
fn write_rows<E>(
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

#[inline(never)]
pub(crate) fn write_blocks<L: Copy, E: Copy, I: ExactSizeIterator<Item = E> + Clone>(
    lists: &[L],
    items: impl Fn(L) -> I + Copy,
    writer: &mut Writer,
    write: fn(&[E], &mut Writer) -> Result<()>,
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
                    write_block(rows.as_slice(), writer, write)?;
                    written += rows.as_slice().len();
                    rows.clear();
                }
                rows.extend(items);
            }
            if written < total { write_block(rows.as_slice(), writer, write) } else { Ok(()) }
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
    writer: &mut Writer,
    write: fn(&[E], &mut Writer) -> Result<()>,
) -> Result<()> {
    let length_at = (rows.len() == BLOCK).then(|| writer.begin_length::<LENGTH_ROOM>());
    let least_end = writer.out.len() + rows.len() / 8;
    write(rows, writer)?;
    if writer.out.len() < least_end {
        writer.out.resize(least_end, 0);
    }
    if let Some(at) = length_at {
        writer.end_length::<LENGTH_ROOM>(at);
    }
    Ok(())
}
