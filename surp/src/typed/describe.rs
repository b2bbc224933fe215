//! What a type stores, as static data. Children are functions, so recursive types are finite.

use crate::Result;
use crate::columns::{Named, Writer};

/// Gives a type's layout.
pub type Describe = fn() -> Layout;

/// Writes a field's default value as a column of one row.
pub type WriteDefault = fn(&mut Writer) -> Result<()>;

/// What a type stores.
#[derive(Clone, Copy)]
#[allow(missing_docs, reason = "the variants are the kinds of column")]
pub enum Layout {
    Bool,
    Int {
        signed: bool,
        bits: u8,
    },
    Char,
    F32,
    F64,
    Text,
    /// A serde value, in a self-describing message.
    Embedded,
    Optional(Describe),
    List(Describe),
    Array(Describe, usize),
    Set(Describe),
    Map(Describe, Describe),
    Tuple(&'static [Describe]),
    /// A type with this name that is stored as another, and may refuse some of its values.
    Checked(&'static str, Describe),
    /// A definition, and the full name of the type that instantiates it.
    Named(&'static Definition, &'static str),
}

/// A struct or an enum.
pub struct Definition {
    /// The name as written, without path or generics.
    pub name: &'static str,
    /// Where it is defined, since full type names are not always unique.
    pub site: &'static str,
    /// What it holds.
    pub body: Body,
}

/// What a [`Definition`] holds.
pub enum Body {
    /// A record.
    Struct(Members<Field>),
    /// A `#[surp(packed)]` struct.
    Packed(Members<Field>),
    /// An enum.
    Enum(Members<Variant>),
    /// A `#[surp(transparent)]` struct.
    Transparent(Describe),
    /// A type that converts to another. It may hold itself, so it cannot be a [`Layout::Checked`].
    Converted(Describe),
}

/// The fields or variants of a type.
pub struct Members<T: 'static> {
    /// In order of id.
    pub items: &'static [T],
    /// Whether ids were written out, rather than taken from the order.
    pub has_ids: bool,
    /// Ids that must not be used again.
    pub reserved: &'static [u32],
    /// The check of each name, unless the type goes by ids alone.
    pub checks: &'static [u8],
}

impl<T: AsRef<Label>> Named for Members<T> {
    fn checks(&self) -> &[u8] {
        self.checks
    }

    fn name(&self, position: usize) -> &str {
        self.items[position].as_ref().name
    }
}

impl AsRef<Label> for Field {
    fn as_ref(&self) -> &Label {
        &self.label
    }
}

impl AsRef<Label> for Variant {
    fn as_ref(&self) -> &Label {
        &self.label
    }
}

/// A field's or a variant's id and name. A tuple's fields are named by position.
#[derive(Clone, Copy)]
#[allow(missing_docs, reason = "the type's doc names both")]
pub struct Label {
    pub id: u32,
    pub name: &'static str,
}

/// A field that is stored.
pub struct Field {
    /// Its id and name.
    pub label: Label,
    /// Its stored type.
    pub layout: Describe,
    /// Its `#[surp(default)]`.
    pub default: Option<WriteDefault>,
}

/// A variant of an enum.
pub struct Variant {
    /// Its id and name.
    pub label: Label,
    /// Its payload.
    pub fields: Members<Field>,
    /// Whether it stands for unknown variants.
    pub is_other: bool,
}
