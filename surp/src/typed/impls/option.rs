//! `Option`.

use core::mem::needs_drop;

use crate::columns::{
    Bools, ColumnHead, Presence, Source, Writer, among, heads, write_padded_bools, write_presence,
};
use crate::typed::decode::{Decode, ReadColumn};
use crate::typed::describe::Layout;
use crate::typed::encode::{Encode, Stage};
use crate::typed::held::{Held, Holder};
use crate::typed::list::{InBlocks, OneByOne};
use crate::typed::stage::Nested;
use crate::wire::raw::{Arena, OpenColumn, RowSize};
use crate::{Error, Result};

impl<T: Encode> Encode for Option<T> {
    const IS_OPTIONAL: bool = true;

    type ColumnStage<'a>
        = OptionStage<'a, T>
    where
        T: 'a;
    type ListWriter = InBlocks;

    fn column_layout() -> Layout {
        Layout::Optional(T::column_layout)
    }

    #[inline]
    fn take_heads(allowed: usize) -> Option<usize> {
        T::take_heads(allowed.checked_sub(1)?)
    }

    #[inline]
    fn encode_one(&self, writer: &mut Writer) -> Result<()> {
        if T::IS_OPTIONAL {
            writer.out.extend_from_slice(&[
                heads::OUTER_OPTIONAL,
                heads::FALSE + u8::from(self.is_some()),
            ]);
        } else if self.is_none() {
            writer.out.push(heads::NONE);
        }
        self.as_ref().map_or(Ok(()), |value| value.encode_one(writer))
    }

    #[inline]
    fn hold(&self, column: &mut Held, holder: &mut Holder) -> Result<()> {
        holder.option(column, self)
    }
}

/// Holds a block of options.
pub struct OptionStage<'a, T: Encode + 'a> {
    is_present: &'a mut [u8],
    values: Nested<'a, T>,
    /// How many rows `values` has.
    count: usize,
}

impl<'a, T: Encode> Stage<'a, Option<T>> for OptionStage<'a, T> {
    const SIZE: RowSize = RowSize::numbers::<u8>().and(Nested::<T>::SIZE);

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn new(arena: &mut Arena<'a>) -> Self {
        Self { is_present: arena.numbers(), values: Stage::new(arena), count: 0 }
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn push(&mut self, row: u8, value: &'a Option<T>) {
        self.is_present[usize::from(row)] = value.is_some().into();
        self.values.push_some(self.count as u8, value);
        self.count += usize::from(value.is_some());
    }

    fn write(&self, rows: usize, writer: &mut Writer) -> Result<()> {
        let write_bools = |out: &mut _| write_padded_bools(self.is_present, rows, false, out);
        if !write_presence(T::IS_OPTIONAL, &mut writer.out, write_bools) {
            return Ok(());
        }
        let is_present = self.is_present[..rows].iter().map(|&row| row == 1);
        self.values.write(self.count, writer).map_err(|error| among(is_present, error))
    }
}

/// Reads an optional column.
pub struct Optional<'de, R> {
    presence: PresentRows<'de>,
    values: R,
}

struct PresentRows<'de> {
    is_outer: bool,
    present: OpenColumn<'de, bool>,
    next: usize,
}

impl<'de> PresentRows<'de> {
    fn open(
        &mut self,
        values: &mut dyn ReadColumn<'de>,
        mut column: ColumnHead,
        source: &mut Source<'de>,
    ) -> Result<()> {
        self.next = 0;
        let presence = Presence::of_level(&mut column, self.is_outer, source)?;
        let rows = presence.map_or(Bools::All(true), |presence| *presence);
        self.present.prepare(column.rows, &mut source.pool);
        self.present.fill(column.rows, |out| rows.unpack(column.skip(), column.rows, out));
        let Some(presence) = presence else { return values.open(column, source) };
        match presence.values(column, source)? {
            Some(column) => values.open(column, source).map_err(|error| self.restate(error)),
            None => Ok(()),
        }
    }

    /// The place of `row` among those that are present.
    #[inline]
    fn take(&mut self, row: usize) -> Option<usize> {
        self.present.at(row).then(|| {
            self.next += 1;
            self.next - 1
        })
    }

    fn restate(&self, error: Error) -> Error {
        among(self.present.iter(), error)
    }
}

impl<'de, R: ReadColumn<'de>> ReadColumn<'de> for Optional<'de, R> {
    #[inline]
    fn assert_rows(&self, rows: usize) {
        assert!(rows <= self.presence.present.len());
    }

    fn open(&mut self, column: ColumnHead, source: &mut Source<'de>) -> Result<()> {
        self.presence.open(&mut self.values, column, source)
    }

    fn take_error(&mut self) -> Option<Error> {
        self.values.take_error().map(|error| self.presence.restate(error))
    }
}

/// The head of the value in an optional column of one row, if it is present.
#[inline]
fn value_head(head: u8, is_outer: bool, source: &mut Source<'_>) -> Result<Option<u8>> {
    match head {
        heads::NONE if !is_outer => Ok(None),
        heads::ABSENT => Ok(None),
        heads::OPTIONAL | heads::OUTER_OPTIONAL => head_inside(head, is_outer, source),
        _ => Ok(Some(head)),
    }
}

#[inline(never)]
fn head_inside(head: u8, is_outer: bool, source: &mut Source<'_>) -> Result<Option<u8>> {
    let mut column = ColumnHead::new(head, 1);
    match Presence::of_level(&mut column, is_outer, source)? {
        None => Ok(Some(column.head())),
        Some(presence) if presence.get(0) => source.head().map(Some),
        Some(_) => Ok(None),
    }
}

impl<'de, T: Decode<'de>> Decode<'de> for Option<T> {
    const IS_OPTIONAL: bool = true;

    type ColumnReader = Optional<'de, T::ColumnReader>;
    type ListReader = OneByOne;

    fn member_layout() -> Layout {
        Layout::Optional(T::member_layout)
    }

    fn column_reader() -> Self::ColumnReader {
        Optional {
            presence: PresentRows {
                is_outer: T::IS_OPTIONAL,
                present: OpenColumn::default(),
                next: 0,
            },
            values: T::column_reader(),
        }
    }

    #[inline]
    fn decode_one(head: u8, source: &mut Source<'de>) -> Result<Self> {
        match value_head(head, T::IS_OPTIONAL, source)? {
            Some(head) => T::decode_one(head, source).map(Some),
            None => Ok(None),
        }
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn read_row(reader: &mut Self::ColumnReader, row: usize, source: &mut Source<'de>) -> Self {
        let row = reader.presence.take(row)?;
        Some(T::read_row(&mut reader.values, row, source))
    }

    #[inline]
    fn decode_one_into(&mut self, head: u8, source: &mut Source<'de>) -> Result<()> {
        match (value_head(head, T::IS_OPTIONAL, source)?, self) {
            (Some(head), Some(value)) => value.decode_one_into(head, source)?,
            (Some(head), option) => *option = Some(T::decode_one(head, source)?),
            (None, option) => *option = None,
        }
        Ok(())
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn read_row_into(
        &mut self,
        reader: &mut Self::ColumnReader,
        row: usize,
        source: &mut Source<'de>,
    ) {
        match self {
            Some(value) if needs_drop::<T>() => match reader.presence.take(row) {
                Some(row) => value.read_row_into(&mut reader.values, row, source),
                None => *self = None,
            },
            _ => *self = Self::read_row(reader, row, source),
        }
    }
}
