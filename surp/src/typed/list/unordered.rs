//! Writes sets and maps, in the order of their keys where `sort_maps` asks for that.

use alloc::vec::Vec;

use super::write::write_entries;
use crate::Result;
use crate::columns::{SortKeys, Writer, heads, write_unsigned};
use crate::typed::encode::{Encode, WriteLists};
use crate::typed::held::{Held, Holder};

/// Writes up to a block of sets, as lists.
pub(crate) fn write_sets<'r, L: Copy, T: Encode + 'r, I>(
    sets: &[L],
    items: impl Fn(L) -> I + Copy,
    writer: &mut Writer,
) -> Result<()>
where
    I: ExactSizeIterator<Item = &'r T> + Clone,
{
    if !writer.options.sort_maps {
        return T::ListWriter::write_lists(sets, items, writer);
    }
    let entries = |set| items(set).map(|item| (item, &()));
    write_sorted(sets, entries, writer, |sets, writer| {
        T::ListWriter::write_lists(sets, |set| set.iter().map(|entry| entry.0), writer)
    })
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
    if !writer.options.sort_maps {
        return write_entries(maps, entries, writer);
    }
    write_sorted(maps, entries, writer, |maps, writer| {
        write_entries(maps, |map| map.iter().copied(), writer)
    })
}

/// Adds a map to a column of them.
pub(crate) fn hold_map<'r, K: Encode + 'r, V: Encode + 'r>(
    entries: impl ExactSizeIterator<Item = (&'r K, &'r V)> + Clone,
    column: &mut Held,
    holder: &mut Holder,
) -> Result<()> {
    if holder.is_deep() || holder.writer.options.sort_maps {
        return holder.encoded(column, |writer| write_maps(&[()], |()| entries.clone(), writer));
    }
    holder
        .list(column, entries, size_of::<(K, V)>(), |entry, pair, holder| entry.hold(pair, holder))
}

#[cold]
fn write_sorted<'r, L: Copy, K: Encode + 'r, V: Encode + 'r, I: Iterator<Item = (&'r K, &'r V)>>(
    maps: &[L],
    entries: impl Fn(L) -> I,
    writer: &mut Writer,
    write: impl FnOnce(&[&[(&'r K, &'r V)]], &mut Writer) -> Result<()>,
) -> Result<()> {
    let mut sorted = Vec::with_capacity(maps.len());
    writer.nesting.enter()?;
    for (row, &map) in maps.iter().enumerate() {
        let entries = Vec::from_iter(entries(map));
        let write_key = |index: usize, writer: &mut Writer| entries[index].0.encode_one(writer);
        let keys = SortKeys::new(entries.len(), writer, &write_key).map_err(|it| it.in_row(row))?;
        if writer.is_sort_key {
            write_within_key(&entries, &keys, writer).map_err(|error| error.in_row(row))?;
        } else {
            sorted.push(Vec::from_iter(keys.order().into_iter().map(|index| entries[index])));
        }
    }
    writer.nesting.leave();
    if writer.is_sort_key {
        return Ok(());
    }
    write(&Vec::from_iter(sorted.iter().map(Vec::as_slice)), writer)
}

/// A sort key is never read, so a map inside one can copy its own sort keys. To write them again
/// would double the work at each level of sets within sets.
fn write_within_key<K, V: Encode>(
    entries: &[(&K, &V)],
    keys: &SortKeys,
    writer: &mut Writer,
) -> Result<()> {
    writer.out.push(heads::ROW_LIST);
    write_unsigned(&mut writer.out, entries.len() as u64);
    keys.order().into_iter().try_for_each(|index| {
        writer.out.extend_from_slice(keys.get(index));
        entries[index].1.encode_one(writer)
    })
}
