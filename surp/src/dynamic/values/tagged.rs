//! Shows what a schema has no type for with tags, wherever a plain value would hide its kind.

use alloc::borrow::Cow;
use alloc::string::String;
use alloc::vec::Vec;

use crate::columns::{ColumnHead, PackedRows, Source, heads, stretches};
use crate::dynamic::rows::{Row, RowFields, read_rows};
use crate::typed::embedded::MessageRef;
use crate::wire::stack::own_frame;
use crate::{Result, Value};

pub(super) const VARIANT: &str = "variant";
pub(super) const OPTION: &str = "option";
pub(super) const PACKED: &str = "packed";
pub(super) const SERDE: &str = "serde";

#[inline]
pub(super) fn read_tagged(column: ColumnHead, source: &mut Source<'_>) -> Result<Vec<Value>> {
    let rows = read_rows(column, source)?;
    values_of(rows, source)
}

#[inline]
fn values_of<'de>(rows: Vec<Row<'de>>, source: &mut Source<'de>) -> Result<Vec<Value>> {
    source.budget.foresee(size_of_val(&rows[..]))?;
    rows.into_iter().map(|row| value_of(row, source)).collect()
}

/// Reading the rows has paid for them, but not for their tags.
#[inline]
fn value_of<'de>(row: Row<'de>, source: &mut Source<'de>) -> Result<Value> {
    source.nesting.check_stack()?;
    let (tag, value, fields) = match row {
        Row::Int(value) => return Ok(value.into()),
        Row::Bool(value) => return Ok(value.into()),
        Row::F32(value) => return Ok(value.into()),
        Row::F64(value) => return Ok(value.into()),
        Row::Text(text) => return Ok(Value::String(text.into())),
        Row::Bytes(bytes) => return Ok(Value::Bytes(bytes.into())),
        Row::None => return Ok(Value::Null),
        Row::List { items, .. } => {
            return values_of(items, source).map(|items| Value::List(items.into()));
        }
        Row::StoredList(_) => unreachable!("`read_rows` opens every list"),
        Row::Record(fields) => return with_fields(Vec::new(), fields, source),
        Row::Variant(tag, fields) => (VARIANT, tag.id.into(), fields),
        Row::Outer(inner) => {
            let inner = values_of(Vec::from_iter(inner.map(|inner| *inner)), source)?;
            (OPTION, inner.into(), RowFields::default())
        }
        Row::Packed { layout, row } => {
            (PACKED, numbers_of(&layout, &row, source)?, RowFields::default())
        }
        Row::Embedded(message) => (SERDE, embedded(message, source)?, RowFields::default()),
    };
    source.budget.spend(2 * size_of::<Value>() + tag.len())?;
    with_fields(alloc::vec![(tag.into(), value)], fields, source)
}

#[inline]
fn with_fields<'de>(
    mut entries: Vec<(Value, Value)>,
    fields: RowFields<'de>,
    source: &mut Source<'de>,
) -> Result<Value> {
    entries.reserve_exact(fields.values.len());
    for (id, row) in fields.values {
        entries.push((id.into(), value_of(row, source)?));
    }
    Ok(Value::Map(entries.into()))
}

#[inline]
fn embedded<'de>(message: Cow<'de, [u8]>, source: &mut Source<'de>) -> Result<Value> {
    own_frame(move || {
        // A row that was read always borrows.
        let Cow::Borrowed(message) = message else { return Ok(Value::Null) };
        MessageRef(Some(message)).parse(source)
    })
}

/// A map from the type of each stretch to its numbers.
#[inline]
fn numbers_of(layout: &[u8], row: &[u8], source: &mut Source<'_>) -> Result<Value> {
    own_frame(move || {
        let packed = PackedRows { layout, row_len: row.len(), bytes: row };
        let mut numbers = packed.numbers(0).map(|(_, number)| Value::from(number));
        let entries = stretches(layout).map(|(head, count)| {
            source.budget.spend_on::<Value>(count + 2)?;
            Ok((type_name(head).into(), Value::List(numbers.by_ref().take(count).collect())))
        });
        entries.collect::<Result<_>>().map(Value::Map)
    })
}

#[inline]
fn type_name(head: u8) -> String {
    match head {
        heads::F32 => "f32".into(),
        heads::F64 => "f64".into(),
        _ => alloc::format!(
            "{}{}",
            if head < heads::SIGNED { 'u' } else { 'i' },
            8 * (head % 16 + 1)
        ),
    }
}
