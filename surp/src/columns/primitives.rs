//! Reads columns of integers, floats, `bool` and `char`.

use alloc::vec::Vec;
use core::any::type_name;

use super::fixed::{Bools, Floats};
use super::heads::{self, Kind};
use super::ints::{self, Int, Ints};
use super::source::{Chunk, Source};
use super::traits::Column;
use crate::wire::input::Input;
use crate::wire::raw::{self, Rows, Scratch};
use crate::{Error, ErrorKind, Result};

/// A type whose column is unpacked whole.
pub(crate) trait Unpack: Copy + Default {
    const KIND: Kind;

    type Stored<'de>;

    /// Passes over a column of this kind.
    fn parse<'de>(input: &mut Input<'de>, head: u8, rows: usize) -> Result<Self::Stored<'de>>;

    fn get(column: &Self::Stored<'_>, row: usize) -> Result<Self>;

    /// Appends the rows of `chunk`.
    #[inline]
    fn unpack(column: &Self::Stored<'_>, chunk: Chunk, out: &mut Scratch<'_, Self>) -> Result<()> {
        one_by_one(column, chunk, out)
    }

    /// Points `rows` at those of `chunk`, if they lie in the message as they would in memory.
    #[inline]
    fn borrow<'de>(
        _column: &Self::Stored<'de>,
        _chunk: Chunk,
        _rows: &mut Rows<'de, Self>,
    ) -> bool {
        false
    }

    /// Reads a column of one row.
    #[inline]
    fn read_one(head: u8, source: &mut Source<'_>) -> Result<Self> {
        read_only_row(head, source)
    }
}

#[cfg_attr(not(debug_assertions), inline(always))]
fn parse<'de, T: Unpack>(chunk: Chunk, source: &mut Source<'de>) -> Result<T::Stored<'de>> {
    let chunk = source.expect(chunk, &[T::KIND], type_name::<T>())?;
    T::parse(&mut source.input, chunk.head, chunk.skip + chunk.rows)
}

fn one_by_one<T: Unpack>(
    column: &T::Stored<'_>,
    chunk: Chunk,
    out: &mut Scratch<'_, T>,
) -> Result<()> {
    for row in 0..chunk.rows {
        out.push(T::get(column, chunk.skip + row).map_err(|error| error.in_row(row))?);
    }
    Ok(())
}

/// Appends the rows of `chunk` to `out`.
#[inline(never)]
pub(crate) fn read_run<T: Unpack>(
    chunk: Chunk,
    source: &mut Source<'_>,
    out: &mut Vec<T>,
) -> Result<()> {
    let column = parse::<T>(chunk, source)?;
    raw::appending(out, chunk.rows, |out| T::unpack(&column, chunk, out))
}

/// Reads a few rows. It is slower by the row than unpacking, but needs no set-up.
#[inline]
pub(crate) fn read_array<T: Unpack, const N: usize>(
    chunk: Chunk,
    source: &mut Source<'_>,
) -> Result<[T; N]> {
    let (column, mut values) = (parse::<T>(chunk, source)?, [T::default(); N]);
    for (row, value) in values.iter_mut().enumerate() {
        *value = T::get(&column, chunk.skip + row).map_err(|error| error.in_row(row))?;
    }
    Ok(values)
}

#[inline(never)]
fn read_only_row<T: Unpack>(head: u8, source: &mut Source<'_>) -> Result<T> {
    read_array(Chunk::new(head, 1), source).map(|[value]| value)
}

/// Reads a column of primitives.
#[derive(Default)]
pub struct Primitives<'de, T>(pub(crate) Rows<'de, T>);

impl<'de, T: Unpack> Column<'de> for Primitives<'de, T> {
    #[inline(always)]
    fn assert_rows(&self, rows: usize) {
        assert!(rows <= self.0.len());
    }

    fn open(&mut self, chunk: Chunk, source: &mut Source<'de>) -> Result<()> {
        let column = parse::<T>(chunk, source)?;
        if T::borrow(&column, chunk, &mut self.0) {
            return Ok(());
        }
        self.0.fill(chunk.rows, |out| T::unpack(&column, chunk, out))
    }
}

impl<T: Int> Unpack for T {
    const KIND: Kind = Kind::Int;

    type Stored<'de> = Ints<'de>;

    #[inline]
    fn parse<'de>(input: &mut Input<'de>, head: u8, rows: usize) -> Result<Ints<'de>> {
        Ints::parse(input, head, rows)
    }

    #[inline]
    fn get(column: &Ints<'_>, row: usize) -> Result<Self> {
        column.get(row).narrow(T::NAME)
    }

    #[inline]
    fn unpack(column: &Ints<'_>, chunk: Chunk, out: &mut Scratch<'_, Self>) -> Result<()> {
        column.unpack(chunk.skip, chunk.rows, out)
    }

    #[inline]
    fn borrow<'de>(column: &Ints<'de>, chunk: Chunk, rows: &mut Rows<'de, Self>) -> bool {
        column.as_is::<T>(chunk.skip, chunk.rows).map(|bytes| rows.borrow(bytes)).is_some()
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn read_one(head: u8, source: &mut Source<'_>) -> Result<Self> {
        ints::read_short(head, &mut source.input).map_or_else(|| read_only_row(head, source), Ok)
    }
}

/// For types that are stored as integers, and are too rare to have loops of their own.
macro_rules! unpack_through {
    ($($type:ty: $short:ty => $convert:expr),*) => {$(
        impl Unpack for $type {
            const KIND: Kind = Kind::Int;

            type Stored<'de> = Ints<'de>;

            fn parse<'de>(input: &mut Input<'de>, head: u8, rows: usize) -> Result<Ints<'de>> {
                Ints::parse(input, head, rows)
            }

            fn get(column: &Ints<'_>, row: usize) -> Result<Self> {
                column.get(row).narrow(stringify!($type)).and_then($convert)
            }

            #[inline]
            fn read_one(head: u8, source: &mut Source<'_>) -> Result<Self> {
                let short = ints::read_short::<$short>(head, &mut source.input);
                short.map_or_else(|| read_only_row(head, source), |value| $convert(value.into()))
            }
        }
    )*};
}

unpack_through!(u128: u64 => Ok, i128: u64 => Ok, char: u32 => to_char);

pub(crate) fn to_char(code: u32) -> Result<char> {
    char::from_u32(code)
        .ok_or_else(|| Error::new(ErrorKind::OutOfRange, format_args!("{code} is not a char")))
}

macro_rules! unpack_floats {
    ($($type:ident, $variant:ident, $get:ident;)*) => {$(
        impl Unpack for $type {
            const KIND: Kind = Kind::Float;

            type Stored<'de> = Floats<'de>;

            #[inline]
            fn parse<'de>(input: &mut Input<'de>, head: u8, rows: usize) -> Result<Floats<'de>> {
                Floats::parse(input, head, rows)
            }

            #[inline]
            fn get(column: &Floats<'_>, row: usize) -> Result<Self> {
                column.$get(row)
            }

            #[inline]
            fn unpack(column: &Floats<'_>, chunk: Chunk, out: &mut Scratch<'_, Self>) -> Result<()> {
                let Floats::$variant(rows) = column else { return one_by_one(column, chunk, out) };
                out.extend_numbers(rows[chunk.skip..].as_flattened());
                Ok(())
            }

            #[inline]
            fn borrow<'de>(column: &Floats<'de>, chunk: Chunk, out: &mut Rows<'de, Self>) -> bool {
                let Floats::$variant(rows) = column else { return false };
                out.borrow(rows[chunk.skip..].as_flattened());
                true
            }

            #[inline(always)]
            fn read_one(head: u8, source: &mut Source<'_>) -> Result<Self> {
                match head {
                    heads::$variant => source.input.array().map(Self::from_le_bytes),
                    _ => read_only_row(head, source),
                }
            }
        }
    )*};
}

unpack_floats! { f32, F32, get_f32; f64, F64, get_f64; }

impl Unpack for bool {
    const KIND: Kind = Kind::Bool;

    type Stored<'de> = Bools<'de>;

    #[inline]
    fn parse<'de>(input: &mut Input<'de>, head: u8, rows: usize) -> Result<Bools<'de>> {
        Bools::parse(input, head, rows)
    }

    #[inline]
    fn get(column: &Bools<'_>, row: usize) -> Result<Self> {
        Ok(column.get(row))
    }

    #[inline]
    fn unpack(column: &Bools<'_>, chunk: Chunk, out: &mut Scratch<'_, Self>) -> Result<()> {
        column.unpack(chunk.skip, chunk.rows, out);
        Ok(())
    }

    #[inline(always)]
    fn read_one(head: u8, source: &mut Source<'_>) -> Result<Self> {
        match head {
            heads::FALSE | heads::TRUE => Ok(head == heads::TRUE),
            _ => read_only_row(head, source),
        }
    }
}
