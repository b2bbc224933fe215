//! Optional columns: which rows are present, then those rows.
//!
//! An option with every row present has no head of its own, which lets `T` become `Option<T>`.
//! One around another option has a different head and always writes it, so that the two levels
//! are never mistaken for each other.

use alloc::vec::Vec;
use core::ops::Deref;

use super::describe::Layout;
use super::fixed::Bools;
use super::heads;
use super::run::Primitive;
use super::source::{Chunk, Source};
use super::traits::{Column, Decode, Encode};
use super::writer::{Writer, gather_leaf};
use crate::wire::input::Input;
use crate::wire::raw::Scratch;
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

pub(crate) fn write_presence(present: &[bool], is_outer: bool, out: &mut Vec<u8>) {
    if is_outer {
        out.push(heads::OUTER_OPTIONAL);
        return bool::write_column(present, out);
    }
    let at = out.len();
    bool::write_column(present, out);
    match out[at] {
        heads::TRUE => out.truncate(at),
        heads::FALSE => out[at] = heads::NONE,
        _ => out[at] = heads::OPTIONAL,
    }
}

/// Restates an error's row, which counts only the rows that are `selected`.
#[cold]
pub(crate) fn among(selected: impl Iterator<Item = bool>, error: Error) -> Error {
    let row = selected.enumerate().filter(|&(_, selected)| selected).nth(error.row());
    error.in_row(row.map_or(0, |(row, _)| row))
}

impl<T: Encode> Encode for Option<T> {
    const IS_OPTIONAL: bool = true;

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

    fn encode_column(rows: &[&Self], writer: &mut Writer) -> Result<()> {
        let is_present = || rows.iter().map(|row| row.is_some());
        gather_leaf(
            rows,
            |row| row.is_some(),
            |present| write_presence(present, T::IS_OPTIONAL, &mut writer.out),
        );
        writer.with_room(rows.len(), &mut |room, writer| {
            let mut present = Scratch::new(room);
            rows.iter().for_each(|row| present.push_some(row.as_ref()));
            match present.as_slice() {
                [] => Ok(()),
                values => {
                    T::encode_column(values, writer).map_err(|error| among(is_present(), error))
                }
            }
        })
    }
}

/// Reads an optional column.
pub struct Optional<R> {
    level: Level,
    values: R,
}

struct Level {
    is_outer: bool,
    present: Vec<bool>,
    next: usize,
}

impl Level {
    fn open<'de>(
        &mut self,
        values: &mut dyn Column<'de>,
        mut chunk: Chunk,
        source: &mut Source<'de>,
    ) -> Result<()> {
        self.present.clear();
        self.next = 0;
        let Some(presence) = Presence::of_level(&mut chunk, self.is_outer, source)? else {
            self.present.resize(chunk.rows, true);
            return values.open(chunk, source);
        };
        presence.unpack(0, chunk.rows, &mut self.present);
        match presence.count(chunk.rows) {
            0 => Ok(()),
            count => values.open(source.chunk(count)?, source).map_err(|error| self.restate(error)),
        }
    }

    fn restate(&self, error: Error) -> Error {
        among(self.present.iter().copied(), error)
    }
}

impl<'de, R: Column<'de>> Column<'de> for Optional<R> {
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

    type ColumnReader = Optional<T::ColumnReader>;

    fn column_reader() -> Self::ColumnReader {
        Optional {
            level: Level { is_outer: T::IS_OPTIONAL, present: Vec::new(), next: 0 },
            values: T::column_reader(),
        }
    }

    #[inline]
    fn decode_one(head: u8, source: &mut Source<'de>) -> Result<Self> {
        let head = match head {
            heads::NONE if !T::IS_OPTIONAL => None,
            heads::ABSENT => None,
            heads::OPTIONAL | heads::OUTER_OPTIONAL => head_inside(head, T::IS_OPTIONAL, source)?,
            _ => Some(head),
        };
        match head {
            Some(head) => T::decode_one(head, source).map(Some),
            None => Ok(None),
        }
    }

    #[inline(always)]
    fn read_row(reader: &mut Self::ColumnReader, row: usize, source: &mut Source<'de>) -> Self {
        if !reader.level.present[row] {
            return None;
        }
        reader.level.next += 1;
        Some(T::read_row(&mut reader.values, reader.level.next - 1, source))
    }
}
