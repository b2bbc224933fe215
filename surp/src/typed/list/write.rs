//! Writes list columns.

use crate::Result;
use crate::columns::{
    Writer, heads, in_field, keep_shorter, write_blocks, write_lengths, write_row_list,
};
use crate::typed::traits::{Encode, ListForm};
use crate::wire::limits;

/// A lone list is written row by row if that takes at most this many heads. Columns would save
/// few bytes there, and cost more to set up than the rows take to write.
pub(super) const ROW_BY_ROW_HEADS: usize = 32;

#[cfg_attr(not(debug_assertions), inline(always))]
fn is_light<T: Encode>(len: usize, writer: &mut Writer) -> bool {
    let fits = |left| len * (ROW_BY_ROW_HEADS - left) <= ROW_BY_ROW_HEADS;
    let is_light = len <= ROW_BY_ROW_HEADS && T::take_heads(ROW_BY_ROW_HEADS).is_some_and(fits);
    if !is_light || limits::is_small::<T>() {
        return is_light;
    }
    // A small item pays for itself with its head. Large ones may need a block's padding.
    let memory = len.saturating_mul(size_of::<T>());
    let is_funded = writer.funded_len(memory) <= writer.out.len();
    writer.charge(if is_funded { memory } else { 0 });
    is_funded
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
        write_blocks(lists, items, size_of::<T>(), writer, &|rows: &[&T], writer| match rows {
            [row] => row.encode_one(writer),
            _ => T::encode_column(rows, writer),
        })
    };
    match *lists {
        [list] if is_light::<T>(items(list).len(), writer) => {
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
        write_blocks(maps, entries, size_of::<(K, V)>(), writer, &|rows: &[(&K, &V)], writer| {
            writer.begin_record(2)?;
            K::encode_field(rows, |row| row.0, writer).map_err(|error| in_field(error, "0"))?;
            V::encode_field(rows, |row| row.1, writer).map_err(|error| in_field(error, "1"))?;
            writer.end_record()
        })
    };
    match *maps {
        [map] if is_light::<(K, V)>(entries(map).len(), writer) => {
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
    if form == ListForm::Run {
        return writer.begin_run(lists, len);
    }
    writer.out.push(heads::BYTES);
    Ok(write_lengths(lists, len, &mut writer.out))
}

/// Only a column can have a dictionary, so `dedup` tries blocks too. Light items hold no blocks,
/// which keeps the double work from nesting, and a user's code is not run for it again.
#[cfg_attr(not(debug_assertions), inline(always))]
fn write_light<E>(
    items: impl ExactSizeIterator<Item = E>,
    writer: &mut Writer,
    write: impl Fn(E, &mut Writer) -> Result<()>,
    as_blocks: impl FnOnce(&mut Writer) -> Result<()>,
) -> Result<()> {
    let (start, len) = (writer.out.len(), items.len());
    write_row_list(items, writer, write)?;
    if writer.options.dedup.is_some() && len > 1 {
        let middle = writer.out.len();
        if writer.without_user_code(as_blocks).transpose()?.is_some() {
            keep_shorter(&mut writer.out, start, middle);
        }
    }
    Ok(())
}
