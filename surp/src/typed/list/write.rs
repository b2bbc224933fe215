//! Writes list columns in blocks.

use alloc::vec::Vec;
use core::ops::Range;

use crate::Result;
use crate::columns::{Writer, begin_blocks, in_field, keep_shorter, write_blocks, write_row_list};
use crate::typed::encode::{
    Encode, Stage, WriteLists, has_runs, write_column, write_field, write_staged,
};
use crate::typed::floats;
use crate::wire::limits;
use crate::wire::raw::{self, Heads};

/// A lone list is written item by item if that takes at most this many heads. Columns would save
/// few bytes there, and cost more to set up than the items take to write.
pub(super) const ROW_BY_ROW_HEADS: usize = 32;

/// Writes the items of lists in blocks of columns, as suits any type.
pub struct InBlocks;

impl<T: Encode + ?Sized> WriteLists<T> for InBlocks {
    const IS_RUN: bool = false;

    #[inline(always)]
    fn write_lists<'r, L: Copy, I>(
        lists: &[L],
        items: impl Fn(L) -> I + Copy,
        writer: &mut Writer,
    ) -> Result<()>
    where
        I: ExactSizeIterator<Item = &'r T> + Clone,
        T: 'r,
    {
        // Only a sized type can be the item of a list, but that bound cannot be stated here.
        let size = || lists.iter().find_map(|&list| items(list).next()).map_or(0, size_of_val);
        let as_blocks = |writer: &mut Writer| {
            write_blocks(lists, items, size(), writer, &|rows: &[&T], writer| match rows {
                [row] => row.encode_one(writer),
                _ => write_column(rows, writer),
            })
        };
        match *lists {
            [list] if goes_by_item::<T>(items(list).len(), size(), writer) => {
                write_by_item(items(list), writer, T::encode_one, as_blocks)
            }
            _ => as_blocks(writer),
        }
    }

    #[inline(always)]
    fn write_slices(lists: &[&[T]], writer: &mut Writer) -> Result<()>
    where
        T: Sized,
    {
        let as_blocks = |writer: &mut Writer| write_slices_in_blocks(lists, writer);
        match *lists {
            [list] if goes_by_item::<T>(list.len(), size_of::<T>(), writer) => {
                write_by_item(list.iter(), writer, T::encode_one, as_blocks)
            }
            _ => as_blocks(writer),
        }
    }
}

#[inline(never)]
fn write_slices_in_blocks<T: Encode>(lists: &[&[T]], writer: &mut Writer) -> Result<()> {
    let mut items = SliceItems { all: lists, current: &[], later: lists, float_heads: None };
    let lengths = || lists.iter().map(|list| list.len()).collect();
    let open = begin_blocks(lists, |list| list.len(), writer)?;
    open.write(&lengths, size_of::<T>(), writer, &mut |indexes, writer| {
        items.write(indexes, writer)
    })
}

/// The items of some slices, which are staged straight from there.
struct SliceItems<'r, T> {
    all: &'r [&'r [T]],
    /// What is left of the slice that has been reached, and the slices after it.
    current: &'r [T],
    later: &'r [&'r [T]],
    float_heads: Option<Heads>,
}

impl<'r, T: Encode> SliceItems<'r, T> {
    #[inline]
    fn write(&mut self, indexes: Range<usize>, writer: &mut Writer) -> Result<()> {
        if indexes.start == 0 {
            (self.current, self.later) = (&[], self.all);
        }
        while let ([], [next, later @ ..]) = (self.current, self.later) {
            (self.current, self.later) = (next, later);
        }
        let rows = indexes.len();
        if rows == 1 {
            return self.current.split_off_first().map_or(Ok(()), |item| item.encode_one(writer));
        }
        if const { T::ColumnStage::FLOATS.is_matrix() }
            && rows >= floats::LEAST_ROWS
            && let Some(block) = self.current.split_off(..rows)
        {
            return self.transpose(block, writer);
        }
        self.stage(rows, writer)
    }

    #[inline(never)]
    fn stage(&mut self, rows: usize, writer: &mut Writer) -> Result<()> {
        let mut wanted = rows;
        let pieces = core::iter::from_fn(|| {
            if wanted == 0 {
                return None;
            }
            if self.current.is_empty() {
                self.current = self.later.split_off_first()?;
                // Each list lies somewhere else on the heap, which the processor cannot foresee.
                if let Some(next) = self.later.get(1) {
                    raw::prefetch_start_of(next);
                }
            }
            let piece = self.current.split_off(..wanted.min(self.current.len()))?;
            wanted -= piece.len();
            Some(piece.iter())
        });
        write_staged(pieces, rows, writer)
    }

    fn transpose(&mut self, block: &[T], writer: &mut Writer) -> Result<()> {
        let heads = match &mut self.float_heads {
            Some(heads) => heads,
            none => none.insert(floats::heads_of(&block[0], writer)?),
        };
        const { &T::ColumnStage::FLOATS }.push_columns(block, heads, &mut writer.out);
        Ok(())
    }
}

/// Writes lists of a type that is stored as what `get` borrows from it.
#[inline]
pub fn write_wrappers<'r, W: Encode + ?Sized + 'r, T: Encode + ?Sized + 'r, L: Copy, I>(
    lists: &[L],
    items: impl Fn(L) -> I + Copy,
    get: impl Fn(&'r W) -> &'r T + Copy,
    writer: &mut Writer,
) -> Result<()>
where
    I: ExactSizeIterator<Item = &'r W> + Clone,
{
    if const { has_runs::<W>() } {
        T::ListWriter::write_lists(lists, move |list| items(list).map(get), writer)
    } else {
        InBlocks::write_lists(lists, items, writer)
    }
}

/// Like [`write_wrappers`], where `get` has to copy a field that is not aligned.
pub fn write_copies<'r, W: Encode + 'r, T: Encode, L: Copy, I>(
    lists: &[L],
    items: impl Fn(L) -> I + Copy,
    get: impl Fn(&'r W) -> T + Copy,
    writer: &mut Writer,
) -> Result<()>
where
    I: ExactSizeIterator<Item = &'r W> + Clone,
{
    if const { has_runs::<W>() } {
        let copies = Vec::from_iter(lists.iter().map(|&list| Vec::from_iter(items(list).map(get))));
        T::ListWriter::write_slices(&Vec::from_iter(copies.iter().map(Vec::as_slice)), writer)
    } else {
        InBlocks::write_lists(lists, items, writer)
    }
}

/// Whether a wrapper of `size` bytes may be in a run. A run gives each item as little as a bit, and
/// only blocks are padded to what a reader's memory budget needs.
pub const fn fits_run(size: usize) -> bool {
    size <= limits::UNCOUNTED_PER_BIT
}

/// Writes up to a block of maps as lists of pairs, in the order that they come in.
pub(super) fn write_entries<'r, L: Copy, K: Encode + 'r, V: Encode + 'r, I>(
    maps: &[L],
    entries: impl Fn(L) -> I + Copy,
    writer: &mut Writer,
) -> Result<()>
where
    I: ExactSizeIterator<Item = (&'r K, &'r V)> + Clone,
{
    let size = size_of::<(K, V)>();
    let as_blocks = |writer: &mut Writer| {
        write_blocks(maps, entries, size, writer, &|rows: &[(&K, &V)], writer| {
            writer.begin_record(2)?;
            write_field(rows, |row| row.0, writer).map_err(|error| in_field(error, "0"))?;
            write_field(rows, |row| row.1, writer).map_err(|error| in_field(error, "1"))?;
            writer.end_record()
        })
    };
    match *maps {
        [map] if goes_by_item::<(K, V)>(entries(map).len(), size, writer) => {
            write_by_item(entries(map), writer, |entry, writer| entry.encode_one(writer), as_blocks)
        }
        _ => as_blocks(writer),
    }
}

/// Whether a lone list of `len` items, which take `size` bytes each in memory, is written item by item.
#[cfg_attr(not(debug_assertions), inline(always))]
fn goes_by_item<T: Encode + ?Sized>(len: usize, size: usize, writer: &mut Writer) -> bool {
    let fits = |left| len * (ROW_BY_ROW_HEADS - left) <= ROW_BY_ROW_HEADS;
    let has_few_heads =
        len <= ROW_BY_ROW_HEADS && T::take_heads(ROW_BY_ROW_HEADS).is_some_and(fits);
    if !has_few_heads || size <= limits::SMALL {
        return has_few_heads;
    }
    // A small item's head adds enough to a reader's memory budget. Large items may need the padding
    // that only a block can have.
    let memory = len.saturating_mul(size);
    let is_covered = writer.len_for_budget(memory) <= writer.out.len();
    writer.charge(if is_covered { memory } else { 0 });
    is_covered
}

/// Only a column can have a dictionary, so `dedup` tries blocks too. These items hold no blocks,
/// which keeps the double work from nesting, and a user's code is not run for it again.
#[cfg_attr(not(debug_assertions), inline(always))]
fn write_by_item<E>(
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
