//! Builds an array of a given type from values.

use std::collections::HashMap;
use std::sync::Arc;

use arrow_array::cast::AsArray;
use arrow_array::{
    ArrayRef, BinaryArray, BooleanArray, Decimal128Array, Float64Array, Int64Array, StringArray,
    UInt64Array,
};
use arrow_buffer::NullBuffer;
use arrow_schema::{DataType, Field, Fields, TimeUnit};
use surp::{ErrorKind, ValueRef};

use super::infer::{JSON_MARK, present};
use crate::budget::Budget;
use crate::cast::cast;
use crate::dictionary::Dictionaries;
use crate::types::{
    NANOS_PER_SECOND, check_zones, lists, narrow, print_json, structs, ticks_per_second,
};
use crate::unify::conform;
use crate::{Error, Result};

type Rows<'a> = [&'a ValueRef<'a>];

const NULL: &ValueRef<'static> = &ValueRef::Null;

pub(super) fn build(rows: &Rows<'_>, field: &Field, budget: &mut Budget) -> Result<ArrayRef> {
    let target = field.data_type();
    let Some(first) = rows.iter().find(|row| !row.is_null()) else {
        return budget.nulls(target, rows.len());
    };
    let nulls = || Some(NullBuffer::from_iter(rows.iter().map(|row| !row.is_null())));
    let built: ArrayRef = match target {
        DataType::Struct(fields) => {
            structs(fields, build_fields(rows, fields, budget)?, nulls(), rows.len())?
        }
        DataType::List(item)
        | DataType::LargeList(item)
        | DataType::ListView(item)
        | DataType::LargeListView(item)
        | DataType::FixedSizeList(item, _) => {
            budget.spend_on(target, rows.len())?;
            let (offsets, items) = flatten(each(rows, "a list", |row| row.as_list())?);
            let items = Vec::from_iter(items.into_iter().map(present));
            let items = build(&items, item, budget).map_err(|error| error.in_lists(&offsets))?;
            lists(&DataType::List(item.clone()), narrow(&offsets)?, items, nulls())?
        }
        DataType::Map(entry, _) => {
            let (offsets, entries) = flatten(each(rows, "a map", |row| row.as_map())?);
            let entries = build_entries(&entries, entry, budget);
            lists(target, narrow(&offsets)?, entries.map_err(|it| it.in_lists(&offsets))?, nulls())?
        }
        DataType::Utf8 | DataType::LargeUtf8 | DataType::Utf8View => {
            texts(rows, field.metadata().contains_key(JSON_MARK), nulls())?
        }
        DataType::Dictionary(_, values) => {
            build(rows, &field.clone().with_data_type(DataType::clone(values)), budget)?
        }
        DataType::RunEndEncoded(_, values) => build(rows, values, budget)?,
        _ => leaves(rows, first, target)?,
    };
    conform(built, target, Dictionaries::none(), budget)
}

/// Picks `fields` from maps. Where a key is repeated, its last value counts.
pub(super) fn build_fields(
    rows: &Rows<'_>,
    fields: &Fields,
    budget: &mut Budget,
) -> Result<Vec<ArrayRef>> {
    let maps = each(rows, "a map", |row| row.as_map())?;
    let stored: usize = maps.iter().flatten().map(|entries| entries.len()).sum();
    let absent = fields.len().saturating_mul(rows.len()).saturating_sub(stored);
    budget.spend(absent.saturating_mul(size_of::<&ValueRef<'_>>()))?;

    let places = HashMap::<_, _>::from_iter(fields.iter().map(|it| it.name().as_str()).zip(0..));
    let mut columns = vec![vec![NULL; rows.len()]; fields.len()];
    for (row, entries) in maps.into_iter().enumerate() {
        for (place, (key, value)) in entries.into_iter().flatten().enumerate() {
            let Some(name) = key.as_str() else { continue };
            let is_in_place = fields.get(place).is_some_and(|field| field.name() == name);
            if let Some(place) = is_in_place.then_some(place).or_else(|| places.get(name).copied())
            {
                columns[place][row] = present(value);
            }
        }
    }
    let column = |(field, values): (&Arc<Field>, Vec<_>)| {
        build(&values, field, budget).map_err(|error| error.in_field(field.name()))
    };
    fields.iter().zip(columns).map(column).collect()
}

fn build_entries<'a>(
    entries: &[&'a (ValueRef<'a>, ValueRef<'a>)],
    entry: &Field,
    budget: &mut Budget,
) -> Result<ArrayRef> {
    let DataType::Struct(pair) = entry.data_type() else {
        return Err(Error::mismatch("a key and a value", entry.data_type()));
    };
    let (keys, values): (Vec<_>, Vec<_>) =
        entries.iter().map(|(key, value)| (present(key), present(value))).unzip();
    let arrays = [keys, values].into_iter().zip(pair).map(|(rows, it)| build(&rows, it, budget));
    structs(pair, arrays.collect::<Result<_>>()?, None, entries.len())
}

/// An array that Arrow can cast to `target`. `first` is the first row that is not null.
fn leaves(rows: &Rows<'_>, first: &ValueRef<'_>, target: &DataType) -> Result<ArrayRef> {
    let integers = || each(rows, "a 64-bit integer", |row| row.as_i64()).map(Int64Array::from);
    let strings = || each(rows, "a string", |row| row.as_str()).map(StringArray::from);
    Ok(match (target, first) {
        (DataType::Null, _) => return Err(Error::mismatch("null", sort(first))),
        (DataType::Boolean, _) => {
            Arc::new(BooleanArray::from(each(rows, "a boolean", |row| row.as_bool())?))
        }
        (DataType::UInt64, _) => {
            Arc::new(UInt64Array::from(each(rows, "an unsigned integer", |row| row.as_u64())?))
        }
        (DataType::Binary | DataType::LargeBinary | DataType::BinaryView, _)
        | (DataType::FixedSizeBinary(_), _) => {
            Arc::new(BinaryArray::from(each(rows, "bytes", |row| row.as_bytes())?))
        }
        (DataType::Timestamp(unit, _) | DataType::Duration(unit), ValueRef::Map(_)) => {
            if let DataType::Timestamp(_, zone) = target {
                check_zones(zone.is_some(), true)?;
            }
            Arc::new(Int64Array::from(each(rows, "a time in range", |row| ticks(row, *unit))?))
        }
        (DataType::Timestamp(unit, zone), ValueRef::String(_)) => {
            Arc::new(parse_times(&strings()?, *unit, zone.is_some())?)
        }
        (_, ValueRef::String(_)) if target.is_temporal() || target.is_decimal() => {
            Arc::new(strings()?)
        }
        (_, ValueRef::Int(_)) if target.is_decimal() && rows.iter().all(|row| !is_float(row)) => {
            let whole =
                |row: &ValueRef<'_>| if let ValueRef::Int(int) = *row { Some(int) } else { None };
            let whole = Decimal128Array::from(each(rows, "a number", whole)?);
            Arc::new(whole.with_precision_and_scale(38, 0)?)
        }
        _ if target.is_floating() || target.is_decimal() => {
            Arc::new(Float64Array::from(each(rows, "a number", |row| row.as_f64())?))
        }
        _ => Arc::new(integers()?),
    })
}

/// The ticks of times in text. Only one with an offset of its own is the same in any two zones.
fn parse_times(texts: &StringArray, unit: TimeUnit, expects_zone: bool) -> Result<Int64Array> {
    let ticks_in = |zone: &str| -> Result<Int64Array> {
        let times = cast(texts, &DataType::Timestamp(unit, Some(zone.into())))?;
        Ok(cast(&times, &DataType::Int64)?.as_primitive().clone())
    };
    let (in_utc, elsewhere) = (ticks_in("+00:00")?, ticks_in("+01:00")?);
    for (row, (a, b)) in in_utc.iter().zip(&elsewhere).enumerate().filter(|(_, (a, _))| a.is_some())
    {
        check_zones(expects_zone, a == b).map_err(|error| error.in_row(row))?;
    }
    Ok(in_utc)
}

fn is_float(value: &ValueRef<'_>) -> bool {
    matches!(value, ValueRef::F32(_) | ValueRef::F64(_))
}

/// Reads serde's `Duration` and `SystemTime`, which are seconds and then nanoseconds.
fn ticks(value: &ValueRef<'_>, unit: TimeUnit) -> Option<i64> {
    let part = |name: &str| {
        let is_it = |key: &ValueRef<'_>| key.as_str().is_some_and(|key| key.starts_with(name));
        value.as_map()?.iter().find(|entry| is_it(&entry.0))?.1.as_i64()
    };
    let rate = ticks_per_second(unit);
    part("secs")?.checked_mul(rate)?.checked_add(part("nanos")? / (NANOS_PER_SECOND / rate))
}

/// What is not a string is printed as JSON.
fn texts(rows: &Rows<'_>, quotes_strings: bool, nulls: Option<NullBuffer>) -> Result<ArrayRef> {
    let (mut offsets, mut text) = (vec![0], Vec::new());
    for row in rows {
        match row {
            ValueRef::Null => {}
            ValueRef::String(string) if !quotes_strings => {
                text.extend_from_slice(string.as_bytes())
            }
            _ => print_json(row, &mut text)?,
        }
        offsets.push(text.len() as i64);
    }
    Ok(Arc::new(StringArray::try_new(narrow(&offsets)?, text.into(), nulls)?))
}

/// What `get` finds in each row that is not null.
fn each<'a, T>(
    rows: &Rows<'a>,
    expected: &str,
    get: impl Fn(&'a ValueRef<'a>) -> Option<T>,
) -> Result<Vec<Option<T>>> {
    let one = |(row, &value): (usize, &&'a ValueRef<'a>)| match (value, get(value)) {
        (ValueRef::Null, _) => Ok(None),
        (ValueRef::Int(int), None) if expected.ends_with("integer") => {
            Err(Error::new(ErrorKind::OutOfRange, format_args!("{int} is not {expected}"))
                .in_row(row))
        }
        (_, None) => Err(Error::mismatch(expected, sort(value)).in_row(row)),
        (_, found) => Ok(found),
    };
    rows.iter().enumerate().map(one).collect()
}

fn flatten<T>(lists: Vec<Option<&[T]>>) -> (Vec<i64>, Vec<&T>) {
    let (mut offsets, mut items) = (vec![0], Vec::new());
    for list in lists {
        items.extend(list.into_iter().flatten());
        offsets.push(items.len() as i64);
    }
    (offsets, items)
}

fn sort(value: &ValueRef<'_>) -> &'static str {
    match value {
        ValueRef::Bool(_) => "a boolean",
        ValueRef::Int(_) | ValueRef::BigUint(_) => "an integer",
        ValueRef::F32(_) | ValueRef::F64(_) => "a float",
        ValueRef::String(_) => "a string",
        ValueRef::Bytes(_) => "bytes",
        ValueRef::List(_) => "a list",
        ValueRef::Map(_) => "a map",
        _ => "null",
    }
}
