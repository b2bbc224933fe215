//! A type as the generators see it: ids assigned, and members in stored order.

use proc_macro2::TokenTree;
use syn::ext::IdentExt;
use syn::{Data, DeriveInput, Generics, Ident, Member, Type, Visibility};

use crate::attributes::{Attributes, Given, Place};
use crate::mistakes::Mistakes;
use crate::normalize::normalize;

pub(crate) struct Container {
    pub(crate) ident: Ident,
    pub(crate) visibility: Visibility,
    pub(crate) generics: Generics,
    pub(crate) attributes: Attributes,
    /// Whether it is `#[repr(packed)]`, so that its fields cannot be borrowed.
    pub(crate) is_unaligned: bool,
    /// Whether it is `#[repr(align(...))]`, so that it may be larger than its fields.
    pub(crate) has_alignment: bool,
    pub(crate) is_non_exhaustive: bool,
    pub(crate) body: Body,
}

pub(crate) enum Body {
    Struct(Record),
    /// In order of id.
    Enum(Vec<Variant>),
}

pub(crate) struct Variant {
    pub(crate) ident: Ident,
    pub(crate) id: u32,
    pub(crate) attributes: Attributes,
    pub(crate) record: Record,
}

#[derive(Default)]
pub(crate) struct Record {
    /// In order of id.
    pub(crate) stored: Vec<Field>,
    pub(crate) skipped: Vec<Field>,
}

pub(crate) struct Field {
    pub(crate) member: Member,
    /// Where it is declared among all the fields.
    pub(crate) position: usize,
    pub(crate) id: u32,
    pub(crate) ty: Type,
    pub(crate) visibility: Visibility,
    pub(crate) attributes: Attributes,
}

/// How a value gets to its stored type and back.
pub(crate) enum Codec<'a> {
    Direct,
    Adapter(&'a Type),
    With(&'a syn::Path),
    Convert { into: Option<&'a Type>, try_from: Option<&'a Type> },
    Serde,
}

impl Attributes {
    pub(crate) fn codec(&self) -> Codec<'_> {
        if let Some(adapter) = &self.adapter {
            return Codec::Adapter(&adapter.value);
        }
        let (into, try_from) = (self.into.as_ref(), self.try_from.as_ref());
        match &self.with {
            Some(with) => Codec::With(&with.value),
            None if self.serde.is_some() => Codec::Serde,
            None if into.or(try_from).is_some() => Codec::Convert {
                into: into.map(|into| &into.value),
                try_from: try_from.map(|from| &from.value),
            },
            None => Codec::Direct,
        }
    }
}

impl Container {
    pub(crate) fn new(input: &DeriveInput, mistakes: &mut Mistakes) -> Self {
        let input = normalize(input);
        let attributes = Attributes::parse(&input.attrs, Place::Type, mistakes);
        let body = match input.data {
            Data::Struct(data) => {
                Body::Struct(Record::new(data.fields, &input.vis, false, mistakes))
            }
            Data::Enum(data) => {
                let variant = |(position, variant): (u32, syn::Variant)| {
                    let attributes = Attributes::parse(&variant.attrs, Place::Variant, mistakes);
                    let mut record = Record::new(variant.fields, &input.vis, true, mistakes);
                    if attributes.other.is_some()
                        && matches!(&record.stored[..], [only] if only.is_named_unknown())
                    {
                        record.skipped.insert(0, record.stored.remove(0));
                        record.skipped[0].attributes.unknown.clone_from(&attributes.other);
                    }
                    Variant {
                        ident: variant.ident,
                        id: id_or(&attributes.id, position),
                        attributes,
                        record,
                    }
                };
                let mut variants: Vec<Variant> = (0..).zip(data.variants).map(variant).collect();
                variants.sort_by_key(|variant| variant.id);
                Body::Enum(variants)
            }
            Data::Union(data) => {
                mistakes.at(
                    data.union_token.span,
                    "a union does not say which field it holds; use an enum",
                );
                Body::Struct(Record::default())
            }
        };
        Self {
            ident: input.ident,
            visibility: input.vis,
            generics: input.generics,
            attributes,
            is_non_exhaustive: input.attrs.iter().any(|it| it.path().is_ident("non_exhaustive")),
            is_unaligned: input.attrs.iter().any(|it| has_repr(it, "packed")),
            has_alignment: input.attrs.iter().any(|it| has_repr(it, "align")),
            body,
        }
    }

    pub(crate) fn name(&self) -> String {
        self.ident.unraw().to_string()
    }

    pub(crate) fn records(&self) -> Vec<&Record> {
        match &self.body {
            Body::Struct(record) => vec![record],
            Body::Enum(variants) => variants.iter().map(|variant| &variant.record).collect(),
        }
    }
}

fn has_repr(attribute: &syn::Attribute, word: &str) -> bool {
    let is_word = |token| matches!(token, TokenTree::Ident(ident) if ident == word);
    let list = attribute.meta.require_list();
    list.is_ok_and(|list| {
        list.path.is_ident("repr") && list.tokens.clone().into_iter().any(is_word)
    })
}

fn id_or(id: &Option<Given<u32>>, position: u32) -> u32 {
    id.as_ref().map_or(position, |id| id.value)
}

impl Variant {
    pub(crate) fn name(&self) -> String {
        self.ident.unraw().to_string()
    }

    pub(crate) fn is_unit(&self) -> bool {
        self.record.stored.is_empty() && (self.record.unknown().is_none() || self.kept().is_some())
    }

    /// The field in which the `other` variant keeps what it stands for.
    pub(crate) fn kept(&self) -> Option<&Field> {
        self.record.unknown().filter(|_| self.attributes.other.is_some())
    }
}

impl Record {
    fn new(
        fields: syn::Fields,
        outer: &Visibility,
        is_variant: bool,
        mistakes: &mut Mistakes,
    ) -> Self {
        let mut record = Self::default();
        for (position, (member, field)) in fields.members().zip(&fields).enumerate() {
            let attributes = Attributes::parse(&field.attrs, Place::Field, mistakes);
            // A skipped field takes no number, so that one can be added anywhere.
            let id = id_or(&attributes.id, record.stored.len() as u32);
            let list = if attributes.skip.is_some() || attributes.unknown.is_some() {
                &mut record.skipped
            } else {
                &mut record.stored
            };
            let visibility = if is_variant { outer } else { &field.vis }.clone();
            list.push(Field { member, position, id, ty: field.ty.clone(), visibility, attributes });
        }
        record.stored.sort_by_key(|field| field.id);
        record
    }

    /// The field that keeps unknown ones. To all else it is a skipped field.
    pub(crate) fn unknown(&self) -> Option<&Field> {
        self.skipped.iter().find(|field| field.attributes.unknown.is_some())
    }

    pub(crate) fn has_ids(&self) -> bool {
        self.stored.iter().any(|field| field.attributes.id.is_some())
    }

    /// Each stored field, after the number of unused ids before it.
    pub(crate) fn with_gaps(&self) -> impl Iterator<Item = (u32, &Field)> {
        self.stored.iter().scan(0, |next, field| {
            Some((
                field.id.saturating_sub(std::mem::replace(next, field.id.saturating_add(1))),
                field,
            ))
        })
    }
}

impl Field {
    pub(crate) fn name(&self) -> String {
        match &self.member {
            Member::Named(ident) => ident.unraw().to_string(),
            Member::Unnamed(index) => index.index.to_string(),
        }
    }

    fn is_named_unknown(&self) -> bool {
        matches!(&self.ty, Type::Path(ty) if ty.path.segments.last().is_some_and(|last| last.ident == "Unknown"))
    }

    /// A guess from the type's name, on which nothing but speed depends.
    pub(crate) fn may_allocate(&self) -> bool {
        let text = quote::ToTokens::to_token_stream(&self.ty).to_string();
        ["String", "Vec", "Box"].iter().any(|name| text.contains(name))
    }
}
