//! One row of an array, which serializes in the shape that `Schema::decode` gives.

use std::ops::Range;

use serde::ser::{Error, Serialize, Serializer};
use surp::arrays::{Array, Field};
use surp::schema::{Fields, Kind, Known, Type};
use surp::{Options, ValueRef};

use crate::print::{Json, Key};

/// What a value of a built-in type shows as, in place of the parts that are stored.
#[derive(Debug)]
pub enum Spelled {
    /// A number.
    Float(f32),
    /// A string.
    Text(String),
}

/// How much of its type a value shows.
#[derive(Clone, Copy, Debug)]
pub enum Show {
    /// As `Schema::decode` gives it, except where the function spells a built-in type.
    Typed(fn(Cell<'_>, Known) -> Option<Spelled>),
    /// With an integer wherever one is stored, even for a variant or a character.
    Stored,
}

/// One row of an array. It serializes in the shape that serde gives the type that was stored.
#[derive(Clone, Copy, Debug)]
pub struct Cell<'a> {
    array: &'a Array,
    row: usize,
    ty: Option<Type<'a>>,
    show: Show,
    /// The limits for reading an embedded serde value.
    options: &'a Options,
    is_json: bool,
}

impl<'a> Cell<'a> {
    /// The `row` of `array`. Without a type, ids stand for names.
    pub fn new(array: &'a Array, row: usize, ty: Option<Type<'a>>) -> Self {
        let (show, options) = (Show::Typed(|_, _| None), const { &Options::new() });
        Self { array, row, ty, show, options, is_json: false }
    }

    /// Shows values in this way, and reads embedded serde values with these limits.
    pub fn with(self, show: Show, options: &'a Options) -> Self {
        Self { show, options, ..self }
    }

    fn shows_stored(self) -> bool {
        matches!(self.show, Show::Stored)
    }

    /// Uses the spellings of [`Json`] for what JSON lacks.
    pub fn for_json(self) -> Self {
        Self { is_json: true, ..self }
    }

    fn kind(self) -> Option<Kind<'a>> {
        self.ty?.kind().ok()
    }

    fn span(self, offsets: &[i64]) -> Range<usize> {
        offsets[self.row] as usize..offsets[self.row + 1] as usize
    }

    /// The field `id` of this record, without its type.
    pub fn field(self, id: u32) -> Option<Self> {
        let array = self.array.field(id).filter(|_| !matches!(self.array, Array::Enum { .. }))?;
        Some(Self { array, ty: None, ..self })
    }

    /// The id of this variant, and its record.
    pub fn variant(self) -> Option<(u32, Self)> {
        let Array::Enum { ids, offsets, .. } = self.array else { return None };
        let (id, row) = (ids[self.row], offsets[self.row] as usize);
        Some((id, Self { array: self.array.field(id)?, row, ty: None, ..self }))
    }

    /// This, unless it has parts.
    pub fn leaf(self) -> Option<ValueRef<'a>> {
        let row = self.row;
        Some(match self.array {
            Array::Bool(bits) => ValueRef::Bool(bits.get(row)?),
            Array::U8(all) => ValueRef::Int(all[row].into()),
            Array::U16(all) => ValueRef::Int(all[row].into()),
            Array::U32(all) => ValueRef::Int(all[row].into()),
            Array::U64(all) => ValueRef::Int(all[row].into()),
            Array::U128(all) => {
                all[row].try_into().map_or(ValueRef::BigUint(all[row]), ValueRef::Int)
            }
            Array::I8(all) => ValueRef::Int(all[row].into()),
            Array::I16(all) => ValueRef::Int(all[row].into()),
            Array::I32(all) => ValueRef::Int(all[row].into()),
            Array::I64(all) => ValueRef::Int(all[row].into()),
            Array::I128(all) => ValueRef::Int(all[row]),
            Array::F32(all) => ValueRef::F32(all[row]),
            Array::F64(all) => ValueRef::F64(all[row]),
            Array::Text { offsets, text } => ValueRef::String(&text[self.span(offsets)]),
            Array::List { offsets, items } => {
                match (&**items, self.kind().and_then(Kind::item).map(Type::kind)) {
                    (Array::U8(bytes), _) => ValueRef::Bytes(&bytes[self.span(offsets)]),
                    (Array::Empty(_), Some(Ok(Kind::Int { signed: false, bits: 8 }))) => {
                        ValueRef::Bytes(&[])
                    }
                    _ => return None,
                }
            }
            _ => return None,
        })
    }

    /// The fields that this row of a record has.
    fn stored(self) -> impl Iterator<Item = &'a Field> {
        let fields: &[Field] = match self.array {
            Array::Record { fields, .. } | Array::Packed { fields, .. } => fields,
            _ => &[],
        };
        let row = self.row;
        fields.iter().filter(move |it| it.stored.iter().all(|bits| bits.get(row) == Some(true)))
    }

    /// Those fields, with their names or else their ids.
    fn entries(self, types: Option<Fields<'a>>) -> impl Iterator<Item = (ValueRef<'a>, Self)> {
        self.stored().map(move |field| {
            let known = types.and_then(|types| types.get(field.id));
            let key =
                known.map_or(ValueRef::Int(field.id.into()), |it| ValueRef::String(it.name()));
            (key, Self { array: &field.values, ty: known.map(|it| it.ty()), ..self })
        })
    }

    fn tree<S: Serializer>(self, tree: &ValueRef<'_>, serializer: S) -> Result<S::Ok, S::Error> {
        if self.is_json { Json(tree).serialize(serializer) } else { tree.serialize(serializer) }
    }
}

impl Serialize for Cell<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let (cell, kind) = (*self, self.kind());
        if let (Show::Typed(spell), Some(known)) = (self.show, self.ty.and_then(Type::known)) {
            match spell(cell, known) {
                Some(Spelled::Float(number)) => {
                    return self.tree(&ValueRef::F32(number), serializer);
                }
                Some(Spelled::Text(text)) => return serializer.serialize_str(&text),
                None => {}
            }
        }
        if let Some(leaf) = self.leaf() {
            return match (kind, self.array) {
                (Some(Kind::Char), Array::U32(all)) if !self.shows_stored() => {
                    char::from_u32(all[self.row]).serialize(serializer)
                }
                _ => self.tree(&leaf, serializer),
            };
        }
        match self.array {
            Array::Option { validity, values } => {
                let ty = if let Some(Kind::Option(inner)) = kind { Some(inner) } else { self.ty };
                let is_some = validity.get(self.row) == Some(true);
                is_some.then_some(Self { array: values, ty, ..cell }).serialize(serializer)
            }
            Array::Serde { offsets, messages } => {
                let tree = self.options.from_slice(&messages[self.span(offsets)]);
                self.tree(&tree.map_err(S::Error::custom)?, serializer)
            }
            Array::List { offsets, items } => {
                let ty = kind.and_then(Kind::item);
                let items = self.span(offsets).map(|row| Self { array: items, row, ty, ..cell });
                match (kind, ty.map(Type::kind)) {
                    (Some(Kind::Map(_)), Some(Ok(Kind::Tuple(pair)))) => {
                        serializer.collect_map(items.filter_map(|item| {
                            let mut parts = item.entries(Some(pair));
                            Some((MapKey(parts.next()?.1), parts.next()?.1))
                        }))
                    }
                    _ => serializer.collect_seq(items),
                }
            }
            Array::Packed { .. } if kind.is_none() => {
                let numbers = self.entries(None).flat_map(|(_, part)| match part.array {
                    Array::List { offsets, items } => {
                        Vec::from_iter(part.span(offsets).map(|row| Self {
                            array: items,
                            row,
                            ..part
                        }))
                    }
                    _ => vec![part],
                });
                serializer.collect_seq(numbers)
            }
            Array::Record { .. } | Array::Packed { .. } => Record(cell, kind).serialize(serializer),
            _ => {
                let Some((id, payload)) = self.variant() else {
                    return serializer.serialize_unit();
                };
                let variant =
                    if let Some(Kind::Enum(variants)) = kind { variants.get(id) } else { None };
                let name =
                    variant.map_or(ValueRef::Int(id.into()), |it| ValueRef::String(it.name()));
                let has_fields = variant.is_some_and(|it| it.fields().iter().len() > 0)
                    || payload.entries(None).next().is_some();
                match (has_fields, self.show) {
                    (false, Show::Stored) => return serializer.serialize_u32(id),
                    (false, _) => return name.serialize(serializer),
                    _ => {}
                }
                serializer.collect_map([(
                    name,
                    Record(payload, variant.map(|it| Kind::Struct(it.fields()))),
                )])
            }
        }
    }
}

/// As serde shows one: a newtype is its field, and a tuple is a list.
struct Record<'a>(Cell<'a>, Option<Kind<'a>>);

impl Serialize for Record<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let Some(Kind::Struct(fields) | Kind::Packed(fields) | Kind::Tuple(fields)) = self.1 else {
            return serializer.collect_map(self.0.entries(None));
        };
        let entries = || self.0.entries(Some(fields));
        let is_whole = || self.0.stored().map(|it| it.id).eq(fields.iter().map(|it| it.id()));
        if fields.has_names() || !is_whole() {
            return serializer.collect_map(entries());
        }
        match (entries().next(), fields.only_unnamed(), self.1) {
            (None, ..) => serializer.serialize_unit(),
            (Some((_, only)), Some(_), Some(Kind::Struct(_) | Kind::Packed(_))) => {
                only.serialize(serializer)
            }
            _ => serializer.collect_seq(entries().map(|(_, cell)| cell)),
        }
    }
}

struct MapKey<'a>(Cell<'a>);

impl Serialize for MapKey<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        if !self.0.is_json {
            return self.0.serialize(serializer);
        }
        let options = self.0.options;
        let message =
            options.to_vec(&Cell { is_json: false, ..self.0 }).map_err(S::Error::custom)?;
        Key(&options.from_slice(&message).map_err(S::Error::custom)?).serialize(serializer)
    }
}
