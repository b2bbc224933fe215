//! Finds the least Arrow type that holds every value seen at each place.

use std::collections::HashMap;

use arrow_schema::{DataType, Field, Fields};
use indexmap::IndexMap;
use surp::ValueRef;
use surp::file::Block;

use crate::Result;
use crate::types::{ANY_64_BITS, MAX_DEPTH, VALUE, map_of};

/// With more keys than this, a map is taken to hold data in them, and is JSON text.
const MAX_FIELDS: usize = 1000;
const MAX_COLUMNS: usize = 10_000;

/// Up to here every integer is a float.
const EXACT_F64: i128 = 1 << f64::MANTISSA_DIGITS;

#[derive(Default)]
pub(crate) enum Shape {
    #[default]
    Null,
    Bool,
    /// The least and the greatest.
    Int(i128, i128),
    F32,
    F64,
    Text,
    Bytes,
    List(Box<Shape>),
    Record(IndexMap<String, Shape>),
    /// Of keys that are not text.
    Map(Box<[Shape; 2]>),
    Mixed,
}

impl Shape {
    pub(crate) fn take_in(&mut self, block: Block<'_>) -> Result<()> {
        block.deserialize::<ValueRef<'_>>()?.iter().for_each(|record| self.widen(record, 0));
        Ok(())
    }

    pub(crate) fn is_record(&self) -> bool {
        matches!(self, Self::Record(_))
    }

    pub(crate) fn columns(&self) -> Fields {
        match self {
            Self::Record(fields) => fields.iter().map(|(name, shape)| shape.field(name)).collect(),
            _ => vec![self.field(VALUE)].into(),
        }
    }

    fn widen(&mut self, value: &ValueRef<'_>, depth: usize) {
        let value = present(value);
        let is_exact = |int: i128| (-EXACT_F64..=EXACT_F64).contains(&int);
        let has_names =
            |entries: &[(ValueRef<'_>, _)]| entries.iter().all(|it| it.0.as_str().is_some());
        // An empty map leaves open what its keys are.
        let is_open = matches!(self, Self::Null)
            || matches!((&*self, value), (Self::Record(fields), ValueRef::Map(_)) if fields.is_empty());
        if is_open {
            *self = match value {
                ValueRef::Null => return,
                ValueRef::Bool(_) => Self::Bool,
                ValueRef::Int(_) | ValueRef::BigUint(_) => Self::Int(0, 0),
                ValueRef::F32(_) => Self::F32,
                ValueRef::F64(_) => Self::F64,
                ValueRef::String(_) => Self::Text,
                ValueRef::Bytes(_) => Self::Bytes,
                _ if depth >= MAX_DEPTH => Self::Mixed,
                ValueRef::List(_) => Self::List(Box::default()),
                ValueRef::Map(entries) if has_names(entries) => Self::Record(IndexMap::new()),
                _ => Self::Map(Box::default()),
            };
        }
        match (&mut *self, value) {
            (_, ValueRef::Null)
            | (Self::Mixed, _)
            | (Self::Bool, ValueRef::Bool(_))
            | (Self::F32 | Self::F64, ValueRef::F32(_))
            | (Self::Text, ValueRef::String(_))
            | (Self::Bytes, ValueRef::Bytes(_)) => {}
            (Self::Int(least, greatest), &ValueRef::Int(int)) => {
                (*least, *greatest) = (int.min(*least), int.max(*greatest));
            }
            (Self::Int(_, greatest), ValueRef::BigUint(_)) => *greatest = i128::MAX,
            (&mut Self::Int(least, greatest), ValueRef::F32(_) | ValueRef::F64(_))
                if is_exact(least) && is_exact(greatest) =>
            {
                *self = Self::F64;
            }
            (Self::F32 | Self::F64, &ValueRef::Int(int)) if is_exact(int) => *self = Self::F64,
            (Self::F32 | Self::F64, ValueRef::F64(_)) => *self = Self::F64,
            (Self::List(item), ValueRef::List(items)) => {
                items.iter().for_each(|value| item.widen(value, depth + 1));
            }
            (Self::Record(fields), ValueRef::Map(entries)) if has_names(entries) => {
                if widen_fields(fields, entries, depth).is_none() {
                    *self = Self::Mixed;
                }
            }
            (Self::Map(pair), ValueRef::Map(entries))
                if !entries.iter().any(|entry| present(&entry.0).is_null()) =>
            {
                for (key, value) in entries {
                    pair[0].widen(key, depth + 1);
                    pair[1].widen(value, depth + 1);
                }
            }
            _ => *self = Self::Mixed,
        }
    }

    fn field(&self, name: &str) -> Field {
        let fit = |least, greatest, range: std::ops::RangeInclusive<i128>| {
            range.contains(least) && range.contains(greatest)
        };
        let data_type = match self {
            Self::Null => DataType::Null,
            Self::Bool => DataType::Boolean,
            Self::Int(a, b) if fit(a, b, i64::MIN.into()..=i64::MAX.into()) => DataType::Int64,
            Self::Int(a, b) if fit(a, b, 0..=u64::MAX.into()) => DataType::UInt64,
            Self::Int(a, b) if fit(a, b, i64::MIN.into()..=u64::MAX.into()) => ANY_64_BITS,
            Self::F32 => DataType::Float32,
            Self::F64 => DataType::Float64,
            Self::Int(..) | Self::Text => DataType::Utf8,
            Self::Bytes => DataType::Binary,
            Self::List(item) => DataType::List(item.field("item").into()),
            Self::Record(fields) if !fields.is_empty() => DataType::Struct(self.columns()),
            Self::Map(pair) => map_of(&pair[0].field(""), &pair[1].field("")),
            Self::Record(_) | Self::Mixed => {
                let mark = HashMap::from([(JSON_MARK.to_owned(), "true".to_owned())]);
                return Field::new(name, DataType::Utf8, true).with_metadata(mark);
            }
        };
        Field::new(name, data_type, true)
    }
}

/// `None` if the keys cannot be the names of fields.
fn widen_fields(
    fields: &mut IndexMap<String, Shape>,
    entries: &[(ValueRef<'_>, ValueRef<'_>)],
    depth: usize,
) -> Option<()> {
    for (place, (key, value)) in entries.iter().enumerate() {
        let name = key.as_str()?;
        let is_in_place = fields.get_index(place).is_some_and(|field| field.0 == name);
        let index = match is_in_place.then_some(place).or_else(|| fields.get_index_of(name)) {
            Some(index) => index,
            // Arrow's C interface ends a name at a zero byte.
            None if fields.len() >= if depth == 0 { MAX_COLUMNS } else { MAX_FIELDS }
                || name.contains('\0') =>
            {
                return None;
            }
            None => fields.insert_full(name.into(), Shape::Null).0,
        };
        fields[index].widen(value, depth + 1);
    }
    Some(())
}

/// The key of a field's metadata that marks text as JSON, so that strings in it are quoted too.
pub(super) const JSON_MARK: &str = "surp.json";

/// Arrow has one level of null.
pub(super) fn present<'a, 'de>(mut value: &'a ValueRef<'de>) -> &'a ValueRef<'de> {
    while let ValueRef::Some(inner) = value {
        value = inner;
    }
    value
}
