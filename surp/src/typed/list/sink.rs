//! Where a list's items go: to a new vector, or over the items of an old one.

use alloc::vec::Vec;
use core::mem::{needs_drop, take};
use core::ops::Range;

use crate::Result;
use crate::columns::{ColumnHead, Source};
use crate::typed::decode::{Decode, ReadColumn, ReadLists};
use crate::wire::limits;

pub(super) trait Sink<'de, T: Decode<'de>> {
    /// Makes room for `len` items in all, before any is taken.
    fn reserve(&mut self, len: usize) -> Result<()>;

    /// Takes a column of one row.
    fn one(&mut self, head: u8, source: &mut Source<'de>) -> Result<()>;

    /// Takes rows of an open column.
    fn rows(&mut self, reader: &mut T::ColumnReader, rows: Range<usize>, source: &mut Source<'de>);

    /// The vector to which the next items may be appended, if there is one.
    fn as_vec(&mut self) -> Option<&mut Vec<T>> {
        None
    }

    /// Takes a whole list from a run, if that needs no reader.
    fn run(&mut self, column: ColumnHead, source: &mut Source<'de>) -> Option<Result<()>>;
}

impl<'de, T: Decode<'de>> Sink<'de, T> for Vec<T> {
    #[inline]
    fn reserve(&mut self, len: usize) -> Result<()> {
        limits::with_capacity(len).map(|items| *self = items)
    }

    fn as_vec(&mut self) -> Option<&mut Vec<T>> {
        Some(self)
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn one(&mut self, head: u8, source: &mut Source<'de>) -> Result<()> {
        // Each step that `?` takes would be one more copy of the item in a frame that recurses.
        T::decode_one(head, source).map(
            #[cfg_attr(not(debug_assertions), inline(always))]
            |item| self.push(item),
        )
    }

    #[inline]
    fn rows(&mut self, reader: &mut T::ColumnReader, rows: Range<usize>, source: &mut Source<'de>) {
        T::ListReader::read_rows(reader, rows, source, self);
    }

    #[inline]
    fn run(&mut self, column: ColumnHead, source: &mut Source<'de>) -> Option<Result<()>> {
        T::ListReader::decode_run(column, source, self)
    }
}

/// Overwrites as many items as the slice has.
impl<'de, T: Decode<'de>> Sink<'de, T> for &mut [T] {
    fn reserve(&mut self, _: usize) -> Result<()> {
        Ok(())
    }

    fn one(&mut self, head: u8, source: &mut Source<'de>) -> Result<()> {
        self.split_off_first_mut().map_or(Ok(()), |item| item.decode_one_into(head, source))
    }

    fn rows(&mut self, reader: &mut T::ColumnReader, rows: Range<usize>, source: &mut Source<'de>) {
        let items;
        (items, *self) = take(self).split_at_mut(rows.len());
        overwrite(items, reader, rows.start, source);
    }

    fn run(&mut self, _: ColumnHead, _: &mut Source<'de>) -> Option<Result<()>> {
        None
    }
}

/// Not inlined: as an argument, `reader` is known not to change when a row is stored.
#[inline(never)]
fn overwrite<'de, T: Decode<'de>>(
    items: &mut [T],
    reader: &mut T::ColumnReader,
    first: usize,
    source: &mut Source<'de>,
) {
    reader.assert_rows(first + items.len());
    for (row, item) in (first..first + items.len()).zip(items) {
        item.read_row_into(reader, row, source);
    }
}

/// Overwrites the items that a vector has, and then appends.
pub(super) struct Reused<'v, T> {
    items: &'v mut Vec<T>,
    done: usize,
}

impl<'v, T> Reused<'v, T> {
    /// For a list of `len` items. Old items that own nothing are not worth keeping.
    #[inline]
    pub(super) fn new(items: &'v mut Vec<T>, len: usize, source: &mut Source<'_>) -> Self {
        items.truncate(if needs_drop::<T>() { len } else { 0 });
        let bytes = |count: usize| count.wrapping_mul(size_of::<T>());
        if source.has_too_much_spare(bytes(items.capacity()), bytes(len)) {
            items.shrink_to(len);
        }
        Self { items, done: 0 }
    }
}

impl<'de, T: Decode<'de>> Sink<'de, T> for Reused<'_, T> {
    #[inline]
    fn reserve(&mut self, len: usize) -> Result<()> {
        limits::reserve(self.items, len.saturating_sub(self.items.len()))
    }

    fn as_vec(&mut self) -> Option<&mut Vec<T>> {
        (!needs_drop::<T>()).then_some(self.items)
    }

    #[inline]
    fn one(&mut self, head: u8, source: &mut Source<'de>) -> Result<()> {
        self.done += 1;
        match self.items.get_mut(self.done - 1).filter(|_| needs_drop::<T>()) {
            Some(item) => item.decode_one_into(head, source),
            None => self.items.one(head, source),
        }
    }

    #[inline]
    fn rows(&mut self, reader: &mut T::ColumnReader, rows: Range<usize>, source: &mut Source<'de>) {
        let old = if needs_drop::<T>() { rows.len().min(self.items.len() - self.done) } else { 0 };
        if old > 0 {
            overwrite(&mut self.items[self.done..][..old], reader, rows.start, source);
        }
        if old < rows.len() {
            T::ListReader::read_rows(reader, rows.start + old..rows.end, source, self.items);
        }
        self.done += rows.len();
    }

    #[inline]
    fn run(&mut self, column: ColumnHead, source: &mut Source<'de>) -> Option<Result<()>> {
        if needs_drop::<T>() { None } else { self.items.run(column, source) }
    }
}
