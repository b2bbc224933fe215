//! Casts between types without children, with an error where Arrow would change a value.

use arrow_array::cast::AsArray;
use arrow_array::types::{Decimal128Type, Float64Type};
use arrow_array::{Array, ArrayRef};
use arrow_cast::{CastOptions, cast_with_options};
use arrow_schema::DECIMAL128_MAX_PRECISION;
use arrow_schema::DataType::{self, *};
use arrow_select::take::take;
use surp::ErrorKind;

use crate::decimal::{build_decimals, read_decimals};
use crate::types::{ANY_64_BITS, check_zones};
use crate::{Error, Result};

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

/// As [`cast`], and it neither rounds an integer or a decimal, nor adds or drops a zone.
pub(crate) fn cast_exactly(array: &dyn Array, target: &DataType) -> Result<ArrayRef> {
    let (len, nulls) = (array.len(), array.nulls().cloned());
    match (array.data_type(), target) {
        (own, _) if own.is_integer() && target.is_floating() => exact_floats(array, target),
        (Utf8, _) if target.is_decimal() => {
            build_decimals(target, len, nulls, |row| array.as_string::<i32>().value(row).parse())
        }
        (own, _) if own.is_decimal() && target.is_decimal() => {
            let decimals = read_decimals(array, nulls.as_ref())?;
            build_decimals(target, len, nulls, |row| Ok(decimals[row]))
        }
        (own, _) if own.is_decimal() && target.is_integer() => {
            cast(&cast_exactly(array, &Decimal128(DECIMAL128_MAX_PRECISION, 0))?, target)
        }
        (Timestamp(_, own), Timestamp(_, wanted)) => {
            check_zones(wanted.is_some(), own.is_some()).and_then(|()| cast(array, target))
        }
        _ => cast(array, target),
    }
}

/// Arrow would round an integer that has more digits than a float.
fn exact_floats(integers: &dyn Array, target: &DataType) -> Result<ArrayRef> {
    let floats = cast(integers, target)?;
    let (before, after) = (cast(integers, &ANY_64_BITS)?, cast(&floats, &Float64)?);
    let pairs =
        before.as_primitive::<Decimal128Type>().iter().zip(after.as_primitive::<Float64Type>());
    for (row, pair) in pairs.enumerate() {
        if let (Some(integer), Some(float)) = pair
            && float as i128 != integer
        {
            let message = format_args!("{integer} does not fit in {target}");
            return Err(Error::new(ErrorKind::OutOfRange, message).in_row(row));
        }
    }
    Ok(floats)
}

/// The value of each row of a dictionary, or of an array of runs.
pub(crate) fn unpack(array: &dyn Array) -> Result<ArrayRef> {
    match array.data_type() {
        RunEndEncoded(_, values) => cast(array, values.data_type()),
        _ => Ok(take(array.as_any_dictionary().values(), array.as_any_dictionary().keys(), None)?),
    }
}
