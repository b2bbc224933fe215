//! Brings an array to another type: the one that was written, asked for, or found for several files.

use std::collections::HashMap;
use std::sync::Arc;

use arrow_array::cast::AsArray;
use arrow_array::types::{Int64Type, IntervalMonthDayNanoType};
use arrow_array::{
    Array, ArrayRef, FixedSizeListArray, Int64Array, ListArray, StructArray, UInt8Array,
    UInt64Array, make_array,
};
use arrow_data::ArrayData;
use arrow_ord::ord::make_comparator;
use arrow_schema::DataType::{self, *};
use arrow_schema::{Field, FieldRef, Fields, IntervalUnit, SortOptions};
use arrow_select::take::take;
use surp::ErrorKind;

use super::merge::is_enum;
use crate::budget::Budget;
use crate::cast::{cast, cast_exactly, unpack};
use crate::dictionary::Dictionaries;
use crate::interval::{interval_fields, join_intervals, length_of, split_intervals};
use crate::types::{TAG, child_fields, list_item, list_of, lists, nullable, structs, ticks};
use crate::{Error, Result};

/// `array` as a `target`, with nulls for the fields that it lacks. `stored` has the shape of `target`.
pub(crate) fn conform(
    array: ArrayRef,
    target: &DataType,
    stored: &Dictionaries,
    budget: &mut Budget,
) -> Result<ArrayRef> {
    match (array.data_type(), target) {
        (own, _) if own == target => Ok(array),
        (Dictionary(..), Dictionary(_, value_type)) => {
            let own = array.as_any_dictionary();
            let values = conform(own.values().clone(), value_type, stored.child(0), budget);
            cast(&own.with_values(values.map_err(|error| error.map_row(|_| None))?), target)
        }
        (Dictionary(..), Struct(fields)) if is_enum(fields) => {
            let tag = Fields::from([nullable(TAG, array.data_type().clone())]);
            let tags = structs(&tag, vec![array.clone()], array.nulls().cloned(), array.len())?;
            conform(tags, target, stored, budget)
        }
        (Dictionary(..) | RunEndEncoded(..), _) => conform(unpack(&array)?, target, stored, budget),
        (_, Dictionary(_, value_type)) => stored
            .encode(array, target, |values| conform(values, value_type, stored.child(0), budget)),
        (_, RunEndEncoded(ends, values)) => {
            let (run_ends, firsts) = runs(&array)?;
            let values =
                conform(firsts, values.data_type(), stored.child(1), budget).map_err(|error| {
                    error.map_row(|run| {
                        Some(run.checked_sub(1).map_or(0, |run| run_ends.value(run) as usize))
                    })
                })?;
            let children = vec![cast(&run_ends, ends.data_type())?.into_data(), values.into_data()];
            let data = ArrayData::builder(target.clone()).len(array.len()).child_data(children);
            Ok(make_array(data.build()?))
        }
        (Null, _) => budget.nulls(target, array.len()),
        (Struct(_), Struct(fields)) => conform_structs(array.as_struct(), fields, stored, budget),
        (Struct(own), Interval(unit)) if *own == interval_fields() => {
            join_intervals(array.as_struct(), *unit)
        }
        (Struct(own), Duration(unit)) if *own == interval_fields() => {
            let spans = join_intervals(array.as_struct(), IntervalUnit::MonthDayNano)?;
            let spans = spans.as_primitive::<IntervalMonthDayNanoType>();
            let lengths = spans.try_unary::<_, Int64Type, _>(|span| {
                length_of(span).and_then(|(seconds, nanos)| ticks(seconds.into(), nanos, *unit))
            });
            cast(&lengths?, target)
        }
        (Interval(_), Duration(_)) => conform(split_intervals(&array)?, target, stored, budget),
        (FixedSizeList(_, own_len), FixedSizeList(item, len)) if own_len == len => {
            conform_arrays(array.as_fixed_size_list(), item, stored, budget)
        }
        _ => match list_item(target).zip(as_lists(&array).transpose()) {
            Some((item, lists)) => conform_lists(&lists?, item, target, stored, budget),
            None => cast_exactly(&array, target),
        },
    }
}

/// The columns of `records` that `fields` name, with their types.
pub(crate) fn conform_columns(
    records: &StructArray,
    fields: &Fields,
    stored: &Dictionaries,
    budget: &mut Budget,
) -> Result<Vec<ArrayRef>> {
    if records.fields() == fields {
        return Ok(records.columns().into());
    }
    let names = records.fields().iter().map(|field| field.name());
    let own = HashMap::<_, _>::from_iter(names.zip(records.columns()));
    let column = |(index, field): (usize, &FieldRef)| {
        let column = match own.get(field.name()) {
            Some(&column) => {
                conform(column.clone(), field.data_type(), stored.child(index), budget)
            }
            None if field.is_nullable() => budget.nulls(field.data_type(), records.len()),
            None => Err(Error::new(ErrorKind::MissingField, "the file has no such field")),
        };
        column.map_err(|error| error.in_field(field.name()))
    };
    fields.iter().enumerate().map(column).collect()
}

fn conform_structs(
    records: &StructArray,
    fields: &Fields,
    stored: &Dictionaries,
    budget: &mut Budget,
) -> Result<ArrayRef> {
    let build = |columns| structs(fields, columns, records.nulls().cloned(), records.len());
    let checked = build(conform_columns(records, fields, stored, budget)?)?;
    let columns = fields.iter().zip(checked.as_struct().columns());
    build(
        columns
            .map(|(field, column)| without_hidden_nulls(field, column))
            .collect::<Result<_>>()?,
    )
}

/// For lists of a fixed length.
fn conform_arrays(
    arrays: &FixedSizeListArray,
    item: &FieldRef,
    stored: &Dictionaries,
    budget: &mut Budget,
) -> Result<ArrayRef> {
    let (size, len) = (arrays.value_length(), arrays.len());
    let build = |items| {
        FixedSizeListArray::try_new_with_length(
            item.clone(),
            size,
            items,
            arrays.nulls().cloned(),
            len,
        )
    };
    let items = conform(arrays.values().clone(), item.data_type(), stored.child(0), budget)
        .map_err(|error| error.map_row(|item| item.checked_div(size as usize)))?;
    let checked = build(items)?;
    Ok(Arc::new(build(without_hidden_nulls(item, checked.values())?)?))
}

/// A field that is not nullable has nulls under those of its parent, which Parquet's writer refuses.
/// Only call this once Arrow has checked that it has no others.
fn without_hidden_nulls(field: &Field, column: &ArrayRef) -> Result<ArrayRef> {
    // Under a null of these lies no valid value.
    let needs_nulls = matches!(column.data_type(), Struct(_) | FixedSizeList(..) | Dictionary(..));
    if field.is_nullable() || column.null_count() == 0 || needs_nulls {
        return Ok(column.clone());
    }
    Ok(make_array(column.to_data().into_builder().nulls(None).build()?))
}

/// Any kind of lists, maps or bytes as plain lists.
fn as_lists(array: &ArrayRef) -> Result<Option<ListArray>> {
    let lists = match (array.data_type(), list_item(array.data_type())) {
        (Map(entry, _), _) => {
            let maps = array.as_map();
            let entries = Arc::new(maps.entries().clone());
            lists(&List(entry.clone()), maps.offsets().clone(), entries, maps.nulls().cloned())?
        }
        (_, Some(item)) => cast(array, &List(nullable("item", item.data_type().clone())))?,
        (Binary | LargeBinary | BinaryView | FixedSizeBinary(_), _) => {
            let (offsets, bytes, nulls) = cast(array, &Binary)?.as_binary().clone().into_parts();
            lists(&list_of(UInt8), offsets, Arc::new(UInt8Array::new(bytes.into(), None)), nulls)?
        }
        _ => return Ok(None),
    };
    Ok(Some(lists.as_list().clone()))
}

fn conform_lists(
    own: &ListArray,
    item: &FieldRef,
    target: &DataType,
    stored: &Dictionaries,
    budget: &mut Budget,
) -> Result<ArrayRef> {
    let mut items = own.values().clone();
    if let FixedSizeList(_, len) = target {
        budget.spend_on(target, own.len())?;
        let arrays = cast(own, &FixedSizeList(nullable("item", own.value_type()), *len))?;
        return conform_arrays(arrays.as_fixed_size_list(), item, stored, budget);
    }
    if let (Map(..), Some(entries)) = (target, items.as_struct_opt()) {
        items = with_names_of(entries, &child_fields(item.data_type()))?;
    }
    let items = conform(items, item.data_type(), stored.child(0), budget)
        .map_err(|error| error.in_lists(own.offsets()))?;
    let build = |data_type| lists(data_type, own.offsets().clone(), items, own.nulls().cloned());
    if matches!(target, Map(..)) {
        build(target)
    } else {
        cast(&build(&List(item.clone()))?, target)
    }
}

/// A map's key and value go by position, since each engine has its own names for them.
fn with_names_of(entries: &StructArray, pair: &[FieldRef]) -> Result<ArrayRef> {
    let renamed =
        entries.fields().iter().zip(pair).map(|(own, it)| Field::clone(own).with_name(it.name()));
    structs(&renamed.collect(), entries.columns().into(), None, entries.len())
}

/// Where each run of equal rows ends, and its value.
fn runs(rows: &ArrayRef) -> Result<(Int64Array, ArrayRef)> {
    let compare = make_comparator(rows, rows, SortOptions::default())?;
    let lasts =
        (0..rows.len()).filter(|&row| row + 1 == rows.len() || compare(row, row + 1).is_ne());
    let lasts = UInt64Array::from_iter_values(lasts.map(|row| row as u64));
    Ok((lasts.unary(|last| last as i64 + 1), take(rows, &lasts, None)?))
}
