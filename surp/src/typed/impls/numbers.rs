//! Integers, floats, `bool` and `char`. The work is done by `Primitive` and `ReadPrimitive`.

use alloc::vec::Vec;
use core::ops::Range;

use crate::Result;
use crate::columns::{
    ColumnHead, Iterated, Primitive, ReadPrimitive, Source, Values, Wide, Writer, read_few,
    read_run, write_lengths,
};
use crate::typed::decode::{Decode, ReadColumn, ReadLists};
use crate::typed::describe::Layout;
use crate::typed::encode::{Encode, WriteLists};
use crate::typed::held::{Held, Holder};
use crate::typed::list::InBlocks;
use crate::typed::stage::{References, Scalar, Scalars, WriteColumn};
use crate::wire::raw::{self, OnlyFloats, OpenColumn, Scratch};

const fn int<T>(signed: bool) -> Layout {
    Layout::Int { signed, bits: 8 * size_of::<T>() as u8 }
}

/// Writes `$type` as the primitive `$stored`. `$slices` writes the run of some slices of it.
macro_rules! impl_encode {
    ($($type:ty as $stored:ty, $layout:expr, $slices:expr $(, $floats:ident)?;)*) => {$(
        impl Scalar for $type {
            type Stored = $stored;

            $(const FLOATS: OnlyFloats<Self> = OnlyFloats::$floats;)?

            #[inline]
            fn stored(&self) -> $stored {
                *self as $stored
            }

            #[inline]
            fn stored_if(option: &Option<Self>) -> $stored {
                raw::some_or_default(option) as $stored
            }
        }

        impl Encode for $type {
            type ColumnStage<'a> = Scalars<'a, Self>;
            type ListWriter = Runs;

            #[inline]
            fn column_layout() -> Layout {
                $layout
            }

            #[inline(always)]
            fn encode_one(&self, writer: &mut Writer) -> Result<()> {
                self.stored().write_one(&mut writer.out);
                Ok(())
            }

            #[inline]
            fn hold(&self, column: &mut Held, holder: &mut Holder) -> Result<()> {
                holder.number(column, self.stored());
                Ok(())
            }
        }

        impl WriteLists<$type> for Runs {
            const IS_RUN: bool = true;

            fn write_lists<'r, L: Copy, I>(lists: &[L], items: impl Fn(L) -> I + Copy, writer: &mut Writer) -> Result<()>
            where
                I: ExactSizeIterator<Item = &'r $type> + Clone,
            {
                let is_bytes = matches!($layout, Layout::Int { signed: false, bits: 8 });
                let total = begin_run(lists, |&list| items(list).len(), is_bytes, writer)?;
                write_items(lists.iter().flat_map(|&list| items(list)), total, is_bytes, &mut writer.out);
                Ok(())
            }

            #[inline(always)]
            fn write_slices(lists: &[&[$type]], writer: &mut Writer) -> Result<()> {
                let is_bytes = matches!($layout, Layout::Int { signed: false, bits: 8 });
                if let total @ 1.. = begin_run(lists, |list| list.len(), is_bytes, writer)? {
                    $slices(lists, total, &mut writer.out);
                }
                Ok(())
            }

            #[inline]
            fn hold_slice(list: &[$type], column: &mut Held, holder: &mut Holder) -> Result<()> {
                const IS_BYTES: bool = matches!($layout, Layout::Int { signed: false, bits: 8 });
                if size_of::<$type>() != size_of::<$stored>() {
                    return holder.encoded(column, |writer| Self::write_slices(&[list], writer));
                }
                holder.run::<$stored, IS_BYTES>(column, raw::as_bytes(list))
            }
        }
    )*};
}

/// Writes and reads the items of lists of primitives as one run.
pub struct Runs;

impl_encode! {
    u8 as u8, int::<u8>(false), |lists, count, out| raw::push_slices(out, lists, count);
    u16 as u16, int::<u16>(false), write_slices;
    u32 as u32, int::<u32>(false), write_slices;
    u64 as u64, int::<u64>(false), write_slices;
    usize as u64, int::<u64>(false), write_cast_slices;
    i8 as i8, int::<i8>(true), write_slices;
    i16 as i16, int::<i16>(true), write_slices;
    i32 as i32, int::<i32>(true), write_slices;
    i64 as i64, int::<i64>(true), write_slices;
    isize as i64, int::<i64>(true), write_cast_slices;
    char as u32, Layout::Char, write_cast_slices;
    bool as bool, Layout::Bool, write_slices;
    f32 as f32, Layout::F32, write_float_slices, F32;
    f64 as f64, Layout::F64, write_float_slices, F64;
}

/// Writes the head and the lengths of some lists, and gives their total.
#[cfg_attr(not(debug_assertions), inline(always))]
fn begin_run<L>(
    lists: &[L],
    len: impl Fn(&L) -> usize,
    is_bytes: bool,
    writer: &mut Writer,
) -> Result<usize> {
    writer.run_head(is_bytes)?;
    Ok(write_lengths(lists, len, &mut writer.out))
}

fn write_items<'r, T: Scalar + 'r>(
    items: impl Iterator<Item = &'r T> + Clone,
    count: usize,
    is_bytes: bool,
    out: &mut Vec<u8>,
) {
    let values = Iterated(items.map(T::stored));
    if is_bytes {
        values.for_each_chunk(&mut |bytes| {
            raw::push_numbers(out, bytes);
            true
        });
    } else if count > 0 {
        T::Stored::write_run(&values, count, out);
    }
}

#[inline]
fn write_slices<T: Primitive>(lists: &[&[T]], count: usize, out: &mut Vec<u8>) {
    match lists {
        [list] => T::write_slice(list, true, out),
        _ => T::write_joined(lists, count, out),
    }
}

fn write_cast_slices<T: Scalar>(lists: &[&[T]], count: usize, out: &mut Vec<u8>) {
    write_items(lists.iter().copied().flatten(), count, false, out);
}

/// A lone list of floats has no width to choose, so it needs no call.
#[inline]
fn write_float_slices<T: Primitive>(lists: &[&[T]], count: usize, out: &mut Vec<u8>) {
    let [[first, rest @ ..]] = lists else { return T::write_joined(lists, count, out) };
    first.write_one(out);
    raw::push_numbers(out, rest);
}

macro_rules! encode_128 {
    ($($type:ty, $signed:literal;)*) => {$(
        impl Encode for $type {
            type ColumnStage<'a> = References<'a, Self>;
            type ListWriter = InBlocks;

            #[inline]
            fn column_layout() -> Layout {
                int::<Self>($signed)
            }

            #[inline]
            fn encode_one(&self, writer: &mut Writer) -> Result<()> {
                match u64::try_from(*self) {
                    Ok(value) => value.encode_one(writer),
                    Err(_) => Self::write_column(&[self], writer),
                }
            }
        }

        impl WriteColumn for $type {
            #[inline]
            fn write_column(rows: &[&Self], writer: &mut Writer) -> Result<()> {
                Wide::write_block(rows, &mut writer.out)
            }
        }
    )*};
}

encode_128! { u128, false; i128, true; }

macro_rules! impl_decode {
    ($($type:ty $(, $floats:ident)? $({ $item:item })?;)*) => {$(
        impl<'de> Decode<'de> for $type {
            $(const FLOATS: OnlyFloats<Self> = OnlyFloats::$floats;)?

            type ColumnReader = Primitives<'de, Self>;
            type ListReader = Runs;

            #[inline]
            fn member_layout() -> Layout {
                Self::column_layout()
            }

            #[inline]
            fn column_reader() -> Self::ColumnReader {
                Primitives::default()
            }

            #[cfg_attr(not(debug_assertions), inline(always))]
            fn decode_one(head: u8, source: &mut Source<'de>) -> Result<Self> {
                Self::read_one(head, source)
            }

            #[inline]
            fn read_row(reader: &mut Self::ColumnReader, row: usize, _: &mut Source<'de>) -> Self {
                reader.0.at(row)
            }
        }

        impl<'de> ReadLists<'de, $type> for Runs {
            const IS_LEAF: bool = true;

            #[inline(always)]
            fn read_rows(reader: &mut Primitives<'de, $type>, rows: Range<usize>, _: &mut Source<'de>, out: &mut Vec<$type>) {
                reader.0.copy_to(rows, out);
            }

            #[inline(always)]
            fn read_list(reader: &mut Primitives<'de, $type>, rows: Range<usize>, _: &mut Source<'de>) -> Vec<$type> {
                reader.0.to_vec(rows)
            }

            #[inline]
            fn decode_run(column: ColumnHead, source: &mut Source<'de>, out: &mut Vec<$type>) -> Option<Result<()>> {
                Some(read_run(column, source, out))
            }

            #[inline]
            fn decode_array<const N: usize>(head: u8, source: &mut Source<'de>) -> Option<Result<[$type; N]>> {
                Some(read_few(ColumnHead::new(head, N), source))
            }

            $($item)?
        }
    )*};
}

impl_decode! {
    u16; u32; u64; u128; usize; i8; i16; i32; i64; i128; isize; bool; char; f32, F32; f64, F64;
    u8 {
        #[inline]
        fn borrow_slice(bytes: &[u8]) -> Option<&[u8]> {
            Some(bytes)
        }
    };
}

/// Reads a column of primitives.
#[derive(Default)]
pub struct Primitives<'de, T>(OpenColumn<'de, T>);

impl<'de, T: ReadPrimitive> ReadColumn<'de> for Primitives<'de, T> {
    #[inline]
    fn open(&mut self, column: ColumnHead, source: &mut Source<'de>) -> Result<()> {
        if T::borrow(column, &mut source.input, &mut self.0) {
            if !source.is_transposing {
                self.0.prefetch();
            }
            return Ok(());
        }
        unpack(&mut self.0, column, source)
    }

    #[inline]
    fn assert_rows(&self, rows: usize) {
        assert!(rows <= self.0.len());
    }

    #[inline]
    fn float_columns<'r>(&'r self, columns: &mut Scratch<'_, &'r [u8]>) -> bool {
        columns.push(self.0.as_bytes());
        true
    }
}

#[inline(never)]
fn unpack<'de, T: ReadPrimitive>(
    rows: &mut OpenColumn<'de, T>,
    mut column: ColumnHead,
    source: &mut Source<'de>,
) -> Result<()> {
    let stored = T::open(&mut column, source)?;
    rows.prepare(column.rows, &mut source.pool);
    rows.fill(column.rows, |out| T::unpack(&stored, column, out))
}
