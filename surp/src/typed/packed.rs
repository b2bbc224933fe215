//! `#[surp(packed)]` structs: fixed-width fields, row by row, so that they move as blocks.

use alloc::vec::Vec;
use core::marker::PhantomData;
use core::ops::Range;

use super::decode::{Decode, ReadColumn, ReadLists};
use super::encode::WriteLists;
use crate::columns::heads::{self, Kind};
use crate::columns::{ColumnHead, PackedRows, Source, Writer, stretches};
use crate::wire::{raw, varint};
use crate::{Error, ErrorKind, Result};

/// Declares one half of what a packed field can do, since each derive may be used alone.
macro_rules! packed_trait {
    ($(#[$doc:meta])* $name:ident { $($method:tt)* }) => {
        $(#[$doc])*
        #[diagnostic::on_unimplemented(
            message = "`{Self}` cannot be a field of a `#[surp(packed)]` struct",
            note = "use fixed-width integers, floats, arrays of them or other packed structs, or remove `packed`"
        )]
        pub trait $name: Sized {
            /// The bytes that one takes.
            const SIZE: usize;

            /// Reports the head and count of each stretch of numbers, for `times` values in a row.
            fn layout(times: usize, visit: &mut dyn FnMut(u8, usize));

            $($method)*
        }
    };
}

packed_trait! {
    /// A number, or an array or packed struct of numbers, that can be written.
    Pack {
        /// Fills the next `SIZE` bytes of `out`.
        fn put(&self, out: &mut &mut [u8]);
    }
}

packed_trait! {
    /// A number, or an array or packed struct of numbers, that can be read.
    Unpack {
        /// Takes the next `SIZE` bytes.
        fn take(bytes: &mut &[u8]) -> Self;
    }
}

macro_rules! impl_numbers {
    ($($type:ty),* => $head:expr) => {$(
        impl_numbers!(@half Pack, $type, $head, fn put(&self, out: &mut &mut [u8]) {
            out.split_off_mut(..size_of::<Self>()).expect("a row has room").copy_from_slice(&self.to_le_bytes());
        });
        impl_numbers!(@half Unpack, $type, $head, fn take(bytes: &mut &[u8]) -> Self {
            let (field, rest) = bytes.split_first_chunk().expect("a row is whole");
            *bytes = rest;
            Self::from_le_bytes(*field)
        });
    )*};
    (@half $name:ident, $type:ty, $head:expr, $method:item) => {
        impl $name for $type {
            const SIZE: usize = size_of::<Self>();

            fn layout(times: usize, visit: &mut dyn FnMut(u8, usize)) {
                visit($head(size_of::<Self>() as u8 - 1), times);
            }

            #[inline(always)]
            $method
        }
    };
}

impl_numbers!(u8, u16, u32, u64, u128 => |extra| heads::UNSIGNED + extra);
impl_numbers!(i8, i16, i32, i64, i128 => |extra| heads::SIGNED + extra);
impl_numbers!(f32 => |_| heads::F32);
impl_numbers!(f64 => |_| heads::F64);

macro_rules! impl_array {
    ($name:ident, $method:item) => {
        impl<T: $name, const N: usize> $name for [T; N] {
            const SIZE: usize = N * T::SIZE;

            fn layout(times: usize, visit: &mut dyn FnMut(u8, usize)) {
                if N > 0 {
                    T::layout(times * N, visit);
                }
            }

            #[inline(always)]
            $method
        }
    };
}

impl_array!(
    Pack,
    fn put(&self, out: &mut &mut [u8]) {
        self.iter().for_each(|item| item.put(out));
    }
);
impl_array!(
    Unpack,
    fn take(bytes: &mut &[u8]) -> Self {
        core::array::from_fn(|_| T::take(bytes))
    }
);

type Stretches = fn(usize, &mut dyn FnMut(u8, usize));

/// Like `layout`, with neighbouring stretches of one type joined.
fn for_each_stretch(layout: Stretches, mut visit: impl FnMut(u8, usize)) {
    let (mut head, mut count) = (0, 0);
    layout(1, &mut |next, more| {
        if next != head && count > 0 {
            visit(head, core::mem::take(&mut count));
        }
        (head, count) = (next, count + more);
    });
    visit(head, count);
}

fn write_head(layout: Stretches, out: &mut Vec<u8>) {
    let mut count = 0;
    for_each_stretch(layout, |_, _| count += 1);
    out.push(heads::PACKED);
    varint::push(out, count);
    for_each_stretch(layout, |head, count| {
        out.push(head);
        varint::push(out, count);
    });
}

/// Writes the packed struct `T`, whose size is `N`.
pub struct PackedWriter<T, const N: usize>(PhantomData<T>);

impl<T: Pack, const N: usize> PackedWriter<T, N> {
    #[inline]
    fn row(value: &T) -> [u8; N] {
        let mut row = [0; N];
        value.put(&mut &mut row[..]);
        row
    }

    /// Writes a column.
    pub fn column(rows: &[&T], writer: &mut Writer) -> Result<()> {
        write_head(T::layout, &mut writer.out);
        raw::push_each(&mut writer.out, rows, |row| Self::row(row));
        Ok(())
    }
}

impl<T: Pack, const N: usize> WriteLists<T> for PackedWriter<T, N> {
    const IS_RUN: bool = true;

    fn write_lists<'r, L: Copy, I>(
        lists: &[L],
        items: impl Fn(L) -> I + Copy,
        writer: &mut Writer,
    ) -> Result<()>
    where
        I: ExactSizeIterator<Item = &'r T> + Clone,
        T: 'r,
    {
        if writer.begin_run(lists, |&list| items(list).len())? > 0 {
            write_head(T::layout, &mut writer.out);
            let all = lists.iter().flat_map(|&list| items(list));
            all.for_each(|item| writer.out.extend_from_slice(&Self::row(item)));
        }
        Ok(())
    }

    fn write_slices(lists: &[&[T]], writer: &mut Writer) -> Result<()> {
        if writer.begin_run(lists, |list| list.len())? > 0 {
            write_head(T::layout, &mut writer.out);
            lists.iter().for_each(|list| raw::push_each(&mut writer.out, list, Self::row));
        }
        Ok(())
    }
}

/// The bytes of the rows of `column`, once the stored layout is known to be `layout`.
fn open_rows<'de>(
    layout: Stretches,
    column: ColumnHead,
    source: &mut Source<'de>,
) -> Result<&'de [u8]> {
    let column = source.expect(column, &[Kind::Packed], "a packed record")?;
    let rows = PackedRows::parse(&mut source.input, column.total())?;
    let mut stored = stretches(rows.layout).peekable();
    let mut is_same = true;
    for_each_stretch(layout, |head, count| {
        let same_type = core::iter::from_fn(|| stored.next_if(|stretch| stretch.0 == head));
        is_same &= same_type.map(|stretch| stretch.1).sum::<usize>() == count;
    });
    if !is_same || stored.next().is_some() {
        let message = "the stored packed record has other fields than this type, and a packed layout cannot change";
        return Err(Error::new(ErrorKind::TypeMismatch, message));
    }
    Ok(&rows.bytes[column.skip() * rows.row_len..])
}

/// Reads a column of the packed struct `T`, whose size is `N`.
pub struct PackedReader<'de, T, const N: usize>(&'de [[u8; N]], PhantomData<fn() -> T>);

impl<'de, T: Unpack, const N: usize> PackedReader<'de, T, N> {
    /// A reader with no column open.
    pub const NEW: Self = Self(&[], PhantomData);

    /// Builds one row.
    #[inline]
    pub fn read(&self, row: usize) -> T {
        T::take(&mut &self.0[row][..])
    }

    #[inline]
    fn append(&self, rows: Range<usize>, out: &mut Vec<T>) {
        raw::extend_mapped(out, &self.0[rows], |row| T::take(&mut &row[..]));
    }

    /// Reads a column of one row.
    pub fn one(head: u8, source: &mut Source<'de>) -> Result<T> {
        let mut reader = Self::NEW;
        reader.open(ColumnHead::new(head, 1), source).map(|()| reader.read(0))
    }
}

impl<'de, T: Unpack, const N: usize> ReadColumn<'de> for PackedReader<'de, T, N> {
    fn open(&mut self, column: ColumnHead, source: &mut Source<'de>) -> Result<()> {
        self.0 = open_rows(T::layout, column, source)?.as_chunks().0;
        Ok(())
    }
}

/// Reads lists of a packed struct whose size is `N`.
pub struct PackedLists<const N: usize>;

impl<'de, T, const N: usize> ReadLists<'de, T> for PackedLists<N>
where
    T: Unpack + Decode<'de, ColumnReader = PackedReader<'de, T, N>>,
{
    #[inline]
    fn read_rows(
        reader: &mut T::ColumnReader,
        rows: Range<usize>,
        _: &mut Source<'de>,
        out: &mut Vec<T>,
    ) {
        reader.append(rows, out);
    }

    fn decode_run(
        column: ColumnHead,
        source: &mut Source<'de>,
        out: &mut Vec<T>,
    ) -> Option<Result<()>> {
        let mut reader = PackedReader::<T, N>::NEW;
        Some(reader.open(column, source).map(|()| reader.append(0..column.rows, out)))
    }
}
