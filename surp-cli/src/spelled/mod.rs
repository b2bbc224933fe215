//! Takes ids, addresses, times and decimals as people write them: the inverse of `--readable`.

mod numbers;
mod texts;

use std::cell::OnceCell;
use std::collections::HashSet;

use surp::schema::{Fields, Kind, Known, Type};
use surp::{PathSegment, Result, Value};

/// A type can be a newtype of itself.
const MAX_WRAPPERS: usize = 64;

/// Where a value was read from. A decimal needs the digits there, which its float has lost.
#[derive(Clone, Copy)]
pub enum Notation<'a> {
    Json(&'a surp_json::Record),
    Text {
        text: &'a str,
        /// The bits of the floats that `text` gives with more digits than a float is sure to keep.
        long_floats: &'a OnceCell<HashSet<u64>>,
    },
}

/// Gives each such value within `value` its stored form. The rest is left for the schema to check.
pub fn store(value: &mut Value, ty: Type<'_>, notation: Notation<'_>) -> Result<()> {
    Walk { notation, floats_passed: 0 }.value(value, Some(ty))
}

/// Visits the values that have no type too, so as to count the floats.
struct Walk<'a> {
    notation: Notation<'a>,
    floats_passed: usize,
}

impl Walk<'_> {
    fn value(&mut self, value: &mut Value, ty: Option<Type<'_>>) -> Result<()> {
        let float_number = self.floats_passed;
        self.floats_passed += usize::from(matches!(value, Value::F64(_)));
        let ty = ty.map(unwrapped);
        let stored = match (ty.and_then(Type::known), &*value) {
            (Some(known @ (Known::F16 | Known::Bf16)), _) => {
                numbers::half_float(known, value, self.notation)
            }
            (Some(Known::Decimal), _) => numbers::decimal(value, self.notation, float_number),
            (Some(known), Value::String(text)) => texts::stored_form(known, text),
            _ => None,
        };
        match stored {
            Some(stored) => stored.map(|stored| *value = stored),
            None => self.parts(value, ty),
        }
    }

    fn parts(&mut self, value: &mut Value, ty: Option<Type<'_>>) -> Result<()> {
        let kind = ty.and_then(|ty| ty.kind().ok());
        match (value, kind) {
            (Value::Some(inner), _) => self.value(inner, ty),
            (value, Some(Kind::Struct(fields) | Kind::Tuple(fields))) => self.record(value, fields),
            (Value::List(items), _) => self.items(items, |_| kind?.item()),
            (Value::Map(entries), Some(Kind::Enum(variants))) => {
                entries.iter_mut().try_for_each(|(key, payload)| {
                    let variant = variants.iter().find(|it| key.as_str() == Some(it.name()));
                    match variant.map(|it| (it.fields(), it.fields().only_unnamed())) {
                        Some((fields, None)) => self.record(payload, fields),
                        other => self.value(payload, other.and_then(|it| Some(it.1?.ty()))),
                    }
                    .map_err(|error| error.within(&segment(key)))
                })
            }
            (Value::Map(entries), _) => {
                let part = |id| match kind?.item()?.kind() {
                    Ok(Kind::Tuple(pair)) => Some(pair.get(id)?.ty()),
                    _ => None,
                };
                entries.iter_mut().try_for_each(|(key, value)| {
                    self.value(value, part(1)).map_err(|error| error.within(&segment(key)))?;
                    // JSON has the stored form of a key in a string too.
                    _ = self.value(key, part(0));
                    Ok(())
                })
            }
            _ => Ok(()),
        }
    }

    fn record(&mut self, value: &mut Value, fields: Fields<'_>) -> Result<()> {
        match value {
            Value::List(items) => self.items(items, |index| Some(fields.iter().nth(index)?.ty())),
            Value::Map(entries) => {
                (0..).zip(entries.iter_mut()).try_for_each(|(index, (key, value))| {
                    let mut likely_first = fields.get(index).into_iter().chain(fields.iter());
                    let field = likely_first.find(|it| key.as_str() == Some(it.name()));
                    self.value(value, field.map(|it| it.ty()))
                        .map_err(|it| it.within(&segment(key)))
                })
            }
            _ => Ok(()),
        }
    }

    fn items<'s>(
        &mut self,
        items: &mut [Value],
        type_at: impl Fn(usize) -> Option<Type<'s>>,
    ) -> Result<()> {
        items.iter_mut().enumerate().try_for_each(|(index, item)| {
            let segment = PathSegment::Index(index as i128);
            self.value(item, type_at(index)).map_err(|error| error.within(&segment))
        })
    }
}

/// The type inside any options and newtypes, which a value does not show.
fn unwrapped(ty: Type<'_>) -> Type<'_> {
    let inward = std::iter::successors(Some(ty), |ty| match ty.kind() {
        Ok(Kind::Option(inner)) => Some(inner),
        Ok(Kind::Struct(fields)) => fields.only_unnamed().map(|only| only.ty()),
        _ => None,
    });
    inward.take(MAX_WRAPPERS).last().unwrap_or(ty)
}

fn segment(key: &Value) -> PathSegment<'_> {
    match key {
        Value::String(name) => PathSegment::Key(name.into()),
        Value::Int(index) => PathSegment::Index(*index),
        _ => PathSegment::Key(surp::text::print(key, 0).into()),
    }
}
