//! Integers, floats, `bool` and `char`.

use alloc::vec::Vec;
use core::ops::Range;

use crate::columns::describe::Layout;
use crate::columns::fixed::{Bools, Floats};
use crate::columns::heads::{self, Kind};
use crate::columns::ints::{self, Ints, Wide};
use crate::columns::run::{Iterated, Primitive, Values};
use crate::columns::source::{Chunk, Source};
use crate::columns::traits::{Column, Decode, Encode, ListForm};
use crate::columns::view::Cell;
use crate::columns::writer::{Writer, gather_leaf};
use crate::wire::raw;
use crate::{Error, ErrorKind, Result};

/// Writes `$type` as the primitive `$stored`.
macro_rules! impl_encode {
    ($type:ty as $stored:ty, $layout:expr, |$out:ident, $value:ident| $one:expr; $($items:tt)*) => {
        impl Encode for $type {
            fn column_layout() -> Layout {
                $layout
            }

            #[inline(always)]
            fn encode_one(&self, writer: &mut Writer) -> Result<()> {
                let ($out, $value) = (&mut writer.out, *self as $stored);
                $one;
                Ok(())
            }

            fn encode_column(rows: &[&Self], writer: &mut Writer) -> Result<()> {
                Self::encode_field(rows, |row| row, writer)
            }

            impl_encode!(@parts $stored; $($items)*);
        }
    };
    (@parts $stored:ty;) => {};
    (@parts $stored:ty; gathered $($rest:tt)*) => {
        #[inline]
        fn encode_field<'r, P: Copy>(rows: &[P], get: impl Fn(P) -> &'r Self, writer: &mut Writer) -> Result<()> {
            gather_leaf(rows, |&row| *get(row) as $stored, |values| <$stored>::write_column(values, &mut writer.out));
            Ok(())
        }

        impl_encode!(@parts $stored; $($rest)*);
    };
    (@parts $stored:ty; direct($head:expr) $($rest:tt)*) => {
        #[inline]
        fn encode_field<'r, P: Copy>(rows: &[P], get: impl Fn(P) -> &'r Self, writer: &mut Writer) -> Result<()> {
            writer.out.push($head);
            raw::push_each(&mut writer.out, rows, |&row| get(row).to_le_bytes());
            Ok(())
        }

        impl_encode!(@parts $stored; $($rest)*);
    };
    (@parts $stored:ty; run $($rest:tt)*) => {
        const LIST_FORM: ListForm = ListForm::Run;

        fn encode_run<'r>(items: impl Iterator<Item = &'r Self> + Clone, count: usize, out: &mut Vec<u8>) {
            <$stored>::write_run(&Iterated(items.map(|&item| item as $stored)), count, out);
        }

        impl_encode!(@parts $stored; $($rest)*);
    };
    (@parts $stored:ty; slices) => {
        #[inline]
        fn encode_run_of_slices(lists: &[&[Self]], count: usize, out: &mut Vec<u8>) {
            match lists {
                [list] => Self::write_slice(list, true, out),
                _ => Self::write_joined(lists, count, out),
            }
        }
    };
    (@parts $stored:ty; copied($head:expr)) => {
        #[inline]
        fn encode_run_of_slices(lists: &[&[Self]], count: usize, out: &mut Vec<u8>) {
            let [list] = lists else { return Self::write_joined(lists, count, out) };
            out.push($head);
            raw::push_numbers(out, list);
        }
    };
    (@parts $stored:ty; bytes) => {
        const LIST_FORM: ListForm = ListForm::Bytes;

        fn encode_run<'r>(items: impl Iterator<Item = &'r Self> + Clone, _: usize, out: &mut Vec<u8>) {
            Iterated(items.copied()).for_each_chunk(&mut |chunk| {
                out.extend_from_slice(chunk);
                true
            });
        }

        #[inline]
        fn encode_run_of_slices(lists: &[&[Self]], count: usize, out: &mut Vec<u8>) {
            raw::push_slices(out, lists, count);
        }
    };
}

macro_rules! encode_ints {
    ($signed:literal, $write:ident; $($type:ty as $stored:ty: $($parts:ident)*;)*) => {$(
        impl_encode! {
            $type as $stored, Layout::Int { signed: $signed, bits: <$stored>::BITS as u8 },
            |out, value| ints::$write(out, value.into()); gathered $($parts)*
        }
    )*};
}

encode_ints! { false, write_unsigned;
    u8 as u8: bytes; u16 as u16: run slices; u32 as u32: run slices; u64 as u64: run slices; usize as u64: run;
}
encode_ints! { true, write_signed;
    i8 as i8: run slices; i16 as i16: run slices; i32 as i32: run slices; i64 as i64: run slices; isize as i64: run;
}
impl_encode!(char as u32, Layout::Char, |out, value| ints::write_unsigned(out, value.into()); gathered run);
impl_encode!(bool as bool, Layout::Bool, |out, value| out.push(heads::FALSE + u8::from(value)); gathered run slices);
impl_encode! {
    f32 as f32, Layout::F32, |out, value| raw::push_word(out, heads::F32, value.to_bits().into(), 4);
    direct(heads::F32) run copied(heads::F32)
}
impl_encode! {
    f64 as f64, Layout::F64, |out, value| raw::push_word(out, heads::F64, value.to_bits(), 8);
    direct(heads::F64) run copied(heads::F64)
}

/// A type whose whole column is unpacked into a buffer.
pub trait Unpack: Copy + Default {
    /// Passes over the rows of `chunk`, and appends them to `out`.
    fn unpack(chunk: Chunk, source: &mut Source<'_>, out: &mut Vec<Self>) -> Result<()>;

    /// Passes over the rows of `chunk`, and fills `out` with them. It is slower by the row, but
    /// allocates nothing.
    fn fill(chunk: Chunk, source: &mut Source<'_>, out: &mut [Self]) -> Result<()>;
}

/// Reads a column of numbers.
pub struct Unpacked<T>(Vec<T>);

impl<'de, T: Unpack> Column<'de> for Unpacked<T> {
    #[inline(always)]
    fn assert_rows(&self, rows: usize) {
        assert!(rows <= self.0.len());
    }

    fn open(&mut self, chunk: Chunk, source: &mut Source<'de>) -> Result<()> {
        self.0.clear();
        T::unpack(chunk, source, &mut self.0)
    }
}

#[inline(always)]
fn one_by_one<T: Unpack>(chunk: Chunk, source: &mut Source<'_>, out: &mut Vec<T>) -> Result<()> {
    let start = out.len();
    out.resize(start + chunk.rows, T::default());
    T::fill(chunk, source, &mut out[start..])
}

#[inline(always)]
fn filled<T: Unpack, const N: usize>(head: u8, source: &mut Source<'_>) -> Result<[T; N]> {
    let mut values = [T::default(); N];
    T::fill(Chunk::new(head, N), source, &mut values)?;
    Ok(values)
}

#[inline(never)]
fn only<T: Unpack>(head: u8, source: &mut Source<'_>) -> Result<T> {
    filled(head, source).map(|[value]| value)
}

/// `$parsed` is the column, `$get` one of its rows, and `$bulk` a faster way to take them all.
macro_rules! impl_decode {
    (
        $type:ty, $kind:ident as $parsed:ident,
        |$head:ident, $from:ident| $one:expr,
        |$column:ident, $row:ident| $get:expr,
        |$chunk:ident, $source:ident, $out:ident| $bulk:expr
        $(, $item:item)?
    ) => {
        impl Unpack for $type {
            fn unpack($chunk: Chunk, $source: &mut Source<'_>, $out: &mut Vec<Self>) -> Result<()> {
                let $chunk = $source.expect($chunk, &[Kind::$kind], stringify!($type))?;
                $bulk
            }

            #[inline]
            fn fill(chunk: Chunk, source: &mut Source<'_>, out: &mut [Self]) -> Result<()> {
                let chunk = source.expect(chunk, &[Kind::$kind], stringify!($type))?;
                let $column = $parsed::parse(&mut source.input, chunk.head, chunk.skip + out.len())?;
                for (index, slot) in out.iter_mut().enumerate() {
                    let $row = chunk.skip + index;
                    *slot = $get.map_err(|error: Error| error.in_row(index))?;
                }
                Ok(())
            }
        }

        impl<'de> Decode<'de> for $type {
            const IS_LEAF: bool = true;

            type ColumnReader = Unpacked<Self>;

            #[inline]
            fn column_reader() -> Self::ColumnReader {
                Unpacked(Vec::new())
            }

            #[inline(always)]
            fn decode_one($head: u8, $from: &mut Source<'de>) -> Result<Self> {
                $one
            }

            #[inline(always)]
            fn read_row(reader: &mut Self::ColumnReader, row: usize, _: &mut Source<'de>) -> Self {
                reader.0[row]
            }

            #[inline(always)]
            fn read_rows(reader: &mut Self::ColumnReader, rows: Range<usize>, _: &mut Source<'de>, out: &mut Vec<Self>) {
                raw::extend_short(out, &reader.0[rows]);
            }

            #[inline(always)]
            fn read_list(reader: &mut Self::ColumnReader, rows: Range<usize>, _: &mut Source<'de>) -> Vec<Self> {
                raw::to_vec(&reader.0[rows])
            }

            #[inline]
            fn decode_run(chunk: Chunk, source: &mut Source<'de>) -> Option<Result<Vec<Self>>> {
                let mut values = Vec::with_capacity(chunk.rows);
                Some(Self::unpack(chunk, source, &mut values).map(|()| values))
            }

            #[inline]
            fn decode_array<const N: usize>(head: u8, source: &mut Source<'de>) -> Option<Result<[Self; N]>> {
                (N <= 16).then(|| filled(head, source))
            }

            $($item)?
        }

        view_whole!([] $type, |cell: Cell<'a>| {
            let (cell, mut value) = (cell.required(stringify!($type))?, [Self::default()]);
            Self::fill(cell.own_row(), &mut cell.source(), &mut value).map(|()| value[0])
        });
    };
}

macro_rules! decode_ints {
    ($($type:ty $({ $item:item })?),*) => {$(
        impl_decode! {
            $type, Int as Ints,
            |head, source| ints::read_one(head, source),
            |column, row| column.get(row).narrow(stringify!($type)),
            |chunk, source, out| {
                Ints::parse(&mut source.input, chunk.head, chunk.skip + chunk.rows)?.unpack(chunk.skip, chunk.rows, out)
            }
            $(, $item)?
        }
    )*};
}

decode_ints! {
    u16, u32, u64, usize, i8, i16, i32, i64, isize,
    u8 {
        #[inline]
        fn borrow_slice(bytes: &[u8]) -> Option<&[Self]> {
            Some(bytes)
        }
    }
}

macro_rules! decode_floats {
    ($($type:ident, $variant:ident, $get:ident;)*) => {$(
        impl_decode! {
            $type, Float as Floats,
            |head, source| match head {
                heads::$variant => source.input.array().map($type::from_le_bytes),
                _ => only(head, source),
            },
            |column, row| column.$get(row),
            |chunk, source, out| {
                if chunk.head != heads::$variant {
                    return one_by_one(chunk, source, out);
                }
                let bytes = source.input.take_bits(chunk.skip + chunk.rows, 8 * size_of::<Self>())?;
                raw::extend_numbers(out, &bytes[chunk.skip * size_of::<Self>()..]);
                Ok(())
            }
        }
    )*};
}

decode_floats! { f32, F32, get_f32; f64, F64, get_f64; }

impl_decode! {
    bool, Bool as Bools,
    |head, source| match head {
        heads::FALSE | heads::TRUE => Ok(head == heads::TRUE),
        _ => only(head, source),
    },
    |column, row| Ok(column.get(row)),
    |chunk, source, out| {
        Bools::parse(&mut source.input, chunk.head, chunk.skip + chunk.rows)?.unpack(chunk.skip, chunk.rows, out);
        Ok(())
    }
}

impl_decode! {
    char, Int as Ints, |head, source| ints::read_one(head, source).and_then(to_char),
    |column, row| column.get(row).narrow("char").and_then(to_char),
    |chunk, source, out| one_by_one(chunk, source, out)
}

#[inline]
fn to_char(code: u32) -> Result<char> {
    char::from_u32(code)
        .ok_or_else(|| Error::new(ErrorKind::OutOfRange, format_args!("{code} is not a char")))
}

macro_rules! impl_128 {
    ($($type:ty, $signed:literal;)*) => {$(
        impl Encode for $type {
            fn column_layout() -> Layout {
                Layout::Int { signed: $signed, bits: 128 }
            }

            fn encode_one(&self, writer: &mut Writer) -> Result<()> {
                match u64::try_from(*self) {
                    Ok(value) => value.encode_one(writer),
                    Err(_) => Self::encode_column(&[self], writer),
                }
            }

            fn encode_column(rows: &[&Self], writer: &mut Writer) -> Result<()> {
                Wide::write_block(rows, &mut writer.out)
            }
        }

        impl_decode! {
            $type, Int as Ints,
            |head, source| only(head, source),
            |column, row| column.get(row).narrow(stringify!($type)),
            |chunk, source, out| one_by_one(chunk, source, out)
        }
    )*};
}

impl_128! { u128, false; i128, true; }
