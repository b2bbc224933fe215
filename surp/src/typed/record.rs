//! Reads records into structs and tuples.

use super::decode::{Decode, ReadColumn};
use super::describe::Label;
use crate::columns::{ColumnHead, Entries, Names, Source, in_field};
use crate::wire::raw::Scratch;
use crate::{Error, Result};

impl Entries {
    /// Reads a field of a record of one row.
    #[inline(always)]
    pub(crate) fn field<'de, T: Decode<'de>>(
        &mut self,
        label: Label,
        source: &mut Source<'de>,
    ) -> Result<T> {
        T::decode_one(self.head(label.id, source)?, source)
            .map_err(|error| self.locate(error, label.name))
    }

    /// Reads a field of a record of one row over `value`.
    #[inline]
    pub fn field_into<'de, T: Decode<'de>>(
        &mut self,
        label: Label,
        value: &mut T,
        source: &mut Source<'de>,
    ) -> Result<()> {
        (value.decode_one_into(self.head(label.id, source)?, source))
            .map_err(|error| self.locate(error, label.name))
    }
}

/// The readers of a record's fields.
pub trait Fields<'de> {
    /// In order of id.
    const LABELS: &'static [Label];

    /// The names that the data is checked against.
    const NAMES: &'static Names = Names::NONE;

    /// Readers with no column open.
    fn new() -> Self;

    /// As [`ReadColumn::assert_rows`], for each reader.
    fn assert_rows(&self, rows: usize);

    /// As [`ReadColumn::float_columns`], for each reader.
    #[inline]
    fn float_columns<'r>(&'r self, _columns: &mut Scratch<'_, &'r [u8]>) -> bool {
        false
    }

    /// Lends the readers, in the same order.
    fn visit(&mut self, visit: &mut dyn FnMut(&mut [&mut dyn ReadColumn<'de>]));

    /// Opens the readers, and says whether the column may have other fields.
    #[inline]
    fn open_known(&mut self, column: ColumnHead, source: &mut Source<'de>) -> Result<bool> {
        let mut result = Ok(false);
        self.visit(&mut |fields| {
            result = open_fields(fields, Self::LABELS, Self::NAMES, column, source)
        });
        result
    }

    /// A record that keeps its unknown fields does so here.
    #[inline]
    fn open(&mut self, column: ColumnHead, source: &mut Source<'de>) -> Result<()> {
        self.open_known(column, source).map(drop)
    }
}

/// Reads a column of records. Fields are opened through `dyn`, which costs a call a block and
/// keeps the generated code small.
pub struct Record<F>(pub F);

impl<'de, F: Fields<'de>> ReadColumn<'de> for Record<F> {
    #[inline(always)]
    fn assert_rows(&self, rows: usize) {
        self.0.assert_rows(rows);
    }

    fn open(&mut self, column: ColumnHead, source: &mut Source<'de>) -> Result<()> {
        self.0.open(column, source)
    }

    #[inline]
    fn float_columns<'r>(&'r self, columns: &mut Scratch<'_, &'r [u8]>) -> bool {
        self.0.float_columns(columns)
    }

    fn take_error(&mut self) -> Option<Error> {
        let mut error = None;
        self.0.visit(&mut |fields| error = first_error(fields, F::LABELS));
        error
    }
}

fn open_fields<'de>(
    fields: &mut [&mut dyn ReadColumn<'de>],
    labels: &[Label],
    names: &Names,
    mut column: ColumnHead,
    source: &mut Source<'de>,
) -> Result<bool> {
    let mut entries = Entries::begin_column(&mut column, names, source)?;
    for (field, &label) in fields.iter_mut().zip(labels) {
        let column = column.with_head(entries.head(label.id, source)?);
        field.open(column, source).map_err(|error| entries.locate(error, label.name))?;
    }
    entries.end(source).map(|()| entries.has_others())
}

fn first_error(fields: &mut [&mut dyn ReadColumn<'_>], labels: &[Label]) -> Option<Error> {
    fields
        .iter_mut()
        .zip(labels)
        .find_map(|(field, label)| Some(in_field(field.take_error()?, label.name)))
}
