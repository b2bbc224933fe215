//! `Decode`, and the two traits through which it reads many values: from a column, and as lists.

use alloc::boxed::Box;
use alloc::vec::Vec;
use core::ops::Range;

use super::describe::Layout;
use crate::columns::{ColumnHead, Source};
use crate::wire::raw;
use crate::wire::raw::{OnlyFloats, Scratch};
use crate::{Error, Result};

/// A type that schema mode can read, borrowing from bytes that live for `'de`. Get it from
/// `#[derive(surp::Decode)]`.
///
/// Use this trait as a bound only: its items are hidden, and change between releases. For a type
/// that you cannot derive it on, use the `as`, `try_from` or `serde` attribute on its field.
#[diagnostic::on_unimplemented(
    message = "`{Self}` cannot be read in Surp's schema mode",
    note = "add `#[derive(surp::Decode)]` to it, or mark its field `#[surp(serde)]`, `#[surp(with = ...)]` or `#[surp(skip)]`"
)]
pub trait Decode<'de>: Sized {
    /// Whether this is an `Option`, seen through wrappers.
    #[doc(hidden)]
    const IS_OPTIONAL: bool = false;

    /// The floats that this type is made of, if it is nothing else.
    #[doc(hidden)]
    const FLOATS: OnlyFloats<Self> = OnlyFloats::NONE;

    /// How to build this type in a box without having it on the stack. Only arrays can.
    #[doc(hidden)]
    const IN_BOX: Option<InBox<'de, Self>> = None;

    /// The state of reading a column of this type.
    #[doc(hidden)]
    type ColumnReader: ReadColumn<'de>;

    /// How the items of lists of this type are built.
    #[doc(hidden)]
    type ListReader: ReadLists<'de, Self>;

    /// The names and ids that this type reads by, and the built-in types that give its numbers a
    /// meaning, for a file to check. It need not be exact in anything else.
    #[doc(hidden)]
    fn member_layout() -> Layout {
        Layout::Tuple(&[])
    }

    /// A reader with no column open. It allocates nothing.
    #[doc(hidden)]
    fn column_reader() -> Self::ColumnReader;

    /// Reads a column of one row, whose `head` was just read.
    #[doc(hidden)]
    fn decode_one(head: u8, source: &mut Source<'de>) -> Result<Self>;

    /// Builds one row of the open column. Rows are read in order, once each.
    #[doc(hidden)]
    fn read_row(reader: &mut Self::ColumnReader, row: usize, source: &mut Source<'de>) -> Self;

    /// Like `decode_one`, over a value whose memory can be used again.
    #[doc(hidden)]
    #[inline]
    fn decode_one_into(&mut self, head: u8, source: &mut Source<'de>) -> Result<()> {
        *self = Self::decode_one(head, source)?;
        Ok(())
    }

    /// Like `read_row`, over a value whose memory can be used again.
    #[doc(hidden)]
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn read_row_into(
        &mut self,
        reader: &mut Self::ColumnReader,
        row: usize,
        source: &mut Source<'de>,
    ) {
        *self = Self::read_row(reader, row, source);
    }
}

/// A type that schema mode can read without borrowing from the input.
pub trait DecodeOwned: for<'de> Decode<'de> {}

impl<T: for<'de> Decode<'de>> DecodeOwned for T {}

/// Like [`Decode::decode_one`] and [`Decode::read_row`], into a box.
pub struct InBox<'de, T: Decode<'de>> {
    pub(crate) decode_one: fn(u8, &mut Source<'de>) -> Result<Box<T>>,
    pub(crate) read_row: fn(&mut T::ColumnReader, &mut Source<'de>) -> Box<T>,
}

/// Builds the items of lists of `T`. The defaults suit any type, and primitives have faster ways.
pub trait ReadLists<'de, T: Decode<'de>> {
    /// Whether building a row can neither recurse nor meet a list.
    const IS_LEAF: bool = false;

    /// Appends several rows of an open column.
    #[inline]
    fn read_rows(
        reader: &mut T::ColumnReader,
        rows: Range<usize>,
        source: &mut Source<'de>,
        out: &mut Vec<T>,
    ) {
        raw::extend_rows(out, rows, (reader, source), ReadColumn::assert_rows, T::read_row);
    }

    /// Like `read_rows`, for a whole short list.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn read_list(
        reader: &mut T::ColumnReader,
        rows: Range<usize>,
        source: &mut Source<'de>,
    ) -> Vec<T> {
        let mut items = Vec::with_capacity(rows.len());
        Self::read_rows(reader, rows, source, &mut items);
        items
    }

    /// Appends part of a run with no reader, for the types that can.
    #[inline]
    fn decode_run(
        _column: ColumnHead,
        _source: &mut Source<'de>,
        _out: &mut Vec<T>,
    ) -> Option<Result<()>> {
        None
    }

    /// Like `decode_run`, for a run of a few rows.
    #[inline]
    fn decode_array<const N: usize>(
        _head: u8,
        _source: &mut Source<'de>,
    ) -> Option<Result<[T; N]>> {
        None
    }

    /// Views bytes as a slice of `T`, which only `u8` can.
    #[inline]
    fn borrow_slice(_bytes: &[u8]) -> Option<&[T]> {
        None
    }
}

/// As [`ReadLists::IS_LEAF`].
pub(crate) const fn is_leaf<'de, T: Decode<'de>>() -> bool {
    T::ListReader::IS_LEAF
}

/// The state of reading one column, reused from block to block.
///
/// `open` checks and unpacks all rows, so that the loop which builds them cannot fail. Lists are
/// the exception, because they open their blocks as they go: one that fails yields an empty list,
/// keeps its error and raises `Source::failed`, and the error is then fetched with `take_error`.
pub trait ReadColumn<'de> {
    /// Passes over the column and prepares its rows.
    fn open(&mut self, column: ColumnHead, source: &mut Source<'de>) -> Result<()>;

    /// Checks once that `rows` rows are open, so that the loop which builds them need not.
    #[inline]
    fn assert_rows(&self, _rows: usize) {}

    /// For a type that has [`Decode::FLOATS`], adds the bytes of each of its open columns of floats.
    /// Says whether the data had them all.
    #[inline]
    fn float_columns<'r>(&'r self, _columns: &mut Scratch<'_, &'r [u8]>) -> bool {
        false
    }

    /// The error that a list in this column kept, with its path and row.
    fn take_error(&mut self) -> Option<Error> {
        None
    }
}

impl<'de> Source<'de> {
    /// Reads the next column, which has one row.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn one<T: Decode<'de>>(&mut self) -> Result<T> {
        self.nesting.check_room_for::<T>()?;
        let start = self.input.pos;
        T::decode_one(self.head()?, self).map_err(|error| error.at(start))
    }

    /// Like [`one`](Self::one), over `value`.
    #[inline]
    pub(crate) fn one_into<T: Decode<'de>>(&mut self, value: &mut T) -> Result<()> {
        let start = self.input.pos;
        value.decode_one_into(self.head()?, self).map_err(|error| error.at(start))
    }
}
