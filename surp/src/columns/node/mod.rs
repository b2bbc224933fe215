//! Rows of a column with no Rust type. They become a [`Value`](crate::Value), or are edited and
//! written back with every field that the program does not know.

mod read;
mod value;
mod write;

use alloc::borrow::Cow;
use alloc::boxed::Box;
use alloc::vec::Vec;

pub(crate) use self::read::read_column;
pub(crate) use self::value::{packed_numbers, to_value};
pub(crate) use self::write::write_column;
use super::ints::Wide;

/// One row of a column.
#[derive(Clone)]
pub(crate) enum Node<'de> {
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
    Record(Fields<'de>),
    Variant(u32, Fields<'de>),
    List(Vec<Node<'de>>),
    /// The `None` of an option that holds no other. Its `Some` is just the value.
    None,
    /// An option around another.
    Outer(Option<Box<Node<'de>>>),
}

/// A record's ids and values, in order of id.
pub(crate) type Fields<'de> = Vec<(u32, Node<'de>)>;

impl Node<'_> {
    /// Bytes as the list of integers that they also are.
    pub(crate) fn items_of(bytes: &[u8]) -> Vec<Self> {
        bytes.iter().map(|&byte| Self::Int(Wide::Int(byte.into()))).collect()
    }
}
