//! Reads columns of integers, floats, `bool` and `char`.

use alloc::vec::Vec;
use core::any::type_name;

use bytemuck::{NoUninit, Pod};

use super::fixed::{Bools, Floats};
use super::heads::{self, Kind};
use super::ints::{Int, Ints, read_short};
use super::source::{ColumnHead, Source};
use crate::wire::input::Input;
use crate::wire::raw::{self, OpenColumn, Scratch};
use crate::{Error, ErrorKind, Result};

/// A type whose column is unpacked whole.
pub(crate) trait ReadPrimitive: NoUninit + Default {
    const KIND: Kind;

    type Parsed<'de>;

    /// Passes over a column of this kind.
    fn parse<'de>(input: &mut Input<'de>, head: u8, rows: usize) -> Result<Self::Parsed<'de>>;

    /// Like `parse`, for a column that may be of another kind, or inside options.
    #[inline]
    fn open<'de>(column: &mut ColumnHead, source: &mut Source<'de>) -> Result<Self::Parsed<'de>> {
        *column = source.expect(*column, &[Self::KIND], type_name::<Self>())?;
        Self::parse(&mut source.input, column.head(), column.total())
    }

    fn get(stored: &Self::Parsed<'_>, row: usize) -> Result<Self>;

    /// Appends the rows of `column`.
    #[inline]
    fn unpack(
        stored: &Self::Parsed<'_>,
        column: ColumnHead,
        out: &mut Scratch<'_, Self>,
    ) -> Result<()> {
        one_by_one(stored, column, out)
    }

    /// Passes over `column` and points `rows` at it, if it lies in the message as it would in memory.
    #[inline]
    fn borrow<'de>(
        _column: ColumnHead,
        _input: &mut Input<'de>,
        _rows: &mut OpenColumn<'de, Self>,
    ) -> bool {
        false
    }

    /// Reads a column of one row.
    #[inline]
    fn read_one(head: u8, source: &mut Source<'_>) -> Result<Self> {
        read_only_row(head, source)
    }
}

/// A column that is cut short is left for the usual way to report.
#[inline]
fn borrow_numbers<'de, T: Pod>(
    column: ColumnHead,
    input: &mut Input<'de>,
    rows: &mut OpenColumn<'de, T>,
) -> bool {
    let (size, len) = (size_of::<T>(), column.total().saturating_mul(size_of::<T>()));
    let Some(bytes) = input.data.get(input.pos..).and_then(|rest| rest.get(..len)) else {
        return false;
    };
    input.pos += len;
    rows.borrow(&bytes[column.skip() * size..][..column.rows * size]);
    true
}

/// Reads a lone integer that is not [short](read_short).
#[inline(never)]
fn read_long<T: Int>(head: u8, source: &mut Source<'_>) -> Result<T> {
    let (mut input, spare) = (source.input, 56 - 8 * (head & 7));
    if head & !7 == heads::SIGNED
        && let Ok(word) = input.word(usize::from(head & 7) + 1)
        && let Ok(value) = T::try_from((word << spare).cast_signed() >> spare)
    {
        source.input.pos = input.pos;
        return Ok(value);
    }
    read_only_row(head, source)
}

fn one_by_one<T: ReadPrimitive>(
    stored: &T::Parsed<'_>,
    column: ColumnHead,
    out: &mut Scratch<'_, T>,
) -> Result<()> {
    for row in 0..column.rows {
        out.push(T::get(stored, column.skip() + row).map_err(|error| error.in_row(row))?);
    }
    Ok(())
}

/// Appends the rows of `column` to `out`.
#[inline(never)]
pub(crate) fn read_run<T: ReadPrimitive>(
    mut column: ColumnHead,
    source: &mut Source<'_>,
    out: &mut Vec<T>,
) -> Result<()> {
    let stored = T::open(&mut column, source)?;
    raw::appending(out, column.rows, |out| T::unpack(&stored, column, out))
}

/// Reads a few rows. It is slower by the row than unpacking, but needs no set-up.
#[inline]
pub(crate) fn read_few<T: ReadPrimitive, const N: usize>(
    mut column: ColumnHead,
    source: &mut Source<'_>,
) -> Result<[T; N]> {
    let (stored, mut values) = (T::open(&mut column, source)?, [T::default(); N]);
    for (row, value) in values.iter_mut().enumerate() {
        *value = T::get(&stored, column.skip() + row).map_err(|error| error.in_row(row))?;
    }
    Ok(values)
}

#[inline(never)]
fn read_only_row<T: ReadPrimitive>(head: u8, source: &mut Source<'_>) -> Result<T> {
    read_few(ColumnHead::new(head, 1), source).map(|[value]| value)
}

impl<T: Int> ReadPrimitive for T {
    const KIND: Kind = Kind::Int;

    type Parsed<'de> = Ints<'de>;

    #[inline]
    fn parse<'de>(input: &mut Input<'de>, head: u8, rows: usize) -> Result<Ints<'de>> {
        Ints::parse(input, head, rows)
    }

    #[inline]
    fn get(stored: &Ints<'_>, row: usize) -> Result<Self> {
        stored.get(row).narrow(T::NAME)
    }

    #[inline]
    fn unpack(stored: &Ints<'_>, column: ColumnHead, out: &mut Scratch<'_, Self>) -> Result<()> {
        stored.unpack(column.skip(), column.rows, out)
    }

    #[inline]
    fn borrow<'de>(
        column: ColumnHead,
        input: &mut Input<'de>,
        rows: &mut OpenColumn<'de, Self>,
    ) -> bool {
        let first = if T::MIN.widen() < 0 { heads::SIGNED } else { heads::UNSIGNED };
        column.head() == first + size_of::<T>() as u8 - 1 && borrow_numbers(column, input, rows)
    }

    #[inline]
    fn read_one(head: u8, source: &mut Source<'_>) -> Result<Self> {
        read_short(head, &mut source.input).map_or_else(|| read_long(head, source), Ok)
    }
}

/// For types that are stored as integers, and are too rare to have loops of their own.
macro_rules! unpack_through {
    ($($type:ty: $short:ty => $convert:expr),*) => {$(
        impl ReadPrimitive for $type {
            const KIND: Kind = Kind::Int;

            type Parsed<'de> = Ints<'de>;

            fn parse<'de>(input: &mut Input<'de>, head: u8, rows: usize) -> Result<Ints<'de>> {
                Ints::parse(input, head, rows)
            }

            fn get(stored: &Ints<'_>, row: usize) -> Result<Self> {
                stored.get(row).narrow(stringify!($type)).and_then($convert)
            }

            #[inline]
            fn read_one(head: u8, source: &mut Source<'_>) -> Result<Self> {
                let short = read_short::<$short>(head, &mut source.input);
                short.map_or_else(|| read_only_row(head, source), |value| $convert(value.into()))
            }
        }
    )*};
}

unpack_through!(u128: u64 => Ok, i128: u64 => Ok, char: u32 => to_char);

fn to_char(code: u32) -> Result<char> {
    char::from_u32(code)
        .ok_or_else(|| Error::new(ErrorKind::OutOfRange, format_args!("{code} is not a char")))
}

macro_rules! unpack_floats {
    ($($type:ident, $variant:ident, $get:ident;)*) => {$(
        impl ReadPrimitive for $type {
            const KIND: Kind = Kind::Float;

            type Parsed<'de> = Floats<'de>;

            #[inline]
            fn parse<'de>(input: &mut Input<'de>, head: u8, rows: usize) -> Result<Floats<'de>> {
                Floats::parse(input, head, rows)
            }

            #[inline]
            fn get(stored: &Floats<'_>, row: usize) -> Result<Self> {
                stored.$get(row)
            }

            #[inline]
            fn unpack(stored: &Floats<'_>, column: ColumnHead, out: &mut Scratch<'_, Self>) -> Result<()> {
                let Floats::$variant(rows) = stored else { return one_by_one(stored, column, out) };
                out.extend_numbers(rows[column.wanted()].as_flattened());
                Ok(())
            }

            #[inline]
            fn borrow<'de>(column: ColumnHead, input: &mut Input<'de>, rows: &mut OpenColumn<'de, Self>) -> bool {
                column.head() == heads::$variant && borrow_numbers(column, input, rows)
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

impl ReadPrimitive for bool {
    const KIND: Kind = Kind::Bool;

    type Parsed<'de> = Bools<'de>;

    #[inline]
    fn parse<'de>(input: &mut Input<'de>, head: u8, rows: usize) -> Result<Bools<'de>> {
        Bools::parse(input, head, rows)
    }

    #[inline]
    fn get(stored: &Bools<'_>, row: usize) -> Result<Self> {
        Ok(stored.get(row))
    }

    #[inline]
    fn unpack(stored: &Bools<'_>, column: ColumnHead, out: &mut Scratch<'_, Self>) -> Result<()> {
        stored.unpack(column.skip(), column.rows, out);
        Ok(())
    }

    #[inline]
    fn read_one(head: u8, source: &mut Source<'_>) -> Result<Self> {
        match head {
            heads::FALSE | heads::TRUE => Ok(head == heads::TRUE),
            _ => read_only_row(head, source),
        }
    }
}
