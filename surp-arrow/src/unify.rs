//! Finds one type for the columns of several files, and brings arrays to it. Fields match by name.

use std::collections::HashMap;
use std::sync::Arc;

use arrow_array::cast::AsArray;
use arrow_array::types::{Decimal128Type, Float64Type};
use arrow_array::{Array, ArrayRef, FixedSizeListArray, StructArray, UInt8Array};
use arrow_cast::{CastOptions, cast_with_options};
use arrow_schema::DataType::{self, *};
use arrow_schema::{Field, FieldRef, Fields};
use indexmap::IndexMap;
use surp::ErrorKind;

use crate::budget::Budget;
use crate::types::{ANY_64_BITS, TAG, list_of, lists, nullable, structs, variant_names};
use crate::{Error, Result};

/// The fields of `old` and then those that only `new` has.
pub(crate) fn merge_fields(old: &Fields, new: &Fields) -> Result<Fields> {
    if old == new {
        return Ok(old.clone());
    }
    let mut new = IndexMap::<_, _>::from_iter(new.iter().map(|it| (it.name(), Some(it))));
    let optional = |field: &FieldRef| Arc::new(Field::clone(field).with_nullable(true));
    let mut merged = Vec::new();
    for field in old {
        merged.push(match new.get_mut(field.name()).and_then(Option::take) {
            Some(other) => merge_field(field, other).map_err(|it| it.in_field(field.name()))?,
            None => optional(field),
        });
    }
    merged.extend(new.into_values().flatten().map(optional));
    Ok(merged.into())
}

fn merge_field(old: &Field, new: &Field) -> Result<FieldRef> {
    let data_type = merge(old.data_type(), new.data_type())?;
    let is_nullable = old.is_nullable() || new.is_nullable();
    Ok(old.clone().with_data_type(data_type).with_nullable(is_nullable).into())
}

fn merge(old: &DataType, new: &DataType) -> Result<DataType> {
    Ok(match (old, new) {
        (only, Null) | (Null, only) => only.clone(),
        (Struct(old), Struct(new)) => Struct(merge_fields(old, new)?),
        // An enum has gained its first variant with data.
        (Struct(fields), Dictionary(..)) | (Dictionary(..), Struct(fields)) if is_enum(fields) => {
            Struct(fields.clone())
        }
        (FixedSizeList(old, len), FixedSizeList(new, other)) if len == other => {
            FixedSizeList(merge_field(old, new)?, *len)
        }
        (List(old) | FixedSizeList(old, _), List(new) | FixedSizeList(new, _)) => {
            List(merge_field(old, new)?)
        }
        (Map(old, _), Map(new, _)) => Map(merge_field(old, new)?, false),
        (Binary | FixedSizeBinary(_), lists @ (List(_) | FixedSizeList(..)))
        | (lists @ (List(_) | FixedSizeList(..)), Binary | FixedSizeBinary(_)) => {
            merge(&list_of(UInt8), lists)?
        }
        (whole, Float32 | Float64) | (Float32 | Float64, whole) if whole.is_integer() => Float64,
        _ => common_leaf(old, new).ok_or_else(|| {
            Error::mismatch(format_args!("{old}, as in the files before this one"), new)
        })?,
    })
}

fn is_enum(fields: &Fields) -> bool {
    fields.first().is_some_and(|it| it.name() == TAG && *it.data_type() == variant_names())
}

/// The least type without children that holds the values of both.
pub(crate) fn common_leaf(a: &DataType, b: &DataType) -> Option<DataType> {
    let is_whole = |ty: &DataType| ty.is_integer() || *ty == ANY_64_BITS;
    Some(match (a, b) {
        _ if a == b => a.clone(),
        (Float32 | Float64, Float32 | Float64) => Float64,
        (Binary | FixedSizeBinary(_), Binary | FixedSizeBinary(_)) => Binary,
        (Utf8, other) | (other, Utf8) if is_whole(other) || *other == variant_names() => Utf8,
        _ if is_whole(a) && is_whole(b) => {
            let is_signed = !(a.is_unsigned_integer() && b.is_unsigned_integer());
            let width = |ty: &DataType| {
                Some(ty.primitive_width()? << u8::from(is_signed && ty.is_unsigned_integer()))
            };
            match (is_signed, width(a)?.max(width(b)?)) {
                (false, 2) => UInt16,
                (false, 4) => UInt32,
                (false, _) => UInt64,
                (true, 2) => Int16,
                (true, 4) => Int32,
                (true, 8) => Int64,
                (true, _) => ANY_64_BITS,
            }
        }
        _ => return None,
    })
}

/// Arrow's own cast, with an error where a value does not fit.
pub(crate) fn cast(array: &dyn Array, target: &DataType) -> Result<ArrayRef> {
    let options = CastOptions { safe: false, ..CastOptions::default() };
    let result = cast_with_options(array, target, &options)?;
    let own = array.data_type();
    let is_narrower = target.is_floating() && target.primitive_width() < own.primitive_width();
    if own.is_floating() && (target.is_integer() || is_narrower) {
        check_floats(array, &result)?;
    }
    Ok(result)
}

/// Arrow cuts the fraction off a float, and takes one that is too large for infinity.
fn check_floats(floats: &dyn Array, result: &dyn Array) -> Result<()> {
    let (target, before, after) =
        (result.data_type(), cast(floats, &Float64)?, cast(result, &Float64)?);
    let is_whole = target.is_integer();
    let pairs =
        before.as_primitive::<Float64Type>().iter().zip(after.as_primitive::<Float64Type>());
    for (row, pair) in pairs.enumerate() {
        if let (Some(old), Some(new)) = pair
            && (old.is_finite() != new.is_finite() || is_whole && old != new)
        {
            let message = format_args!("{old:?} does not fit in {target}");
            return Err(Error::new(ErrorKind::OutOfRange, message).in_row(row));
        }
    }
    Ok(())
}

/// `array` as a `target`, with nulls for the fields that it lacks.
pub(crate) fn conform(array: ArrayRef, target: &DataType, budget: &mut Budget) -> Result<ArrayRef> {
    let nulls = || array.nulls().cloned();
    match (array.data_type(), target) {
        (own, _) if own == target => Ok(array),
        (Null, _) => budget.nulls(target, array.len()),
        (Struct(_), Struct(fields)) => {
            let columns = conform_columns(array.as_struct(), fields, budget)?;
            structs(fields, columns, nulls(), array.len())
        }
        (Dictionary(..), Struct(_)) => {
            let tag = Fields::from([nullable(TAG, array.data_type().clone())]);
            conform(structs(&tag, vec![array.clone()], nulls(), array.len())?, target, budget)
        }
        (List(_), List(item)) => {
            let own = array.as_list::<i32>();
            let items = conform(own.values().clone(), item.data_type(), budget);
            let items = items.map_err(|error| error.in_lists(own.offsets()))?;
            lists(target, own.offsets().clone(), items, nulls())
        }
        (Map(..), Map(entry, _)) => {
            let own = array.as_map();
            let entries = conform(Arc::new(own.entries().clone()), entry.data_type(), budget);
            let entries = entries.map_err(|error| error.in_lists(own.offsets()))?;
            lists(target, own.offsets().clone(), entries, nulls())
        }
        (FixedSizeList(_, len), List(item) | FixedSizeList(item, _)) => {
            let items = array.as_fixed_size_list().values().clone();
            let items = conform(items, item.data_type(), budget)
                .map_err(|error| error.map_row(|item| item.checked_div(*len as usize)))?;
            cast(&FixedSizeListArray::try_new(item.clone(), *len, items, nulls())?, target)
        }
        (Binary | FixedSizeBinary(_), List(_)) => {
            let (offsets, bytes, nulls) = cast(&array, &Binary)?.as_binary().clone().into_parts();
            let items = Arc::new(UInt8Array::new(bytes.into(), None));
            conform(lists(&list_of(UInt8), offsets, items, nulls)?, target, budget)
        }
        (Int64 | UInt64, Float64) => exact_floats(&array),
        _ => cast(&array, target),
    }
}

/// Arrow would round an integer that has more digits than a float.
fn exact_floats(integers: &dyn Array) -> Result<ArrayRef> {
    let exact = cast(integers, &ANY_64_BITS)?;
    for (row, integer) in exact.as_primitive::<Decimal128Type>().iter().enumerate() {
        if let Some(integer) = integer.filter(|&it| it as f64 as i128 != it) {
            let message = format_args!("{integer} does not fit in {Float64}");
            return Err(Error::new(ErrorKind::OutOfRange, message).in_row(row));
        }
    }
    cast(integers, &Float64)
}

pub(crate) fn conform_columns(
    records: &StructArray,
    fields: &Fields,
    budget: &mut Budget,
) -> Result<Vec<ArrayRef>> {
    if records.fields() == fields {
        return Ok(records.columns().into());
    }
    let names = records.fields().iter().map(|field| field.name());
    let own = HashMap::<_, _>::from_iter(names.zip(records.columns()));
    let mut column = |field: &Field| match own.get(field.name()) {
        Some(&column) => conform(column.clone(), field.data_type(), budget),
        None if field.is_nullable() => budget.nulls(field.data_type(), records.len()),
        None => Err(Error::new(ErrorKind::MissingField, "the file has no such field")),
    };
    fields.iter().map(|field| column(field).map_err(|it| it.in_field(field.name()))).collect()
}
