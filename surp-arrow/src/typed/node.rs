//! The plan for one part of a schema: its Arrow type, and how its array is laid out.

use std::iter;

use arrow_array::ArrayRef;
use arrow_schema::{DataType, Field};
use surp::schema::{Fields, Kind, Known, Type};

use crate::dictionary::{ENTRY_KEY, ENTRY_VALUE};
use crate::offset::Offset;
use crate::types::MAX_DEPTH;

pub(super) struct Node {
    pub(super) data_type: DataType,
    pub(super) is_optional: bool,
    pub(super) layout: Layout,
    /// Whether its type, or one within it, depends on a [`Survey`].
    pub(super) is_surveyed: bool,
    pub(super) offset: Offset,
}

pub(super) enum Layout {
    /// Holds nothing, as `()` does.
    Unit,
    /// Booleans, numbers or text.
    Plain,
    Char,
    Known {
        family: Known,
        may_round: bool,
        place: Place,
    },
    Json,
    Bytes,
    List(Box<Node>),
    /// A struct that shows as one of its fields.
    Newtype(Box<Member>),
    Record(Vec<Member>),
    /// `ids` rise, and `names` go with them. Only variants with fields have a payload.
    Enum {
        ids: Vec<u32>,
        names: ArrayRef,
        payloads: Vec<Member>,
    },
}

pub(super) struct Member {
    pub(super) id: u32,
    pub(super) name: String,
    pub(super) node: Node,
}

impl Member {
    /// As a column of the table. Everything below one is nullable, as engines expect.
    pub(super) fn column(&self) -> Field {
        self.node.field(&self.name).with_nullable(self.node.is_optional)
    }
}

/// What lies within the options of `ty`. A type can be an option of itself, so this is bounded.
pub(crate) fn without_options(ty: Type<'_>) -> Type<'_> {
    fn inside<'s>(ty: &Type<'s>) -> Option<Type<'s>> {
        if let Ok(Kind::Option(inner)) = ty.kind() { Some(inner) } else { None }
    }
    iter::successors(Some(ty), inside).take(MAX_DEPTH).last().unwrap_or(ty)
}

pub(super) fn fields_of(kind: Kind<'_>) -> Option<Fields<'_>> {
    match kind {
        Kind::Struct(fields) | Kind::Tuple(fields) | Kind::Packed(fields) => Some(fields),
        _ => None,
    }
}

/// Whether these are the fields of a dictionary's entry.
pub(crate) fn is_entry(fields: Fields<'_>) -> bool {
    fields.iter().map(|field| field.name()).eq([ENTRY_VALUE, ENTRY_KEY])
}

/// The names that lead from a record to a value, which are the same in every file.
pub(super) type Place = Vec<String>;
