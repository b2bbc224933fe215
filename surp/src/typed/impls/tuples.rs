//! Tuples, unit and `PhantomData`, which are records.

use core::marker::PhantomData;

use crate::Result;
use crate::columns::{Entries, Names, Source, Writer, in_field};
use crate::tuples::for_each_tuple;
use crate::typed::decode::{Decode, ReadColumn};
use crate::typed::describe::{Label, Layout};
use crate::typed::encode::{Encode, Stage};
use crate::typed::held::{Held, Holder, Shape};
use crate::typed::list::{InBlocks, OneByOne};
use crate::typed::record::{Fields, Record};
use crate::typed::stage::{Nested, References, WriteColumn};
use crate::wire::raw::{Arena, OnlyFloats, RowSize, Scratch};

/// The readers of the tuple `T`.
pub struct TupleFields<T, Readers>(pub(super) Readers, PhantomData<fn() -> T>);

macro_rules! impl_tuple {
    ($len:literal: $($position:tt $name:ident $stage:ident)*) => {
        #[allow(unused_variables, reason = "unit has no fields")]
        impl<$($name: Encode),*> Encode for ($($name,)*) {
            type ColumnStage<'a> = ($(Nested<'a, $name>,)*) where Self: 'a;
            type ListWriter = InBlocks;

            #[inline]
            fn column_layout() -> Layout {
                Layout::Tuple(const { &[$($name::column_layout),*] })
            }

            #[inline]
            fn take_heads(allowed: usize) -> Option<usize> {
                allowed.checked_sub(1)$(.and_then($name::take_heads))*
            }

            #[inline]
            fn encode_one(&self, writer: &mut Writer) -> Result<()> {
                writer.begin_record($len)?;
                $(self.$position.encode_one(writer).map_err(|error| in_field(error, stringify!($position)))?;)*
                writer.end_record()
            }

            #[inline]
            fn hold(&self, column: &mut Held, holder: &mut Holder) -> Result<()> {
                let fields = holder.begin_record::<$len>(column, &Shape { ids: &[$($position),*], checks: &[] })?;
                $(self.$position.hold(&mut fields[$position], holder).map_err(|error| in_field(error, stringify!($position)))?;)*
                holder.end_record()
            }
        }

        #[allow(unused_variables, clippy::unused_unit, reason = "unit has no fields")]
        impl<'a, $($name, $stage: Stage<'a, $name>),*> Stage<'a, ($($name,)*)> for ($($stage,)*) {
            const SIZE: RowSize = RowSize::ZERO$(.and($stage::SIZE))*;
            const FLOATS: OnlyFloats<($($name,)*)> = OnlyFloats::<($($name,)*)>::tuple(($($stage::FLOATS,)*));

            #[cfg_attr(not(debug_assertions), inline(always))]
            fn new(arena: &mut Arena<'a>) -> Self {
                ($($stage::new(arena),)*)
            }

            #[cfg_attr(not(debug_assertions), inline(always))]
            fn push(&mut self, row: u8, value: &'a ($($name,)*)) {
                $(self.$position.push(row, &value.$position);)*
            }

            #[inline]
            fn write(&self, rows: usize, writer: &mut Writer) -> Result<()> {
                writer.begin_record($len)?;
                $(self.$position.write(rows, writer).map_err(|error| in_field(error, stringify!($position)))?;)*
                writer.end_record()
            }
        }

        #[allow(unused_variables, clippy::unused_unit, reason = "unit has no fields")]
        impl<'de, $($name: Decode<'de>),*> Fields<'de> for TupleFields<($($name,)*), ($($name::ColumnReader,)*)> {
            const LABELS: &'static [Label] = &[$(Label { id: $position, name: stringify!($position) }),*];

            #[inline]
            fn new() -> Self {
                Self(($($name::column_reader(),)*), PhantomData)
            }

            #[inline(always)]
            fn assert_rows(&self, rows: usize) {
                $(self.0.$position.assert_rows(rows);)*
            }

            #[inline]
            fn float_columns<'r>(&'r self, columns: &mut Scratch<'_, &'r [u8]>) -> bool {
                true $(&& self.0.$position.float_columns(columns))*
            }

            #[inline]
            fn visit(&mut self, visit: &mut dyn FnMut(&mut [&mut dyn ReadColumn<'de>])) {
                visit(&mut [$(&mut self.0.$position),*]);
            }
        }

        #[allow(unused_variables, unused_mut, clippy::unused_unit, reason = "unit has no fields")]
        impl<'de, $($name: Decode<'de>),*> Decode<'de> for ($($name,)*) {
            const FLOATS: OnlyFloats<Self> = OnlyFloats::<Self>::tuple(($(<$name as Decode<'de>>::FLOATS,)*));

            type ColumnReader = Record<TupleFields<Self, ($($name::ColumnReader,)*)>>;
            type ListReader = OneByOne;

            #[inline]
            fn member_layout() -> Layout {
                Layout::Tuple(const { &[$($name::member_layout),*] })
            }

            #[inline]
            fn column_reader() -> Self::ColumnReader {
                Record(TupleFields::<Self, _>::new())
            }

            #[inline]
            fn decode_one(head: u8, source: &mut Source<'de>) -> Result<Self> {
                let mut entries = Entries::begin(head, Names::NONE, source)?;
                let tuple = ($(entries.field(Label { id: $position, name: stringify!($position) }, source)?,)*);
                entries.end(source).map(|()| tuple)
            }

            #[cfg_attr(not(debug_assertions), inline(always))]
            fn read_row(reader: &mut Self::ColumnReader, row: usize, source: &mut Source<'de>) -> Self {
                ($($name::read_row(&mut reader.0.0.$position, row, source),)*)
            }

            #[inline]
            fn decode_one_into(&mut self, head: u8, source: &mut Source<'de>) -> Result<()> {
                let mut entries = Entries::begin(head, Names::NONE, source)?;
                $(entries.field_into(Label { id: $position, name: stringify!($position) }, &mut self.$position, source)?;)*
                entries.end(source)
            }

            #[cfg_attr(not(debug_assertions), inline(always))]
            fn read_row_into(&mut self, reader: &mut Self::ColumnReader, row: usize, source: &mut Source<'de>) {
                $(self.$position.read_row_into(&mut reader.0.0.$position, row, source);)*
            }
        }
    };
}

for_each_tuple!(impl_tuple);

impl<T: ?Sized> Encode for PhantomData<T> {
    type ColumnStage<'a>
        = References<'a, Self>
    where
        Self: 'a;
    type ListWriter = InBlocks;

    #[inline]
    fn column_layout() -> Layout {
        <()>::column_layout()
    }

    #[inline]
    fn encode_one(&self, writer: &mut Writer) -> Result<()> {
        ().encode_one(writer)
    }
}

impl<T: ?Sized> WriteColumn for PhantomData<T> {
    #[inline]
    fn write_column(_: &[&Self], writer: &mut Writer) -> Result<()> {
        ().encode_one(writer)
    }
}

impl<'de, T: ?Sized> Decode<'de> for PhantomData<T> {
    type ColumnReader = <() as Decode<'de>>::ColumnReader;
    type ListReader = OneByOne;

    #[inline]
    fn column_reader() -> Self::ColumnReader {
        <()>::column_reader()
    }

    #[inline]
    fn decode_one(head: u8, source: &mut Source<'de>) -> Result<Self> {
        <()>::decode_one(head, source).map(|()| Self)
    }

    #[inline]
    fn read_row(_: &mut Self::ColumnReader, _: usize, _: &mut Source<'de>) -> Self {
        Self
    }
}
