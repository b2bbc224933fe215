//! The parts of a schema.

use alloc::boxed::Box;
use alloc::string::String;
use alloc::vec::Vec;

/// How many wrappers may be seen through in a row. Only a type that wraps itself needs more.
pub(super) const MAX_WRAPPERS: usize = 64;

/// A type as it is written in a field. The parser limits its depth, so it is safe to recurse on.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Type {
    Leaf(Leaf),
    Option(Box<Type>),
    /// A map's item is the tuple of its key and its value.
    List(ListKind, Box<Type>),
    Tuple(Vec<Type>),
    /// The index of a definition.
    Named(usize),
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Leaf {
    Bool,
    Int { signed: bool, bits: u8 },
    Char,
    F32,
    F64,
    Text,
    Serde,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum ListKind {
    Vec,
    Array(u64),
    Set,
    Map,
}

impl Type {
    pub(super) const BYTE: Self = Self::Leaf(Leaf::Int { signed: false, bits: 8 });

    pub(super) fn map(key: Self, value: Self) -> Self {
        Self::List(ListKind::Map, Self::Tuple(alloc::vec![key, value]).into())
    }
}

#[derive(Clone, PartialEq, Eq)]
pub(super) struct Definition {
    pub(super) name: String,
    /// Tells apart the definitions that share a name, counting from 1.
    pub(super) ordinal: usize,
    pub(super) body: Body,
}

#[derive(Clone, PartialEq, Eq)]
pub(super) enum Body {
    Struct(Members<Field>),
    Packed(Members<Field>),
    Enum(Members<Variant>),
    Transparent(Type),
    /// Stored as this type, but may refuse some of its values.
    Checked(Type),
}

/// The fields or variants of a type.
#[derive(Clone, PartialEq, Eq)]
pub(super) struct Members<T> {
    /// In order of id.
    pub(super) items: Vec<Member<T>>,
    /// Whether ids were written out, rather than taken from the order.
    pub(super) has_ids: bool,
    /// In rising order.
    pub(super) reserved: Vec<u32>,
}

#[derive(Clone, PartialEq, Eq)]
pub(super) struct Member<T> {
    pub(super) id: u32,
    pub(super) name: String,
    pub(super) content: T,
}

#[derive(Clone, PartialEq, Eq)]
pub(super) struct Field {
    pub(super) ty: Type,
    pub(super) has_default: bool,
}

#[derive(Clone, PartialEq, Eq)]
pub(super) struct Variant {
    pub(super) fields: Members<Field>,
    pub(super) is_other: bool,
}

impl<T> Members<T> {
    pub(super) const EMPTY: Self = Self { items: Vec::new(), has_ids: false, reserved: Vec::new() };

    pub(super) fn get(&self, id: u32) -> Option<&Member<T>> {
        let index = self.items.binary_search_by_key(&id, |member| member.id).ok()?;
        Some(&self.items[index])
    }

    pub(super) fn reserves(&self, id: u32) -> bool {
        self.reserved.binary_search(&id).is_ok()
    }
}

impl<T> Member<T> {
    /// Whether this is a field of a tuple struct or a tuple variant.
    pub(super) fn is_positional(&self) -> bool {
        self.name.starts_with(|c: char| c.is_ascii_digit())
    }
}
