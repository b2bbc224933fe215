//! A schema as it is held in memory.

use alloc::boxed::Box;
use alloc::string::{String, ToString};
use alloc::vec::Vec;
use core::ops::Deref;

/// The names, ids and kinds that a type stores in schema mode.
///
/// It prints as stable text, which [`parse`](str::parse) reads back. Two schemas are equal when
/// they print the same. Text from an untrusted source is safe to parse, compare and decode with.
///
/// ```
/// #[derive(surp::Encode)]
/// struct Tree {
///     label: Box<str>,
///     children: Vec<Tree>,
/// }
///
/// let schema = surp::Schema::of::<Tree>();
/// let text = "\
/// root Tree;
///
/// struct Tree {
///     label: String,
///     children: Vec<Tree>,
/// }
/// ";
///
/// assert_eq!(schema.to_string(), text);
/// assert_eq!(text.parse::<surp::Schema>()?, schema);
/// # Ok::<(), surp::Error>(())
/// ```
#[derive(Clone, PartialEq, Eq)]
pub struct Schema {
    pub(crate) root: Type,
    /// In order of first mention. Types refer to them by index, so recursion costs no stack.
    pub(crate) definitions: Vec<Definition>,
}

/// A type as it is written in a field. The parser limits its depth, so it is safe to recurse on.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Type {
    Leaf(Leaf),
    Option(Box<Type>),
    /// A map's item is the tuple of its key and its value.
    List(ListKind, Box<Type>),
    Tuple(Members<Field>),
    /// The index of a definition.
    Named(usize),
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Leaf {
    Bool,
    Int { signed: bool, bits: u8 },
    Char,
    F32,
    F64,
    Text,
    Serde,
}

#[inline]
const fn int(signed: bool, bits: u8) -> Leaf {
    Leaf::Int { signed, bits }
}

pub(crate) const LEAVES: [(&str, Leaf); 16] = [
    ("bool", Leaf::Bool),
    ("u8", int(false, 8)),
    ("u16", int(false, 16)),
    ("u32", int(false, 32)),
    ("u64", int(false, 64)),
    ("u128", int(false, 128)),
    ("i8", int(true, 8)),
    ("i16", int(true, 16)),
    ("i32", int(true, 32)),
    ("i64", int(true, 64)),
    ("i128", int(true, 128)),
    ("char", Leaf::Char),
    ("f32", Leaf::F32),
    ("f64", Leaf::F64),
    ("String", Leaf::Text),
    ("Serde", Leaf::Serde),
];

#[inline]
pub(crate) fn leaf_named(name: &str) -> Option<Leaf> {
    LEAVES.iter().find(|entry| entry.0 == name).map(|entry| entry.1)
}

/// Whether the text form already has a type of this name.
#[inline]
pub(crate) fn is_built_in(name: &str) -> bool {
    matches!(name, "Option" | "Vec" | "Set" | "Map") || leaf_named(name).is_some()
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum ListKind {
    Vec,
    Array(u64),
    Set,
    Map,
}

impl Type {
    pub(crate) fn tuple(types: impl IntoIterator<Item = Self>) -> Self {
        let field = |(id, ty): (u32, _)| Member {
            id,
            name: Name::bare(&id.to_string()),
            content: Field { ty, has_default: false },
        };
        Self::Tuple(Members { items: (0..).zip(types).map(field).collect(), ..Members::EMPTY })
    }

    #[inline]
    pub(crate) fn map(key: Self, value: Self) -> Self {
        Self::List(ListKind::Map, Self::tuple([key, value]).into())
    }
}

#[derive(Clone, PartialEq, Eq)]
pub(crate) struct Definition {
    pub(crate) name: String,
    /// Tells apart the definitions that share a name, counting from 1.
    pub(crate) ordinal: usize,
    pub(crate) body: Body,
}

#[derive(Clone, PartialEq, Eq)]
pub(crate) enum Body {
    Struct(Members<Field>),
    Packed(Members<Field>),
    Enum(Members<Variant>),
    Transparent(Type),
    /// Stored as this type, but may refuse some of its values.
    Checked(Type),
}

/// The fields or variants of a type.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Members<T> {
    /// In order of id.
    pub(crate) items: Vec<Member<T>>,
    /// Whether ids were written out, rather than taken from the order.
    pub(crate) has_ids: bool,
    /// In rising order.
    pub(crate) reserved: Vec<u32>,
    /// The check of each name, unless the type goes by ids alone. `Schema::canonical` fills it in.
    pub(crate) checks: Vec<u8>,
}

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Member<T> {
    pub(crate) id: u32,
    pub(crate) name: Name,
    pub(crate) content: T,
}

/// The name of a field or a variant. It prints as the schema's text spells it.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Name {
    text: String,
    is_position: bool,
}

impl Name {
    /// A name as Rust has it, where only a position starts with a digit.
    #[inline]
    pub(crate) fn bare(text: &str) -> Self {
        Self { is_position: text.starts_with(|c: char| c.is_ascii_digit()), text: text.into() }
    }

    /// A name of any spelling, which is never a position.
    #[inline]
    pub(crate) fn quoted(text: String) -> Self {
        Self { text, is_position: false }
    }
}

impl From<&str> for Name {
    #[inline]
    fn from(text: &str) -> Self {
        Self::bare(text)
    }
}

impl Deref for Name {
    type Target = str;

    #[inline]
    fn deref(&self) -> &str {
        &self.text
    }
}

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Field {
    pub(crate) ty: Type,
    pub(crate) has_default: bool,
}

#[derive(Clone, PartialEq, Eq)]
pub(crate) struct Variant {
    pub(crate) fields: Members<Field>,
    pub(crate) is_other: bool,
}

impl<T> Members<T> {
    pub(crate) const EMPTY: Self =
        Self { items: Vec::new(), has_ids: false, reserved: Vec::new(), checks: Vec::new() };

    pub(crate) fn get(&self, id: u32) -> Option<&Member<T>> {
        let index = self.items.binary_search_by_key(&id, |member| member.id).ok()?;
        Some(&self.items[index])
    }

    pub(crate) fn reserves(&self, id: u32) -> bool {
        self.reserved.binary_search(&id).is_ok()
    }
}

impl<T> Member<T> {
    /// Whether this is a field of a tuple struct or a tuple variant.
    pub(crate) fn is_positional(&self) -> bool {
        self.name.is_position
    }
}
