//! The Arrow types and arrays that both modes build.

use std::collections::HashSet;
use std::sync::Arc;

use arrow_array::{ArrayRef, ListArray, MapArray, StructArray, cast::AsArray};
use arrow_buffer::{NullBuffer, OffsetBuffer};
use arrow_schema::{DataType, Field, FieldRef, Fields, TimeUnit};
use surp::{ErrorKind, ValueRef};
use surp_json::Json;

use crate::{Error, Result};

/// Deeper values are JSON text. Arrow's C++ library imports at most 64 levels, and a map takes two.
pub(crate) const MAX_DEPTH: usize = 24;

/// The one column of records that are not structs.
pub(crate) const VALUE: &str = "value";

/// The field that names the variant of an enum with data.
pub(crate) const TAG: &str = "tag";

/// The least type that holds every `u64` and every `i64`.
pub(crate) const ANY_64_BITS: DataType = DataType::Decimal128(20, 0);

pub(crate) fn nullable(name: &str, data_type: DataType) -> FieldRef {
    Field::new(name, data_type, true).into()
}

pub(crate) fn variant_names() -> DataType {
    DataType::Dictionary(DataType::Int32.into(), DataType::Utf8.into())
}

pub(crate) fn list_of(item: DataType) -> DataType {
    DataType::List(nullable("item", item))
}

pub(crate) fn map_of(key: &Field, value: &Field) -> DataType {
    let pair =
        [key.clone().with_name("key").with_nullable(false), value.clone().with_name("value")];
    DataType::Map(Field::new_struct("entries", Vec::from(pair), false).into(), false)
}

/// `name`, with as many underscores added as make it differ from those `taken`.
pub(crate) fn claim(mut name: String, taken: &mut HashSet<String>) -> String {
    while taken.contains(&name) {
        name.push('_');
    }
    taken.insert(name.clone());
    name
}

/// Offsets of 32 bits, which every engine takes.
pub(crate) fn narrow(offsets: &[i64]) -> Result<OffsetBuffer<i32>> {
    if offsets.last().is_some_and(|&end| i32::try_from(end).is_err()) {
        let message = "a column of one batch holds more than 2 GiB, or 2³¹ items";
        return Err(Error::new(ErrorKind::MemoryLimit, message));
    }
    Ok(OffsetBuffer::new(offsets.iter().map(|&offset| offset as i32).collect()))
}

pub(crate) fn structs(
    fields: &Fields,
    columns: Vec<ArrayRef>,
    nulls: Option<NullBuffer>,
    len: usize,
) -> Result<ArrayRef> {
    Ok(Arc::new(StructArray::try_new_with_length(fields.clone(), columns, nulls, len)?))
}

/// Lists or maps, as `data_type` says.
pub(crate) fn lists(
    data_type: &DataType,
    offsets: OffsetBuffer<i32>,
    items: ArrayRef,
    nulls: Option<NullBuffer>,
) -> Result<ArrayRef> {
    Ok(match (data_type, items.as_struct_opt()) {
        (DataType::Map(field, is_sorted), Some(entries)) => {
            Arc::new(MapArray::try_new(field.clone(), offsets, entries.clone(), nulls, *is_sorted)?)
        }
        (DataType::List(field), _) => {
            Arc::new(ListArray::try_new(field.clone(), offsets, items, nulls)?)
        }
        _ => return Err(Error::mismatch(data_type, "a list")),
    })
}

pub(crate) const NANOS_PER_SECOND: i64 = 1_000_000_000;
pub(crate) const SECONDS_PER_DAY: i64 = 86_400;

pub(crate) fn ticks_per_second(unit: TimeUnit) -> i64 {
    match unit {
        TimeUnit::Second => 1,
        TimeUnit::Millisecond => 1_000,
        TimeUnit::Microsecond => 1_000_000,
        TimeUnit::Nanosecond => NANOS_PER_SECOND,
    }
}

pub(crate) fn print_json(value: &ValueRef<'_>, out: &mut Vec<u8>) -> Result<()> {
    serde_json::to_writer(out, &Json(value)).map_err(|it| Error::new(ErrorKind::InvalidValue, it))
}
