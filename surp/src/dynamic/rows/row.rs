//! One row of any kind.

use alloc::borrow::Cow;
use alloc::boxed::Box;
use alloc::vec::Vec;

use super::stored_list::StoredList;
use crate::columns::{Tag, Wide};

/// One row of a column.
#[derive(Clone)]
pub(crate) enum Row<'de> {
    Int(Wide),
    Bool(bool),
    F32(f32),
    F64(f64),
    Text(Cow<'de, str>),
    Bytes(Cow<'de, [u8]>),
    /// A self-describing message.
    Embedded(Cow<'de, [u8]>),
    Packed {
        layout: Cow<'de, [u8]>,
        row: Cow<'de, [u8]>,
    },
    Record(RowFields<'de>),
    Variant(Tag, RowFields<'de>),
    List {
        items: Vec<Row<'de>>,
        /// The bytes of padding that its blocks had, which a reader's budget may depend on.
        padding: usize,
    },
    /// A list whose items are left in the message. Only [`read_rows_to_move`] gives one.
    StoredList(Box<StoredList<'de>>),
    /// The `None` of an option that holds no other. Its `Some` is just the value.
    None,
    /// An option around another.
    Outer(Option<Box<Row<'de>>>),
}

/// The fields of a record or a variant.
#[derive(Clone, Default)]
pub(crate) struct RowFields<'de> {
    /// The checks of their names, from id 0 on.
    pub(crate) checks: Cow<'de, [u8]>,
    /// Each id and its value, in order of id.
    pub(crate) values: Vec<(u32, Row<'de>)>,
}

impl<'de> RowFields<'de> {
    /// Fields that go by ids alone.
    #[inline]
    pub(crate) fn unchecked(values: Vec<(u32, Row<'de>)>) -> Self {
        Self { values, ..Self::default() }
    }

    /// Where the field `id` is in `values`, or else where it belongs.
    #[inline]
    pub(crate) fn find(&self, id: u32) -> Result<usize, usize> {
        self.values.binary_search_by_key(&id, |field| field.0)
    }

    #[inline]
    fn into_owned(self) -> RowFields<'static> {
        let values = self.values.into_iter().map(|(id, row)| (id, row.into_owned()));
        RowFields { checks: self.checks.into_owned().into(), values: values.collect() }
    }
}

impl Row<'_> {
    /// A list that was not read from a message.
    #[inline]
    pub(crate) fn list(items: Vec<Self>) -> Self {
        Self::List { items, padding: 0 }
    }

    /// Bytes as the list of integers that they also are.
    #[inline]
    pub(crate) fn list_of_bytes(bytes: &[u8]) -> Self {
        Self::list(bytes.iter().map(|&byte| Self::Int(Wide::Int(byte.into()))).collect())
    }

    /// Copies whatever this borrows.
    #[inline]
    pub(crate) fn into_owned(self) -> Row<'static> {
        let copy = |bytes: Cow<'_, [u8]>| Cow::Owned(bytes.into_owned());
        match self {
            Self::Int(value) => Row::Int(value),
            Self::Bool(value) => Row::Bool(value),
            Self::F32(value) => Row::F32(value),
            Self::F64(value) => Row::F64(value),
            Self::Text(text) => Row::Text(text.into_owned().into()),
            Self::Bytes(bytes) => Row::Bytes(copy(bytes)),
            Self::Embedded(message) => Row::Embedded(copy(message)),
            Self::Packed { layout, row } => Row::Packed { layout: copy(layout), row: copy(row) },
            Self::Record(fields) => Row::Record(fields.into_owned()),
            Self::Variant(tag, fields) => Row::Variant(tag, fields.into_owned()),
            Self::List { items, padding } => {
                Row::List { items: items.into_iter().map(Row::into_owned).collect(), padding }
            }
            Self::StoredList(_) => unreachable!("rows that are read to be moved are only written"),
            Self::None => Row::None,
            Self::Outer(inner) => Row::Outer(inner.map(|inner| inner.into_owned().into())),
        }
    }
}
