//! The public, read-only view of a schema, and the rules for wrappers and for missing fields.

use core::fmt::{self, Debug};

use super::model::{self, Body, Definition, Leaf, ListKind, Member, Members, Schema};
use crate::columns::Named;
use crate::{Error, ErrorKind, Result};

/// How many wrappers may be seen through in a row. Only a type that wraps itself needs more.
pub(super) const MAX_WRAPPERS: usize = 64;

/// A type in a [`Schema`], reached from [`Schema::root`]. It prints as the schema's text has it.
#[derive(Clone, Copy)]
pub struct Type<'a> {
    pub(super) schema: &'a Schema,
    pub(super) written: &'a model::Type,
}

/// What a [`Type`] stores.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub enum Kind<'a> {
    /// `bool`.
    Bool,
    /// An integer.
    Int {
        /// Whether it can be negative.
        signed: bool,
        /// 8, 16, 32, 64 or 128.
        bits: u8,
    },
    /// `char`, which is stored as an integer.
    Char,
    /// `f32`.
    F32,
    /// `f64`.
    F64,
    /// A string.
    Text,
    /// A `#[surp(serde)]` field, which holds a self-describing message.
    Serde,
    /// An option of this type.
    Option(Type<'a>),
    /// A list of this type. Bytes are a list of `u8`.
    List(Type<'a>),
    /// A list of just this length.
    Array(Type<'a>, u64),
    /// A list with no item twice.
    Set(Type<'a>),
    /// A list of this tuple of a key and a value, with no key twice.
    Map(Type<'a>),
    /// A record whose fields are named by position.
    Tuple(Fields<'a>),
    /// A record.
    Struct(Fields<'a>),
    /// A `#[surp(packed)]` struct.
    Packed(Fields<'a>),
    /// An enum.
    Enum(Variants<'a>),
}

/// The fields of a record or a variant.
#[derive(Clone, Copy)]
pub struct Fields<'a>(pub(super) &'a Schema, pub(super) &'a Members<model::Field>);

/// A field that is stored.
#[derive(Clone, Copy)]
pub struct Field<'a>(pub(super) &'a Schema, pub(super) &'a Member<model::Field>);

/// The variants of an enum.
#[derive(Clone, Copy)]
pub struct Variants<'a>(pub(super) &'a Schema, pub(super) &'a Members<model::Variant>);

/// A variant of an enum.
#[derive(Clone, Copy)]
pub struct Variant<'a>(&'a Schema, &'a Member<model::Variant>);

/// What a [`Field`] reads as where the data lacks it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Missing {
    /// Its `#[surp(default)]`. The value is code, so no schema has it.
    Default,
    /// `None`.
    None,
    /// A [`MissingField`](ErrorKind::MissingField) error.
    Error,
}

impl Schema {
    /// The type that the schema describes.
    ///
    /// ```
    /// use surp::schema::{Kind, Schema};
    ///
    /// let schema = Schema::of::<[u8; 4]>();
    /// let Kind::Array(item, 4) = schema.root().kind()? else { panic!() };
    /// assert_eq!(item.to_string(), "u8");
    /// # Ok::<(), surp::Error>(())
    /// ```
    #[inline]
    pub fn root(&self) -> Type<'_> {
        self.view(&self.root)
    }

    #[inline]
    pub(super) fn view<'a>(&'a self, written: &'a model::Type) -> Type<'a> {
        Type { schema: self, written }
    }
}

impl<'a> Kind<'a> {
    /// The type of the items, if this is any kind of list.
    #[inline]
    pub fn item(self) -> Option<Type<'a>> {
        match self {
            Self::List(item) | Self::Array(item, _) | Self::Set(item) | Self::Map(item) => {
                Some(item)
            }
            _ => None,
        }
    }

    /// Refuses a list of `len` items where `kind` is an array of another length.
    #[inline]
    pub(crate) fn check_len(kind: Option<Self>, len: usize) -> Result<()> {
        match kind {
            Some(Self::Array(_, expected)) if expected != len as u64 => {
                Err(Error::wrong_length(format_args!("an array of {expected}"), len))
            }
            _ => Ok(()),
        }
    }
}

impl<'a> Type<'a> {
    #[inline]
    pub(crate) fn is_byte(self) -> bool {
        matches!(self.kind(), Ok(Kind::Int { signed: false, bits: 8 }))
    }

    /// What is stored, seen through transparent and checked types.
    ///
    /// Only a type that wraps itself, and so has no values, is an error.
    #[inline]
    pub fn kind(self) -> Result<Kind<'a>> {
        let mut ty = self;
        for _ in 0..MAX_WRAPPERS {
            match ty.layer() {
                Layer::Stored(kind) => return Ok(kind),
                Layer::Wrapper { inner, .. } => ty = inner,
            }
        }
        let message = format_args!("the schema wraps a type more than {MAX_WRAPPERS} times");
        Err(Error::new(ErrorKind::InvalidSchema, message))
    }

    /// The name of a struct, an enum or a wrapper, without path or generics.
    #[inline]
    pub fn name(self) -> Option<&'a str> {
        self.definition().map(|definition| &*definition.name)
    }

    /// The checked types that [`kind`](Self::kind) sees through, from the outside in. Their names
    /// say what the stored values mean.
    ///
    /// ```
    /// let schema = surp::Schema::of::<std::time::Duration>();
    /// assert!(schema.root().checks().eq(["Duration"]));
    /// ```
    #[inline]
    pub fn checks(self) -> impl Iterator<Item = &'a str> {
        let wrappers = core::iter::successors(Some(self.layer()), |layer| match layer {
            Layer::Wrapper { inner, .. } => Some(inner.layer()),
            Layer::Stored(_) => None,
        });
        wrappers.take(MAX_WRAPPERS).filter_map(|layer| match layer {
            Layer::Wrapper { check, .. } => check,
            Layer::Stored(_) => None,
        })
    }

    #[inline]
    pub(super) fn definition(self) -> Option<&'a Definition> {
        let model::Type::Named(index) = self.written else { return None };
        Some(&self.schema.definitions[*index])
    }

    /// The one place that knows which types store nothing of their own.
    #[inline]
    pub(super) fn layer(self) -> Layer<'a> {
        let Self { schema, written } = self;
        Layer::Stored(match written {
            model::Type::Leaf(Leaf::Bool) => Kind::Bool,
            &model::Type::Leaf(Leaf::Int { signed, bits }) => Kind::Int { signed, bits },
            model::Type::Leaf(Leaf::Char) => Kind::Char,
            model::Type::Leaf(Leaf::F32) => Kind::F32,
            model::Type::Leaf(Leaf::F64) => Kind::F64,
            model::Type::Leaf(Leaf::Text) => Kind::Text,
            model::Type::Leaf(Leaf::Serde) => Kind::Serde,
            model::Type::Option(inner) => Kind::Option(schema.view(inner)),
            model::Type::List(ListKind::Vec, item) => Kind::List(schema.view(item)),
            model::Type::List(ListKind::Array(len), item) => Kind::Array(schema.view(item), *len),
            model::Type::List(ListKind::Set, item) => Kind::Set(schema.view(item)),
            model::Type::List(ListKind::Map, entry) => Kind::Map(schema.view(entry)),
            model::Type::Tuple(fields) => Kind::Tuple(Fields(schema, fields)),
            model::Type::Named(index) => match &schema.definitions[*index].body {
                Body::Struct(fields) => Kind::Struct(Fields(schema, fields)),
                Body::Packed(fields) => Kind::Packed(Fields(schema, fields)),
                Body::Enum(variants) => Kind::Enum(Variants(schema, variants)),
                body @ (Body::Transparent(inner) | Body::Checked(inner)) => {
                    let check = self.name().filter(|_| matches!(body, Body::Checked(_)));
                    return Layer::Wrapper { inner: schema.view(inner), check };
                }
            },
        })
    }
}

/// The outside of a type.
pub(super) enum Layer<'a> {
    Stored(Kind<'a>),
    /// `check` is the wrapper's name if it may refuse values.
    Wrapper {
        inner: Type<'a>,
        check: Option<&'a str>,
    },
}

impl<'a> Fields<'a> {
    /// The fields, in order of id.
    #[inline]
    pub fn iter(self) -> impl ExactSizeIterator<Item = Field<'a>> + Clone {
        self.1.items.iter().map(move |field| Field(self.0, field))
    }

    /// The field with this id.
    #[inline]
    pub fn get(self, id: u32) -> Option<Field<'a>> {
        self.1.get(id).map(|field| Field(self.0, field))
    }

    #[inline]
    pub(crate) fn name_checks(self) -> &'a [u8] {
        &self.1.checks
    }

    /// Whether there are fields, and they are not named by position. The spelling of a name does
    /// not tell: a table can have a column called `"0"`.
    #[inline]
    pub fn has_names(self) -> bool {
        self.1.items.first().is_some_and(|field| !field.is_positional())
    }

    /// The field of a newtype, which serde and [`Schema::decode`] show in place of its record.
    ///
    /// ```
    /// use surp::schema::{Kind, Schema};
    ///
    /// let schema: Schema = "root Meters; struct Meters { 0: f32 }".parse()?;
    /// let Kind::Struct(fields) = schema.root().kind()? else { panic!() };
    /// assert_eq!(fields.only_unnamed().map(|field| field.id()), Some(0));
    /// # Ok::<(), surp::Error>(())
    /// ```
    #[inline]
    pub fn only_unnamed(self) -> Option<Field<'a>> {
        self.iter().next().filter(|_| self.1.items.len() == 1 && !self.has_names())
    }
}

impl<'a> Field<'a> {
    /// The id that messages know it by.
    #[inline]
    pub fn id(self) -> u32 {
        self.1.id
    }

    /// Its name, which is its position in a tuple. It may hold any character, so escape it for a
    /// terminal.
    #[inline]
    pub fn name(self) -> &'a str {
        &self.1.name
    }

    /// The type that it is stored as.
    #[inline]
    pub fn ty(self) -> Type<'a> {
        self.0.view(&self.1.content.ty)
    }

    /// What it reads as where the data lacks it.
    #[inline]
    pub fn when_missing(self) -> Missing {
        match self.ty().kind() {
            _ if self.1.content.has_default => Missing::Default,
            Ok(Kind::Option(_)) => Missing::None,
            _ => Missing::Error,
        }
    }
}

impl<'a> Variants<'a> {
    /// The variants, in order of id.
    #[inline]
    pub fn iter(self) -> impl ExactSizeIterator<Item = Variant<'a>> + Clone {
        self.1.items.iter().map(move |variant| Variant(self.0, variant))
    }

    #[inline]
    pub(crate) fn name_checks(self) -> &'a [u8] {
        &self.1.checks
    }

    /// The variant with this id.
    #[inline]
    pub fn get(self, id: u32) -> Option<Variant<'a>> {
        self.1.get(id).map(|variant| Variant(self.0, variant))
    }
}

impl<'a> Variant<'a> {
    /// The id that messages know it by.
    #[inline]
    pub fn id(self) -> u32 {
        self.1.id
    }

    /// Its name.
    #[inline]
    pub fn name(self) -> &'a str {
        &self.1.name
    }

    /// Its payload, which is a record.
    #[inline]
    pub fn fields(self) -> Fields<'a> {
        Fields(self.0, &self.1.content.fields)
    }

    /// Whether it stands for unknown variants.
    #[inline]
    pub fn is_other(self) -> bool {
        self.1.content.is_other
    }
}

impl Debug for Fields<'_> {
    #[inline]
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_list().entries(self.iter()).finish()
    }
}

impl Debug for Field<'_> {
    #[inline]
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} @{}: {}", self.1.name, self.id(), self.ty())
    }
}

impl Debug for Variants<'_> {
    #[inline]
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_list().entries(self.iter()).finish()
    }
}

impl Debug for Variant<'_> {
    #[inline]
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} @{} {:?}", self.1.name, self.id(), self.fields())
    }
}

impl Named for Fields<'_> {
    #[inline]
    fn checks(&self) -> &[u8] {
        self.name_checks()
    }

    #[inline]
    fn name(&self, position: usize) -> &str {
        self.get(position as u32).map_or("", Field::name)
    }
}

impl Named for Variants<'_> {
    #[inline]
    fn checks(&self) -> &[u8] {
        self.name_checks()
    }

    #[inline]
    fn name(&self, position: usize) -> &str {
        self.get(position as u32).map_or("", Variant::name)
    }
}
