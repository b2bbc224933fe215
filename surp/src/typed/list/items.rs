//! The general ways to build the items of a list.

use alloc::vec::Vec;
use core::ops::Range;

use crate::columns::Source;
use crate::typed::decode::{Decode, ReadColumn, ReadLists};
use crate::typed::floats;
use crate::wire::raw;

/// Builds each item from its readers, unless the items are records of floats and can be transposed.
pub struct OneByOne;

impl<'de, T: Decode<'de>> ReadLists<'de, T> for OneByOne {
    #[inline]
    fn read_rows(
        reader: &mut T::ColumnReader,
        rows: Range<usize>,
        source: &mut Source<'de>,
        out: &mut Vec<T>,
    ) {
        if const { T::FLOATS.is_matrix() }
            && rows.len() >= floats::LEAST_ROWS
            && floats::read_rows(reader, rows.clone(), out)
        {
            return;
        }
        raw::extend_rows(out, rows, (reader, source), ReadColumn::assert_rows, T::read_row);
    }
}

/// Builds items that hold no others, such as strings.
pub struct Leaves;

impl<'de, T: Decode<'de>> ReadLists<'de, T> for Leaves {
    const IS_LEAF: bool = true;
}
