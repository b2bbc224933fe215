//! `Encode` and `Decode` for the standard library's types, and for other crates' behind features.

/// Calls `$macro` with the length, positions and type names of each tuple that is supported.
macro_rules! for_each_tuple {
    ($macro:ident) => {
        $macro!(0:);
        $macro!(1: 0 A);
        $macro!(2: 0 A 1 B);
        $macro!(3: 0 A 1 B 2 C);
        $macro!(4: 0 A 1 B 2 C 3 D);
        $macro!(5: 0 A 1 B 2 C 3 D 4 E);
        $macro!(6: 0 A 1 B 2 C 3 D 4 E 5 F);
        $macro!(7: 0 A 1 B 2 C 3 D 4 E 5 F 6 G);
        $macro!(8: 0 A 1 B 2 C 3 D 4 E 5 F 6 G 7 H);
        $macro!(9: 0 A 1 B 2 C 3 D 4 E 5 F 6 G 7 H 8 I);
        $macro!(10: 0 A 1 B 2 C 3 D 4 E 5 F 6 G 7 H 8 I 9 J);
        $macro!(11: 0 A 1 B 2 C 3 D 4 E 5 F 6 G 7 H 8 I 9 J 10 K);
        $macro!(12: 0 A 1 B 2 C 3 D 4 E 5 F 6 G 7 H 8 I 9 J 10 K 11 L);
    };
}

/// Reads `$type` by converting a `$stored`.
macro_rules! decode_from {
    ([$($generics:tt)*] $type:ty, $stored:ty, $convert:expr) => {
        impl<'de, $($generics)*> $crate::Decode<'de> for $type {
            const IS_OPTIONAL: bool = <$stored as $crate::Decode<'de>>::IS_OPTIONAL;

            type ColumnReader = $crate::columns::convert::Converted<'de, $stored, Self>;

            fn column_reader() -> Self::ColumnReader {
                Self::ColumnReader::new($convert)
            }

            #[inline]
            fn decode_one(head: u8, source: &mut $crate::columns::source::Source<'de>) -> $crate::Result<Self> {
                Self::ColumnReader::decode_one(head, source, $convert)
            }

            #[inline]
            fn read_row(reader: &mut Self::ColumnReader, row: usize, _: &mut $crate::columns::source::Source<'de>) -> Self {
                reader.read(row)
            }
        }
    };
}

/// Writes `$type` as the `$stored` that `$store` makes from a reference to it.
macro_rules! encode_as {
    ([$($generics:tt)*] $type:ty, $stored:ty, $layout:expr, |$value:ident| $store:expr) => {
        impl<$($generics)*> $crate::Encode for $type {
            fn column_layout() -> $crate::columns::describe::Layout {
                $layout
            }

            #[inline]
            fn weigh(room: usize) -> Option<usize> {
                <$stored as $crate::Encode>::weigh(room)
            }

            fn encode_one(&self, writer: &mut $crate::columns::writer::Writer) -> $crate::Result<()> {
                writer.converted_one(self, |$value, _| Ok::<$stored, _>($store))
            }

            fn encode_column(rows: &[&Self], writer: &mut $crate::columns::writer::Writer) -> $crate::Result<()> {
                writer.converted(rows, |$value, _| Ok::<$stored, _>($store))
            }
        }
    };
}

/// Stores `$type` as `$stored`. `$check` gives `None` for a stored value that it refuses.
macro_rules! stored_as {
    ($type:ty, $name:literal, $stored:ty, |$value:ident| $store:expr, |$from:pat_param| $check:expr) => {
        encode_as! {
            [] $type, $stored,
            $crate::columns::describe::Layout::Checked($name, <$stored as $crate::Encode>::column_layout),
            |$value| $store
        }
        decode_from!([] $type, $stored, |$from, _| {
            $check.ok_or_else(|| $crate::columns::convert::refused(concat!("the stored value is not a valid ", $name)))
        });
        view_whole!([] $type);
    };
}

mod collections;
mod foreign;
mod net;
mod numbers;
mod pointers;
mod result;
mod standard;
mod strings;
mod tuples;
