//! The types whose stored numbers stand for something else: times, decimals, addresses and ids.

use std::io::Write;
use std::net::{Ipv4Addr, Ipv6Addr, SocketAddrV4, SocketAddrV6};
use std::sync::Arc;

use arrow_array::{ArrayRef, Date32Array, Float32Array, Int64Array};
use arrow_buffer::NullBuffer;
use arrow_schema::{DataType, TimeUnit};
use half::{bf16, f16};
use surp::ErrorKind;
use surp::arrays::Array;
use surp::schema::Known;
use uuid::Uuid;

use super::buffers::texts;
use crate::cast::cast;
use crate::decimal::{Decimal, build_decimals};
use crate::types::{
    NANOS_PER_SECOND, SECONDS_PER_DAY, UTC, is_valid, ticks, ticks_per_second, time_of_day,
};
use crate::{Error, Result};

/// The same for the known types that read into one column.
pub(super) fn family(known: Known) -> Known {
    match known {
        Known::OffsetTimestamp => Known::Timestamp,
        Known::TimeDelta => Known::Duration,
        other => other,
    }
}

/// The type that a `family` reads as. That is the `wanted` one where a cast to it could fail or
/// round. `unit` overrides the unit of `wanted`.
pub(super) fn known_type(
    family: Known,
    wanted: Option<&DataType>,
    unit: Option<TimeUnit>,
) -> DataType {
    use DataType::*;
    let unit = unit.unwrap_or(match wanted {
        Some(Timestamp(unit, _) | Duration(unit) | Time32(unit) | Time64(unit)) => *unit,
        _ => TimeUnit::Nanosecond,
    });
    match (family, wanted) {
        (Known::Timestamp, _) => Timestamp(unit, Some(UTC.into())),
        (Known::NaiveDateTime, _) => Timestamp(unit, None),
        (Known::NaiveDate, _) => Date32,
        (Known::NaiveTime, Some(Time32(own))) if *own == unit => Time32(unit),
        (Known::NaiveTime, _) => time_of_day(unit),
        (Known::Duration, _) => Duration(unit),
        (Known::F16, Some(Float16)) => Float16,
        (Known::F16 | Known::Bf16, _) => Float32,
        (Known::Decimal, Some(wanted)) if wanted.is_decimal() => wanted.clone(),
        _ => Utf8,
    }
}

/// `data_type` is from [`known_type`].
pub(super) fn convert_known(
    family: Known,
    array: &Array,
    data_type: &DataType,
    may_round: bool,
    nulls: Option<NullBuffer>,
) -> Result<ArrayRef> {
    use DataType::*;
    match (data_type, array) {
        (Timestamp(unit, _) | Time32(unit) | Time64(unit) | Duration(unit), _) => {
            let must_be_exact = !may_round && *unit != TimeUnit::Nanosecond;
            let ticks = (0..array.len()).map(|row| match is_valid(nulls.as_ref(), row) {
                true => time(family, array, row, *unit, must_be_exact).map_err(|it| it.in_row(row)),
                false => Ok(0),
            });
            let ticks = Int64Array::new(ticks.collect::<Result<Vec<_>>>()?.into(), nulls);
            match data_type {
                Time32(_) => cast(&cast(&ticks, &Int32)?, data_type),
                _ => cast(&ticks, data_type),
            }
        }
        (Date32, Array::I32(days)) => Ok(Arc::new(Date32Array::new(days.clone().into(), nulls))),
        (Float16, Array::U16(bits)) => {
            let floats = bits.iter().copied().map(f16::from_bits).collect();
            Ok(Arc::new(arrow_array::Float16Array::new(floats, nulls)))
        }
        (Float32, Array::U16(bits)) => {
            let widen = |&bits: &u16| match family {
                Known::F16 => f16::from_bits(bits).to_f32(),
                _ => bf16::from_bits(bits).to_f32(),
            };
            Ok(Arc::new(Float32Array::new(bits.iter().map(widen).collect(), nulls)))
        }
        _ if data_type.is_decimal() => build_decimals(data_type, array.len(), nulls, |row| {
            decimal(array, row).ok_or_else(invalid)
        }),
        _ => {
            texts(array.len(), nulls, |row, out| print(family, array, row, out).ok_or_else(invalid))
        }
    }
}

pub(super) fn convert_chars(array: &Array, nulls: Option<NullBuffer>) -> Result<ArrayRef> {
    texts(array.len(), nulls, |row, out| {
        let c = integer(array, row).and_then(char::from_u32).ok_or_else(invalid)?;
        out.extend(c.encode_utf8(&mut [0; 4]).bytes());
        Ok(())
    })
}

#[inline]
fn time(
    family: Known,
    array: &Array,
    row: usize,
    unit: TimeUnit,
    must_be_exact: bool,
) -> Result<i64> {
    let parts = field(array, 0, row).zip(field(array, 1, row));
    let ((seconds, nanos), rate) = (parts.ok_or_else(invalid)?, ticks_per_second(unit));
    if must_be_exact && i64::from(nanos) % (NANOS_PER_SECOND / rate) != 0 {
        let message = format_args!("the time has more digits than the column's unit, {unit}");
        return Err(Error::new(ErrorKind::OutOfRange, message).advise("choose a `time_unit`"));
    }
    let ticks = ticks(seconds, nanos, unit)?;
    // Arrow's day has no room for a leap second.
    Ok(if family == Known::NaiveTime { ticks.min(SECONDS_PER_DAY * rate - 1) } else { ticks })
}

fn decimal(array: &Array, row: usize) -> Option<Decimal> {
    Some(Decimal::new(field::<i128>(array, 0, row)?, field::<u8>(array, 1, row)?))
}

fn print(known: Known, array: &Array, row: usize, out: &mut Vec<u8>) -> Option<()> {
    let printed = match (known, array) {
        (Known::IpAddr | Known::SocketAddr, Array::Enum { ids, offsets, .. }) => {
            let version = match (known, ids[row]) {
                (Known::IpAddr, 0) => Known::Ipv4Addr,
                (Known::IpAddr, _) => Known::Ipv6Addr,
                (_, 0) => Known::SocketAddrV4,
                _ => Known::SocketAddrV6,
            };
            return print(version, array.field(ids[row])?.field(0)?, offsets[row] as usize, out);
        }
        (Known::Uuid, _) => write!(out, "{}", Uuid::from_bytes(octets(array, row)?)),
        (Known::Decimal, _) => write!(out, "{}", decimal(array, row)?),
        (Known::Ipv4Addr, _) => write!(out, "{}", Ipv4Addr::from(octets::<4>(array, row)?)),
        (Known::Ipv6Addr, _) => write!(out, "{}", Ipv6Addr::from(octets::<16>(array, row)?)),
        (Known::SocketAddrV4, _) => {
            let ip = octets::<4>(array.field(0)?, row)?.into();
            write!(out, "{}", SocketAddrV4::new(ip, field(array, 1, row)?))
        }
        (Known::SocketAddrV6, _) => {
            let (ip, port) = (octets::<16>(array.field(0)?, row)?.into(), field(array, 1, row)?);
            write!(out, "{}", SocketAddrV6::new(ip, port, 0, field(array, 3, row)?))
        }
        _ => return None,
    };
    printed.ok()
}

fn invalid() -> Error {
    Error::new(ErrorKind::InvalidValue, "the value is not one that its type can hold")
}

fn field<T: TryFrom<i128>>(records: &Array, id: u32, row: usize) -> Option<T> {
    integer(records.field(id)?, row)
}

pub(super) fn integer<T: TryFrom<i128>>(array: &Array, row: usize) -> Option<T> {
    let value: i128 = match array {
        Array::U8(values) => values[row].into(),
        Array::U16(values) => values[row].into(),
        Array::U32(values) => values[row].into(),
        Array::U64(values) => values[row].into(),
        Array::I8(values) => values[row].into(),
        Array::I16(values) => values[row].into(),
        Array::I32(values) => values[row].into(),
        Array::I64(values) => values[row].into(),
        Array::I128(values) => values[row],
        _ => return None,
    };
    value.try_into().ok()
}

fn octets<const N: usize>(array: &Array, row: usize) -> Option<[u8; N]> {
    let Array::List { offsets, items } = array else { return None };
    let Array::U8(bytes) = &**items else { return None };
    bytes[offsets[row] as usize..offsets[row + 1] as usize].try_into().ok()
}
