//! Reads the lists and strings that keep their items in themselves, with no allocation for a row.

use alloc::vec::Vec;

use crate::columns::{ColumnHead, Source};
use crate::typed::decode::{Decode, ReadColumn};
use crate::typed::describe::Layout;
use crate::typed::list::{self, Lists, OneByOne};
use crate::{Error, Result};

/// Reads a column of lists that have at most `MAX` items.
pub struct ShortLists<'de, T: Decode<'de>, const MAX: usize> {
    lists: Lists<'de, T>,
    /// Where a row's items are built. It is empty between rows.
    spare: Vec<T>,
}

impl<'de, T: Decode<'de>, const MAX: usize> ShortLists<'de, T, MAX> {
    fn new() -> Self {
        Self { lists: Lists::new(), spare: Vec::new() }
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn read<L: FromIterator<T>>(&mut self, row: usize, source: &mut Source<'de>) -> L {
        self.lists.read_into(&mut self.spare, row, source);
        self.spare.drain(..).collect()
    }
}

impl<'de, T: Decode<'de>, const MAX: usize> ReadColumn<'de> for ShortLists<'de, T, MAX> {
    fn open(&mut self, column: ColumnHead, source: &mut Source<'de>) -> Result<()> {
        self.lists.open(column, source)?;
        let lengths = self.lists.lengths();
        let row = lengths.position_above(MAX);
        row.map_or(Ok(()), |row| Err(too_long(MAX, "items", lengths.at(row)).in_row(row)))
    }

    fn take_error(&mut self) -> Option<Error> {
        self.lists.take_error()
    }
}

#[cold]
fn too_long(max: usize, unit: &str, len: usize) -> Error {
    Error::wrong_length(format_args!("at most {max} {unit}"), len)
}

#[cfg(feature = "smallvec")]
impl<'de, T: Decode<'de>, const N: usize> Decode<'de> for smallvec::SmallVec<[T; N]> {
    type ColumnReader = ShortLists<'de, T, { usize::MAX }>;
    type ListReader = OneByOne;

    fn member_layout() -> Layout {
        Layout::List(T::member_layout)
    }

    fn column_reader() -> Self::ColumnReader {
        ShortLists::new()
    }

    #[inline]
    fn decode_one(head: u8, source: &mut Source<'de>) -> Result<Self> {
        list::decode_list(head, source).map(Self::from_vec)
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn read_row(reader: &mut Self::ColumnReader, row: usize, source: &mut Source<'de>) -> Self {
        if reader.lists.lengths().at(row) <= N {
            reader.read(row, source)
        } else {
            Self::from_vec(reader.lists.read(row, source))
        }
    }

    fn decode_one_into(&mut self, head: u8, source: &mut Source<'de>) -> Result<()> {
        let mut items = core::mem::take(self).into_vec();
        list::decode_list_into(&mut items, head, source).map(|()| *self = Self::from_vec(items))
    }

    #[inline]
    fn read_row_into(
        &mut self,
        reader: &mut Self::ColumnReader,
        row: usize,
        source: &mut Source<'de>,
    ) {
        if !self.spilled() {
            return *self = Self::read_row(reader, row, source);
        }
        let mut items = core::mem::take(self).into_vec();
        reader.lists.read_into(&mut items, row, source);
        *self = Self::from_vec(items);
    }
}

#[cfg(feature = "arrayvec")]
mod fixed_capacity {
    use arrayvec::{ArrayString, ArrayVec};

    use super::*;
    use crate::columns::read_text;
    use crate::typed::impls::strings::Texts;

    impl<'de, T: Decode<'de>, const N: usize> Decode<'de> for ArrayVec<T, N> {
        type ColumnReader = ShortLists<'de, T, N>;
        type ListReader = OneByOne;

        fn member_layout() -> Layout {
            Layout::List(T::member_layout)
        }

        fn column_reader() -> Self::ColumnReader {
            ShortLists::new()
        }

        #[inline]
        fn decode_one(head: u8, source: &mut Source<'de>) -> Result<Self> {
            match list::decode_list(head, source)? {
                items if items.len() <= N => Ok(Self::from_iter(items)),
                items => Err(too_long(N, "items", items.len())),
            }
        }

        #[cfg_attr(not(debug_assertions), inline(always))]
        fn read_row(reader: &mut Self::ColumnReader, row: usize, source: &mut Source<'de>) -> Self {
            reader.read(row, source)
        }
    }

    /// Reads a column of texts that have at most `MAX` bytes.
    pub struct ShortTexts<'de, const MAX: usize>(Texts<'de>);

    impl<'de, const MAX: usize> ReadColumn<'de> for ShortTexts<'de, MAX> {
        fn open(&mut self, column: ColumnHead, source: &mut Source<'de>) -> Result<()> {
            self.0.open(column, source)?;
            let row = self.0.rows.iter().position(|text| text.len() > MAX);
            row.map_or(Ok(()), |row| {
                Err(too_long(MAX, "bytes", self.0.rows.at(row).len()).in_row(row))
            })
        }
    }

    impl<'de, const N: usize> Decode<'de> for ArrayString<N> {
        type ColumnReader = ShortTexts<'de, N>;
        type ListReader = list::Leaves;

        fn column_reader() -> Self::ColumnReader {
            ShortTexts(Texts::default())
        }

        #[inline]
        fn decode_one(head: u8, source: &mut Source<'de>) -> Result<Self> {
            let text = read_text(head, source)?;
            Self::from(text).map_err(|_| too_long(N, "bytes", text.len()))
        }

        #[inline]
        fn read_row(reader: &mut Self::ColumnReader, row: usize, _: &mut Source<'de>) -> Self {
            Self::from(reader.0.rows.at(row)).expect("the lengths have been checked")
        }
    }
}
