//! `Encode` and `Decode`. They are public as bounds only, so their items may change in any release.

use alloc::boxed::Box;
use alloc::vec::Vec;
use core::ops::Range;

use super::describe::Layout;
use super::stage::Stage;
use crate::columns::{ColumnHead, Source, Writer};
use crate::wire::{limits, raw};
use crate::{Error, Result};

/// A type that schema mode can write. Get it from `#[derive(surp::Encode)]`.
///
/// Use this trait as a bound only: its items are hidden, and change between releases. For a type
/// that you cannot derive it on, use the `as`, `into` or `serde` attribute on its field.
#[diagnostic::on_unimplemented(
    message = "`{Self}` cannot be written in Surp's schema mode",
    note = "add `#[derive(surp::Encode)]` to it, or mark its field `#[surp(serde)]`, `#[surp(with = ...)]` or `#[surp(skip)]`"
)]
pub trait Encode {
    #[doc(hidden)]
    const LIST_FORM: ListForm = ListForm::Blocks;

    /// Whether this is an `Option`, seen through wrappers.
    #[doc(hidden)]
    const IS_OPTIONAL: bool = false;

    /// Where the rows of a block wait, when this type is a field of a record.
    #[doc(hidden)]
    type ColumnStage<'a>: Stage<'a, Self>
    where
        Self: 'a;

    #[doc(hidden)]
    fn column_layout() -> Layout;

    /// Takes this type's heads from `room`, or gives `None` if they do not fit or it holds blocks.
    /// Short lists of light items are written row by row.
    #[doc(hidden)]
    #[inline]
    fn take_heads(room: usize) -> Option<usize> {
        room.checked_sub(1)
    }

    /// Writes a column of one row.
    #[doc(hidden)]
    fn encode_one(&self, writer: &mut Writer) -> Result<()>;

    /// Writes a column of 1 to 256 rows. A type whose stage can defer to this has its own.
    #[doc(hidden)]
    #[inline]
    fn encode_column(rows: &[&Self], writer: &mut Writer) -> Result<()> {
        Self::encode_field(rows, |row| row, writer)
    }

    /// Writes the column of what `get` picks from each row, in a pass of its own.
    #[doc(hidden)]
    #[inline]
    fn encode_field<'r, P: Copy>(
        rows: &[P],
        get: impl Fn(P) -> &'r Self,
        writer: &mut Writer,
    ) -> Result<()>
    where
        Self: 'r,
    {
        writer.with_arena(rows.len(), Self::ColumnStage::ROW_SIZE, &|arena, writer| {
            Self::ColumnStage::write_rows(rows, |row| get(row), arena, writer)
        })
    }

    /// Writes `count` items as a run. Called only where `LIST_FORM` is not `Blocks`.
    #[doc(hidden)]
    fn encode_run<'r>(
        _items: impl Iterator<Item = &'r Self> + Clone,
        _count: usize,
        _out: &mut Vec<u8>,
    ) where
        Self: 'r,
    {
        unreachable!("lists of this type are written in blocks")
    }

    /// Like `encode_run`, for items that lie in slices.
    #[doc(hidden)]
    #[inline]
    fn encode_run_of_slices(lists: &[&[Self]], count: usize, out: &mut Vec<u8>)
    where
        Self: Sized,
    {
        Self::encode_run(lists.iter().copied().flatten(), count, out);
    }
}

/// How the items of a list are written.
#[derive(Clone, Copy, PartialEq)]
pub enum ListForm {
    /// In blocks of columns.
    Blocks,
    /// As one column of any length.
    Run,
    /// As bare bytes.
    Bytes,
}

impl ListForm {
    /// The form for a wrapper that takes more memory than what it stores. A run gives each item as
    /// little as a bit, and only blocks are padded to what a reader's budget needs.
    pub const fn for_items_of_size(self, size: usize) -> Self {
        if size <= limits::UNCOUNTED_PER_BIT { self } else { Self::Blocks }
    }
}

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

    /// Whether building a row can neither recurse nor meet a list.
    #[doc(hidden)]
    const IS_LEAF: bool = false;

    #[doc(hidden)]
    type ColumnReader: ReadColumn<'de>;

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

    /// Appends several rows.
    #[doc(hidden)]
    #[inline]
    fn read_rows(
        reader: &mut Self::ColumnReader,
        rows: Range<usize>,
        source: &mut Source<'de>,
        out: &mut Vec<Self>,
    ) {
        raw::extend_rows(out, rows, (reader, source), ReadColumn::assert_rows, Self::read_row);
    }

    /// Like `read_rows`, for a whole short list.
    #[doc(hidden)]
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn read_list(
        reader: &mut Self::ColumnReader,
        rows: Range<usize>,
        source: &mut Source<'de>,
    ) -> Vec<Self> {
        let mut items = Vec::with_capacity(rows.len());
        Self::read_rows(reader, rows, source, &mut items);
        items
    }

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

    /// How much stack `decode_boxed` and `read_boxed` need for a value, in bytes.
    #[doc(hidden)]
    const BOXED_SIZE: usize = size_of::<Self>();

    /// Like `decode_one`. An array overrides this, so that it is never on the stack.
    #[doc(hidden)]
    #[inline]
    fn decode_boxed(head: u8, source: &mut Source<'de>) -> Result<Box<Self>> {
        Self::decode_one(head, source).map(Box::new)
    }

    /// Like `read_row`, as `decode_boxed` is like `decode_one`.
    #[doc(hidden)]
    #[inline(never)]
    fn read_boxed(
        reader: &mut Self::ColumnReader,
        row: usize,
        source: &mut Source<'de>,
    ) -> Box<Self> {
        Box::new(Self::read_row(reader, row, source))
    }

    /// Appends part of a run with no reader, for the types that can.
    #[doc(hidden)]
    #[inline]
    fn decode_run(
        _column: ColumnHead,
        _source: &mut Source<'de>,
        _out: &mut Vec<Self>,
    ) -> Option<Result<()>> {
        None
    }

    /// Like `decode_run`, for a run of a few rows.
    #[doc(hidden)]
    #[inline]
    fn decode_array<const N: usize>(
        _head: u8,
        _source: &mut Source<'de>,
    ) -> Option<Result<[Self; N]>> {
        None
    }

    /// Views bytes as a slice of this type, which only `u8` can.
    #[doc(hidden)]
    #[inline]
    fn borrow_slice(_bytes: &[u8]) -> Option<&[Self]> {
        None
    }
}

/// A type that schema mode can read without borrowing from the input.
pub trait DecodeOwned: for<'de> Decode<'de> {}

impl<T: for<'de> Decode<'de>> DecodeOwned for T {}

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
