//! Columns that own their rows, for records that wait for their block of a file.
//!
//! A stage borrows its rows, so it cannot outlive the call that brought them. `Encode::hold` copies
//! each part of a record to the end of its column instead.

use alloc::vec::Vec;

use super::encode::Encode;
use super::variant::Cases;
use crate::columns::{Primitive, Writer, write_lengths};
use crate::wire::raw::{self, CHUNK};
use crate::{Options, Result};

/// Below this many containers and wrappers, values are held as bytes. That bounds the tree of
/// columns that a recursive type makes.
const MOST_LEVELS: usize = 24;

/// The rows that have been added to one column.
#[derive(Default)]
pub struct Held {
    pub(crate) form: Form,
    /// Numbers, text, or rows that are encoded.
    pub(crate) bytes: Vec<u8>,
    /// For each row, where it ends in `bytes` or among the rows of its part.
    pub(crate) ends: Vec<usize>,
    /// For each row of an enum, which variant it is.
    pub(crate) positions: Vec<u32>,
    /// A record's fields, an enum's variants, or the one column in an option or a list.
    pub(crate) parts: Vec<Held>,
    /// How many rows a record has.
    rows: usize,
}

/// What kind of column it is, which its first row says.
#[derive(Clone, Copy, Default)]
pub(crate) enum Form {
    #[default]
    Unused,
    Numbers {
        width: usize,
        write: fn(&[u8], &mut Vec<u8>),
    },
    /// Lists of primitives. `write` takes the length of each in bytes, and all of those bytes.
    Runs {
        write: fn(&[usize], &[u8], &mut Writer) -> Result<()>,
    },
    Text,
    /// Each row is a column of its own, as `Encode::encode_one` writes it.
    Encoded,
    Record(&'static Shape),
    Option {
        is_outer: bool,
    },
    List {
        item_size: usize,
    },
    Variants(&'static Cases),
}

/// The fields that a record stores.
pub struct Shape {
    /// In rising order.
    pub ids: &'static [u32],
    /// The checks of their names, unless the record goes by ids alone.
    pub checks: &'static [u8],
}

impl Held {
    /// Where `row` starts in `bytes` or among the rows of its part.
    #[inline]
    pub(crate) fn start(&self, row: usize) -> usize {
        row.checked_sub(1).map_or(0, |before| self.ends[before])
    }

    /// Adds a row that takes `len` bytes, or rows of its part. This comes before those are added,
    /// so that [`truncate`](Self::truncate) finds a row that failed halfway.
    #[inline(always)]
    fn push_row(&mut self, form: Form, len: usize) {
        match self.ends.last() {
            Some(&end) => self.ends.push(end + len),
            None => {
                self.form = form;
                self.ends.push(len);
            }
        }
    }

    #[inline(always)]
    fn part(&mut self, index: usize) -> &mut Self {
        if index >= self.parts.len() {
            self.add_parts(index + 1);
        }
        &mut self.parts[index]
    }

    #[cold]
    fn add_parts(&mut self, len: usize) {
        self.parts.resize_with(len, Self::default);
    }

    /// Keeps the first `rows`, which must be whole.
    #[cfg(feature = "file")]
    pub(crate) fn truncate(&mut self, rows: usize) {
        match self.form {
            Form::Unused => {}
            Form::Numbers { width, .. } => self.bytes.truncate(rows * width),
            Form::Runs { .. } | Form::Text | Form::Encoded => self.bytes.truncate(self.start(rows)),
            Form::Record(_) => {
                self.rows = rows;
                self.parts.iter_mut().for_each(|field| field.truncate(rows));
            }
            Form::Option { .. } | Form::List { .. } => {
                let items = self.start(rows);
                self.parts.iter_mut().for_each(|part| part.truncate(items));
            }
            Form::Variants(_) => {
                for (position, &end) in self.positions.drain(rows..).zip(&self.ends[rows..]).rev() {
                    self.parts[position as usize].truncate(end - 1);
                }
            }
        }
        self.ends.truncate(rows);
    }
}

/// The state of one record that is being added.
pub struct Holder {
    /// It keeps the limits and the reader's memory, and writes the rows that are held as bytes.
    pub(crate) writer: Writer,
    /// About the most bytes that the record takes when it is written alone.
    pub(crate) size: usize,
}

impl Holder {
    #[inline]
    pub(crate) fn new(options: &Options) -> Self {
        Self { writer: Writer::new(Vec::new(), options), size: 0 }
    }

    /// Whether a value that may recurse has to be held [as bytes](Self::encoded).
    #[inline]
    pub(crate) fn is_deep(&self) -> bool {
        let (containers, wrappers) = self.writer.nesting.levels();
        containers + wrappers >= MOST_LEVELS
    }

    /// Adds the column of one row that `write` gives. Any type can be held so, though slowly.
    pub(crate) fn encoded(
        &mut self,
        column: &mut Held,
        write: impl FnOnce(&mut Writer) -> Result<()>,
    ) -> Result<()> {
        // A panic would lose the buffer that is lent, and so that is never the column's own.
        let mut row = core::mem::take(&mut self.writer.out);
        row.clear();
        let memory = self.writer.aside(&mut row, write)?;
        self.writer.charge(memory);
        self.bytes(column, Form::Encoded, &row);
        self.writer.out = row;
        Ok(())
    }

    #[inline(always)]
    fn bytes(&mut self, column: &mut Held, form: Form, bytes: &[u8]) {
        self.size += 2 + bytes.len();
        column.push_row(form, bytes.len());
        raw::extend_short(&mut column.bytes, bytes);
    }

    #[inline(always)]
    pub(crate) fn text(&mut self, column: &mut Held, text: &str) {
        self.bytes(column, Form::Text, text.as_bytes());
    }

    #[inline(always)]
    pub(crate) fn number<T: Primitive>(&mut self, column: &mut Held, value: T) {
        fn write<T: Primitive>(bytes: &[u8], out: &mut Vec<u8>) {
            write_numbers::<T>(bytes, false, out);
        }
        if column.bytes.is_empty() {
            column.form = Form::Numbers { width: size_of::<T>(), write: write::<T> };
        }
        self.size += 1 + size_of::<T>();
        column.bytes.extend_from_slice(bytemuck::bytes_of(&value));
    }

    /// Adds a list of `T`, given as its `bytes` in memory.
    #[inline]
    pub(crate) fn run<T: Primitive, const IS_BYTES: bool>(
        &mut self,
        column: &mut Held,
        bytes: &[u8],
    ) -> Result<()> {
        if !IS_BYTES {
            self.writer.nesting.enter()?;
            self.writer.nesting.leave();
        }
        self.bytes(column, Form::Runs { write: write_runs::<T, IS_BYTES> }, bytes);
        Ok(())
    }

    /// Starts a record, and gives the columns of its fields. [`end_record`](Self::end_record)
    /// follows them.
    #[inline(always)]
    pub fn begin_record<'c, const N: usize>(
        &mut self,
        column: &'c mut Held,
        shape: &'static Shape,
    ) -> Result<&'c mut [Held; N]> {
        self.writer.nesting.enter()?;
        if column.rows == 0 {
            column.form = Form::Record(shape);
            column.add_parts(N);
        }
        column.rows += 1;
        self.size += 1 + N;
        Ok(column.parts.first_chunk_mut().expect("a column has one type"))
    }

    /// Ends a record.
    #[inline(always)]
    pub fn end_record(&mut self) -> Result<()> {
        self.writer.end_record()
    }

    /// Adds a row of an enum. Gives the column for its record, which a unit variant leaves alone.
    #[inline]
    pub fn variant<'c>(
        &mut self,
        column: &'c mut Held,
        cases: &'static Cases,
        position: u32,
    ) -> &'c mut Held {
        let end = column.part(position as usize).rows + 1;
        column.form = Form::Variants(cases);
        column.positions.push(position);
        column.ends.push(end);
        self.size += 3;
        &mut column.parts[position as usize]
    }

    #[inline]
    pub(crate) fn option<T: Encode>(
        &mut self,
        column: &mut Held,
        option: &Option<T>,
    ) -> Result<()> {
        self.size += 1;
        column.push_row(Form::Option { is_outer: T::IS_OPTIONAL }, option.is_some().into());
        option.as_ref().map_or(Ok(()), |value| value.hold(column.part(0), self))
    }

    /// Adds a list whose items take a reader `item_size` bytes each.
    #[inline]
    pub(crate) fn list<E>(
        &mut self,
        column: &mut Held,
        items: impl ExactSizeIterator<Item = E>,
        item_size: usize,
        hold: impl Fn(E, &mut Held, &mut Self) -> Result<()>,
    ) -> Result<()> {
        self.writer.nesting.enter()?;
        self.writer.charge(items.len().saturating_mul(item_size));
        self.size += 4;
        column.push_row(Form::List { item_size }, items.len());
        let part = column.part(0);
        for (index, item) in items.enumerate() {
            hold(item, part, self).map_err(|error| error.in_item(index))?;
        }
        self.writer.nesting.leave();
        Ok(())
    }

    /// Adds what `store` makes from `value`.
    #[inline]
    pub fn converted<P, S: Encode>(
        &mut self,
        column: &mut Held,
        value: P,
        store: impl FnOnce(P, &Writer) -> Result<S>,
    ) -> Result<()> {
        let stored = store(value, &self.writer)?;
        self.wrapped(column, &stored)
    }

    /// Adds `value`, inside a wrapper that may be part of a cycle.
    #[inline]
    pub(crate) fn wrapped<T: Encode + ?Sized>(
        &mut self,
        column: &mut Held,
        value: &T,
    ) -> Result<()> {
        self.writer.nesting.enter_wrapper()?;
        if self.is_deep() {
            self.encoded(column, |writer| value.encode_one(writer))?;
        } else {
            value.hold(column, self)?;
        }
        self.writer.nesting.leave_wrapper();
        Ok(())
    }
}

fn write_runs<T: Primitive, const IS_BYTES: bool>(
    sizes: &[usize],
    bytes: &[u8],
    writer: &mut Writer,
) -> Result<()> {
    writer.run_head(IS_BYTES)?;
    write_lengths(sizes, |size| size / size_of::<T>(), &mut writer.out);
    if IS_BYTES {
        writer.out.extend_from_slice(bytes);
    } else if !bytes.is_empty() {
        write_numbers::<T>(bytes, true, &mut writer.out);
    }
    Ok(())
}

/// The copy aligns the numbers, and pads them to whole chunks.
fn write_numbers<T: Primitive>(bytes: &[u8], is_run: bool, out: &mut Vec<u8>) {
    let count = bytes.len() / size_of::<T>();
    let mut padded = alloc::vec![T::default().staged(); count + CHUNK];
    bytemuck::cast_slice_mut(&mut padded[..count]).copy_from_slice(bytes);
    T::write_padded(&padded, count, is_run, out);
}
