//! Reads lists of a fixed length.

use alloc::boxed::Box;
use alloc::vec::Vec;

use super::builder::{Builder, Progress, open_many, open_one};
use super::read::{decode_items, in_only_list};
use crate::columns::{ColumnHead, Counts, Items, Source, in_list, in_run};
use crate::typed::decode::{Decode, ReadColumn, ReadLists, is_leaf};
use crate::{Error, Result};

#[cold]
fn wrong_length(expected: usize, found: usize) -> Error {
    Error::wrong_length(format_args!("an array of {expected}"), found)
}

/// Reads a column of arrays. A row must never be short of an item, so all items are made ready
/// when it is opened: leaves as one open column if they can be, and others by building them.
pub struct Arrays<'de, T: Decode<'de>, const N: usize> {
    builder: Builder<'de, T>,
    built: alloc::vec::IntoIter<T>,
}

impl<'de, T: Decode<'de>, const N: usize> Arrays<'de, T, N> {
    pub(crate) fn new() -> Self {
        Self { builder: Builder::EMPTY, built: Default::default() }
    }

    #[inline]
    pub(crate) fn read(&mut self, source: &mut Source<'de>) -> [T; N] {
        if let Some((reader, start)) = self.builder.take_open(N).filter(|_| is_leaf::<T>()) {
            reader.assert_rows(start + N);
            return core::array::from_fn(|index| T::read_row(reader, start + index, source));
        }
        assert!(self.built.len() >= N, "every row has been built");
        core::array::from_fn(|_| self.built.next().expect("enough items are left"))
    }

    /// Like [`read`](Self::read), with no copy on the stack.
    pub(crate) fn read_boxed(&mut self, source: &mut Source<'de>) -> Box<[T; N]> {
        let items = match self.builder.take_open(N).filter(|_| is_leaf::<T>()) {
            Some((reader, start)) => T::ListReader::read_list(reader, start..start + N, source),
            None => self.built.by_ref().take(N).collect(),
        };
        items.try_into().ok().expect("every row has been built")
    }

    fn open_items(&mut self, list: Progress, source: &mut Source<'de>) -> Result<()> {
        if const { is_leaf::<T>() } && list.total > 0 && matches!(list.items, Items::Run { .. }) {
            self.builder.progress = list;
            return self.builder.open_block(usize::MAX, source);
        }
        source.nesting.check_room_for::<T>()?;
        let mut items = Vec::new();
        self.builder.take_all(list, source, &mut items).map(|()| self.built = items.into_iter())
    }
}

impl<'de, T: Decode<'de>, const N: usize> ReadColumn<'de> for Arrays<'de, T, N> {
    fn open(&mut self, column: ColumnHead, source: &mut Source<'de>) -> Result<()> {
        let list = open_arrays(column, N, size_of::<T>(), source)?;
        (self.open_items(list, source))
            .map_err(|error| in_list(core::iter::repeat_n(N, column.rows), 0, error))
    }
}

#[inline(never)]
fn open_arrays(
    column: ColumnHead,
    len: usize,
    size: usize,
    source: &mut Source<'_>,
) -> Result<Progress> {
    let ((lengths, list), mut rows) = (open_many(column, size, source)?, Counts::default());
    if lengths.are_all(len) {
        return Ok(list);
    }
    lengths.unpack(&mut rows)?;
    let wrong = rows.iter().position(|found| found != len);
    wrong.map_or(Ok(list), |row| Err(wrong_length(len, rows.at(row)).in_row(row)))
}

#[inline]
fn open_array<T, const N: usize>(head: u8, source: &mut Source<'_>) -> Result<Progress> {
    let list = open_one::<T>(head, source)?;
    if list.total == N { Ok(list) } else { Err(wrong_length(N, list.total)) }
}

/// Reads an array column of one row.
#[inline]
pub(crate) fn decode_array<'de, T: Decode<'de>, const N: usize>(
    head: u8,
    source: &mut Source<'de>,
) -> Result<[T; N]> {
    let list = open_array::<T, N>(head, source)?;
    if const { N <= 16 && is_leaf::<T>() } {
        decode_short_array(list, source)
    } else {
        collect(list, source)
    }
}

/// In a function of its own, since a debug build makes many copies of the array here.
#[inline]
fn decode_short_array<'de, T: Decode<'de>, const N: usize>(
    list: Progress,
    source: &mut Source<'de>,
) -> Result<[T; N]> {
    if let (Items::Run { head, at }, 1..) = (list.items, N)
        && let Some(array) = in_run(at, source, |source| T::ListReader::decode_array(head, source))
    {
        return array.map_err(in_only_list);
    }
    collect(list, source)
}

/// Like [`decode_array`], with no copy on the stack.
pub(crate) fn decode_boxed_array<'de, T: Decode<'de>, const N: usize>(
    head: u8,
    source: &mut Source<'de>,
) -> Result<Box<[T; N]>> {
    collect(open_array::<T, N>(head, source)?, source)
}

fn collect<'de, T: Decode<'de>, A: TryFrom<Vec<T>, Error = Vec<T>>>(
    list: Progress,
    source: &mut Source<'de>,
) -> Result<A> {
    let (len, mut items) = (list.total, Vec::new());
    decode_items(list, source, &mut items)?;
    A::try_from(items).map_err(|items| wrong_length(len, items.len()))
}

/// Like [`decode_array`], over `items`.
pub(crate) fn decode_array_into<'de, T: Decode<'de>, const N: usize>(
    items: &mut [T; N],
    head: u8,
    source: &mut Source<'de>,
) -> Result<()> {
    decode_items(open_array::<T, N>(head, source)?, source, &mut &mut items[..])
}
