//! Finds the one type that holds a column of several files.

use std::sync::Arc;

use arrow_schema::DataType::{self, *};
use arrow_schema::extension::{EXTENSION_TYPE_METADATA_KEY, EXTENSION_TYPE_NAME_KEY};
use arrow_schema::{
    DECIMAL128_MAX_PRECISION, DECIMAL256_MAX_PRECISION, Field, FieldRef, Fields, TimeUnit,
};
use indexmap::IndexMap;

use crate::decimal::precision_and_scale;
use crate::offset::Offset;
use crate::types::{ANY_64_BITS, TAG, UTC, list_of, variant_names};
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
    let is_nullable = old.is_nullable() || new.is_nullable();
    if let (Null, only, _, _) | (_, _, Null, only) = (old.data_type(), new, new.data_type(), old) {
        return Ok(only.clone().with_name(old.name()).with_nullable(is_nullable).into());
    }
    // The same numbers mean other things in another extension type: months in one, days in the next.
    if extension(old) != extension(new) {
        return Err(mismatch(extension_or_type(old), extension_or_type(new)));
    }
    let mut metadata = old.metadata().clone();
    metadata.retain(|key, value| new.metadata().get(key) == Some(value));
    let mut merged = Field::new(old.name(), merge(old.data_type(), new.data_type())?, is_nullable)
        .with_dict_is_ordered([old, new].iter().all(|it| it.dict_is_ordered() == Some(true)))
        .with_metadata(metadata);
    Offset::of(old).common(Offset::of(new)).mark(&mut merged);
    Ok(merged.into())
}

fn extension(field: &Field) -> [Option<&String>; 2] {
    [EXTENSION_TYPE_NAME_KEY, EXTENSION_TYPE_METADATA_KEY].map(|key| field.metadata().get(key))
}

fn extension_or_type(field: &Field) -> String {
    match extension(field) {
        [Some(name), settings] => format!("{name}({})", settings.map_or("", |it| it)),
        _ => field.data_type().to_string(),
    }
}

fn mismatch(old: impl std::fmt::Display, new: impl std::fmt::Display) -> Error {
    Error::mismatch(format_args!("{old}, as in the files before this one"), new)
}

fn merge(old: &DataType, new: &DataType) -> Result<DataType> {
    Ok(match (old, new) {
        _ if old == new => old.clone(),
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
        (Map(old, _), Map(new, _)) => Map(merge_entries(old, new)?, false),
        (Dictionary(old_keys, old), Dictionary(new_keys, new)) => {
            let keys = common_leaf(old_keys, new_keys).filter(DataType::is_integer);
            Dictionary(keys.unwrap_or(Int64).into(), merge(old, new)?.into())
        }
        _ if plain(old) != *old || plain(new) != *new => merge(&plain(old), &plain(new))?,
        (Timestamp(old, None), Timestamp(new, None)) => Timestamp(*old.max(new), None),
        (Timestamp(old, Some(zone)), Timestamp(new, Some(other))) => {
            Timestamp(*old.max(new), Some(if zone == other { zone.clone() } else { UTC.into() }))
        }
        (Duration(old), Duration(new)) => Duration(*old.max(new)),
        (Binary | FixedSizeBinary(_), lists @ (List(_) | FixedSizeList(..)))
        | (lists @ (List(_) | FixedSizeList(..)), Binary | FixedSizeBinary(_)) => {
            merge(&list_of(UInt8), lists)?
        }
        (whole, Float32 | Float64) | (Float32 | Float64, whole) if whole.is_integer() => Float64,
        _ => (common_leaf(old, new).or_else(|| common_decimal(old, new)))
            .ok_or_else(|| mismatch(old, new))?,
    })
}

/// A map's key and value go by position, since each engine has its own names for them.
fn merge_entries(old: &Field, new: &Field) -> Result<FieldRef> {
    let (Struct(old_pair), Struct(new_pair)) = (old.data_type(), new.data_type()) else {
        return Err(mismatch(old.data_type(), new.data_type()));
    };
    let pair = old_pair.iter().zip(new_pair).map(|(old, new)| merge_field(old, new));
    Ok(old.clone().with_data_type(Struct(pair.collect::<Result<_>>()?)).into())
}

/// The usual type for the values of one that is another way to lay them out.
fn plain(data_type: &DataType) -> DataType {
    match data_type {
        LargeUtf8 | Utf8View => Utf8,
        LargeBinary | BinaryView => Binary,
        LargeList(item) | ListView(item) | LargeListView(item) => List(item.clone()),
        Dictionary(_, values) => DataType::clone(values),
        RunEndEncoded(_, values) => values.data_type().clone(),
        Float16 => Float32,
        Date64 => Date32,
        Time32(_) | Time64(_) => Time64(TimeUnit::Nanosecond),
        other => other.clone(),
    }
}

/// For decimals, and integers beside them. A value may still have too many digits for it.
fn common_decimal(a: &DataType, b: &DataType) -> Option<DataType> {
    let digits = |ty: &DataType| {
        let (precision, scale) =
            precision_and_scale(if ty.is_integer() { &ANY_64_BITS } else { ty })?;
        Some((i16::from(precision) - i16::from(scale), scale))
    };
    let ((whole_a, scale_a), (whole_b, scale_b)) = (digits(a)?, digits(b)?);
    let scale = scale_a.max(scale_b);
    let precision =
        |most: u8| (whole_a.max(whole_b) + i16::from(scale)).clamp(1, most.into()) as u8;
    Some(match (a, b) {
        (Decimal256(..), _) | (_, Decimal256(..)) => {
            Decimal256(precision(DECIMAL256_MAX_PRECISION), scale)
        }
        _ => Decimal128(precision(DECIMAL128_MAX_PRECISION), scale),
    })
}

pub(super) fn is_enum(fields: &Fields) -> bool {
    fields.first().is_some_and(|it| it.name() == TAG && *it.data_type() == variant_names())
}

/// The least type without children that holds the values of both.
pub(crate) fn common_leaf(a: &DataType, b: &DataType) -> Option<DataType> {
    let is_whole = |ty: &DataType| ty.is_integer() || *ty == ANY_64_BITS;
    Some(match (a, b) {
        _ if a == b => a.clone(),
        (Float32 | Float64, Float32 | Float64) => Float64,
        (Binary | FixedSizeBinary(_), Binary | FixedSizeBinary(_)) => Binary,
        (Utf8, other) | (other, Utf8) if other.is_integer() || other.is_decimal() => Utf8,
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
