//! Types that are stored as another type, and fields that have a default.

use alloc::boxed::Box;
use alloc::vec::Vec;
use core::fmt::Display;

use super::decode::{Decode, ReadColumn};
use super::encode::{Encode, write_column};
use crate::columns::{ColumnHead, Source, Writer, heads};
use crate::wire::raw::Scratch;
use crate::{Error, ErrorKind, Result};

/// Makes a `T` from its stored form `S`.
pub type Convert<'de, S, T> = fn(S, &mut Source<'de>) -> Result<T>;

/// Reads a column of `S` and converts all of it when opened, since a conversion can fail.
pub struct Converted<'de, S: Decode<'de>, T> {
    /// Boxed, because `Box<T>` is converted from `T`, and that is how types recurse.
    stored: Option<Box<S::ColumnReader>>,
    convert: Convert<'de, S, T>,
    values: Vec<Option<T>>,
}

impl<'de, S: Decode<'de>, T> Converted<'de, S, T> {
    /// A reader with no column open.
    pub fn new(convert: Convert<'de, S, T>) -> Self {
        Self { stored: None, convert, values: Vec::new() }
    }

    /// Takes one row of the open column.
    #[inline]
    pub fn read(&mut self, row: usize) -> T {
        self.values[row].take().expect("each row is read once")
    }

    /// Reads a column of one row.
    #[inline]
    pub fn decode_one(
        head: u8,
        source: &mut Source<'de>,
        convert: Convert<'de, S, T>,
    ) -> Result<T> {
        source.wrapped(|source| convert(S::decode_one(head, source)?, source))
    }

    /// Not inlined, so that the values are not part of the frame that recurses.
    #[inline(never)]
    fn convert_rows(&mut self, rows: usize, source: &mut Source<'de>) -> Result<()> {
        let Some(reader) = self.stored.as_deref_mut() else { return Ok(()) };
        self.values.clear();
        self.values.reserve(rows);
        for row in 0..rows {
            let stored = S::read_row(reader, row, source);
            if let Some(error) = source.failed.then(|| reader.take_error()).flatten() {
                return Err(error);
            }
            self.values
                .push(Some((self.convert)(stored, source).map_err(|error| error.in_row(row))?));
        }
        Ok(())
    }
}

impl<'de, S: Decode<'de>, T> ReadColumn<'de> for Converted<'de, S, T> {
    fn open(&mut self, column: ColumnHead, source: &mut Source<'de>) -> Result<()> {
        source.wrapped(|source| {
            source.boxed(&mut self.stored, S::column_reader)?.open(column, source)
        })?;
        source.nesting.check_room_for::<(S, T)>()?;
        self.convert_rows(column.rows, source)
    }
}

/// The error for a value that a user's conversion refused.
#[cold]
pub fn refused(reason: impl Display) -> Error {
    Error::new(ErrorKind::InvalidValue, reason)
}

impl Writer {
    /// Writes the column of what a user's `store` makes from each row.
    pub fn converted<P: Copy, S: Encode>(
        &mut self,
        rows: &[P],
        store: impl Fn(P, &Self) -> Result<S>,
    ) -> Result<()> {
        self.enter_user_code().and_then(|()| self.mapped(rows, store))
    }

    /// Writes a column of the one row that a user's `store` makes.
    #[inline]
    pub fn converted_one<P, S: Encode>(
        &mut self,
        value: P,
        store: impl FnOnce(P, &Self) -> Result<S>,
    ) -> Result<()> {
        self.enter_user_code().and_then(|()| self.mapped_one(value, store))
    }

    /// Like [`converted`](Self::converted), for a `store` that always gives the same.
    pub(crate) fn mapped<P: Copy, S: Encode>(
        &mut self,
        rows: &[P],
        store: impl Fn(P, &Self) -> Result<S>,
    ) -> Result<()> {
        let mut stored = Vec::with_capacity(rows.len());
        for (row, &value) in rows.iter().enumerate() {
            stored.push(store(value, self).map_err(|error| error.in_row(row))?);
        }
        let rows: Vec<&S> = stored.iter().collect();
        self.wrapped(|writer| write_column(&rows, writer))
    }

    #[inline]
    pub(crate) fn mapped_one<P, S: Encode>(
        &mut self,
        value: P,
        store: impl FnOnce(P, &Self) -> Result<S>,
    ) -> Result<()> {
        self.wrapped(|writer| store(value, writer)?.encode_one(writer))
    }
}

/// Reads a field that has a default for when it is not in the data.
pub struct Defaulted<R> {
    reader: R,
    is_stored: bool,
}

impl<R> Defaulted<R> {
    /// A reader with no column open.
    pub fn new(reader: R) -> Self {
        Self { reader, is_stored: false }
    }

    /// The field's reader, if it is in the data.
    #[inline]
    pub fn stored(&mut self) -> Option<&mut R> {
        self.is_stored.then_some(&mut self.reader)
    }
}

impl<'de, R: ReadColumn<'de>> ReadColumn<'de> for Defaulted<R> {
    #[inline(always)]
    fn assert_rows(&self, rows: usize) {
        if self.is_stored {
            self.reader.assert_rows(rows);
        }
    }

    fn open(&mut self, column: ColumnHead, source: &mut Source<'de>) -> Result<()> {
        self.is_stored = is_stored(column.head());
        self.stored().map_or(Ok(()), |reader| reader.open(column, source))
    }

    #[inline]
    fn float_columns<'r>(&'r self, columns: &mut Scratch<'_, &'r [u8]>) -> bool {
        self.is_stored && self.reader.float_columns(columns)
    }

    fn take_error(&mut self) -> Option<Error> {
        self.stored()?.take_error()
    }
}

/// Whether the field with this head is in the data.
#[inline]
pub fn is_stored(head: u8) -> bool {
    head != heads::ABSENT
}
