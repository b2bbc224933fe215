//! Optional columns: which rows are present, then those rows.
//!
//! An option with every row present has no head of its own, which lets `T` become `Option<T>`.
//! One around another option has a different head and always writes it, so that the two levels
//! are never mistaken for each other.

use alloc::vec::Vec;
use core::mem::needs_drop;
use core::ops::Deref;

use super::describe::Layout;
use super::fixed::Bools;
use super::heads;
use super::run::Primitive;
use super::source::{Chunk, Source};
use super::stage::Stage;
use super::traits::{Column, Decode, Encode};
use super::writer::Writer;
use crate::wire::input::Input;
use crate::wire::raw::{Arena, Rows, Scratch};
use crate::{Error, Result};

/// Which rows of an optional column are present.
#[derive(Clone, Copy)]
pub(crate) struct Presence<'de>(Bools<'de>);

impl<'de> Presence<'de> {
    /// `chunk` has one of the three optional heads.
    #[inline]
    pub(crate) fn parse(input: &mut Input<'de>, chunk: Chunk) -> Result<Self> {
        let head = match chunk.head {
            heads::NONE => heads::FALSE,
            heads::OPTIONAL => heads::BOOLS,
            _ => input.byte()?,
        };
        Bools::parse(input, head, chunk.rows).map(Self)
    }

    /// The column of an option's own level, if the data has one, else `chunk` holds its values.
    #[inline]
    pub(crate) fn of_level(
        chunk: &mut Chunk,
        is_outer: bool,
        source: &mut Source<'de>,
    ) -> Result<Option<Self>> {
        while chunk.head == heads::OUTER_OPTIONAL && !is_outer {
            *chunk = source.require_present(*chunk, "one level of option")?;
        }
        match (chunk.head, is_outer) {
            (heads::ABSENT, _) => Ok(Some(Self(Bools::All(false)))),
            (heads::OUTER_OPTIONAL, true) | (heads::NONE | heads::OPTIONAL, false) => {
                Self::parse(&mut source.input, *chunk).map(Some)
            }
            _ => Ok(None),
        }
    }
}

impl<'de> Deref for Presence<'de> {
    type Target = Bools<'de>;

    fn deref(&self) -> &Bools<'de> {
        &self.0
    }
}

/// Says whether any row is present.
pub(crate) fn write_presence(present: &[bool], is_outer: bool, out: &mut Vec<u8>) -> bool {
    if is_outer {
        out.push(heads::OUTER_OPTIONAL);
    }
    let at = out.len();
    bool::write_column(present, out);
    let head = out[at];
    match head {
        _ if is_outer => {}
        heads::TRUE => out.truncate(at),
        heads::FALSE => out[at] = heads::NONE,
        _ => out[at] = heads::OPTIONAL,
    }
    head != heads::FALSE
}

/// Restates an error's row, which counts only the rows that are `selected`.
#[cold]
pub(crate) fn among(selected: impl Iterator<Item = bool>, error: Error) -> Error {
    let row = selected.enumerate().filter(|&(_, selected)| selected).nth(error.row());
    error.in_row(row.map_or(0, |(row, _)| row))
}

impl<T: Encode> Encode for Option<T> {
    const IS_OPTIONAL: bool = true;

    type Stage<'a>
        = OptionStage<'a, T>
    where
        T: 'a;

    fn column_layout() -> Layout {
        Layout::Optional(T::column_layout)
    }

    #[inline]
    fn weigh(room: usize) -> Option<usize> {
        T::weigh(room.checked_sub(1)?)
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
}

/// Holds a block of options.
pub struct OptionStage<'a, T: Encode + 'a> {
    present: Scratch<'a, bool>,
    values: T::Stage<'a>,
}

impl<'a, T: Encode> Stage<'a, Option<T>> for OptionStage<'a, T> {
    const ROW_SIZE: usize = 1 + T::Stage::ROW_SIZE;

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn new(arena: &mut Arena<'a>) -> Self {
        Self { present: arena.column(), values: Stage::new(arena) }
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn push(&mut self, row: &'a Option<T>) {
        self.present.push(row.is_some());
        self.values.push_some(row.as_ref());
    }

    fn write(&self, writer: &mut Writer) -> Result<()> {
        let present = self.present.as_slice();
        if !write_presence(present, T::IS_OPTIONAL, &mut writer.out) {
            return Ok(());
        }
        self.values.write(writer).map_err(|error| among(present.iter().copied(), error))
    }
}

/// Reads an optional column.
pub struct Optional<'de, R> {
    level: Level<'de>,
    values: R,
}

struct Level<'de> {
    is_outer: bool,
    present: Rows<'de, bool>,
    next: usize,
}

impl<'de> Level<'de> {
    fn open(
        &mut self,
        values: &mut dyn Column<'de>,
        mut chunk: Chunk,
        source: &mut Source<'de>,
    ) -> Result<()> {
        self.next = 0;
        let presence = Presence::of_level(&mut chunk, self.is_outer, source)?;
        let rows = presence.map_or(Bools::All(true), |presence| presence.0);
        self.present.fill(chunk.rows, |out| rows.unpack(0, chunk.rows, out));
        match rows.count(chunk.rows) {
            _ if presence.is_none() => values.open(chunk, source),
            0 => Ok(()),
            count => values.open(source.chunk(count)?, source).map_err(|error| self.restate(error)),
        }
    }

    /// The place of `row` among those that are present.
    #[inline(always)]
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

impl<'de, R: Column<'de>> Column<'de> for Optional<'de, R> {
    #[inline(always)]
    fn assert_rows(&self, rows: usize) {
        assert!(rows <= self.level.present.len());
    }

    fn open(&mut self, chunk: Chunk, source: &mut Source<'de>) -> Result<()> {
        self.level.open(&mut self.values, chunk, source)
    }

    fn blame(&mut self) -> Option<Error> {
        self.values.blame().map(|error| self.level.restate(error))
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
    let mut chunk = Chunk::new(head, 1);
    match Presence::of_level(&mut chunk, is_outer, source)? {
        None => Ok(Some(chunk.head)),
        Some(presence) if presence.get(0) => source.head().map(Some),
        Some(_) => Ok(None),
    }
}

impl<'de, T: Decode<'de>> Decode<'de> for Option<T> {
    const IS_OPTIONAL: bool = true;

    type ColumnReader = Optional<'de, T::ColumnReader>;

    fn member_layout() -> Layout {
        Layout::Optional(T::member_layout)
    }

    fn column_reader() -> Self::ColumnReader {
        Optional {
            level: Level { is_outer: T::IS_OPTIONAL, present: Rows::default(), next: 0 },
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

    #[inline(always)]
    fn read_row(reader: &mut Self::ColumnReader, row: usize, source: &mut Source<'de>) -> Self {
        let row = reader.level.take(row)?;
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
            Some(value) if needs_drop::<T>() => match reader.level.take(row) {
                Some(row) => value.read_row_into(&mut reader.values, row, source),
                None => *self = None,
            },
            _ => *self = Self::read_row(reader, row, source),
        }
    }
}
