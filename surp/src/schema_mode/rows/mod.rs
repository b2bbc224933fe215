//! Single rows with no Rust type, for what must be put back into other columns than it came from:
//! an edit, an unknown field, a `Value`, or a record that waits for its block.

mod read;
mod write;

use alloc::borrow::Cow;
use alloc::boxed::Box;
use alloc::vec::Vec;

pub(crate) use self::read::read_rows;
pub(crate) use self::write::write_rows;
use crate::schema_mode::format::Wide;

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
    Variant(u32, RowFields<'de>),
    List(Vec<Row<'de>>),
    /// The `None` of an option that holds no other. Its `Some` is just the value.
    None,
    /// An option around another.
    Outer(Option<Box<Row<'de>>>),
}

/// A record's ids and values, in order of id.
pub(crate) type RowFields<'de> = Vec<(u32, Row<'de>)>;

impl Row<'_> {
    /// Bytes as the list of integers that they also are.
    pub(crate) fn items_of(bytes: &[u8]) -> Vec<Self> {
        bytes.iter().map(|&byte| Self::Int(Wide::Int(byte.into()))).collect()
    }

    /// Copies whatever this borrows.
    pub(crate) fn into_owned(self) -> Row<'static> {
        let copy = |bytes: Cow<'_, [u8]>| Cow::Owned(bytes.into_owned());
        let owned = |fields: RowFields<'_>| {
            fields.into_iter().map(|(id, row)| (id, row.into_owned())).collect()
        };
        match self {
            Self::Int(value) => Row::Int(value),
            Self::Bool(value) => Row::Bool(value),
            Self::F32(value) => Row::F32(value),
            Self::F64(value) => Row::F64(value),
            Self::Text(text) => Row::Text(text.into_owned().into()),
            Self::Bytes(bytes) => Row::Bytes(copy(bytes)),
            Self::Embedded(message) => Row::Embedded(copy(message)),
            Self::Packed { layout, row } => Row::Packed { layout: copy(layout), row: copy(row) },
            Self::Record(fields) => Row::Record(owned(fields)),
            Self::Variant(id, fields) => Row::Variant(id, owned(fields)),
            Self::List(items) => Row::List(items.into_iter().map(Row::into_owned).collect()),
            Self::None => Row::None,
            Self::Outer(inner) => Row::Outer(inner.map(|inner| inner.into_owned().into())),
        }
    }
}
