//! Builds a schema from the static description that `Encode` gives.

use alloc::collections::BTreeMap;
use alloc::vec::Vec;

use crate::Encode;
use crate::schema::model::{
    Body, Definition, Field, Leaf, ListKind, Member, Members, Schema, Type, Variant,
};
use crate::typed::describe::{self, Describe, Label, Layout};

impl Schema {
    /// Describes `T`.
    ///
    /// It records that a field has a default, but not the value: that is code, and need not give
    /// the same twice.
    ///
    /// ```
    /// assert_eq!(surp::Schema::of::<[Option<&str>]>().to_string(), "root Vec<Option<String>>;\n");
    /// ```
    pub fn of<T: Encode + ?Sized>() -> Self {
        Self::described_by(T::column_layout)
    }

    #[inline]
    pub(crate) fn described_by(root: Describe) -> Self {
        let mut builder = Builder::default();
        let root = builder.ty(root);
        while let Some((index, described)) = builder.pending.pop() {
            let body = builder.body(&described.body);
            builder.definitions[index] = Some(definition(described.name, body));
        }
        Self::canonical(root, builder.definitions)
    }
}

#[derive(Default)]
struct Builder {
    definitions: Vec<Option<Definition>>,
    indexes: BTreeMap<Identity, usize>,
    /// Definitions that have an index, but no body yet.
    pending: Vec<(usize, &'static describe::Definition)>,
}

/// What tells definitions apart. None of it reaches the text.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum Identity {
    Declared { site: &'static str, type_name: &'static str },
    Checked { name: &'static str, stored: Type },
}

impl Builder {
    #[inline]
    fn ty(&mut self, describe: Describe) -> Type {
        match describe() {
            Layout::Bool => Type::Leaf(Leaf::Bool),
            Layout::Int { signed, bits } => Type::Leaf(Leaf::Int { signed, bits }),
            Layout::Char => Type::Leaf(Leaf::Char),
            Layout::F32 => Type::Leaf(Leaf::F32),
            Layout::F64 => Type::Leaf(Leaf::F64),
            Layout::Text => Type::Leaf(Leaf::Text),
            Layout::Embedded => Type::Leaf(Leaf::Serde),
            Layout::Optional(inner) => Type::Option(self.ty(inner).into()),
            Layout::List(item) => Type::List(ListKind::Vec, self.ty(item).into()),
            Layout::Array(item, len) => {
                Type::List(ListKind::Array(len as u64), self.ty(item).into())
            }
            Layout::Set(item) => Type::List(ListKind::Set, self.ty(item).into()),
            Layout::Map(key, value) => Type::map(self.ty(key), self.ty(value)),
            Layout::Tuple(fields) => Type::tuple(fields.iter().map(|&field| self.ty(field))),
            Layout::Checked(name, stored) => {
                let stored = self.ty(stored);
                let identity = Identity::Checked { name, stored: stored.clone() };
                Type::Named(*self.indexes.entry(identity).or_insert_with(|| {
                    self.definitions.push(Some(definition(name, Body::Checked(stored))));
                    self.definitions.len() - 1
                }))
            }
            Layout::Named(described, type_name) => {
                let identity = Identity::Declared { site: described.site, type_name };
                Type::Named(*self.indexes.entry(identity).or_insert_with(|| {
                    self.pending.push((self.definitions.len(), described));
                    self.definitions.push(None);
                    self.definitions.len() - 1
                }))
            }
        }
    }

    #[inline]
    fn body(&mut self, body: &describe::Body) -> Body {
        match body {
            describe::Body::Struct(fields) => Body::Struct(self.fields(fields)),
            describe::Body::Packed(fields) => Body::Packed(self.fields(fields)),
            describe::Body::Enum(variants) => Body::Enum(members(variants, |variant| {
                let fields = self.fields(&variant.fields);
                (variant.label, Variant { fields, is_other: variant.is_other })
            })),
            describe::Body::Transparent(inner) => Body::Transparent(self.ty(*inner)),
            describe::Body::Converted(stored) => Body::Checked(self.ty(*stored)),
        }
    }

    #[inline]
    fn fields(&mut self, fields: &describe::Members<describe::Field>) -> Members<Field> {
        members(fields, |field| {
            (field.label, Field { ty: self.ty(field.layout), has_default: field.default.is_some() })
        })
    }
}

#[inline]
fn definition(name: &str, body: Body) -> Definition {
    Definition { name: name.into(), ordinal: 1, body }
}

fn members<D, T>(
    described: &describe::Members<D>,
    convert: impl FnMut(&D) -> (Label, T),
) -> Members<T> {
    let member = |(Label { id, name }, content)| Member { id, name: name.into(), content };
    let items: Vec<_> = described.items.iter().map(convert).map(member).collect();
    Members {
        has_ids: described.has_ids && !items.is_empty(),
        items,
        reserved: described.reserved.into(),
        ..Members::EMPTY
    }
}
