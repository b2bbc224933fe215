//! Turns Arrow's numbers, text and times into the arrays that a Surp type is stored as.

use std::fmt::Display;
use std::net::{IpAddr, Ipv4Addr, Ipv6Addr, SocketAddr, SocketAddrV4, SocketAddrV6};
use std::str::FromStr;
use std::sync::Arc;

use arrow_array::cast::AsArray;
use arrow_array::types::*;
use arrow_array::{Array as _, ArrayRef, Int64Array, LargeStringArray, UInt8Array};
use arrow_buffer::{NullBuffer, ScalarBuffer};
use arrow_schema::{DataType, IntervalUnit};
use half::{bf16, f16};
use surp::arrays::{Array, Codec, Field};
use surp::schema::{Kind, Type};
use surp::{Encode, ErrorKind, Schema};
use surp_json::{Documents, Settings};
use uuid::Uuid;

use super::lower::is_present;
use crate::typed::Meaning;
use crate::types::{NANOS_PER_SECOND, SECONDS_PER_DAY, ticks_per_second};
use crate::unify::cast;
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
        Kind::Text if own.is_string() || own.is_decimal() => {
            let (mut offsets, mut text) = (vec![0], String::new());
            for row in &strings(array)? {
                text.push_str(row.unwrap_or_default());
                offsets.push(text.len() as i64);
            }
            Array::Text { offsets, text }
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

/// `None` if `array` is not the Arrow type for this meaning. It may still be the stored form.
pub(super) fn lower_meaning(
    meaning: Meaning,
    array: &ArrayRef,
    ty: Type<'_>,
    nulls: Option<&NullBuffer>,
) -> Option<Result<Array>> {
    use DataType::*;
    let (v4, v6) = (Ipv4Addr::UNSPECIFIED, Ipv6Addr::UNSPECIFIED);
    let (socket_v4, socket_v6) = (SocketAddrV4::new(v4, 0), SocketAddrV6::new(v6, 0, 0, 0));
    Some(match (meaning, array.data_type()) {
        (Meaning::Instant | Meaning::LocalTime, Timestamp(unit, _))
        | (Meaning::TimeOfDay, Time32(unit) | Time64(unit))
        | (Meaning::Duration, Duration(unit)) => times(array, ticks_per_second(*unit), ty),
        (Meaning::Duration, Interval(IntervalUnit::MonthDayNano)) => intervals(array, nulls),
        (Meaning::Date, Date32 | Date64) => numbers::<Date32Type>(array).map(Array::I32),
        (Meaning::F16, Float16 | Float32 | Float64) => numbers::<Float16Type>(array)
            .map(|floats| Array::U16(floats.iter().map(|float| float.to_bits()).collect())),
        (Meaning::Bf16, Float16 | Float32 | Float64) => {
            numbers::<Float32Type>(array).map(|floats| {
                Array::U16(floats.iter().map(|&it| bf16::from_f32(it).to_bits()).collect())
            })
        }
        (Meaning::Decimal, own) if own.is_decimal() || own.is_integer() || own.is_string() => {
            each_text(array, nulls, (0, 0), parse_decimal).and_then(|pairs| stored(&pairs))
        }
        (_, own) if !own.is_string() => return None,
        (Meaning::Char, _) => parsed(array, nulls, '\0').and_then(|chars| stored(&chars)),
        (Meaning::Uuid, _) => parsed(array, nulls, Uuid::nil())
            .and_then(|ids| stored(&Vec::from_iter(ids.into_iter().map(Uuid::into_bytes)))),
        (Meaning::Ipv4, _) => parsed(array, nulls, v4).and_then(|all| stored(&all)),
        (Meaning::Ipv6, _) => parsed(array, nulls, v6).and_then(|all| stored(&all)),
        (Meaning::Ip, _) => parsed(array, nulls, IpAddr::V4(v4)).and_then(|all| stored(&all)),
        (Meaning::SocketV4, _) => parsed(array, nulls, socket_v4).and_then(|all| stored(&all)),
        (Meaning::SocketV6, _) => parsed(array, nulls, socket_v6).and_then(|all| stored(&all)),
        (Meaning::Socket, _) => {
            parsed(array, nulls, SocketAddr::V4(socket_v4)).and_then(|all| stored(&all))
        }
        _ => return None,
    })
}

pub(super) fn strings(array: &ArrayRef) -> Result<LargeStringArray> {
    Ok(cast(array, &DataType::LargeUtf8)?.as_string().clone())
}

/// The offsets and the items of byte strings, as lists have them.
pub(super) fn bytes(array: &ArrayRef) -> Result<(Vec<i64>, ArrayRef)> {
    let (offsets, bytes, _) = cast(array, &DataType::LargeBinary)?.as_binary().clone().into_parts();
    Ok((Vec::from(&offsets[..]), Arc::new(UInt8Array::new(ScalarBuffer::from(bytes), None))))
}

fn numbers<T: ArrowPrimitiveType>(array: &ArrayRef) -> Result<Vec<T::Native>> {
    Ok(cast(array, &T::DATA_TYPE)?.as_primitive::<T>().values().to_vec())
}

/// Only below the first gap between a type's whole numbers can none be one that was rounded.
fn whole_floats(array: &ArrayRef, nulls: Option<&NullBuffer>) -> Result<ArrayRef> {
    let digits = match array.data_type() {
        DataType::Float16 => f16::MANTISSA_DIGITS,
        DataType::Float32 => f32::MANTISSA_DIGITS,
        _ => f64::MANTISSA_DIGITS,
    };
    let whole = |(row, float): (usize, f64)| match is_present(nulls, row) {
        false => Ok(0),
        true if float.fract() == 0.0 && float.abs() < (1u64 << digits) as f64 => Ok(float as i64),
        true => Err(Error::mismatch("an exact integer", format_args!("{float:?}")).in_row(row)),
    };
    let integers = numbers::<Float64Type>(array)?.into_iter().enumerate().map(whole);
    Ok(Arc::new(Int64Array::from(integers.collect::<Result<Vec<_>>>()?)))
}

/// DuckDB has no other type for a length of time. A day is 24 hours, as it is in a difference there.
fn intervals(array: &ArrayRef, nulls: Option<&NullBuffer>) -> Result<Array> {
    let spans = array.as_primitive::<IntervalMonthDayNanoType>().values().iter();
    let split = |(row, span): (usize, &IntervalMonthDayNano)| {
        if span.months != 0 && is_present(nulls, row) {
            return Err(invalid("an interval of months has no fixed length").in_row(row));
        }
        let seconds = span.nanoseconds.div_euclid(NANOS_PER_SECOND);
        let nanos = span.nanoseconds.rem_euclid(NANOS_PER_SECOND) as u32;
        Ok((i64::from(span.days) * SECONDS_PER_DAY + seconds, nanos))
    };
    stored(&spans.enumerate().map(split).collect::<Result<Vec<_>>>()?)
}

/// Seconds, rounded down, and nanoseconds. A time with an offset gets that of UTC.
fn times(array: &ArrayRef, rate: i64, ty: Type<'_>) -> Result<Array> {
    let (len, ticks) = (array.len(), numbers::<Int64Type>(array)?);
    let nanos = |ticks: &i64| (ticks.rem_euclid(rate) * (NANOS_PER_SECOND / rate)) as u32;
    let mut fields = vec![
        Field::new(0, Array::I64(ticks.iter().map(|ticks| ticks.div_euclid(rate)).collect())),
        Field::new(1, Array::U32(ticks.iter().map(nanos).collect())),
    ];
    if matches!(ty.kind()?, Kind::Tuple(parts) if parts.get(2).is_some()) {
        fields.push(Field::new(2, Array::I32(vec![0; len])));
    }
    Ok(Array::Record { len, fields })
}

/// The arrays that the Rust type's own encoder makes of `values`.
fn stored<T: Encode>(values: &[T]) -> Result<Array> {
    Ok(Codec::new().schema(&Schema::of::<T>()).decode_list(&surp::encode(values)?)?)
}

fn parsed<T: FromStr<Err: Display> + Clone>(
    array: &ArrayRef,
    nulls: Option<&NullBuffer>,
    placeholder: T,
) -> Result<Vec<T>> {
    each_text(array, nulls, placeholder, |text| text.parse().map_err(invalid))
}

fn each_text<T: Clone>(
    array: &ArrayRef,
    nulls: Option<&NullBuffer>,
    placeholder: T,
    read: impl Fn(&str) -> Result<T>,
) -> Result<Vec<T>> {
    let one = |(row, text): (usize, Option<&str>)| match text.filter(|_| is_present(nulls, row)) {
        Some(text) => read(text).map_err(|error| error.in_row(row)),
        None => Ok(placeholder.clone()),
    };
    strings(array)?.iter().enumerate().map(one).collect()
}

/// A mantissa and a scale.
fn parse_decimal(text: &str) -> Result<(i128, u8)> {
    let (whole, fraction) = text.split_once('.').unwrap_or((text, ""));
    Ok((
        [whole, fraction].concat().parse().map_err(invalid)?,
        fraction.len().try_into().map_err(invalid)?,
    ))
}

fn message_of_json(json: &str) -> Result<Vec<u8>> {
    let mut documents = Documents::new(json.as_bytes(), Settings::new()).map_err(invalid)?;
    let message = documents.next_record().map_err(invalid)?.map(surp::to_vec).transpose()?;
    let is_alone = documents.next_record().map_err(invalid)?.is_none();
    message.filter(|_| is_alone).ok_or_else(|| invalid("expected one JSON document"))
}

fn invalid(cause: impl Display) -> Error {
    Error::new(ErrorKind::InvalidValue, cause)
}
