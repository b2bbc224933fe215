//! The Arrow types and arrays that both modes build.

use std::collections::HashSet;
use std::sync::Arc;

use arrow_array::cast::AsArray;
use arrow_array::{ArrayRef, ListArray, MapArray, StructArray};
use arrow_buffer::{NullBuffer, OffsetBuffer};
use arrow_schema::{DataType, Field, FieldRef, Fields, TimeUnit};
use surp::{ErrorKind, ValueRef};
use surp_json::Json;

use crate::{Error, Result};

/// Deeper values are JSON text. Arrow's C++ library imports at most 64 levels, and a map takes two.
pub(crate) const MAX_DEPTH: usize = 24;

/// How deep a table's own columns may nest. They keep their types at any depth.
pub(crate) const MAX_WRITTEN_DEPTH: usize = 56;

/// The one column of records that are not structs.
pub(crate) const VALUE: &str = "value";

/// The field that names the variant of an enum with data.
pub(crate) const TAG: &str = "tag";

/// The least type that holds every `u64` and every `i64`.
pub(crate) const ANY_64_BITS: DataType = DataType::Decimal128(20, 0);

pub(crate) const UTC: &str = "UTC";

pub(crate) fn is_valid(nulls: Option<&NullBuffer>, row: usize) -> bool {
    nulls.is_none_or(|nulls| nulls.is_valid(row))
}

/// The items of any kind of list, or the entries of a map.
pub(crate) fn list_item(data_type: &DataType) -> Option<&FieldRef> {
    use DataType::*;
    match data_type {
        List(item) | LargeList(item) | ListView(item) | LargeListView(item) => Some(item),
        FixedSizeList(item, _) | Map(item, _) => Some(item),
        _ => None,
    }
}

/// A field for each child array that an array of this type has.
pub(crate) fn child_fields(data_type: &DataType) -> Vec<FieldRef> {
    match data_type {
        DataType::Struct(fields) => fields.to_vec(),
        DataType::Dictionary(_, values) => vec![nullable("values", DataType::clone(values))],
        DataType::RunEndEncoded(ends, values) => vec![ends.clone(), values.clone()],
        _ => list_item(data_type).into_iter().cloned().collect(),
    }
}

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

/// A time in `unit`, rounded down.
#[inline]
pub(crate) fn ticks(seconds: i128, nanos: u32, unit: TimeUnit) -> Result<i64> {
    let rate = ticks_per_second(unit);
    let ticks = (seconds.checked_mul(rate.into()))
        .and_then(|whole| whole.checked_add((i64::from(nanos) / (NANOS_PER_SECOND / rate)).into()));
    ticks.and_then(|ticks| ticks.try_into().ok()).ok_or_else(|| {
        let message = format_args!("{seconds} seconds are out of range for the unit {unit}");
        Error::new(ErrorKind::OutOfRange, message).advise("choose a longer `time_unit`")
    })
}

/// Arrow has no time of day with 64 bits in a longer unit than microseconds.
pub(crate) fn time_of_day(unit: TimeUnit) -> DataType {
    DataType::Time64(unit.max(TimeUnit::Microsecond))
}

/// `data_type`, with all the times and durations within it in `unit`.
pub(crate) fn with_unit(data_type: &DataType, unit: TimeUnit) -> DataType {
    use DataType::*;
    let field =
        |it: &FieldRef| Arc::new(Field::clone(it).with_data_type(with_unit(it.data_type(), unit)));
    match data_type {
        Timestamp(_, zone) => Timestamp(unit, zone.clone()),
        Duration(_) => Duration(unit),
        Time32(_) | Time64(_) => time_of_day(unit),
        Struct(fields) => Struct(fields.iter().map(field).collect()),
        List(item) => List(field(item)),
        LargeList(item) => LargeList(field(item)),
        ListView(item) => ListView(field(item)),
        LargeListView(item) => LargeListView(field(item)),
        FixedSizeList(item, len) => FixedSizeList(field(item), *len),
        Map(entry, is_sorted) => Map(field(entry), *is_sorted),
        Dictionary(keys, values) => Dictionary(keys.clone(), with_unit(values, unit).into()),
        RunEndEncoded(ends, values) => RunEndEncoded(ends.clone(), field(values)),
        other => other.clone(),
    }
}

/// A time with a zone is an instant, and one without is what some clock showed. Neither is the other.
pub(crate) fn check_zones(expects_zone: bool, has_zone: bool) -> Result<()> {
    let time = |has_zone| if has_zone { "a time with a zone" } else { "a time without a zone" };
    if expects_zone == has_zone {
        Ok(())
    } else {
        Err(Error::mismatch(time(expects_zone), time(has_zone)))
    }
}

pub(crate) fn print_json(value: &ValueRef<'_>, out: &mut Vec<u8>) -> Result<()> {
    serde_json::to_writer(out, &Json(value)).map_err(|it| Error::new(ErrorKind::InvalidValue, it))
}
