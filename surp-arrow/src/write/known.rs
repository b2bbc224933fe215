//! Turns Arrow's times, decimals and text into the forms that the built-in types are stored as.

use std::net::{IpAddr, Ipv4Addr, Ipv6Addr, SocketAddr, SocketAddrV4, SocketAddrV6};

use arrow_array::ArrayRef;
use arrow_array::types::{Date32Type, Float16Type, Float64Type, Int64Type};
use arrow_buffer::NullBuffer;
use arrow_schema::{DataType, TimeUnit};
use half::bf16;
use surp::arrays::{Array, Codec, Field};
use surp::schema::{Kind, Known, Type};
use surp::{Encode, ErrorKind, Schema};
use uuid::Uuid;

use super::scalars::{each_text, invalid, numbers, parsed};
use crate::decimal::{Decimal, read_decimals};
use crate::describe::WIDE_DECIMAL;
use crate::interval::{length_of, widen_intervals};
use crate::offset::Offset;
use crate::types::{NANOS_PER_SECOND, SECONDS_PER_DAY, check_zones, is_valid, ticks_per_second};
use crate::{Error, Result};

/// `None` unless `ty` is built in and `array` has its Arrow type. It may still have the stored form.
pub(super) fn lower_known(
    array: &ArrayRef,
    ty: Type<'_>,
    nulls: Option<&NullBuffer>,
    offset: Offset,
) -> Result<Option<Array>> {
    use DataType::*;
    let Some(known) = ty.known() else {
        let is_char = matches!(ty.kind()?, Kind::Char) && array.data_type().is_string();
        return is_char.then(|| stored(&parsed(array, nulls, '\0')?)).transpose();
    };
    Ok(Some(match (known, array.data_type()) {
        (
            Known::Timestamp | Known::OffsetTimestamp | Known::NaiveDateTime,
            Timestamp(unit, zone),
        ) => {
            check_zones(known != Known::NaiveDateTime, zone.is_some())?;
            let zone = zone.as_ref().filter(|_| known == Known::OffsetTimestamp);
            let offset = zone.map(|zone| offset.seconds_in(zone)).transpose()?;
            times(&numbers::<Int64Type>(array)?, *unit, offset)
        }
        (Known::NaiveTime, Time32(unit) | Time64(unit)) => {
            let day = 0..SECONDS_PER_DAY * ticks_per_second(*unit);
            let ticks =
                each(numbers::<Int64Type>(array)?, nulls, |ticks| match day.contains(&ticks) {
                    true => Ok(ticks),
                    false => Err(invalid(format_args!("{ticks} {unit} is not a time of day"))),
                });
            times(&ticks?, *unit, None)
        }
        (Known::Duration | Known::TimeDelta, Duration(unit)) => {
            times(&numbers::<Int64Type>(array)?, *unit, None)
        }
        (Known::Duration | Known::TimeDelta, Interval(_)) => {
            stored(&each(widen_intervals(array)?.values().iter().copied(), nulls, length_of)?)?
        }
        (Known::NaiveDate, Date32) => Array::I32(numbers::<Date32Type>(array)?),
        (Known::NaiveDate, Date64) => Array::I32(each(numbers::<Int64Type>(array)?, nulls, days)?),
        (Known::F16, own) if own.is_numeric() => {
            Array::U16(numbers::<Float16Type>(array)?.iter().map(|it| it.to_bits()).collect())
        }
        (Known::Bf16, own) if own.is_numeric() => {
            Array::U16(each(numbers::<Float64Type>(array)?, nulls, bf16_bits)?)
        }
        (Known::Decimal, own) if own.is_decimal() || own.is_integer() || own.is_string() => {
            decimals(array, nulls, ty.checks().any(|name| name == WIDE_DECIMAL))?
        }
        (_, own) if own.is_string() => return from_text(known, array, nulls).transpose(),
        _ => return Ok(None),
    }))
}

fn from_text(known: Known, array: &ArrayRef, nulls: Option<&NullBuffer>) -> Option<Result<Array>> {
    let (v4, v6) = (Ipv4Addr::UNSPECIFIED, Ipv6Addr::UNSPECIFIED);
    let (socket_v4, socket_v6) = (SocketAddrV4::new(v4, 0), SocketAddrV6::new(v6, 0, 0, 0));
    Some(match known {
        Known::Uuid => parsed(array, nulls, Uuid::nil())
            .and_then(|ids| stored(&Vec::from_iter(ids.into_iter().map(Uuid::into_bytes)))),
        Known::Ipv4Addr => parsed(array, nulls, v4).and_then(|all| stored(&all)),
        Known::Ipv6Addr => parsed(array, nulls, v6).and_then(|all| stored(&all)),
        Known::IpAddr => parsed(array, nulls, IpAddr::V4(v4)).and_then(|all| stored(&all)),
        Known::SocketAddrV4 => parsed(array, nulls, socket_v4).and_then(|all| stored(&all)),
        Known::SocketAddrV6 => parsed(array, nulls, socket_v6).and_then(|all| stored(&all)),
        Known::SocketAddr => {
            parsed(array, nulls, SocketAddr::V4(socket_v4)).and_then(|all| stored(&all))
        }
        _ => return None,
    })
}

/// What `convert` makes of each row that is not null.
fn each<T, U: Default>(
    rows: impl IntoIterator<Item = T>,
    nulls: Option<&NullBuffer>,
    convert: impl Fn(T) -> Result<U>,
) -> Result<Vec<U>> {
    let one = |(row, value)| match is_valid(nulls, row) {
        true => convert(value).map_err(|error| error.in_row(row)),
        false => Ok(U::default()),
    };
    rows.into_iter().enumerate().map(one).collect()
}

/// Seconds, rounded down, and nanoseconds, and the `offset` if the type has one.
fn times(ticks: &[i64], unit: TimeUnit, offset: Option<i32>) -> Array {
    let (len, rate) = (ticks.len(), ticks_per_second(unit));
    let nanos = |ticks: &i64| (ticks.rem_euclid(rate) * (NANOS_PER_SECOND / rate)) as u32;
    let mut fields = vec![
        Field::new(0, Array::I64(ticks.iter().map(|ticks| ticks.div_euclid(rate)).collect())),
        Field::new(1, Array::U32(ticks.iter().map(nanos).collect())),
    ];
    fields.extend(offset.map(|seconds| Field::new(2, Array::I32(vec![seconds; len]))));
    Array::Record { len, fields }
}

fn days(millis: i64) -> Result<i32> {
    let per_day = SECONDS_PER_DAY * ticks_per_second(TimeUnit::Millisecond);
    let days = i32::try_from(millis / per_day).ok().filter(|_| millis % per_day == 0);
    days.ok_or_else(|| invalid(format_args!("{millis} ms is not a date; cast it to a timestamp")))
}

fn bf16_bits(float: f64) -> Result<u16> {
    let rounded = bf16::from_f64(float);
    if rounded.is_finite() != float.is_finite() {
        return Err(Error::new(
            ErrorKind::OutOfRange,
            format_args!("{float:?} does not fit in bf16"),
        ));
    }
    Ok(rounded.to_bits())
}

/// Even in a wide column, each value is stored so that Rust reads it if Rust can.
fn decimals(array: &ArrayRef, nulls: Option<&NullBuffer>, is_wide: bool) -> Result<Array> {
    let decimals = match array.data_type().is_decimal() {
        true => read_decimals(array, nulls)?,
        false => each_text(array, nulls, Decimal::default(), str::parse)?,
    };
    let (digits, scales) = each(decimals, nulls, |decimal| {
        let stored = decimal.stored_for_rust().or_else(|| decimal.stored().filter(|_| is_wide));
        stored.ok_or_else(|| {
            Error::new(
                ErrorKind::OutOfRange,
                format_args!("{decimal} does not fit in Rust's Decimal"),
            )
        })
    })?
    .into_iter()
    .unzip();
    let fields = vec![Field::new(0, Array::I128(digits)), Field::new(1, Array::U8(scales))];
    Ok(Array::Record { len: array.len(), fields })
}

/// The arrays that the Rust type's own encoder makes of `values`.
fn stored<T: Encode>(values: &[T]) -> Result<Array> {
    Ok(Codec::new().schema(&Schema::of::<T>()).decode_list(&surp::encode(values)?)?)
}
