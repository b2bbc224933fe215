//! Turns Arrow's numbers and text into the arrays that a Surp type is stored as.

use std::fmt::Display;
use std::str::FromStr;
use std::sync::Arc;

use arrow_array::cast::AsArray;
use arrow_array::types::*;
use arrow_array::{Array as _, ArrayRef, Int64Array, LargeStringArray, UInt8Array};
use arrow_buffer::{NullBuffer, ScalarBuffer};
use arrow_schema::DataType;
use half::f16;
use surp::ErrorKind;
use surp::arrays::Array;
use surp::schema::{Kind, Type};
use surp_json::{Documents, Settings};

use crate::cast::{cast, cast_exactly};
use crate::decimal::read_decimals;
use crate::types::is_valid;
use crate::{Error, Result};

pub(super) fn lower_plain(
    array: &ArrayRef,
    ty: Type<'_>,
    nulls: Option<&NullBuffer>,
) -> Result<Array> {
    let own = array.data_type();
    // Arrow would cut the fraction off a float, and take any number for a boolean.
    let is_whole = own.is_integer() || own.is_string() || matches!(own, DataType::Decimal128(_, 0));
    Ok(match ty.kind()? {
        Kind::Bool if *own == DataType::Boolean => {
            Array::Bool(array.as_boolean().values().iter().collect())
        }
        // pandas makes floats of integers as soon as one is missing.
        Kind::Int { .. } if own.is_floating() => {
            return lower_plain(&whole_floats(array, nulls)?, ty, nulls);
        }
        Kind::Int { signed, bits } if is_whole => match (signed, bits) {
            (false, 8) => Array::U8(numbers::<UInt8Type>(array)?),
            (false, 16) => Array::U16(numbers::<UInt16Type>(array)?),
            (false, 32) => Array::U32(numbers::<UInt32Type>(array)?),
            (false, 64) => Array::U64(numbers::<UInt64Type>(array)?),
            (false, _) => Array::U128(parsed(array, nulls, 0)?),
            (true, 8) => Array::I8(numbers::<Int8Type>(array)?),
            (true, 16) => Array::I16(numbers::<Int16Type>(array)?),
            (true, 32) => Array::I32(numbers::<Int32Type>(array)?),
            (true, 64) => Array::I64(numbers::<Int64Type>(array)?),
            (true, _) => Array::I128(parsed(array, nulls, 0)?),
        },
        Kind::F32 if own.is_numeric() => Array::F32(numbers::<Float32Type>(array)?),
        Kind::F64 if own.is_numeric() => Array::F64(numbers::<Float64Type>(array)?),
        Kind::Text if own.is_string() => {
            text(strings(array)?.iter().map(Option::unwrap_or_default))
        }
        Kind::Text if own.is_decimal() => {
            text(read_decimals(array, nulls)?.iter().map(ToString::to_string))
        }
        Kind::Serde if own.is_string() => {
            let (mut offsets, mut messages) = (vec![0], Vec::new());
            for message in each_text(array, nulls, Vec::new(), message_of_json)? {
                messages.extend(message);
                offsets.push(messages.len() as i64);
            }
            Array::Serde { offsets, messages }
        }
        _ => return Err(Error::mismatch(ty, own)),
    })
}

fn text<T: AsRef<str>>(rows: impl IntoIterator<Item = T>) -> Array {
    let (mut offsets, mut text) = (vec![0], String::new());
    for row in rows {
        text.push_str(row.as_ref());
        offsets.push(text.len() as i64);
    }
    Array::Text { offsets, text }
}

pub(super) fn strings(array: &ArrayRef) -> Result<LargeStringArray> {
    Ok(cast(array, &DataType::LargeUtf8)?.as_string().clone())
}

/// The offsets and the items of byte strings, as lists have them.
pub(super) fn bytes(array: &ArrayRef) -> Result<(Vec<i64>, ArrayRef)> {
    let (offsets, bytes, _) = cast(array, &DataType::LargeBinary)?.as_binary().clone().into_parts();
    Ok((Vec::from(&offsets[..]), Arc::new(UInt8Array::new(ScalarBuffer::from(bytes), None))))
}

pub(super) fn numbers<T: ArrowPrimitiveType>(array: &ArrayRef) -> Result<Vec<T::Native>> {
    Ok(cast_exactly(array, &T::DATA_TYPE)?.as_primitive::<T>().values().to_vec())
}

/// Only below the first gap between a type's whole numbers can none be one that was rounded.
fn whole_floats(array: &ArrayRef, nulls: Option<&NullBuffer>) -> Result<ArrayRef> {
    let digits = match array.data_type() {
        DataType::Float16 => f16::MANTISSA_DIGITS,
        DataType::Float32 => f32::MANTISSA_DIGITS,
        _ => f64::MANTISSA_DIGITS,
    };
    let whole = |(row, float): (usize, f64)| match is_valid(nulls, row) {
        false => Ok(0),
        true if float.fract() == 0.0 && float.abs() < (1u64 << digits) as f64 => Ok(float as i64),
        true => Err(Error::mismatch("an exact integer", format_args!("{float:?}")).in_row(row)),
    };
    let integers = numbers::<Float64Type>(array)?.into_iter().enumerate().map(whole);
    Ok(Arc::new(Int64Array::from(integers.collect::<Result<Vec<_>>>()?)))
}

pub(super) fn parsed<T: FromStr<Err: Display> + Clone>(
    array: &ArrayRef,
    nulls: Option<&NullBuffer>,
    placeholder: T,
) -> Result<Vec<T>> {
    each_text(array, nulls, placeholder, |text| text.parse().map_err(invalid))
}

pub(super) fn each_text<T: Clone>(
    array: &ArrayRef,
    nulls: Option<&NullBuffer>,
    placeholder: T,
    read: impl Fn(&str) -> Result<T>,
) -> Result<Vec<T>> {
    let one = |(row, text): (usize, Option<&str>)| match text.filter(|_| is_valid(nulls, row)) {
        Some(text) => read(text).map_err(|error| error.in_row(row)),
        None => Ok(placeholder.clone()),
    };
    strings(array)?.iter().enumerate().map(one).collect()
}

fn message_of_json(json: &str) -> Result<Vec<u8>> {
    let mut documents = Documents::new(json.as_bytes(), Settings::new()).map_err(invalid)?;
    let message = documents.next_record().map_err(invalid)?.map(surp::to_vec).transpose()?;
    let is_alone = documents.next_record().map_err(invalid)?.is_none();
    message.filter(|_| is_alone).ok_or_else(|| invalid("expected one JSON document"))
}

pub(super) fn invalid(cause: impl Display) -> Error {
    Error::new(ErrorKind::InvalidValue, cause)
}
