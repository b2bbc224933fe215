//! `Encode` and `Decode` for the standard library's types, and for other crates' behind features.
//!
//! Nearly every function here is generic or `#[inline]`, so that only the types which a program
//! uses are ever compiled.

/// Reads `$type` by converting a `$stored`. With `as NAME`, a file refuses to read another built-in
/// type of the same stored form as this one.
macro_rules! decode_from {
    ([$($generics:tt)*] $type:ty, $stored:ty, $convert:expr) => {
        decode_from!(@ [$($generics)*] $type, $stored, <$stored as $crate::Decode<'de>>::member_layout(), $convert);
    };
    ([$($generics:tt)*] $type:ty as $name:expr, $stored:ty, $convert:expr) => {
        decode_from! {
            @ [$($generics)*] $type, $stored,
            $crate::typed::describe::Layout::Checked($name, <$stored as $crate::Decode<'de>>::member_layout),
            $convert
        }
    };
    (@ [$($generics:tt)*] $type:ty, $stored:ty, $layout:expr, $convert:expr) => {
        impl<'de, $($generics)*> $crate::Decode<'de> for $type {
            const IS_OPTIONAL: bool = <$stored as $crate::Decode<'de>>::IS_OPTIONAL;

            type ColumnReader = $crate::typed::convert::Converted<'de, $stored, Self>;
            type ListReader = $crate::typed::list::OneByOne;

            #[inline]
            fn member_layout() -> $crate::typed::describe::Layout {
                $layout
            }

            #[inline]
            fn column_reader() -> Self::ColumnReader {
                Self::ColumnReader::new($convert)
            }

            #[inline]
            fn decode_one(head: u8, source: &mut $crate::columns::Source<'de>) -> $crate::Result<Self> {
                Self::ColumnReader::decode_one(head, source, $convert)
            }

            #[inline]
            fn read_row(reader: &mut Self::ColumnReader, row: usize, _: &mut $crate::columns::Source<'de>) -> Self {
                reader.read(row)
            }
        }
    };
}

/// Writes `$type` as the `$stored` that `$store` makes from a reference to it and the writer. The
/// first word is `mapped` if that always gives the same, and else `converted`.
macro_rules! encode_by {
    (mapped $($rest:tt)*) => { encode_by!(@ mapped_one mapped $($rest)*); };
    (converted $($rest:tt)*) => { encode_by!(@ converted_one converted $($rest)*); };
    (@ $one:ident $column:ident [$($generics:tt)*] $type:ty, $stored:ty, $layout:expr, $store:expr) => {
        impl<$($generics)*> $crate::Encode for $type {
            const IS_OPTIONAL: bool = <$stored as $crate::Encode>::IS_OPTIONAL;

            type ColumnStage<'a> = $crate::typed::stage::References<'a, Self> where Self: 'a;
            type ListWriter = $crate::typed::list::InBlocks;

            #[inline]
            fn column_layout() -> $crate::typed::describe::Layout {
                $layout
            }

            #[inline]
            fn take_heads(allowed: usize) -> Option<usize> {
                <$stored as $crate::Encode>::take_heads(allowed)
            }

            #[inline]
            fn encode_one(&self, writer: &mut $crate::columns::Writer) -> $crate::Result<()> {
                writer.$one::<_, $stored>(self, $store)
            }

            #[inline]
            fn hold(&self, column: &mut $crate::typed::held::Held, holder: &mut $crate::typed::held::Holder) -> $crate::Result<()> {
                holder.converted::<_, $stored>(column, self, $store)
            }
        }

        impl<$($generics)*> $crate::typed::stage::WriteColumn for $type {
            #[inline]
            fn write_column(rows: &[&Self], writer: &mut $crate::columns::Writer) -> $crate::Result<()> {
                writer.$column::<_, $stored>(rows, $store)
            }
        }
    };
}

/// Writes `$type` as the `$stored` that `$store` makes from a reference to it.
macro_rules! encode_as {
    ([$($generics:tt)*] $type:ty, $stored:ty, $layout:expr, |$value:ident| $store:expr) => {
        encode_by!(mapped [$($generics)*] $type, $stored, $layout, |$value, _| Ok($store));
    };
}

/// Stores `$type` as `$stored`. `$check` gives `None` for a stored value that it refuses.
macro_rules! stored_as {
    ($type:ty, $name:literal, $stored:ty, |$value:ident| $store:expr, |$from:pat_param| $check:expr) => {
        encode_as! {
            [] $type, $stored,
            $crate::typed::describe::Layout::Checked($name, <$stored as $crate::Encode>::column_layout),
            |$value| $store
        }
        decode_from!([] $type as $name, $stored, |$from, _| {
            $check.ok_or_else(|| $crate::typed::convert::refused(concat!("the stored value is not a valid ", $name)))
        });
    };
}

// This comes first, for the macros that it defines.
#[macro_use]
mod wrappers;

pub(crate) mod adapter;
mod bound;
mod cells;
mod collections;
mod foreign;
#[cfg(any(feature = "arrayvec", feature = "smallvec"))]
mod inline;
#[cfg(feature = "jiff")]
mod jiff_text;
mod net;
mod numbers;
mod option;
mod pointers;
mod result;
mod standard;
mod strings;
mod system_strings;
mod text_stage;
#[cfg(feature = "serde")]
pub(crate) mod through_serde;
mod times;
mod tuples;
