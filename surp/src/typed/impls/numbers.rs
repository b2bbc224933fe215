//! Integers, floats, `bool` and `char`. The work is done by `Primitive` and `ReadPrimitive`.

use alloc::vec::Vec;
use core::ops::Range;

use crate::Result;
use crate::columns::{
    ColumnHead, Iterated, Primitive, ReadPrimitive, Source, Values, Wide, Writer, read_few,
    read_run,
};
use crate::typed::describe::Layout;
use crate::typed::stage::{Deferred, Scalar, Scalars};
use crate::typed::traits::{Decode, Encode, ListForm, ReadColumn};
use crate::wire::raw::{self, OpenColumn};

const fn int<T>(signed: bool) -> Layout {
    Layout::Int { signed, bits: 8 * size_of::<T>() as u8 }
}

/// Writes `$type` as the primitive `$stored`. `$lists` writes the run of some slices of it.
macro_rules! impl_encode {
    ($($type:ty as $stored:ty, $layout:expr, $lists:expr;)*) => {$(
        impl Scalar for $type {
            type Stored = $stored;

            #[inline]
            fn stored(&self) -> $stored {
                *self as $stored
            }

            #[inline]
            fn stored_if(option: &Option<Self>) -> $stored {
                { *option }.unwrap_or_default() as $stored
            }
        }

        impl Encode for $type {
            const LIST_FORM: ListForm = match $layout {
                Layout::Int { signed: false, bits: 8 } => ListForm::Bytes,
                _ => ListForm::Run,
            };

            type ColumnStage<'a> = Scalars<'a, Self>;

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
            fn encode_run<'r>(items: impl Iterator<Item = &'r Self> + Clone, count: usize, out: &mut Vec<u8>) {
                write_items(items, count, out);
            }

            #[inline]
            fn encode_run_of_slices(lists: &[&[Self]], count: usize, out: &mut Vec<u8>) {
                $lists(lists, count, out);
            }
        }
    )*};
}

impl_encode! {
    u8 as u8, int::<u8>(false), |lists, count, out| raw::push_slices(out, lists, count);
    u16 as u16, int::<u16>(false), write_lists;
    u32 as u32, int::<u32>(false), write_lists;
    u64 as u64, int::<u64>(false), write_lists;
    usize as u64, int::<u64>(false), write_cast_lists;
    i8 as i8, int::<i8>(true), write_lists;
    i16 as i16, int::<i16>(true), write_lists;
    i32 as i32, int::<i32>(true), write_lists;
    i64 as i64, int::<i64>(true), write_lists;
    isize as i64, int::<i64>(true), write_cast_lists;
    char as u32, Layout::Char, write_cast_lists;
    bool as bool, Layout::Bool, write_lists;
    f32 as f32, Layout::F32, write_float_lists;
    f64 as f64, Layout::F64, write_float_lists;
}

fn write_items<'r, T: Scalar + Encode + 'r>(
    items: impl Iterator<Item = &'r T> + Clone,
    count: usize,
    out: &mut Vec<u8>,
) {
    let values = Iterated(items.map(T::stored));
    if T::LIST_FORM == ListForm::Run {
        return T::Stored::write_run(&values, count, out);
    }
    values.for_each_chunk(&mut |bytes| {
        T::Stored::push_all(bytes, out);
        true
    });
}

#[inline]
fn write_lists<T: Primitive>(lists: &[&[T]], count: usize, out: &mut Vec<u8>) {
    match lists {
        [list] => T::write_slice(list, true, out),
        _ => T::write_joined(lists, count, out),
    }
}

fn write_cast_lists<T: Scalar + Encode>(lists: &[&[T]], count: usize, out: &mut Vec<u8>) {
    write_items(lists.iter().copied().flatten(), count, out);
}

/// A lone list of floats has no width to choose, so it needs no call.
#[inline]
fn write_float_lists<T: Primitive>(lists: &[&[T]], count: usize, out: &mut Vec<u8>) {
    let [[first, rest @ ..]] = lists else { return T::write_joined(lists, count, out) };
    first.write_one(out);
    T::push_all(rest, out);
}

macro_rules! encode_128 {
    ($($type:ty, $signed:literal;)*) => {$(
        impl Encode for $type {
            type ColumnStage<'a> = Deferred<'a, Self>;

            #[inline]
            fn column_layout() -> Layout {
                int::<Self>($signed)
            }

            #[inline]
            fn encode_one(&self, writer: &mut Writer) -> Result<()> {
                match u64::try_from(*self) {
                    Ok(value) => value.encode_one(writer),
                    Err(_) => Self::encode_column(&[self], writer),
                }
            }

            #[inline]
            fn encode_column(rows: &[&Self], writer: &mut Writer) -> Result<()> {
                Wide::write_block(rows, &mut writer.out)
            }
        }
    )*};
}

encode_128! { u128, false; i128, true; }

macro_rules! impl_decode {
    ($($type:ty $({ $item:item })?),*) => {$(
        impl<'de> Decode<'de> for $type {
            const IS_LEAF: bool = true;

            type ColumnReader = Primitives<'de, Self>;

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

            #[inline(always)]
            fn read_rows(reader: &mut Self::ColumnReader, rows: Range<usize>, _: &mut Source<'de>, out: &mut Vec<Self>) {
                reader.0.copy_to(rows, out);
            }

            #[inline(always)]
            fn read_list(reader: &mut Self::ColumnReader, rows: Range<usize>, _: &mut Source<'de>) -> Vec<Self> {
                reader.0.to_vec(rows)
            }

            #[inline]
            fn decode_run(column: ColumnHead, source: &mut Source<'de>, out: &mut Vec<Self>) -> Option<Result<()>> {
                Some(Self::ColumnReader::append(column, source, out))
            }

            #[inline]
            fn decode_array<const N: usize>(head: u8, source: &mut Source<'de>) -> Option<Result<[Self; N]>> {
                Some(read_few(ColumnHead::new(head, N), source))
            }

            $($item)?
        }

        impl<'de> ReadColumn<'de> for Primitives<'de, $type> {
            #[inline]
            fn assert_rows(&self, rows: usize) {
                assert!(rows <= self.0.len());
            }

            #[inline]
            fn open(&mut self, column: ColumnHead, source: &mut Source<'de>) -> Result<()> {
                if <$type>::borrow(column, &mut source.input, &mut self.0) {
                    return Ok(());
                }
                self.unpack(column, source)
            }
        }

        // Not generic, so that the loops for each width are compiled here and not in every user's crate.
        impl<'de> Primitives<'de, $type> {
            #[inline(never)]
            fn unpack(&mut self, mut column: ColumnHead, source: &mut Source<'de>) -> Result<()> {
                let stored = <$type>::open(&mut column, source)?;
                self.0.prepare(column.rows, &mut source.pool);
                self.0.fill(column.rows, |out| <$type>::unpack(&stored, column, out))
            }

            #[inline(never)]
            fn append(column: ColumnHead, source: &mut Source<'de>, out: &mut Vec<$type>) -> Result<()> {
                read_run(column, source, out)
            }
        }
    )*};
}

impl_decode! {
    u16, u32, u64, u128, usize, i8, i16, i32, i64, i128, isize, f32, f64, bool, char,
    u8 {
        #[inline]
        fn borrow_slice(bytes: &[u8]) -> Option<&[Self]> {
            Some(bytes)
        }
    }
}

/// Reads a column of primitives.
#[derive(Default)]
pub struct Primitives<'de, T>(OpenColumn<'de, T>);
