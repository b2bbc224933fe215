//! The types whose stored numbers stand for something else: times, addresses, ids and the like.

use std::io::Write;
use std::net::{Ipv4Addr, Ipv6Addr, SocketAddrV4, SocketAddrV6};
use std::sync::Arc;

use arrow_array::{ArrayRef, Date32Array, Float32Array, Int64Array};
use arrow_buffer::NullBuffer;
use arrow_schema::{DataType, TimeUnit};
use half::{bf16, f16};
use surp::ErrorKind;
use surp::arrays::Array;
use surp::schema::{Kind, Type};
use uuid::Uuid;

use super::convert::{is_valid, texts};
use crate::types::{NANOS_PER_SECOND, SECONDS_PER_DAY, ticks_per_second};
use crate::unify::cast;
use crate::{Error, Result};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Meaning {
    Instant,
    LocalTime,
    Date,
    TimeOfDay,
    Duration,
    F16,
    Bf16,
    Char,
    Uuid,
    Decimal,
    Ipv4,
    Ipv6,
    SocketV4,
    SocketV6,
    /// An enum of the two versions of an address.
    Ip,
    Socket,
}

impl Meaning {
    /// A user's own type may share a name, so the stored form must match too.
    pub(crate) fn of(ty: Type<'_>) -> Option<Self> {
        match ty.kind().ok()? {
            Kind::Char => Some(Self::Char),
            Kind::Enum(variants) => {
                let version = |id, name| {
                    let fields = variants.get(id).filter(|it| it.name() == name)?.fields();
                    Self::of_checked(fields.get(0).filter(|_| fields.iter().len() == 1)?.ty())
                };
                match (variants.iter().len(), version(0, "V4")?, version(1, "V6")?) {
                    (2, Self::Ipv4, Self::Ipv6) => Some(Self::Ip),
                    (2, Self::SocketV4, Self::SocketV6) => Some(Self::Socket),
                    _ => None,
                }
            }
            _ => Self::of_checked(ty),
        }
    }

    fn of_checked(ty: Type<'_>) -> Option<Self> {
        let name = ty.checks().last()?;
        Some(match (name, &*stored_form(ty, true)?) {
            ("Timestamp", "i64 u32") | ("OffsetTimestamp", "i64 u32 i32") => Self::Instant,
            ("NaiveDateTime", "i64 u32") => Self::LocalTime,
            ("NaiveDate", "i32") => Self::Date,
            ("NaiveTime", "u32 u32") => Self::TimeOfDay,
            ("Duration", "u64 u32") | ("TimeDelta", "i64 u32" | "i128 u32") => Self::Duration,
            ("f16", "u16") => Self::F16,
            ("bf16", "u16") => Self::Bf16,
            ("Uuid", "[u8; 16]") => Self::Uuid,
            ("Decimal", "i128 u8") => Self::Decimal,
            ("Ipv4Addr", "[u8; 4]") => Self::Ipv4,
            ("Ipv6Addr", "[u8; 16]") => Self::Ipv6,
            ("SocketAddrV4", "[u8; 4] u16") => Self::SocketV4,
            ("SocketAddrV6", "[u8; 16] u16 u32 u32") => Self::SocketV6,
            _ => return None,
        })
    }

    pub(super) fn data_type(self, unit: TimeUnit) -> DataType {
        match (self, unit) {
            (Self::Instant, _) => DataType::Timestamp(unit, Some("UTC".into())),
            (Self::LocalTime, _) => DataType::Timestamp(unit, None),
            (Self::Date, _) => DataType::Date32,
            (Self::TimeOfDay, TimeUnit::Nanosecond) => DataType::Time64(unit),
            (Self::TimeOfDay, _) => DataType::Time64(TimeUnit::Microsecond),
            (Self::Duration, _) => DataType::Duration(unit),
            (Self::F16 | Self::Bf16, _) => DataType::Float32,
            _ => DataType::Utf8,
        }
    }

    pub(super) fn convert(
        self,
        array: &Array,
        data_type: &DataType,
        nulls: Option<NullBuffer>,
    ) -> Result<ArrayRef> {
        match (data_type, array) {
            (
                DataType::Timestamp(unit, _) | DataType::Time64(unit) | DataType::Duration(unit),
                _,
            ) => {
                let ticks = (0..array.len()).map(|row| match is_valid(nulls.as_ref(), row) {
                    true => self.ticks(array, row, *unit).map_err(|error| error.in_row(row)),
                    false => Ok(0),
                });
                let ticks = ticks.collect::<Result<Vec<_>>>()?;
                cast(&Int64Array::new(ticks.into(), nulls), data_type)
            }
            (DataType::Date32, Array::I32(days)) => {
                Ok(Arc::new(Date32Array::new(days.clone().into(), nulls)))
            }
            (DataType::Float32, Array::U16(bits)) => {
                let widen = |&bits: &u16| match self {
                    Self::F16 => f16::from_bits(bits).to_f32(),
                    _ => bf16::from_bits(bits).to_f32(),
                };
                Ok(Arc::new(Float32Array::new(bits.iter().map(widen).collect(), nulls)))
            }
            _ => texts(array.len(), nulls, |row, out| {
                self.print(array, row, out).ok_or_else(invalid)
            }),
        }
    }

    fn ticks(self, array: &Array, row: usize, unit: TimeUnit) -> Result<i64> {
        let part = |id| field::<i128>(array, id, row).ok_or_else(invalid);
        let (seconds, nanos, rate) = (part(0)?, part(1)? as i64, ticks_per_second(unit));
        let ticks = (seconds.checked_mul(rate.into()))
            .and_then(|whole| whole.checked_add((nanos / (NANOS_PER_SECOND / rate)).into()))
            .and_then(|ticks| i64::try_from(ticks).ok());
        match (self, ticks) {
            // Arrow's day has no room for a leap second.
            (Self::TimeOfDay, Some(ticks)) => Ok(ticks.min(SECONDS_PER_DAY * rate - 1)),
            (_, Some(ticks)) => Ok(ticks),
            (_, None) => {
                let message =
                    format_args!("{seconds} seconds are out of range for the unit {unit}");
                Err(Error::new(ErrorKind::OutOfRange, message)
                    .advise("choose a longer `time_unit`"))
            }
        }
    }

    fn print(self, array: &Array, row: usize, out: &mut Vec<u8>) -> Option<()> {
        let printed = match (self, array) {
            (Self::Ip | Self::Socket, Array::Enum { ids, offsets, .. }) => {
                let version = match (self, ids[row]) {
                    (Self::Ip, 0) => Self::Ipv4,
                    (Self::Ip, _) => Self::Ipv6,
                    (_, 0) => Self::SocketV4,
                    _ => Self::SocketV6,
                };
                return version.print(array.field(ids[row])?.field(0)?, offsets[row] as usize, out);
            }
            (Self::Char, _) => write!(out, "{}", char::from_u32(integer(array, row)?)?),
            (Self::Uuid, _) => write!(out, "{}", Uuid::from_bytes(octets(array, row)?)),
            (Self::Decimal, _) => {
                write!(
                    out,
                    "{}",
                    decimal(field(array, 0, row)?, field::<u8>(array, 1, row)?.into())
                )
            }
            (Self::Ipv4, _) => write!(out, "{}", Ipv4Addr::from(octets::<4>(array, row)?)),
            (Self::Ipv6, _) => write!(out, "{}", Ipv6Addr::from(octets::<16>(array, row)?)),
            (Self::SocketV4, _) => {
                let ip = octets::<4>(array.field(0)?, row)?.into();
                write!(out, "{}", SocketAddrV4::new(ip, field(array, 1, row)?))
            }
            (Self::SocketV6, _) => {
                let (ip, port) =
                    (octets::<16>(array.field(0)?, row)?.into(), field(array, 1, row)?);
                write!(out, "{}", SocketAddrV6::new(ip, port, 0, field(array, 3, row)?))
            }
            _ => return None,
        };
        printed.ok()
    }
}

/// Spells an integer or an array of bytes, or else a short tuple of them.
fn stored_form(ty: Type<'_>, may_be_tuple: bool) -> Option<String> {
    match ty.kind().ok()? {
        Kind::Int { signed, bits } => Some(format!("{}{bits}", if signed { 'i' } else { 'u' })),
        Kind::Array(item, len) if item.to_string() == "u8" => Some(format!("[u8; {len}]")),
        Kind::Tuple(fields) if may_be_tuple && (2..=4).contains(&fields.iter().len()) => {
            let parts = fields.iter().map(|field| stored_form(field.ty(), false));
            Some(parts.collect::<Option<Vec<_>>>()?.join(" "))
        }
        _ => None,
    }
}

fn invalid() -> Error {
    Error::new(ErrorKind::InvalidValue, "the value is not one that its type can hold")
}

fn decimal(mantissa: i128, scale: usize) -> String {
    let digits = format!("{:01$}", mantissa.unsigned_abs(), scale + 1);
    let (whole, fraction) = digits.split_at(digits.len() - scale);
    let (sign, point) = (if mantissa < 0 { "-" } else { "" }, if scale > 0 { "." } else { "" });
    format!("{sign}{whole}{point}{fraction}")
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
