//! Single rows with no Rust type, for what must be put back into other columns than it came from:
//! an edit, an unknown field, or a record that waits for its block.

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
    Text(&'de str),
    Bytes(Cow<'de, [u8]>),
    /// A self-describing message.
    Embedded(&'de [u8]),
    Packed {
        layout: &'de [u8],
        row: &'de [u8],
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
}
