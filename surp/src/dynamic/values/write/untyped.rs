//! Writes what the schema has no type for, by the value's own shape and tags.

use alloc::boxed::Box;
use alloc::vec::Vec;

use super::RowBuilder;
use super::names::{self, about, under};
use super::packed::Numbers;
use super::records::by_id;
use crate::columns::{Tag, Wide};
use crate::dynamic::rows::{Row, RowFields};
use crate::dynamic::values::tagged::{OPTION, PACKED, SERDE, VARIANT};
use crate::schema::Kind;
use crate::wire::stack::own_frame;
use crate::{Error, Result, Value};

impl RowBuilder<'_> {
    #[inline]
    pub(super) fn untyped<'v>(&mut self, value: &'v Value) -> Result<Row<'v>> {
        self.memory += 2 * size_of::<Value>();
        Ok(match value {
            Value::Null => Row::None,
            Value::Bool(value) => Row::Bool(*value),
            Value::Int(value) => Row::Int((*value).into()),
            Value::BigUint(value) => Row::Int((*value).into()),
            Value::F32(value) => Row::F32(*value),
            Value::F64(value) => Row::F64(*value),
            Value::String(text) => Row::Text(text.into()),
            Value::Bytes(bytes) => Row::Bytes(bytes.into()),
            Value::Some(inner) => return self.outer_option(Some(inner)),
            Value::List(items) => return self.items(items, Self::untyped),
            Value::Map(entries) => return self.untyped_map(entries),
        })
    }

    #[inline]
    fn untyped_map<'v>(&mut self, entries: &'v [(Value, Value)]) -> Result<Row<'v>> {
        let [(tag, value), fields @ ..] = entries else {
            return Ok(Row::Record(RowFields::default()));
        };
        match (tag.as_str(), fields) {
            (Some(VARIANT), _) => {
                let id = names::id(value).map_err(|error| under(tag, error))?;
                return self
                    .untyped_fields(fields)
                    .map(|fields| Row::Variant(Tag { id, check: None }, fields));
            }
            (Some(SERDE), []) => self.embedded(value),
            (Some(PACKED), []) => untyped_packed(value),
            (Some(OPTION), []) => match value.as_list() {
                Some(inner @ ([] | [_])) => {
                    self.outer_option(inner.first()).map_err(|it| it.in_item(0))
                }
                _ => Err(Error::mismatch("a list of one value or none", value.kind_name())),
            },
            _ => return self.untyped_fields(entries).map(Row::Record),
        }
        .map_err(|error| under(tag, error))
    }

    #[inline]
    pub(super) fn untyped_fields<'v>(
        &mut self,
        entries: &'v [(Value, Value)],
    ) -> Result<RowFields<'v>> {
        let members = by_id(entries, names::id)?;
        self.nesting.enter()?;
        let mut rows = Vec::with_capacity(members.len());
        for member in members {
            rows.push((
                member.id,
                self.untyped(member.value).map_err(|error| member.blame(error))?,
            ));
        }
        self.nesting.leave();
        Ok(RowFields::unchecked(rows))
    }

    #[inline]
    fn outer_option<'v>(&mut self, inner: Option<&'v Value>) -> Result<Row<'v>> {
        self.nesting.enter_wrapper()?;
        let inner = inner.map(|inner| self.untyped(inner).map(Box::new)).transpose()?;
        self.nesting.leave_wrapper();
        Ok(Row::Outer(inner))
    }
}

/// Reads a map from types to numbers, as in `{f32: [1.5]; u8: [7, 9]}`.
#[inline]
fn untyped_packed(value: &Value) -> Result<Row<'static>> {
    own_frame(move || {
        let mut numbers = Numbers::default();
        for (name, items) in
            value.as_map().ok_or_else(|| Error::mismatch("a map", value.kind_name()))?
        {
            let kind = match name.as_str() {
                Some("f32") => Some(Kind::F32),
                Some("f64") => Some(Kind::F64),
                other => other
                    .and_then(Wide::type_named)
                    .map(|(signed, bits)| Kind::Int { signed, bits }),
            };
            let kind = kind
                .ok_or_else(|| about(name, Error::mismatch("a number's type", name.kind_name())))?;
            let items = items
                .as_list()
                .ok_or_else(|| under(name, Error::mismatch("a list", items.kind_name())))?;
            for (index, item) in items.iter().enumerate() {
                numbers.push(item, kind).map_err(|error| under(name, error.in_item(index)))?;
            }
        }
        numbers.into_row()
    })
}
